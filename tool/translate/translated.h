/* Spares Valgrind the search for a block that was never translated. Such a search probes every
 * sector of its table, and a large program makes one for each of its blocks. */
#ifndef TOOL_TRANSLATE_TRANSLATED_H
#define TOOL_TRANSLATE_TRANSLATED_H

#include "tool/base/sdk.h"

/* For every translation, with the address that it is looked up by. */
void translated_note(Addr address);

#endif
