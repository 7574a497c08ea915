#include "syntax/keywords.h"

#define KEYWORD_SPELLING(word) [KEYWORD_##word] = #word,

const char *const keyword_spellings[CODE_COUNT] = {RESERVED_KEYWORDS(KEYWORD_SPELLING)
                                                       UNRESERVED_KEYWORDS(KEYWORD_SPELLING)};

void keyword_table_fill(keyword_table *table) {
    for (uint32_t code = 0; code < CODE_COUNT; code++) {
        if (!keyword_spellings[code]) {
            continue;
        }
        s2x_text word = s2x_text_from(keyword_spellings[code]);
        table->heads[code] = keyword_head(word, word.size);
        uint32_t slot = keyword_slot(table->heads[code]);
        while (table->slots[slot]) {
            slot = (slot + 1) % S2X_COUNT(table->slots);
        }
        table->slots[slot] = (uint16_t)code;
    }
}

__attribute__((noinline)) bool keyword_has_tail(uint16_t code, s2x_text word) {
    const char *spelling = keyword_spellings[code];
    for (size_t index = KEYWORD_HEAD_SIZE; index < word.size; index++) {
        if ((word.data[index] & 0xdf) != spelling[index]) {
            return false;
        }
    }
    return !spelling[word.size];
}

bool word_is_reserved(s2x_text word) {
    for (uint32_t code = CODE_BEFORE_RESERVED + 1; code < CODE_BEFORE_UNRESERVED; code++) {
        if (s2x_text_is(word, keyword_spellings[code])) {
            return true;
        }
    }
    return false;
}
