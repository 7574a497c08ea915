#include "variables.h"

bool has_stand_in(s2x_text name) {
    return name.size &&
           memmem(name.data, name.size, S2X_STAND_IN_PREFIX, strlen(S2X_STAND_IN_PREFIX));
}

s2x_map index_stand_ins(s2x_context *context) {
    s2x_map stand_ins = {0};
    for (uint32_t number = 0; number < context->run->file_count; number++) {
        const s2x_file *file = context->run->files[number];
        for (uint32_t index = 0; index < file->substitution_count; index++) {
            const s2x_substitution *use = &file->substitutions[index];
            if (use->kind == S2X_SUBSTITUTION_VARIABLE) {
                *s2x_map_slot(context, &stand_ins, s2x_stand_in(context, use->name)) = (void *)use;
            }
        }
    }
    return stand_ins;
}

/* The variable whose stand-in starts at `offset`, or NULL. The longest wins: UNSET_data_raw is
 * {{ data_raw }} if there is one, and otherwise {{ data }}_raw. */
static const s2x_substitution *find_variable(const s2x_map *stand_ins, s2x_text name,
                                             size_t offset) {
    s2x_text rest = {name.data + offset, name.size - offset};
    for (; s2x_text_starts_with(rest, s2x_text_from(S2X_STAND_IN_PREFIX)); rest.size--) {
        const s2x_substitution *use = s2x_map_get(stand_ins, rest);
        if (use) {
            return use;
        }
    }
    return NULL;
}

s2x_text restore_placeholders(s2x_context *context, const s2x_map *stand_ins, s2x_text name) {
    if (!has_stand_in(name)) {
        return name;
    }
    s2x_buffer restored = {.context = context};
    for (size_t offset = 0; offset < name.size;) {
        const s2x_substitution *use = find_variable(stand_ins, name, offset);
        if (use) {
            s2x_append_format(&restored, "{{ %.*s }}", S2X_TEXT_ARGUMENTS(use->name));
            offset += strlen(S2X_STAND_IN_PREFIX) + use->name.size;
        } else {
            s2x_append_byte(&restored, name.data[offset++]);
        }
    }
    return s2x_buffer_text(&restored);
}
