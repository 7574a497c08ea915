/* What each kind of statement defines, writes, or keeps for the statements after it. */
#include "lineage/analysis.h"

/* BigQuery calls the columns that have no name f0_, f1_ and so on. */
static shape *with_all_named(workspace *work, const shape *columns) {
    shape *named = shape_new(work);
    for (uint32_t index = 0, unnamed = 0; index < columns->fields.count; index++) {
        field column = columns->fields.items[index];
        if (!field_is_rest(&column) && !column.name.size) {
            column.name = s2x_keep(work->context,
                                   s2x_text_from(s2x_format(work->context, "f%u_", unnamed++)));
        }
        shape_add(work, named, column);
    }
    return named;
}

/* The table after LIKE, COPY or CLONE, or NULL. */
static const node *find_model_table(const node *tree) {
    const node *source = node_child(tree, NODE_OBJECT);
    while (source && (source->kind != NODE_OBJECT || source->flags != S2X_ROLE_READ)) {
        source = source->next;
    }
    return source;
}

/* The columns of the table that LIKE, COPY or CLONE names, with their types if it has them. */
static const outline *outline_of_model(analysis *state, const node *model, relation rows) {
    const use *source = find_use(state, model->children);
    const outline *columns = source ? known_columns(state->plan, source->before) : NULL;
    return columns ? columns : outline_of_shape(&state->work, columns_of(state, rows));
}

/* CREATE TABLE, VIEW or TABLE FUNCTION, or a query with a destination. */
static void analyse_create(analysis *state, const use *target, const node *query) {
    workspace *work = &state->work;
    const node *named = node_child(state->tree, NODE_TARGET);
    bool may_declare = named && state->tree->detail != S2X_STATEMENT_CREATE_FUNCTION;
    const node *model = find_model_table(state->tree);
    const outline *declared = may_declare ? outline_of_declaration(state, named) : NULL;
    relation rows = {.filters = work->constant};
    if (model) {
        rows = trace_path(state, NULL, model->children);
        declared = outline_of_model(state, model, rows);
    }
    bool copies = model && state->at.tokens[model->tokens.first - 1].code != KEYWORD_LIKE;
    rows = query ? trace_query(state, NULL, query) : rows;
    change made = {shape_of_empty(work, declared), query || copies ? rows.filters : work->constant};
    if (copies || (query && !declared)) {
        made.columns = with_all_named(work, columns_of(state, rows));
    } else if (query) {
        shape_pour(work, made.columns, columns_of(state, rows));
    }
    if (target->after) {
        target->after->columns = declared ? declared : outline_of_shape(work, made.columns);
    }
    store_change(state, target, made, true);
}

static void analyse_change(analysis *state, const use *target) {
    const node *path = node_child(state->tree, NODE_TARGET)->children;
    store_change(state, target, trace_change(state, state->tree, trace_path(state, NULL, path).row),
                 false);
}

/* RENAME TO makes a new table with the columns of the old one. */
static void analyse_alter(analysis *state, const use *target) {
    const node *named = node_child(state->tree, NODE_TARGET);
    const node *renamed = node_child(state->tree, NODE_OBJECT);
    const use *altered = find_use(state, named->children);
    const use *successor = renamed ? find_use(state, renamed->children) : NULL;
    const outline *columns = known_columns(state->plan, altered ? altered->before : NULL);
    if (successor && successor->after) {
        successor->after->columns = columns;
        relation rows = trace_path(state, NULL, named->children);
        store_change(state, successor, (change){columns_of(state, rows), rows.filters}, true);
    }
    if (target->after && target != successor) {
        target->after->columns = outline_after_alter(state, named, columns);
    }
}

static void analyse_function(analysis *state, const use *target) {
    const node *query = node_child(state->tree, NODE_QUERY);
    const node *body = node_child(state->tree, NODE_EXPRESSION);
    const node *operand = body ? node_sole_operand(body) : NULL;
    uint32_t name = node_child(state->tree, NODE_TARGET)->tokens.first;
    bool gives_table = false;
    for (uint32_t index = state->tree->tokens.first; index < name; index++) {
        gives_table |= state->at.tokens[index].code == KEYWORD_TABLE;
    }
    if (gives_table && target->mention->object) {
        bool enclosed = operand && operand->kind == NODE_SUBQUERY;
        analyse_create(state, target, enclosed ? operand->children : query);
    } else if (body && !target->mention->object) {
        origin *value = trace_expression(state, NULL, body);
        *slot_of(state, &state->temporary_functions, target->mention->name.leaf) = value;
    }
}

/* DECLARE, SET and FOR. `SET (a, b) = (...)` takes a struct apart. */
static void analyse_variables(analysis *state) {
    workspace *work = &state->work;
    const node *expression = node_child(state->tree, NODE_EXPRESSION);
    const node *name = node_child(state->tree, NODE_NAME);
    if (!name) {
        return;
    }
    origin *value = expression ? trace_expression(state, NULL, expression) : work->constant;
    bool sets = state->tree->detail == S2X_STATEMENT_SET;
    if (state->tree->detail == S2X_STATEMENT_CONDITION && expression &&
        node_sole_operand(expression) && expression->children->kind == NODE_SUBQUERY) {
        value = trace_query(state, NULL, expression->children->children).row;
    }
    const shape *parts =
        sets && name->next && name->next->kind == NODE_NAME ? origin_fields(work, value) : NULL;
    for (uint32_t index = 0; name && name->kind == NODE_NAME; name = name->next, index++) {
        bool placed = parts && !parts->rests.count && index < parts->fields.count;
        origin *held =
            origin_wrap(work, ORIGIN_CARRIED, placed ? parts->fields.items[index].value : value);
        void **slot = slot_of(state, &state->variables, name_of(state, name));
        origin_add(work, held, *slot && sets && state->conditional ? *slot : work->constant,
                   S2X_FLOW_DIRECT);
        *slot = held;
    }
}

static void declare_parameters(analysis *state) {
    const node *list = node_child(state->tree, NODE_PARAMETERS);
    for (const node *parameter = list ? list->children : NULL; parameter;
         parameter = parameter->next) {
        /* [IN | OUT | INOUT] name type */
        cursor at = cursor_within(&state->at, parameter->tokens);
        s2x_text word = cursor_token_text(&at, at.index);
        bool mode =
            s2x_text_is(word, "IN") || s2x_text_is(word, "OUT") || s2x_text_is(word, "INOUT");
        advance(&at, mode && at.end > at.index + 2);
        *slot_of(state, &state->parameters, cursor_name(&at, at.index)) =
            origin_new(&state->work, ORIGIN_COMPUTED);
    }
}

void analyse_tree(analysis *state, const use *target) {
    const node *tree = state->tree;
    const node *named = node_child(tree, NODE_TARGET);
    declare_parameters(state);
    switch (target ? tree->detail : S2X_STATEMENT_SET) {
    case S2X_STATEMENT_QUERY:
    case S2X_STATEMENT_CREATE_TABLE:
    case S2X_STATEMENT_CREATE_VIEW:
        analyse_create(state, target, node_child(tree, NODE_QUERY));
        break;
    case S2X_STATEMENT_CREATE_FUNCTION:
        analyse_function(state, target);
        break;
    case S2X_STATEMENT_INSERT:
    case S2X_STATEMENT_UPDATE:
    case S2X_STATEMENT_DELETE:
    case S2X_STATEMENT_MERGE:
        analyse_change(state, target);
        break;
    case S2X_STATEMENT_ALTER:
        if (named && target->mention->kind == S2X_OBJECT_TABLE) {
            analyse_alter(state, target);
        }
        break;
    case S2X_STATEMENT_LOAD:
        if (named && target->after) {
            target->after->columns = outline_of_declaration(state, named);
        }
        break;
    case S2X_STATEMENT_SET:
        analyse_variables(state);
        break;
    default:
        break;
    }
}
