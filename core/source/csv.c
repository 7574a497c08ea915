/* Reads CSV as a list with a map for each row. libcsv keeps no positions, so it is fed one byte at
 * a time, and a field ends where the feeding has got to. */
#include "base/utf8.h"
#include "config/session.h"
#include "source/source.h"

#include <csv.h>

typedef struct csv_table {
    s2x_context *context;
    const s2x_document *in;
    struct csv_parser parser;
    size_t offset;      /* of the byte that is being fed */
    size_t field_start; /* or of the white space before it */
    S2X_ARRAY(const char *) header;
    s2x_map names; /* of the header */
    bool has_header;
    s2x_value *row;
    uint32_t field_count;   /* in that row */
    uint32_t heading_count; /* of its fields that hold the name of their column */
    bool row_has_text;
    const s2x_value **next_field;
    const s2x_value **next_row;
} csv_table;

static s2x_value *read_field(csv_table *table, s2x_text text) {
    s2x_text written = s2x_text_trim(s2x_text_slice(
        table->in->text, (s2x_span){(uint32_t)table->field_start, (uint32_t)table->offset}));
    size_t start = (size_t)(written.data - table->in->text.data);
    s2x_value *field = data_new_value(table->context, table->in, start, start + written.size);
    field->text = s2x_keep(table->context, text).data;
    field->type = text.size ? scalar_type(field->text) : S2X_SCALAR_TEXT;
    table->field_start = table->offset + 1;
    return field;
}

static void add_column(csv_table *table, const s2x_value *name) {
    if (*name->text && !s2x_map_add(table->context, &table->names, s2x_text_from(name->text))) {
        fail_at(table->context, name, "two columns are named '%s'", name->text);
    }
    if (strpbrk(name->text, ";\t")) {
        fail_at(table->context, name, "commas must separate the columns, and not ; or tabs");
    }
    S2X_PUSH(table->context, table->header) = name->text;
}

static void end_field(void *bytes, size_t size, void *data) {
    csv_table *table = data;
    s2x_value *field = read_field(table, (s2x_text){bytes, size});
    if (!table->has_header) {
        add_column(table, field);
        return;
    }
    if (!table->row) {
        table->row = data_new_value(table->context, table->in, field->span.start, 0);
        table->row->kind = S2X_VALUE_MAP;
        table->next_field = &table->row->items;
    }
    table->row->span.end = field->span.end;
    table->row_has_text |= size > 0;
    uint32_t column = table->field_count++;
    field->key = column < table->header.count ? table->header.items[column] : "";
    table->heading_count +=
        s2x_text_equal(utf8_without_mark(s2x_text_from(field->text)), s2x_text_from(field->key));
    if (*field->key) {
        *table->next_field = field;
        table->next_field = &field->next;
    } else if (size) {
        fail_at(table->context, field,
                "this field has no column; the first line must name the columns, and text with a "
                "comma must be in quotes");
    }
}

/* A spreadsheet saves its empty rows as lines of commas. */
static void end_row(int terminator, void *data) {
    (void)terminator;
    csv_table *table = data;
    if (table->row_has_text && table->field_count < table->header.count) {
        fail_at(table->context, table->row, "this row has %u of the first line's %u fields",
                table->field_count, table->header.count);
    } else if (table->row_has_text && table->header.count > 1 &&
               table->heading_count == table->field_count) {
        fail_at(table->context, table->row,
                "this row repeats the first line, as when two files are joined; remove it");
    } else if (table->row_has_text) {
        *table->next_row = table->row;
        table->next_row = &table->row->next;
    }
    table->has_header = true;
    table->row = NULL;
    table->field_count = table->heading_count = 0;
    table->row_has_text = false;
}

static s2x_status feed(s2x_context *context, void *data) {
    csv_table *table = data;
    s2x_text text = table->in->text;
    for (; table->offset < text.size && !actor_of(context)->error; table->offset++) {
        if (!csv_parse(&table->parser, text.data + table->offset, 1, end_field, end_row, table)) {
            data_refuse(
                context, table->in, table->offset,
                "invalid CSV: a field that holds a quote must be in quotes, with that quote "
                "doubled, and commas must separate the fields");
        }
    }
    if (!actor_of(context)->error && csv_fini(&table->parser, end_field, end_row, table)) {
        data_refuse(context, table->in, table->field_start,
                    "invalid CSV: this field's quote is never closed");
    }
    return actor_of(context)->error ? S2X_FAILED : S2X_OK;
}

const s2x_value *csv_read_rows(s2x_context *context, const s2x_document *in) {
    enum { BUFFER_STEP = 1 << 20 };
    s2x_value *rows = data_new_value(context, in, 0, in->text.size);
    rows->kind = S2X_VALUE_LIST;
    csv_table table = {.context = context, .in = in, .next_row = &rows->items};
    csv_init(&table.parser, CSV_STRICT | CSV_STRICT_FINI);
    csv_set_blk_size(&table.parser, BUFFER_STEP);
    s2x_status status = actor_protect(context, feed, &table);
    csv_free(&table.parser);
    return status == S2X_OK ? rows : NULL;
}
