#include "scanner/scope.h"

enum { UNMAPPED_BINDINGS = 8 };

static uint32_t *latest_binding(scope *names, const binding *bound) {
    s2x_map *map = bound->kind == BINDING_RELATION ? &names->relations : &names->rows;
    map->folded = true;
    void **slot = s2x_map_slot(names->context, map, bound->name);
    if (!*slot) {
        *slot = S2X_SCRATCH(names->context, uint32_t, 1);
    }
    return *slot;
}

void scope_open(scope *names, frame *opened) {
    *opened = (frame){.outer = names->frame, .first_binding = names->bindings.count};
    names->frame = opened;
}

void scope_close(scope *names) {
    while (names->bindings.count > names->frame->first_binding) {
        const binding *bound = &names->bindings.items[--names->bindings.count];
        if (names->bindings.count >= UNMAPPED_BINDINGS) {
            *latest_binding(names, bound) = bound->shadowed;
        }
    }
    names->frame = names->frame->outer;
}

void scope_bind(scope *names, s2x_text name, binding_kind kind) {
    binding bound = {name, names->frame, 0, kind};
    if (names->bindings.count >= UNMAPPED_BINDINGS) {
        uint32_t *latest = latest_binding(names, &bound);
        if (*latest && names->bindings.items[*latest - 1].frame == names->frame) {
            return; /* a repeat would only lengthen the chain */
        }
        bound.shadowed = *latest;
        *latest = names->bindings.count + 1;
    }
    S2X_PUSH(names->context, names->bindings) = bound;
}

static const binding *find_visible(const scope *names, s2x_text name, bool relation) {
    const uint32_t *latest = s2x_map_get(relation ? &names->relations : &names->rows, name);
    for (uint32_t next = latest ? *latest : 0; next;) {
        const binding *bound = &names->bindings.items[next - 1];
        if (relation || !bound->frame->hidden) {
            return bound;
        }
        next = bound->shadowed;
    }
    uint32_t count = names->bindings.count;
    for (uint32_t index = count < UNMAPPED_BINDINGS ? count : UNMAPPED_BINDINGS; index--;) {
        const binding *bound = &names->bindings.items[index];
        if ((bound->kind == BINDING_RELATION) == relation && (relation || !bound->frame->hidden) &&
            s2x_text_equal_folded(bound->name, name)) {
            return bound;
        }
    }
    return NULL;
}

bool scope_has_relation(const scope *names, s2x_text name) {
    return find_visible(names, name, true) != NULL;
}

const binding *scope_find_row(const scope *names, s2x_text name) {
    return find_visible(names, name, false);
}

bool scope_has_columns(const scope *names) {
    const frame *visible = names->frame;
    while (visible && (visible->hidden || !visible->has_rows)) {
        visible = visible->outer;
    }
    return visible != NULL;
}
