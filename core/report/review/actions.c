/* What the review page says of each action: what it writes and how, why it waits for others, and
 * what became of its source. */
#include "report/review/review.h"

typedef struct action_writer {
    s2x_context *context;
    s2x_buffer *out;
    s2x_text *outputs;      /* by action */
    uint32_t *text_numbers; /* by file */
    uint32_t *listed_for;   /* by action: the last action that listed it as a need, from 1 */
    stretch_list stretches;
} action_writer;

/* ---- What it writes ------------------------------------------------------------------------- */

static const char *mode_of_incremental(const s2x_action *action) {
    const s2x_setting *strategy =
        s2x_find_setting(action->settings, S2X_SETTING_INCREMENTAL_STRATEGY);
    if (strategy && s2x_text_is(strategy->value, "insert_overwrite")) {
        return "replace partitions";
    }
    bool merges = s2x_find_setting(action->settings, S2X_SETTING_UNIQUE_KEY);
    if (!s2x_span_empty(action->rework->clearing) ||
        s2x_find_setting(action->settings, S2X_SETTING_DELETE_WHERE)) {
        return merges ? "delete and merge" : "delete and append";
    }
    return merges ? "merge" : "append";
}

static const char *mode_of_mention(const s2x_mention *mention) {
    static const char *const by_kind[] = {
        [S2X_STATEMENT_INSERT] = "append",     [S2X_STATEMENT_MERGE] = "merge",
        [S2X_STATEMENT_UPDATE] = "update",     [S2X_STATEMENT_DELETE] = "delete",
        [S2X_STATEMENT_TRUNCATE] = "truncate", [S2X_STATEMENT_LOAD] = "load",
        [S2X_STATEMENT_ALTER] = "alter",       [S2X_STATEMENT_DROP] = "drop"};
    const s2x_statement *statement = mention->statement;
    if (mention->role == S2X_ROLE_CREATE) {
        return statement->flags & S2X_STATEMENT_OR_REPLACE ? "replace" : "create";
    }
    const char *mode = statement->kind < S2X_COUNT(by_kind) ? by_kind[statement->kind] : NULL;
    return mode ? mode : "alter";
}

static json_t *describe_write(s2x_context *context, const s2x_mention *mention, const char *mode) {
    const s2x_name *name = mention->object ? &mention->object->name : &mention->name;
    return json_pack("[o s]", report_string(context, s2x_name_string(context, name)), mode);
}

static json_t *describe_writes(s2x_context *context, const s2x_action *action) {
    if (action->type != S2X_ACTION_OPERATION) {
        const char *mode = action->type == S2X_ACTION_INCREMENTAL   ? mode_of_incremental(action)
                           : action->type == S2X_ACTION_DECLARATION ? ""
                           : action->type == S2X_ACTION_ASSERTION   ? "check"
                                                                    : "replace";
        return action->target ? json_pack("[o]", describe_write(context, action->target, mode))
                              : json_array();
    }
    json_t *writes = json_array();
    for (const s2x_mention *mention = NULL; (mention = s2x_next_mention(action, mention));) {
        if (mention->object && s2x_mention_changes(mention) &&
            !(mention->statement->flags & S2X_STATEMENT_DEFERRED)) {
            json_array_append_new(writes,
                                  describe_write(context, mention, mode_of_mention(mention)));
        }
    }
    return writes;
}

static json_t *describe_schedule(s2x_context *context, const s2x_action *action) {
    const s2x_sql_task *task = action->file ? action->file->task : NULL;
    if (!task || !task->schedule) {
        return json_string("");
    }
    const char *zone = task->time_zone ? s2x_format(context, " (%s)", task->time_zone) : "";
    return report_string(context, s2x_format(context, "%s%s", task->schedule, zone));
}

/* ---- Why it waits --------------------------------------------------------------------------- */

static void add_need(action_writer *writer, json_t *needs, const s2x_action *action,
                     s2x_reason reason, bool by_reference) {
    uint32_t *listed_for = &writer->listed_for[reason.needed->index];
    if (reason.needed == action || *listed_for == action->index + 1) {
        return;
    }
    *listed_for = action->index + 1;
    s2x_context *context = writer->context;
    const char *words = by_reference ? s2x_format(context, "it refers to %s",
                                                  s2x_name_string(context, &reason.object->name))
                                     : s2x_reason_string(context, reason);
    json_array_append_new(
        needs, json_pack("[I o]", (json_int_t)reason.needed->index, report_string(context, words)));
}

static json_t *describe_needs(action_writer *writer, const s2x_action *action) {
    json_t *needs = json_array();
    for (uint32_t index = 0; index < action->need_count; index++) {
        add_need(writer, needs, action, s2x_find_reason(action, index), false);
    }
    for (const s2x_mention *mention = NULL; (mention = s2x_next_mention(action, mention));) {
        if (mention->binding == S2X_BINDING_REFERENCE && mention->object &&
            mention->object->owner) {
            s2x_reason reason = {mention->object->owner, mention->object, S2X_REASON_READS};
            add_need(writer, needs, action, reason, true);
        }
    }
    return needs;
}

static json_t *describe_risks(s2x_context *context, const s2x_action *action) {
    json_t *risks = json_array();
    for (const s2x_trial_risk *risk = action->trial_risks; risk; risk = risk->next) {
        const char *name = risk->object ? s2x_name_string(context, &risk->object->name) : "";
        uint32_t offset = position_original_offset(action->file, risk->offset);
        s2x_position place = position_locate(context, action->file, risk->offset);
        json_array_append_new(risks, json_pack("[o b o I I]", report_string(context, name),
                                               risk->only_reads != 0,
                                               report_string(context, risk->description),
                                               (json_int_t)offset, (json_int_t)place.line));
    }
    return risks;
}

/* ---- Its source and its output -------------------------------------------------------------- */

static json_t *describe_stretches(action_writer *writer, const s2x_action *action) {
    review_find_stretches(writer->context, action, writer->outputs[action->index],
                          &writer->stretches);
    json_t *rows = json_array();
    for (uint32_t index = 0; index < writer->stretches.count; index++) {
        const s2x_passage *stretch = &writer->stretches.items[index];
        json_array_append_new(
            rows, json_pack("[I I I I I]", (json_int_t)stretch->source.start,
                            (json_int_t)stretch->source.end, (json_int_t)stretch->output.start,
                            (json_int_t)stretch->output.end, (json_int_t)stretch->kind));
    }
    return rows;
}

/* NULL for a declaration, which comes from no file. */
static json_t *describe_source(const action_writer *writer, const s2x_action *action) {
    const s2x_file *file = action->file;
    if (!file) {
        return NULL;
    }
    s2x_context *context = writer->context;
    s2x_span extent = review_saved_extent(action);
    s2x_position start = position_locate(context, file, action->first->span.start);
    return json_pack("{s:o, s:o, s:I, s:I, s:I, s:I}", "path", report_string(context, file->path),
                     "variant", report_string(context, file->task->variant), "line",
                     (json_int_t)start.line, "text", (json_int_t)writer->text_numbers[file->index],
                     "start", (json_int_t)extent.start, "end", (json_int_t)extent.end);
}

static json_t *describe_absorbed(const action_writer *writer, const s2x_action *action) {
    json_t *sources = json_array();
    for (const s2x_action *other = action->rework->absorbed; other; other = other->next) {
        json_array_append_new(sources, describe_source(writer, other));
    }
    return sources;
}

static json_t *describe_action(action_writer *writer, const s2x_action *action) {
    s2x_context *context = writer->context;
    s2x_text written = writer->outputs[action->index];
    return json_pack(
        "{s:o, s:s, s:o, s:b, s:o*, s:o, s:o, s:o*, s:o, s:o, s:o, s:o, s:o}", "name",
        report_string(context, action->name), "type", s2x_action_type_name(action->type), "label",
        report_string(context, action->label), "disabled", action->flags & S2X_ACTION_DISABLED,
        "source", describe_source(writer, action), "absorbed", describe_absorbed(writer, action),
        "outputPath", report_string(context, output_path_of(result_of(context), action)), "output",
        written.data ? report_string(context, written.data) : NULL, "stretches",
        describe_stretches(writer, action), "writes", describe_writes(context, action), "schedule",
        describe_schedule(context, action), "needs", describe_needs(writer, action), "risks",
        describe_risks(context, action));
}

static void find_outputs(action_writer *writer) {
    const s2x_result *result = result_of(writer->context);
    for (uint32_t index = 0; index < result->destination.outputs.count; index++) {
        const output *item = &result->destination.outputs.items[index];
        const char *path = item->action ? output_path_of(result, item->action) : NULL;
        if (path && item->content && !strcmp(path, item->path)) {
            writer->outputs[item->action->index] = (s2x_text){item->content, item->size};
        }
    }
}

/* The tasks of one file follow each other, and share one text. */
static void add_texts(action_writer *writer) {
    const s2x_run *run = writer->context->run;
    s2x_text last = {0};
    for (uint32_t index = 0, count = 0; index < run->file_count; index++) {
        const s2x_file *file = run->files[index];
        if (!file->statements) {
            continue;
        }
        if (file->original.data != last.data && !(count && s2x_text_equal(file->original, last))) {
            review_add_row(writer->out, report_string(writer->context, file->original.data));
            count++;
        }
        last = file->original;
        writer->text_numbers[file->index] = count - 1;
    }
}

void review_add_actions(s2x_buffer *out) {
    s2x_context *context = out->context;
    const s2x_run *run = context->run;
    action_writer writer = {.context = context,
                            .out = out,
                            .outputs = S2X_SCRATCH(context, s2x_text, run->action_count),
                            .text_numbers = S2X_SCRATCH(context, uint32_t, run->file_count),
                            .listed_for = S2X_SCRATCH(context, uint32_t, run->action_count)};
    find_outputs(&writer);
    s2x_append(out, ",\n\"texts\": [");
    add_texts(&writer);
    s2x_append(out, "],\n\"actions\": [");
    for (uint32_t index = 0; index < run->action_count; index++) {
        review_add_row(out, describe_action(&writer, run->actions[index]));
    }
    s2x_append(out, "]");
}
