/* The declarations of the subcommands, printed for each kind of reader. Where `command` is NULL,
 * the subject is beachcache as a whole. */
#ifndef FORMATTER_CLI_MANUAL_H
#define FORMATTER_CLI_MANUAL_H

#include "formatter/cli/command.h"

#include <stdio.h>

#define MANUAL_SUMMARY "find out which code misses the cache, and why"
#define MANUAL_DESCRIPTION                                                                         \
    "beachcache runs a program under Valgrind with simulated caches, and reports on the profile. " \
    "It also reads the profiles of Callgrind and Cachegrind. A FILE may be gzipped, and a folder " \
    "stands for the profiles in it.\n"                                                             \
    "The exit status is 0 when done, 1 when a check failed, and 2 for bad usage or input."

extern const struct example manual_examples[];

struct manual_style {
    void (*write_overview)(FILE *stream, struct arena *arena);
    void (*write_command)(FILE *stream, const struct command *command, struct arena *arena);
};

extern const struct manual_style manual_help, manual_man_page;

void manual_write(FILE *stream, const struct manual_style *style, const struct command *command);
void manual_write_completion(FILE *stream);

/* Such as "-o, --output=FILE". */
const char *manual_option_usage(const struct option_spec *option, struct arena *arena);
/* Its help, with any choices that the usage leaves out, and its default. */
const char *manual_option_help(const struct option_spec *option, struct arena *arena);

#endif
