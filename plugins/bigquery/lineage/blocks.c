/* The stage bigquery.blocks: each statement as the hierarchy of rows that sqlineage defined.
 *
 * A SELECT is a row that has its first table, and its other tables as joins. What is nested in it
 * is a level deeper, with the row's alias as its parent. The tree may hold unknown parts. */
#include "lineage/mentions.h"
#include "stages.h"
#include "syntax/path.h"

typedef struct outliner {
    s2x_context *context;
    cursor at;
    s2x_statement *top;
    s2x_map mentions;
} outliner;

/* Where the next rows go. */
typedef struct nesting {
    const char *parent;
    const char *query_alias;
    uint32_t level;
} nesting;

static void add_rows(outliner *state, const s2x_node *tree, nesting place);

static s2x_block *add_row(outliner *state, nesting place, const char *operation) {
    s2x_block *row = state->context->host->add_block(state->context, state->top);
    row->parent = place.parent;
    row->table = row->alias = row->joins = "";
    row->query_alias = place.query_alias;
    row->operation = operation;
    row->level = place.level;
    return row;
}

static nesting inside(const s2x_block *row) {
    return (nesting){row->alias, "", row->level + 1};
}

static const char *alias_text(const outliner *state, const s2x_node *item) {
    const s2x_node *alias = item ? s2x_node_child(item, S2X_NODE_NAME) : NULL;
    return alias ? s2x_keep(state->context, cursor_name(&state->at, alias->tokens.first)).data : "";
}

static void append_mention(s2x_buffer *out, const s2x_mention *mention) {
    s2x_append_name(out, mention->object ? &mention->object->name : &mention->name);
}

/* Appends the name of the table, CTE or table function that `item` is, if it is one. */
static void append_table(const outliner *state, s2x_buffer *out, const s2x_node *item) {
    if (item->kind != S2X_NODE_TABLE && item->kind != S2X_NODE_TABLE_CALL &&
        item->kind != S2X_NODE_OBJECT) {
        return;
    }
    const s2x_node *path =
        item->kind == S2X_NODE_TABLE_CALL ? item->children->children : item->children;
    const s2x_mention *mention = s2x_map_get(&state->mentions, path_key(&state->at, path));
    if (mention) {
        append_mention(out, mention);
    } else if (item->kind != S2X_NODE_TABLE || path->tokens.end == path->tokens.first + 1) {
        s2x_name name = path_decode(&state->at, path->tokens, S2X_OBJECT_TABLE).name;
        s2x_append_name(out, &name);
    }
}

static void name_row(const outliner *state, s2x_block *row, s2x_buffer *table,
                     const s2x_node *item) {
    row->table = s2x_keep(state->context, s2x_buffer_text(table)).data;
    row->alias = alias_text(state, item);
    row->alias = *row->alias ? row->alias : row->table;
}

/* Gives `row` its table, if that is `first`, and appends the other tables to `joins`. */
static void list_tables(const outliner *state, s2x_block *row, const s2x_node *from, bool first,
                        s2x_buffer *joins) {
    for (const s2x_node *item = from->children; item; item = item->next, first = false) {
        s2x_buffer table = {.context = state->context};
        append_table(state, &table, item);
        if (item->kind == S2X_NODE_FROM) {
            list_tables(state, row, item, first, joins);
        } else if (table.size && first) {
            name_row(state, row, &table, item);
        } else if (table.size) {
            s2x_append(joins, joins->size ? "," : "");
            s2x_append_text(joins, s2x_buffer_text(&table));
            s2x_append_byte(joins, '|');
            s2x_append(joins, alias_text(state, item));
        }
    }
}

static void add_children(outliner *state, const s2x_node *parent, nesting place) {
    for (const s2x_node *child = parent->children; child; child = child->next) {
        if (child->children) {
            add_rows(state, child, place);
        }
    }
}

/* A SELECT; or a FROM on its own, as in pipe syntax, UPDATE and MERGE. The `|> JOIN`s among
 * `pipes` join to it. */
static s2x_block *add_select(outliner *state, const s2x_node *select, const s2x_node *pipes,
                             nesting place) {
    const s2x_node *from =
        select->kind == S2X_NODE_FROM ? select : s2x_node_child(select, S2X_NODE_FROM);
    s2x_block *row = add_row(state, place, "SELECT");
    s2x_buffer joins = {.context = state->context};
    if (from) {
        list_tables(state, row, from, true, &joins);
    }
    for (; pipes; pipes = pipes->next) {
        if (pipes->kind == S2X_NODE_PIPE && pipes->keyword == KEYWORD_JOIN) {
            list_tables(state, row, pipes->children, false, &joins);
        }
    }
    row->joins = joins.size ? s2x_keep(state->context, s2x_buffer_text(&joins)).data : "";
    add_children(state, select, inside(row));
    return row;
}

static void add_query(outliner *state, const s2x_node *query, nesting place) {
    const s2x_block *row = NULL; /* that the clauses and pipes at the end belong to */
    for (const s2x_node *part = query->children; part; part = part->next) {
        bool last_term = !part->next || part->next->kind != S2X_NODE_SET_OPERATOR;
        bool pipes_a_set =
            part->kind == S2X_NODE_PIPE && s2x_node_child(part, S2X_NODE_SET_OPERATOR);
        if (part->kind == S2X_NODE_SELECT || part->kind == S2X_NODE_FROM) {
            row = add_select(state, part, last_term ? part->next : NULL, place);
        } else if (!row && part->kind == S2X_NODE_PIPE && part->keyword == KEYWORD_JOIN) {
            add_select(state, part->children, NULL, place);
        } else {
            bool beside = !row || part->kind == S2X_NODE_QUERY || pipes_a_set;
            add_rows(state, part, beside ? place : inside(row));
        }
    }
}

static void add_rows(outliner *state, const s2x_node *tree, nesting place) {
    s2x_buffer table = {.context = state->context};
    s2x_block *row = NULL;
    switch (tree->kind) {
    case S2X_NODE_QUERY:
        add_query(state, tree, place);
        return;
    case S2X_NODE_CTE:
        place.query_alias = "";
        row = add_row(state, place, "WITH");
        row->alias = alias_text(state, tree);
        place = inside(row);
        break;
    case S2X_NODE_DERIVED:
        place.query_alias = alias_text(state, tree);
        break;
    case S2X_NODE_OBJECT: /* a TABLE argument, or what LIKE, COPY or CLONE names */
        if (tree->role == S2X_ROLE_READ && tree->detail == S2X_OBJECT_TABLE) {
            append_table(state, &table, tree);
            name_row(state, add_row(state, place, "SELECT"), &table, NULL);
        }
        return;
    default:
        break;
    }
    add_children(state, tree, place);
}

static const char *operation_of(const s2x_statement *statement) {
    static const char *const by_kind[] = {
        [S2X_STATEMENT_INSERT] = "INSERT",     [S2X_STATEMENT_MERGE] = "MERGE",
        [S2X_STATEMENT_UPDATE] = "UPDATE",     [S2X_STATEMENT_DELETE] = "DELETE",
        [S2X_STATEMENT_TRUNCATE] = "TRUNCATE", [S2X_STATEMENT_LOAD] = "LOAD",
        [S2X_STATEMENT_ALTER] = "ALTER",       [S2X_STATEMENT_DROP] = "DROP"};
    if (!statement->target || statement->target->kind == S2X_OBJECT_DATASET) {
        return NULL;
    }
    if (statement->kind < S2X_COUNT(by_kind) && by_kind[statement->kind]) {
        return by_kind[statement->kind];
    }
    return statement->target->role == S2X_ROLE_CREATE ? "CREATE" : NULL;
}

static void add_statement(outliner *state, const s2x_statement *statement, const s2x_node *tree) {
    nesting place = {"ROOT", "", 1};
    state->mentions = (s2x_map){0};
    for (s2x_mention *mention = statement->mentions; mention; mention = mention->next) {
        if (mention_has_path(mention)) {
            *s2x_map_slot(state->context, &state->mentions, mention_key(mention)) = mention;
        }
    }
    const char *operation = operation_of(statement);
    nesting within_target = place;
    if (operation) {
        s2x_buffer table = {.context = state->context};
        s2x_block *row = add_row(state, place, operation);
        append_mention(&table, statement->target);
        name_row(state, row, &table, s2x_node_child(tree, S2X_NODE_TARGET));
        within_target = inside(row);
    }
    for (const s2x_node *part = tree->children; part; part = part->next) {
        if (part->kind == S2X_NODE_FROM) {
            add_select(state, part, NULL, place);
        } else {
            bool beside = part->kind == S2X_NODE_QUERY || part->kind == S2X_NODE_OBJECT ||
                          (part->kind == S2X_NODE_PROPERTY && part->keyword != KEYWORD_USING);
            add_rows(state, part, beside ? place : within_target);
        }
    }
}

static s2x_status outline_file(s2x_context *context, uint32_t index, void *unused) {
    (void)unused;
    const s2x_file *file = context->run->files[index];
    if (!file->statements) {
        return S2X_OK;
    }
    s2x_span whole = {0, (uint32_t)file->text.size};
    outliner state = {.context = context, .at = cursor_for_span(context, file, whole)};
    parser parsing = {0};
    for (s2x_statement *statement = file->statements; statement; statement = statement->next) {
        if (!statement->outer) {
            state.top = statement;
            s2x_block *root = add_row(&state, (nesting){"ROOT", "", 0}, "NONE");
            root->table = root->alias = "ROOT";
        }
        if (statement->kind != S2X_STATEMENT_BLOCK) {
            add_statement(&state, statement,
                          parse_statement(&parsing, cursor_at_statement(&state.at, statement)));
        }
    }
    return S2X_OK;
}

static s2x_status outline_files(s2x_context *context) {
    return context->host->run_tasks(context, context->run->file_count, outline_file, NULL);
}

const s2x_stage blocks_stage = {
    .name = "bigquery.blocks",
    .summary = "Lists the queries of each statement as a hierarchy of blocks.",
    .kind = S2X_STAGE_PASS,
    .needs = "objects",
    .provides = "blocks",
    .run = outline_files,
};
