/* Walks a statement's tree with GoogleSQL's rules of scope, to tell the paths that name tables
 * from those that name CTEs, FROM items and columns. */
#include "resolver/resolver.h"
#include "syntax/path.h"

static void walk(resolver *state, const s2x_node *tree);

/* Most operands and select items are a column or a constant, in which there is nothing to find. */
static bool is_dead_end(const s2x_node *node) {
    while ((node->kind == S2X_NODE_ITEM || node->kind == S2X_NODE_EXPRESSION) && node->children &&
           !node->children->next) {
        node = node->children;
    }
    return !node->children && node->kind != S2X_NODE_UNKNOWN;
}

static void walk_children(resolver *state, const s2x_node *parent) {
    for (const s2x_node *child = parent->children; child; child = child->next) {
        if (!is_dead_end(child)) {
            walk(state, child);
        }
    }
}

static object_reference *add_reference(resolver *state, const s2x_node *node, s2x_token_range path,
                                       uint32_t role, uint32_t kind) {
    object_reference *added = &S2X_PUSH(state->at->context, state->references);
    *added = (object_reference){
        .node = node, .path = path, .role = (uint8_t)role, .kind = (uint8_t)kind};
    return added;
}

/* Orders the statement after whatever creates this name, without claiming that it is read. */
static void add_precaution(resolver *state, const s2x_node *node, s2x_token_range path,
                           uint32_t kind) {
    add_reference(state, node, path, S2X_ROLE_REQUIRE, kind)->flags =
        S2X_MENTION_FIXED | S2X_MENTION_DOUBTFUL;
}

static s2x_token_range last_segment(const cursor *at, s2x_token_range path) {
    s2x_token_range segment = {path.end - 1, path.end};
    while (segment.first > path.first && at->tokens[segment.first - 1].code != '.') {
        segment.first--;
    }
    return segment;
}

static bool bind_alias(resolver *state, const s2x_node *item) {
    const s2x_node *alias = s2x_node_child(item, S2X_NODE_NAME);
    state->locals.frame->has_rows = true;
    if (alias) {
        scope_bind(&state->locals, cursor_name(state->at, alias->tokens.first), LOCAL_ROW, NULL);
    }
    return alias != NULL;
}

/* `table` is NULL where the path is not a table. */
static void bind_path(resolver *state, const s2x_node *item, object_reference *table) {
    if (bind_alias(state, item)) {
        return;
    }
    s2x_text last = segment_name(state->at, last_segment(state->at, item->children->tokens));
    scope_bind(&state->locals, last, LOCAL_ROW, NULL);
    if (table) {
        table->unaliased = true;
    }
    if (table && s2x_text_has(last, '.')) {
        scope_bind(&state->locals, s2x_name_parse(last).leaf, LOCAL_MAYBE_ROW, NULL);
    }
}

/* Whether a path is the name of a CTE or of a table parameter. */
static bool resolve_local(const resolver *state, s2x_node *path) {
    if (path->tokens.end == path->tokens.first + 1) {
        path->referent =
            scope_find_relation(&state->locals, cursor_name(state->at, path->tokens.first));
    }
    path->detail = path->referent ? S2X_PATH_LOCAL : S2X_PATH_OBJECT;
    return path->referent != NULL;
}

/* The table that a path in FROM names, if it does. A path of several names that starts with a
 * visible FROM item or column is an array. The items are known here, but the columns are not. */
static object_reference *resolve_table(resolver *state, const s2x_node *item) {
    s2x_node *path = item->children;
    if (resolve_local(state, path)) {
        return NULL;
    }
    cursor rest = cursor_within(state->at, path->tokens);
    s2x_text head = segment_name(state->at, take_segment(&rest));
    const local_name *row = at_end(&rest) ? NULL : scope_find_row(&state->locals, head);
    if (row && row->kind == LOCAL_ROW) {
        path->detail = S2X_PATH_ARRAY;
        return NULL;
    }
    const s2x_node *next = item->next;
    bool has_condition = next && (next->kind == S2X_NODE_ON || next->kind == S2X_NODE_USING);
    bool doubtful = !at_end(&rest) && !has_condition && scope_has_columns(&state->locals) &&
                    !s2x_text_has(head, '-') && !s2x_text_has(head, '.');
    if (doubtful && (row || path_decode(state->at, path->tokens, S2X_OBJECT_TABLE).too_long)) {
        path->detail = S2X_PATH_ARRAY;
        add_precaution(state, item, path->tokens, S2X_OBJECT_TABLE);
        return NULL;
    }
    object_reference *table =
        add_reference(state, item, path->tokens, S2X_ROLE_READ, S2X_OBJECT_TABLE);
    if (doubtful) {
        path->detail = S2X_PATH_DOUBTFUL;
        table->flags = S2X_MENTION_DOUBTFUL;
    }
    return table;
}

static void walk_from(resolver *state, const s2x_node *from) {
    for (const s2x_node *item = from->children; item; item = item->next) {
        if (item->kind == S2X_NODE_TABLE) {
            bind_path(state, item, resolve_table(state, item));
        } else if (item->kind == S2X_NODE_FROM) {
            walk_from(state, item);
        } else if (item->kind == S2X_NODE_DERIVED) {
            state->locals.frame->hidden = !(item->flags & S2X_NODE_LATERAL);
            walk_children(state, item);
            state->locals.frame->hidden = false;
            bind_alias(state, item);
        } else {
            walk(state, item);
            if (item->kind != S2X_NODE_JOIN && item->kind != S2X_NODE_USING &&
                item->kind != S2X_NODE_ON && item->kind != S2X_NODE_UNKNOWN) {
                bind_alias(state, item);
            }
        }
    }
}

static void walk_other_children(resolver *state, const s2x_node *parent, const s2x_node *walked) {
    for (const s2x_node *child = parent->children; child; child = child->next) {
        if (child != walked) {
            walk(state, child);
        }
    }
}

/* The select list comes first in the text, but it sees the items of FROM. */
static void walk_select(resolver *state, const s2x_node *select) {
    const s2x_node *from = s2x_node_child(select, S2X_NODE_FROM);
    if (from) {
        walk_from(state, from);
    }
    walk_other_children(state, select, from);
}

static void bind_relation(resolver *state, const s2x_node *definition) {
    scope_bind(&state->locals, cursor_name(state->at, definition->tokens.first), LOCAL_RELATION,
               definition);
}

/* A CTE sees those before it; with RECURSIVE, all of them. */
static void walk_with(resolver *state, const s2x_node *with) {
    bool recursive = with->flags & S2X_NODE_RECURSIVE;
    for (const s2x_node *cte = with->children; cte && recursive; cte = cte->next) {
        bind_relation(state, cte);
    }
    for (const s2x_node *cte = with->children; cte; cte = cte->next) {
        walk_children(state, cte);
        if (!recursive) {
            bind_relation(state, cte);
        }
    }
}

/* Forgets the FROM items so far. The CTEs are in the frame around this one, and stay. */
static void restart_frame(resolver *state, bool has_rows) {
    frame *current = state->locals.frame;
    scope_close(&state->locals);
    scope_open(&state->locals, current);
    current->has_rows = has_rows;
}

static void walk_pipe(resolver *state, const s2x_node *pipe) {
    switch (pipe->keyword) {
    case KEYWORD_AS:
        restart_frame(state, true);
        bind_alias(state, pipe);
        break;
    case KEYWORD_WITH:
        restart_frame(state, true);
        scope_close(&state->locals);
        walk_with(state, pipe->children);
        scope_open(&state->locals, S2X_SCRATCH(state->at->context, frame, 1));
        break;
    case KEYWORD_UNION:
    case KEYWORD_INTERSECT:
    case KEYWORD_EXCEPT:
        restart_frame(state, false);
        walk_children(state, pipe);
        break;
    case KEYWORD_SELECT:
    case KEYWORD_AGGREGATE:
        walk_children(state, pipe);
        restart_frame(state, true);
        break;
    case KEYWORD_JOIN:
        walk_from(state, pipe->children);
        break;
    default:
        walk_from(state, pipe); /* CALL, PIVOT and their like may have an alias */
        break;
    }
    state->locals.frame->has_rows = true;
}

static void walk_query(resolver *state, const s2x_node *query) {
    frame relations;
    frame rows;
    const s2x_node *part = query->children;
    scope_open(&state->locals, &relations);
    if (part && part->kind == S2X_NODE_WITH) {
        walk_with(state, part);
        part = part->next;
    }
    scope_open(&state->locals, &rows);
    for (bool after_select = false; part; part = part->next) {
        if (part->kind == S2X_NODE_SET_OPERATOR || (part->kind == S2X_NODE_PIPE && after_select)) {
            restart_frame(state, part->kind == S2X_NODE_PIPE);
            after_select = false;
        }
        if (part->kind == S2X_NODE_SELECT) {
            walk_select(state, part);
            after_select = true;
        } else if (part->kind == S2X_NODE_PIPE) {
            walk_pipe(state, part);
        } else {
            walk(state, part);
        }
    }
    scope_close(&state->locals);
    scope_close(&state->locals);
}

/* A bare name is a procedure after CALL; otherwise it is left to scanner/bare_calls.c. */
static void walk_call(resolver *state, const s2x_node *call, bool procedure) {
    const cursor *at = state->at;
    s2x_token_range path = call->children->tokens;
    bool dotted = path.end > path.first + 1;
    if (dotted && s2x_text_is(cursor_token_text(at, path.first), "SAFE")) {
        path.first += 2;
        dotted = path.end > path.first + 1;
    }
    if (dotted || procedure ||
        (at->tokens[path.first].kind == S2X_TOKEN_QUOTED_NAME &&
         s2x_text_has(cursor_token_text(at, path.first), '.'))) {
        s2x_name name = path_decode(at, path, S2X_OBJECT_ROUTINE).name;
        /* A dataset of the input may be called `ml` or `net` too. */
        if (!name.project.size && is_builtin_namespace(name.dataset)) {
            add_precaution(state, call, path, S2X_OBJECT_ROUTINE);
        } else {
            add_reference(state, call, path, S2X_ROLE_READ, S2X_OBJECT_ROUTINE);
            call->children->detail = S2X_PATH_OBJECT;
        }
    }
    walk_children(state, call);
}

/* GRAPH_EXPAND('d.g') and CALL BQ.REFRESH_MATERIALIZED_VIEW('d.v') name a table in a string. */
static void walk_table_or_procedure_call(resolver *state, const s2x_node *call, bool procedure) {
    uint32_t role = role_of_table_in_string(state->at, call);
    if (role == S2X_ROLE_NONE) {
        walk_call(state, call, procedure);
        return;
    }
    add_reference(state, call, call->children->next->tokens, role, S2X_OBJECT_TABLE)->flags =
        S2X_MENTION_FIXED;
    walk_children(state, call);
}

/* TABLE name may pass a CTE to a function. */
static void walk_object(resolver *state, const s2x_node *object) {
    object->children->detail = S2X_PATH_OBJECT;
    if (object->detail != S2X_OBJECT_TABLE || !resolve_local(state, object->children)) {
        add_reference(state, object, object->tokens, object->role, object->detail);
    }
}

/* The values of other properties are constants, or use the columns of their own table. */
static void walk_property(resolver *state, const s2x_node *property) {
    for (const s2x_node *child = property->children; child; child = child->next) {
        if (child->kind == S2X_NODE_OBJECT && property->keyword == KEYWORD_TABLES) {
            child->children->detail = S2X_PATH_OBJECT;
            add_reference(state, child, child->tokens, child->role, child->detail)->unaliased =
                !s2x_node_child(child, S2X_NODE_NAME);
        } else if (child->kind == S2X_NODE_OBJECT || property->keyword == KEYWORD_USING) {
            walk(state, child);
        }
    }
}

static void walk_target(resolver *state, const s2x_node *statement, const s2x_node *target) {
    target->children->detail = S2X_PATH_OBJECT;
    object_reference *table =
        add_reference(state, target, target->tokens, target->role, target->detail);
    if (statement->detail == S2X_STATEMENT_UPDATE || statement->detail == S2X_STATEMENT_DELETE ||
        statement->detail == S2X_STATEMENT_MERGE) {
        bind_path(state, target, table);
    }
}

static void walk_statement(resolver *state, const s2x_node *statement) {
    frame rows;
    scope_open(&state->locals, &rows);
    /* The FROM of UPDATE and the source of MERGE cannot see the target, so there is no array in
     * `MERGE mart.orders USING orders.raw`. */
    const s2x_node *from = s2x_node_child(statement, S2X_NODE_FROM);
    const s2x_node *target = s2x_node_child(statement, S2X_NODE_TARGET);
    if (from) {
        walk_from(state, from);
    }
    if (target) {
        walk_target(state, statement, target);
    }
    const s2x_node *call = s2x_node_child(statement, S2X_NODE_CALL);
    if (call) {
        walk_table_or_procedure_call(state, call, true);
    }
    walk_other_children(state, statement, call ? call : from);
    scope_close(&state->locals);
}

static void walk_unknown(resolver *state, const s2x_node *unknown) {
    for (const s2x_node *child = unknown->children; child; child = child->next) {
        if (child->kind == S2X_NODE_PATH) {
            bool called = state->at->tokens[child->tokens.end].code == '(';
            add_precaution(state, child, child->tokens, S2X_OBJECT_TABLE);
            if (called) {
                add_precaution(state, child, child->tokens, S2X_OBJECT_ROUTINE);
            }
        } else {
            walk(state, child);
        }
    }
}

static void bind_parameters(resolver *state, const s2x_node *parameters) {
    for (const s2x_node *parameter = parameters->children; parameter; parameter = parameter->next) {
        const s2x_node *name = s2x_node_child(parameter, S2X_NODE_NAME);
        const s2x_node *type = s2x_node_child(parameter, S2X_NODE_TYPE);
        bool is_table = type && type->keyword == KEYWORD_TABLE;
        if (name) {
            scope_bind(&state->locals, cursor_name(state->at, name->tokens.first),
                       is_table ? LOCAL_RELATION : LOCAL_ROW, parameter);
        }
    }
}

static void walk(resolver *state, const s2x_node *tree) {
    switch (tree->kind) {
    case S2X_NODE_STATEMENT:
        walk_statement(state, tree);
        break;
    case S2X_NODE_QUERY:
        walk_query(state, tree);
        break;
    case S2X_NODE_FROM:
        walk_from(state, tree);
        break;
    case S2X_NODE_CALL:
        walk_call(state, tree, false);
        break;
    case S2X_NODE_TABLE_CALL:
        walk_table_or_procedure_call(state, tree->children, false);
        break;
    case S2X_NODE_PROPERTY:
        walk_property(state, tree);
        break;
    case S2X_NODE_OBJECT:
        walk_object(state, tree);
        break;
    case S2X_NODE_PARAMETERS:
        bind_parameters(state, tree);
        break;
    case S2X_NODE_UNKNOWN:
        walk_unknown(state, tree);
        break;
    default:
        walk_children(state, tree);
        break;
    }
}

void resolve_statement(resolver *state, const cursor *at, const s2x_node *statement) {
    state->at = at;
    state->locals.context = at->context;
    state->references.count = 0;
    walk_statement(state, statement);
}
