/* The guards of all actions, as one macro. The project calls it in on-run-start, which dbt renders
 * whenever it parses, so that a value that breaks a guard stops every command. */
#include "project/page.h"

/* "project.dataset.leaf". The name of a dataset ends in its dot. */
static void write_name(dbt_page *page, const s2x_mention *mention) {
    write_code(page, "(");
    for (uint32_t part = 0; part < S2X_PART_COUNT; part++) {
        write_code(page, part ? " ~ \".\" ~ " : "");
        write_name_part(page, mention, part);
    }
    write_code(page, ")");
}

static void write_names_meet(dbt_page *page, const s2x_guard *guard) {
    const s2x_mention *name = guard->mentions[0];
    bool is_wildcard = name->flags & S2X_MENTION_WILDCARD;
    bool is_pattern = is_wildcard || name->kind == S2X_OBJECT_DATASET;
    write_code(page, "(\" \" ~ ");
    write_name(page, name);
    write_code(page, is_wildcard ? "[:-1]" : "");
    write_code(page, is_pattern ? ") in [\"\"" : " ~ \" \") in [\"\"");
    for (uint32_t index = 1; index < guard->mention_count; index++) {
        write_code(page, ",\n    ");
        write_name(page, guard->mentions[index]);
    }
    write_code(page, ", \"\"] | join(\" \")");
}

static void write_changed(dbt_page *page, const char *key, s2x_text value) {
    write_variable_key(page, key);
    write_code(page, " != ");
    write_string(page, value);
}

static void write_names_table(dbt_page *page, const char *key, const s2x_guard *guard) {
    write_changed(page, key, guard->value);
    write_code(page, " and modules.re.split(\"[\\\\s`.,()]+\", ");
    write_variable_key(page, key);
    write_code(page, ") | select(\"in\", [");
    for (uint32_t index = 0; index < guard->mention_count; index++) {
        write_code(page, index ? ", " : "");
        write_name_part(page, guard->mentions[index], S2X_PART_LEAF);
    }
    write_code(page, "]) | list");
}

/* Writes what is true when the guard fails. */
static void write_failure(dbt_page *page, const s2x_guard *guard) {
    const char *key = s2x_guard_key(page->context, &page->project->variables, guard);
    switch (guard->kind) {
    case S2X_GUARD_UNSET:
        s2x_append_format(&page->out, "var(\"%s\", none) is not none", key);
        break;
    case S2X_GUARD_DOTS:
        write_code(page, "modules.re.sub(\"[^.]+\", \"x\", ");
        write_variable_key(page, key);
        write_code(page, ") != ");
        write_string(page, s2x_dotted_form(page->context, guard->value));
        break;
    case S2X_GUARD_NO_QUERY:
        write_code(page, "modules.re.search(");
        write_string(page, s2x_text_from("(?i)" S2X_QUERY_PATTERN));
        write_code(page, ", ");
        write_variable_key(page, key);
        write_code(page, ")");
        break;
    case S2X_GUARD_NO_TABLES:
        write_names_table(page, key, guard);
        break;
    case S2X_GUARD_SAME_NAME:
        write_name(page, guard->mentions[0]);
        write_code(page, " != ");
        write_name(page, guard->mentions[1]);
        break;
    case S2X_GUARD_DISTINCT_NAMES:
        write_names_meet(page, guard);
        break;
    default:
        write_changed(page, key, guard->value);
        break;
    }
}

void write_guards(dbt_page *page) {
    const s2x_run *run = page->context->run;
    s2x_map written = {0};
    for (uint32_t index = 0; index < run->action_count; index++) {
        for (const s2x_guard *guard = run->actions[index]->guards; guard; guard = guard->next) {
            s2x_text message = s2x_guard_message(page->context, &page->project->variables, guard);
            if (!guard->mention_count && !s2x_map_add(page->context, &written, message)) {
                continue;
            }
            write_code(page, page->out.size ? "" : "{% macro " GUARDS_MACRO "() -%}\n");
            write_code(page, "{%- if ");
            write_failure(page, guard);
            write_code(page, " -%}\n  {{ exceptions.raise_compiler_error(");
            write_string(page, message);
            write_code(page, ") }}\n{%- endif -%}\n");
        }
    }
    write_code(page, page->out.size ? "{%- endmacro %}\n" : "");
}
