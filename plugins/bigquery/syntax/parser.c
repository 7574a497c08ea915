/* The parser's memory, its guard against deep nesting, and questions about the trees it makes. */
#include "syntax/grammar.h"

/* Chunks double up to the largest, so that a short statement takes little. */
enum { SMALLEST_CHUNK = 16, LARGEST_CHUNK = 256 };

typedef struct node_chunk {
    struct node_chunk *next;
    s2x_node *nodes;
    uint32_t count;
} node_chunk;

void parser_next_chunk(parser *state) {
    s2x_context *context = state->at.context;
    node_chunk **link = state->chunk ? &state->chunk->next : &state->chunks;
    if (!*link) {
        uint32_t count = state->chunk ? 2 * state->chunk->count : SMALLEST_CHUNK;
        *link = S2X_SCRATCH(context, node_chunk, 1);
        (*link)->count = count < LARGEST_CHUNK ? count : LARGEST_CHUNK;
        /* Unlike `allocate`, it does not zero the nodes, which node_open fills anyway. */
        (*link)->nodes = context->host->grow(context, S2X_LIFETIME_SCRATCH, NULL, 0,
                                             (*link)->count * sizeof(s2x_node));
    }
    state->chunk = *link;
    state->next_node = state->chunk->nodes;
    state->chunk_end = state->next_node + state->chunk->count;
}

s2x_node *parser_begin(parser *state, cursor tokens, bool shallow) {
    state->at = tokens;
    state->unknown = NULL;
    state->too_deep = false;
    state->shallow = shallow;
    if (!shallow) {
        state->chunk = NULL;
        parser_next_chunk(state);
    }
    return node_open(state, NULL, S2X_NODE_STATEMENT);
}

s2x_node *node_wrap_child(parser *state, s2x_node *parent, uint8_t kind) {
    s2x_node *child = parent->last_child;
    s2x_node *moved = node_open(state, NULL, child->kind);
    *moved = *child;
    *child =
        (s2x_node){.children = moved, .last_child = moved, .tokens = moved->tokens, .kind = kind};
    return child;
}

bool parser_descend(parser *state) {
    if (state->depth < NESTING_LIMIT) {
        state->depth++;
        return true;
    }
    if (!state->too_deep) {
        state->too_deep = true;
        state->deepest_token = state->at.index;
    }
    state->at.index = state->at.end;
    return false;
}

/* Parentheses do not hide a name: `SELECT (t.total)` gives `total`. */
static const s2x_node *find_named_operand(const s2x_node *expression) {
    const s2x_node *sole = s2x_node_sole_operand(expression);
    while (sole && sole->kind == S2X_NODE_EXPRESSION) {
        expression = sole;
        sole = sole->children;
        if (sole && (sole->tokens.first != expression->tokens.first + 1 ||
                     sole->tokens.end != expression->tokens.end - 1)) {
            return NULL;
        }
    }
    if (sole) {
        return sole->kind == S2X_NODE_COLUMN ? sole : NULL;
    }
    /* One operand and its fields, with no operator between: `items[0].sku`. */
    uint32_t reached = expression->tokens.first;
    for (const s2x_node *part = expression->children; part; part = part->next) {
        if (part->tokens.first != reached + (part->kind == S2X_NODE_FIELD)) {
            return NULL;
        }
        reached = part->tokens.end;
    }
    const s2x_node *last = expression->last_child;
    return last && last->kind == S2X_NODE_FIELD && reached == expression->tokens.end ? last : NULL;
}

s2x_text node_item_name(const cursor *at, const s2x_node *item) {
    const s2x_node *alias = s2x_node_child(item, S2X_NODE_NAME);
    if (alias) {
        return cursor_name(at, alias->tokens.first);
    }
    const s2x_node *expression = s2x_node_child(item, S2X_NODE_EXPRESSION);
    const s2x_node *named = expression ? find_named_operand(expression) : NULL;
    return named ? cursor_name(at, named->tokens.end - 1) : (s2x_text){0};
}

const s2x_node *node_property(const s2x_node *parent, uint32_t keyword) {
    const s2x_node *child = parent->children;
    while (child && (child->kind != S2X_NODE_PROPERTY || child->keyword != keyword)) {
        child = child->next;
    }
    return child;
}

const s2x_node *node_copied_table(const s2x_node *statement) {
    for (const s2x_node *part = statement->children; part; part = part->next) {
        bool copies = part->keyword == KEYWORD_LIKE || part->keyword == KEYWORD_CLONE ||
                      part->keyword == KEYWORD_COPY || part->keyword == KEYWORD_REPLICA;
        if (part->kind == S2X_NODE_PROPERTY && copies && part->children) {
            return part->children;
        }
    }
    return NULL;
}
