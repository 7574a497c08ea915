/* The preprocessor: later stages see the SQL that ran, and only emitters see its variables. */
#include "stages.h"
#include "templates/renderer.h"

static const s2x_option options[] = {
    {.name = "templates",
     .type = S2X_OPTION_LIST,
     .flags = S2X_OPTION_COMMAS,
     .choices = "jinja|go|shell|format|at",
     .value_name = "SYNTAX",
     .group = "Templates",
     .help = "Turn placeholders into project variables: jinja {{ a.b }}, go {{.a}}, shell ${a}, "
             "format {a}, at @a"},
    {.name = "vars",
     .type = S2X_OPTION_MAP,
     .flag = "var",
     .value_name = "NAME=VALUE",
     .group = "Templates",
     .help = "The value of a placeholder"},
    {.name = "parameters",
     .type = S2X_OPTION_MAP,
     .flag = "parameter",
     .value_name = "NAME=SQL",
     .group = "Templates",
     .help = "The SQL that the query parameter @NAME stands for"},
    {0},
};

static void index_values(s2x_context *context, const char *option, s2x_map *map) {
    map->lifetime = S2X_LIFETIME_RUN;
    for (const s2x_value *item = s2x_option_items(context, option); item; item = item->next) {
        /* People type names as their files spell them: @run_date, .ProjectID. */
        const char *name = item->key + (item->key[0] == '@' || item->key[0] == '.');
        *s2x_map_slot(context, map, s2x_text_from(name)) = (void *)item;
    }
}

/* A comment at the end of a value would swallow the rest of each line that uses it. */
static s2x_status check_parameters(s2x_context *context) {
    for (const s2x_value *item = s2x_option_items(context, "parameters"); item; item = item->next) {
        s2x_text sql = s2x_text_from(item->text);
        s2x_tokens tokens =
            context->host->lex(context, sql, (s2x_span){0, (uint32_t)sql.size}, true);
        const s2x_token *last = &tokens.items[tokens.count ? tokens.count - 1 : 0];
        if (last->kind == S2X_TOKEN_COMMENT && last->end == sql.size &&
            sql.data[last->start] != '/') {
            return s2x_reject(context, item, "the SQL for %s ends in a comment; remove that",
                              item->key);
        }
    }
    return S2X_OK;
}

static s2x_status start(s2x_context *context) {
    template_options *chosen = S2X_NEW(context, template_options, 1);
    for (const s2x_value *item = s2x_option_items(context, "templates"); item; item = item->next) {
        for (syntax language = 0; language < SYNTAX_COUNT; language++) {
            chosen->enabled |= strcmp(item->text, syntax_name(language)) == 0 ? 1U << language : 0;
        }
    }
    chosen->parameters.folded = true;
    index_values(context, "vars", &chosen->variables);
    index_values(context, "parameters", &chosen->parameters);
    context->state = chosen;
    return check_parameters(context);
}

/* `#legacySQL` opens a file that is not GoogleSQL at all, so no stage can trust what it sees. */
static bool is_legacy(s2x_text source, uint32_t *offset) {
    s2x_text text = s2x_text_trim(source);
    *offset = (uint32_t)(text.data - source.data);
    if (!text.size || text.data[0] != '#') {
        return false;
    }
    s2x_text comment = {text.data + 1, strcspn(text.data + 1, "\r\n")};
    return s2x_text_is(s2x_text_trim(comment), "legacySQL");
}

static bool detected_elsewhere(const rendering *result, const char *name) {
    for (syntax language = 0; language < SYNTAX_COUNT; language++) {
        if (syntax_name(language) == name) {
            return syntax_is_on(result->detected, language);
        }
    }
    return false;
}

/* An address or a pattern in a string is evidence of a template only beside better evidence. */
static void drop_weak_findings(rendering *result) {
    uint32_t kept = 0;
    for (uint32_t index = 0; index < result->substitutions.count; index++) {
        if (result->findings.items[index] != FINDING_POSSIBLE_IN_STRING ||
            detected_elsewhere(result, result->substitutions.items[index].syntax)) {
            result->substitutions.items[kept] = result->substitutions.items[index];
            result->findings.items[kept++] = result->findings.items[index];
        }
    }
    result->substitutions.count = result->findings.count = kept;
}

static s2x_status preprocess(s2x_context *context) {
    const template_options *chosen = context->state;
    s2x_file *file = context->file;
    uint32_t marker;
    if (is_legacy(file->original, &marker)) {
        file->flags |= S2X_FILE_UNRENDERED;
        s2x_warn(context, "LEGACY_SQL", s2x_at(file, marker),
                 "the file is legacy SQL, so it is kept whole and disabled");
        return S2X_OK;
    }
    bool escapes_braces = syntax_is_on(chosen->enabled, SYNTAX_FORMAT);
    if (!s2x_text_has(file->original, '{') && !s2x_text_has(file->original, '@') &&
        !s2x_text_has(file->original, '$') && !escapes_braces) {
        return S2X_OK;
    }
    rendering result = render_template(context, chosen, file->original);
    if (result.text.size > UINT32_MAX / 2) {
        return s2x_fail_file(context, 0, "with its values filled in, the file is over 2 GiB");
    }
    drop_weak_findings(&result);
    if (result.text.data) {
        file->text = s2x_keep(context, result.text);
    }
    file->substitution_count = result.substitutions.count;
    file->substitutions = s2x_keep_bytes(context, result.substitutions.items,
                                         result.substitutions.count * sizeof(s2x_substitution));
    file->flags |= result.unrendered ? S2X_FILE_UNRENDERED : 0;
    report_findings(context, &result);
    return S2X_OK;
}

const s2x_stage templates_stage = {
    .name = "bigquery.templates",
    .summary = "Fills in placeholders and query parameters, and remembers where they were",
    .kind = S2X_STAGE_PREPROCESSOR,
    .options = options,
    .codes = template_codes,
    .start = start,
    .run = preprocess,
};
