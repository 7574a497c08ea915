/* Counts what a run did, and what it leaves for a person. */
#include "report/report.h"

/* Worst first: errors, then what keeps the project from running, then what may give wrong data
 * with no error. Among equals, what touches the most files. */
static int compare_causes(const void *left, const void *right) {
    const s2x_cause *one = left;
    const s2x_cause *other = right;
    int order = S2X_COMPARE(other->code->severity, one->code->severity);
    order = order ? order : S2X_COMPARE(other->code->denies_readiness, one->code->denies_readiness);
    order = order ? order : S2X_COMPARE(other->code->harms_silently, one->code->harms_silently);
    order = order ? order : S2X_COMPARE(other->files, one->files);
    return order ? order : strcmp(one->code->name, other->code->name);
}

typedef struct cause_tally {
    s2x_cause cause;
    bool *has_file; /* for each of the run's files */
} cause_tally;

/* A warning counts for the task that it is about, also when it points into an included file or an
 * export that many tasks share. */
static void tally_finding(s2x_context *context, s2x_map *tallies, const finding *raised) {
    void **held = s2x_map_slot(context, tallies, s2x_text_from(raised->code->name));
    cause_tally *own = *held;
    if (!own) {
        own = *held = S2X_SCRATCH(context, cause_tally, 1);
        own->cause.code = raised->code;
        own->has_file = S2X_SCRATCH(context, bool, context->run->file_count);
    }
    own->cause.warnings += !raised->is_repeat;
    const s2x_file *file = raised->place.file;
    if (file && !own->has_file[file->index]) {
        own->has_file[file->index] = true;
        own->cause.files++;
    }
}

static uint64_t count_files_needing_attention(s2x_context *context) {
    const s2x_result *result = result_of(context);
    bool *is_warned_of = S2X_SCRATCH(context, bool, result->run.file_count);
    for (uint32_t index = 0; index < result->findings.count; index++) {
        const finding *raised = result->findings.items[index];
        if (raised->place.file && raised->code->severity > S2X_SEVERITY_NOTE) {
            is_warned_of[raised->place.file->index] = true;
        }
    }
    uint64_t count = 0;
    for (uint32_t index = 0; index < result->run.file_count; index++) {
        count += is_warned_of[index] || source_of(result->run.files[index])->failure;
    }
    return count;
}

void totals_find_causes(s2x_context *context) {
    s2x_result *result = result_of(context);
    s2x_map tallies = {0};
    for (uint32_t index = 0; index < result->findings.count; index++) {
        tally_finding(context, &tallies, result->findings.items[index]);
    }
    for (uint32_t index = 0; index < result->session->codes.count; index++) {
        const char *name = result->session->codes.items[index]->name;
        const cause_tally *own = s2x_map_get(&tallies, s2x_text_from(name));
        if (own) {
            LASTING_PUSH(context, result->causes) = own->cause;
        }
    }
    S2X_SORT(result->causes, compare_causes);
    result->totals.files_needing_attention = count_files_needing_attention(context);
}

/* A table of a known dataset that is read, and that nothing here creates or declares. */
bool totals_is_unresolved(const s2x_object *object) {
    if (object->kind != S2X_OBJECT_TABLE || object->owner || !object->name.dataset.size) {
        return false;
    }
    bool read = false;
    for (const s2x_mention *mention = object->mentions; mention;
         mention = mention->next_of_object) {
        if (mention->role == S2X_ROLE_CREATE) {
            return false;
        }
        read |= mention->role == S2X_ROLE_READ &&
                !(mention->flags & (S2X_MENTION_GUESSED | S2X_MENTION_METADATA));
    }
    return read;
}

static void count_action(s2x_totals *totals, const s2x_action *action) {
    if (action->type < S2X_COUNT(totals->actions_by_type)) {
        totals->actions_by_type[action->type]++;
    }
    for (const s2x_mention *mention = NULL; (mention = s2x_next_mention(action, mention));) {
        totals->refs_rewritten += mention->binding == S2X_BINDING_REFERENCE;
    }
}

const s2x_totals *totals_complete(s2x_result *result) {
    s2x_totals *totals = &result->totals;
    const s2x_run *run = &result->run;
    if (result->totals_complete) {
        return totals;
    }
    result->totals_complete = true;

    totals->files_failed = result->failures.count;
    totals->actions = run->action_count;
    totals->warnings = result->warnings.count;
    for (uint32_t index = 0; index < run->file_count; index++) {
        totals->files_read += !(run->files[index]->task->flags & S2X_TASK_CATALOG_ONLY);
        totals->input_bytes += source_of(run->files[index])->size;
        totals->statements += source_of(run->files[index])->statement_count;
    }
    for (uint32_t index = 0; index < run->action_count; index++) {
        count_action(totals, run->actions[index]);
    }
    for (uint32_t index = 0; index < run->object_count; index++) {
        totals->refs_unresolved += totals_is_unresolved(run->objects[index]);
    }
    return totals;
}
