/* An action's guards, as a `js` block that runs whenever Dataform compiles the project.
 *
 * A guard that fails reports an error and does not throw it. A throw would take the action out of
 * the graph, and each action that needs it would add an error that names no variable. */
#include "sqlx/javascript.h"
#include "sqlx/page.h"

static void write_text(sqlx_page *page, const char *text) {
    append_string_literal(&page->out, s2x_text_from(text));
}

/* Writes what is true when the guard fails, and returns what it demands in words. */
static const char *write_failure(sqlx_page *page, const s2x_guard *guard) {
    s2x_context *context = page->context;
    const char *key = s2x_guard_key(context, &page->project->variables, guard);
    write_variable_key(page, key);
    if (guard->kind == S2X_GUARD_UNSET) {
        s2x_append(&page->out, " !== undefined");
        return s2x_format(context, "%s must have no value", key);
    }
    s2x_append(&page->out, " !== ");
    append_string_literal(&page->out, guard->value);
    return s2x_format(context, "%s must be '%.*s'", key, S2X_TEXT_ARGUMENTS(guard->value));
}

static void write_guard(sqlx_page *page, const s2x_guard *guard) {
    s2x_append(&page->out, "  if (");
    const char *demand = write_failure(page, guard);
    s2x_append(&page->out, ") {\n    dataform.compileError(new Error(");
    write_text(page, s2x_format(page->context,
                                S2X_GUARD_PREFIX "%s, because %s. For other values, convert again.",
                                demand, guard->reason));
    s2x_append(&page->out, "));\n  }\n");
}

void write_guards(sqlx_page *page) {
    if (!page->action->guards) {
        return;
    }
    s2x_append(&page->out, "js {\n");
    for (const s2x_guard *guard = page->action->guards; guard; guard = guard->next) {
        write_guard(page, guard);
    }
    s2x_append(&page->out, "}\n\n");
}
