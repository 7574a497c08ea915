/* templates.run-dates: puts SQL in the place of Airflow's dates, so that no run has to pass them.
 *
 * It is a pass, and no part of the preprocessor, because '{{ ds }}' may have to be a DATE or a
 * STRING, and often only another file's DDL tells which. Until now each date was a variable like
 * any other. One that cannot become SQL stays so, with a warning. */
#include "dates/literals.h"
#include "options.h"
#include "stages.h"

/* One action's run dates. */
typedef struct date_rewriter {
    s2x_context *context;
    s2x_action *action;
    s2x_file *file;
    statement_reader reader;
    bool *is_taken;         /* by token: a name or an edit of an earlier stage has it */
    uint32_t earlier_edits; /* how many of those the action has */
    s2x_map declared;
    s2x_map *said; /* the file's warnings, so that each is given once */
} date_rewriter;

/* The substitutions in one token. */
typedef struct token_uses {
    uint32_t token;
    s2x_span span;
    s2x_substitution *first;
    s2x_substitution *end;
} token_uses;

static bool is_run_date(const s2x_substitution *use) {
    return use->flags & S2X_SUBSTITUTION_RUN_DATE;
}

static bool is_new(date_rewriter *rewriter, const char *topic) {
    return s2x_map_add(rewriter->context, rewriter->said, s2x_text_from(topic));
}

/* ---- Reading a literal ---------------------------------------------------------------------- */

typedef struct string_parts {
    s2x_text opener; /* with its prefix: r''' */
    s2x_text closer;
    s2x_span content;
} string_parts;

static string_parts take_apart(s2x_text text, s2x_span string) {
    uint32_t quote = string.start;
    while (s2x_is_word_part(text.data[quote])) {
        quote++;
    }
    uint32_t size = string.end - quote >= 6 && text.data[quote + 1] == text.data[quote] ? 3 : 1;
    return (string_parts){s2x_text_slice(text, (s2x_span){string.start, quote + size}),
                          {text.data + quote, size},
                          {quote + size, string.end - size}};
}

/* What the text would look like on some day, with 0 for each digit. */
static s2x_text sample_of(const date_rewriter *rewriter, const token_uses *uses, s2x_span content) {
    s2x_buffer sample = {.context = rewriter->context};
    for (const s2x_substitution *use = uses->first; use < uses->end; use++) {
        s2x_text format = {0};
        if (!is_run_date(use) || !s2x_read_run_date(use->name, &format)) {
            continue;
        }
        s2x_append_text(&sample,
                        s2x_file_slice(rewriter->file, (s2x_span){content.start, use->span.start}));
        for (const char *at = format.data; at < format.data + format.size; at++) {
            if (*at != '%') {
                s2x_append_byte(&sample, *at);
                continue;
            }
            at += at[1] == '-' ? 2 : 1;
            const char *digits = *at == 'Y' ? "0000" : strchr("ymdjHMS", *at) ? "00" : "x";
            s2x_append(&sample, *at == 'F' ? "0000-00-00" : *at == 'T' ? "00:00:00" : digits);
        }
        content.start = use->span.end;
    }
    s2x_append_text(&sample, s2x_file_slice(rewriter->file, content));
    for (size_t index = 0; index < sample.size; index++) {
        sample.data[index] = (char)(s2x_is_digit(sample.data[index]) ? '0' : sample.data[index]);
    }
    return s2x_buffer_text(&sample);
}

static literal_shape shape_of(s2x_text sample) {
    const char *at = sample.data + strspn(sample.data, "0");
    if (*at == ':') {
        return SHAPE_MOMENT;
    }
    for (int part = 0; part < 2; part++) {
        if (at == sample.data || *at != '-' || at[1] != '0') {
            return SHAPE_TEXT;
        }
        at += 1 + strspn(at + 1, "0");
    }
    return *at ? SHAPE_MOMENT : SHAPE_DAY;
}

/* ---- Writing SQL ---------------------------------------------------------------------------- */

static bool append_date(date_rewriter *rewriter, s2x_phrase_builder *out,
                        const s2x_substitution *use, const char *type) {
    s2x_context *context = rewriter->context;
    s2x_date_sql sql = s2x_run_date_sql(context, rewriter->file->task, use->name, type);
    if (sql.assumption && is_new(rewriter, sql.assumption)) {
        s2x_warn(context, "SCHEDULE_ASSUMED", s2x_at(rewriter->file, use->span.start),
                 "the SQL for %.*s assumes that %s", S2X_TEXT_ARGUMENTS(use->name), sql.assumption);
    }
    s2x_append_phrase(out, sql.phrase);
    return sql.phrase.text.size;
}

/* Appends a stretch of a string as a string of its own, with its other variables. False if it would
 * end in the middle of an escape, or run into the closing quotes. */
static bool append_stretch(const date_rewriter *rewriter, s2x_phrase_builder *out,
                           const string_parts *string, s2x_span stretch,
                           const s2x_substitution *first, const s2x_substitution *end) {
    s2x_text text = s2x_file_slice(rewriter->file, stretch);
    s2x_append_text(&out->text, string->opener);
    for (const s2x_substitution *use = first; use < end; use++) {
        if (s2x_is_variable(use)) {
            s2x_span before = {stretch.start, use->span.start};
            s2x_append_text(&out->text, s2x_file_slice(rewriter->file, before));
            s2x_append_variable(out, use, s2x_file_slice(rewriter->file, use->span));
            stretch.start = use->span.end;
        }
    }
    s2x_append_text(&out->text, s2x_file_slice(rewriter->file, stretch));
    s2x_append_text(&out->text, string->closer);
    char last = (char)(text.size ? text.data[text.size - 1] : ' ');
    return last != '\\' && last != string->closer.data[0];
}

/* '{{ ds }} 12:00:00' is CONCAT(FORMAT_DATE(...), ' 12:00:00'). */
static bool append_concatenation(date_rewriter *rewriter, s2x_phrase_builder *out,
                                 const token_uses *uses, const string_parts *string) {
    const s2x_substitution *first = uses->first;
    uint32_t start = string->content.start;
    const char *joint = "CONCAT(";
    bool is_sound = true;
    for (const s2x_substitution *use = first; use <= uses->end; use++) {
        if (use < uses->end && !is_run_date(use)) {
            continue;
        }
        s2x_span stretch = {start, use < uses->end ? use->span.start : string->content.end};
        if (!s2x_span_empty(stretch) || first < use) {
            s2x_append(&out->text, joint);
            is_sound &= append_stretch(rewriter, out, string, stretch, first, use);
            joint = ", ";
        }
        if (use < uses->end) {
            s2x_append(&out->text, joint);
            is_sound &= append_date(rewriter, out, use, "STRING");
            joint = ", ";
            start = use->span.end;
            first = use + 1;
        }
    }
    s2x_append(&out->text, ")");
    return is_sound;
}

/* Whether the date, as a value of `type`, is just what its text would be read as. */
static bool converts_directly(const s2x_substitution *use, const char *type) {
    s2x_text format = {0};
    s2x_read_run_date(use->name, &format);
    bool is_day = s2x_text_equal(format, s2x_text_from("%Y-%m-%d"));
    bool is_instant = s2x_text_equal(format, s2x_text_from("%Y-%m-%dT%H:%M:%S+00:00"));
    return !strcmp(type, "STRING") || (is_day && strcmp(type, "TIME") != 0) ||
           (is_instant && !strcmp(type, "TIMESTAMP"));
}

static bool append_string(date_rewriter *rewriter, s2x_phrase_builder *out, const token_uses *uses,
                          const string_parts *string, const char *type) {
    const s2x_substitution *use = uses->first;
    bool is_alone = use + 1 == uses->end && s2x_span_holds(use->span, string->content);
    if (is_alone && converts_directly(use, type)) {
        return append_date(rewriter, out, use, type);
    }
    bool is_cast = strcmp(type, "STRING") != 0;
    s2x_append(&out->text, is_cast ? "CAST(" : "");
    bool is_sound = is_alone ? append_date(rewriter, out, use, "STRING")
                             : append_concatenation(rewriter, out, uses, string);
    s2x_append(&out->text, is_cast ? s2x_format(rewriter->context, " AS %s)", type) : "");
    return is_sound;
}

/* ---- One token ------------------------------------------------------------------------------ */

static const char NEEDS_CONSTANT[] = "only a constant can stand here";
static const char NO_SQL[] = "no SQL is known to give the same";

static bool overlaps(s2x_span one, s2x_span other) {
    return one.start < other.end && other.start < one.end;
}

/* NULL if an expression here is computed when the action runs. */
static const char *find_obstacle(const date_rewriter *rewriter, s2x_span span) {
    const s2x_action *action = rewriter->action;
    const s2x_statement *statement = rewriter->reader.statement;
    const uint64_t stored = S2X_KIND(S2X_STATEMENT_CREATE_VIEW) |
                            S2X_KIND(S2X_STATEMENT_CREATE_FUNCTION) |
                            S2X_KIND(S2X_STATEMENT_POLICY);
    const uint64_t with_query = S2X_KIND(S2X_STATEMENT_CREATE_TABLE) |
                                S2X_KIND(S2X_STATEMENT_CREATE_MODEL) |
                                S2X_KIND(S2X_STATEMENT_EXPORT);
    const uint64_t without_expressions =
        S2X_KIND(S2X_STATEMENT_UNKNOWN) | S2X_KIND(S2X_STATEMENT_OTHER) |
        S2X_KIND(S2X_STATEMENT_ALTER) | S2X_KIND(S2X_STATEMENT_LOAD) |
        S2X_KIND(S2X_STATEMENT_GRANT) | S2X_KIND(S2X_STATEMENT_CREATE_PROCEDURE);
    uint64_t kind = S2X_KIND(statement->kind);
    if (action->type == S2X_ACTION_VIEW || (statement->flags & S2X_STATEMENT_DEFERRED) ||
        ((kind & stored) && !(statement->flags & S2X_STATEMENT_TEMPORARY))) {
        return "this SQL is stored, and an expression would follow the day on which it is used";
    }
    if ((kind & without_expressions) ||
        ((kind & with_query) && !s2x_span_holds(statement->query, span)) ||
        !(s2x_span_holds(action->body, span) || s2x_runs_ahead_of_body(action, span))) {
        return NEEDS_CONSTANT;
    }
    return NULL;
}

static const char *write_number(date_rewriter *rewriter, s2x_phrase_builder *out,
                                const token_uses *uses) {
    s2x_text sample = sample_of(rewriter, uses, uses->span);
    if (uses->first + 1 != uses->end || !s2x_span_holds(uses->first->span, uses->span) ||
        strspn(sample.data, "0") != sample.size) {
        return NEEDS_CONSTANT;
    }
    return append_date(rewriter, out, uses->first, "INT64") ? NULL : NO_SQL;
}

static const char *write_string(date_rewriter *rewriter, s2x_phrase_builder *out,
                                const token_uses *uses) {
    string_parts string = take_apart(rewriter->file->text, uses->span);
    s2x_span used = {uses->first->span.start, uses->end[-1].span.end};
    if (s2x_text_has(string.opener, 'b') || s2x_text_has(string.opener, 'B') ||
        !s2x_span_holds(string.content, used)) {
        return NEEDS_CONSTANT;
    }
    literal_shape shape = shape_of(sample_of(rewriter, uses, string.content));
    const char *type = literal_type(&rewriter->reader, &rewriter->declared, uses->token, shape);
    if (!type) {
        return "nothing shows whether this is a DATE, a TIMESTAMP or a STRING";
    }
    return append_string(rewriter, out, uses, &string, type) ? NULL : NO_SQL;
}

/* Returns NULL, or why the token's dates stay variables. */
static const char *rewrite_token(date_rewriter *rewriter, const token_uses *uses) {
    statement_reader *reader = &rewriter->reader;
    bool is_string = reader_kind(reader, uses->token) == S2X_TOKEN_STRING;
    s2x_span span = uses->span;
    if (is_string && literal_prefix(reader, uses->token)) {
        span.start = reader->tokens.items[uses->token - 1].start;
    }
    const char *obstacle = find_obstacle(rewriter, span);
    if (obstacle || literal_is_required(reader, uses->token) || rewriter->is_taken[uses->token]) {
        return obstacle ? obstacle : NEEDS_CONSTANT;
    }
    s2x_phrase_builder out = {.text = {.context = rewriter->context}};
    const char *text = rewriter->file->text.data;
    s2x_append(&out.text, span.start && s2x_is_word_part(text[span.start - 1]) ? " " : "");
    obstacle = is_string ? write_string(rewriter, &out, uses) : write_number(rewriter, &out, uses);
    if (!obstacle) {
        s2x_append(&out.text, s2x_is_word_part(text[span.end]) ? " " : "");
        s2x_add_phrase_edit(rewriter->context, rewriter->action, span, s2x_finish_phrase(&out));
    }
    return obstacle;
}

static void keep_variable(date_rewriter *rewriter, const s2x_substitution *use,
                          const char *reason) {
    s2x_context *context = rewriter->context;
    s2x_place place = s2x_at(rewriter->file, use->span.start);
    const char *name = s2x_text_string(context, use->name);
    if (is_new(rewriter, s2x_format(context, "%s %s", name, reason))) {
        s2x_warn(context, "RUN_DATE_VARIABLE", place,
                 "%s stays a variable that each Dataform run must pass: %s", name, reason);
    }
    if ((use->flags & S2X_SUBSTITUTION_UNSET) && is_new(rewriter, name)) {
        s2x_warn(context, "VARIABLE_UNSET", place,
                 "{{ %s }} has no value; give one with --var %s=VALUE", name, name);
    }
}

/* ---- Statements and files ------------------------------------------------------------------- */

static void mark_taken(date_rewriter *rewriter, s2x_span span) {
    s2x_tokens tokens = rewriter->reader.tokens;
    uint32_t token = s2x_find_token(tokens, span.start);
    for (token -= token > 0; token < tokens.count && tokens.items[token].start < span.end;
         token++) {
        rewriter->is_taken[token] |=
            overlaps(span, (s2x_span){tokens.items[token].start, tokens.items[token].end});
    }
}

static void start_statement(date_rewriter *rewriter, const s2x_statement *statement) {
    if (!rewriter->action) {
        rewriter->declared = find_declared_types(rewriter->context, rewriter->file);
    }
    if (rewriter->action != statement->action) {
        rewriter->action = statement->action;
        rewriter->earlier_edits = 0;
        for (const s2x_edit *edit = statement->action->edits; edit; edit = edit->next) {
            rewriter->earlier_edits++;
        }
    }
    rewriter->reader = reader_start(rewriter->context, rewriter->file, statement);
    rewriter->is_taken = S2X_SCRATCH(rewriter->context, bool, rewriter->reader.tokens.count + 1);
    for (const s2x_mention *mention = statement->mentions; mention; mention = mention->next) {
        mark_taken(rewriter, mention->span);
    }
    const s2x_edit *edit = statement->action->edits;
    for (uint32_t index = 0; index < rewriter->earlier_edits; index++, edit = edit->next) {
        mark_taken(rewriter, edit->span);
    }
}

/* The token in which `use` starts, and all substitutions in it. */
static token_uses find_uses(const date_rewriter *rewriter, s2x_substitution *use) {
    s2x_tokens tokens = rewriter->reader.tokens;
    uint32_t next = s2x_find_token(tokens, use->span.start + 1);
    token_uses uses = {next - (next > 0), .first = use, .end = use + 1};
    uses.span = (s2x_span){tokens.items[uses.token].start, tokens.items[uses.token].end};
    const s2x_substitution *all = rewriter->file->substitutions;
    while (uses.first > all && uses.first[-1].span.end > uses.span.start) {
        uses.first--;
    }
    while (uses.end < all + rewriter->file->substitution_count &&
           uses.end->span.start < uses.span.end) {
        uses.end++;
    }
    return uses;
}

static void rewrite_file(s2x_context *context, s2x_file *file) {
    s2x_map said = {0};
    date_rewriter rewriter = {context, .file = file, .said = &said};
    const s2x_statement *statement = file->statements;
    /* The cast is safe: this plugin made the substitutions. It flags those that become SQL. */
    s2x_substitution *all = (s2x_substitution *)file->substitutions;
    for (uint32_t index = 0; index < file->substitution_count;) {
        s2x_substitution *use = &all[index++];
        if (!is_run_date(use)) {
            continue;
        }
        while (statement->next && statement->next->span.start <= use->span.start) {
            statement = statement->next;
        }
        token_uses uses = {.first = use, .end = use + 1};
        const char *obstacle = NEEDS_CONSTANT;
        if (statement->action && s2x_span_holds(statement->span, use->span)) {
            if (rewriter.reader.statement != statement) {
                start_statement(&rewriter, statement);
            }
            uses = find_uses(&rewriter, use);
            obstacle = s2x_span_holds(uses.span, use->span) ? rewrite_token(&rewriter, &uses)
                                                            : NEEDS_CONSTANT;
        }
        for (; use < uses.end; use++) {
            if (is_run_date(use) && obstacle) {
                keep_variable(&rewriter, use, obstacle);
            } else if (is_run_date(use)) {
                use->flags |= S2X_SUBSTITUTION_INACTIVE;
            }
        }
        index = (uint32_t)(uses.end - all);
    }
}

/* The query follows the date of the run, but its destination hits_{{ ds_nodash }} can't. */
static void warn_of_dated_destination(s2x_context *context, const s2x_file *file) {
    const s2x_phrase *table = &file->task->table;
    for (uint32_t index = 0; index < table->variable_count; index++) {
        s2x_text name = table->variables[index].name;
        if (s2x_read_run_date(name, NULL) && s2x_task_is_dated(context, file->task)) {
            s2x_warn(context, "RUN_DATE_VARIABLE", s2x_at(file, 0),
                     "%.*s stays a variable that each Dataform run must pass: it names the "
                     "destination",
                     S2X_TEXT_ARGUMENTS(name));
        }
    }
}

static s2x_status rewrite_dates(s2x_context *context) {
    for (uint32_t index = 0; index < context->run->file_count; index++) {
        s2x_file *file = context->run->files[index];
        if (file->statements && !(file->flags & S2X_FILE_UNRENDERED)) {
            rewrite_file(context, file);
            warn_of_dated_destination(context, file);
        }
    }
    return S2X_OK;
}

static const s2x_code codes[] = {
    {.name = "SCHEDULE_ASSUMED",
     .severity = S2X_SEVERITY_WARNING,
     .title = "run date that depends on an unknown schedule",
     .meaning = "Airflow's `ts` has the time of the schedule, and `next_ds`, `prev_ds` and "
                "`data_interval_end` are one period away. Nothing says what those were, so the SQL "
                "assumes one run a day, at midnight in UTC.",
     .example = "SELECT * FROM sales.orders WHERE day < DATE '{{ next_ds }}';",
     .remedy = "Give the file a `schedule` under `tasks`, or the time of day with `run-time`."},
    {0},
};

const s2x_stage run_dates_stage = {
    .name = "templates.run-dates",
    .summary = "Puts SQL of the right type in the place of Airflow's run dates",
    .kind = S2X_STAGE_PASS,
    .codes = codes,
    .needs = "edges",
    .precedes = "bindings",
    .run = rewrite_dates,
};
