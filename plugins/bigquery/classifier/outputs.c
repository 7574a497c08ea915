#include "classifier/outputs.h"

#include "syntax/parser.h"

const char *outputs_find_select(s2x_context *context, const s2x_node *query, naming_select *found) {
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
        found->is_combined |= combined;
        query = query->children;
        query = query && query->kind == S2X_NODE_WITH ? query->next : query;
        if (!query) {
            return "its query is empty";
        }
    }
    found->first_select = query->kind == S2X_NODE_SELECT ? query : NULL;
    if (!found->first_select || s2x_node_child(query->children, S2X_NODE_STAR)) {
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
    return tree ? outputs_find_select(query.context, tree, found)
                : "part of its query is not understood";
}

const char *outputs_read(cursor query, output_name_list *names) {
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

bool name_is_plain(s2x_text name) {
    bool plain = name.size && s2x_is_word_start(name.data[0]) && !word_is_reserved(name);
    for (size_t offset = 0; offset < name.size; offset++) {
        plain &= s2x_is_word_part(name.data[offset]);
    }
    return plain;
}

const char *names_check(s2x_context *context, const output_name_list *names) {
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

const char *names_join(s2x_context *context, const output_name_list *names) {
    s2x_buffer joined = {.context = context};
    for (uint32_t index = 0; index < names->count; index++) {
        s2x_append(&joined, index ? ", " : "");
        s2x_append_text(&joined, names->items[index]);
    }
    return s2x_buffer_text(&joined).data;
}

static void note_positions(const cursor *query, const s2x_node *clause, used_names *used) {
    for (const s2x_node *key = clause->children; key; key = key->next) {
        for (cursor at = cursor_within(query, key->tokens); !at_end(&at); at.index++) {
            bool is_key = clause->keyword == KEYWORD_GROUP || at.index == key->tokens.first;
            if (is_key && peek_kind(&at) == S2X_TOKEN_NUMBER) {
                *s2x_map_slot(at.context, &used->positions, cursor_token_text(&at, at.index)) =
                    at.context;
            }
        }
    }
    used->has_all |= query->tokens[clause->tokens.end - 1].code == KEYWORD_ALL;
}

used_names outputs_used_names(const cursor *query, const naming_select *found) {
    used_names used = {query->context, .anywhere = {.folded = true}, .outside = {.folded = true}};
    for (uint32_t index = 0; index < found->clauses.count; index++) {
        const s2x_node *clause = found->clauses.items[index];
        const s2x_node *own = found->own_query ? found->own_query : found->select;
        bool outside = clause->tokens.first >= own->tokens.end;
        for (cursor at = cursor_within(query, clause->tokens); !at_end(&at); at.index++) {
            if (at_name(&at) && at.tokens[at.index - 1].code != '.' && peek_at(&at, 1) != '(') {
                s2x_text name = cursor_name(&at, at.index);
                *s2x_map_slot(at.context, &used.anywhere, name) = at.context;
                if (outside) {
                    *s2x_map_slot(at.context, &used.outside, name) = at.context;
                }
            }
        }
        if (clause->keyword == KEYWORD_GROUP || clause->keyword == KEYWORD_ORDER) {
            note_positions(query, clause, &used);
        }
    }
    return used;
}

bool outputs_clause_uses(const used_names *used, s2x_text name, uint32_t position) {
    if (name.size && s2x_map_get(&used->anywhere, name)) {
        return true;
    }
    return position && (used->has_all ||
                        (used->positions.count &&
                         s2x_map_get(&used->positions,
                                     s2x_text_from(s2x_format(used->context, "%u", position)))));
}

/* In `x + INTERVAL n DAY`, only the grammar of INTERVAL says that DAY is no alias. */
static bool ends_in_interval(const cursor *query, const s2x_node *item) {
    cursor at = cursor_within(query, item->tokens);
    while (!at_end(&at) && peek(&at) != KEYWORD_INTERVAL) {
        skip_balanced(&at);
    }
    return !at_end(&at) && !s2x_node_child(item, S2X_NODE_NAME);
}

/* `SELECT x AS a ... ORDER BY x` still finds x in FROM if the item was just `x`. And the new name
 * would hide a column of FROM that a clause meant: `SELECT x AS a ... GROUP BY a`. */
const char *outputs_check_rename(const cursor *query, const used_names *used, const s2x_node *item,
                                 s2x_text new_name) {
    s2x_text old_name = node_item_name(query, item);
    if (ends_in_interval(query, item)) {
        return "a select item ends in an INTERVAL";
    }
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

pending_edit outputs_spell_rename(const cursor *query, const s2x_node *item, s2x_text spelling) {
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
    used_names used = outputs_used_names(&query, &found);
    uint32_t index = 0;
    for (const s2x_node *item = list->children; item && !reason; item = item->next, index++) {
        s2x_text old_name = node_item_name(&query, item);
        s2x_text new_name = cursor_name(&query, wanted->items[index]);
        if (!s2x_text_equal(old_name, new_name)) {
            reason = outputs_check_rename(&query, &used, item, new_name);
            S2X_PUSH(query.context, *edits) =
                outputs_spell_rename(&query, item, cursor_token_text(&query, wanted->items[index]));
        }
    }
    return reason;
}

void edits_apply(s2x_context *context, const edit_list *edits, s2x_action *action) {
    for (uint32_t index = 0; index < edits->count; index++) {
        s2x_add_edit(context, action, edits->items[index].span, edits->items[index].replacement);
    }
}
