#include "suggest/tally.h"

void tally_add(s2x_context *context, tally *counts, s2x_text name, const s2x_file *file) {
    void **slot = s2x_map_slot(context, &counts->by_name, name);
    if (!*slot) {
        *slot = S2X_SCRATCH(context, tally_row, 1);
        S2X_PUSH(context, counts->rows) = *slot;
    }
    tally_row *row = *slot;
    row->name = name;
    row->count++;
    row->file_count += row->latest_file != file;
    row->latest_file = file;
}

uint32_t tally_count(const tally *counts, s2x_text name) {
    const tally_row *row = s2x_map_get(&counts->by_name, name);
    return row ? row->count : 0;
}

static int compare_rows(const void *left, const void *right) {
    const tally_row *one = *(const tally_row *const *)left;
    const tally_row *other = *(const tally_row *const *)right;
    if (one->count != other->count) {
        return one->count > other->count ? -1 : 1;
    }
    return s2x_text_compare(one->name, other->name);
}

const tally_row *tally_rank(tally *counts) {
    S2X_SORT(counts->rows, compare_rows);
    return counts->rows.count ? counts->rows.items[0] : NULL;
}
