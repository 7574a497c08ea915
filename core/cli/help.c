/* --help, --list-plugins and --explain, all from the rows that the host and the stages declare. */
#include "cli.h"

enum { WIDTH = 100, HELP_COLUMN = 32 };

const char *help_flag_prefix(const s2x_option *option) {
    bool on =
        option->type == S2X_OPTION_SWITCH && option->fallback && !strcmp(option->fallback, "true");
    return on ? "no-" : "";
}

const char *help_full_stop(const s2x_option *option) {
    size_t size = strlen(option->help);
    return size && option->help[size - 1] != '.' ? "." : "";
}

const char *help_flag(const s2x_option *option, char text[FLAG_SIZE]) {
    if (option->type == S2X_OPTION_TREE) {
        (void)snprintf(text, FLAG_SIZE, "%s: (in a pipeline file)", option->name);
        return text;
    }
    char letter[] = {'-', arguments_letter(option), ',', ' ', '\0'};
    const char *value = option->type == S2X_OPTION_SWITCH ? NULL
                        : option->choices                 ? option->choices
                        : option->value_name              ? option->value_name
                                                          : "VALUE";
    (void)snprintf(text, FLAG_SIZE, "%s--%s%s%s%s", letter[1] ? letter : "",
                   *help_flag_prefix(option) ? "[no-]" : "",
                   option->flag ? option->flag : option->name, value ? " " : "",
                   value ? value : "");
    return text;
}

/* Prints words from `column` on, with further lines indented. Returns the column it ends in. */
static int print_wrapped(const char *text, int column, int indent) {
    while (*(text += strspn(text, " "))) {
        int size = (int)strcspn(text, " ");
        if (column > indent && column + 1 + size >= WIDTH) {
            printf("\n");
            column = 0;
        }
        column += printf("%*s%.*s", column <= indent ? indent - column : 1, "", size, text);
        text += size;
    }
    return column;
}

static void print_option(const s2x_option *option) {
    char text[FLAG_SIZE];
    int column = printf("  %s", help_flag(option, text));
    if (column > HELP_COLUMN - 2) {
        printf("\n");
        column = 0;
    }
    column = print_wrapped(option->help, column, HELP_COLUMN);
    column += printf("%s", help_full_stop(option));
    if (*help_flag_prefix(option)) {
        (void)snprintf(text, sizeof text, "On unless you pass --no-%s.", option->name);
        print_wrapped(text, column, HELP_COLUMN);
    } else if (option->fallback && option->type != S2X_OPTION_SWITCH) {
        (void)snprintf(text, sizeof text, "Default: %s.", option->fallback);
        print_wrapped(text, column, HELP_COLUMN);
    }
    printf("\n");
}

void print_help(const s2x_session *session) {
    printf(
        "Usage: sql2sqlx INPUT [OPTIONS]\n\n"
        "Turns BigQuery SQL into a Dataform project that computes the same thing.\n"
        "INPUT is a SQL file, a folder of them, or - for standard input.\n\n"
        "  sql2sqlx orders.sql                                  print one file as SQLX\n"
        "  sql2sqlx legacy_sql -o df/definitions --init-project convert a folder\n"
        "  sql2sqlx legacy_sql --suggest > sql2sqlx.yaml        draft options for templated SQL\n"
        "  sql2sqlx legacy_sql --pipeline lineage --format tree show what feeds each table\n");
    const s2x_option *rows[MOST_OPTIONS];
    size_t count = arguments_list(session, false, rows);
    for (size_t index = 0; index < count; index++) {
        if (!index || strcmp(rows[index]->group, rows[index - 1]->group) != 0) {
            printf("\n%s:\n", rows[index]->group);
        }
        print_option(rows[index]);
    }
    printf("\nThese are the options of one pipeline; add --pipeline NAME to see another's.\n"
           "Exit codes: 0 done, 1 some files failed, 2 usage or write error, 3 a gate failed.\n");
}

static void print_stage(const s2x_stage_info *info) {
    const s2x_stage *stage = info->stage;
    const char *kind = s2x_stage_kind_name(stage->kind);
    printf("  %-26s %-13s %s%s\n", stage->name, kind,
           info->in_pipeline ? "" : "(not in the pipeline) ", stage->summary);
    if (stage->former_name) {
        printf("  %-26s %-13s The former name of %s\n", stage->former_name, kind, stage->name);
    }
}

void print_plugins(const s2x_session *session) {
    const s2x_plugin_info *plugin = NULL;
    for (size_t number = 0; (plugin = s2x_session_plugin(session, number)); number++) {
        printf("%s%s %s (ABI %u.%u) %s\n", number ? "\n" : "", plugin->name, plugin->version,
               plugin->abi_major, plugin->abi_minor, plugin->path);
        const s2x_stage_info *info = NULL;
        for (size_t index = 0; (info = s2x_session_stage(session, index)); index++) {
            if (info->plugin == plugin) {
                print_stage(info);
            }
        }
    }
}

static void print_code(const s2x_code *code) {
    printf("%s (%s): %s\n\n", code->name, s2x_severity_name(code->severity), code->title);
    print_wrapped(code->meaning, 0, 0);
    printf(*code->example ? "\n\nExample:\n" : "\n");
    for (const char *line = code->example; *line; line += *line == '\n') {
        int size = (int)strcspn(line, "\n");
        printf("  %.*s\n", size, line);
        line += size;
    }
    printf("\nWhat to do:\n");
    print_wrapped(code->remedy, 0, 2);
    printf("\n");
    if (code->option) {
        printf("\nThe option that helps: %s\n", code->option);
    }
}

/* No stage raises this code, so no session lists it. But reports show it, so --explain knows it. */
static const s2x_code failed_file = {
    .name = "FILE_FAILED",
    .severity = S2X_SEVERITY_ERROR,
    .title = "file that could not be read",
    .meaning = "The file could not be read, decoded or split into tokens, so it was left out. The "
               "exit code is then 1, unless a gate fails.",
    .example = "SELECT 'never closed",
    .remedy = "Mend the file at the position given, or name its encoding with `--encoding`.",
};

bool print_explanation(const s2x_session *session, const char *name) {
    if (s2x_text_is(s2x_text_from(name), failed_file.name)) {
        print_code(&failed_file);
        return true;
    }
    const char *names[MOST_CODES];
    size_t count = 0;
    for (const s2x_code *code; count < MOST_CODES && (code = s2x_session_code(session, count));) {
        if (s2x_text_is(s2x_text_from(name), code->name)) {
            print_code(code);
            return true;
        }
        names[count++] = code->name;
    }
    const char *nearest = s2x_text_nearest(s2x_text_from(name), names, count);
    return nearest
               ? say_error("there is no warning code %s; did you mean %s?", name, nearest)
               : say_error("there is no warning code %s; `--generate warnings` lists them", name);
}
