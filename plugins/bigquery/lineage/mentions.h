/* Tying a tree that a pass parses again to the mentions that the scanner found in it. A mention
 * and its path start at the same offset, whose bytes are the key of both in a map. */
#ifndef BIGQUERY_LINEAGE_MENTIONS_H
#define BIGQUERY_LINEAGE_MENTIONS_H

#include "syntax/parser.h"

/* A mention with S2X_ROLE_REQUIRE only orders its statement. It may be no table at all, but a path
 * into an array. */
static inline bool mention_has_path(const s2x_mention *mention) {
    return mention->role != S2X_ROLE_NONE && mention->role != S2X_ROLE_REQUIRE &&
           !s2x_span_empty(mention->span);
}

static inline s2x_text mention_key(const s2x_mention *mention) {
    return S2X_KEY(mention->span.start);
}

static inline s2x_text path_key(const cursor *at, const s2x_node *path) {
    return S2X_KEY(at->tokens[path->tokens.first].start);
}

#endif
