#include "formatter/cli/manual.h"

/* Running text for roff, with a newline after it. Each '\n' starts a paragraph. */
static void write_text(FILE *stream, const char *text)
{
    fputs("\\&", stream);
    for (; *text; text++) {
        switch (*text) {
        case '\n': fputs("\n.PP\n\\&", stream); break;
        case '-': fputs("\\-", stream); break;
        case '\\': fputs("\\e", stream); break;
        case '\'': fputs("\\(aq", stream); break;
        default: fputc(*text, stream);
        }
    }
    fputc('\n', stream);
}

static void write_entry(FILE *stream, const char *term, const char *meaning)
{
    fputs(".TP\n.B\n", stream);
    write_text(stream, term);
    write_text(stream, meaning);
}

static void write_opening(FILE *stream, const char *page, const char *summary, const char *usage,
                          const char *description)
{
    fprintf(stream, ".TH %s 1 \"\" \"beachcache %s\" \"User Commands\"\n.nh\n.ad l\n", page,
            BEACHCACHE_VERSION);
    fprintf(stream, ".SH NAME\n%s \\- ", page);
    write_text(stream, summary);
    fputs(".SH SYNOPSIS\n.B beachcache\n", stream);
    write_text(stream, usage);
    fputs(".SH DESCRIPTION\n", stream);
    write_text(stream, description ? description : summary);
}

static void write_examples(FILE *stream, const struct example *examples, struct arena *arena)
{
    if (examples) fputs(".SH EXAMPLES\n", stream);
    for (const struct example *example = examples; example && example->line; example++)
        write_entry(stream, arena_format(arena, "beachcache %s", example->line), example->purpose);
}

static void write_overview(FILE *stream, struct arena *arena)
{
    write_opening(stream, "beachcache", MANUAL_SUMMARY, "SUBCOMMAND [OPTION...] [FILE...]",
                  MANUAL_DESCRIPTION);
    fputs(".SH SUBCOMMANDS\n", stream);
    for (const struct command *command = NULL; (command = command_next(command));)
        write_entry(stream, arena_format(arena, "beachcache-%s(1)", command->name),
                    command->summary);
    fputs(".SH ENVIRONMENT\n", stream);
    write_entry(stream, "COLUMNS", "the width of text output, in place of the terminal's");
    write_entry(stream, "NO_COLOR", "turns colour off, if it is not empty");
    write_examples(stream, manual_examples, arena);
    fputs(".SH SEE ALSO\n.BR valgrind (1),\n.BR kcachegrind (1)\n", stream);
}

static void write_command(FILE *stream, const struct command *command, struct arena *arena)
{
    write_opening(stream, arena_format(arena, "beachcache-%s", command->name), command->summary,
                  arena_format(arena, "%s [OPTION...] %s", command->name, command->operands),
                  command->description);
    if (command_option(command, 0)) fputs(".SH OPTIONS\n", stream);
    const struct option_spec *option;
    for (size_t index = 0; (option = command_option(command, index)); index++)
        write_entry(stream, manual_option_usage(option, arena), manual_option_help(option, arena));
    write_examples(stream, command->examples, arena);
    fputs(".SH SEE ALSO\n.BR beachcache (1)\n", stream);
}

const struct manual_style manual_man_page = {write_overview, write_command};
