/* The files in object storage that a statement loads, exports or makes a table of. */
#include "lineage/analysis.h"
#include "syntax/literal.h"

/* 'gs://b/a*'  |  "[" strings "]". A URI that is computed is not known. */
static void add_uris(analysis *state, const s2x_node *value, uint32_t role) {
    s2x_context *context = state->work.context;
    cursor list = cursor_within(&state->at, value->tokens);
    if (take(&list, '[')) {
        list.end--;
    }
    while (!at_end(&list)) {
        s2x_token_range item = take_list_item(&list);
        s2x_text uri;
        if (item.end == item.first + 1 && list.tokens[item.first].kind == S2X_TOKEN_STRING &&
            literal_string(context, cursor_text(&list, item), &uri) && uri.size) {
            s2x_storage_use *added = context->host->add_storage_use(context, state->statement);
            added->uri = uri;
            added->role = role;
        }
    }
}

void trace_storage(analysis *state) {
    const s2x_node *tree = state->tree;
    bool exports = tree->detail == S2X_STATEMENT_EXPORT;
    bool loads = tree->detail == S2X_STATEMENT_LOAD;
    if (!exports && !loads && tree->variety != S2X_VARIETY_EXTERNAL_TABLE) {
        return;
    }
    const s2x_node *options = node_property(tree, loads ? KEYWORD_FILES : KEYWORD_OPTIONS);
    for (const s2x_node *option = options ? options->children : NULL; option;
         option = option->next) {
        if (s2x_text_is(name_of(state, option), exports ? "uri" : "uris")) {
            add_uris(state, option->last_child, exports ? S2X_ROLE_WRITE : S2X_ROLE_READ);
        }
    }
}
