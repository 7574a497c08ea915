#include "options.h"

#include "placeholders/patterns.h"

const s2x_option template_option_rows[] = {
    {.name = "templates",
     .type = S2X_OPTION_LIST,
     .flags = S2X_OPTION_COMMAS,
     .choices = "jinja|go|shell|format|at",
     .value_name = "SYNTAX",
     .group = "Templates",
     .help = "Turn placeholders into project variables: jinja {{ a.b }}, go {{.a}}, shell ${a}, "
             "format {a}, at @a"},
    {.name = "placeholders",
     .type = S2X_OPTION_LIST,
     .flag = "placeholder",
     .value_name = "PATTERN",
     .group = "Templates",
     .help = "A syntax of your own, as a PCRE2 pattern with a group called name"},
    {.name = "vars",
     .type = S2X_OPTION_MAP,
     .flags = S2X_OPTION_NESTED,
     .flag = "var",
     .value_name = "NAME=VALUE",
     .group = "Templates",
     .help = "The value of a placeholder"},
    {.name = "template-path",
     .type = S2X_OPTION_LIST,
     .value_name = "DIR",
     .group = "Templates",
     .help = "Another folder in which to find what templates include and import"},
    {.name = "template-imports",
     .type = S2X_OPTION_LIST,
     .value_name = "FILE",
     .group = "Templates",
     .help = "A file of macros that every template sees"},
    {.name = "rendered-vars",
     .type = S2X_OPTION_MAP,
     .value_name = "NAME=FILE",
     .group = "Templates",
     .help = "A Jinja name whose value is another template, rendered"},
    {.name = "jinja-settings",
     .type = S2X_OPTION_LIST,
     .flags = S2X_OPTION_COMMAS,
     .choices = "trim_blocks|lstrip_blocks|keep_trailing_newline",
     .value_name = "SETTING",
     .group = "Templates",
     .help = "The settings for white space that your Jinja environment had"},
    {.name = "template-timeout",
     .type = S2X_OPTION_INTEGER,
     .fallback = "10",
     .value_name = "SECONDS",
     .group = "Templates",
     .help = "How long one template may take to render"},
    {.name = "first-run",
     .type = S2X_OPTION_TEXT,
     .value_name = "FUNCTION",
     .group = "Templates",
     .help = "A template function that is true when an incremental is first built"},
    {.name = "run-date",
     .type = S2X_OPTION_TEXT,
     .value_name = "SQL",
     .group = "Templates",
     .help = "The DATE of each run, from which ds, @run_date and their kin follow"},
    {.name = "run-time",
     .type = S2X_OPTION_TEXT,
     .value_name = "SQL",
     .group = "Templates",
     .help = "The TIME of each run on that date, in UTC, for ts, @run_time and their kin"},
    {.name = "parameters",
     .type = S2X_OPTION_MAP,
     .flag = "parameter",
     .value_name = "NAME=SQL",
     .group = "Templates",
     .help = "The SQL that the query parameter @NAME stands for"},
    {0},
};

/* `names` are separated by spaces. */
static uint32_t syntaxes_in(const char *names) {
    uint32_t found = 0;
    for (; names && *names; names += strspn(names, " ")) {
        s2x_text name = {names, strcspn(names, " ")};
        for (s2x_syntax language = 0; language < S2X_SYNTAX_COUNT; language++) {
            found |= s2x_text_is(name, s2x_syntax_name(language)) ? 1U << language : 0;
        }
        names += name.size;
    }
    return found;
}

/* Doubled braces count in any case. `${a}` and `{a}` are common in other text, so they count only
 * when their syntax is on. */
static s2x_text find_placeholder(s2x_context *context, uint32_t enabled, const char *text) {
    s2x_construct_reader reader =
        s2x_start_reading(context, enabled, (s2x_text){text, strlen(text)});
    for (const char *at = text; (at = strpbrk(at, "{$")); at++) {
        s2x_construct found = s2x_read_construct(&reader, at);
        bool is_doubled = s2x_syntax_is_braced_twice(found.language);
        if (found.kind == S2X_CONSTRUCT_VARIABLE
                ? is_doubled || (s2x_syntax_is_on(enabled, found.language) && !found.unbraced)
                : found.kind == S2X_CONSTRUCT_EXPRESSION && is_doubled &&
                      s2x_is_word_start(*found.text.data)) {
            return (s2x_text){at, (size_t)(found.end - at)};
        }
    }
    return (s2x_text){0};
}

static void warn_of_kept(s2x_context *context, const char *name, s2x_text placeholder) {
    s2x_warn(context, "VALUE_PLACEHOLDER_KEPT", s2x_at(NULL, 0),
             "the value of %s holds %.*s, which is not filled in and reaches BigQuery as it is",
             name, S2X_TEXT_ARGUMENTS(placeholder));
}

/* No engine renders a value a second time, so `day: '{{ ds }}'` gives those very braces. */
static void check_braces(s2x_context *context, uint32_t enabled, const s2x_value *value,
                         const char *name) {
    s2x_text placeholder = find_placeholder(context, enabled, value->text);
    if (placeholder.size) {
        warn_of_kept(context, name, placeholder);
    }
    for (const s2x_value *item = value->items; item; item = item->next) {
        check_braces(context, enabled, item, name);
    }
}

static s2x_status check_sql(s2x_context *context, uint32_t enabled, const s2x_value *given,
                            const char *name) {
    s2x_text sql = {given->text, strlen(given->text)};
    s2x_tokens tokens = s2x_lex_text(context, sql, true);
    check_braces(context, enabled, given, name);
    for (const s2x_token *token = tokens.items; token->kind != S2X_TOKEN_END; token++) {
        if (token->kind == S2X_TOKEN_PARAMETER) {
            warn_of_kept(context, name, s2x_token_text(sql, token));
        }
    }
    /* A comment at the end would swallow the rest of each line that uses the value. */
    const s2x_token *last = &tokens.items[tokens.count ? tokens.count - 1 : 0];
    if (last->kind == S2X_TOKEN_COMMENT && last->end == sql.size &&
        given->text[last->start] != '/') {
        return s2x_reject(context, given, "the SQL for %s ends in a comment; remove that", name);
    }
    return S2X_OK;
}

/* 2025-01-31 is a subtraction in SQL, and '2025-01-31' a STRING. */
static s2x_status check_moment(s2x_context *context, uint32_t enabled, const char *option) {
    const s2x_value *given = context->host->option(context, option);
    s2x_text sql = s2x_text_trim(s2x_text_from(given ? given->text : NULL));
    if (given && (!sql.size || s2x_is_digit(*sql.data) || *sql.data == '\'' || *sql.data == '"')) {
        return s2x_reject(context, given, "%s is SQL, such as %s", option,
                          strcmp(option, "run-date") ? "TIME '03:00:00'"
                                                     : "CURRENT_DATE() or DATE '2025-01-31'");
    }
    return given ? check_sql(context, enabled, given, option) : S2X_OK;
}

s2x_status options_load(s2x_context *context, template_options *options) {
    for (const s2x_value *item = s2x_option_items(context, "templates"); item; item = item->next) {
        options->enabled |= syntaxes_in(item->text);
    }
    options->variables = (s2x_map){.lifetime = S2X_LIFETIME_RUN};
    options->parameters = (s2x_map){.lifetime = S2X_LIFETIME_RUN, .folded = true};
    s2x_index_values(context, &options->variables, context->host->option(context, "vars"));
    s2x_index_values(context, &options->parameters, context->host->option(context, "parameters"));
    for (const s2x_value *item = s2x_option_items(context, "vars"); item; item = item->next) {
        check_braces(context, options->enabled, item, item->key);
    }
    for (const s2x_value *item = s2x_option_items(context, "parameters"); item; item = item->next) {
        if (check_sql(context, options->enabled, item, item->key)) {
            return S2X_FAILED;
        }
    }
    if (check_moment(context, options->enabled, "run-date") ||
        check_moment(context, options->enabled, "run-time")) {
        return S2X_FAILED;
    }
    options->is_dated = s2x_option_text(context, "run-date");
    s2x_status status = patterns_load(context, &options->patterns);
    options->enabled |= options->patterns ? 1U << S2X_SYNTAX_PATTERN : 0;
    return status;
}

template_options options_for_file(s2x_context *context, const template_options *of_run) {
    const s2x_sql_task *task = context->file->task;
    template_options options = *of_run;
    options.enabled |= syntaxes_in(task->templates);
    options.constant_parameters.folded = true;
    s2x_index_values(context, &options.constants, task->values);
    s2x_index_values(context, &options.constant_parameters, task->parameters);
    options.is_dated |= (task->flags & S2X_TASK_DATED) != 0;
    if (task->flags & S2X_TASK_LITERAL) {
        options.is_literal = true;
        options.enabled = 0;
        options.patterns = NULL;
    }
    return options;
}

const s2x_value *options_find_value(const template_options *options, s2x_text name) {
    const s2x_value *constant = s2x_map_get(&options->constants, name);
    return constant ? constant : s2x_map_get(&options->variables, name);
}
