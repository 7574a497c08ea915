/* Warns of columns that don't exist, and the stage that does so in a conversion.
 *
 * A false alarm costs more than a miss. So a name is reported only if all that its statement reads
 * is known for sure: each table has a complete list of columns that no other file redefines, and
 * the analysis has guessed at nothing. */
#include "lineage/analysis.h"
#include "stages.h"

/* The parser takes the MONTH of `f(day, MONTH)` for a column, but it is no missing one. */
static bool is_date_part(s2x_text name) {
    static const char *const parts[] = {
        "NANOSECOND", "MICROSECOND", "MILLISECOND", "SECOND", "MINUTE",  "HOUR",
        "DAY",        "DAYOFWEEK",   "DAYOFYEAR",   "WEEK",   "ISOWEEK", "MONTH",
        "QUARTER",    "YEAR",        "ISOYEAR",     "MONDAY", "TUESDAY", "WEDNESDAY",
        "THURSDAY",   "FRIDAY",      "SATURDAY",    "SUNDAY", NULL};
    return s2x_text_is_one_of(name, parts);
}

void check_name(analysis *state, uint32_t token, const origin *value) {
    bool whole_argument =
        state->at.tokens[token + 1].code == ')' && state->at.tokens[token - 1].code != '.';
    if (state->goal.checks && value->sought_among && !state->rehearsals &&
        !(whole_argument && is_date_part(value->name))) {
        S2X_PUSH(state->work.context, state->missing) = (missing_name){token, value};
    }
}

/* Whether a placeholder with no value stands where it could be a column, or several. */
static bool has_stand_in(const analysis *state) {
    const s2x_file *file = state->plan->file;
    s2x_span span = state->statement->span;
    s2x_tokens tokens = {(s2x_token *)state->at.tokens, state->at.end};
    for (uint32_t index = s2x_find_substitution(file, span.start);
         index < file->substitution_count && file->substitutions[index].span.start < span.end;
         index++) {
        const s2x_substitution *next = &file->substitutions[index];
        if (next->kind != S2X_SUBSTITUTION_VARIABLE || !(next->flags & S2X_SUBSTITUTION_UNSET)) {
            continue;
        }
        const s2x_token *token = &tokens.items[s2x_find_token(tokens, next->span.start + 1) - 1];
        bool in_table_name =
            s2x_text_has(s2x_token_text(file->text, token), '.') || token[1].code == '.';
        if (token->kind != S2X_TOKEN_STRING && !in_table_name) {
            return true;
        }
    }
    return false;
}

static const char *find_nearest(s2x_context *context, const origin *missing) {
    const shape *columns = missing->sought_among;
    const char **names = S2X_SCRATCH(context, const char *, columns->fields.count + 1);
    for (uint32_t index = 0; index < columns->fields.count; index++) {
        names[index] = s2x_text_string(context, columns->fields.items[index].name);
    }
    return s2x_text_nearest(missing->name, names, columns->fields.count);
}

static void report_name(const analysis *state, missing_name found) {
    s2x_context *context = state->work.context;
    const origin *holder = found.value->sought_in;
    s2x_buffer message = {.context = context};
    if (holder && holder->table && holder->form == ORIGIN_COLUMN) {
        s2x_append_format(&message, "%s.%.*s%s%.*s has no field ",
                          s2x_name_string(context, &holder->table->name),
                          S2X_TEXT_ARGUMENTS(holder->name), holder->path.size ? "." : "",
                          S2X_TEXT_ARGUMENTS(holder->path));
    } else if (holder && holder->table) {
        s2x_append_format(&message, "%s has no column ",
                          s2x_name_string(context, &holder->table->name));
    } else {
        s2x_append(&message, "nothing here has a column or field ");
    }
    s2x_append_text(&message, found.value->name);
    const char *nearest = find_nearest(context, found.value);
    if (nearest) {
        s2x_append_format(&message, "; did you mean %s?", nearest);
    }
    s2x_warn(context, "UNKNOWN_COLUMN",
             s2x_at(state->plan->file, state->at.tokens[found.token].start), "%s",
             s2x_buffer_text(&message).data);
}

void report_missing_names(analysis *state) {
    /* Looking for the nearest name takes time, and the first few say enough. */
    enum { MOST_REPORTED = 20 };
    state->work.unsure |= has_stand_in(state);
    s2x_map reported = {.folded = true};
    for (uint32_t index = 0;
         index < state->missing.count && !state->work.unsure && reported.count < MOST_REPORTED;
         index++) {
        if (s2x_map_add(state->work.context, &reported, state->missing.items[index].value->name)) {
            report_name(state, state->missing.items[index]);
        }
    }
}

/* ---- The stage ------------------------------------------------------------------------------ */

static bool lists_columns(const s2x_statement *first, const s2x_statement *end) {
    while (first != end && !(first->flags & S2X_STATEMENT_LISTS_COLUMNS)) {
        first = first->next;
    }
    return first != end;
}

static bool any_file_lists_columns(const s2x_run *run) {
    for (uint32_t index = 0; index < run->file_count; index++) {
        if (run->files[index]->exported || lists_columns(run->files[index]->statements, NULL)) {
            return true;
        }
    }
    return false;
}

/* The units that list columns, and all that read what those define, at any distance. */
static uint32_t choose_declared(s2x_context *context, const analysis_plan *plan, unit **chosen) {
    bool *is_chosen = S2X_SCRATCH(context, bool, plan->unit_count + 1);
    uint32_t count = 0;
    for (uint32_t index = 0; index < plan->unit_count; index++) {
        unit *next = plan->units[index];
        is_chosen[index] = next->exported || lists_columns(next->first, next->last->next);
        for (const object_use *use = next->uses; use->mention; use++) {
            const unit *maker = use->before ? use->before->maker : next;
            is_chosen[index] |=
                is_chosen[maker->index] ||
                (maker->index > index && lists_columns(maker->first, maker->first->next));
        }
        if (is_chosen[index] && !next->exported) {
            chosen[count++] = next;
        }
    }
    return count;
}

static void check_unit(s2x_context *context, const unit *next, void *unused) {
    (void)unused;
    analyse_unit(context, next, (analysis_goal){.checks = !next->exported});
}

static s2x_status check_columns(s2x_context *context) {
    bool all = s2x_option_is(context, "check-columns", "all");
    if (!all && !any_file_lists_columns(context->run)) {
        return S2X_OK;
    }
    analysis_plan plan = plan_make(context);
    unit **chosen = all ? plan.units : S2X_SCRATCH(context, unit *, plan.unit_count + 1);
    uint32_t count = all ? plan.unit_count : choose_declared(context, &plan, chosen);
    return plan_analyse(context, chosen, count, check_unit, NULL);
}

static s2x_status start(s2x_context *context) {
    return s2x_option_is(context, "check-columns", "none") ? S2X_DECLINED : S2X_OK;
}

static const s2x_option options[] = {
    {.name = "check-columns",
     .type = S2X_OPTION_TEXT,
     .fallback = "declared",
     .choices = "declared|all|none",
     .group = "Names and order",
     .help = "Where to look for columns that don't exist: in what reads a table whose columns DDL "
             "or a catalogue lists, or in all statements, which is slower"},
    {0},
};

static const s2x_code codes[] = {
    {.name = "UNKNOWN_COLUMN",
     .severity = S2X_SEVERITY_WARNING,
     .title = "column that does not exist",
     .meaning = "All the columns of what the statement reads are known, and none has this name. "
                "BigQuery will reject the statement, unless the table has changed since its "
                "definition was written.",
     .example = "CREATE TABLE IF NOT EXISTS sales.orders (amount INT64);\nCREATE OR REPLACE VIEW "
                "sales.v AS SELECT amuont FROM sales.orders;",
     .remedy = "Correct the name, or bring the table's definition up to date."},
    {0},
};

const s2x_stage check_columns_stage = {
    .name = "bigquery.check-columns",
    .summary = "Warns of columns that don't exist",
    .kind = S2X_STAGE_PASS,
    .options = options,
    .codes = codes,
    .needs = "objects schedule",
    .start = start,
    .run = check_columns,
};
