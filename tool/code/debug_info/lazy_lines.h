/* Answers the core's questions about an object's lines, and decodes only the sequences that they
 * touch. Most of a library never runs, and its line tables need none of its other, larger sections.
 * The answers are those of the core's own reader. */
#ifndef TOOL_CODE_DEBUG_INFO_LAZY_LINES_H
#define TOOL_CODE_DEBUG_INFO_LAZY_LINES_H

#include "tool/code/debug_info/image.h"

/* False if the tables are damaged, overlap or are of another form. The core must then read them. */
bool lazy_lines_adopt(DebugInfo *info, const struct sections *sections);

/* Call before an object is read, since it may have the address of one that was unloaded. */
void lazy_lines_forget_unloaded(const DebugInfo *fresh);

#endif
