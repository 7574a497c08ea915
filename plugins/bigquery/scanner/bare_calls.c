/* A query may call a function of the default dataset by its bare name. The scanner cannot tell
 * `tidy(x)` from `TRIM(x)`, and a mention for every call would swamp the model. So this pass looks
 * again, once it is known which such functions the input creates; most inputs create none. */
#include "scanner/scanner.h"
#include "stages.h"

typedef struct {
    s2x_context *context;
    s2x_map functions; /* by bare name and by `function_key`: the mention that creates it */
    s2x_map temporary; /* the names that the file in hand defines for itself */
    parser parser;
    s2x_statement *statement;
} call_finder;

static bool is_temporary(const s2x_statement *statement) {
    return statement->flags & S2X_STATEMENT_TEMPORARY;
}

s2x_text default_dataset_of(s2x_context *context, const s2x_file *file) {
    s2x_text own = file->task->default_dataset.text;
    return own.size ? own : s2x_text_from(s2x_option_text(context, "default-dataset"));
}

/* A function is known by "dataset.name", and by ".name" if its CREATE gives no dataset. */
static s2x_text function_key(s2x_context *context, s2x_text dataset, s2x_text name) {
    return s2x_text_from(
        s2x_format(context, "%.*s.%.*s", S2X_TEXT_ARGUMENTS(dataset), S2X_TEXT_ARGUMENTS(name)));
}

static void index_functions(call_finder *state, const s2x_file *file,
                            const s2x_map *default_datasets) {
    for (s2x_statement *statement = file->statements; statement; statement = statement->next) {
        if (statement->kind != S2X_STATEMENT_CREATE_FUNCTION || !statement->target ||
            is_temporary(statement)) {
            continue;
        }
        const s2x_name *name = &statement->target->name;
        if (!name->dataset.size || s2x_map_get(default_datasets, name->dataset)) {
            *s2x_map_slot(state->context, &state->functions, name->leaf) = statement->target;
            *s2x_map_slot(state->context, &state->functions,
                          function_key(state->context, name->dataset, name->leaf)) =
                statement->target;
        }
    }
}

static const s2x_mention *find_function(const call_finder *state, s2x_text name) {
    if (!s2x_map_get(&state->functions, name)) {
        return NULL;
    }
    s2x_context *context = state->context;
    s2x_text dataset = default_dataset_of(context, state->statement->action->file);
    const s2x_mention *creation =
        s2x_map_get(&state->functions, function_key(context, dataset, name));
    return creation ? creation
                    : s2x_map_get(&state->functions, function_key(context, (s2x_text){0}, name));
}

static void add_call(call_finder *state, s2x_token_range path) {
    const cursor *at = &state->parser.at;
    s2x_text name = cursor_name(at, path.first);
    const s2x_mention *creation = find_function(state, name);
    uint32_t previous = at->tokens[path.first - 1].code;
    if (!creation || path.end != path.first + 1 ||
        (previous == KEYWORD_CALL && state->statement->kind == S2X_STATEMENT_CALL) ||
        s2x_map_get(&state->temporary, name)) {
        return;
    }
    s2x_mention *call = state->context->host->add_mention(state->context, state->statement);
    call->name.leaf = name;
    call->span = cursor_span(at, path);
    call->role = S2X_ROLE_READ;
    call->kind = S2X_OBJECT_ROUTINE;
    /* `stats.sum` may well be named like a built-in function, which a bare call then means. And
     * in a script, SET @@dataset_id may have changed the default. A chained call, as in
     * (name).tidy(), takes no longer name without more brackets. */
    const s2x_action *action = state->statement->action;
    if (creation->name.dataset.size || state->parser.unknown || previous == '.' ||
        (action->flags & (S2X_ACTION_SCRIPT | S2X_ACTION_DISABLED))) {
        call->flags = S2X_MENTION_FIXED;
    }
}

static void find_calls(call_finder *state, const s2x_node *tree) {
    for (const s2x_node *child = tree->children; child; child = child->next) {
        if (child->kind == S2X_NODE_CALL) {
            add_call(state, child->children->tokens);
        }
        find_calls(state, child);
    }
}

static void search_file(call_finder *state, const s2x_file *file) {
    cursor tokens = cursor_for_span(state->context, file, (s2x_span){0, (uint32_t)file->text.size});
    state->temporary = (s2x_map){.folded = true};
    for (s2x_statement *statement = file->statements; statement; statement = statement->next) {
        if (statement->kind == S2X_STATEMENT_CREATE_FUNCTION && statement->target &&
            is_temporary(statement)) {
            *s2x_map_slot(state->context, &state->temporary, statement->target->name.leaf) = state;
        }
        if (statement->kind != S2X_STATEMENT_BLOCK) {
            s2x_token_range own = {statement->first_token,
                                   statement->first_token + statement->token_count};
            state->statement = statement;
            find_calls(state, parse_statement(&state->parser, cursor_within(&tokens, own)));
        }
    }
}

static s2x_status search_task(s2x_context *context, uint32_t index, void *functions) {
    call_finder state = {.context = context, .functions = *(const s2x_map *)functions};
    if (context->run->files[index]->statements) {
        search_file(&state, context->run->files[index]);
    }
    return S2X_OK;
}

static s2x_status find_bare_calls(s2x_context *context) {
    if (!s2x_run_has(context->run, S2X_STATEMENT_CREATE_FUNCTION)) {
        return S2X_OK;
    }
    call_finder state = {.context = context};
    s2x_map default_datasets = {0};
    for (uint32_t index = 0; index < context->run->file_count; index++) {
        *s2x_map_slot(context, &default_datasets,
                      default_dataset_of(context, context->run->files[index])) = &state;
    }
    for (uint32_t index = 0; index < context->run->file_count; index++) {
        index_functions(&state, context->run->files[index], &default_datasets);
    }
    uint32_t searched = state.functions.count ? context->run->file_count : 0;
    return context->host->run_tasks(context, searched, search_task, &state.functions);
}

const s2x_stage bare_calls_stage = {
    .name = "bigquery.bare-calls",
    .summary = "Finds calls that name a function of the default dataset without that dataset",
    .kind = S2X_STAGE_PASS,
    .run = find_bare_calls,
    .precedes = "objects",
    .brings = "bigquery.shared-tables",
};
