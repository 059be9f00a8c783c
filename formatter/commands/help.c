#include "formatter/cli/manual.h"

static int run(const struct arguments *arguments, struct error *error)
{
    const char *name = arguments->operands[0];
    const struct command *command = name ? command_find(name) : NULL;
    if (name && !command) {
        error_format(error, "there is no subcommand \"%s\"", name);
        return STATUS_BAD_INPUT;
    }
    if (argument_is(arguments, "format", "man")) {
        manual_write(stdout, &manual_man_page, command);
    } else if (argument_is(arguments, "format", "bash")) {
        manual_write_completion(stdout);
    } else if (argument_is(arguments, "format", "names")) {
        for (command = NULL; (command = command_next(command));) puts(command->name);
    } else {
        manual_write(stdout, &manual_help, command);
    }
    return STATUS_DONE;
}

static const struct option_spec options[] = {
    {"format", "text|man|bash|names", "text",
     .help = "help text, a man page, the completion script, or the names of the subcommands"},
    {0}};

static const struct example examples[] = {{"help report", "Read about one subcommand"}, {0}};

static const struct command help_command = {
    .name = "help",
    .order = 990,
    .summary = "describe a subcommand",
    .operands = "[SUBCOMMAND]",
    .most_operands = 1,
    .description = "Describes beachcache, or one of its subcommands.",
    .options = {options},
    .examples = examples,
    .run = run,
};
REGISTER(commands, help_command);
