/* The built-in routines whose names matter when paths are resolved. */
#include "resolver/resolver.h"
#include "syntax/literal.h"

bool is_builtin_namespace(s2x_text name) {
    static const char *const namespaces[] = {"AEAD",          "AI", "BQ",  "HLL_COUNT", "KEYS",
                                             "KLL_QUANTILES", "ML", "NET", "OBJ",       "SAFE",
                                             "VECTOR_INDEX"};
    for (size_t index = 0; index < S2X_COUNT(namespaces); index++) {
        if (s2x_text_is(name, namespaces[index])) {
            return true;
        }
    }
    return false;
}

static bool is_one_string(const cursor *at, const s2x_node *argument) {
    s2x_text value;
    return argument && argument->tokens.end == argument->tokens.first + 1 &&
           at->tokens[argument->tokens.first].kind == S2X_TOKEN_STRING &&
           literal_string(at->context, cursor_text(at, argument->tokens), &value) && value.size;
}

uint32_t role_of_table_in_string(const cursor *at, const s2x_node *call) {
    static const struct {
        const char *name;
        uint32_t role;
    } routines[] = {
        {"BQ.CANCEL_INDEX_ALTERATION", S2X_ROLE_ATTACH},
        {"BQ.REFRESH_EXTERNAL_METADATA_CACHE", S2X_ROLE_WRITE},
        {"BQ.REFRESH_MATERIALIZED_VIEW", S2X_ROLE_WRITE},
        {"BQ.SHOW_GRAPH_EXPAND_SCHEMA", S2X_ROLE_READ},
        {"GRAPH_EXPAND", S2X_ROLE_READ},
    };
    s2x_text name = cursor_text(at, call->children->tokens);
    for (size_t index = 0; index < S2X_COUNT(routines); index++) {
        if (s2x_text_is(name, routines[index].name) && is_one_string(at, call->children->next)) {
            return routines[index].role;
        }
    }
    return S2X_ROLE_NONE;
}
