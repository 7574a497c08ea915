/* The file of one action: a model, a test or a macro. No comment of its SQL is lost. */
#include "project/page.h"

static void write_provenance(dbt_page *page) {
    if (!s2x_option_is(page->context, "annotate", "false")) {
        s2x_buffer line = {.context = page->context};
        s2x_append_provenance(&line, page->action);
        write_text(page, s2x_buffer_text(&line));
        write_code(page, "\n");
    }
}

/* The comments of an action that start in `range` and stand in none of the SQL that is copied. */
static void write_comments(dbt_page *page, const s2x_action *action, s2x_span range) {
    const s2x_file *file = action->file;
    for (uint32_t index = s2x_find_comment(file, range.start);
         index < file->comment_count && file->comments[index].start < range.end; index++) {
        s2x_span comment = file->comments[index];
        if (action == page->action &&
            (s2x_span_holds(action->body, comment) || s2x_span_holds(action->setup, comment) ||
             s2x_span_holds(action->rework->clearing, comment))) {
            continue;
        }
        s2x_text rest = s2x_file_slice(file, comment);
        for (const char *found = NULL; (found = memchr(rest.data, '\r', rest.size));) {
            size_t line_size = (size_t)(found - rest.data);
            write_text(page, (s2x_text){rest.data, line_size});
            write_code(page, found[1] == '\n' ? "" : "\n");
            rest = (s2x_text){found + 1, rest.size - line_size - 1};
        }
        write_text(page, rest);
        write_code(page, "\n");
    }
}

static void write_leading_comments(dbt_page *page) {
    const s2x_action *action = page->action;
    write_provenance(page);
    for (const s2x_action *absorbed = action->rework->absorbed; absorbed;
         absorbed = absorbed->next) {
        write_comments(page, absorbed, s2x_action_extent(absorbed));
    }
    write_comments(page, action, (s2x_span){s2x_action_extent(action).start, action->body.end});
}

/* The body with the empty variables that follow it, as in `WHERE done {{ more }}`. */
static s2x_span body_with_variables(const s2x_action *action) {
    const s2x_file *file = action->file;
    s2x_span body = action->body;
    for (uint32_t index = s2x_find_substitution(file, body.end); index < file->substitution_count;
         index++) {
        s2x_span next = file->substitutions[index].span;
        if (next.start < body.end) {
            continue;
        }
        if (s2x_text_trim(s2x_file_slice(file, (s2x_span){body.end, next.end})).size) {
            break;
        }
        body.end = s2x_is_variable(&file->substitutions[index]) ? next.end : body.end;
    }
    return body;
}

static void write_runs(dbt_page *page, s2x_fork query) {
    s2x_run_parts parts = s2x_compare_runs(page->context, page->action, query);
    for (uint32_t index = 0; index < parts.count; index++) {
        const s2x_run_part *part = &parts.items[index];
        write_code(page, index ? "\n" : "");
        if (part->is_shared) {
            write_source(page, part->later);
            s2x_note_carried_span(&page->carried, part->first);
            continue;
        }
        write_code(page, "{% if is_incremental() %}");
        write_source(page, part->later);
        write_code(page, "{% else %}");
        write_source(page, part->first);
        write_code(page, "{% endif %}");
    }
}

static void write_body(dbt_page *page) {
    const s2x_action *action = page->action;
    s2x_fork query = s2x_find_forks(action->file).query;
    if (action->type == S2X_ACTION_INCREMENTAL && !s2x_span_empty(query.whole)) {
        write_runs(page, query);
    } else {
        write_source(page, body_with_variables(action));
    }
    write_code(page, "\n");
    write_comments(page, action, (s2x_span){action->body.end, s2x_action_extent(action).end});
}

/* ---- Models and tests. */

/* Whether dbt is sure to see the ref() of this mention. It finds them by rendering the model once,
 * so it may miss one in a header, in a hook or under a condition. */
static bool is_plain_ref(const s2x_action *action, const s2x_mention *mention) {
    return mention->binding == S2X_BINDING_REFERENCE && !mention->coinciding_parts &&
           s2x_span_holds(action->body, mention->span) &&
           !(action->file->flags & S2X_FILE_BRANCHED);
}

static void write_dependencies(dbt_page *page) {
    const s2x_action *action = page->action;
    s2x_map seen = {0};
    for (const s2x_mention *mention = NULL; (mention = s2x_next_mention(action, mention));) {
        if (is_plain_ref(action, mention)) {
            s2x_mark_object(page->context, &seen, mention->object, action);
        }
    }
    s2x_action_list awaited = {0};
    collect_awaited(page->context, action, &awaited);
    for (uint32_t index = 0; index < awaited.count; index++) {
        const s2x_action *needed = awaited.items[index];
        if ((is_enabled_model(needed) || resource_of(needed) == DBT_SOURCE) &&
            !s2x_marked_by(&seen, needed->target->object)) {
            write_code(page, "-- depends_on: ");
            write_ref(page, needed);
            write_code(page, "\n");
        }
    }
}

static void write_header(dbt_page *page) {
    const s2x_action *action = page->action;
    if (s2x_span_empty(action->setup) && !action->rework->borrowed_count) {
        return;
    }
    page->in_header = true;
    write_code(page, "{% call set_sql_header(config) %}\n");
    write_borrowed(page);
    if (!s2x_span_empty(action->setup)) {
        write_source(page, action->setup);
        write_code(page, ";\n");
    }
    write_code(page, "{% endcall %}\n\n");
    page->in_header = false;
}

/* ---- Macros. */

static void write_macro(dbt_page *page) {
    const s2x_action *action = page->action;
    s2x_append_format(&page->out, "{# To run this: dbt run-operation %s #}\n{%% macro %s() %%}\n",
                      action->name, action->name);
    if ((action->flags & S2X_ACTION_DISABLED) || s2x_action_is_unrendered(action)) {
        write_code(page, "{{ exceptions.raise_compiler_error(\"This SQL is disabled.\") }}\n");
    }
    write_code(page, "{% call statement() %}\n");
    if (s2x_action_is_unrendered(action)) {
        write_provenance(page);
        write_text(page, s2x_text_trim(action->file->original));
        write_code(page, "\n");
    } else {
        write_leading_comments(page);
        write_borrowed(page);
        write_body(page);
    }
    write_code(page, "{% endcall %}\n{% endmacro %}\n");
}

void write_action(dbt_page *page) {
    if (resource_of(page->action) == DBT_MACRO) {
        write_macro(page);
        return;
    }
    write_config(page);
    write_header(page);
    write_dependencies(page);
    write_leading_comments(page);
    write_body(page);
}

/* ---- Tests from settings. dbt's own `unique` takes one column and overlooks NULLs. */

static void write_assertions(dbt_page *page, const char *name, const char *before,
                             const char *after) {
    bool is_first = true;
    for (const s2x_setting *setting = page->action->settings;
         (setting = s2x_find_setting(setting, S2X_SETTING_ASSERTION)); setting = setting->next) {
        if (s2x_text_is(setting->name, name)) {
            write_code(page, is_first ? "" : before);
            s2x_walk_setting(&page->value, page->action, setting);
            write_template(page);
            write_code(page, after);
            is_first = false;
        }
    }
}

/* The query is `opening`, the model, `middle`, `values` and `closing`. */
static s2x_status write_test(dbt_page *page, const char *name, s2x_text values, const char *opening,
                             const char *middle, const char *closing) {
    if (!values.size) {
        return S2X_OK;
    }
    write_provenance(page);
    write_code(page, opening);
    write_ref(page, page->action);
    write_code(page, middle);
    s2x_append_text(&page->out, values);
    write_code(page, closing);
    /* No other name has a dash, so this one is free. */
    const char *path = s2x_format(page->context, "tests/%s-%s.sql", page->action->name, name);
    return page->context->host->write(page->context, path, take_written(page, 0), NULL, 0);
}

s2x_status write_tests_of_model(dbt_page *page) {
    if (!is_enabled_model(page->action)) {
        return S2X_OK;
    }
    page->out.size = 0;
    write_assertions(page, "unique-key", ", ", "");
    s2x_status status =
        write_test(page, "unique-key", take_written(page, 0), "SELECT COUNT(*) AS copies\nFROM ",
                   "\nGROUP BY ", "\nHAVING COUNT(*) > 1\n");
    if (status != S2X_OK) {
        return status;
    }
    write_assertions(page, "row-condition", "\n  OR NOT (", ")");
    return write_test(page, "row-conditions", take_written(page, 0), "SELECT *\nFROM ",
                      "\nWHERE NOT (", "\n");
}
