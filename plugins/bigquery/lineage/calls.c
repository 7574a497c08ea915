/* What functions do with their arguments. By default, each argument flows into the result. */
#include "lineage/analysis.h"

#include <stdlib.h>

typedef enum { GIVES_ANYTHING, GIVES_AN_ARGUMENT, GIVES_SCALARS } result_kind;

typedef struct function {
    const char *name;
    result_kind result;
    /* A letter an argument: `i` only picks the result, and `k` is a keyword such as MONTH. */
    const char *arguments;
} function;

/* In lower case, sorted by bytes. */
static const function functions[] = {
    {"any_value", GIVES_AN_ARGUMENT, ""},
    {"array_agg", GIVES_AN_ARGUMENT, ""},
    {"array_concat", GIVES_AN_ARGUMENT, ""},
    {"array_concat_agg", GIVES_AN_ARGUMENT, ""},
    {"array_filter", GIVES_AN_ARGUMENT, "-i"},
    {"array_first", GIVES_AN_ARGUMENT, ""},
    {"array_last", GIVES_AN_ARGUMENT, ""},
    {"array_reverse", GIVES_AN_ARGUMENT, ""},
    {"array_slice", GIVES_AN_ARGUMENT, "-ii"},
    {"coalesce", GIVES_AN_ARGUMENT, ""},
    {"date_diff", GIVES_SCALARS, "--k"},
    {"date_trunc", GIVES_SCALARS, "-k"},
    {"datetime_diff", GIVES_SCALARS, "--k"},
    {"datetime_trunc", GIVES_SCALARS, "-k"},
    {"first_value", GIVES_AN_ARGUMENT, ""},
    {"generate_array", GIVES_SCALARS, ""},
    {"generate_date_array", GIVES_SCALARS, ""},
    {"generate_range_array", GIVES_SCALARS, ""},
    {"generate_timestamp_array", GIVES_SCALARS, ""},
    {"if", GIVES_AN_ARGUMENT, "i"},
    {"iferror", GIVES_AN_ARGUMENT, ""},
    {"ifnull", GIVES_AN_ARGUMENT, ""},
    {"json_extract_array", GIVES_SCALARS, ""},
    {"json_extract_string_array", GIVES_SCALARS, ""},
    {"json_keys", GIVES_SCALARS, ""},
    {"json_query_array", GIVES_SCALARS, ""},
    {"json_value_array", GIVES_SCALARS, ""},
    {"lag", GIVES_AN_ARGUMENT, "-i"},
    {"last_day", GIVES_SCALARS, "-k"},
    {"last_value", GIVES_AN_ARGUMENT, ""},
    {"lead", GIVES_AN_ARGUMENT, "-i"},
    {"max_by", GIVES_AN_ARGUMENT, "-i"},
    {"min_by", GIVES_AN_ARGUMENT, "-i"},
    {"normalize", GIVES_SCALARS, "-k"},
    {"normalize_and_casefold", GIVES_SCALARS, "-k"},
    {"nth_value", GIVES_AN_ARGUMENT, "-i"},
    {"regexp_extract_all", GIVES_SCALARS, ""},
    {"split", GIVES_SCALARS, ""},
    {"time_diff", GIVES_SCALARS, "--k"},
    {"time_trunc", GIVES_SCALARS, "-k"},
    {"timestamp_diff", GIVES_SCALARS, "--k"},
    {"timestamp_trunc", GIVES_SCALARS, "-k"},
    {"to_code_points", GIVES_SCALARS, ""},
};

static int compare_function(const void *key, const void *entry) {
    const s2x_text *name = key;
    const char *spelling = ((const function *)entry)->name;
    size_t index = 0;
    while (index < name->size && spelling[index] &&
           s2x_fold(name->data[index]) == spelling[index]) {
        index++;
    }
    return (index < name->size ? (unsigned char)s2x_fold(name->data[index]) : 0) - spelling[index];
}

/* The last name of `path` if it is alone or follows `SAFE.`; else an empty text. */
static s2x_text plain_name(const analysis *state, const s2x_node *path) {
    uint32_t size = path->tokens.end - path->tokens.first;
    bool plain = size == 1 || (size == 3 && s2x_text_is(name_of(state, path), "SAFE"));
    return plain ? cursor_name(&state->at, path->tokens.end - 1) : (s2x_text){0};
}

static const function *find_function(s2x_text name) {
    static const function other = {"", GIVES_ANYTHING, ""};
    const function *found =
        bsearch(&name, functions, S2X_COUNT(functions), sizeof functions[0], compare_function);
    return found ? found : &other;
}

/* The first parameter takes the elements of the array that came before the lambda. */
static origin *trace_lambda(analysis *state, const scope *names, const s2x_node *lambda,
                            origin *array) {
    scope inner = {.outer = names};
    for (const s2x_node *name = lambda->children; name->kind == S2X_NODE_NAME; name = name->next) {
        scope_add_range(state, &inner, name_of(state, name),
                        name == lambda->children ? array : state->work.constant);
    }
    return trace_expression(state, &inner, lambda->last_child);
}

/* A TABLE argument gives its row; a MODEL gives nothing that has columns. */
origin *trace_argument(analysis *state, const scope *names, const s2x_node *argument,
                       origin *previous) {
    if (argument->kind == S2X_NODE_LAMBDA) {
        return trace_lambda(state, names, argument, previous);
    }
    if (argument->kind == S2X_NODE_TABLE_CALL) {
        return trace_table_call(state, names, argument->children, NULL).row;
    }
    if (argument->kind != S2X_NODE_OBJECT) {
        return trace_expression(state, names, argument);
    }
    return argument->detail == S2X_OBJECT_TABLE ? trace_path(state, names, argument->children).row
                                                : state->work.constant;
}

origin *trace_call(analysis *state, const scope *names, const s2x_node *call) {
    origin_store *work = &state->work;
    s2x_text name = plain_name(state, call->children);
    const function *called = find_function(name);
    origin *value =
        origin_new(work, called->result == GIVES_AN_ARGUMENT ? ORIGIN_CARRIED : ORIGIN_COMPUTED);
    value->scalar = called->result == GIVES_SCALARS;
    const char *roles = called->arguments;
    /* In `(day).DATE_TRUNC(MONTH)` the first argument stands before the call. */
    roles += *roles && (call->flags & S2X_NODE_CHAINED);
    origin *previous = work->constant;
    const origin *first = NULL;
    for (const s2x_node *part = call->children->next; part; part = part->next) {
        if (part->kind == S2X_NODE_CLAUSE) {
            trace_clause(state, names, part, value, S2X_FLOW_INDIRECT);
        } else if (part->kind == S2X_NODE_WINDOW) {
            origin_add_clause(work, value, trace_window(state, names, part), S2X_FLOW_INDIRECT,
                              S2X_CLAUSE_WINDOW);
        } else if (part->kind != S2X_NODE_TYPE) {
            char role = *roles;
            roles += role != '\0';
            previous = role == 'k' ? previous : trace_argument(state, names, part, previous);
            first = first ? first : previous;
            origin_add_clause(work, value, role == 'k' ? work->constant : previous,
                              role == 'i' ? S2X_FLOW_INDIRECT : S2X_FLOW_DIRECT,
                              role == 'i' ? S2X_CLAUSE_CONDITIONAL : 0);
        }
    }
    origin *body = s2x_map_get(&state->temporary_functions, name);
    origin_add(work, value, body ? body : trace_stored_function(state, call->children),
               S2X_FLOW_DIRECT);
    if (state->facts && !body) {
        value->typed = type_of_call(state, name, call, first);
    }
    return state->goal.noise && !body ? trace_noise(state, name, call, value) : value;
}
