#include <sql2sqlx/kit/buffer.h>
#include <sql2sqlx/kit/messages.h>

static const char *format_message(s2x_context *context, const char *format, va_list arguments) {
    s2x_buffer message = {.context = context};
    s2x_append_format_list(&message, format, arguments);
    return s2x_buffer_text(&message).data;
}

void s2x_warn(s2x_context *context, const char *code, s2x_place place, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *message = format_message(context, format, arguments);
    va_end(arguments);
    context->host->warn(context, code, place, message);
}

s2x_status s2x_fail(s2x_context *context, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *message = format_message(context, format, arguments);
    va_end(arguments);
    return context->host->fail(context, message);
}

s2x_status s2x_fail_file(s2x_context *context, uint32_t offset, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *message = format_message(context, format, arguments);
    va_end(arguments);
    return context->host->fail_file(context, offset, message);
}

s2x_status s2x_reject(s2x_context *context, const s2x_value *value, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *message = format_message(context, format, arguments);
    va_end(arguments);
    return context->host->reject(context, value, message);
}
