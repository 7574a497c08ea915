/* In a file whose template could not be rendered, the text is only a guess at the SQL: all branches
 * of an `if` stand one after another, and a placeholder may stand for a whole subquery. What the
 * parser then takes for a table often is none. */
#include "scanner/scanner.h"

/* Each `name AS (`, wherever it stands. */
static s2x_map find_cte_names(s2x_context *context) {
    s2x_map names = {.folded = true};
    for (cursor at = cursor_for_file(context); !at_end(&at); at.index++) {
        uint32_t previous = at.index ? at.tokens[at.index - 1].code : CODE_NONE;
        if (at_name(&at) && peek_at(&at, 1) == KEYWORD_AS && peek_at(&at, 2) == '(' &&
            previous != '.' && previous != KEYWORD_TABLE && previous != KEYWORD_VIEW) {
            *s2x_map_slot(context, &names, cursor_name(&at, at.index)) = context;
        }
    }
    return names;
}

void doubt_unrendered_reads(s2x_context *context) {
    s2x_map ctes = find_cte_names(context);
    for (const s2x_statement *next = context->file->statements; next; next = next->next) {
        for (s2x_mention *mention = next->mentions; mention; mention = mention->next) {
            bool bare = mention->kind == S2X_OBJECT_TABLE && !mention->name.dataset.size;
            if (mention->role == S2X_ROLE_READ &&
                ((mention->flags & S2X_MENTION_GUESSED) ||
                 (bare && s2x_map_get(&ctes, mention->name.leaf)))) {
                mention->role = S2X_ROLE_REQUIRE;
                mention->flags |= S2X_MENTION_DOUBTFUL;
            }
        }
    }
}
