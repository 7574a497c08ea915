#include "variables/spellings.h"

speller speller_create(s2x_context *context) {
    return (speller){.walk = {.context = context}, .key = {.context = context}};
}

bool may_have_variables(const s2x_mention *mention) {
    const s2x_file *file = mention->statement->action->file;
    return mention->phrase || file->substitution_count ||
           file->task->default_project.variable_count || file->task->default_dataset.variable_count;
}

static uint32_t symbol_of_variable(speller *state, const s2x_piece *piece) {
    s2x_context *context = state->walk.context;
    s2x_buffer *key = &state->key;
    key->size = 0;
    s2x_append_number(key, piece->part);
    s2x_append_byte(key, '\0');
    s2x_append_text(key, piece->variable->name);
    s2x_append_byte(key, '\0');
    s2x_append_text(key, piece->value);
    uint32_t *symbol = s2x_map_get(&state->symbols, s2x_buffer_text(key));
    if (!symbol) {
        symbol = S2X_SCRATCH(context, uint32_t, 1);
        *symbol = FIRST_VARIABLE + state->symbols.count;
        *s2x_map_slot(context, &state->symbols, s2x_buffer_text(key)) = symbol;
        *key = (s2x_buffer){.context = context}; /* the map has the old one now */
    }
    return *symbol;
}

static void add_text(s2x_context *context, symbol_list *part, s2x_text text) {
    for (size_t index = 0; index < text.size; index++) {
        S2X_PUSH(context, *part) = (unsigned char)text.data[index];
    }
}

void spell(speller *state, const s2x_mention *mention, spelling *result) {
    s2x_context *context = state->walk.context;
    result->mention = mention;
    result->has_variables = false;
    for (uint32_t index = 0; index < S2X_PART_COUNT; index++) {
        symbol_list *part = &result->parts[index];
        part->count = 0;
        s2x_walk_name(&state->walk, mention, index);
        result->has_variables |= state->walk.variable_count > 0;
        for (const s2x_piece *piece = NULL; (piece = s2x_next_piece(&state->walk));) {
            if (piece->kind == S2X_PIECE_VARIABLE) {
                uint32_t symbol = symbol_of_variable(state, piece);
                S2X_PUSH(context, *part) = symbol;
            } else {
                add_text(context, part, piece->text);
            }
        }
        if (!part->count) { /* the default, if one was given */
            add_text(context, part, s2x_name_part(&mention->object->name, index));
        }
    }
}

static s2x_text bytes_of(const symbol_list *part) {
    return (s2x_text){(const char *)part->items, part->count * sizeof(uint32_t)};
}

static bool has_variable(const symbol_list *part) {
    for (uint32_t index = 0; index < part->count; index++) {
        if (part->items[index] >= FIRST_VARIABLE) {
            return true;
        }
    }
    return false;
}

uint32_t find_coinciding_parts(const spelling *one, const spelling *other) {
    uint32_t parts = 0;
    for (uint32_t index = 0; index < S2X_PART_COUNT; index++) {
        const symbol_list *left = &one->parts[index];
        const symbol_list *right = &other->parts[index];
        if (!s2x_text_equal(bytes_of(left), bytes_of(right)) &&
            (has_variable(left) || has_variable(right))) {
            parts |= 1U << index;
        }
    }
    return parts;
}

s2x_text spelling_key(speller *state, const spelling *name) {
    state->key.size = 0;
    for (uint32_t index = 0; index < S2X_PART_COUNT; index++) {
        s2x_append_number(&state->key, name->parts[index].count);
        s2x_append_byte(&state->key, ':');
        s2x_append_text(&state->key, bytes_of(&name->parts[index]));
    }
    return s2x_buffer_text(&state->key);
}

/* ---- Matching. What two parts share at either end is set aside, and the rest decides. */

typedef struct symbol_range {
    const uint32_t *first;
    const uint32_t *end;
} symbol_range;

static bool is_text(uint32_t symbol) {
    return symbol < FIRST_VARIABLE;
}

/* A variable may be empty, and text never is. */
static bool may_be_empty(symbol_range range) {
    for (; range.first != range.end; range.first++) {
        if (is_text(*range.first)) {
            return false;
        }
    }
    return true;
}

bool parts_may_match(const symbol_list *one, const symbol_list *other, bool as_prefix) {
    if (!one->count || !other->count) {
        return true;
    }
    symbol_range left = {one->items, one->items + one->count};
    symbol_range right = {other->items, other->items + other->count};
    while (left.first != left.end && right.first != right.end && *left.first == *right.first) {
        left.first++;
        right.first++;
    }
    while (!as_prefix && left.first != left.end && right.first != right.end &&
           left.end[-1] == right.end[-1]) {
        left.end--;
        right.end--;
    }
    if (left.first == left.end) {
        return as_prefix || may_be_empty(right);
    }
    if (right.first == right.end) {
        return may_be_empty(left);
    }
    bool starts_differ = is_text(*left.first) && is_text(*right.first);
    bool ends_differ = !as_prefix && is_text(left.end[-1]) && is_text(right.end[-1]);
    return !starts_differ && !ends_differ;
}
