#include "base/actor.h"

static arena *arena_for(s2x_context *context, uint32_t lifetime) {
    actor *self = actor_of(context);
    return lifetime == S2X_LIFETIME_SCRATCH ? &self->scratch : &self->lasting;
}

static void *or_escape(s2x_context *context, void *bytes) {
    if (!bytes) {
        longjmp(*actor_of(context)->escape, 1);
    }
    return bytes;
}

void *actor_allocate(s2x_context *context, uint32_t lifetime, size_t size) {
    return or_escape(context, arena_allocate(arena_for(context, lifetime), size));
}

void *actor_grow(s2x_context *context, uint32_t lifetime, void *block, size_t old_size,
                 size_t new_size) {
    return or_escape(context, arena_grow(arena_for(context, lifetime), block, old_size, new_size));
}

s2x_status actor_protect(s2x_context *context, s2x_status (*work)(s2x_context *, void *),
                         void *data) {
    actor *self = actor_of(context);
    jmp_buf *outer = self->escape;
    jmp_buf escape;
    if (setjmp(escape)) {
        self->escape = outer;
        self->error = self->error ? self->error : OUT_OF_MEMORY;
        return S2X_FAILED;
    }
    self->escape = &escape;
    s2x_status status = work(context, data);
    self->escape = outer;
    return self->error ? S2X_FAILED : status;
}

void actor_release(actor *self) {
    arena_release(&self->scratch);
    arena_release(&self->lasting);
}

static void record_error(s2x_context *context, const s2x_value *value, const char *format,
                         va_list arguments) {
    s2x_buffer message = {.context = context};
    if (value && value->source) {
        s2x_append_format(&message, "%s:%u:%u: ", value->source, value->position.line,
                          value->position.column);
    }
    s2x_append_format_list(&message, format, arguments);
    if (!actor_of(context)->error) {
        actor_of(context)->error = s2x_keep(context, s2x_buffer_text(&message)).data;
    }
}

s2x_status fail(s2x_context *context, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    record_error(context, NULL, format, arguments);
    va_end(arguments);
    return S2X_FAILED;
}

s2x_status fail_at(s2x_context *context, const s2x_value *value, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    record_error(context, value, format, arguments);
    va_end(arguments);
    return S2X_FAILED;
}

const char *suggestion(s2x_context *context, const char *word, const char *const *candidates,
                       size_t count) {
    const char *nearest = s2x_text_nearest(s2x_text_from(word), candidates, count);
    return nearest ? s2x_format(context, "; did you mean '%s'?", nearest) : "";
}

void *lasting_room(s2x_context *context, void *items, uint32_t count, uint32_t *capacity,
                   size_t item_size) {
    if (count < *capacity) {
        return items;
    }
    size_t grown = (size_t)count + count / 2 + 16;
    void *moved = actor_allocate(context, S2X_LIFETIME_RUN,
                                 grown > UINT32_MAX ? SIZE_MAX : grown * item_size);
    *capacity = (uint32_t)grown;
    return count ? memcpy(moved, items, count * item_size) : moved;
}

int compare_strings(const void *left, const void *right) {
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}
