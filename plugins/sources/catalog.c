/* Reads what exists in the warehouse: rows of INFORMATION_SCHEMA.TABLES and ROUTINES, or the
 * resources that `bq show` prints. Each becomes a task with its DDL.
 *
 * sources.catalog reads them as the input, where views and routines give actions.
 * sources.warehouse reads the option `catalog`, where all of them only feed the catalogue. */
#include "exports/export.h"
#include "exports/resources.h"
#include "formats.h"
#include "stages.h"

#include <sql2sqlx/kit/words.h>

typedef struct catalog_reader {
    s2x_context *context;
    bool is_input;
    s2x_map taken;
    s2x_map identities;
    uint32_t action_count;
} catalog_reader;

/* The object's task; or NULL if an earlier entry had the same `identity`, as exports may overlap.
 */
static s2x_sql_task *add_task(catalog_reader *reader, const warehouse_object *object,
                              const char *identity) {
    s2x_context *context = reader->context;
    const char *name = object_name(object);
    if (!object->entry->fault &&
        !s2x_map_add(context, &reader->identities, s2x_text_from(identity))) {
        return NULL;
    }
    object->entry->label = *object->leaf ? name : NULL;
    const char *stem = s2x_format(context, "%s%s/%s", reader->is_input ? "" : "catalog/",
                                  export_path_part(context, object->dataset),
                                  export_path_part(context, object->leaf));
    s2x_sql_task *task = export_add_task(context, &reader->taken, stem);
    task->flags |= reader->is_input ? 0 : S2X_TASK_CATALOG_ONLY;
    return task;
}

static s2x_sql_task *read_resource(catalog_reader *reader, export_entry *entry, bool is_routine) {
    const s2x_value *names =
        entry_map(entry, entry->value, is_routine ? "routineReference" : "tableReference");
    warehouse_object object =
        object_from(entry, entry->value, names, is_routine ? "routineId" : "tableId");
    object.task = add_task(reader, &object,
                           s2x_format(reader->context, "%s %s", is_routine ? "routine" : "table",
                                      object_name(&object)));
    if (object.task) {
        (is_routine ? define_routine : define_table)(&object);
        const char *region = entry_text(entry, entry->value, "location");
        object.task->region = *region ? region : NULL;
    }
    return object.task;
}

/* ---- Rows, which have their DDL. */

static s2x_text take_word(const char **rest) {
    const char *start = *rest + strspn(*rest, " \t\r\n");
    for (*rest = start; s2x_is_word_part(**rest);) {
        ++*rest;
    }
    return (s2x_text){start, (size_t)(*rest - start)};
}

/* Whether the words after CREATE make something that holds no rows of its own. */
static bool is_rebuildable(const char *rest) {
    static const char *const kinds[] = {"VIEW", "MATERIALIZED", "FUNCTION", "AGGREGATE",
                                        "PROCEDURE"};
    s2x_text word = take_word(&rest);
    if (s2x_text_is(word, "TABLE")) {
        /* A table may be in a dataset named `function`. */
        return s2x_text_is(take_word(&rest), "FUNCTION") && strchr(" \r\n`", *rest);
    }
    for (size_t index = 0; index < S2X_COUNT(kinds); index++) {
        if (s2x_text_is(word, kinds[index])) {
            return true;
        }
    }
    return false;
}

/* Drops the first `size` bytes of the task's text, and keeps its origins true. */
static void drop_start(s2x_context *context, s2x_sql_task *task, uint32_t size) {
    s2x_origin *kept = S2X_NEW(context, s2x_origin, task->origin_count);
    uint32_t count = 0;
    for (uint32_t index = 0; index < task->origin_count; index++) {
        s2x_origin origin = task->origins[index];
        if (origin.span.end > size) {
            uint32_t cut = origin.span.start < size ? size - origin.span.start : 0;
            origin.from.start += cut;
            origin.span = (s2x_span){origin.span.start + cut - size, origin.span.end - size};
            kept[count++] = origin;
        }
    }
    task->text = (s2x_text){task->text.data + size, task->text.size - size};
    task->origins = kept;
    task->origin_count = count;
}

/* The warehouse says CREATE, which would fail on every run, since the object exists. */
static void give_ddl(export_entry *entry, s2x_sql_task *task, const s2x_value *ddl) {
    const char *rest = ddl->text;
    entry_give_text(entry, task, ddl);
    if (!s2x_text_is(take_word(&rest), "CREATE")) {
        entry_refuse(entry, ddl, "'ddl' must start with CREATE");
        return;
    }
    const char *after_replace = rest;
    if (s2x_text_is(take_word(&after_replace), "OR") &&
        s2x_text_is(take_word(&after_replace), "REPLACE")) {
        rest = after_replace;
    }
    const char *kind = rest;
    if (!take_word(&kind).size) {
        entry_refuse(entry, ddl, "in 'ddl', a space and a word such as VIEW must follow CREATE");
    } else if (!is_rebuildable(rest) || *entry_text(entry, entry->value, "replica_source_name")) {
        task->flags |= S2X_TASK_CATALOG_ONLY;
    } else {
        drop_start(entry->context, task, (uint32_t)(rest - ddl->text));
        task->opening = s2x_plain_phrase("CREATE OR REPLACE");
    }
}

static s2x_sql_task *read_row(catalog_reader *reader, export_entry *entry) {
    const s2x_value *row = entry->value;
    bool is_routine = *entry_text(entry, row, "routine_name");
    warehouse_object object = {.entry = entry};
    object.project = entry_name(entry, row, is_routine ? "routine_catalog" : "table_catalog");
    object.dataset = entry_text(entry, row, is_routine ? "routine_schema" : "table_schema");
    object.leaf = entry_text(entry, row, is_routine ? "routine_name" : "table_name");
    const s2x_value *ddl = entry_require(entry, row, "ddl");
    s2x_sql_task *task = add_task(reader, &object, ddl ? ddl->text : NULL);
    if (task && ddl) {
        task->default_project = s2x_plain_phrase(object.project);
        give_ddl(entry, task, ddl);
    }
    return task;
}

static s2x_status read_catalog(catalog_reader *reader, const char *location) {
    value_list entries = {0};
    if (export_read(reader->context, location, FORMAT_CATALOG, &entries)) {
        return S2X_FAILED;
    }
    for (uint32_t index = 0; index < entries.count; index++) {
        export_entry entry = {reader->context, .value = entries.items[index]};
        bool is_routine = find_field(entry.value, "routineReference");
        s2x_sql_task *task = is_routine || find_field(entry.value, "tableReference")
                                 ? read_resource(reader, &entry, is_routine)
                                 : read_row(reader, &entry);
        if (task) {
            entry_settle(&entry, task);
            reader->action_count += !(task->flags & S2X_TASK_CATALOG_ONLY);
        }
    }
    return S2X_OK;
}

static s2x_status read_as_input(s2x_context *context) {
    catalog_reader reader = {.context = context, .is_input = true};
    if (read_catalog(&reader, context->input->location)) {
        return S2X_FAILED;
    }
    if (!reader.action_count) {
        s2x_warn(context, "NO_INPUT_FILES", s2x_at(NULL, 0),
                 "the export holds no view and no routine; to use its tables beside your SQL, pass "
                 "it as --catalog");
    }
    return S2X_OK;
}

static s2x_status read_beside_input(s2x_context *context) {
    catalog_reader reader = {.context = context};
    for (const s2x_value *file = s2x_option_items(context, "catalog"); file; file = file->next) {
        if (read_catalog(&reader, s2x_value_path(context, file))) {
            return S2X_FAILED;
        }
    }
    return S2X_OK;
}

const s2x_stage catalog_stage = {
    .name = "sources.catalog",
    .summary = "Reads the views and routines of an export of the warehouse",
    .kind = S2X_STAGE_SOURCE,
    .run = read_as_input,
    .reads = FORMAT_CATALOG,
};

static const s2x_option options[] = {
    {.name = "catalog",
     .type = S2X_OPTION_LIST,
     .value_name = "FILE",
     .group = "Input",
     .help = "Take the columns, types, partitioning and descriptions of tables from this export of "
             "the warehouse."},
    {0},
};

const s2x_stage warehouse_stage = {
    .name = "sources.warehouse",
    .summary = "Feeds the catalogue from exports of the warehouse",
    .kind = S2X_STAGE_SOURCE,
    .options = options,
    .run = read_beside_input,
};
