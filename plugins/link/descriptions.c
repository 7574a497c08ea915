#include "descriptions.h"

static void describe_columns(s2x_context *context, s2x_action *action, s2x_field_list columns) {
    s2x_map described = {.folded = true};
    for (const s2x_setting *setting = action->settings;
         (setting = s2x_find_setting(setting, S2X_SETTING_COLUMN)); setting = setting->next) {
        *s2x_map_slot(context, &described, setting->name) = action;
    }
    for (uint32_t index = 0; index < columns.count; index++) {
        const s2x_field *column = columns.items[index];
        if (column->description.size && !s2x_map_get(&described, column->name)) {
            s2x_add_setting(context, action, S2X_SETTING_COLUMN, S2X_FORM_TEXT, column->name,
                            column->description);
        }
    }
}

void describe_sources(s2x_context *context) {
    for (uint32_t index = 0; index < context->run->object_count; index++) {
        const s2x_object *object = context->run->objects[index];
        s2x_action *owner = object->owner;
        if (!owner || object->kind != S2X_OBJECT_TABLE ||
            (owner->type != S2X_ACTION_DECLARATION && owner->type != S2X_ACTION_OPERATION)) {
            continue;
        }
        const s2x_table *table = context->host->describe_table(context, object);
        if (table->description.size &&
            !s2x_find_setting(owner->settings, S2X_SETTING_DESCRIPTION)) {
            s2x_add_setting(context, owner, S2X_SETTING_DESCRIPTION, S2X_FORM_TEXT, (s2x_text){0},
                            table->description);
        }
        describe_columns(context, owner, table->columns);
    }
}
