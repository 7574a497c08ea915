#include "temporaries.h"

#define FEW_SOURCES 32

static void **temporary_slot(temporaries *all, const s2x_mention *mention) {
    s2x_map *names = &all->tables;
    s2x_map *deferred = &all->procedure_tables;
    s2x_text name = mention->name.leaf;
    if (mention->kind != S2X_OBJECT_TABLE) {
        return s2x_map_slot(all->context, &all->functions, name);
    }
    /* A procedure that makes a table of its own leaves the script's table of that name alone. */
    bool in_procedure = mention->statement->flags & S2X_STATEMENT_DEFERRED;
    bool own = mention->role == S2X_ROLE_CREATE
                   ? in_procedure
                   : s2x_map_get(deferred, name) && (in_procedure || !s2x_map_get(names, name));
    return s2x_map_slot(all->context, own ? deferred : names, name);
}

static void add_source(temporaries *all, temporary *target, vertex *source) {
    for (uint32_t index = 0; index < target->sources.count && index < FEW_SOURCES; index++) {
        if (target->sources.items[index] == source) {
            return;
        }
    }
    S2X_PUSH(all->context, target->sources) = source;
}

/* A temporary with few sources is copied, so that a long chain of them is not walked each time. */
static void add_parent(temporaries *all, temporary *target, temporary *parent) {
    if (parent->parents.count || parent->sources.count > FEW_SOURCES) {
        S2X_PUSH(all->context, target->parents) = parent;
        return;
    }
    for (uint32_t index = 0; index < parent->sources.count; index++) {
        add_source(all, target, parent->sources.items[index]);
    }
}

void temporaries_write(temporaries *all, const s2x_mention *mention) {
    void **slot = temporary_slot(all, mention);
    const s2x_statement *statement = mention->statement;
    bool creates = mention->role == S2X_ROLE_CREATE;
    bool empties = mention->role == S2X_ROLE_DROP || statement->kind == S2X_STATEMENT_TRUNCATE;
    bool guarded = statement->flags & S2X_STATEMENT_GUARDED;
    if (creates && guarded && *slot && !((temporary *)*slot)->maybe_absent) {
        return;
    }
    if (!*slot || (creates && !guarded) || (empties && !statement->outer)) {
        *slot = S2X_SCRATCH(all->context, temporary, 1);
    }
    temporary *target = *slot;
    target->maybe_absent |= mention->role == S2X_ROLE_DROP || (creates && statement->outer);
    for (uint32_t index = 0; index < all->reading.sources.count; index++) {
        add_source(all, target, all->reading.sources.items[index]);
    }
    for (uint32_t index = 0; index < all->reading.parents.count; index++) {
        add_parent(all, target, all->reading.parents.items[index]);
    }
}

void temporaries_begin_file(temporaries *all) {
    all->tables = all->functions = all->procedure_tables = (s2x_map){.folded = true};
}

void temporaries_read(temporaries *all, const s2x_statement *statement, const vertex_list *tables) {
    all->reading.sources = *tables;
    all->reading.parents.count = 0;
    for (const s2x_mention *mention = statement->mentions; mention; mention = mention->next) {
        if (mention->role == S2X_ROLE_READ && (mention->flags & S2X_MENTION_TEMPORARY) &&
            *temporary_slot(all, mention)) {
            S2X_PUSH(all->context, all->reading.parents) = *temporary_slot(all, mention);
        }
    }
}

void temporaries_find_sources(temporaries *all, vertex_list *found) {
    uint32_t visit = ++all->visit;
    S2X_PUSH(all->context, all->pending) = &all->reading;
    while (all->pending.count) {
        const temporary *next = all->pending.items[--all->pending.count];
        vertex_list_append(all->context, found, &next->sources);
        for (uint32_t index = 0; index < next->parents.count; index++) {
            temporary *parent = next->parents.items[index];
            if (parent->visit != visit) {
                parent->visit = visit;
                S2X_PUSH(all->context, all->pending) = parent;
            }
        }
    }
}
