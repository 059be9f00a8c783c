/* The first pass, which hands each statement of flat IR to the module for its kind. */
#ifndef TOOL_ARCH_AMD64_GENERATE_STATEMENTS_H
#define TOOL_ARCH_AMD64_GENERATE_STATEMENTS_H

#include "tool/base/sdk.h"

void statements_add(const IRStmt *statement);

#endif
