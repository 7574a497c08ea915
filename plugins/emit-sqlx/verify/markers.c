/* A marker is lower-case letters and digits, so it is valid in a name, a label or a string. */
#include "verify/probe.h"

#include <stdlib.h>

#define MARKER_START "zq2x"
#define MARKER_END "qz"

const char *variable_marker(s2x_context *context, uint32_t index) {
    return s2x_format(context, MARKER_START "%u" MARKER_END, index);
}

static const char *find_marker(s2x_text text) {
    return memmem(text.data, text.size, MARKER_START, strlen(MARKER_START));
}

static void erase_in_string(s2x_context *context, compile_probe *probe, json_t *string) {
    s2x_text rest = {json_string_value(string), json_string_length(string)};
    if (!find_marker(rest)) {
        return;
    }
    s2x_buffer plain = {.context = context};
    probe_marks *marks = S2X_SCRATCH(context, probe_marks, 1);
    for (const char *start = NULL; (start = find_marker(rest));) {
        const char *digits = start + strlen(MARKER_START);
        const char *end = digits + strspn(digits, "0123456789");
        unsigned long index = strtoul(digits, NULL, 10);
        bool is_suffix = end == digits && start > rest.data && start[-1] == '_';
        bool is_marker = !strncmp(end, MARKER_END, strlen(MARKER_END)) &&
                         (is_suffix || (end > digits && index < probe->variables.count));
        end = is_marker ? end + strlen(MARKER_END) : end;
        /* Dataform puts `_` ahead of a suffix. */
        const char *kept_end = !is_marker ? end : is_suffix ? start - 1 : start;
        s2x_append_text(&plain, (s2x_text){rest.data, (size_t)(kept_end - rest.data)});
        if (is_marker) {
            const char *key = is_suffix ? NULL : probe->variables.items[index]->key;
            S2X_PUSH(context, *marks) = (probe_mark){(uint32_t)plain.size, key};
        }
        rest = (s2x_text){end, rest.size - (size_t)(end - rest.data)};
    }
    s2x_append_text(&plain, rest);
    json_string_setn_nocheck(string, s2x_buffer_text(&plain).data, plain.size);
    uintptr_t *address = S2X_SCRATCH(context, uintptr_t, 1);
    *address = (uintptr_t)string;
    *s2x_map_slot(context, &probe->marks, S2X_KEY(*address)) = marks;
}

void erase_markers(s2x_context *context, compile_probe *probe, json_t *graph) {
    probe->marks = (s2x_map){0};
    S2X_ARRAY(json_t *) pending = {0};
    S2X_PUSH(context, pending) = graph;
    while (pending.count) {
        json_t *json = pending.items[--pending.count];
        if (json_is_string(json)) {
            erase_in_string(context, probe, json);
        }
        for (size_t index = 0; index < json_array_size(json); index++) {
            S2X_PUSH(context, pending) = json_array_get(json, index);
        }
        for (void *member = json_object_iter(json); member;
             member = json_object_iter_next(json, member)) {
            S2X_PUSH(context, pending) = json_object_iter_value(member);
        }
    }
}

probe_marks marks_of(const compile_probe *probe, const json_t *string) {
    uintptr_t address = (uintptr_t)string;
    const probe_marks *marks = probe ? s2x_map_get(&probe->marks, S2X_KEY(address)) : NULL;
    return marks ? *marks : (probe_marks){0};
}
