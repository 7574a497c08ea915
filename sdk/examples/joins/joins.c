/* A lint on the syntax tree: reports each join that has no ON or USING, as in `FROM a, b`. Joining
 * a row to its own array, as in `FROM a, UNNEST(a.items)`, needs no condition.
 *
 *     sql2sqlx ... --fail-on JOINS_NO_CONDITION
 */
#include <sql2sqlx/kit.h>

typedef struct {
    s2x_context *context;
    const s2x_statement *statement;
    const s2x_tree *tree;
} lint;

static bool is_array(const lint *state, const s2x_node *item) {
    if (item->kind != S2X_NODE_TABLE) {
        return item->kind == S2X_NODE_UNNEST;
    }
    const s2x_node *path = s2x_node_child(item, S2X_NODE_PATH);
    /* `payload.items` could be a table. The catalogue knows whether `payload` is a column. */
    uint32_t offset = s2x_node_span(state->tree, path).start;
    return path->detail == S2X_PATH_ARRAY ||
           (path->detail == S2X_PATH_DOUBTFUL &&
            state->context->host->describe_column(state->context, state->statement, offset));
}

static void report(const lint *state, const s2x_node *join) {
    if (!is_array(state, join->next)) {
        uint32_t offset = s2x_node_span(state->tree, join).start;
        s2x_warn(state->context, "JOINS_NO_CONDITION", s2x_at(state->tree->file, offset),
                 "this join pairs every row with every row");
    }
}

/* Conditions pair with joins as brackets do: a JOIN b JOIN c ON b.x = c.x ON a.x = b.x */
static void check_from(const lint *state, const s2x_node *from) {
    S2X_ARRAY(const s2x_node *) open = {0};
    for (const s2x_node *part = from->children; part; part = part->next) {
        if (part->kind == S2X_NODE_JOIN && (part->flags & (S2X_NODE_COMMA | S2X_NODE_CROSS))) {
            report(state, part);
        } else if (part->kind == S2X_NODE_JOIN && !(part->flags & S2X_NODE_BY_NAME)) {
            S2X_PUSH(state->context, open) = part;
        } else if ((part->kind == S2X_NODE_ON || part->kind == S2X_NODE_USING) && open.count) {
            open.count--;
        }
    }
    for (uint32_t index = 0; index < open.count; index++) {
        report(state, open.items[index]);
    }
}

static void walk(const lint *state, const s2x_node *node) {
    if (node->kind == S2X_NODE_FROM) {
        check_from(state, node);
    }
    for (const s2x_node *child = node->children; child; child = child->next) {
        walk(state, child);
    }
}

static s2x_status run(s2x_context *context) {
    for (uint32_t index = 0; index < context->run->file_count; index++) {
        for (const s2x_statement *statement = context->run->files[index]->statements; statement;
             statement = statement->next) {
            lint state = {context, statement, context->host->parse(context, statement)};
            if (state.tree && !state.tree->unknown) {
                walk(&state, state.tree->root);
            }
        }
    }
    return S2X_OK;
}

static const s2x_code codes[] = {
    {.name = "JOINS_NO_CONDITION",
     .severity = S2X_SEVERITY_WARNING,
     .title = "join with no condition",
     .meaning = "A join of two tables has no ON or USING, so it gives every pair of their rows.",
     .example = "SELECT * FROM sales.orders, sales.customers",
     .remedy = "Write JOIN with an ON, unless every pair is what you want."},
    {0},
};

static const s2x_stage check = {
    .name = "joins.check",
    .summary = "Reports joins that have no condition",
    .kind = S2X_STAGE_PASS,
    .codes = codes,
    .needs = "objects",
    .run = run,
};

static const s2x_stage *const stages[] = {&check, NULL};
S2X_PLUGIN("joins", "1.0.0", stages)
