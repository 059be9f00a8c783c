/* Brings the guest state up to date when generated code faults, before Valgrind looks at it. So no
 * block stores its program counter or its pinned registers just in case. */
#ifndef TOOL_ARCH_AMD64_RUN_FAULTS_H
#define TOOL_ARCH_AMD64_RUN_FAULTS_H

#include "tool/base/sdk.h"

/* The usual code that is written from now on belongs to this instruction of the program. */
void faults_note(Addr instruction);

/* When the arena is emptied. */
void faults_forget(void);

#endif
