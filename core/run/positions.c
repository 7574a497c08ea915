/* Turns offsets into lines and columns. The first question about a file builds a grid of known
 * positions, so that each answer costs a short scan, even on a line of many megabytes. */
#include "base/utf8.h"
#include "run/run.h"

enum { GRID_STEP = 256 };

uint32_t position_original_offset(const s2x_file *file, uint32_t offset) {
    uint32_t index = s2x_find_substitution(file, offset + 1);
    const s2x_substitution *all = file->substitutions;
    if (index < file->substitution_count && all[index].span.start <= offset) {
        offset = all[index].original.start;
    } else if (index) {
        offset = all[index - 1].original.end + (offset - all[index - 1].span.end);
    }
    return offset < file->original.size ? offset : (uint32_t)file->original.size;
}

/* Two threads may each build the grid; they build the same one. */
static const s2x_position *grid_of(s2x_context *context, const s2x_file *file) {
    s2x_position *grid = atomic_load(&source_of(file)->grid);
    if (grid) {
        return grid;
    }
    size_t count = file->original.size / GRID_STEP + 1;
    grid = S2X_NEW(context, s2x_position, count);
    grid[0] = (s2x_position){1, 1};
    for (size_t index = 1; index < count; index++) {
        const char *stretch = file->original.data + (index - 1) * GRID_STEP;
        grid[index] = utf8_advance(grid[index - 1], stretch, GRID_STEP);
    }
    atomic_store(&source_of(file)->grid, grid);
    return grid;
}

s2x_position position_in_original(s2x_context *context, const s2x_file *file, uint32_t offset) {
    if (!file || !file->original.data) {
        return (s2x_position){0, 0};
    }
    uint32_t rest = offset % GRID_STEP;
    return utf8_advance(grid_of(context, file)[offset / GRID_STEP],
                        file->original.data + offset - rest, rest);
}

s2x_position position_locate(s2x_context *context, const s2x_file *file, uint32_t offset) {
    return position_in_original(context, file, file ? position_original_offset(file, offset) : 0);
}
