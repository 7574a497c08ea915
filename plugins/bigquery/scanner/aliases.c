/* `FROM sales.orders` has the implicit alias `orders`, and the one quoted name that replaces it in
 * a rewrite has not. So a table keeps its alias whenever a name elsewhere in the statement starts
 * with it. Scope is ignored: an alias too many changes nothing. */
#include "scanner/scanner.h"
#include "syntax/path.h"

enum { FEW_TABLES = 4 };

/* A whole path in backticks is far more often a second read of its table than a use of its alias,
 * so that counts only in front of a column: `p.d.t`.id. */
static bool starts_a_name(const cursor *at) {
    return at_name(at) && at->tokens[at->index - 1].code != '.' &&
           (peek_at(at, 1) == '.' || !s2x_text_has(cursor_token_text(at, at->index), '.'));
}

static bool name_is(const cursor *at, s2x_text alias) {
    const s2x_token *token = &at->tokens[at->index];
    if (token->kind == S2X_TOKEN_WORD) {
        return token->end - token->start == alias.size &&
               s2x_text_equal_folded(s2x_token_text(at->text, token), alias);
    }
    return token->kind == S2X_TOKEN_QUOTED_NAME &&
           s2x_text_equal_folded(cursor_name(at, at->index), alias);
}

/* No statement's first token is a name that an alias could stand for. */
static cursor statement_names(const scanner *state) {
    cursor at = cursor_for_statement(state->context, state->statement);
    advance(&at, 1);
    return at;
}

static uint32_t count_uses(const scanner *state, s2x_text alias) {
    uint32_t count = 0;
    for (cursor at = statement_names(state); !at_end(&at); at.index++) {
        count += name_is(&at, alias) && starts_a_name(&at);
    }
    return count;
}

/* The same for every name at once, where a pass for each table would be quadratic. */
static s2x_map count_all_uses(const scanner *state) {
    s2x_map counts = {.folded = true};
    for (cursor at = statement_names(state); !at_end(&at); at.index++) {
        if (starts_a_name(&at)) {
            void **slot = s2x_map_slot(at.context, &counts, cursor_name(&at, at.index));
            *slot = *slot ? *slot : S2X_SCRATCH(at.context, uint32_t, 1);
            ++*(uint32_t *)*slot;
        }
    }
    return counts;
}

/* Words that follow a dot, such as `sales.order` or `sales.2024_q1`, need quotes to stand alone. */
static const char *spell_alias(const cursor *at, uint32_t token) {
    s2x_text spelling = cursor_token_text(at, token);
    bool needs_quotes = at->tokens[token].kind != S2X_TOKEN_QUOTED_NAME &&
                        (s2x_is_digit(spelling.data[0]) || word_is_reserved(spelling));
    if (needs_quotes) {
        spelling = s2x_text_from(s2x_format(at->context, "`%.*s`", S2X_TEXT_ARGUMENTS(spelling)));
    }
    return s2x_keep(at->context, spelling).data;
}

void keep_implicit_aliases(scanner *state) {
    const cursor *at = &state->parser.at;
    bool many = state->unaliased.count > FEW_TABLES;
    s2x_map counts = many ? count_all_uses(state) : (s2x_map){0};
    for (uint32_t index = 0; index < state->unaliased.count; index++) {
        unaliased_table table = state->unaliased.items[index];
        uint32_t last = table.path.end - 1;
        bool alone = table.path.first == last;
        if (!alone && at->tokens[last - 1].code != '.') {
            continue; /* `my-table` has no implicit alias */
        }
        s2x_text alias = cursor_name(at, last);
        const uint32_t *counted = s2x_map_get(&counts, alias);
        uint32_t uses = many ? (counted ? *counted : 0) : count_uses(state, alias);
        /* A path's own first name is no use of its alias. */
        cursor own = cursor_within(at, table.path);
        if (table.used || uses > (uint32_t)(name_is(&own, alias) && starts_a_name(&own))) {
            table.mention->alias = spell_alias(at, last);
        }
    }
}
