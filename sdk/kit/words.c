#include <sql2sqlx/kit/words.h>

#include <sql2sqlx/kit/memory.h>

bool s2x_is_plain_key(s2x_text text) {
    for (size_t index = 0; index < text.size; index++) {
        if (!s2x_is_word_part(text.data[index])) {
            return false;
        }
    }
    return text.size && !s2x_is_digit(text.data[0]) && !s2x_text_is(text, "__proto__");
}

static bool is_letter_or_digit(char byte) {
    return byte != '_' && s2x_is_word_part(byte);
}

void s2x_append_word(s2x_buffer *out, s2x_text text, const char *fallback) {
    size_t start = 0;
    size_t end = text.size;
    while (start < end && !is_letter_or_digit(text.data[start])) {
        start++;
    }
    while (start < end && !is_letter_or_digit(text.data[end - 1])) {
        end--;
    }
    if (start == end) {
        s2x_append(out, fallback);
    }
    s2x_buffer_reserve(out, end - start);
    char *next = out->data + out->size;
    for (size_t index = start; index < end; index++) {
        if (s2x_is_word_part(text.data[index])) {
            *next++ = text.data[index];
        } else if (s2x_is_word_part(text.data[index - 1])) {
            *next++ = '_';
        }
    }
    out->size = (size_t)(next - out->data);
}

/* A word's value in the map is the last number that was tried for it, so that the thousandth
 * namesake doesn't try the first 999 again. */
static bool take_word(s2x_context *context, s2x_map *taken, s2x_text word, uint32_t **number) {
    void **slot = s2x_map_slot(context, taken, word);
    bool was_free = !*slot;
    if (was_free) {
        *slot = taken; /* any pointer: most words never need a number */
    } else if (number) {
        if (*slot == taken) {
            *slot = S2X_SCRATCH(context, uint32_t, 1);
        }
        *number = *slot;
    }
    return was_free;
}

bool s2x_reserve_word(s2x_context *context, s2x_map *taken, s2x_text word) {
    return take_word(context, taken, word, NULL);
}

const char *s2x_claim_word(s2x_buffer *word, s2x_map *taken, const char *ending) {
    size_t plain_size = word->size;
    uint32_t *tries = NULL;
    for (;;) {
        size_t size = word->size;
        s2x_append(word, ending);
        s2x_text kept = s2x_keep(word->context, (s2x_text){word->data, word->size});
        if (take_word(word->context, taken, (s2x_text){kept.data, size}, tries ? NULL : &tries)) {
            word->size = 0;
            return kept.data;
        }
        word->size = plain_size;
        s2x_append_byte(word, '_');
        s2x_append_number(word, ++*tries + 1);
    }
}

bool s2x_is_yaml_keyword(s2x_text word) {
    return s2x_text_is_one_of(word, S2X_WORDS("true", "false", "null", "yes", "no", "on", "off"));
}
