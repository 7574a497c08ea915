/* The template syntaxes, variables and parameters that the input uses. */
#include "suggest/own_syntaxes.h"
#include "suggest/sections.h"
#include "suggest/strings.h"

enum { MOST_HINTS = 8 };

typedef struct census {
    tally syntaxes;
    tally variables;
    tally parameters;
    tally possible_format; /* names in strings, which may be no placeholders */
    tally possible_shell;
    uint32_t files_with_logic;
} census;

static bool has_logic(const s2x_file *file, const bool *escapes) {
    for (uint32_t index = 0; index < file->substitution_count; index++) {
        if (file->substitutions[index].kind == S2X_SUBSTITUTION_LOGIC && !escapes[index]) {
            return true;
        }
    }
    return false;
}

static void count_uses(s2x_context *context, census *found, const s2x_file *file,
                       const bool *escapes) {
    /* In logic that was not rendered, a name is often only a loop's own. So such a file counts only
     * the variables that its engine found missing, which have no place in the file. */
    bool logic = has_logic(file, escapes);
    found->files_with_logic += logic;
    for (uint32_t index = 0; index < file->substitution_count; index++) {
        const s2x_substitution *use = &file->substitutions[index];
        if (escapes[index]) {
            continue;
        }
        bool is_lacked = logic && s2x_span_empty(use->original);
        if (use->syntax && use->kind != S2X_SUBSTITUTION_TEXT && !is_lacked &&
            strcmp(use->syntax, s2x_syntax_name(S2X_SYNTAX_PATTERN)) != 0) {
            tally_add(context, &found->syntaxes, s2x_text_from(use->syntax), file);
        }
        if ((!logic || is_lacked) && use->name.size && use->kind == S2X_SUBSTITUTION_VARIABLE) {
            tally_add(context, &found->variables, use->name, file);
        } else if (!logic && use->name.size && use->kind == S2X_SUBSTITUTION_PARAMETER) {
            tally_add(context, &found->parameters, use->name, file);
        }
    }
}

static void count_file(s2x_context *context, census *found, const s2x_file *file) {
    string_survey survey = survey_strings(context, file);
    count_uses(context, found, file, find_format_escapes(context, &survey));
    for (uint32_t index = 0; index < survey.possible.count; index++) {
        possible_placeholder use = survey.possible.items[index];
        tally_add(context, use.is_shell ? &found->possible_shell : &found->possible_format,
                  use.name, file);
    }
}

/* Each row between `before` and `after`, with its counts in a comment. */
static void write_rows(s2x_buffer *out, tally *counts, const char *before, const char *after) {
    tally_rank(counts);
    size_t widest = 0;
    for (uint32_t index = 0; index < counts->rows.count; index++) {
        size_t width = counts->rows.items[index]->name.size;
        widest = width > widest ? width : widest;
    }
    for (uint32_t index = 0; index < counts->rows.count; index++) {
        const tally_row *row = counts->rows.items[index];
        if (is_plain_name(row->name)) {
            s2x_append_format(out, "%s%.*s%s%*s  # %s in %s\n", before,
                              S2X_TEXT_ARGUMENTS(row->name), after,
                              (int)(widest < 60 ? widest - row->name.size : 0), "",
                              s2x_count_string(out->context, row->count, "use"),
                              s2x_count_string(out->context, row->file_count, "file"));
        }
    }
}

/* The commonest of the `possible` names that the suggested options do not cover already. */
static tally choose_hints(s2x_context *context, const census *found, tally *possible,
                          const char *syntax) {
    bool is_on = tally_count(&found->syntaxes, s2x_text_from(syntax));
    tally hints = {0};
    tally_rank(possible);
    for (uint32_t index = 0; index < possible->rows.count && hints.rows.count < MOST_HINTS;
         index++) {
        tally_row *row = possible->rows.items[index];
        if (!is_on || !tally_count(&found->variables, row->name)) {
            S2X_PUSH(context, hints.rows) = row;
        }
    }
    return hints;
}

static void write_hints(s2x_buffer *out, const census *found, tally *possible, const char *syntax,
                        const char *opener) {
    tally hints = choose_hints(out->context, found, possible, syntax);
    if (hints.rows.count) {
        s2x_append_format(out,
                          "\n  # TODO: strings hold what may be placeholders, such as these. If a "
                          "runner filled them in,\n  # they need `%s` under `templates`, and "
                          "values under `vars`.\n",
                          syntax);
        write_rows(out, &hints, s2x_format(out->context, "  #   %s", opener), "}");
    }
}

static bool has_run_date(const tally *names, bool of_airflow) {
    for (uint32_t index = 0; index < names->rows.count; index++) {
        const s2x_date_root *root = s2x_read_run_date(names->rows.items[index]->name, NULL);
        if (root && root->is_airflow == of_airflow) {
            return true;
        }
    }
    return false;
}

static void write_run_date(s2x_buffer *out, const census *found) {
    bool is_airflow = has_run_date(&found->variables, true);
    if (is_airflow || has_run_date(&found->parameters, false)) {
        s2x_append_format(out,
                          "\n  # TODO: give the date of each run as SQL. Then %s and its kin need "
                          "no values.\n  # run-date: %s\n",
                          is_airflow ? "ds" : "@run_date",
                          is_airflow ? "DATE_SUB(CURRENT_DATE(), INTERVAL 1 DAY)"
                                     : "CURRENT_DATE()");
    }
}

void write_placeholders(s2x_buffer *out) {
    s2x_context *context = out->context;
    census found = {0};
    for (uint32_t index = 0; index < context->run->file_count; index++) {
        count_file(context, &found, context->run->files[index]);
    }
    if (found.syntaxes.rows.count) {
        s2x_append(out, "\n  # The template syntaxes in use.\n");
        if (found.files_with_logic) {
            s2x_append_format(
                out,
                "  # TODO: the template logic in %s is not rendered yet, so that SQL is disabled.\n"
                "  # Give it the values below, and its macros with `template-imports`.\n",
                s2x_count_string(context, found.files_with_logic, "file"));
        }
        s2x_append(out, "  templates:\n");
        write_rows(out, &found.syntaxes, "    - ", "");
    }
    write_own_syntaxes(out, &found.variables);
    if (found.variables.rows.count) {
        s2x_append(out, "\n  # TODO: give each variable the value that it has in production.\n"
                        "  # vars:\n");
        write_rows(out, &found.variables, "  #   ", ": VALUE");
    }
    write_hints(out, &found, &found.possible_format, "format", "{");
    write_hints(out, &found, &found.possible_shell, "shell", "${");
    if (found.parameters.rows.count) {
        s2x_append(out, "\n  # TODO: give each query parameter its SQL, such as CURRENT_DATE().\n"
                        "  # parameters:\n");
        write_rows(out, &found.parameters, "  #   ", ": SQL");
    }
    write_run_date(out, &found);
}
