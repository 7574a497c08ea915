/* Making the records of the SDK's catalog.h. All that is returned lasts for the run. */
#ifndef BIGQUERY_CATALOG_FIELDS_H
#define BIGQUERY_CATALOG_FIELDS_H

#include "syntax/parser.h"

/* The statement that facts are read from. */
typedef struct ddl_reader {
    const cursor *at;
    const s2x_statement *statement;
} ddl_reader;

/* ---- fields.c ---- */

/* It stands for columns that are not known. */
extern const s2x_field unknown_columns;

static inline bool field_stands_for_rest(const s2x_field *column) {
    return column->flags & S2X_FIELD_REST;
}

/* Gives a table its columns, and with them its flag S2X_TABLE_COMPLETE. */
void table_set_columns(s2x_table *table, s2x_field_list columns);

/* Keeps a field that DDL has declared or altered. */
const s2x_field *field_declare(s2x_context *context, s2x_field declared);

/* The same field after it has passed through a query: its name and type, and nothing else. */
const s2x_field *field_selected(const s2x_field *column);

/* Gives a field what a TYPE node says. */
void field_set_type(const ddl_reader *reader, s2x_field *column, const s2x_node *type);

/* What a DEFINITION node says. */
const s2x_field *field_of_definition(const ddl_reader *reader, const s2x_node *definition);

/* The columns that a CREATE or a LOAD DATA lists; none if it has no list. */
s2x_field_list fields_of_statement(const ddl_reader *reader, const s2x_node *statement);

/* The columns of a table that has one of two definitions: those that both start with, and a rest.
 */
s2x_field_list fields_either(s2x_context *context, s2x_field_list one, s2x_field_list other);

/* ---- properties.c ---- */

/* A property replaces what was said before about the same thing. */

/* Applies a PROPERTY node, and those that follow it. */
void field_apply_properties(const ddl_reader *reader, s2x_field *column, const s2x_node *property);

/* Applies all that a CREATE, a LOAD DATA or an ALTERATION says of a table, except for its columns.
 */
void table_apply_properties(const ddl_reader *reader, s2x_table *table, const s2x_node *parent);

/* ---- alterations.c ---- */

/* Room for the columns that later statements add, so that they need not copy the list. */
typedef struct column_store column_store;

/* Whether an ALTERATION adds, drops or renames a column. */
bool alteration_changes_columns(const s2x_node *alteration);

/* Applies the actions of an ALTER to a copy of a table. `*store` is what the ALTER before it left
 * for the same table, or NULL. Returns a measure of the work, which stops once it is past `most`.
 */
int64_t table_alter(const ddl_reader *reader, s2x_table *table, column_store **store,
                    const s2x_node *statement, int64_t most);

#endif
