/* A pass: reports each statement that writes to one dataset from another that it must not read.
 *
 *     sql2sqlx ... --layers-forbid marts:raw --fail-on LAYERS_VIOLATION
 */
#include <sql2sqlx/kit.h>

/* The state is the set of forbidden "writer:read" pairs. */
static s2x_status start(s2x_context *context) {
    s2x_map *forbidden = context->state = S2X_NEW(context, s2x_map, 1);
    forbidden->lifetime = S2X_LIFETIME_RUN;
    for (const s2x_value *pair = s2x_option_items(context, "layers-forbid"); pair;
         pair = pair->next) {
        if (!strchr(pair->text, ':') || strchr(pair->text, ' ')) {
            return s2x_reject(context, pair, "expected two datasets such as marts:raw, not '%s'",
                              pair->text);
        }
        *s2x_map_slot(context, forbidden, s2x_text_from(pair->text)) = forbidden;
    }
    return forbidden->count ? S2X_OK : S2X_DECLINED;
}

static void check_statement(s2x_context *context, const s2x_statement *statement) {
    const s2x_name *written = &statement->target->object->name;
    for (const s2x_mention *mention = statement->mentions; mention; mention = mention->next) {
        if (mention->role != S2X_ROLE_READ || !mention->object) {
            continue;
        }
        const s2x_name *read = &mention->object->name;
        const char *pair = s2x_format(context, "%.*s:%.*s", S2X_TEXT_ARGUMENTS(written->dataset),
                                      S2X_TEXT_ARGUMENTS(read->dataset));
        if (s2x_map_get(context->state, s2x_text_from(pair))) {
            s2x_warn(context, "LAYERS_VIOLATION",
                     s2x_at(statement->action->file, mention->span.start), "%s may not read %s",
                     s2x_name_string(context, written), s2x_name_string(context, read));
        }
    }
}

static s2x_status run(s2x_context *context) {
    for (uint32_t index = 0; index < context->run->file_count; index++) {
        for (const s2x_statement *statement = context->run->files[index]->statements; statement;
             statement = statement->next) {
            if (statement->target && statement->target->object) {
                check_statement(context, statement);
            }
        }
    }
    return S2X_OK;
}

static const s2x_option options[] = {
    {.name = "layers-forbid",
     .type = S2X_OPTION_LIST,
     .flags = S2X_OPTION_COMMAS,
     .value_name = "DATASET:DATASET",
     .group = "Layers",
     .help = "Tables of the first dataset may not read those of the second"},
    {0},
};

static const s2x_code codes[] = {
    {.name = "LAYERS_VIOLATION",
     .severity = S2X_SEVERITY_ERROR,
     .title = "read across layers",
     .meaning = "A statement reads a dataset that `layers-forbid` keeps from the one it writes.",
     .example = "CREATE TABLE marts.sales AS SELECT * FROM raw.orders",
     .remedy = "Read the table through the layer in between."},
    {0},
};

static const s2x_stage check = {
    .name = "layers.check",
    .summary = "Reports reads that skip a layer",
    .kind = S2X_STAGE_PASS,
    .options = options,
    .codes = codes,
    .needs = "objects",
    .start = start,
    .run = run,
};

static const s2x_stage *const stages[] = {&check, NULL};
S2X_PLUGIN("layers", "1.0.0", stages)
