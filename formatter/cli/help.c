#include "formatter/base/stream_sink.h"
#include "formatter/cli/manual.h"

#include <string.h>

#define OPTION_WIDTH 26

static void write_paragraphs(FILE *stream, const char *text, struct arena *arena)
{
    while (text && *text) {
        size_t length = strcspn(text, "\n");
        fputc('\n', stream);
        stream_say(stream, "", arena_text(arena, text, length));
        text += length + (text[length] == '\n');
    }
}

static void write_entry(FILE *stream, int width, const char *term, const char *meaning,
                        struct arena *arena)
{
    bool fits = (int)strlen(term) <= width;
    if (!fits) fprintf(stream, "  %s\n", term);
    stream_say(stream, arena_format(arena, "  %-*s  ", width, fits ? term : ""), meaning);
}

static void write_examples(FILE *stream, const struct example *examples)
{
    if (examples) fputs("\nExamples:\n", stream);
    for (const struct example *example = examples; example && example->line; example++) {
        stream_say(stream, "  # ", example->purpose);
        fprintf(stream, "  beachcache %s\n", example->line);
    }
}

static void write_overview(FILE *stream, struct arena *arena)
{
    fputs("Usage: beachcache SUBCOMMAND [OPTION...] [FILE...]\n       beachcache --version\n",
          stream);
    write_paragraphs(stream, MANUAL_DESCRIPTION, arena);
    fputs("\nSubcommands, each with its own --help:\n", stream);
    for (const struct command *command = NULL; (command = command_next(command));)
        write_entry(stream, 10, command->name, command->summary, arena);
    write_examples(stream, manual_examples);
}

static void write_command(FILE *stream, const struct command *command, struct arena *arena)
{
    fprintf(stream, "Usage: beachcache %s [OPTION...] %s\n", command->name, command->operands);
    write_paragraphs(stream, command->description, arena);
    fputs("\nOptions:\n", stream);
    const struct option_spec *option;
    for (size_t index = 0; (option = command_option(command, index)); index++)
        write_entry(stream, OPTION_WIDTH, manual_option_usage(option, arena),
                    manual_option_help(option, arena), arena);
    write_entry(stream, OPTION_WIDTH, "-h, --help", "show this help", arena);
    write_examples(stream, command->examples);
}

const struct manual_style manual_help = {write_overview, write_command};
