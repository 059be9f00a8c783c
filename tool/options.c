#include "tool/options.h"

#include "tool/base/messages.h"
#include "tool/feature.h"

struct options options;

static const char *parse_flag(const char *text, void *target)
{
    *(flag_value *)target = VG_(strcmp)(text, "yes") == 0;
    return *(flag_value *)target || VG_(strcmp)(text, "no") == 0 ? NULL : "expected yes or no";
}

static const char *parse_number(const char *text, void *target)
{
    const char *rest = geometry_parse_size(text, target);
    return rest && *rest == '\0' ? NULL : "expected a whole number";
}

static const char *parse_name(const char *text, void *target)
{
    *(name_value *)target = text;
    return *text ? NULL : "expected a name";
}

static const char *parse_geometry(const char *text, void *target)
{
    *(geometry_value *)target = (struct geometry){0};
    return VG_(strcmp)(text, "auto") == 0 ? NULL : geometry_parse(text, target);
}

static const char *parse_globs(const char *text, void *target)
{
    VECTOR_PUSH(*(globs_value *)target, text);
    return *text ? NULL : "expected a name, which may hold * and ?";
}

const struct option_kind option_flag = {"no|yes", parse_flag};
const struct option_kind option_number = {"N", parse_number};
const struct option_kind option_name = {"NAME", parse_name};
const struct option_kind option_geometry = {"SIZE,WAYS,LINE", parse_geometry};
const struct option_kind option_globs = {"GLOB", parse_globs};

static const struct option core_options[] = {
#define OPTION(field, flag, kind, initial, help)                                                   \
    {flag, &option_##kind, &options.field, initial, help},
#define ALIAS(field, flag, kind, help) OPTION(field, flag, kind, NULL, help)
#include "tool/options.def"
#undef ALIAS
#undef OPTION
};

/* The core's options, then each feature's. NULL past the last. */
static const struct option *option_at(size_t index)
{
    if (index < COUNT_OF(core_options)) return &core_options[index];
    index -= COUNT_OF(core_options);
    for (const struct feature *feature = features_begin; feature != features_end; feature++) {
        if (index < feature->option_count) return &feature->options[index];
        index -= feature->option_count;
    }
    return NULL;
}

/* What the option's parser gets of an argument, both without their dashes. NULL if the argument is
 * not for that option. */
static const char *value_for(const char *flag, const char *argument)
{
    size_t length = VG_(strcspn)(flag, "<");
    if (VG_(strncmp)(argument, flag, length) != 0) return NULL;
    const char *rest = argument + length;
    if (flag[length]) return VG_(isdigit)(*rest) ? rest : NULL;
    return *rest == '=' ? rest + 1 : *rest ? NULL : rest;
}

static const struct option *find(const char *name)
{
    const struct option *option;
    for (size_t index = 0; (option = option_at(index)) != NULL; index++)
        if (value_for(option->flag + 2, name)) break;
    return option;
}

/* `name` is the end of the argument. */
static void apply(const char *argument, const char *name)
{
    const struct option *option = find(name);
    const char *problem =
        option ? option->kind->parse(value_for(option->flag + 2, name), option->target)
               : "there is no such option";
    if (problem) message_refuse("%s: %s", argument, problem);
}

static Bool parse_argument(const HChar *argument)
{
    const struct option *option = VG_(strncmp)(argument, "--", 2) == 0 ? find(argument + 2) : NULL;
    /* Valgrind also offers options in mid-run, which this turns away. */
    if (!option || !VG_(check_clom)(cloP, argument, option->flag, True)) return False;
    apply(argument, argument + 2);
    return True;
}

/* Valgrind drops an option that is addressed to another tool. One for Callgrind is meant for this
 * run if it is on the command line, but not if it is among the user's standing settings. */
static void apply_callgrinds(void)
{
    static const char prefix[] = "--callgrind:";
    for (Word index = 0; index < VG_(sizeXA)(VG_(args_for_valgrind)); index++) {
        const char *argument = *(const char **)VG_(indexXA)(VG_(args_for_valgrind), index);
        if (VG_(strncmp)(argument, prefix, sizeof prefix - 1) != 0) continue;
        if (index < VG_(args_for_valgrind_noexecpass))
            message_note("%s is for Callgrind only. To use it here, start it with --beachcache:",
                         argument);
        else
            apply(argument, argument + sizeof prefix - 1);
    }
}

static void print_help(void)
{
    const struct option *option;
    for (size_t index = 0; (option = option_at(index)) != NULL; index++) {
        if (!option->help) continue;
        VG_(printf)("    %s=%s\n        %s", option->flag, option->kind->form, option->help);
        if (option->initial) VG_(printf)(" [%s]", option->initial);
        VG_(printf)("\n");
    }
}

static void print_debug_help(void)
{
    VG_(printf)
    ("    --inline-code=no|yes\n        no simulates every access in C, and leaves all of "
     "Valgrind's code generation alone [yes]\n"
     "    --host-extensions=no|yes\n        no writes code as for a host without AVX or later "
     "extensions [yes]\n");
}

bool options_given(const char *prefix)
{
    for (Word index = 0; index < VG_(sizeXA)(VG_(args_for_valgrind)); index++) {
        const char *argument = *(const char **)VG_(indexXA)(VG_(args_for_valgrind), index);
        if (VG_(strncmp)(argument, prefix, VG_(strlen)(prefix)) == 0) return true;
    }
    return false;
}

void options_register(void)
{
    const struct option *option;
    for (size_t index = 0; (option = option_at(index)) != NULL; index++)
        tl_assert(!option->initial || !option->kind->parse(option->initial, option->target));
    apply_callgrinds();
    VG_(needs_command_line_options)(parse_argument, print_help, print_debug_help);
}
