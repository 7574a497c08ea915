/* The parser's memory, and its guard against deep nesting. */
#include "syntax/grammar.h"

void parser_next_chunk(parser *state) {
    node_chunk **link = state->chunk ? &state->chunk->next : &state->chunks;
    if (!*link) {
        *link = S2X_SCRATCH(state->at.context, node_chunk, 1);
    }
    state->chunk = *link;
    state->chunk_used = 0;
}

node *parser_begin(parser *state, cursor tokens, node_kind root_kind) {
    *state = (parser){.at = tokens, .chunks = state->chunks};
    parser_next_chunk(state);
    return node_open(state, NULL, root_kind);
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
static const node *find_named_operand(const node *expression) {
    const node *sole = node_sole_operand(expression);
    while (sole && sole->kind == NODE_EXPRESSION) {
        expression = sole;
        sole = sole->children;
        if (sole && (sole->tokens.first != expression->tokens.first + 1 ||
                     sole->tokens.end != expression->tokens.end - 1)) {
            return NULL;
        }
    }
    if (sole) {
        return sole->kind == NODE_COLUMN ? sole : NULL;
    }
    /* One operand and its fields, with no operator between: `items[0].sku`. */
    uint32_t reached = expression->tokens.first;
    for (const node *part = expression->children; part; part = part->next) {
        if (part->tokens.first != reached + (part->kind == NODE_FIELD)) {
            return NULL;
        }
        reached = part->tokens.end;
    }
    const node *last = expression->last_child;
    return last && last->kind == NODE_FIELD && reached == expression->tokens.end ? last : NULL;
}

s2x_text node_item_name(const cursor *at, const node *item) {
    const node *alias = node_child(item, NODE_NAME);
    if (alias) {
        return cursor_name(at, alias->tokens.first);
    }
    const node *expression = node_child(item, NODE_EXPRESSION);
    const node *named = expression ? find_named_operand(expression) : NULL;
    return named ? cursor_name(at, named->tokens.end - 1) : (s2x_text){0};
}
