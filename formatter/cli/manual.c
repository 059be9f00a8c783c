#include "formatter/cli/manual.h"

#include <string.h>

const struct example manual_examples[] = {
    {"run -- ./app input.dat", "Profile a program and see where it misses"},
    {"annotate callgrind.out.4242.beachcache", "See the worst lines in their source"},
    {"diff before.out after.out", "See what a change did"},
    {0}};

const char *manual_option_usage(const struct option_spec *option, struct arena *arena)
{
    const char *letter = option->letter ? arena_format(arena, "-%c, ", option->letter) : "";
    return arena_format(arena, "%s--%s%s%s", letter, option->name, option->value ? "=" : "",
                        option->value ? option->value : "");
}

const char *manual_option_help(const struct option_spec *option, struct arena *arena)
{
    char *help = arena_format(arena, "%s", option->help);
    if (option->choices) {
        const char *separator = ": ";
        for (const char *choice = option->choices(arena); *choice; separator = ", ") {
            size_t length = strcspn(choice, "|");
            help = arena_format(arena, "%s%s%.*s", help, separator, (int)length, choice);
            choice += length + (choice[length] == '|');
        }
    }
    return option->initial ? arena_format(arena, "%s (default: %s)", help, option->initial) : help;
}

void manual_write(FILE *stream, const struct manual_style *style, const struct command *command)
{
    struct arena arena = {0};
    if (command)
        style->write_command(stream, command, &arena);
    else
        style->write_overview(stream, &arena);
    arena_free(&arena);
}
