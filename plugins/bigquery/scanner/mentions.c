/* Walks a statement's tree with GoogleSQL's rules of scope, to tell the paths that name tables
 * from those that name CTEs, FROM items and columns. */
#include "scanner/scanner.h"
#include "syntax/path.h"

static void walk(scanner *state, const node *tree);

static void walk_children(scanner *state, const node *parent) {
    for (const node *child = parent->children; child; child = child->next) {
        if (child->children || child->kind == NODE_UNKNOWN) {
            walk(state, child);
        }
    }
}

static s2x_mention *add_mention(scanner *state, token_range path, uint32_t role, uint32_t kind) {
    return path_add_mention(&state->parser.at, state->statement, path, role, kind);
}

/* Orders the statement after whatever creates this name, without claiming that it is read. */
static void add_precaution(scanner *state, token_range path, uint32_t kind) {
    add_mention(state, path, S2X_ROLE_REQUIRE, kind)->flags |=
        S2X_MENTION_FIXED | S2X_MENTION_DOUBTFUL;
}

static token_range last_segment(const cursor *at, token_range path) {
    token_range segment = {path.end - 1, path.end};
    while (segment.first > path.first && at->tokens[segment.first - 1].code != '.') {
        segment.first--;
    }
    return segment;
}

static bool bind_alias(scanner *state, const node *item) {
    const node *alias = node_child(item, NODE_NAME);
    state->scope.frame->has_rows = true;
    if (alias) {
        scope_bind(&state->scope, cursor_name(&state->parser.at, alias->tokens.first), BINDING_ROW);
    }
    return alias != NULL;
}

/* `mention` is NULL where the path is not a table. */
static void bind_path(scanner *state, const node *item, s2x_mention *mention) {
    if (bind_alias(state, item)) {
        return;
    }
    token_range path = item->children->tokens;
    s2x_text last = segment_name(&state->parser.at, last_segment(&state->parser.at, path));
    scope_bind(&state->scope, last, BINDING_ROW);
    if (mention && last.size > mention->name.leaf.size) {
        scope_bind(&state->scope, mention->name.leaf, BINDING_MAYBE_ROW);
    }
    if (mention) {
        S2X_PUSH(state->context, state->unaliased) = (unaliased_table){mention, path};
    }
}

/* The table that a path in FROM names, if it does. A path of several names that starts with a
 * visible FROM item or column is an array; we know the items, but not the columns. */
static s2x_mention *resolve_table(scanner *state, token_range path, bool has_condition) {
    const cursor *at = &state->parser.at;
    cursor rest = cursor_within(at, path);
    token_range first = take_segment(&rest);
    s2x_text head = segment_name(at, first);
    if (at_end(&rest)) {
        return scope_has_relation(&state->scope, head)
                   ? NULL
                   : add_mention(state, path, S2X_ROLE_READ, S2X_OBJECT_TABLE);
    }
    const binding *row = scope_find_row(&state->scope, head);
    if (row && row->kind == BINDING_ROW) {
        return NULL;
    }
    bool doubtful = !has_condition && scope_has_columns(&state->scope) &&
                    !s2x_text_has(head, '-') && !s2x_text_has(head, '.');
    if (doubtful && (row || path_decode(at, path, S2X_OBJECT_TABLE).too_long)) {
        add_precaution(state, path, S2X_OBJECT_TABLE);
        return NULL;
    }
    s2x_mention *mention = add_mention(state, path, S2X_ROLE_READ, S2X_OBJECT_TABLE);
    mention->flags |= doubtful ? S2X_MENTION_DOUBTFUL : 0;
    return mention;
}

static void walk_from(scanner *state, const node *from) {
    for (const node *item = from->children; item; item = item->next) {
        const node *next = item->next;
        if (item->kind == NODE_TABLE) {
            bool has_condition = next && (next->kind == NODE_ON || next->kind == NODE_USING);
            bind_path(state, item, resolve_table(state, item->children->tokens, has_condition));
        } else if (item->kind == NODE_FROM) {
            walk_from(state, item);
        } else if (item->kind == NODE_DERIVED) {
            bool lateral = state->parser.at.tokens[item->tokens.first - 1].code == KEYWORD_LATERAL;
            state->scope.frame->hidden = !lateral;
            walk_children(state, item);
            state->scope.frame->hidden = false;
            bind_alias(state, item);
        } else if (item->kind == NODE_UNKNOWN) {
            walk(state, item);
        } else {
            walk_children(state, item);
            if (item->kind != NODE_JOIN && item->kind != NODE_USING && item->kind != NODE_ON) {
                bind_alias(state, item);
            }
        }
    }
}

static void walk_other_children(scanner *state, const node *parent, const node *walked) {
    for (const node *child = parent->children; child; child = child->next) {
        if (child != walked) {
            walk(state, child);
        }
    }
}

/* The select list comes first in the text, but it sees the items of FROM. */
static void walk_select(scanner *state, const node *select) {
    const node *from = node_child(select, NODE_FROM);
    if (from) {
        walk_from(state, from);
    }
    walk_other_children(state, select, from);
}

static void bind_relation(scanner *state, const node *definition) {
    scope_bind(&state->scope, cursor_name(&state->parser.at, definition->tokens.first),
               BINDING_RELATION);
}

/* A CTE sees those before it; with RECURSIVE, all of them. */
static void walk_with(scanner *state, const node *with) {
    bool recursive = with->flags & FLAG_RECURSIVE;
    for (const node *cte = with->children; cte && recursive; cte = cte->next) {
        bind_relation(state, cte);
    }
    for (const node *cte = with->children; cte; cte = cte->next) {
        walk_children(state, cte);
        if (!recursive) {
            bind_relation(state, cte);
        }
    }
}

/* Forgets the FROM items so far. The CTEs are in the frame around this one, and stay. */
static void restart_frame(scanner *state, bool has_rows) {
    frame *current = state->scope.frame;
    scope_close(&state->scope);
    scope_open(&state->scope, current);
    current->has_rows = has_rows;
}

static void walk_pipe(scanner *state, const node *pipe) {
    switch (pipe->detail) {
    case KEYWORD_AS:
        restart_frame(state, true);
        bind_alias(state, pipe);
        break;
    case KEYWORD_WITH:
        restart_frame(state, true);
        scope_close(&state->scope);
        walk_with(state, pipe->children);
        scope_open(&state->scope, S2X_SCRATCH(state->context, frame, 1));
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
    state->scope.frame->has_rows = true;
}

static void walk_query(scanner *state, const node *query) {
    frame relations;
    frame rows;
    const node *part = query->children;
    scope_open(&state->scope, &relations);
    if (part && part->kind == NODE_WITH) {
        walk_with(state, part);
        part = part->next;
    }
    scope_open(&state->scope, &rows);
    for (bool after_select = false; part; part = part->next) {
        if (part->kind == NODE_SET_OPERATOR || (part->kind == NODE_PIPE && after_select)) {
            restart_frame(state, part->kind == NODE_PIPE);
            after_select = false;
        }
        if (part->kind == NODE_SELECT) {
            walk_select(state, part);
            after_select = true;
        } else if (part->kind == NODE_PIPE) {
            walk_pipe(state, part);
        } else {
            walk(state, part);
        }
    }
    scope_close(&state->scope);
    scope_close(&state->scope);
}

/* Built-in functions have these in front of their names. */
static bool is_builtin_namespace(s2x_text name) {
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

/* A bare name is a procedure after CALL; otherwise it is left to bare_calls.c. */
static void walk_call(scanner *state, const node *call) {
    const cursor *at = &state->parser.at;
    token_range path = call->children->tokens;
    bool dotted = path.end > path.first + 1;
    if (dotted && s2x_text_is(cursor_token_text(at, path.first), "SAFE")) {
        path.first += 2;
        dotted = path.end > path.first + 1;
    }
    bool procedure = path.first > 0 && at->tokens[path.first - 1].code == KEYWORD_CALL &&
                     state->statement->kind == S2X_STATEMENT_CALL;
    if (dotted || procedure ||
        (at->tokens[path.first].kind == S2X_TOKEN_QUOTED_NAME &&
         s2x_text_has(cursor_token_text(at, path.first), '.'))) {
        s2x_name name = path_decode(at, path, S2X_OBJECT_ROUTINE).name;
        /* A dataset of the input may be called `ml` or `net` too. */
        if (!name.project.size && is_builtin_namespace(name.dataset)) {
            add_precaution(state, path, S2X_OBJECT_ROUTINE);
        } else {
            add_mention(state, path, S2X_ROLE_READ, S2X_OBJECT_ROUTINE);
        }
    }
    walk_children(state, call);
}

static void walk_object(scanner *state, const node *object) {
    const cursor *at = &state->parser.at;
    token_range path = object->children->tokens;
    bool is_relation = object->detail == S2X_OBJECT_TABLE && path.end == path.first + 1 &&
                       scope_has_relation(&state->scope, cursor_name(at, path.first));
    if (is_relation) { /* TABLE name may pass a CTE */
        return;
    }
    s2x_mention *mention = add_mention(state, path, object->flags, object->detail);
    const s2x_mention *renamed = state->statement->target;
    /* ALTER TABLE d.a RENAME TO b: the new name is in the old one's dataset, and must stay bare. */
    if (mention->role == S2X_ROLE_CREATE && state->statement->kind == S2X_STATEMENT_ALTER &&
        renamed && !mention->name.dataset.size) {
        mention->name.project = renamed->name.project;
        mention->name.dataset = renamed->name.dataset;
        mention->flags |= S2X_MENTION_FIXED | (renamed->flags & S2X_MENTION_TEMPORARY);
    }
}

/* The classifier has added the target of the statement itself, but not that of one which follows
 * it without a semicolon. */
static void walk_target(scanner *state, const node *statement, const node *target) {
    token_range path = target->children->tokens;
    s2x_mention *mention = state->statement->target;
    if (!mention || mention->span.start != state->parser.at.tokens[path.first].start) {
        mention = add_mention(state, path, target->flags, target->detail);
    }
    if (statement->detail == S2X_STATEMENT_UPDATE || statement->detail == S2X_STATEMENT_DELETE ||
        statement->detail == S2X_STATEMENT_MERGE) {
        bind_path(state, target, mention);
    }
}

static void walk_statement(scanner *state, const node *statement) {
    frame rows;
    scope_open(&state->scope, &rows);
    /* The FROM of UPDATE and the source of MERGE cannot see the target, so there is no array in
     * `MERGE mart.orders USING orders.raw`. */
    const node *from = node_child(statement, NODE_FROM);
    const node *target = node_child(statement, NODE_TARGET);
    if (from) {
        walk_from(state, from);
    }
    if (target) {
        walk_target(state, statement, target);
    }
    walk_other_children(state, statement, from);
    scope_close(&state->scope);
}

static void walk_unknown(scanner *state, const node *unknown) {
    for (const node *child = unknown->children; child; child = child->next) {
        if (child->kind == NODE_PATH) {
            bool called = state->parser.at.tokens[child->tokens.end].code == '(';
            add_precaution(state, child->tokens, S2X_OBJECT_TABLE);
            if (called) {
                add_precaution(state, child->tokens, S2X_OBJECT_ROUTINE);
            }
        } else {
            walk(state, child);
        }
    }
}

static void bind_parameters(scanner *state, const node *parameters) {
    const cursor *at = &state->parser.at;
    for (const node *parameter = parameters->children; parameter; parameter = parameter->next) {
        uint32_t name = parameter->tokens.first;
        bool is_table =
            at->tokens[name + 1].code == KEYWORD_TABLE ||
            (name + 2 < parameter->tokens.end && at->tokens[name + 2].code == KEYWORD_TABLE);
        scope_bind(&state->scope, cursor_name(at, name), is_table ? BINDING_RELATION : BINDING_ROW);
    }
}

static void walk(scanner *state, const node *tree) {
    switch (tree->kind) {
    case NODE_STATEMENT:
        walk_statement(state, tree);
        break;
    case NODE_QUERY:
        walk_query(state, tree);
        break;
    case NODE_FROM:
        walk_from(state, tree);
        break;
    case NODE_CALL:
        walk_call(state, tree);
        break;
    case NODE_OBJECT:
        walk_object(state, tree);
        break;
    case NODE_PARAMETERS:
        bind_parameters(state, tree);
        break;
    case NODE_UNKNOWN:
        walk_unknown(state, tree);
        break;
    default:
        walk_children(state, tree);
        break;
    }
}

void find_mentions(scanner *state, const node *statement) {
    walk_statement(state, statement);
}
