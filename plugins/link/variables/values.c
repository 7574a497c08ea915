/* In `WHERE {{ filter }}`, tomorrow's value may be `id IN (SELECT id FROM marts.best)`.
 *
 * A variable that stands for whole tokens and names no table today gets a guard against any query.
 * One that does name tables gets a guard against the names of the others that matter. A variable in
 * a string or a comment can't name a table, and one inside a name has the guards of that name. */
#include "variables/values.h"

/* With more names than this, a guard on the value itself is easier to read. */
enum { MOST_NAMES_LISTED = 50 };

/* What the value of a variable holds today. */
typedef enum holding { HOLDS_NO_NAME, IS_IN_A_NAME, HOLDS_READS, HOLDS_CHANGE } holding;

typedef struct value_search {
    s2x_context *context;
    S2X_ARRAY(const s2x_mention *) changed; /* one for each object that some action changes */
    s2x_map guarded;                        /* by variable */
    const s2x_file *file;
    holding *holdings; /* by substitution of that file */
} value_search;

static void note_mention(const value_search *search, const s2x_mention *mention) {
    const s2x_file *file = search->file;
    for (uint32_t index = s2x_find_substitution(file, mention->span.start);
         index < file->substitution_count &&
         file->substitutions[index].span.start <= mention->span.end;
         index++) {
        s2x_span value = file->substitutions[index].span;
        bool overlaps = value.start < mention->span.end && mention->span.start < value.end;
        holding found = HOLDS_NO_NAME;
        if (s2x_span_holds(mention->span, value)) {
            found = IS_IN_A_NAME;
        } else if (overlaps) {
            found = s2x_mention_changes(mention) ? HOLDS_CHANGE : HOLDS_READS;
        }
        search->holdings[index] = found > search->holdings[index] ? found : search->holdings[index];
    }
}

static bool lies_inside_token(s2x_tokens tokens, uint32_t offset) {
    uint32_t next = s2x_find_token(tokens, offset);
    return next && tokens.items[next - 1].end > offset;
}

static bool waits_for(const s2x_action *action, const s2x_object *object) {
    for (const s2x_mention *mention = NULL; (mention = s2x_next_mention(action, mention));) {
        if (mention->object == object) {
            return true;
        }
    }
    return false;
}

static void list_other_tables(const value_search *search, const s2x_action *action,
                              s2x_guard *guard) {
    const s2x_mention **others =
        S2X_NEW(search->context, const s2x_mention *, search->changed.count);
    for (uint32_t index = 0; index < search->changed.count; index++) {
        if (!waits_for(action, search->changed.items[index]->object)) {
            others[guard->mention_count++] = search->changed.items[index];
        }
    }
    guard->kind = S2X_GUARD_NO_TABLES;
    guard->mentions = others;
}

static void guard_variable(value_search *search, s2x_action *action,
                           const s2x_substitution *variable, holding held) {
    s2x_context *context = search->context;
    s2x_text value = s2x_file_slice(search->file, variable->span);
    if (held == HOLDS_NO_NAME) {
        if (s2x_map_add(context, &search->guarded, variable->name)) {
            s2x_guard *guard = s2x_guard_value(context, &action->guards, variable->name, value,
                                               "no action would wait for the tables of that query");
            guard->kind = S2X_GUARD_NO_QUERY;
        }
        return;
    }
    s2x_guard *guard =
        s2x_guard_value(context, &action->guards, variable->name, value,
                        "the order of actions follows from the tables that it names");
    if (held == HOLDS_READS && search->changed.count <= MOST_NAMES_LISTED) {
        list_other_tables(search, action, guard);
    }
}

/* A query parameter is a value, and never a query. */
static bool may_hold_sql(const value_search *search, uint32_t index) {
    const s2x_substitution *variable = &search->file->substitutions[index];
    return s2x_is_variable(variable) && variable->kind == S2X_SUBSTITUTION_VARIABLE &&
           search->holdings[index] != IS_IN_A_NAME;
}

static void guard_action(value_search *search, s2x_action *action) {
    s2x_context *context = search->context;
    const s2x_file *file = search->file;
    for (const s2x_mention *mention = NULL; (mention = s2x_next_mention(action, mention));) {
        if (mention->role != S2X_ROLE_NONE && !s2x_span_empty(mention->span)) {
            note_mention(search, mention);
        }
    }
    s2x_span sql = s2x_action_extent(action);
    s2x_tokens tokens = {0};
    s2x_map done = {0};
    for (uint32_t index = s2x_find_substitution(file, sql.start);
         index < file->substitution_count && file->substitutions[index].span.end <= sql.end;
         index++) {
        const s2x_substitution *variable = &file->substitutions[index];
        if (!may_hold_sql(search, index) || s2x_map_get(&done, variable->name)) {
            continue;
        }
        tokens = tokens.items ? tokens : context->host->lex(context, file->text, sql, true);
        holding held = search->holdings[index];
        if (held != HOLDS_NO_NAME || (!lies_inside_token(tokens, variable->span.start) &&
                                      !lies_inside_token(tokens, variable->span.end))) {
            s2x_map_add(context, &done, variable->name);
            guard_variable(search, action, variable, held);
        }
    }
}

static bool any_file_has_substitutions(const s2x_run *run) {
    for (uint32_t index = 0; index < run->file_count; index++) {
        if (run->files[index]->substitution_count) {
            return true;
        }
    }
    return false;
}

void guard_values(s2x_context *context) {
    const s2x_run *run = context->run;
    value_search search = {.context = context};
    if (!any_file_has_substitutions(run)) {
        return;
    }
    for (uint32_t index = 0; index < run->object_count; index++) {
        const s2x_object *object = run->objects[index];
        if ((object->flags & S2X_OBJECT_CHANGED) && object->name.leaf.size) {
            S2X_PUSH(context, search.changed) = object->mentions;
        }
    }
    for (uint32_t index = 0;
         search.changed.count && run->schedule_count > 1 && index < run->file_count; index++) {
        const s2x_file *file = search.file = run->files[index];
        if (!file->substitution_count || (file->flags & S2X_FILE_UNRENDERED)) {
            continue;
        }
        search.holdings = S2X_SCRATCH(context, holding, file->substitution_count);
        for (s2x_action *action = file->actions; action; action = action->next) {
            guard_action(&search, action);
        }
    }
}
