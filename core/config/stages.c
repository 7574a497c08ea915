/* The list of stages: how pipeline files edit it, and what makes it one that can run. */
#include "config/session.h"

const char *s2x_stage_kind_name(uint32_t kind) {
    static const char *const names[] = {"stage",    "filter",     "preprocessor", "lexer",
                                        "splitter", "classifier", "scanner",      "strategy",
                                        "pass",     "emitter",    "check"};
    return names[kind < S2X_COUNT(names) ? kind : 0];
}

static known_stage *find_stage(s2x_context *context, const s2x_value *name) {
    const s2x_session *session = session_of(context);
    const char **names = S2X_SCRATCH(context, const char *, session->stages.count);
    for (uint32_t index = 0; index < session->stages.count; index++) {
        names[index] = session->stages.items[index]->stage.name;
        if (!strcmp(names[index], name->text)) {
            return session->stages.items[index];
        }
    }
    const char *hint = suggestion(context, name->text, names, session->stages.count);
    fail_at(context, name, "no loaded plugin has the stage '%s'%s", name->text,
            *hint ? hint : "; is its plugin under 'plugins'?");
    return NULL;
}

/* The index of a stage's slot, or the number of slots. */
static uint32_t find_slot(const s2x_session *session, const known_stage *known) {
    uint32_t index = 0;
    while (index < session->slots.count && session->slots.items[index].known != known) {
        index++;
    }
    return index;
}

/* Takes a stage out of the list if it is there, and returns a slot for it. */
static slot take_slot(s2x_session *session, known_stage *known, const s2x_value *origin) {
    slot taken = {.known = known, .origin = origin};
    uint32_t index = find_slot(session, known);
    if (index < session->slots.count) {
        slot *items = session->slots.items;
        taken.replaced = items[index].replaced;
        memmove(items + index, items + index + 1, (--session->slots.count - index) * sizeof(slot));
    }
    return taken;
}

static void insert_slot(s2x_context *context, uint32_t index, slot fresh) {
    s2x_session *session = session_of(context);
    LASTING_PUSH(context, session->slots) = fresh;
    slot *items = session->slots.items;
    memmove(items + index + 1, items + index, (session->slots.count - 1 - index) * sizeof(slot));
    items[index] = fresh;
}

/* `where` is the item `before`, `after` or `replace`, or NULL for the end of the list. */
static s2x_status use_stage(s2x_context *context, const s2x_value *name, const s2x_value *where) {
    s2x_session *session = session_of(context);
    known_stage *known = find_stage(context, name);
    const known_stage *other = known && where ? find_stage(context, where) : NULL;
    if (!known || (where && !other)) {
        return S2X_FAILED;
    }
    slot fresh = take_slot(session, known, name);
    uint32_t index = find_slot(session, other);
    if (where && index == session->slots.count) {
        return fail_at(context, where, "'%s' is not another stage of the pipeline", where->text);
    }
    if (!where || strcmp(where->key, "replace") != 0) {
        insert_slot(context, index + (where && !strcmp(where->key, "after")), fresh);
        return S2X_OK;
    }
    if (known->stage.kind != other->stage.kind) {
        return fail_at(context, where, "the %s '%s' cannot replace the %s '%s'",
                       s2x_stage_kind_name(known->stage.kind), name->text,
                       s2x_stage_kind_name(other->stage.kind), where->text);
    }
    fresh.replaced = s2x_keep_bytes(context, &session->slots.items[index], sizeof(slot));
    session->slots.items[index] = fresh;
    return S2X_OK;
}

s2x_status stages_edit(s2x_context *context, const s2x_value *item) {
    static const char *const keys[] = {"use", "before", "after", "replace", "remove"};
    if (*item->text) {
        return use_stage(context, item, NULL);
    }
    if (item->kind == S2X_VALUE_MAP && layers_check_keys(context, item, keys, S2X_COUNT(keys))) {
        return S2X_FAILED;
    }
    const s2x_value *use = s2x_value_find(item, "use");
    const s2x_value *removed = s2x_value_find(item, "remove");
    const s2x_value *second = item->items ? item->items->next : NULL;
    if (removed && !second) {
        known_stage *known = find_stage(context, removed);
        if (known) {
            take_slot(session_of(context), known, removed);
        }
        return known ? S2X_OK : S2X_FAILED;
    }
    if (use && !removed && !(second && second->next)) {
        return use_stage(context, use, use == item->items ? second : item->items);
    }
    return fail_at(context, item,
                   "a stage is a name, {remove: NAME}, or {use: NAME} with one of before, after "
                   "and replace");
}

/* Takes the next name from a list that spaces separate. It is empty at the end. */
static s2x_text next_name(const char **list) {
    const char *start = *list + strspn(*list, " ");
    *list = start + strcspn(start, " ");
    return (s2x_text){start, (size_t)(*list - start)};
}

bool stage_provides(const s2x_stage *stage, s2x_text name) {
    const char *list = stage->kind == S2X_STAGE_PASS ? stage->provides : "";
    for (s2x_text provided; (provided = next_name(&list)).size;) {
        if (s2x_text_equal(provided, name)) {
            return true;
        }
    }
    return false;
}

static s2x_status refuse_need(s2x_context *context, const slot *needy, s2x_text need) {
    const s2x_session *session = session_of(context);
    const char *hint = "";
    for (uint32_t index = session->stages.count; index--;) {
        const known_stage *known = session->stages.items[index];
        if (stage_provides(&known->stage, need)) {
            hint = s2x_format(context, "; put '%s' before it", known->stage.name);
        }
    }
    return fail_at(context, needy->origin, "'%s' needs \"%.*s\", which no earlier pass provides%s",
                   needy->known->stage.name, S2X_TEXT_ARGUMENTS(need), hint);
}

static s2x_status check_needs(s2x_context *context, uint32_t position) {
    const s2x_session *session = session_of(context);
    slot *needy = &session->slots.items[position];
    /* A strategy's needs are those of its `confirm`, which waits for them. */
    uint32_t end = needy->known->stage.kind == S2X_STAGE_STRATEGY ? session->slots.count : position;
    const char *list = needy->known->stage.needs;
    for (s2x_text need; (need = next_name(&list)).size;) {
        uint32_t index = 0;
        while (index < end && !stage_provides(&session->slots.items[index].known->stage, need)) {
            index++;
        }
        if (index == end) {
            return refuse_need(context, needy, need);
        }
        needy->ready = index >= needy->ready ? index + 1 : needy->ready;
    }
    return S2X_OK;
}

static s2x_status check_exactly_one(s2x_context *context, uint32_t kind, const char *pipeline) {
    const s2x_session *session = session_of(context);
    const char *first = NULL;
    for (uint32_t index = 0; index < session->slots.count; index++) {
        const slot *item = &session->slots.items[index];
        if (item->known->stage.kind != kind) {
            continue;
        }
        if (first) {
            return fail_at(context, item->origin,
                           "a pipeline has one %s, and '%s' is there; write {use: %s, replace: %s}",
                           s2x_stage_kind_name(kind), first, item->known->stage.name, first);
        }
        first = item->known->stage.name;
    }
    return first ? S2X_OK
                 : fail(context, "%s: the pipeline has no %s; list one, or add 'extends: convert'",
                        pipeline, s2x_stage_kind_name(kind));
}

static void mark_in_pipeline(const s2x_session *session, const slot *item) {
    for (; item; item = item->replaced) {
        item->known->info.in_pipeline = true;
        for (const s2x_option *row = item->known->stage.options; row->name; row++) {
            catalog_option(session, row->name)->info.in_pipeline = true;
        }
    }
}

s2x_status stages_settle(s2x_context *context, const char *pipeline) {
    s2x_session *session = session_of(context);
    const slot *listed = session->slots.items;
    uint32_t count = session->slots.count;
    session->slots.count = session->slots.capacity = 0;
    for (uint32_t kind = S2X_STAGE_FILTER; kind <= S2X_STAGE_CHECK; kind++) {
        for (uint32_t index = 0; index < count; index++) {
            if (listed[index].known->stage.kind == kind) {
                LASTING_PUSH(context, session->slots) = listed[index];
            }
        }
    }
    for (uint32_t kind = S2X_STAGE_LEXER; kind <= S2X_STAGE_SCANNER; kind++) {
        if (check_exactly_one(context, kind, pipeline)) {
            return S2X_FAILED;
        }
    }
    for (uint32_t index = 0; index < count; index++) {
        mark_in_pipeline(session, &session->slots.items[index]);
        if (check_needs(context, index)) {
            return S2X_FAILED;
        }
    }
    return S2X_OK;
}
