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

/* DELETE t WHERE TRUE */
static bool deletes_all(const analysis *state) {
    const s2x_token *end = &state->at.tokens[state->tree->tokens.end];
    return state->tree->detail == S2X_STATEMENT_DELETE && end[-1].code == KEYWORD_TRUE &&
           end[-2].code == KEYWORD_WHERE;
}

static void analyse_change(analysis *state, const use *target) {
    const node *path = node_child(state->tree, NODE_TARGET)->children;
    if (!target->mention->object && deletes_all(state)) {
        empty_temporary(state, target->mention->name.leaf);
        return;
    }
    store_change(state, target, trace_change(state, state->tree, trace_path(state, NULL, path).row),
                 false);
}

/* RENAME TO makes a new table with the columns of the old one. */
static void analyse_alter(analysis *state, const use *target, const node *named) {
    const node *renamed = node_child(state->tree, NODE_OBJECT);
    const use *altered = find_use(state, named->children);
    const use *successor = renamed ? find_use(state, renamed->children) : NULL;
    const outline *columns = known_columns(state->plan, altered ? altered->before : NULL);
    if (successor && successor->after) {
        successor->after->columns = columns;
    }
    if (successor && successor->mention->role == S2X_ROLE_CREATE) {
        relation rows = trace_path(state, NULL, named->children);
        store_change(state, successor, (change){columns_of(state, rows), rows.filters}, true);
    } else if (!target->mention->object) {
        alter_temporary(state, target->mention->name.leaf, named);
    }
    if (target->after && target != successor) {
        target->after->columns = outline_after_alter(state, named, columns);
    }
}

/* TRUNCATE, DROP, ALTER and LOAD DATA. */
static void analyse_upkeep(analysis *state, const use *target, const node *named) {
    uint32_t kind = state->tree->detail;
    s2x_text name = target->mention->name.leaf;
    bool temporary = !target->mention->object;
    if (kind == S2X_STATEMENT_ALTER) {
        analyse_alter(state, target, named);
    } else if (kind == S2X_STATEMENT_LOAD && target->after) {
        target->after->columns = outline_of_declaration(state, named);
    } else if (kind == S2X_STATEMENT_TRUNCATE && temporary) {
        empty_temporary(state, name);
    } else if (kind == S2X_STATEMENT_DROP && temporary) {
        session_store_table(&state->script, name, (relation){0});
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
    checkpoint start = session_checkpoint(&state->script);
    declare_parameters(state, target);
    if (gives_table && target->mention->object) {
        bool enclosed = operand && operand->kind == NODE_SUBQUERY;
        analyse_create(state, target, enclosed ? operand->children : query);
    } else if (body) {
        store_function(state, target, trace_expression(state, NULL, body));
    }
    session_end_variables(&state->script, start);
}

static void analyse_with_target(analysis *state, const use *target) {
    const node *named = node_child(state->tree, NODE_TARGET);
    switch (state->tree->detail) {
    case S2X_STATEMENT_QUERY:
    case S2X_STATEMENT_CREATE_TABLE:
    case S2X_STATEMENT_CREATE_VIEW:
        analyse_create(state, target, node_child(state->tree, NODE_QUERY));
        break;
    case S2X_STATEMENT_CREATE_FUNCTION:
        analyse_function(state, target);
        break;
    case S2X_STATEMENT_CREATE_PROCEDURE:
        declare_parameters(state, target);
        break;
    case S2X_STATEMENT_INSERT:
    case S2X_STATEMENT_UPDATE:
    case S2X_STATEMENT_DELETE:
    case S2X_STATEMENT_MERGE:
        analyse_change(state, target);
        break;
    default:
        if (named && target->mention->kind == S2X_OBJECT_TABLE) {
            analyse_upkeep(state, target, named);
        }
        break;
    }
}

void analyse_tree(analysis *state, const use *target) {
    if (state->tree->detail == S2X_STATEMENT_CALL) {
        analyse_call(state);
    } else if (state->tree->detail == S2X_STATEMENT_EXECUTE) {
        analyse_execute(state);
    } else if (target) {
        analyse_with_target(state, target);
    } else {
        analyse_variables(state);
    }
}
