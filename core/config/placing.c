/* Puts the stages of a pipeline in the order in which they run, and refuses a list that cannot run:
 * one that lacks a lexer, say, or in which a stage comes before what it needs. */
#include "config/session.h"

s2x_text stage_next_name(const char **list) {
    const char *start = *list + strspn(*list, " ");
    *list = start + strcspn(start, " ");
    return (s2x_text){start, (size_t)(*list - start)};
}

bool names_include(const char *list, s2x_text name) {
    for (s2x_text listed; (listed = stage_next_name(&list)).size;) {
        if (s2x_text_equal(listed, name)) {
            return true;
        }
    }
    return false;
}

bool stage_provides(const s2x_stage *stage, s2x_text name) {
    return stage->kind == S2X_STAGE_PASS && names_include(stage->provides, name);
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
    for (s2x_text need; (need = stage_next_name(&list)).size;) {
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

/* The index of the first pass before `end` that provides one of `names`, or else `end`. */
static uint32_t find_provider(const s2x_session *session, const char *names, uint32_t end) {
    for (uint32_t index = 0; index < end; index++) {
        const char *list = names;
        for (s2x_text name; (name = stage_next_name(&list)).size;) {
            if (stage_provides(&session->slots.items[index].known->stage, name)) {
                return index;
            }
        }
    }
    return end;
}

/* Moves a pass ahead of those that would otherwise build on what it is about to change. */
static s2x_status move_ahead(s2x_context *context, uint32_t position) {
    s2x_session *session = session_of(context);
    const slot *late = &session->slots.items[position];
    const s2x_stage *stage = &late->known->stage;
    uint32_t place = find_provider(session, stage->precedes, position);
    if (place == position || stage->kind != S2X_STAGE_PASS) {
        return S2X_OK;
    }
    const char *list = stage->needs;
    for (s2x_text need; (need = stage_next_name(&list)).size;) {
        const char *name = s2x_text_string(context, need);
        if (find_provider(session, name, place) == place) {
            return fail_at(
                context, late->origin,
                "'%s' must run before '%s', but needs \"%s\", which is not known by then",
                stage->name, session->slots.items[place].known->stage.name, name);
        }
    }
    stages_move(session, position, place);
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

s2x_status placing_settle(s2x_context *context, const char *pipeline) {
    s2x_session *session = session_of(context);
    const slot *listed = session->slots.items;
    uint32_t count = session->slots.count;
    session->slots.count = session->slots.capacity = 0;
    for (uint32_t rank = 0; rank <= S2X_STAGE_CHECK; rank++) {
        uint32_t kind = rank ? rank : S2X_STAGE_SOURCE;
        for (uint32_t index = 0; index < count; index++) {
            if (listed[index].known->stage.kind == kind) {
                LASTING_PUSH(context, session->slots) = listed[index];
            }
        }
    }
    for (uint32_t index = 0; index < count; index++) {
        if (move_ahead(context, index)) {
            return S2X_FAILED;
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
