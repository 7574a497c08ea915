/* Turns offsets into lines and columns. The first question about a document builds a grid of known
 * positions, so that each answer costs a short scan, even on a line of many megabytes. */
#include "base/utf8.h"
#include "run/run.h"

enum { GRID_STEP = 256 };

const s2x_document *position_add_document(s2x_context *context, const char *path, s2x_text text) {
    document *added = S2X_NEW(context, document, 1);
    added->public = (s2x_document){utf8_keep_repaired(context, path), s2x_keep(context, text)};
    if (context->file && worker_of(context)->step->stage->kind == S2X_STAGE_PREPROCESSOR) {
        fragments_note(context, &added->public);
    }
    return &added->public;
}

/* Two threads may each build the grid; they build the same one. */
static const s2x_position *grid_of(s2x_context *context, document *counted) {
    s2x_position *grid = atomic_load(&counted->grid);
    if (grid) {
        return grid;
    }
    s2x_text text = counted->public.text;
    size_t count = text.size / GRID_STEP + 1;
    grid = S2X_NEW(context, s2x_position, count);
    grid[0] = (s2x_position){1, 1};
    for (size_t index = 1; index < count; index++) {
        grid[index] = utf8_advance(grid[index - 1], text.data + (index - 1) * GRID_STEP, GRID_STEP);
    }
    atomic_store(&counted->grid, grid);
    return grid;
}

s2x_position position_in_document(s2x_context *context, spot place) {
    const char *text = place.document->text.data;
    if (!text) {
        return (s2x_position){0, 0};
    }
    uint32_t rest = place.offset % GRID_STEP;
    const s2x_position *grid = grid_of(context, (document *)place.document);
    return utf8_advance(grid[place.offset / GRID_STEP], text + place.offset - rest, rest);
}

static uint32_t at_most(uint32_t offset, size_t size) {
    return offset < size ? offset : (uint32_t)size;
}

uint32_t position_original_offset(const s2x_file *file, uint32_t offset) {
    spot found = origins_follow(file->origins, file->origin_count, offset);
    if (found.document) {
        uint32_t index = origins_find(file->origins, file->origin_count, offset);
        return source_of(file)->include_offsets[index];
    }
    return at_most(found.offset, file->original.size);
}

/* First through the preprocessors to `original`, and from there to the export that holds it. */
spot position_spot(const s2x_file *file, uint32_t offset) {
    spot found = origins_follow(file->origins, file->origin_count, offset);
    if (!found.document) {
        found = origins_follow(file->task->origins, file->task->origin_count, found.offset);
    }
    const s2x_document *in = found.document ? found.document : &source_of(file)->original.public;
    return (spot){in, at_most(found.offset, in->text.size)};
}

s2x_position position_locate(s2x_context *context, const s2x_file *file, uint32_t offset) {
    if (!file) {
        return (s2x_position){0, 0};
    }
    spot found = {&source_of(file)->original.public, position_original_offset(file, offset)};
    return position_in_document(context, found);
}

s2x_location position_trace(s2x_context *context, const s2x_file *file, uint32_t offset) {
    if (!file) {
        return (s2x_location){.path = ""};
    }
    spot found = position_spot(file, offset);
    return (s2x_location){found.document->path, found.document->text, found.offset,
                          position_in_document(context, found)};
}
