/* Checks values against their rows and stores them. A later value replaces an earlier one, except
 * that maps merge by key. No stored value is changed later, but for a list that flags build. */
#include "base/files.h"
#include "base/utf8.h"
#include "config/session.h"

static s2x_value *copy_value(s2x_context *context, const s2x_value *value) {
    s2x_value *copy = s2x_keep_bytes(context, value, sizeof *value);
    copy->next = NULL;
    return copy;
}

/* How the user wrote the option's name. */
static const char *spelling(s2x_context *context, const s2x_value *value) {
    return s2x_format(context, value->source ? "'%s'" : "--%s", value->key);
}

static s2x_status refuse(s2x_context *context, const s2x_value *value, const char *expected) {
    const char *given = *value->text ? s2x_format(context, ", not '%s'", value->text) : "";
    return fail_at(context, value, "%s takes %s%s", spelling(context, value), expected, given);
}

/* Checks a text, or an item of the list `value`. */
static s2x_status check_text(s2x_context *context, const s2x_option *row, const s2x_value *value,
                             const s2x_value *item) {
    if (item->kind != S2X_VALUE_SCALAR) {
        return fail_at(context, item,
                       "%s takes text here; put quotes around text that starts with '{' or '['",
                       spelling(context, value));
    }
    if (!row->choices) {
        return S2X_OK;
    }
    name_list choices = {0};
    for (const char *rest = row->choices; *rest; rest += *rest == '|') {
        int size = (int)strcspn(rest, "|");
        const char *choice = s2x_format(context, "%.*s", size, rest);
        if (!strcmp(choice, item->text)) {
            return S2X_OK;
        }
        S2X_PUSH(context, choices) = choice;
        rest += size;
    }
    return fail_at(context, item, "%s takes one of %s, not '%s'%s", spelling(context, value),
                   row->choices, item->text,
                   suggestion(context, item->text, choices.items, choices.count));
}

static s2x_status settle_switch(s2x_context *context, s2x_value *value, bool negated) {
    static const char *const words[] = {"false", "true", "no", "yes", "off", "on", "0", "1"};
    for (size_t index = 0; index < S2X_COUNT(words); index++) {
        if (s2x_text_is(s2x_text_from(value->text), words[index])) {
            value->text = words[(index % 2) ^ negated];
            return S2X_OK;
        }
    }
    return refuse(context, value, "true or false");
}

/* Turns a lone text into a list: of itself, or of what its commas separate. */
static void make_list(s2x_context *context, const s2x_option *row, s2x_value *value) {
    bool commas = row->flags & S2X_OPTION_COMMAS;
    const s2x_value **link = &value->items;
    for (const char *rest = value->text; *rest; rest += *rest == ',') {
        s2x_text text = {rest, strcspn(rest, commas ? "," : "")};
        rest += text.size;
        text = commas ? s2x_text_trim(text) : text;
        if (text.size) {
            s2x_value *item = S2X_NEW(context, s2x_value, 1);
            *item = (s2x_value){.text = s2x_keep(context, text).data,
                                .source = value->source,
                                .position = value->position};
            *link = item;
            link = &item->next;
        }
    }
    value->kind = S2X_VALUE_LIST;
    value->text = "";
}

static s2x_status check_items(s2x_context *context, const s2x_option *row, const s2x_value *value) {
    for (const s2x_value *item = value->items; item; item = item->next) {
        if (check_text(context, row, value, item)) {
            return S2X_FAILED;
        }
    }
    return S2X_OK;
}

/* Checks a value and gives it the one form that stages see. */
static s2x_status settle(s2x_context *context, const s2x_option *row, s2x_value *value,
                         bool negated) {
    size_t digits = strspn(value->text, "0123456789");
    switch (row->type) {
    case S2X_OPTION_SWITCH:
        return settle_switch(context, value, negated);
    case S2X_OPTION_INTEGER:
        return digits && digits < 10 && !value->text[digits]
                   ? S2X_OK
                   : refuse(context, value, "a whole number from 0 to 999999999");
    case S2X_OPTION_PATH:
        if (!*value->text) {
            return refuse(context, value, "a path");
        }
        if (value->source && strcmp(value->text, "-") != 0) {
            const char *folder = path_folder(context, value->source);
            value->text = keep_string(context, path_join(context, folder, value->text));
        }
        return S2X_OK;
    case S2X_OPTION_LIST:
        if (value->kind == S2X_VALUE_SCALAR) {
            make_list(context, row, value);
        }
        return value->kind == S2X_VALUE_LIST ? check_items(context, row, value)
                                             : refuse(context, value, "a list");
    case S2X_OPTION_MAP:
        if (value->kind != S2X_VALUE_MAP) {
            return refuse(context, value, "a map of 'name: value'");
        }
        return row->flags & S2X_OPTION_NESTED ? S2X_OK : check_items(context, row, value);
    case S2X_OPTION_TREE:
        return S2X_OK;
    default:
        return check_text(context, row, value, value);
    }
}

/* Gives `later` the items of `earlier` that it lacks, ahead of its own. */
static void merge_maps(s2x_context *context, const s2x_value *earlier, s2x_value *later) {
    s2x_map overridden = {0};
    const s2x_value *own = later->items;
    for (const s2x_value *item = own; item; item = item->next) {
        s2x_map_add(context, &overridden, s2x_text_from(item->key));
    }
    const s2x_value **link = &later->items;
    for (const s2x_value *item = earlier->items; item; item = item->next) {
        if (!s2x_map_get(&overridden, s2x_text_from(item->key))) {
            s2x_value *copy = copy_value(context, item);
            *link = copy;
            link = &copy->next;
        }
    }
    *link = own;
}

static void store(s2x_context *context, known_option *option, s2x_value *value) {
    if (option->value && option->value->kind == S2X_VALUE_MAP && value->kind == S2X_VALUE_MAP) {
        merge_maps(context, option->value, value);
    }
    value->key = option->info.option->name;
    option->value = value;
    option->given = true;
}

const s2x_value *options_default(s2x_context *context, const s2x_option *row) {
    const char *text = !row->fallback && row->type == S2X_OPTION_SWITCH ? "false" : row->fallback;
    if (!text) {
        return NULL;
    }
    s2x_value *value = copy_value(context, &(s2x_value){.key = row->name, .text = text});
    if (row->type == S2X_OPTION_LIST) {
        make_list(context, row, value);
    }
    return value;
}

/* The option that `value->key` names; "no-" turns a switch around. */
static known_option *find_option(s2x_context *context, const s2x_value *value, bool *negated) {
    const s2x_session *session = session_of(context);
    known_option *option = catalog_option(session, value->key);
    *negated = !option && !strncmp(value->key, "no-", 3);
    option = *negated ? catalog_option(session, value->key + 3) : option;
    if (option && (!*negated || option->info.option->type == S2X_OPTION_SWITCH)) {
        return option;
    }
    name_list names = {0};
    for (uint32_t index = 0; index < session->options.count; index++) {
        const s2x_option *row = session->options.items[index]->info.option;
        const char *name = row->name;
        if (*negated && row->type == S2X_OPTION_SWITCH) {
            name = s2x_format(context, "no-%s", name);
        }
        S2X_PUSH(context, names) = name;
    }
    fail_at(context, value, "unknown option %s%s", spelling(context, value),
            suggestion(context, value->key, names.items, names.count));
    return NULL;
}

s2x_status options_set_from_file(s2x_context *context, const s2x_value *item) {
    /* It may belong to another built-in pipeline, with which this one shares the file. */
    bool known = catalog_option(session_of(context), item->key) || !strncmp(item->key, "no-", 3);
    if (!known && plugins_load_builtins(context)) {
        return S2X_FAILED;
    }
    bool negated = false;
    known_option *option = find_option(context, item, &negated);
    if (!option) {
        return S2X_FAILED;
    }
    /* A key with nothing after it, as when all of its items are commented out, says nothing. */
    if (item->kind == S2X_VALUE_SCALAR && !*item->text) {
        return S2X_OK;
    }
    s2x_value *value = copy_value(context, item);
    if (settle(context, option->info.option, value, negated)) {
        return S2X_FAILED;
    }
    store(context, option, value);
    return S2X_OK;
}

/* Turns "NAME=VALUE" into a map of one item. */
static s2x_status make_map(s2x_context *context, s2x_value *value) {
    size_t size = strcspn(value->text, "=");
    if (!size || !value->text[size]) {
        return refuse(context, value, "NAME=VALUE");
    }
    s2x_value item = {.key = s2x_keep(context, (s2x_text){value->text, size}).data,
                      .text = value->text + size + 1};
    item.type = *item.text ? scalar_type(item.text) : S2X_SCALAR_TEXT;
    *value = (s2x_value){
        .items = copy_value(context, &item), .key = value->key, .text = "", .kind = S2X_VALUE_MAP};
    return S2X_OK;
}

/* The first flag replaces a file's list, and the later ones add to it. */
static void add_flag_items(s2x_context *context, known_option *option, s2x_value *list) {
    if (option->last_flag) {
        option->last_flag->next = list->items;
    } else {
        store(context, option, list);
    }
    for (const s2x_value *item = list->items; item; item = item->next) {
        option->last_flag = (s2x_value *)item;
    }
}

/* An option whose stage is not in the pipeline is mostly harmless, since pipelines share files. But
 * with --verify or --suggest, people would believe that the run was checked or wrote nothing. For
 * such an option this returns the missing stage, and otherwise NULL. */
static const s2x_stage *find_missed_stage(const s2x_session *session, const known_option *option) {
    const s2x_option *row = option->info.option;
    bool decisive =
        row->flags & (S2X_OPTION_READ_ONLY | S2X_OPTION_SOLE_OUTPUT | S2X_OPTION_NEEDS_STAGE);
    for (uint32_t index = 0; !option->info.in_pipeline && index < session->stages.count; index++) {
        const s2x_stage *stage = &session->stages.items[index]->stage;
        for (const s2x_option *own = stage->options; own->name; own++) {
            if (own == row && (decisive || stage->kind == S2X_STAGE_CHECK)) {
                return stage;
            }
        }
    }
    return NULL;
}

s2x_status options_set_from_flag(s2x_context *context, const char *name, const char *text) {
    s2x_value *value = S2X_NEW(context, s2x_value, 1);
    *value = (s2x_value){.key = name, .text = keep_string(context, text ? text : "true")};
    bool negated = false;
    known_option *option = find_option(context, value, &negated);
    if (!option) {
        return S2X_FAILED;
    }
    const s2x_option *row = option->info.option;
    if (row->type == S2X_OPTION_TREE) {
        return fail(context, "'%s' has no flag; give it in a pipeline file", name);
    }
    if (!text && row->type != S2X_OPTION_SWITCH) {
        return fail(context, "--%s needs a value", name);
    }
    s2x_text given = s2x_text_from(text);
    if (row->type != S2X_OPTION_PATH && utf8_valid_size(given) < given.size) {
        return fail(context, "the value of --%s is not UTF-8", name);
    }
    if ((row->type == S2X_OPTION_MAP && make_map(context, value)) ||
        settle(context, row, value, negated)) {
        return S2X_FAILED;
    }
    const s2x_stage *missed = find_missed_stage(session_of(context), option);
    if (missed && strcmp(value->text, "false") != 0) {
        return fail(context, "--%s needs the stage %s, which is not in the pipeline", name,
                    missed->name);
    }
    if (row->type == S2X_OPTION_LIST) {
        add_flag_items(context, option, value);
    } else {
        store(context, option, value);
    }
    return S2X_OK;
}
