/* The host's warnings and failures, with printf formats. */
#ifndef SQL2SQLX_KIT_MESSAGES_H
#define SQL2SQLX_KIT_MESSAGES_H

#include "../host.h"
#include "text.h"

/* A warning here always stands. */
static inline s2x_place s2x_at(const s2x_file *file, uint32_t offset) {
    return (s2x_place){file, NULL, offset};
}

/* At the start of an action; a warning here always stands. */
static inline s2x_place s2x_at_action(const s2x_action *action) {
    return s2x_at(action->file, action->first ? action->first->span.start : 0);
}

/* At the start of a draft; a warning here lapses with it. */
static inline s2x_place s2x_about_draft(const s2x_action *draft) {
    return (s2x_place){draft->file, draft, draft->first->span.start};
}

void s2x_warn(s2x_context *context, const char *code, s2x_place place, const char *format, ...)
    S2X_PRINTF(4);
s2x_status s2x_fail(s2x_context *context, const char *format, ...) S2X_PRINTF(2);
s2x_status s2x_fail_file(s2x_context *context, uint32_t offset, const char *format, ...)
    S2X_PRINTF(3);
s2x_status s2x_reject(s2x_context *context, const s2x_value *value, const char *format, ...)
    S2X_PRINTF(3);

#endif
