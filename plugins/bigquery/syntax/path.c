#include "syntax/path.h"

#include "syntax/lexer.h"
#include "syntax/literal.h"

static bool is_unquoted_piece(const cursor *at, uint32_t ahead) {
    uint32_t kind = peek_kind_at(at, ahead);
    return kind == S2X_TOKEN_WORD || kind == S2X_TOKEN_NUMBER;
}

/* Whether the token `ahead` follows the one before it with nothing between them. */
static bool touches_previous(const cursor *at, uint32_t ahead) {
    const s2x_token *token = &at->tokens[at->index + ahead];
    return token[-1].end == token->start;
}

/* segment: quoted name | piece { ("-" | ":") piece } ["*"], all touching, so `a - b` is no name */
static inline void skip_segment(cursor *at) {
    bool quoted = !is_unquoted_piece(at, 0);
    advance(at, 1);
    if (quoted) {
        return;
    }
    while ((peek(at) == '-' || peek(at) == ':') && is_unquoted_piece(at, 1) &&
           touches_previous(at, 0) && touches_previous(at, 1)) {
        advance(at, 2);
    }
    if (peek(at) == '*' && touches_previous(at, 0)) {
        advance(at, 1);
    }
}

/* A project may start with a reserved word: `new-project.d.t`. */
static bool at_dashed_word(const cursor *at) {
    return peek_kind(at) == S2X_TOKEN_WORD && peek_at(at, 1) == '-' && touches_previous(at, 1);
}

s2x_token_range take_path(cursor *at) {
    uint32_t first = at->index;
    if (at_name(at) || at_dashed_word(at)) {
        skip_segment(at);
        while (peek(at) == '.' &&
               (is_unquoted_piece(at, 1) || is_name_at(at, 1) || peek_at(at, 1) == '*')) {
            advance(at, 1);
            skip_segment(at);
        }
    }
    return (s2x_token_range){first, at->index};
}

s2x_token_range take_segment(cursor *path) {
    s2x_token_range segment = {path->index, path->index};
    while (!at_end(path) && !take(path, '.')) {
        segment.end = ++path->index;
    }
    return segment;
}

s2x_text segment_name(const cursor *at, s2x_token_range segment) {
    return at->tokens[segment.first].kind == S2X_TOKEN_QUOTED_NAME ? cursor_name(at, segment.first)
                                                                   : cursor_text(at, segment);
}

enum { MOST_PARTS = 8 };

typedef struct {
    s2x_text items[MOST_PARTS];
    uint32_t count;
} part_list;

/* Some built-in procedures take a whole path as a string. */
static s2x_text take_string(cursor *at) {
    s2x_text value = cursor_token_text(at, at->index);
    literal_string(at->context, value, &value);
    advance(at, 1);
    return literal_name(at->context, value);
}

static part_list split_parts(const cursor *at, s2x_token_range path) {
    part_list parts;
    parts.count = 0;
    for (cursor rest = cursor_within(at, path); !at_end(&rest) && parts.count < MOST_PARTS;) {
        s2x_text segment = peek_kind(&rest) == S2X_TOKEN_STRING
                               ? take_string(&rest)
                               : segment_name(at, take_segment(&rest));
        const char *dot;
        while (parts.count + 1 < MOST_PARTS && (dot = memchr(segment.data, '.', segment.size))) {
            size_t size = (size_t)(dot - segment.data);
            parts.items[parts.count++] = (s2x_text){segment.data, size};
            segment = (s2x_text){dot + 1, segment.size - size - 1};
        }
        parts.items[parts.count++] = segment;
    }
    return parts;
}

static s2x_text join_parts(s2x_context *context, const part_list *parts, uint32_t first,
                           uint32_t end) {
    if (end <= first + 1) {
        return end > first ? parts->items[first] : (s2x_text){0};
    }
    s2x_buffer joined = {.context = context};
    for (uint32_t index = first; index < end; index++) {
        s2x_append(&joined, index > first ? "." : "");
        s2x_append_text(&joined, parts->items[index]);
    }
    return s2x_keep(context, s2x_buffer_text(&joined));
}

/* The index of the part with which the leaf starts. `INFORMATION_SCHEMA.JOBS` is one leaf. */
static uint32_t find_leaf(const part_list *parts, uint32_t object_kind) {
    if (object_kind == S2X_OBJECT_DATASET) {
        return parts->count;
    }
    bool metadata =
        parts->count >= 2 && s2x_text_is(parts->items[parts->count - 2], "INFORMATION_SCHEMA");
    return parts->count - (metadata ? 2 : 1);
}

/* A decorator, as in `t$20240101` or `t@-3600000`, names a part or a past of the same table. */
static uint16_t inspect_leaf(s2x_text *leaf) {
    for (size_t index = 1; index < leaf->size; index++) {
        if (leaf->data[index] == '$' || leaf->data[index] == '@') {
            leaf->size = index;
            return S2X_MENTION_FIXED;
        }
    }
    if (leaf->size && leaf->data[leaf->size - 1] == '*') {
        return S2X_MENTION_WILDCARD | S2X_MENTION_FIXED;
    }
    return s2x_text_is(*leaf, "__TABLES__") || s2x_text_is(*leaf, "__TABLES_SUMMARY__")
               ? S2X_MENTION_METADATA | S2X_MENTION_FIXED
               : 0;
}

/* Most paths are up to three bare words with dots between them, and need no decoding. BigQuery's
 * own names, such as _SESSION and __TABLES__, start with an underscore, except for
 * INFORMATION_SCHEMA. */
static bool read_plain_name(s2x_text path, s2x_name *name) {
    const char *end = path.data + path.size;
    *name = (s2x_name){0};
    for (const char *word = path.data; !name->project.size && *word != '_';) {
        const char *after = skip_word(word);
        *name = (s2x_name){name->dataset, name->leaf, {word, (size_t)(after - word)}};
        if (after == word || after >= end || *after != '.') {
            return after > word && after == end &&
                   !s2x_text_is(name->dataset, "INFORMATION_SCHEMA");
        }
        word = after + 1;
    }
    return false;
}

static path_name decode_any_path(const cursor *at, s2x_token_range path, uint32_t object_kind) {
    part_list parts = split_parts(at, path);
    uint32_t leaf = find_leaf(&parts, object_kind);
    uint32_t dataset = leaf ? leaf - 1 : 0;
    path_name decoded = {.name = {join_parts(at->context, &parts, 0, dataset),
                                  join_parts(at->context, &parts, dataset, leaf),
                                  join_parts(at->context, &parts, leaf, parts.count)}};
    decoded.flags = leaf + 1 < parts.count ? S2X_MENTION_METADATA | S2X_MENTION_FIXED
                                           : inspect_leaf(&decoded.name.leaf);
    /* The project `example.com:sales` has a dot of its own. */
    decoded.too_long = dataset > 1 && !s2x_text_has(parts.items[dataset - 1], ':');
    bool malformed = decoded.too_long || s2x_text_has(decoded.name.dataset, ':');
    for (uint32_t index = 0; index < parts.count; index++) {
        malformed |= !parts.items[index].size;
    }
    if (malformed) {
        decoded.flags |= S2X_MENTION_FIXED;
    }
    if (!decoded.name.project.size && s2x_text_is(decoded.name.dataset, "_SESSION")) {
        decoded.flags |= S2X_MENTION_TEMPORARY;
    }
    return decoded;
}

path_name path_decode(const cursor *at, s2x_token_range path, uint32_t object_kind) {
    s2x_name name;
    if (object_kind != S2X_OBJECT_DATASET && read_plain_name(cursor_text(at, path), &name)) {
        return (path_name){.name = name};
    }
    return decode_any_path(at, path, object_kind);
}

/* Whether a placeholder that could not be filled in stands in a span. */
static bool holds_guess(const s2x_file *file, s2x_span span) {
    for (uint32_t index = s2x_find_substitution(file, span.start + 1);
         index < file->substitution_count && file->substitutions[index].span.start < span.end;
         index++) {
        if (file->substitutions[index].flags & S2X_SUBSTITUTION_INACTIVE) {
            return true;
        }
    }
    return false;
}

s2x_mention *path_add_mention(const cursor *at, s2x_statement *statement, s2x_token_range path,
                              uint32_t role, uint32_t object_kind) {
    const s2x_file *file = at->context->file;
    path_name decoded = path_decode(at, path, object_kind);
    s2x_mention *mention = at->context->host->add_mention(at->context, statement);
    mention->name = decoded.name;
    mention->flags = decoded.flags;
    mention->span = cursor_span(at, path);
    mention->role = (uint8_t)role;
    mention->kind = (uint8_t)object_kind;
    if (file->flags & S2X_FILE_UNRENDERED) {
        mention->flags |=
            S2X_MENTION_FIXED | (holds_guess(file, mention->span) ? S2X_MENTION_GUESSED : 0);
    }
    return mention;
}
