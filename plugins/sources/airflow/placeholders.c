/* sources.airflow-values: Airflow has rendered all of a task's template but what only a run knows,
 * which the helper left as {{name}}. This makes each of those a run date or a variable. */

#include "formats.h"
#include "stages.h"

#include <sql2sqlx/kit/run_dates.h>
#include <sql2sqlx/kit/values.h>
#include <sql2sqlx/kit/words.h>

typedef struct value_filler {
    s2x_context *context;
    s2x_buffer text;
    S2X_ARRAY(s2x_substitution) made;
} value_filler;

static s2x_status start(s2x_context *context) {
    s2x_map *given = context->state = S2X_NEW(context, s2x_map, 1);
    given->lifetime = S2X_LIFETIME_RUN;
    s2x_index_values(context, given, context->host->option(context, "vars"));
    return S2X_OK;
}

static void fill(value_filler *filler, s2x_span original, bool is_in_comment) {
    s2x_context *context = filler->context;
    s2x_text written = s2x_file_slice(context->file, original);
    s2x_text name = {written.data + 2, written.size - 4};
    s2x_substitution made = {.original = original, .syntax = "jinja"};
    s2x_text value = name.size ? written : s2x_text_from("{");
    if (name.size && !is_in_comment) {
        const s2x_value *given = s2x_map_get(context->state, name);
        value = given ? s2x_text_from(given->text) : s2x_stand_in(context, name);
        made.name = name;
        made.kind = S2X_SUBSTITUTION_VARIABLE;
        made.flags = (given ? 0 : S2X_SUBSTITUTION_UNSET) |
                     (s2x_read_run_date(name, NULL) ? S2X_SUBSTITUTION_RUN_DATE : 0);
    }
    made.span = (s2x_span){(uint32_t)filler->text.size, (uint32_t)(filler->text.size + value.size)};
    s2x_append_text(&filler->text, value);
    S2X_PUSH(context, filler->made) = made;
}

static void warn_of_unset(const value_filler *filler) {
    s2x_context *context = filler->context;
    s2x_map said = {0};
    for (uint32_t index = 0; index < filler->made.count; index++) {
        const s2x_substitution *made = &filler->made.items[index];
        if (made->flags == S2X_SUBSTITUTION_UNSET && s2x_map_add(context, &said, made->name)) {
            s2x_warn(context, "VARIABLE_UNSET", s2x_at(context->file, made->span.start),
                     "{{ %.*s }} has no value outside Airflow; give one with --var %.*s=VALUE",
                     S2X_TEXT_ARGUMENTS(made->name), S2X_TEXT_ARGUMENTS(made->name));
        }
    }
}

static s2x_status fill_values(s2x_context *context) {
    const s2x_sql_task *task = context->file->task;
    s2x_text source = context->file->text;
    if (!(task->flags & S2X_TASK_LITERAL) || !task->input ||
        strcmp(task->input->format, FORMAT_AIRFLOW) != 0) {
        return S2X_OK;
    }
    value_filler filler = {context, .text = {.context = context}};
    const s2x_token *token = s2x_lex_text(context, source, true).items;
    const char *rest = source.data;
    for (const char *open, *close; (open = strstr(rest, "{{")) && (close = strstr(open, "}}"));
         rest = close + 2) {
        s2x_span original = {(uint32_t)(open - source.data), (uint32_t)(close + 2 - source.data)};
        while (token->kind != S2X_TOKEN_END && token->end <= original.start) {
            token++;
        }
        s2x_append_text(&filler.text, (s2x_text){rest, (size_t)(open - rest)});
        fill(&filler, original, token->kind == S2X_TOKEN_COMMENT);
    }
    s2x_append(&filler.text, rest);
    s2x_rewriting filled = {s2x_buffer_text(&filler.text), filler.made.items,
                            .substitution_count = filler.made.count};
    if (filler.made.count && context->host->rewrite(context, &filled)) {
        return S2X_FAILED;
    }
    warn_of_unset(&filler);
    return S2X_OK;
}

const s2x_stage airflow_values_stage = {
    .name = "sources.airflow-values",
    .summary = "Makes the run dates and unknown values in Airflow's tasks variables",
    .kind = S2X_STAGE_PREPROCESSOR,
    .start = start,
    .run = fill_values,
};
