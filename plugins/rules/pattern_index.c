#include "pattern_index.h"

typedef S2X_ARRAY(s2x_text) text_list;

/* Past a group or a class that starts at `at`, or NULL if it holds what we don't follow. */
static const char *skip_brackets(const char *at) {
    uint32_t depth = 0;
    bool in_class = false;
    do {
        if (*at == '\\') {
            at++;
        } else if (*at == '[' && (in_class || at[1] == ']' || (at[1] == '^' && at[2] == ']'))) {
            return NULL; /* [[:alpha:]] or []a] */
        } else if (*at == '[' || *at == ']') {
            in_class = *at == '[';
        } else if (!in_class) {
            depth += (uint32_t)((*at == '(') - (*at == ')'));
        }
        if (!*at++) {
            return NULL;
        }
    } while (depth || in_class);
    return at;
}

/* False for a pattern with (?i), (*ACCEPT), \Q and the like, which change what the rest means. */
static bool is_ordinary(const char *text) {
    for (const char *group = text; (group = strchr(group, '(')); group++) {
        if (group[1] == '*' || (group[1] == '?' && !strchr("<:=!P", group[2]))) {
            return false;
        }
    }
    return !strstr(text, "\\Q") && !strstr(text, "\\c");
}

/* Past one piece that is no plain character, or NULL if no text is certain after all. */
static const char *skip_piece(const char *at) {
    if (*at == '(' || *at == '[') {
        return skip_brackets(at);
    }
    if (*at == '\\') {
        return strchr("dDwWsSbBAzZ", at[1]) ? at + 2 : NULL;
    }
    if (*at == '{') {
        size_t size = 1 + strspn(at + 1, "0123456789,");
        return at[size] == '}' ? at + size + 1 : NULL;
    }
    return *at == '|' ? NULL : at + 1;
}

/* The runs of plain characters outside all brackets. */
static text_list find_required_texts(s2x_context *context, const char *at) {
    text_list texts = {0};
    s2x_buffer run = {.context = context};
    for (at = is_ordinary(at) ? at : NULL; at;) {
        bool escaped = *at == '\\' && !s2x_is_word_part(at[1]);
        const char *next = at + 1 + escaped;
        bool plain = *at && (escaped || !strchr("\\^$.|?*+()[{", *at)) && !(at[escaped] & 0x80);
        if (plain && !(*next && strchr("?*{", *next))) {
            s2x_append_byte(&run, at[escaped]);
            at = next;
            continue;
        }
        if (run.size) {
            S2X_PUSH(context, texts) = s2x_buffer_text(&run);
            run = (s2x_buffer){.context = context};
        }
        if (!*at) {
            return texts;
        }
        at = plain || escaped ? next : skip_piece(at);
    }
    return (text_list){0};
}

static number_list *list_under(s2x_context *context, s2x_map *lists, s2x_text text) {
    void **slot = s2x_map_slot(context, lists, text);
    *slot = *slot ? *slot : S2X_SCRATCH(context, number_list, 1);
    return *slot;
}

/* The text that the fewest patterns have, and of those the longest. */
static s2x_text choose_rarest(const s2x_map *holders, text_list texts) {
    s2x_text best = texts.items[0];
    for (uint32_t index = 1; index < texts.count; index++) {
        s2x_text text = texts.items[index];
        uint32_t count = ((const number_list *)s2x_map_get(holders, text))->count;
        uint32_t best_count = ((const number_list *)s2x_map_get(holders, best))->count;
        best = count < best_count || (count == best_count && text.size > best.size) ? text : best;
    }
    return best;
}

pattern_index pattern_index_create(s2x_context *context, const s2x_pattern *const *patterns,
                                   uint32_t count) {
    pattern_index index = {0};
    s2x_map holders = {0};
    text_list *texts = S2X_SCRATCH(context, text_list, count);
    for (uint32_t number = 0; number < count; number++) {
        if (patterns[number] && patterns[number]->code) {
            texts[number] = find_required_texts(context, patterns[number]->source->text);
        }
        for (uint32_t each = 0; each < texts[number].count; each++) {
            number_list *list = list_under(context, &holders, texts[number].items[each]);
            S2X_PUSH(context, *list) = number;
        }
    }
    for (uint32_t number = 0; number < count; number++) {
        if (texts[number].count) {
            s2x_text rarest = choose_rarest(&holders, texts[number]);
            number_list *list = list_under(context, &index.by_text, rarest);
            S2X_PUSH(context, *list) = number;
            S2X_PUSH(context, index.sizes) = (uint32_t)rarest.size;
        } else if (patterns[number]) {
            S2X_PUSH(context, index.always) = number;
        }
    }
    numbers_settle(&index.sizes);
    return index;
}

static void add_numbers(s2x_context *context, number_list *found, const number_list *more) {
    for (uint32_t index = 0; more && index < more->count; index++) {
        S2X_PUSH(context, *found) = more->items[index];
    }
}

void pattern_index_search(s2x_context *context, const pattern_index *index, s2x_text subject,
                          number_list *found) {
    add_numbers(context, found, &index->always);
    for (uint32_t each = 0; each < index->sizes.count; each++) {
        size_t size = index->sizes.items[each];
        for (size_t start = 0; start + size <= subject.size; start++) {
            s2x_text part = {subject.data + start, size};
            add_numbers(context, found, s2x_map_get(&index->by_text, part));
        }
    }
}

static int compare_numbers(const void *left, const void *right) {
    uint32_t one = *(const uint32_t *)left;
    uint32_t other = *(const uint32_t *)right;
    return S2X_COMPARE(one, other);
}

void numbers_settle(number_list *numbers) {
    if (numbers->count < 2) {
        return;
    }
    S2X_SORT(*numbers, compare_numbers);
    uint32_t kept = 1;
    for (uint32_t index = 1; index < numbers->count; index++) {
        if (numbers->items[index] != numbers->items[kept - 1]) {
            numbers->items[kept++] = numbers->items[index];
        }
    }
    numbers->count = kept;
}
