/* Copies the stages, options and codes that a plugin declares into structs of today's size, and
 * checks them, so that no other code has to distrust a row or test a version. */
#include "config/session.h"

/* Copies row `index` of a table whose rows are `stride` bytes apart. */
static void copy_row(void *row, size_t size, const void *table, size_t stride, size_t index) {
    memset(row, 0, size);
    memcpy(row, (const char *)table + index * stride, stride < size ? stride : size);
}

/* A lasting copy of a table that ends with a row whose first field, the name, is NULL. */
static void *copy_table(s2x_context *context, const void *table, size_t stride, size_t size) {
    size_t count = 0;
    for (const char *name = NULL; table; count++) {
        copy_row(&name, sizeof name, table, stride, count);
        if (!name) {
            break;
        }
    }
    char *copy = S2X_NEW(context, char, (count + 1) * size);
    for (size_t index = 0; index < count; index++) {
        copy_row(copy + index * size, size, table, stride, index);
    }
    return copy;
}

static void default_to(const char **text, const char *fallback) {
    *text = *text ? *text : fallback;
}

known_option *catalog_option(const s2x_session *session, const char *name) {
    return s2x_map_get(&session->options_by_name, s2x_text_from(name));
}

const s2x_code *catalog_code(const s2x_session *session, const char *name) {
    return s2x_map_get(&session->codes_by_name, s2x_text_from(name));
}

static void name_option(s2x_context *context, known_option *option, const char *name) {
    void **held = s2x_map_slot(context, &session_of(context)->options_by_name, s2x_text_from(name));
    *held = *held ? *held : option;
}

static void add_option(s2x_context *context, const s2x_option *row, bool in_pipeline) {
    known_option *option = S2X_NEW(context, known_option, 1);
    option->info = (s2x_option_info){row, in_pipeline};
    option->value = options_default(context, row);
    LASTING_PUSH(context, session_of(context)->options) = option;
    name_option(context, option, row->name);
    if (row->flag) {
        name_option(context, option, row->flag);
    }
}

static void add_code(s2x_context *context, const s2x_code *row) {
    s2x_session *session = session_of(context);
    void **held = s2x_map_slot(context, &session->codes_by_name, s2x_text_from(row->name));
    if (!*held) {
        *held = (void *)row;
        LASTING_PUSH(context, session->codes) = row;
    }
}

void catalog_add_host(s2x_context *context) {
    session_of(context)->options_by_name.lifetime = S2X_LIFETIME_RUN;
    session_of(context)->codes_by_name.lifetime = S2X_LIFETIME_RUN;
    for (const s2x_option *row = host_options; row->name; row++) {
        add_option(context, row, true);
    }
    for (const s2x_code *row = host_codes; row->name; row++) {
        add_code(context, row);
    }
}

/* NULL, or the complaint that `name` does not start with `prefix`. */
static const char *check_prefix(s2x_context *context, const char *what, const char *name,
                                const char *prefix) {
    return s2x_text_starts_with(s2x_text_from(name), s2x_text_from(prefix))
               ? NULL
               : s2x_format(context, "the name of its %s '%s' must start with '%s'", what, name,
                            prefix);
}

static const char *add_options(s2x_context *context, const loaded_plugin *plugin,
                               s2x_option *rows) {
    const char *prefix = plugin->builtin ? "" : s2x_format(context, "%s-", plugin->info.name);
    for (s2x_option *row = rows; row->name; row++) {
        const char *problem = check_prefix(context, "option", row->name, prefix);
        if (problem ||
            (row->flag && (problem = check_prefix(context, "flag", row->flag, prefix)))) {
            return problem;
        }
        const known_option *earlier = catalog_option(session_of(context), row->name);
        if (row->type > S2X_OPTION_TREE || (earlier && earlier->info.option->type != row->type)) {
            return s2x_format(context, "its option '%s' has an unknown type, or two", row->name);
        }
        default_to(&row->group, plugin->info.name);
        default_to(&row->help, "");
        if (!earlier) {
            add_option(context, row, false);
        }
    }
    return NULL;
}

static const char *add_codes(s2x_context *context, const loaded_plugin *plugin, s2x_code *rows) {
    s2x_buffer prefix = {.context = context};
    for (const char *letter = plugin->info.name; *letter; letter++) {
        bool small = *letter >= 'a' && *letter <= 'z';
        s2x_append_byte(&prefix, (char)(small                       ? *letter - 'a' + 'A'
                                        : s2x_is_word_part(*letter) ? *letter
                                                                    : '_'));
    }
    s2x_append_byte(&prefix, '_');
    for (s2x_code *row = rows; row->name; row++) {
        const char *problem = check_prefix(context, "code", row->name,
                                           plugin->builtin ? "" : s2x_buffer_text(&prefix).data);
        if (problem) {
            return problem;
        }
        if (row->severity > S2X_SEVERITY_ERROR) {
            return s2x_format(context, "its code '%s' has an unknown severity", row->name);
        }
        default_to(&row->title, row->name);
        default_to(&row->meaning, "");
        default_to(&row->example, "");
        default_to(&row->remedy, "");
        add_code(context, row);
    }
    return NULL;
}

static const char *check_stage(s2x_context *context, const loaded_plugin *plugin,
                               const s2x_stage *stage) {
    if (!stage->name) {
        return "one of its stages has no name";
    }
    if (stage->kind < S2X_STAGE_FILTER || stage->kind > S2X_STAGE_SOURCE) {
        return s2x_format(context, "its stage '%s' is of no known kind", stage->name);
    }
    const char *missing = stage->kind == S2X_STAGE_LEXER      ? (stage->lex ? NULL : "lex")
                          : stage->kind == S2X_STAGE_STRATEGY ? (stage->claim ? NULL : "claim")
                                                              : (stage->run ? NULL : "run");
    if (missing) {
        return s2x_format(context, "its %s '%s' has no `%s`", s2x_stage_kind_name(stage->kind),
                          stage->name, missing);
    }
    const s2x_session *session = session_of(context);
    for (uint32_t index = 0; index < session->stages.count; index++) {
        if (!strcmp(session->stages.items[index]->stage.name, stage->name)) {
            return s2x_format(context, "two stages are named '%s'", stage->name);
        }
    }
    return check_prefix(context, "stage", stage->name,
                        s2x_format(context, "%s.", plugin->info.name));
}

static const char *add_stage(s2x_context *context, const loaded_plugin *plugin,
                             const s2x_plugin *description, const s2x_stage *declared) {
    known_stage *known = S2X_NEW(context, known_stage, 1);
    s2x_stage *stage = &known->stage;
    known->info = (s2x_stage_info){stage, &plugin->info, false};
    copy_row(stage, sizeof *stage, declared, description->stage_size, 0);
    const char *problem = check_stage(context, plugin, stage);
    if (problem) {
        return problem;
    }
    default_to(&stage->summary, "");
    default_to(&stage->needs, "");
    default_to(&stage->provides, "");
    default_to(&stage->precedes, "");
    default_to(&stage->brings, "");
    s2x_option *options =
        copy_table(context, stage->options, description->option_size, sizeof(s2x_option));
    s2x_code *codes = copy_table(context, stage->codes, description->code_size, sizeof(s2x_code));
    stage->options = options;
    stage->codes = codes;
    LASTING_PUSH(context, session_of(context)->stages) = known;
    problem = add_options(context, plugin, options);
    return problem ? problem : add_codes(context, plugin, codes);
}

s2x_status catalog_add_plugin(s2x_context *context, const loaded_plugin *plugin,
                              const s2x_plugin *description, const s2x_value *origin) {
    for (const s2x_stage *const *stage = description->stages; *stage; stage++) {
        const char *problem = add_stage(context, plugin, description, *stage);
        if (problem) {
            return fail_at(context, origin, "cannot use the plugin '%s' (%s): %s",
                           plugin->info.name, plugin->info.path, problem);
        }
    }
    return S2X_OK;
}
