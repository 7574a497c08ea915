/* What each kind of statement defines, writes, or keeps for the statements after it. */
#include "lineage/analysis.h"

/* BigQuery calls the columns that have no name f0_, f1_ and so on. */
static shape *with_all_named(origin_store *work, const shape *columns) {
    shape *named = shape_new(work);
    for (uint32_t index = 0, unnamed = 0; index < columns->fields.count; index++) {
        shape_field column = columns->fields.items[index];
        if (!field_is_rest(&column) && !column.name.size) {
            column.name = s2x_keep(work->context,
                                   s2x_text_from(s2x_format(work->context, "f%u_", unnamed++)));
        }
        shape_add(work, named, column);
    }
    return named;
}

/* LIKE, COPY and CLONE start from all that is known of the table that they name. */
static s2x_table copy_table(analysis *state, const s2x_node *copied, relation rows) {
    const object_use *source = find_use(state, copied->children);
    s2x_table table = known_version(state->plan, source ? source->before : NULL)->table;
    if (!table.columns.count) {
        table_set_columns(&table, fields_of_shape(&state->work, columns_of(state, rows)));
    }
    return table;
}

/* Makes `table`, with all else that the current statement says, the version that it defines. */
static void define_table(analysis *state, const object_use *target, s2x_table table) {
    if (!target->stated) {
        return;
    }
    table.source = state->statement;
    table.variety = state->tree->variety ? state->tree->variety : S2X_VARIETY_TABLE;
    table.flags &= S2X_TABLE_COMPLETE;
    table.flags |= state->plan->exported ? S2X_TABLE_EXPORTED : 0;
    if (state->facts) {
        table_apply_properties(&state->reader, &table, state->tree);
    }
    target->stated->table = table;
}

/* CREATE TABLE, VIEW or TABLE FUNCTION, or a query with a destination. */
static void analyse_create(analysis *state, const object_use *target, const s2x_node *query) {
    origin_store *work = &state->work;
    const s2x_node *copied = node_copied_table(state->tree);
    s2x_table table = {0};
    relation rows = {.filters = work->constant};
    if (copied) {
        rows = trace_path(state, NULL, copied->children);
        table = copy_table(state, copied, rows);
    } else {
        table_set_columns(&table, fields_of_statement(&state->reader, state->tree));
    }
    bool has_rows = query || (copied && !node_property(state->tree, KEYWORD_LIKE));
    if (query) {
        rows = trace_query(state, NULL, query);
        note_query(state, columns_of(state, rows));
    }
    change made = {shape_of_empty(work, table.columns), has_rows ? rows.filters : work->constant};
    if (query && table.columns.count) {
        shape_pour(work, made.columns, columns_of(state, rows));
    } else if (has_rows) {
        made.columns = with_all_named(work, columns_of(state, rows));
    }
    if (target->stated && !table.columns.count) {
        table_set_columns(&table, fields_of_shape(work, made.columns));
    }
    define_table(state, target, table);
    store_change(state, target, made, true);
}

/* DELETE t WHERE TRUE */
static bool deletes_all(const analysis *state) {
    const s2x_token *end = &state->at.tokens[state->tree->tokens.end];
    return state->tree->detail == S2X_STATEMENT_DELETE && end[-1].code == KEYWORD_TRUE &&
           end[-2].code == KEYWORD_WHERE;
}

static void analyse_change(analysis *state, const object_use *target) {
    const s2x_node *path = s2x_node_child(state->tree, S2X_NODE_TARGET)->children;
    if (!target->history && deletes_all(state)) {
        empty_temporary(state, target->mention->name.leaf);
        return;
    }
    store_change(state, target, trace_change(state, state->tree, trace_path(state, NULL, path).row),
                 false);
}

static void alter_table(analysis *state, object_version *altered, const object_version *before) {
    state->work.unsure |= before->unsure;
    altered->table = before->table;
    /* `d.t` and `p.d.t` may share an exported version, and two threads must not add to its store.
     */
    altered->store = before->maker && !before->maker->exported ? before->store : NULL;
    int64_t cost = table_alter(&state->reader, &altered->table, &altered->store, state->tree,
                               state->work.budget);
    budget_spend(&state->work, cost < UINT32_MAX ? (uint32_t)cost : UINT32_MAX);
    for (const s2x_node *action = state->tree->children; action; action = action->next) {
        altered->alters_columns |= alteration_changes_columns(action);
    }
}

/* After RENAME COLUMN, the new column of the table comes from the old one. */
static void trace_renamed_columns(analysis *state, const object_use *target) {
    for (const s2x_node *action = state->tree->children; action && adds_flows(state);
         action = action->next) {
        if (action->keyword == KEYWORD_RENAME && alteration_changes_columns(action) &&
            action->children->next) {
            origin *row = row_of_object(state, (const s2x_object *const *)&target->mention->object);
            flow_target renamed = {state->statement, target->mention->object,
                                   name_of(state, action->last_child)};
            add_flows(&state->work, renamed,
                      origin_member(&state->work, row, name_of(state, action->children)));
        }
    }
}

/* RENAME TO makes a new table with the columns of the old one. */
static void analyse_alter(analysis *state, const object_use *target, const s2x_node *named) {
    const s2x_node *action = named->next;
    const s2x_node *renamed = action ? s2x_node_child(action, S2X_NODE_OBJECT) : NULL;
    const object_use *successor = renamed ? find_use(state, renamed->children) : NULL;
    const object_version *before = known_version(state->plan, target->before);
    if (successor && successor->after) {
        successor->after->table = before->table;
        successor->after->table.source = state->statement;
    }
    if (successor) {
        relation rows = trace_path(state, NULL, named->children);
        store_change(state, successor, (change){columns_of(state, rows), rows.filters}, true);
    } else if (!target->history) {
        alter_temporary(state, target->mention->name.leaf);
    }
    if (target->after && target != successor) {
        alter_table(state, target->after, before);
        trace_renamed_columns(state, target);
    }
}

/* TRUNCATE, DROP, ALTER and LOAD DATA. */
static void analyse_upkeep(analysis *state, const object_use *target, const s2x_node *named) {
    uint32_t kind = state->tree->detail;
    s2x_text name = target->mention->name.leaf;
    bool temporary = !target->history;
    if (kind == S2X_STATEMENT_ALTER) {
        analyse_alter(state, target, named);
    } else if (kind == S2X_STATEMENT_LOAD && target->after) {
        s2x_table table = {0};
        table_set_columns(&table, fields_of_statement(&state->reader, state->tree));
        define_table(state, target, table);
    } else if (kind == S2X_STATEMENT_TRUNCATE && temporary) {
        empty_temporary(state, name);
    } else if (kind == S2X_STATEMENT_DROP && temporary) {
        script_store_table(&state->script, name, (relation){0});
    }
}

static void analyse_function(analysis *state, const object_use *target) {
    const s2x_node *query = s2x_node_child(state->tree, S2X_NODE_QUERY);
    const s2x_node *body = s2x_node_child(state->tree, S2X_NODE_EXPRESSION);
    const s2x_node *operand = body ? s2x_node_sole_operand(body) : NULL;
    checkpoint start = script_checkpoint(&state->script);
    declare_parameters(state, target);
    if (state->tree->variety == S2X_VARIETY_TABLE_FUNCTION && target->history) {
        bool enclosed = operand && operand->kind == S2X_NODE_SUBQUERY;
        analyse_create(state, target, enclosed ? operand->children : query);
    } else if (body) {
        store_function(state, target, trace_expression(state, NULL, body));
    }
    script_end_variables(&state->script, start);
}

static void analyse_with_target(analysis *state, const object_use *target) {
    const s2x_node *named = s2x_node_child(state->tree, S2X_NODE_TARGET);
    switch (state->tree->detail) {
    case S2X_STATEMENT_QUERY:
    case S2X_STATEMENT_CREATE_TABLE:
    case S2X_STATEMENT_CREATE_VIEW:
    case S2X_STATEMENT_CREATE_GRAPH:
        analyse_create(state, target, s2x_node_child(state->tree, S2X_NODE_QUERY));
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

/* A query that is not stored, an export, an assertion or a condition. */
static void analyse_reads(analysis *state) {
    for (const s2x_node *part = state->tree->children; part; part = part->next) {
        if (part->kind == S2X_NODE_QUERY) {
            note_query(state, columns_of(state, trace_query(state, NULL, part)));
        } else if (part->kind == S2X_NODE_EXPRESSION) {
            trace_expression(state, NULL, part);
        }
    }
}

void analyse_tree(analysis *state, const object_use *target) {
    if (state->tree->detail == S2X_STATEMENT_CALL) {
        analyse_call(state);
    } else if (state->tree->detail == S2X_STATEMENT_EXECUTE) {
        analyse_execute(state);
    } else if (target) {
        analyse_with_target(state, target);
    } else if (s2x_node_child(state->tree, S2X_NODE_NAME)) {
        analyse_variables(state);
    } else if (state->facts || state->goal.checks) {
        analyse_reads(state);
    }
}
