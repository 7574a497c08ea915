/* An action's guards, as a `js` block that runs whenever Dataform compiles the project.
 *
 * A guard that fails reports an error and does not throw it. A throw would take the action out of
 * the graph, and each action that needs it would add an error that names no variable. */
#include "sqlx/javascript.h"
#include "sqlx/page.h"

static void write_code(sqlx_page *page, const char *javascript) {
    s2x_append(&page->out, javascript);
}

/* ---- Guards on one variable. Each function writes what is true when its guard fails. */

static void write_changed(sqlx_page *page, const char *key, s2x_text value) {
    write_variable_key(page, key);
    write_code(page, " !== ");
    append_string_literal(&page->out, value);
}

static void write_other_dots(sqlx_page *page, const char *key, s2x_text value) {
    write_variable_key(page, key);
    write_code(page, ".replace(/[^.]+/g, \"x\") !== ");
    append_string_literal(&page->out, s2x_dotted_form(page->context, value));
}

static void write_holds_query(sqlx_page *page, const char *key) {
    write_code(page, "/" S2X_QUERY_PATTERN "/i.test(");
    write_variable_key(page, key);
    write_code(page, ")");
}

static void write_names_table(sqlx_page *page, const char *key, const s2x_guard *guard) {
    write_changed(page, key, guard->value);
    write_code(page, " &&\n      [");
    for (uint32_t index = 0; index < guard->mention_count; index++) {
        write_code(page, index ? ", " : "");
        write_spelled_part(page, guard->mentions[index], S2X_PART_LEAF);
    }
    write_code(page, "].some((leaf) =>\n        ");
    write_variable_key(page, key);
    write_code(page, ".split(/[\\s\\x60.,()]+/).includes(leaf))");
}

/* ---- Guards on names. */

static bool spells_project(const s2x_guard *guard) {
    for (uint32_t index = 0; index < guard->mention_count; index++) {
        if (s2x_mention_name(guard->mentions[index]).project.size) {
            return true;
        }
    }
    return false;
}

static void write_names_differ(sqlx_page *page, const s2x_guard *guard) {
    write_spelled_name(page, guard->mentions[0], spells_project(guard));
    write_code(page, " !== ");
    write_spelled_name(page, guard->mentions[1], spells_project(guard));
}

static void write_names_meet(sqlx_page *page, const s2x_guard *guard) {
    const s2x_mention *name = guard->mentions[0];
    bool with_project = spells_project(guard);
    write_code(page, "[");
    for (uint32_t index = 1; index < guard->mention_count; index++) {
        write_code(page, index > 1 ? ",\n       " : "");
        write_spelled_name(page, guard->mentions[index], with_project);
    }
    bool is_wildcard = name->flags & S2X_MENTION_WILDCARD;
    bool is_pattern = is_wildcard || name->kind == S2X_OBJECT_DATASET;
    write_code(page, is_pattern ? "].some((name) => name.startsWith(" : "].includes(");
    write_spelled_name(page, name, with_project);
    write_code(page, is_wildcard ? ".slice(0, -1)" : "");
    write_code(page, is_pattern ? "))" : ")");
}

/* If another file prints the variable, the project has it, with a stand-in for its value. */
static void write_given(sqlx_page *page, const char *key, const s2x_guard *guard) {
    const s2x_variable *printed =
        s2x_find_variable(&page->project->variables, guard->variable, guard->value);
    if (printed) {
        write_changed(page, key, printed->value);
    } else {
        write_variable_key(page, key);
        write_code(page, " !== undefined");
    }
}

static void write_failure(sqlx_page *page, const s2x_guard *guard) {
    const char *key = s2x_guard_key(page->context, &page->project->variables, guard);
    switch (guard->kind) {
    case S2X_GUARD_UNSET:
        write_given(page, key, guard);
        break;
    case S2X_GUARD_DOTS:
        write_other_dots(page, key, guard->value);
        break;
    case S2X_GUARD_NO_QUERY:
        write_holds_query(page, key);
        break;
    case S2X_GUARD_NO_TABLES:
        write_names_table(page, key, guard);
        break;
    case S2X_GUARD_SAME_NAME:
        write_names_differ(page, guard);
        break;
    case S2X_GUARD_DISTINCT_NAMES:
        write_names_meet(page, guard);
        break;
    default:
        write_changed(page, key, guard->value);
        break;
    }
}

void write_guards(sqlx_page *page) {
    if (!page->action->guards) {
        return;
    }
    write_code(page, "js {\n");
    for (const s2x_guard *guard = page->action->guards; guard; guard = guard->next) {
        write_code(page, "  if (");
        write_failure(page, guard);
        write_code(page, ") {\n    dataform.compileError(new Error(");
        append_string_literal(&page->out,
                              s2x_guard_message(page->context, &page->project->variables, guard));
        write_code(page, "));\n  }\n");
    }
    write_code(page, "}\n\n");
}
