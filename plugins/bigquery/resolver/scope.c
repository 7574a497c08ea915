#include "resolver/scope.h"

enum { UNMAPPED_BINDINGS = 8 };

static uint32_t *latest_binding(local_names *names, const local_name *bound) {
    s2x_map *map = bound->kind == LOCAL_RELATION ? &names->relations : &names->rows;
    map->folded = true;
    void **slot = s2x_map_slot(names->context, map, bound->name);
    if (!*slot) {
        *slot = S2X_SCRATCH(names->context, uint32_t, 1);
    }
    return *slot;
}

void scope_open(local_names *names, frame *opened) {
    *opened = (frame){.outer = names->frame, .first_binding = names->bindings.count};
    names->frame = opened;
}

void scope_close(local_names *names) {
    while (names->bindings.count > names->frame->first_binding) {
        const local_name *bound = &names->bindings.items[--names->bindings.count];
        if (names->bindings.count >= UNMAPPED_BINDINGS) {
            *latest_binding(names, bound) = bound->shadowed;
        }
    }
    names->frame = names->frame->outer;
}

void scope_bind(local_names *names, s2x_text name, local_kind kind, const s2x_node *definition) {
    local_name bound = {name, definition, names->frame, 0, kind};
    if (names->bindings.count >= UNMAPPED_BINDINGS) {
        uint32_t *latest = latest_binding(names, &bound);
        if (*latest && names->bindings.items[*latest - 1].frame == names->frame) {
            names->bindings.items[*latest - 1].definition = definition;
            return; /* a repeat would only lengthen the chain */
        }
        bound.shadowed = *latest;
        *latest = names->bindings.count + 1;
    }
    S2X_PUSH(names->context, names->bindings) = bound;
}

static const local_name *find_visible(const local_names *names, s2x_text name, bool relation) {
    const uint32_t *latest = s2x_map_get(relation ? &names->relations : &names->rows, name);
    for (uint32_t next = latest ? *latest : 0; next;) {
        const local_name *bound = &names->bindings.items[next - 1];
        if (relation || !bound->frame->hidden) {
            return bound;
        }
        next = bound->shadowed;
    }
    uint32_t count = names->bindings.count;
    for (uint32_t index = count < UNMAPPED_BINDINGS ? count : UNMAPPED_BINDINGS; index--;) {
        const local_name *bound = &names->bindings.items[index];
        if ((bound->kind == LOCAL_RELATION) == relation && (relation || !bound->frame->hidden) &&
            s2x_text_equal_folded(bound->name, name)) {
            return bound;
        }
    }
    return NULL;
}

const s2x_node *scope_find_relation(const local_names *names, s2x_text name) {
    const local_name *found = find_visible(names, name, true);
    return found ? found->definition : NULL;
}

const local_name *scope_find_row(const local_names *names, s2x_text name) {
    return find_visible(names, name, false);
}

bool scope_has_columns(const local_names *names) {
    const frame *visible = names->frame;
    while (visible && (visible->hidden || !visible->has_rows)) {
        visible = visible->outer;
    }
    return visible != NULL;
}
