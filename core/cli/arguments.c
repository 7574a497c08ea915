/* Reads the command line twice: for the pipelines, which say what flags there are, and then for
 * the flags. getopt_long cannot make the first pass, since it must know every flag. */
#include "cli.h"

#include <stdlib.h>

#define GROUP "Pipelines and help"

const s2x_option command_options[COMMAND_OPTIONS] = {
    [PIPELINE] = {"pipeline", S2X_OPTION_LIST, .fallback = "convert", .value_name = "NAME|FILE",
                  .group = GROUP,
                  .help = "convert, migrate, native, dbt, lineage, or a pipeline file. Repeat it "
                          "to add layers."},
    [LIST_PLUGINS] = {"list-plugins", S2X_OPTION_SWITCH, .group = GROUP,
                      .help = "List the pipeline's plugins and their stages."},
    [PRINT_PIPELINE] = {"print-pipeline", S2X_OPTION_SWITCH, .group = GROUP,
                        .help = "Print the layers and flags as one pipeline file."},
    [EXPLAIN] = {"explain", S2X_OPTION_TEXT, .value_name = "CODE", .group = GROUP,
                 .help = "Say what a warning code means and what to do about it."},
    [GENERATE] = {"generate", S2X_OPTION_TEXT, .choices = "man|bash|zsh|warnings", .group = GROUP,
                  .help = "Print the man page, a shell's completion or the warning reference."},
    [HELP] = {"help", S2X_OPTION_SWITCH, .group = GROUP, .help = "Print this help."},
    [VERSION] = {"version", S2X_OPTION_SWITCH, .group = GROUP, .help = "Print the version."},
};

static const char *const short_flags[] = {"output", "jobs", "quiet", "verbose", "help"};

char arguments_letter(const s2x_option *option) {
    for (size_t index = 0; index < S2X_COUNT(short_flags); index++) {
        if (!strcmp(short_flags[index], option->name)) {
            return option->name[0];
        }
    }
    return '\0';
}

/* Puts a row after the last of its group, and returns the new count. */
static size_t insert_row(const s2x_option **rows, size_t count, const s2x_option *row) {
    if (count == MOST_OPTIONS) {
        return count;
    }
    size_t place = count;
    while (place && strcmp(rows[place - 1]->group, row->group) != 0) {
        place--;
    }
    place = place ? place : count;
    memmove(rows + place + 1, rows + place, (count - place) * sizeof *rows);
    rows[place] = row;
    return count + 1;
}

size_t arguments_list(const s2x_session *session, bool all, const s2x_option *rows[MOST_OPTIONS]) {
    size_t count = 0;
    const s2x_option_info *info = NULL;
    for (size_t index = 0; (info = s2x_session_option(session, index)); index++) {
        count = all || info->in_pipeline ? insert_row(rows, count, info->option) : count;
    }
    for (size_t index = 0; index < COMMAND_OPTIONS; index++) {
        count = insert_row(rows, count, &command_options[index]);
    }
    return count;
}

typedef struct argument_reader {
    command *wanted;
    char *const *next;
    char *const *end;
} argument_reader;

static bool is_named(const s2x_option *option, s2x_text name) {
    return s2x_text_equal(name, s2x_text_from(option->name)) ||
           (option->flag && s2x_text_equal(name, s2x_text_from(option->flag)));
}

static const s2x_option *find_option(const s2x_session *session, s2x_text name) {
    for (size_t index = 0; index < COMMAND_OPTIONS; index++) {
        if (is_named(&command_options[index], name)) {
            return &command_options[index];
        }
    }
    const s2x_option_info *info = NULL;
    for (size_t index = 0; (info = s2x_session_option(session, index)); index++) {
        if (is_named(info->option, name)) {
            return info->option;
        }
    }
    return NULL;
}

/* The next argument, unless it is a flag: `-o --overwrite` has lost its folder. */
static const char *take_value(argument_reader *at) {
    bool there = at->next < at->end && strncmp(*at->next, "--", 2) != 0;
    return there ? *at->next++ : NULL;
}

static bool set_in_session(s2x_session *session, s2x_text name, const char *value) {
    char flag[FLAG_SIZE];
    (void)snprintf(flag, sizeof flag, "%.*s", S2X_TEXT_ARGUMENTS(name));
    return !s2x_session_set(session, flag, value) || say_error("%s", s2x_session_error(session));
}

static bool refuse_unknown(s2x_session *session, s2x_text name) {
    const char *names[MOST_OPTIONS];
    const s2x_option *rows[MOST_OPTIONS];
    size_t count = arguments_list(session, false, rows);
    for (size_t index = 0; index < count; index++) {
        names[index] = rows[index]->flag ? rows[index]->flag : rows[index]->name;
    }
    const char *nearest = s2x_text_nearest(name, names, count);
    if (!s2x_session_load_builtins(session) && find_option(session, name)) {
        return say_error("--%.*s is an option of another pipeline; choose that with --pipeline",
                         S2X_TEXT_ARGUMENTS(name));
    }
    return nearest ? say_error("unknown option --%.*s; did you mean --%s?",
                               S2X_TEXT_ARGUMENTS(name), nearest)
                   : say_error("unknown option --%.*s; `sql2sqlx --help` lists the options",
                               S2X_TEXT_ARGUMENTS(name));
}

/* `value` is what was attached to the flag, or NULL. */
static bool apply_flag(argument_reader *at, s2x_text name, const char *value) {
    s2x_session *session = at->wanted->session;
    const s2x_option *option = find_option(session, name);
    if (!option) {
        return s2x_text_starts_with(name, s2x_text_from("no-"))
                   ? set_in_session(session, name, value)
                   : refuse_unknown(session, name);
    }
    if (option->type != S2X_OPTION_SWITCH && option->type != S2X_OPTION_TREE && !value &&
        !(value = take_value(at))) {
        return say_error("--%.*s needs a value", S2X_TEXT_ARGUMENTS(name));
    }
    for (size_t index = 0; index < COMMAND_OPTIONS; index++) {
        if (option == &command_options[index]) {
            at->wanted->given[index] = value ? value : "true";
            return true;
        }
    }
    return set_in_session(session, name, value);
}

/* "-qv", "-j4", "-o DIR". */
static bool apply_letters(argument_reader *at, const char *letters) {
    for (; *letters; letters++) {
        size_t index = 0;
        while (index < S2X_COUNT(short_flags) && short_flags[index][0] != *letters) {
            index++;
        }
        if (index == S2X_COUNT(short_flags)) {
            return say_error("unknown option -%s; `sql2sqlx --help` lists the options", letters);
        }
        s2x_text name = s2x_text_from(short_flags[index]);
        if (find_option(at->wanted->session, name)->type != S2X_OPTION_SWITCH) {
            return apply_flag(at, name, letters[1] ? letters + 1 + (letters[1] == '=') : NULL);
        }
        if (!apply_flag(at, name, NULL)) {
            return false;
        }
    }
    return true;
}

static bool apply_arguments(argument_reader at) {
    bool good = true;
    for (bool flags = true; good && at.next < at.end;) {
        const char *argument = *at.next++;
        if (!flags || argument[0] != '-' || !argument[1]) {
            good =
                !at.wanted->input ||
                say_error("there is one input, but both '%s' and '%s' were given; for many files, "
                          "give their folder",
                          at.wanted->input, argument);
            at.wanted->input = argument;
        } else if (argument[1] != '-') {
            good = apply_letters(&at, argument + 1);
        } else if (!argument[2]) {
            flags = false;
        } else {
            s2x_text name = {argument + 2, strcspn(argument + 2, "=")};
            good = apply_flag(&at, name, name.data[name.size] ? name.data + name.size + 1 : NULL);
        }
    }
    return good;
}

/* Puts each value of `flag` into `values`. */
static void collect(argument_reader at, const char *flag, const char **values) {
    size_t size = strlen(flag);
    while (at.next < at.end && strcmp(*at.next, "--") != 0) {
        const char *argument = *at.next++;
        if (!strncmp(argument, flag, size) && (!argument[size] || argument[size] == '=')) {
            *values = argument[size] ? argument + size + 1 : take_value(&at);
            values += *values != NULL;
        }
    }
}

bool arguments_read(command *wanted, char *const *arguments, size_t count) {
    argument_reader at = {wanted, arguments, arguments + count};
    const char **pipelines = calloc(2 * (count + 1), sizeof *pipelines);
    if (pipelines) {
        const char **folders = pipelines + count + 1;
        collect(at, "--pipeline", pipelines);
        collect(at, "--plugin-path", folders);
        wanted->session = s2x_session_open(pipelines, folders);
        free(pipelines);
    }
    const char *error = s2x_session_error(wanted->session);
    return error ? say_error("%s", error) : apply_arguments(at);
}
