#include "classifier/outputs.h"

#include "syntax/parser.h"

/* The select list that names the outputs, and the clauses that can see those names. */
typedef struct {
    const s2x_node *select;
    S2X_ARRAY(const s2x_node *) clauses;
    const s2x_node *own_query; /* the query whose ORDER BY also sees the select's FROM, or NULL */
} naming_select;

static const char *find_naming_select(s2x_context *context, const s2x_node *query,
                                      naming_select *found) {
    while (query->kind == S2X_NODE_QUERY) {
        bool combined = false;
        for (const s2x_node *part = query->children; part; part = part->next) {
            if (part->kind == S2X_NODE_PIPE) {
                return "later pipe operators decide its columns";
            }
            if (part->kind == S2X_NODE_SET_OPERATOR && (part->flags & S2X_NODE_BY_NAME)) {
                return "its set operation matches columns by name";
            }
            combined |= part->kind == S2X_NODE_SET_OPERATOR;
            if (part->kind == S2X_NODE_CLAUSE) {
                S2X_PUSH(context, found->clauses) = part;
            }
        }
        found->own_query = combined ? NULL : query;
        query = query->children;
        query = query && query->kind == S2X_NODE_WITH ? query->next : query;
        if (!query) {
            return "its query is empty";
        }
    }
    if (query->kind != S2X_NODE_SELECT || s2x_node_child(query->children, S2X_NODE_STAR)) {
        return "`*` hides its columns";
    }
    if (query->flags & (S2X_NODE_AS_STRUCT | S2X_NODE_AS_VALUE)) {
        return "it is SELECT AS STRUCT or AS VALUE";
    }
    for (const s2x_node *part = query->children; part; part = part->next) {
        if (part->kind == S2X_NODE_CLAUSE && part->keyword != KEYWORD_WHERE) {
            S2X_PUSH(context, found->clauses) = part;
        }
    }
    found->select = query;
    return NULL;
}

static const char *parse_naming_select(cursor query, naming_select *found) {
    parser state = {0};
    const s2x_node *tree = parse_whole_query(&state, query);
    return tree ? find_naming_select(query.context, tree, found)
                : "part of its query is not understood";
}

const char *outputs_read(cursor query, name_list *names) {
    naming_select found = {0};
    const char *reason = parse_naming_select(query, &found);
    for (const s2x_node *item = reason ? NULL : found.select->children->children; item;
         item = item->next) {
        s2x_text name = node_item_name(&query, item);
        if (!name.size) {
            return s2x_format(query.context, "select item %u has no name", names->count + 1);
        }
        S2X_PUSH(query.context, *names) = name;
    }
    return reason;
}

static const char *literal_type(const cursor *query, const s2x_node *item) {
    cursor at = cursor_within(query, item->children->tokens);
    take(&at, '-');
    if (peek(&at) == '[' && peek_at(&at, 1) == ']') {
        return "ARRAY<INT64>";
    }
    if (at.index + 1 != at.end) {
        return "";
    }
    s2x_text text = cursor_token_text(&at, at.index);
    if (peek_kind(&at) == S2X_TOKEN_STRING) {
        return s2x_fold(text.data[strcspn(text.data, "bB'\"")]) == 'b' ? "" : "STRING";
    }
    return peek(&at) == KEYWORD_NULL                                       ? "INT64"
           : peek_kind(&at) == S2X_TOKEN_NUMBER && s2x_text_has(text, '.') ? "FLOAT64"
                                                                           : "";
}

const char *outputs_read_literals(cursor query, name_list *types) {
    naming_select found = {0};
    const char *reason = parse_naming_select(query, &found);
    for (const s2x_node *item = reason ? NULL : found.select->children->children; item;
         item = item->next) {
        S2X_PUSH(query.context, *types) = s2x_text_from(literal_type(&query, item));
    }
    return reason;
}

const char *names_check(s2x_context *context, const name_list *names) {
    s2x_map seen = {.folded = true};
    for (uint32_t index = 0; index < names->count; index++) {
        s2x_text name = names->items[index];
        for (size_t offset = 0; offset < name.size; offset++) {
            char byte = name.data[offset];
            if (byte == '`' || byte == '\\' || (unsigned char)byte < ' ' || byte == 0x7f) {
                return "a column name holds a backtick, a backslash or a control character";
            }
        }
        void **slot = s2x_map_slot(context, &seen, name);
        if (*slot) {
            return s2x_format(context, "two columns are named %.*s", S2X_TEXT_ARGUMENTS(name));
        }
        *slot = &seen;
    }
    return NULL;
}

const char *names_join(s2x_context *context, const name_list *names) {
    s2x_buffer joined = {.context = context};
    for (uint32_t index = 0; index < names->count; index++) {
        s2x_append(&joined, index ? ", " : "");
        s2x_append_text(&joined, names->items[index]);
    }
    return s2x_buffer_text(&joined).data;
}

/* The names that later clauses start a path with: by where those clauses stand. */
typedef struct {
    s2x_map anywhere;
    s2x_map outside; /* in a clause that sees only the outputs, such as a union's ORDER BY */
} used_names;

static used_names collect_used_names(const cursor *query, const naming_select *found) {
    used_names used = {{.folded = true}, {.folded = true}};
    for (uint32_t index = 0; index < found->clauses.count; index++) {
        s2x_token_range tokens = found->clauses.items[index]->tokens;
        const s2x_node *own = found->own_query ? found->own_query : found->select;
        bool outside = tokens.first >= own->tokens.end;
        for (cursor at = cursor_within(query, tokens); !at_end(&at); at.index++) {
            if (at_name(&at) && at.tokens[at.index - 1].code != '.' && peek_at(&at, 1) != '(') {
                s2x_text name = cursor_name(&at, at.index);
                *s2x_map_slot(at.context, &used.anywhere, name) = at.context;
                if (outside) {
                    *s2x_map_slot(at.context, &used.outside, name) = at.context;
                }
            }
        }
    }
    return used;
}

/* `SELECT x AS a ... ORDER BY x` still finds x in FROM if the item was just `x`. And the new name
 * would hide a column of FROM that a clause meant: `SELECT x AS a ... GROUP BY a`. */
static const char *check_rename(const cursor *query, const used_names *used, const s2x_node *item,
                                s2x_text old_name, s2x_text new_name) {
    if (s2x_text_equal_folded(old_name, new_name)) {
        return NULL;
    }
    bool bare = item->tokens.end == item->tokens.first + 1;
    if (old_name.size && s2x_map_get(bare ? &used->outside : &used->anywhere, old_name)) {
        return s2x_format(query->context, "a later clause uses the name %.*s, which would be gone",
                          S2X_TEXT_ARGUMENTS(old_name));
    }
    if (s2x_map_get(&used->anywhere, new_name)) {
        return s2x_format(query->context,
                          "a later clause uses %.*s, which would then mean another column",
                          S2X_TEXT_ARGUMENTS(new_name));
    }
    return NULL;
}

static pending_edit spell_rename(const cursor *query, const s2x_node *item, uint32_t wanted) {
    s2x_text spelling = cursor_token_text(query, wanted);
    const s2x_node *alias = s2x_node_child(item, S2X_NODE_NAME);
    if (alias) {
        /* The old alias may touch its neighbours, as in SELECT 1 AS`x`FROM t. */
        s2x_span span = cursor_span(query, alias->tokens);
        const char *text = query->text.data;
        return (pending_edit){
            span, s2x_text_from(s2x_format(
                      query->context, "%s%.*s%s", s2x_is_word_part(text[span.start - 1]) ? " " : "",
                      S2X_TEXT_ARGUMENTS(spelling), s2x_is_word_part(text[span.end]) ? " " : ""))};
    }
    uint32_t end = cursor_span(query, item->tokens).end;
    return (pending_edit){
        {end, end},
        s2x_text_from(s2x_format(query->context, " AS %.*s%s", S2X_TEXT_ARGUMENTS(spelling),
                                 s2x_is_word_part(query->text.data[end]) ? " " : ""))};
}

/* In `x + INTERVAL n DAY`, only the grammar of INTERVAL says that DAY is no alias. */
static bool ends_in_interval(const cursor *query, const s2x_node *item) {
    cursor at = cursor_within(query, item->tokens);
    while (!at_end(&at) && peek(&at) != KEYWORD_INTERVAL) {
        skip_balanced(&at);
    }
    return !at_end(&at) && !s2x_node_child(item, S2X_NODE_NAME);
}

static uint32_t count_children(const s2x_node *parent) {
    uint32_t count = 0;
    for (const s2x_node *child = parent->children; child; child = child->next) {
        count++;
    }
    return count;
}

const char *outputs_rename(cursor query, const token_list *wanted, edit_list *edits) {
    naming_select found = {0};
    const char *reason = parse_naming_select(query, &found);
    if (reason) {
        return reason;
    }
    const s2x_node *list = found.select->children;
    if (count_children(list) != wanted->count) {
        return s2x_format(query.context, "it lists %u columns and selects %u", wanted->count,
                          count_children(list));
    }
    used_names used = collect_used_names(&query, &found);
    uint32_t index = 0;
    for (const s2x_node *item = list->children; item && !reason; item = item->next, index++) {
        s2x_text old_name = node_item_name(&query, item);
        s2x_text new_name = cursor_name(&query, wanted->items[index]);
        if (!s2x_text_equal(old_name, new_name)) {
            reason = ends_in_interval(&query, item)
                         ? "a select item ends in an INTERVAL"
                         : check_rename(&query, &used, item, old_name, new_name);
            S2X_PUSH(query.context, *edits) = spell_rename(&query, item, wanted->items[index]);
        }
    }
    return reason;
}

void edits_apply(s2x_context *context, const edit_list *edits, s2x_action *action) {
    for (uint32_t index = 0; index < edits->count; index++) {
        s2x_add_edit(context, action, edits->items[index].span, edits->items[index].replacement);
    }
}
