/* The man page, shell completion and the warning reference, from the same rows as the help. */
#include "cli.h"

#include <stdlib.h>

static void print_roff(const char *text, const char *ending) {
    printf("\\&");
    for (; *text; text++) {
        printf(*text == '\\' ? "\\e" : *text == '-' ? "\\-" : *text == '\n' ? " " : "%c", *text);
    }
    printf("%s\n", ending);
}

static void print_man(const s2x_option *const *rows, size_t count) {
    printf(
        ".TH SQL2SQLX 1 \"\" \"sql2sqlx %s\"\n"
        ".SH NAME\nsql2sqlx \\- turn BigQuery SQL into a Dataform project, and map its lineage\n"
        ".SH SYNOPSIS\n.B sql2sqlx\n.I INPUT\n.RI [ OPTIONS ]\n"
        ".SH DESCRIPTION\n.I INPUT\nis a SQL file, a folder of them, or \\- for standard input.\n"
        "What can be proved safe is converted; the rest is kept as written, with a warning.\n"
        "Each switch has a \\-\\-no\\- form, and each option may stand in a pipeline file.\n"
        ".SH OPTIONS\n",
        s2x_version());
    for (size_t index = 0; index < count; index++) {
        char flag[FLAG_SIZE];
        if (!index || strcmp(rows[index]->group, rows[index - 1]->group) != 0) {
            printf(".SS %s\n", rows[index]->group);
        }
        printf(".TP\n.B ");
        print_roff(help_flag(rows[index], flag), "");
        print_roff(rows[index]->help, help_full_stop(rows[index]));
        if (rows[index]->fallback) {
            printf("Default: ");
            print_roff(rows[index]->fallback, ".");
        }
    }
    printf(
        ".SH EXIT STATUS\n.TP\n0\nDone.\n.TP\n1\nSome files failed; the rest was converted.\n"
        ".TP\n2\nA usage error, or a failed write.\n.TP\n3\nA gate failed.\n"
        ".SH ENVIRONMENT\n.TP\n.B SQL2SQLX_PLUGIN_PATH\nFolders of plugins, separated by colons.\n"
        ".TP\n.B NO_COLOR\nTurns colour off.\n");
}

static const char *flag_name(const s2x_option *row) {
    return row->flag ? row->flag : row->name;
}

static bool takes_code(const s2x_option *row) {
    return row->value_name && !strncmp(row->value_name, "CODE", strlen("CODE"));
}

/* Prints the words that may follow a flag, if it has such a list. */
static void print_values(const s2x_session *session, const s2x_option *row) {
    for (const char *letter = row->choices; letter && *letter; letter++) {
        printf("%c", *letter == '|' ? ' ' : *letter);
    }
    const s2x_code *code = NULL;
    for (size_t index = 0; takes_code(row) && (code = s2x_session_code(session, index)); index++) {
        printf("%s%s", index ? " " : "", code->name);
    }
}

static void print_bash(const s2x_session *session, const s2x_option *const *rows, size_t count) {
    printf("# Completion for sql2sqlx, made by `sql2sqlx --generate bash`.\n"
           "_sql2sqlx() {\n    local words=\n    case $3 in\n");
    for (size_t index = 0; index < count; index++) {
        if (rows[index]->choices || takes_code(rows[index])) {
            printf("    --%s) words='", flag_name(rows[index]));
            print_values(session, rows[index]);
            printf("' ;;\n");
        }
    }
    printf("    --pipeline) words='convert migrate native dbt lineage' ;;\n"
           "    *) [[ $2 == -* ]] && words='");
    for (size_t index = 0; index < count; index++) {
        if (rows[index]->type != S2X_OPTION_TREE) {
            printf(" --%s%s", help_flag_prefix(rows[index]), flag_name(rows[index]));
        }
    }
    printf("' ;;\n    esac\n    mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$2\")\n}\n"
           "complete -o default -F _sql2sqlx sql2sqlx\n");
}

static void print_zsh(const s2x_session *session, const s2x_option *const *rows, size_t count) {
    printf("#compdef sql2sqlx\n_arguments \\\n");
    for (size_t index = 0; index < count; index++) {
        const s2x_option *row = rows[index];
        if (row->type == S2X_OPTION_TREE) {
            continue;
        }
        printf("    '*--%s%s", help_flag_prefix(row), flag_name(row));
        if (row->choices || takes_code(row)) {
            printf("=:value:(");
            print_values(session, row);
            printf(")");
        } else if (row->type != S2X_OPTION_SWITCH) {
            printf("=:value:_files");
        }
        printf("' \\\n");
    }
    printf("    ':input:_files'\n");
}

static int compare_codes(const void *left, const void *right) {
    return strcmp((*(const s2x_code *const *)left)->name, (*(const s2x_code *const *)right)->name);
}

static void print_warnings(const s2x_session *session) {
    const s2x_code *codes[MOST_CODES];
    size_t count = 0;
    while (count < MOST_CODES && (codes[count] = s2x_session_code(session, count))) {
        count++;
    }
    qsort(codes, count, sizeof *codes, compare_codes);
    printf(
        "# Warning codes\n\n"
        "`sql2sqlx --generate warnings` prints this page, and `sql2sqlx --explain CODE` one of "
        "its entries.\nA *note* records what was done, a *warning* asks a person to look, and an "
        "*error* will not work\nuntil a person acts. A code keeps its name in every release.\n\n"
        "| Code | Severity | What it is |\n|---|---|---|\n");
    for (size_t index = 0; index < count; index++) {
        printf("| [%s](#", codes[index]->name);
        for (const char *letter = codes[index]->name; *letter; letter++) {
            printf("%c", s2x_fold(*letter));
        }
        printf(") | %s | %s |\n", s2x_severity_name(codes[index]->severity), codes[index]->title);
    }
    for (size_t index = 0; index < count; index++) {
        const s2x_code *code = codes[index];
        printf("\n## %s\n\n%s\n\n```\n%s\n```\n\n%s\n", code->name, code->meaning, code->example,
               code->remedy);
        if (code->option) {
            printf("\nThe option that helps: `%s`\n", code->option);
        }
    }
}

bool print_generated(const s2x_session *session, const char *what) {
    const s2x_option *rows[MOST_OPTIONS];
    size_t count = arguments_list(session, true, rows);
    if (!strcmp(what, "man")) {
        print_man(rows, count);
    } else if (!strcmp(what, "bash")) {
        print_bash(session, rows, count);
    } else if (!strcmp(what, "zsh")) {
        print_zsh(session, rows, count);
    } else if (!strcmp(what, "warnings")) {
        print_warnings(session);
    } else {
        return say_error("--generate takes one of %s, not '%s'", command_options[GENERATE].choices,
                         what);
    }
    return true;
}
