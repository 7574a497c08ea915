/* Text that is built piece by piece in scratch memory: s2x_buffer out = {.context = context}. */
#ifndef SQL2SQLX_KIT_BUFFER_H
#define SQL2SQLX_KIT_BUFFER_H

#include "../host.h"
#include "text.h"

#include <stdarg.h>

typedef struct s2x_buffer {
    s2x_context *context;
    char *data;
    size_t size;
    size_t capacity;
} s2x_buffer;

/* Makes room for `extra` more bytes and a NUL. */
void s2x_buffer_reserve(s2x_buffer *buffer, size_t extra);

/* These three are always inlined, so that appending a literal is a copy of a constant size. */
__attribute__((always_inline)) static inline void s2x_append_text(s2x_buffer *buffer,
                                                                  s2x_text text) {
    if (!text.size) {
        return;
    }
    if (!buffer->data || buffer->capacity - buffer->size <= text.size) {
        s2x_buffer_reserve(buffer, text.size);
    }
    memcpy(buffer->data + buffer->size, text.data, text.size);
    buffer->size += text.size;
}

__attribute__((always_inline)) static inline void s2x_append(s2x_buffer *buffer,
                                                             const char *string) {
    s2x_append_text(buffer, (s2x_text){string, strlen(string)});
}

__attribute__((always_inline)) static inline void s2x_append_byte(s2x_buffer *buffer, char byte) {
    s2x_append_text(buffer, (s2x_text){&byte, 1});
}

void s2x_append_folded(s2x_buffer *buffer, s2x_text text); /* in small letters */
void s2x_append_number(s2x_buffer *buffer, uint64_t number);
void s2x_append_format(s2x_buffer *buffer, const char *format, ...) S2X_PRINTF(2);
void s2x_append_format_list(s2x_buffer *buffer, const char *format, va_list arguments);

/* JSON for a page's script element. It gets no `<`, which could end that or open a comment. */
void s2x_append_page_data(s2x_buffer *buffer, s2x_text json);

/* What was appended, followed by a NUL. It is valid until the next append. */
s2x_text s2x_buffer_text(s2x_buffer *buffer);

/* printf into scratch memory. */
const char *s2x_format(s2x_context *context, const char *format, ...) S2X_PRINTF(2);

/* A copy in scratch memory that ends with a NUL. */
const char *s2x_text_string(s2x_context *context, s2x_text text);

/* "1 file", "2 files"; scratch. */
const char *s2x_count_string(s2x_context *context, uint64_t count, const char *noun);

#endif
