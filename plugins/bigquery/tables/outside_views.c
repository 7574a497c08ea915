/* Finds the materialized views that only the catalogue has. The project does not create such a view
 * again, so it stops working for good once its table is replaced. */
#include "tables/tables.h"

/* An export names the project and the input often does not, so the key leaves it out. */
static s2x_text key_of(s2x_context *context, const s2x_name *name) {
    return s2x_text_from(
        s2x_name_string(context, &(s2x_name){.dataset = name->dataset, .leaf = name->leaf}));
}

/* The tables and views that the input creates, by their whole names. */
static s2x_map list_created(s2x_context *context) {
    s2x_map created = {0};
    for (uint32_t index = 0; index < context->run->object_count; index++) {
        const s2x_object *object = context->run->objects[index];
        if (object->kind == S2X_OBJECT_TABLE && (object->flags & S2X_OBJECT_CREATED)) {
            s2x_map_add(context, &created, s2x_text_from(s2x_name_string(context, &object->name)));
        }
    }
    return created;
}

static bool is_created(s2x_context *context, const s2x_map *created, const s2x_name *name) {
    return s2x_map_get(created, s2x_text_from(s2x_name_string(context, name))) ||
           s2x_map_get(created, key_of(context, name));
}

static bool is_materialized_view(s2x_context *context, const s2x_statement *statement) {
    return statement->kind == S2X_STATEMENT_CREATE_VIEW && statement->target &&
           context->host->parse(context, statement)->root->variety == S2X_VARIETY_MATERIALIZED_VIEW;
}

static void add_view(s2x_context *context, s2x_map *views, const s2x_statement *view) {
    for (const s2x_mention *mention = view->mentions; mention; mention = mention->next) {
        if (mention->role == S2X_ROLE_READ && mention->kind == S2X_OBJECT_TABLE) {
            *s2x_map_slot(context, views, key_of(context, &mention->name)) = &view->target->name;
        }
    }
}

s2x_map outside_views_list(s2x_context *context) {
    s2x_map views = {0};
    s2x_map created = {0};
    bool has_created = false;
    for (uint32_t index = 0; index < context->run->file_count; index++) {
        for (const s2x_statement *statement = context->run->files[index]->exported; statement;
             statement = statement->next) {
            if (!is_materialized_view(context, statement)) {
                continue;
            }
            if (!has_created) {
                created = list_created(context);
                has_created = true;
            }
            if (!is_created(context, &created, &statement->target->name)) {
                add_view(context, &views, statement);
            }
        }
    }
    return views;
}

const s2x_name *outside_views_find(s2x_context *context, const s2x_map *views,
                                   const s2x_object *table) {
    return views->count ? s2x_map_get(views, key_of(context, &table->name)) : NULL;
}
