/* bigquery.unrepeatable: finds the columns that two runs of the same SQL on the same data fill
 * differently, so that a comparison can leave them out. Their values come from the time of day or
 * from chance, directly or through other tables.
 *
 * It runs the column analysis, in which a call of RAND() reads a column of a made-up table, and
 * then follows the flows from that table. The time of day gets an analysis of its own, because
 * DATE(...) removes the time of day from a value, but not chance. */
#include "lineage/analysis.h"
#include "stages.h"

static const s2x_object made_up_table = {.kind = S2X_OBJECT_TABLE};

/* ---- During the analysis -------------------------------------------------------------------- */

/* The usual spelling of a function that gives this kind of noise, or NULL. */
static const char *find_noisy_function(noise_kind noise, s2x_text name) {
    static const char *const functions[][4] = {
        [NOISE_TIME_OF_DAY] = {"CURRENT_TIMESTAMP", "CURRENT_DATETIME", "CURRENT_TIME"},
        [NOISE_CHANCE] = {"RAND", "GENERATE_UUID"},
    };
    const char *const *candidate = functions[noise];
    while (*candidate && !s2x_text_is(name, *candidate)) {
        candidate++;
    }
    return *candidate;
}

/* DAY, WEEK(MONDAY) and so on. */
static bool is_day_or_longer(const analysis *state, const s2x_node *part) {
    static const char *const parts[] = {"DATE", "DAY",     "DAYOFWEEK", "DAYOFYEAR",
                                        "WEEK", "ISOWEEK", "MONTH",     "QUARTER",
                                        "YEAR", "ISOYEAR", NULL};
    return part && s2x_text_is_one_of(cursor_token_text(&state->at, part->tokens.first), parts);
}

/* '%Y-%m-%d', but not '%F %H'. */
static bool formats_only_date(const analysis *state, const s2x_node *format) {
    if (!format || state->at.tokens[format->tokens.first].kind != S2X_TOKEN_STRING ||
        format->tokens.end != format->tokens.first + 1) {
        return false;
    }
    s2x_text text = cursor_token_text(&state->at, format->tokens.first);
    for (size_t index = 0; index + 1 < text.size; index++) {
        if (text.data[index] == '%' && !strchr("AaBbCDdeFGghjmQUuVWwxYy%", text.data[++index])) {
            return false;
        }
    }
    return true;
}

static bool keeps_only_date(const analysis *state, s2x_text name, const s2x_node *call) {
    const s2x_node *first = call->children->next;
    if (s2x_text_is_one_of(name, S2X_WORDS("CAST", "SAFE_CAST"))) {
        return is_day_or_longer(state, s2x_node_child(call, S2X_NODE_TYPE));
    }
    if (s2x_text_is_one_of(name, S2X_WORDS("TIMESTAMP_TRUNC", "DATETIME_TRUNC", "DATE_TRUNC"))) {
        return is_day_or_longer(state, first ? first->next : NULL);
    }
    if (s2x_text_is(name, "EXTRACT")) {
        s2x_node part = {.tokens = {call->children->tokens.end + 1, call->tokens.end}};
        return is_day_or_longer(state, &part);
    }
    if (s2x_text_is_one_of(name, S2X_WORDS("FORMAT_TIMESTAMP", "FORMAT_DATETIME", "FORMAT_DATE"))) {
        return formats_only_date(state, first);
    }
    return s2x_text_is(name, "DATE");
}

origin *trace_noise(analysis *state, s2x_text name, const s2x_node *call, origin *value) {
    const char *function = find_noisy_function(state->goal.noise, name);
    if (function) {
        origin *source = origin_new(&state->work, ORIGIN_COLUMN);
        source->table = &made_up_table;
        source->name = s2x_text_from(function);
        return source;
    }
    bool removes_noise =
        state->goal.noise == NOISE_TIME_OF_DAY && call && keeps_only_date(state, name, call);
    return removes_noise ? state->work.constant : value;
}

/* ---- Following the flows -------------------------------------------------------------------- */

typedef struct noisy_column {
    const s2x_object *table;
    s2x_text name;
    s2x_text function;
    const s2x_object *through; /* the table that it has the noise from; NULL if it is the first */
    s2x_statement *statement;  /* that writes it */
} noisy_column;

typedef S2X_ARRAY(noisy_column) noisy_column_list;

typedef struct noise_search {
    s2x_context *context;
    s2x_map readers;         /* by column: the columns that its values flow into, as a list */
    s2x_map reached;         /* by column, in the analysis in hand */
    noisy_column_list found; /* in that analysis */
    s2x_map reported;        /* by column, in either */
} noise_search;

static s2x_text column_key(s2x_context *context, const s2x_object *table, s2x_text column) {
    return s2x_text_from(s2x_format(context, "%u.%.*s", table->index, S2X_TEXT_ARGUMENTS(column)));
}

static void reach(noise_search *search, noisy_column column) {
    s2x_text key = column_key(search->context, column.table, column.name);
    if (s2x_map_add(search->context, &search->reached, key)) {
        S2X_PUSH(search->context, search->found) = column;
    }
}

/* A filter only picks rows. A column that may or may not be the source is still compared, since a
 * false alarm is better than a proof that leaves too much out. */
static void index_flows(noise_search *search, s2x_statement *statement) {
    s2x_context *context = search->context;
    for (const s2x_flow *flow = statement->lineage->flows; flow; flow = flow->next) {
        if (flow->kind > S2X_FLOW_INDIRECT || !flow->table || !flow->source_table ||
            s2x_text_equal(flow->column, all_columns())) {
            continue;
        }
        noisy_column column = {flow->table, flow->column, flow->source_column, NULL, statement};
        if (flow->source_table == &made_up_table) {
            reach(search, column);
            continue;
        }
        void **slot = s2x_map_slot(context, &search->readers,
                                   column_key(context, flow->source_table, flow->source_column));
        noisy_column_list *readers = *slot =
            *slot ? *slot : S2X_SCRATCH(context, noisy_column_list, 1);
        S2X_PUSH(context, *readers) = column;
    }
}

/* loaded_at TIMESTAMP DEFAULT CURRENT_TIMESTAMP() */
static void reach_default(noise_search *search, noise_kind noise, const s2x_object *table,
                          const s2x_field *column, const s2x_property *value) {
    if (noise == NOISE_TIME_OF_DAY && strcmp(column->base_type, "DATE") == 0) {
        return;
    }
    const s2x_action *action = value->source->action;
    for (cursor at = cursor_for_span(search->context, action->file, value->span); !at_end(&at);
         at.index++) {
        const char *function = find_noisy_function(noise, cursor_token_text(&at, at.index));
        if (function) {
            reach(search, (noisy_column){table, column->name, s2x_text_from(function), NULL,
                                         (s2x_statement *)value->source});
        }
    }
}

static void reach_defaults(noise_search *search, noise_kind noise, const s2x_object *table) {
    s2x_field_list columns = search->context->host->describe_table(search->context, table)->columns;
    for (uint32_t index = 0; index < columns.count; index++) {
        for (const s2x_property *property = columns.items[index]->properties; property;
             property = property->next) {
            if (property->key == S2X_PROPERTY_DEFAULT && property->source->action) {
                reach_default(search, noise, table, columns.items[index], property);
            }
        }
    }
}

static void trace_unit(s2x_context *context, const unit *next, void *noise) {
    analyse_unit(context, next,
                 (analysis_goal){.flows = !next->exported, .noise = *(noise_kind *)noise});
}

/* These flows are no lineage, so each statement gets back the lineage that it had. */
static s2x_status analyse_for_noise(noise_search *search, noise_kind noise) {
    s2x_context *context = search->context;
    S2X_ARRAY(s2x_statement *) statements = {0};
    S2X_ARRAY(s2x_lineage *) saved = {0};
    for (uint32_t index = 0; index < context->run->file_count; index++) {
        for (s2x_statement *statement = context->run->files[index]->statements; statement;
             statement = statement->next) {
            S2X_PUSH(context, statements) = statement;
            S2X_PUSH(context, saved) = statement->lineage;
            statement->lineage = NULL;
        }
    }
    analysis_plan plan = plan_make(context);
    s2x_status status = plan_analyse(context, plan.units, plan.unit_count, trace_unit, &noise);
    for (uint32_t index = 0; index < statements.count; index++) {
        if (statements.items[index]->lineage) {
            index_flows(search, statements.items[index]);
        }
        statements.items[index]->lineage = saved.items[index];
    }
    return status;
}

/* Whether a rule has a say: on the table, as `skip`, or on this column, as `keep` or `ignore`. */
static bool is_settled_by_rules(const s2x_action *owner, s2x_text column) {
    bool skipped = owner->type == S2X_ACTION_VIEW;
    for (const s2x_setting *setting = s2x_find_setting(owner->settings, S2X_SETTING_CUSTOM);
         setting; setting = s2x_next_setting(setting)) {
        s2x_text name = setting->name;
        if ((s2x_text_is(name, "compare.keep") || s2x_text_is(name, "compare.ignore")) &&
            s2x_text_equal_folded(setting->value, column)) {
            return true;
        }
        skipped =
            s2x_text_is(name, "compare.skip") || (skipped && !s2x_text_is(name, "compare.include"));
    }
    return skipped;
}

static void report_column(noise_search *search, noisy_column column) {
    s2x_context *context = search->context;
    s2x_action *owner = column.table->owner;
    if (!owner || !owner->file || !column.statement->action ||
        is_settled_by_rules(owner, column.name) ||
        !s2x_map_add(context, &search->reported, column_key(context, column.table, column.name))) {
        return;
    }
    s2x_add_setting(context, owner, S2X_SETTING_CUSTOM, S2X_FORM_TEXT,
                    s2x_text_from("compare.unrepeatable"), column.name);
    s2x_warn(context, "COLUMN_NOT_COMPARED",
             s2x_at(column.statement->action->file, column.statement->span.start),
             "%s.%.*s is left out of the comparison, since its value comes from %.*s()%s%s",
             s2x_name_string(context, &column.table->name), S2X_TEXT_ARGUMENTS(column.name),
             S2X_TEXT_ARGUMENTS(column.function), column.through ? " through " : "",
             column.through ? s2x_name_string(context, &column.through->name) : "");
}

static s2x_status find_noise(noise_search *search, noise_kind noise) {
    const s2x_run *run = search->context->run;
    search->readers = search->reached = (s2x_map){.folded = true};
    search->found.count = 0;
    s2x_status status = analyse_for_noise(search, noise);
    for (uint32_t index = 0; index < run->object_count; index++) {
        const s2x_object *object = run->objects[index];
        if (object->kind == S2X_OBJECT_TABLE && (object->flags & S2X_OBJECT_CREATED)) {
            reach_defaults(search, noise, object);
        }
    }
    for (uint32_t next = 0; next < search->found.count; next++) {
        noisy_column source = search->found.items[next];
        const noisy_column_list *readers =
            s2x_map_get(&search->readers, column_key(search->context, source.table, source.name));
        for (uint32_t index = 0; readers && index < readers->count; index++) {
            noisy_column reader = readers->items[index];
            reader.function = source.function;
            reader.through = source.table;
            reach(search, reader);
        }
        report_column(search, source);
    }
    return status;
}

static s2x_status find_unrepeatable_columns(s2x_context *context) {
    noise_search search = {.context = context, .reported = {.folded = true}};
    s2x_status status = find_noise(&search, NOISE_TIME_OF_DAY);
    return status == S2X_OK ? find_noise(&search, NOISE_CHANCE) : status;
}

static s2x_status start_if_comparing(s2x_context *context) {
    return s2x_option_on(context, "compare") ? S2X_OK : S2X_DECLINED;
}

static const s2x_code codes[] = {
    {.name = "COLUMN_NOT_COMPARED",
     .severity = S2X_SEVERITY_NOTE,
     .title = "column that differs from run to run",
     .meaning = "The column's value comes from the time of day, RAND() or GENERATE_UUID(), here or "
                "in a table that it is built from. Two correct runs give it different values, so "
                "`--compare` checks its type and not its values.",
     .example = "-- with --compare\nCREATE OR REPLACE TABLE sales.t AS SELECT id, "
                "CURRENT_TIMESTAMP() AS loaded_at FROM raw.orders;",
     .remedy = "Nothing. To compare it anyway, list it under `keep` in `compare-rules`."},
    {0},
};

const s2x_stage unrepeatable_stage = {
    .name = "bigquery.unrepeatable",
    .summary = "Finds the columns whose values come from the time of day or from chance",
    .kind = S2X_STAGE_PASS,
    .codes = codes,
    .needs = "schedule owners",
    .start = start_if_comparing,
    .run = find_unrepeatable_columns,
};
