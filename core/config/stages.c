/* The list of stages, and how pipeline files edit it. */
#include "config/session.h"

const char *s2x_stage_kind_name(uint32_t kind) {
    static const char *const names[] = {"stage",    "filter",     "preprocessor", "lexer",
                                        "splitter", "classifier", "scanner",      "strategy",
                                        "pass",     "emitter",    "check",        "source"};
    return names[kind < S2X_COUNT(names) ? kind : 0];
}

static known_stage *look_up(const s2x_session *session, const char *name) {
    for (uint32_t index = 0; index < session->stages.count; index++) {
        const s2x_stage *stage = &session->stages.items[index]->stage;
        if (!strcmp(stage->name, name) ||
            (stage->former_name && !strcmp(stage->former_name, name))) {
            return session->stages.items[index];
        }
    }
    return NULL;
}

/* A built-in stage may have moved to a plugin that the pipeline file does not list. */
static known_stage *find_stage(s2x_context *context, const s2x_value *name) {
    const s2x_session *session = session_of(context);
    if (!look_up(session, name->text) && plugins_load_builtins(context)) {
        return NULL;
    }
    known_stage *known = look_up(session, name->text);
    if (known) {
        known->was_named = true;
        return known;
    }
    const char **names = S2X_SCRATCH(context, const char *, session->stages.count);
    for (uint32_t index = 0; index < session->stages.count; index++) {
        names[index] = session->stages.items[index]->stage.name;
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

/* `to` is not after `from`. */
void stages_move(s2x_session *session, uint32_t from, uint32_t to) {
    slot *items = session->slots.items;
    slot moved = items[from];
    memmove(items + to + 1, items + to, (from - to) * sizeof(slot));
    items[to] = moved;
}

static void insert_slot(s2x_context *context, uint32_t index, slot fresh) {
    s2x_session *session = session_of(context);
    LASTING_PUSH(context, session->slots) = fresh;
    stages_move(session, session->slots.count - 1, index);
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

void stages_withdraw(s2x_session *session, const char *pipeline_path) {
    for (uint32_t index = session->slots.count; index--;) {
        const slot *item = &session->slots.items[index];
        if (item->origin->source && !strcmp(item->origin->source, pipeline_path)) {
            take_slot(session, item->known, item->origin);
        }
    }
}

/* Puts a stage at `index`, unless a pipeline file has itself used or removed that stage. */
static s2x_status bring(s2x_context *context, s2x_text name, uint32_t index) {
    s2x_value *origin = S2X_NEW(context, s2x_value, 1);
    origin->text = s2x_keep(context, name).data;
    known_stage *known = look_up(session_of(context), origin->text);
    if (known && known->was_named) {
        return S2X_OK;
    }
    if (!(known = find_stage(context, origin))) {
        return S2X_FAILED;
    }
    /* A pass that says what it precedes goes last, and is moved ahead of those from there. */
    bool places_itself =
        known->stage.kind == S2X_STAGE_PASS && *known->stage.precedes &&
        session_of(context)->slots.items[index].known->stage.kind != S2X_STAGE_PASS;
    insert_slot(context, places_itself ? session_of(context)->slots.count : index,
                (slot){.known = known, .origin = origin});
    return S2X_OK;
}

s2x_status stages_complete(s2x_context *context) {
    const s2x_session *session = session_of(context);
    if (bring(context, s2x_text_from("sources.files"), 0)) {
        return S2X_FAILED;
    }
    for (uint32_t index = 0; index < session->slots.count; index++) {
        const char *list = session->slots.items[index].known->stage.brings;
        uint32_t count = session->slots.count;
        for (s2x_text name; (name = stage_next_name(&list)).size;) {
            if (bring(context, name, index + session->slots.count - count)) {
                return S2X_FAILED;
            }
        }
    }
    return S2X_OK;
}
