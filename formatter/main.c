/* The beachcache command: finds the subcommand, reads its options and reports its failure. */
#include "formatter/base/stream_sink.h"
#include "formatter/cli/manual.h"
#include "formatter/text/terminal.h"

#include <errno.h>
#include <string.h>

static int run_subcommand(int count, char **words, struct error *error)
{
    const struct command *command = command_find(words[0]);
    if (!command) {
        error_format(error, "there is no subcommand \"%s\"; the subcommands are", words[0]);
        while ((command = command_next(command))) error_append(error, " %s", command->name);
        return STATUS_BAD_INPUT;
    }
    struct arguments arguments;
    int status = STATUS_DONE;
    if (!arguments_parse(&arguments, command, count, words, error))
        status = STATUS_BAD_INPUT;
    else if (arguments.wants_help)
        manual_write(stdout, &manual_help, command);
    else
        status = command->run(&arguments, error);
    arguments_free(&arguments);
    return status;
}

/* On one line, however long, for editors and scripts that look for FILE:LINE. */
static void print_error(const struct error *error)
{
    struct stream_sink storage;
    terminal_write_wrapped(stream_sink_open(&storage, stderr), "beachcache: ", error->text,
                           SIZE_MAX);
}

int main(int count, char **words)
{
    if (count < 2) {
        manual_write(stderr, &manual_help, NULL);
        return STATUS_BAD_INPUT;
    }
    struct error error = {""};
    int status = STATUS_DONE;
    if (strcmp(words[1], "--help") == 0 || strcmp(words[1], "-h") == 0)
        manual_write(stdout, &manual_help, NULL);
    else if (strcmp(words[1], "--version") == 0)
        puts("beachcache " BEACHCACHE_VERSION);
    else
        status = run_subcommand(count - 1, words + 1, &error);
    if (status != STATUS_BAD_INPUT && (fflush(stdout) != 0 || ferror(stdout))) {
        error_format(&error, "cannot write the output: %s", strerror(errno));
        status = STATUS_BAD_INPUT;
    }
    if (status != STATUS_DONE && error.text[0]) print_error(&error);
    return status;
}
