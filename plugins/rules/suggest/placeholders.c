/* The template syntaxes, variables and parameters that an estate uses. */
#include "suggest/sections.h"

typedef struct census {
    tally syntaxes;
    tally variables;
    tally parameters;
    uint32_t files_with_logic;
} census;

static bool has_logic(const s2x_file *file) {
    for (uint32_t index = 0; index < file->substitution_count; index++) {
        if (file->substitutions[index].kind == S2X_SUBSTITUTION_LOGIC) {
            return true;
        }
    }
    return false;
}

static void count_file(s2x_context *context, census *found, const s2x_file *file) {
    /* No value helps a file with logic, and its names are mostly those of its own loops. */
    bool logic = has_logic(file);
    found->files_with_logic += logic;
    for (uint32_t index = 0; index < file->substitution_count; index++) {
        const s2x_substitution *use = &file->substitutions[index];
        if (use->syntax && use->kind != S2X_SUBSTITUTION_TEXT) {
            tally_add(context, &found->syntaxes, s2x_text_from(use->syntax), file);
        }
        if (!logic && use->name.size && use->kind == S2X_SUBSTITUTION_VARIABLE) {
            tally_add(context, &found->variables, use->name, file);
        } else if (!logic && use->name.size && use->kind == S2X_SUBSTITUTION_PARAMETER) {
            tally_add(context, &found->parameters, use->name, file);
        }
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
                              counted(out->context, row->count, "use"),
                              counted(out->context, row->file_count, "file"));
        }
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
            s2x_append_format(out,
                              "  # TODO: port the template logic in %s by hand; until then that "
                              "SQL is disabled.\n",
                              counted(context, found.files_with_logic, "file"));
        }
        s2x_append(out, "  templates:\n");
        write_rows(out, &found.syntaxes, "    - ", "");
    }
    if (found.variables.rows.count) {
        s2x_append(out, "\n  # TODO: give each variable the value that it has in production.\n"
                        "  # vars:\n");
        write_rows(out, &found.variables, "  #   ", ": VALUE");
    }
    if (found.parameters.rows.count) {
        s2x_append(out, "\n  # TODO: give each query parameter its SQL, such as CURRENT_DATE().\n"
                        "  # parameters:\n");
        write_rows(out, &found.parameters, "  #   ", ": SQL");
    }
}
