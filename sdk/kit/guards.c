#include <sql2sqlx/kit/guards.h>

#include <sql2sqlx/kit/memory.h>
#include <sql2sqlx/kit/text.h>

static s2x_guard *add_guard(s2x_context *context, s2x_guard **guards, uint32_t kind,
                            const char *reason) {
    s2x_guard *guard = S2X_NEW(context, s2x_guard, 1);
    *guard = (s2x_guard){
        .next = *guards, .kind = kind, .reason = s2x_keep(context, s2x_text_from(reason)).data};
    return *guards = guard;
}

s2x_guard *s2x_guard_value(s2x_context *context, s2x_guard **guards, s2x_text variable,
                           s2x_text value, const char *reason) {
    s2x_guard *guard = add_guard(context, guards, S2X_GUARD_VALUE, reason);
    guard->variable = s2x_keep(context, variable);
    guard->value = s2x_keep(context, value);
    return guard;
}

s2x_guard *s2x_guard_unset(s2x_context *context, s2x_guard **guards, s2x_text variable,
                           const char *reason) {
    s2x_guard *guard = add_guard(context, guards, S2X_GUARD_UNSET, reason);
    guard->variable = s2x_keep(context, variable);
    return guard;
}

s2x_guard *s2x_guard_names(s2x_context *context, s2x_guard **guards, uint32_t kind,
                           const s2x_mention *const *mentions, uint32_t count, const char *reason) {
    s2x_guard *guard = add_guard(context, guards, kind, reason);
    guard->mentions = s2x_keep_bytes(context, mentions, count * sizeof(s2x_mention *));
    guard->mention_count = count;
    return guard;
}
