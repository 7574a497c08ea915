/* An incremental writes every column of its existing target, matched by name. INSERT and MERGE
 * are equal to one only if they do too. */
#include "strategies/strategy.h"

s2x_action *begin_incremental(s2x_context *context, const s2x_action *draft) {
    const strategy_options *options = context->state;
    s2x_action *trial = context->host->begin_trial(context, draft, draft);
    s2x_use_query_as_body(trial);
    trial->type = S2X_ACTION_INCREMENTAL;
    trial->target = s2x_main_statement(trial)->target;
    trial->flags |= options->protect ? S2X_ACTION_PROTECTED : 0;
    return trial;
}

/* The first of `names` that `others` lacks; empty if there is none. */
static s2x_text find_absent(s2x_context *context, const name_list *names, const name_list *others) {
    s2x_map present = {.folded = true};
    for (uint32_t index = 0; index < others->count; index++) {
        *s2x_map_slot(context, &present, others->items[index]) = &present;
    }
    for (uint32_t index = 0; index < names->count; index++) {
        if (!s2x_map_get(&present, names->items[index])) {
            return names->items[index];
        }
    }
    return (s2x_text){0};
}

static const char *compare_columns(s2x_context *context, const name_list *defined,
                                   const name_list *written, bool in_order) {
    for (uint32_t index = 0; in_order && index < defined->count && index < written->count;
         index++) {
        if (!s2x_text_equal_folded(defined->items[index], written->items[index])) {
            return s2x_format(context, "by position it writes %.*s into the column %.*s",
                              S2X_TEXT_ARGUMENTS(written->items[index]),
                              S2X_TEXT_ARGUMENTS(defined->items[index]));
        }
    }
    s2x_text absent = find_absent(context, defined, written);
    if (absent.size) {
        return s2x_format(context, "it does not write the column %.*s", S2X_TEXT_ARGUMENTS(absent));
    }
    absent = find_absent(context, written, defined);
    return absent.size ? s2x_format(context, "it writes %.*s, which is no column",
                                    S2X_TEXT_ARGUMENTS(absent))
                       : NULL;
}

column_verdict check_target_columns(s2x_context *context, const s2x_action *action,
                                    const name_list *written, bool in_order, const char **reason) {
    const s2x_table *target = context->host->describe_table(context, action->target->object);
    if (target->conflict) {
        *reason = s2x_format(context, "the columns of its target change at %s:%u",
                             target->conflict->action->file->path, target->conflict->line);
        return COLUMNS_REFUSED;
    }
    if (!(target->flags & S2X_TABLE_COMPLETE)) {
        return COLUMNS_UNKNOWN;
    }
    name_list defined = {0};
    for (uint32_t index = 0; index < target->columns.count; index++) {
        S2X_PUSH(context, defined) = target->columns.items[index]->name;
    }
    const char *difference = compare_columns(context, &defined, written, in_order);
    if (!difference) {
        return target->flags & S2X_TABLE_UNSURE ? COLUMNS_UNKNOWN : COLUMNS_PROVED;
    }
    *reason = s2x_format(context, "%s of the table defined at %s:%u", difference,
                         target->source->action->file->path, target->source->line);
    return COLUMNS_REFUSED;
}

static bool fits_column(s2x_text literal, const s2x_field *column) {
    static const char *const integer_supertypes[] = {"NUMERIC", "BIGNUMERIC", "FLOAT64"};
    for (size_t index = 0; index < S2X_COUNT(integer_supertypes); index++) {
        if (s2x_text_is(literal, "INT64") &&
            strcmp(column->base_type, integer_supertypes[index]) == 0) {
            return true;
        }
    }
    if (s2x_text_is(literal, "ARRAY<INT64>")) {
        return column->element && strcmp(column->element->base_type, "INT64") == 0;
    }
    return s2x_text_is(literal, column->base_type);
}

const char *check_literals(const s2x_action *action, const name_list *written, cursor query) {
    s2x_context *context = query.context;
    s2x_field_list columns =
        context->host->describe_table(context, action->target->object)->columns;
    s2x_map types = {.folded = true};
    for (uint32_t index = 0; index < columns.count; index++) {
        *s2x_map_slot(context, &types, columns.items[index]->name) = (void *)columns.items[index];
    }
    name_list literals = {0};
    outputs_read_literals(query, &literals);
    for (uint32_t index = 0; index < literals.count && index < written->count; index++) {
        const s2x_field *column = s2x_map_get(&types, written->items[index]);
        s2x_text literal = literals.items[index];
        if (column && column->type.size && literal.size && !fits_column(literal, column)) {
            return s2x_format(
                context, "its literal for %.*s would become %.*s, and the column is %.*s; CAST it",
                S2X_TEXT_ARGUMENTS(written->items[index]), S2X_TEXT_ARGUMENTS(literal),
                S2X_TEXT_ARGUMENTS(column->type));
        }
    }
    return NULL;
}
