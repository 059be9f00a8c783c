/* Valgrind before 3.20 misreads the indexed forms in clang's DWARF 5, and mostly gives up on the
 * program. Later ones miss the directory to which paths are relative. All can read the line tables,
 * so they are shown, in place of each such unit, a plain one that points to its table and
 * directory. Before 3.20, inlined functions then have no names. */
#ifndef TOOL_MENDING_CLANG_DWARF_H
#define TOOL_MENDING_CLANG_DWARF_H

#include "tool/code/debug_info/image.h"

typedef void lines_reader(DebugInfo *info, struct sections sections);

/* Has the core's reader read the lines of every unit, whichever compiler wrote it. */
void clang_dwarf_read_lines(lines_reader *read, DebugInfo *info, const struct sections *sections);

#endif
