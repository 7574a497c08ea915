#include <sql2sqlx/kit.h>

void s2x_add_reason(s2x_context *context, s2x_action *action, s2x_reason reason) {
    uint32_t known = action->need_count;
    s2x_add_need(context, action, reason.needed);
    if (action->need_count == known) {
        return;
    }
    s2x_reason *reasons = S2X_NEW(context, s2x_reason, known + 1);
    for (uint32_t index = 0; index < known; index++) {
        reasons[index] = s2x_find_reason(action, index);
    }
    reasons[known] = reason;
    action->reasons = reasons;
    action->reason_count = known + 1;
}

s2x_reason s2x_find_reason(const s2x_action *action, uint32_t index) {
    s2x_action *needed = action->needs[index];
    /* It is at the same index, unless a later pass has taken a need away. */
    for (uint32_t at = index; at < action->reason_count; at++) {
        if (action->reasons[at].needed == needed) {
            return action->reasons[at];
        }
    }
    return (s2x_reason){.needed = needed, .kind = S2X_REASON_UNKNOWN};
}

const char *s2x_reason_string(s2x_context *context, s2x_reason reason) {
    const char *name = reason.object ? s2x_name_string(context, &reason.object->name) : "something";
    switch (reason.kind) {
    case S2X_REASON_READS:
        return s2x_format(
            context, "it %s %s, which that action changes",
            reason.object && reason.object->kind == S2X_OBJECT_TABLE ? "reads" : "uses", name);
    case S2X_REASON_READS_BELOW:
        return s2x_format(context, "it uses %s, and that action changes what %s reads", name, name);
    case S2X_REASON_OVERWRITES:
        return s2x_format(context, "it changes %s, which that action must use first", name);
    case S2X_REASON_CHANGES:
        return s2x_format(context, "both change %s", name);
    case S2X_REASON_OPAQUE:
        return "one of the two is not fully understood, so they keep their order in the file";
    case S2X_REASON_IRREVERSIBLE:
        return "running again would not undo it, and its file stopped if that action failed";
    case S2X_REASON_CHECK:
        return "that action checks the data, and stopped the file if it was bad";
    case S2X_REASON_AFTER:
        return "its task ran after that action's task";
    case S2X_REASON_RELAY:
        return "a later action needs both, and would otherwise have too many dependencies";
    case S2X_REASON_SAME_EXPORT:
        return "both export to the same place";
    case S2X_REASON_SAME_RUN:
        return "it depends on that action through others, which their schedule does not run";
    default:
        return "a plugin added this edge";
    }
}
