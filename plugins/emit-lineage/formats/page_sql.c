#include "formats/page_sql.h"

#include "formats/quoting.h"

/* One file's text as it is being put together. */
typedef struct excerpt {
    s2x_context *context;
    const s2x_file *file;
    s2x_buffer text;
    s2x_buffer jumps;
    S2X_ARRAY(uint32_t) line_starts; /* offsets in the file's `text` */
    s2x_location expected;           /* of the next line, if the numbers do not jump */
} excerpt;

static void add_line(excerpt *shown, s2x_span line) {
    s2x_text text = s2x_file_slice(shown->file, line);
    s2x_text code = s2x_text_trim(text);
    uint32_t offset = code.size ? line.start + (uint32_t)(code.data - text.data) : line.start;
    s2x_location place = shown->context->host->trace(shown->context, shown->file, offset);
    if (place.path != shown->expected.path ||
        place.position.line != shown->expected.position.line) {
        s2x_append(&shown->jumps, shown->jumps.size ? "," : "");
        append_json(&shown->jumps, json_pack("[I I o]", (json_int_t)shown->line_starts.count,
                                             (json_int_t)place.position.line,
                                             json_text(shown->context, s2x_text_from(place.path))));
    }
    shown->expected = place;
    shown->expected.position.line++;
    s2x_append(&shown->text, shown->line_starts.count ? "\n" : "");
    s2x_append_text(&shown->text, text);
    S2X_PUSH(shown->context, shown->line_starts) = line.start;
}

/* Each top-level statement begins a line, also where the file has two on one. */
static void add_extent(excerpt *shown, s2x_span extent) {
    const char *text = shown->file->text.data;
    for (uint32_t start = extent.start; start < extent.end;) {
        s2x_span line = {start, start};
        while (line.end < extent.end && text[line.end] != '\n' && text[line.end] != '\r') {
            line.end++;
        }
        bool begins_line = !start || text[start - 1] == '\n' || text[start - 1] == '\r';
        if (begins_line || s2x_text_trim(s2x_file_slice(shown->file, line)).size) {
            add_line(shown, line);
        }
        start = line.end + 1 + (text[line.end] == '\r' && text[line.end + 1] == '\n');
    }
}

static uint32_t line_at(const excerpt *shown, uint32_t offset) {
    uint32_t low = 0;
    for (uint32_t high = shown->line_starts.count; low + 1 < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (shown->line_starts.items[middle] <= offset) {
            low = middle;
        } else {
            high = middle;
        }
    }
    return low;
}

static void write_excerpt(excerpt *shown, s2x_buffer *out) {
    begin_json_row(out);
    s2x_append_byte(out, '[');
    append_json(out, json_text(shown->context, s2x_buffer_text(&shown->text)));
    s2x_append_format(out, ", [%s]]", s2x_buffer_text(&shown->jumps).data);
    shown->text.size = shown->jumps.size = shown->line_starts.count = 0;
    shown->expected.path = NULL;
}

const page_place *write_page_files(const graph *lineage, s2x_buffer *out) {
    s2x_context *context = lineage->context;
    page_place *places = S2X_SCRATCH(context, page_place, lineage->steps.count);
    excerpt shown = {context, .text.context = context, .jumps.context = context};
    uint32_t file_count = 0;
    for (uint32_t index = 0; index < lineage->steps.count; index++) {
        const lineage_step *current = &lineage->steps.items[index];
        if (!lineage->steps.items[current->top].selected) {
            continue;
        }
        if (shown.file && shown.file != current->file) {
            write_excerpt(&shown, out);
            file_count++;
        }
        shown.file = current->file;
        if (index == current->top) {
            add_extent(&shown, current->statement->extent);
        }
        s2x_span span = current->statement->span;
        places[index] =
            (page_place){file_count, line_at(&shown, span.start), line_at(&shown, span.end)};
    }
    if (shown.file) {
        write_excerpt(&shown, out);
    }
    return places;
}
