/* The table of host.h, with those of its functions that have no other home. */
#include "base/files.h"
#include "output/manifest.h"
#include "run/run.h"

static const s2x_value *option(s2x_context *context, const char *name) {
    return s2x_session_get(result_of(context)->session, name);
}

static const char *read_text(s2x_context *context, const char *path, s2x_text *text) {
    return file_read_text(context, path, LARGEST_FILE, text);
}

static s2x_tokens lex(s2x_context *context, s2x_text text, s2x_span span, uint32_t keep_comments) {
    s2x_tokens tokens = step_lex(context, text, span);
    if (keep_comments) {
        return tokens;
    }
    uint32_t kept = 0;
    for (uint32_t index = 0; index <= tokens.count; index++) {
        tokens.items[kept] = tokens.items[index];
        kept += tokens.items[index].kind != S2X_TOKEN_COMMENT;
    }
    return (s2x_tokens){tokens.items, kept - 1};
}

/* The flag that gave a value or one of its items, or NULL. */
static const char *flag_of(const s2x_session *session, const s2x_value *value) {
    for (uint32_t index = 0; index < session->options.count; index++) {
        const known_option *known = session->options.items[index];
        const s2x_value *item = known->value ? known->value->items : NULL;
        while (item && item != value) {
            item = item->next;
        }
        if (item || known->value == value) {
            const s2x_option *row = known->info.option;
            return row->flag ? row->flag : row->name;
        }
    }
    return NULL;
}

static s2x_status reject(s2x_context *context, const s2x_value *value, const char *message) {
    const char *flag = value && !value->source ? flag_of(result_of(context)->session, value) : NULL;
    return flag ? fail(context, "--%s: %s", flag, message) : fail_at(context, value, "%s", message);
}

static s2x_status report_progress(s2x_context *context, uint32_t done, uint32_t total) {
    if (worker_of(context) != &result_of(context)->main) {
        return step_fail(context, "it called report_progress off the main thread");
    }
    return pool_report_progress(context, done, total);
}

static void add_figure(s2x_context *context, const char *key, const char *label, uint64_t value) {
    s2x_result *result = result_of(context);
    if (worker_of(context) != &result->main) {
        step_fail(context, "it called add_figure off the main thread");
        return;
    }
    s2x_figure figure = {keep_string(context, key), keep_string(context, label), value};
    LASTING_PUSH(context, result->figures) = figure;
}

const s2x_host host_table = {
    .size = sizeof(s2x_host),
    .abi_major = S2X_ABI_MAJOR,
    .abi_minor = S2X_ABI_MINOR,
    .allocate = actor_allocate,
    .grow = actor_grow,
    .option = option,
    .read_text = read_text,
    .lex = lex,
    .locate = position_locate,
    .warn = findings_warn,
    .fail_file = parse_refuse_file,
    .reject = reject,
    .fail = step_fail,
    .add_figure = add_figure,
    .report_progress = report_progress,
    .warned_places = findings_list_places,
    .add_statement = statements_add,
    .add_mention = records_add_mention,
    .add_action = actions_add,
    .add_setting = records_add_setting,
    .add_edit = records_add_edit,
    .add_object = records_add_object,
    .add_block = records_add_block,
    .add_flow = records_add_flow,
    .add_column = records_add_column,
    .begin_trial = claims_begin_trial,
    .demote = actions_demote,
    .split = regroup_split,
    .retract = regroup_retract,
    .absorb = regroup_absorb,
    .change_rework = actions_change_rework,
    .list_generated = manifest_list_paths,
    .run_tasks = pool_run,
    .run_replaced = step_run_replaced,
    .write = output_write,
    .add_task = tasks_add,
    .copy_task = tasks_copy,
    .add_task_setting = records_add_task_setting,
    .add_predecessor = records_add_predecessor,
    .passes_filters = tasks_passes_filters,
    .read_task = decode_task,
    .walk_folder = walk_folder,
    .read_data = data_read,
    .parse_json = data_parse_json,
    .add_value = records_add_value,
    .add_document = position_add_document,
    .rewrite = rewrite_file,
    .trace = position_trace,
    .parse = dialect_parse,
    .describe_table = dialect_describe_table,
    .describe_mention = dialect_describe_mention,
    .describe_query = dialect_describe_query,
    .describe_column = dialect_describe_column,
    .add_storage_use = records_add_storage_use,
    .forgo = step_forgo,
    .is_forgone = step_is_forgone,
};
