/* Turns what the resolver found in a statement into mentions. */
#include "scanner/scanner.h"
#include "syntax/path.h"

/* ALTER TABLE d.a RENAME TO b: the new name is in the old one's dataset, and must stay bare. */
static void complete_new_name(s2x_mention *mention) {
    const s2x_mention *renamed = mention->statement->target;
    if (mention->role == S2X_ROLE_CREATE && mention->statement->kind == S2X_STATEMENT_ALTER &&
        renamed && !mention->name.dataset.size) {
        mention->name.project = renamed->name.project;
        mention->name.dataset = renamed->name.dataset;
        mention->flags |= S2X_MENTION_FIXED | (renamed->flags & S2X_MENTION_TEMPORARY);
    }
}

/* The classifier has added the target of the statement itself, but not that of one which follows
 * it without a semicolon. */
static s2x_mention *mention_of(const scanner *state, const object_reference *found) {
    const cursor *at = &state->parser.at;
    s2x_mention *target = state->statement->target;
    if (found->node->kind == S2X_NODE_TARGET && target &&
        target->span.start == at->tokens[found->path.first].start) {
        return target;
    }
    s2x_mention *mention =
        path_add_mention(at, state->statement, found->path, found->role, found->kind);
    mention->flags |= found->flags;
    if (found->node->kind == S2X_NODE_OBJECT) {
        complete_new_name(mention);
    }
    return mention;
}

void find_mentions(scanner *state, const s2x_node *statement) {
    resolve_statement(&state->names, &state->parser.at, statement);
    state->unaliased.count = 0;
    for (uint32_t index = 0; index < state->names.references.count; index++) {
        const object_reference *found = &state->names.references.items[index];
        s2x_mention *mention = mention_of(state, found);
        if (found->unaliased) {
            /* The alias of a graph's table is also its label, which other statements use. */
            bool is_label = statement->detail == S2X_STATEMENT_CREATE_GRAPH;
            S2X_PUSH(state->context, state->unaliased) =
                (unaliased_table){mention, found->path, is_label};
        }
    }
}
