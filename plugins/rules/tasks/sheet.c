/* Tasks from a CSV file. A column is a key, and a column such as `vars.region` is an item of a map:
 *
 *     path,table,after,vars.region
 *     copy.sql,stage.eu,"a.sql, b.sql",eu
 */
#include "tasks/rule.h"

const s2x_value *sheet_read(s2x_context *context, const s2x_value *name) {
    const s2x_value *rows =
        context->host->read_data(context, s2x_value_path(context, name), S2X_DATA_CSV);
    if (rows && !rows->items) {
        s2x_reject(context, rows,
                   "this file has no row; its first line must name the columns, and each further "
                   "line be a task");
        return NULL;
    }
    return rows;
}

/* People head a column "Partition By" or partition_by. */
static const char *spell_key(s2x_context *context, s2x_text heading) {
    char *key = (char *)s2x_keep(context, heading).data;
    for (char *letter = key; *letter; letter++) {
        *letter = (char)(*letter == '_' || *letter == ' ' ? '-' : s2x_fold(*letter));
    }
    return key;
}

static bool takes_list(const char *key) {
    static const char *const keys[] = {"after", "tags", "cluster-by", "unique-key", "non-null"};
    for (size_t index = 0; index < S2X_COUNT(keys); index++) {
        if (!strcmp(keys[index], key)) {
            return true;
        }
    }
    return false;
}

static void split_at_commas(s2x_context *context, s2x_value *cell) {
    for (const char *rest = cell->text; *rest; rest += *rest == ',') {
        s2x_text part = {rest, strcspn(rest, ",")};
        rest += part.size;
        if (s2x_text_trim(part).size) {
            s2x_value *item = context->host->add_value(context, cell);
            item->source = cell->source;
            item->position = cell->position;
            item->text = s2x_keep(context, s2x_text_trim(part)).data;
        }
    }
    cell->kind = S2X_VALUE_LIST;
    cell->text = "";
}

static s2x_value *add_map(s2x_context *context, s2x_value *parent, const char *key,
                          const s2x_value *place) {
    s2x_value *map = s2x_copy_value(context, parent, place);
    map->key = key;
    map->kind = S2X_VALUE_MAP;
    map->text = "";
    map->items = NULL;
    return map;
}

static void add_cell(s2x_context *context, s2x_value *task, const s2x_value *cell) {
    const char *dot = strchr(cell->key, '.');
    const char *key = spell_key(context, (s2x_text){cell->key, strcspn(cell->key, ".")});
    s2x_value *parent = task;
    bool is_own_key = !dot || !strcmp(key, "assertions");
    if (dot) {
        parent = (s2x_value *)s2x_value_find(task, key);
        parent = parent ? parent : add_map(context, task, key, cell);
        key = is_own_key ? spell_key(context, s2x_text_from(dot + 1)) : dot + 1;
    }
    s2x_value *value = s2x_copy_value(context, parent, cell);
    value->key = key;
    if (is_own_key && takes_list(key)) {
        split_at_commas(context, value);
    }
}

const s2x_value *sheet_shape_task(s2x_context *context, const s2x_value *row) {
    s2x_value *task = add_map(context, NULL, NULL, row);
    for (const s2x_value *cell = row->items; cell; cell = cell->next) {
        if (*cell->text) {
            add_cell(context, task, cell);
        }
    }
    return task;
}
