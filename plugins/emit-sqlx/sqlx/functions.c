/* A temporary function that several files repeat word for word is written once, in includes/, and
 * each action has ${sql_functions.name} in its place. Only one that is the same everywhere is
 * shared: it has no variable, and names nothing that a reference would replace. */
#include "sqlx/javascript.h"
#include "sqlx/page.h"
#include "sqlx/workflow.h"

#define FUNCTIONS_MODULE "sql_functions"

typedef struct shared_function {
    const s2x_statement *first; /* of the statements that define it */
    const char *key;            /* NULL unless another file repeats it */
} shared_function;

static bool is_the_same_everywhere(const s2x_statement *statement) {
    if (statement->kind != S2X_STATEMENT_CREATE_FUNCTION || statement->outer ||
        !statement->target || !(statement->flags & S2X_STATEMENT_TEMPORARY) ||
        s2x_action_is_unrendered(statement->action)) {
        return false;
    }
    const s2x_file *file = statement->action->file;
    for (const s2x_mention *mention = statement->mentions; mention; mention = mention->next) {
        if (mention->object) {
            return false;
        }
    }
    for (const s2x_edit *edit = statement->action->edits; edit; edit = edit->next) {
        if (edit->span.start <= statement->span.end && statement->span.start <= edit->span.end) {
            return false;
        }
    }
    uint32_t next = s2x_find_substitution(file, statement->span.start);
    return !(file->flags & S2X_FILE_BRANCHED) &&
           (next == file->substitution_count ||
            file->substitutions[next].span.start > statement->span.end);
}

static s2x_text spell_literal(sqlx_page *page, const s2x_statement *statement) {
    page->action = statement->action;
    page->out.size = 0;
    write_template_source(page, statement->span);
    return s2x_keep(page->context, s2x_buffer_text(&page->out));
}

static s2x_text key_of(const s2x_statement *const *statement) {
    return (s2x_text){(const char *)statement, sizeof(void *)};
}

static void name_function(s2x_context *context, shared_function *function, s2x_map *taken) {
    s2x_buffer word = {.context = context};
    s2x_append_word(&word, function->first->target->name.leaf, "function");
    if (!s2x_is_plain_key(s2x_buffer_text(&word))) {
        word.size = 0;
        s2x_append(&word, "function");
    }
    function->key = s2x_claim_word(&word, taken, "");
}

s2x_status write_shared_functions(s2x_context *context, sqlx_project *project) {
    if (!s2x_option_on(context, "shared-functions") || !output_is_definitions(context->run)) {
        return S2X_OK;
    }
    sqlx_page page = {context, project, .out = {.context = context}, .sql = {.context = context}};
    s2x_buffer module = {.context = context};
    s2x_map by_literal = {0};
    s2x_map taken = {0};
    for (uint32_t index = 0; index < context->run->file_count; index++) {
        for (const s2x_statement *statement = context->run->files[index]->statements; statement;
             statement = statement->next) {
            if (!is_the_same_everywhere(statement)) {
                continue;
            }
            s2x_text literal = spell_literal(&page, statement);
            void **slot = s2x_map_slot(context, &by_literal, literal);
            shared_function *function = *slot =
                *slot ? *slot : S2X_SCRATCH(context, shared_function, 1);
            function->first = function->first ? function->first : statement;
            const s2x_statement **address = S2X_SCRATCH(context, const s2x_statement *, 1);
            *address = statement;
            *s2x_map_slot(context, &project->functions, key_of(address)) = function;
            if (!function->key && strcmp(function->first->action->file->path,
                                         context->run->files[index]->path) != 0) {
                name_function(context, function, &taken);
                s2x_append_format(&module, "\nexports.%s = `%s`;\n", function->key, literal.data);
            }
        }
    }
    const char *text = s2x_format(
        context, "// Temporary functions that several actions use, gathered by sql2sqlx.\n%s",
        s2x_buffer_text(&module).data);
    return module.size ? context->host->write(context, "includes/" FUNCTIONS_MODULE ".js",
                                              s2x_text_from(text), NULL,
                                              S2X_OUTPUT_BESIDE | S2X_OUTPUT_NESTED)
                       : S2X_OK;
}

static const char *find_key(const sqlx_page *page, const s2x_statement *statement) {
    const shared_function *function = s2x_map_get(&page->project->functions, key_of(&statement));
    return function ? function->key : NULL;
}

void write_setup_statement(sqlx_page *page, const s2x_statement *statement) {
    const char *key = find_key(page, statement);
    if (key) {
        s2x_append_format(&page->out, "${" FUNCTIONS_MODULE ".%s}", key);
    } else {
        write_source(page, statement->span);
    }
}

void write_script(sqlx_page *page, s2x_span span) {
    const s2x_action *action = page->action;
    for (const s2x_statement *statement = page->project->functions.count ? action->first : NULL;
         statement; statement = s2x_next_statement(action, statement)) {
        if (s2x_span_holds(span, statement->span) && find_key(page, statement)) {
            write_source(page, (s2x_span){span.start, statement->span.start});
            write_setup_statement(page, statement);
            span.start = statement->span.end;
        }
    }
    write_source(page, span);
}
