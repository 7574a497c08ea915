/* What a table's definition says: carrying it over to an action, or finding what would be lost. */
#include "classifier/definition.h"
#include "syntax/literal.h"
#include "tables/tables.h"

static bool has_base_type(const s2x_field *field, const char *name) {
    return strcmp(field->base_type, name) == 0;
}

/* The DDL's own text won't do for an array or a struct: it may hold comments and constraints. */
static bool append_type(s2x_buffer *out, const s2x_field *field) {
    bool known = *field->base_type;
    if (has_base_type(field, "ARRAY")) {
        s2x_append(out, "ARRAY<");
        known = field->element && append_type(out, field->element);
        s2x_append_byte(out, '>');
    } else if (has_base_type(field, "STRUCT")) {
        s2x_append(out, "STRUCT<");
        known = field->fields.count > 0;
        for (uint32_t index = 0; known && index < field->fields.count; index++) {
            const s2x_field *inner = field->fields.items[index];
            s2x_append(out, index ? ", " : "");
            s2x_append_text(out, spell_column_name(out->context, inner->name));
            s2x_append_byte(out, ' ');
            known = inner->name.size && append_type(out, inner);
        }
        s2x_append_byte(out, '>');
    } else if (has_base_type(field, "RANGE")) {
        s2x_append_text(out, field->type);
    } else {
        s2x_append(out, field->base_type);
    }
    return known;
}

const char *schema_spell_type(s2x_context *context, const s2x_field *field) {
    s2x_buffer out = {.context = context};
    return append_type(&out, field) ? s2x_buffer_text(&out).data : "";
}

/* ---- What would be lost --------------------------------------------------------------------- */

static bool is_description(const s2x_property *property) {
    return property->key == S2X_PROPERTY_OPTION && s2x_text_is(property->name, "description");
}

static const char *describe_property(s2x_context *context, const s2x_property *property) {
    switch (property->key) {
    case S2X_PROPERTY_DEFAULT:
        return "the default value";
    case S2X_PROPERTY_COLLATION:
        return "the collation";
    case S2X_PROPERTY_FOREIGN_KEY:
        return "the foreign key";
    case S2X_PROPERTY_CONNECTION:
        return "the connection";
    case S2X_PROPERTY_OPTION:
        return s2x_format(context, "the option %.*s", S2X_TEXT_ARGUMENTS(property->name));
    default:
        return "a clause";
    }
}

/* Returns what it is, such as "the default value". A setting can describe a column, if the
 * description is one string, but not a field. */
static const char *find_field_loss(s2x_context *context, const s2x_field *field, bool is_column) {
    for (const s2x_property *property = field->properties; property; property = property->next) {
        bool is_kept = is_description(property) && is_column &&
                       (field->description.size || property->value.size <= 2);
        if (!is_kept && property->key != S2X_PROPERTY_PRIMARY_KEY) {
            return describe_property(context, property);
        }
    }
    if (!is_column && (field->flags & S2X_FIELD_NOT_NULL)) {
        return "a NOT NULL inside";
    }
    if (field->element) {
        return find_field_loss(context, field->element, false);
    }
    if (!field->fields.count && s2x_text_has(field->type, '(')) {
        return "the length or precision";
    }
    const char *loss = NULL;
    for (uint32_t index = 0; !loss && index < field->fields.count; index++) {
        loss = find_field_loss(context, field->fields.items[index], false);
    }
    return loss;
}

/* An option's value may use a variable of the script that it stands in. */
static bool may_use_other_script(const s2x_action *action, const s2x_property *option) {
    const s2x_action *other = option->source->action;
    return other != action &&
           (other->rework->borrowed_count || (other->flags & S2X_ACTION_SCRIPT)) &&
           !is_description(option);
}

static const char *find_table_loss(s2x_context *context, const s2x_action *action,
                                   const s2x_table *table) {
    for (const s2x_property *property = table->properties; property; property = property->next) {
        bool is_kept = property->key == S2X_PROPERTY_OPTION
                           ? !may_use_other_script(action, property)
                           : property->key == S2X_PROPERTY_PARTITION_BY ||
                                 property->key == S2X_PROPERTY_CLUSTER_BY ||
                                 property->key == S2X_PROPERTY_PRIMARY_KEY;
        if (property->key == S2X_PROPERTY_CONNECTION) {
            is_kept = table->variety == S2X_VARIETY_TABLE && s2x_option_on(context, "iceberg");
        }
        if (!is_kept) {
            return describe_property(context, property);
        }
    }
    return NULL;
}

static bool lists_columns_with_variables(s2x_context *context, const s2x_statement *create) {
    if (!span_has_variable(create->action->file, create->span)) {
        return false;
    }
    const s2x_tree *tree = context->host->parse(context, create);
    const s2x_node *columns = s2x_node_child(tree->root, S2X_NODE_COLUMNS);
    return columns && span_has_variable(tree->file, s2x_node_span(tree, columns));
}

const char *schema_find_loss(s2x_context *context, const s2x_action *action,
                             const s2x_table *table) {
    const char *place = statement_place(context, table->source);
    if (table->variety != S2X_VARIETY_TABLE) {
        return s2x_format(context, "what %s defines is no plain table", place);
    }
    if (lists_columns_with_variables(context, table->source)) {
        return s2x_format(context, "the columns at %s depend on a variable", place);
    }
    const char *loss = find_table_loss(context, action, table);
    if (loss) {
        return s2x_format(context, "a query can't give the table %s that it has at %s", loss,
                          place);
    }
    for (uint32_t index = 0; index < table->columns.count; index++) {
        const s2x_field *column = table->columns.items[index];
        bool is_declared = column->flags & S2X_FIELD_DECLARED;
        loss = is_declared ? find_field_loss(context, column, true) : NULL;
        if (!loss && is_declared && !*schema_spell_type(context, column)) {
            loss = "the type";
        }
        if (loss) {
            return s2x_format(context, "a query can't give the column %.*s %s that it has at %s",
                              S2X_TEXT_ARGUMENTS(column->name), loss, place);
        }
    }
    return NULL;
}

const s2x_field *schema_find_not_null(const s2x_table *table) {
    for (uint32_t index = 0; index < table->columns.count; index++) {
        if (table->columns.items[index]->flags & S2X_FIELD_NOT_NULL) {
            return table->columns.items[index];
        }
    }
    return NULL;
}

output_name_list schema_primary_key(s2x_context *context, const s2x_table *table) {
    output_name_list key = {0};
    for (const s2x_property *part = table->properties;
         (part = s2x_find_property(part, S2X_PROPERTY_PRIMARY_KEY)); part = part->next) {
        S2X_PUSH(context, key) = literal_name(context, part->value);
    }
    for (uint32_t index = 0; index < table->columns.count; index++) {
        const s2x_field *column = table->columns.items[index];
        if (s2x_find_property(column->properties, S2X_PROPERTY_PRIMARY_KEY)) {
            S2X_PUSH(context, key) = column->name;
        }
    }
    return key;
}

void schema_note_primary_key(s2x_context *context, const s2x_action *action,
                             const s2x_table *table) {
    output_name_list key = schema_primary_key(context, table);
    if (key.count) {
        s2x_warn(context, "PRIMARY_KEY_DROPPED", s2x_about_draft(action),
                 "a table that the action creates lacks the primary key (%s)",
                 names_join(context, &key));
    }
}

/* ---- Comparing ------------------------------------------------------------------------------ */

static void append_without_layout(s2x_buffer *out, s2x_text sql) {
    for (size_t index = 0; index < sql.size; index++) {
        if (!s2x_is_space(sql.data[index]) && sql.data[index] != '`') {
            s2x_append_byte(out, s2x_fold(sql.data[index]));
        }
    }
    s2x_append_byte(out, ',');
}

static s2x_text spell_properties(s2x_context *context, const s2x_table *table, uint32_t key) {
    s2x_buffer out = {.context = context};
    for (const s2x_property *property = table->properties;
         (property = s2x_find_property(property, key)); property = property->next) {
        append_without_layout(&out, property->value);
    }
    return s2x_buffer_text(&out);
}

static s2x_text spell_settings(s2x_context *context, const s2x_action *action, uint32_t key) {
    s2x_buffer out = {.context = context};
    for (const s2x_setting *setting = action->settings; (setting = s2x_find_setting(setting, key));
         setting = setting->next) {
        append_without_layout(&out, setting->value);
    }
    return s2x_buffer_text(&out);
}

bool schemas_are_arranged_alike(s2x_context *context, const s2x_table *one,
                                const s2x_table *other) {
    return s2x_text_equal(spell_properties(context, one, S2X_PROPERTY_PARTITION_BY),
                          spell_properties(context, other, S2X_PROPERTY_PARTITION_BY)) &&
           s2x_text_equal(spell_properties(context, one, S2X_PROPERTY_CLUSTER_BY),
                          spell_properties(context, other, S2X_PROPERTY_CLUSTER_BY));
}

bool schemas_have_same_columns(s2x_context *context, const s2x_table *one, const s2x_table *other) {
    bool same = one->columns.count == other->columns.count;
    for (uint32_t index = 0; same && index < one->columns.count; index++) {
        const s2x_field *left = one->columns.items[index];
        const s2x_field *right = other->columns.items[index];
        same = s2x_text_equal_folded(left->name, right->name) &&
               s2x_text_is(s2x_text_from(schema_spell_type(context, left)),
                           schema_spell_type(context, right));
    }
    return same;
}

/* ---- Carrying over -------------------------------------------------------------------------- */

static void add_property(s2x_context *context, s2x_action *action, uint32_t key, s2x_text name,
                         const s2x_property *property) {
    s2x_walk walk = {.context = context};
    s2x_walk_text(&walk, property->source->action->file, property->value);
    s2x_add_phrase_setting(context, action, key, S2X_FORM_SQL, name, s2x_phrase_of_walk(&walk));
}

static void remove_settings(s2x_context *context, s2x_action *action, uint32_t key) {
    const s2x_setting *old = action->settings;
    action->settings = NULL;
    for (; old; old = old->next) {
        if (old->key != key) {
            s2x_copy_setting(context, action, old);
        }
    }
}

/* Gives the action the table's partitioning, or its clustering. BigQuery refuses to replace a table
 * by one that differs in those, so the DDL wins over what a destination says. */
static void carry_arrangement(s2x_context *context, s2x_action *action, const s2x_table *table,
                              uint32_t property_key, uint32_t key) {
    s2x_text defined = spell_properties(context, table, property_key);
    s2x_text given = spell_settings(context, action, key);
    if (given.size && s2x_text_equal(defined, given)) {
        return;
    }
    if (given.size) {
        s2x_warn(context, "DESTINATION_DIFFERS", s2x_about_draft(action),
                 "the destination's %s is not that of the table at %s, so %s",
                 key == S2X_SETTING_PARTITION_BY ? "partitioning" : "clustering",
                 statement_place(context, table->source),
                 defined.size ? "the table's is used" : "BigQuery may refuse it");
    }
    if (given.size && defined.size) {
        remove_settings(context, action, key);
    }
    for (const s2x_property *property = table->properties;
         (property = s2x_find_property(property, property_key)); property = property->next) {
        add_property(context, action, key, (s2x_text){0}, property);
    }
}

static s2x_map names_of_settings(s2x_context *context, const s2x_action *action, uint32_t key) {
    s2x_map names = {.folded = true};
    for (const s2x_setting *setting = action->settings; (setting = s2x_find_setting(setting, key));
         setting = setting->next) {
        s2x_map_add(context, &names, setting->name);
    }
    return names;
}

static void carry_options(s2x_context *context, s2x_action *action, const s2x_table *table) {
    s2x_map given = names_of_settings(context, action, S2X_SETTING_OPTION);
    if (s2x_find_setting(action->settings, S2X_SETTING_DESCRIPTION)) {
        s2x_map_add(context, &given, s2x_text_from("description"));
    }
    if (s2x_find_setting(action->settings, S2X_SETTING_LABEL)) {
        s2x_map_add(context, &given, s2x_text_from("labels"));
    }
    for (const s2x_property *option = table->properties;
         (option = s2x_find_property(option, S2X_PROPERTY_OPTION)); option = option->next) {
        const s2x_file *file = option->source->action->file;
        if (s2x_map_get(&given, option->name)) {
            continue;
        }
        if (file != action->file && span_has_variable(file, option->span)) {
            add_property(context, action, S2X_SETTING_OPTION, option->name, option);
        } else {
            cursor value = cursor_for_span(context, file, option->span);
            definition_add_option(file, &value, option->name, cursor_rest(&value), action);
        }
    }
}

void schema_carry(s2x_context *context, s2x_action *action, const s2x_table *table) {
    carry_arrangement(context, action, table, S2X_PROPERTY_PARTITION_BY, S2X_SETTING_PARTITION_BY);
    carry_arrangement(context, action, table, S2X_PROPERTY_CLUSTER_BY, S2X_SETTING_CLUSTER_BY);
    carry_options(context, action, table);
    const s2x_property *connection = s2x_find_property(table->properties, S2X_PROPERTY_CONNECTION);
    if (connection && s2x_option_on(context, "iceberg") &&
        !s2x_find_setting(action->settings, S2X_SETTING_CONNECTION)) {
        definition_add_connection(context, connection->source->action->file, connection->span,
                                  action);
    }
    s2x_map described = names_of_settings(context, action, S2X_SETTING_COLUMN);
    for (uint32_t index = 0; index < table->columns.count; index++) {
        const s2x_field *column = table->columns.items[index];
        if (column->description.size && !s2x_map_get(&described, column->name)) {
            s2x_add_setting(context, action, S2X_SETTING_COLUMN, S2X_FORM_TEXT, column->name,
                            column->description);
        }
    }
}
