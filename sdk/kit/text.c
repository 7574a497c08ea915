#include <sql2sqlx/kit/text.h>

bool s2x_text_equal_folded(s2x_text left, s2x_text right) {
    if (left.size != right.size) {
        return false;
    }
    for (size_t index = 0; index < left.size; index++) {
        char one = left.data[index];
        char other = right.data[index];
        if (one != other && s2x_fold(one) != s2x_fold(other)) {
            return false;
        }
    }
    return true;
}

bool s2x_text_is_one_of(s2x_text text, const char *const *words) {
    while (*words && !s2x_text_is(text, *words)) {
        words++;
    }
    return *words != NULL;
}

bool s2x_string_is_one_of(const char *string, const char *const *words) {
    while (*words && strcmp(string, *words) != 0) {
        words++;
    }
    return *words != NULL;
}

int s2x_text_compare(s2x_text left, s2x_text right) {
    size_t shared = left.size < right.size ? left.size : right.size;
    int order = shared ? memcmp(left.data, right.data, shared) : 0;
    return order ? order : (left.size > right.size) - (left.size < right.size);
}

s2x_text s2x_text_trim(s2x_text text) {
    while (text.size && s2x_is_space(text.data[0])) {
        text.data++;
        text.size--;
    }
    while (text.size && s2x_is_space(text.data[text.size - 1])) {
        text.size--;
    }
    return text;
}

/* Setting bit 5 of every byte makes capitals hash like small letters. */
static uint64_t hash_word(uint64_t hash, uint64_t word) {
    hash = (hash ^ (word | UINT64_C(0x2020202020202020))) * UINT64_C(0x9e3779b97f4a7c15);
    return hash ^ (hash >> 32);
}

uint64_t s2x_text_hash(s2x_text text, uint64_t seed) {
    uint64_t hash = seed + text.size;
    uint64_t word = 0;
    if (text.size < sizeof word) {
        for (size_t index = 0; index < text.size; index++) {
            word = word << 8 | (unsigned char)text.data[index];
        }
        return hash_word(hash_word(hash, word), 0);
    }
    for (size_t index = 0; index + sizeof word < text.size; index += sizeof word) {
        memcpy(&word, text.data + index, sizeof word);
        hash = hash_word(hash, word);
    }
    memcpy(&word, text.data + text.size - sizeof word, sizeof word);
    return hash_word(hash_word(hash, word), 0);
}

enum { LONGEST_COMPARED = 63 };

static size_t smaller(size_t left, size_t right) {
    return left < right ? left : right;
}

/* Levenshtein's distance, folded, one row at a time. */
static size_t edit_distance(s2x_text left, s2x_text right) {
    size_t row[LONGEST_COMPARED + 1];
    for (size_t column = 0; column <= right.size; column++) {
        row[column] = column;
    }
    for (size_t line = 1; line <= left.size; line++) {
        size_t diagonal = row[0];
        row[0] = line;
        for (size_t column = 1; column <= right.size; column++) {
            bool differ = s2x_fold(left.data[line - 1]) != s2x_fold(right.data[column - 1]);
            size_t best = smaller(diagonal + differ, smaller(row[column], row[column - 1]) + 1);
            diagonal = row[column];
            row[column] = best;
        }
    }
    return row[right.size];
}

const char *s2x_text_nearest(s2x_text word, const char *const *candidates, size_t count) {
    const char *nearest = NULL;
    size_t limit = word.size / 3 + 3;
    for (size_t index = 0; index < count && word.size <= LONGEST_COMPARED; index++) {
        s2x_text candidate = s2x_text_from(candidates[index]);
        size_t distance =
            candidate.size <= LONGEST_COMPARED ? edit_distance(word, candidate) : limit;
        if (distance < limit && distance < candidate.size) {
            limit = distance;
            nearest = candidates[index];
        }
    }
    return nearest;
}
