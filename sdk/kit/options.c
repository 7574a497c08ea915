#include <sql2sqlx/kit/buffer.h>
#include <sql2sqlx/kit/options.h>

#include <string.h>

const char *s2x_option_text(s2x_context *context, const char *name) {
    const s2x_value *value = context->host->option(context, name);
    return value ? value->text : NULL;
}

bool s2x_option_is(s2x_context *context, const char *name, const char *text) {
    const char *given = s2x_option_text(context, name);
    return given && strcmp(given, text) == 0;
}

const s2x_value *s2x_option_items(s2x_context *context, const char *name) {
    const s2x_value *value = context->host->option(context, name);
    return value ? value->items : NULL;
}

const s2x_value *s2x_value_find(const s2x_value *map, const char *key) {
    for (const s2x_value *item = map->items; item; item = item->next) {
        if (item->key && strcmp(item->key, key) == 0) {
            return item;
        }
    }
    return NULL;
}

const char *s2x_value_path(s2x_context *context, const s2x_value *path) {
    const char *slash = path->source && path->text[0] != '/' ? strrchr(path->source, '/') : NULL;
    const char *folder = slash ? path->source : "";
    const char *found =
        s2x_format(context, "%.*s%s", slash ? (int)(slash + 1 - folder) : 0, folder, path->text);
    /* A file named "-" is not standard input. */
    return strcmp(found, "-") ? found : "./-";
}

s2x_value *s2x_copy_value(s2x_context *context, s2x_value *parent, const s2x_value *value) {
    s2x_value *copy = context->host->add_value(context, parent);
    *copy = *value;
    copy->next = NULL;
    return copy;
}
