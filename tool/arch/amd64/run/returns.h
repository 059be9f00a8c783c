/* Lets the host predict the program's returns, by making them its own.
 *
 * A call pushes the address that the program should come back to, and calls the next block. A
 * return to that address is then the host's. These frames are only a hint: they are all dropped
 * when one is wrong, when there are too many, and when the dispatcher takes over. */
#ifndef TOOL_ARCH_AMD64_RUN_RETURNS_H
#define TOOL_ARCH_AMD64_RUN_RETURNS_H

#include "tool/base/sdk.h"

void returns_start(void);

/* Code for entering from the dispatcher, and for going back. They overwrite RCX. */
void returns_write_opening(void);
void returns_write_closing(void);

/* Code that goes around the host's call. It keeps RCX. */
void returns_write_before_call(Addr return_address);
void returns_write_after_call(Addr return_address);

/* To the address in RCX. */
void returns_write_return(void);

#endif
