#include <sql2sqlx/kit/buffer.h>

#include <inttypes.h>
#include <stdio.h>

__attribute__((cold, noinline)) static void grow(s2x_buffer *buffer, size_t needed) {
    size_t capacity = buffer->capacity ? 2 * buffer->capacity : 64;
    if (capacity < needed) {
        capacity = needed;
    }
    buffer->data = buffer->context->host->grow(buffer->context, S2X_LIFETIME_SCRATCH, buffer->data,
                                               buffer->capacity, capacity);
    buffer->capacity = capacity;
}

void s2x_buffer_reserve(s2x_buffer *buffer, size_t extra) {
    size_t needed = buffer->size + extra + 1;
    if (!buffer->data || needed > buffer->capacity) {
        grow(buffer, needed);
    }
}

void s2x_append_folded(s2x_buffer *buffer, s2x_text text) {
    for (size_t index = 0; index < text.size; index++) {
        s2x_append_byte(buffer, s2x_fold(text.data[index]));
    }
}

void s2x_append_number(s2x_buffer *buffer, uint64_t number) {
    char digits[20];
    size_t start = sizeof digits;
    do {
        digits[--start] = (char)('0' + number % 10);
        number /= 10;
    } while (number);
    s2x_append_text(buffer, (s2x_text){digits + start, sizeof digits - start});
}

void s2x_append_format_list(s2x_buffer *buffer, const char *format, va_list arguments) {
    va_list measured;
    va_copy(measured, arguments);
    int size = vsnprintf(NULL, 0, format, measured);
    va_end(measured);
    if (size > 0) {
        s2x_buffer_reserve(buffer, (size_t)size);
        buffer->size +=
            (size_t)vsnprintf(buffer->data + buffer->size, (size_t)size + 1, format, arguments);
    }
}

void s2x_append_format(s2x_buffer *buffer, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    s2x_append_format_list(buffer, format, arguments);
    va_end(arguments);
}

s2x_text s2x_buffer_text(s2x_buffer *buffer) {
    s2x_buffer_reserve(buffer, 0);
    buffer->data[buffer->size] = '\0';
    return (s2x_text){buffer->data, buffer->size};
}

const char *s2x_format(s2x_context *context, const char *format, ...) {
    s2x_buffer buffer = {.context = context};
    va_list arguments;
    va_start(arguments, format);
    s2x_append_format_list(&buffer, format, arguments);
    va_end(arguments);
    return s2x_buffer_text(&buffer).data;
}

const char *s2x_text_string(s2x_context *context, s2x_text text) {
    s2x_buffer copy = {.context = context};
    s2x_append_text(&copy, text);
    return s2x_buffer_text(&copy).data;
}

const char *s2x_count_string(s2x_context *context, uint64_t count, const char *noun) {
    return s2x_format(context, "%" PRIu64 " %s%s", count, noun, count == 1 ? "" : "s");
}

void s2x_append_page_data(s2x_buffer *buffer, s2x_text json) {
    for (const char *bracket; json.size && (bracket = memchr(json.data, '<', json.size));) {
        size_t before = (size_t)(bracket - json.data);
        s2x_append_text(buffer, (s2x_text){json.data, before});
        s2x_append(buffer, "\\u003c");
        json = (s2x_text){bracket + 1, json.size - before - 1};
    }
    s2x_append_text(buffer, json);
}
