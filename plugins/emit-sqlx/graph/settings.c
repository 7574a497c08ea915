#include "graph/settings.h"

/* Actions, as finely as Dataform's config tells them apart. */
enum {
    TABLE = 1 << 0,
    INCREMENTAL = 1 << 1,
    VIEW = 1 << 2,
    MATERIALIZED_VIEW = 1 << 3,
    OTHER_OUTPUT = 1 << 4, /* a declaration, or an operation with hasOutput */
    NO_OUTPUT = 1 << 5,

    STORED = TABLE | INCREMENTAL | MATERIALIZED_VIEW,
    BUILT = STORED | VIEW,
    ANY = BUILT | OTHER_OUTPUT | NO_OUTPUT
};

static const struct {
    const char *title;
    uint32_t shapes;
} keys[] = {
    [S2X_SETTING_CUSTOM] = {"a custom setting", ANY},
    [S2X_SETTING_DESCRIPTION] = {"a description", ANY},
    [S2X_SETTING_COLUMN] = {"column descriptions", BUILT | OTHER_OUTPUT},
    [S2X_SETTING_TAG] = {"tags", ANY},
    [S2X_SETTING_LABEL] = {"labels", BUILT},
    [S2X_SETTING_PARTITION_BY] = {"partitioning", STORED},
    [S2X_SETTING_CLUSTER_BY] = {"clustering", STORED},
    [S2X_SETTING_UNIQUE_KEY] = {"a unique key", INCREMENTAL},
    [S2X_SETTING_OPTION] = {"table options", BUILT},
    [S2X_SETTING_INCREMENTAL_STRATEGY] = {"an incremental strategy", INCREMENTAL},
    [S2X_SETTING_ASSERTION] = {"assertions", BUILT},
    [S2X_SETTING_DELETE_WHERE] = {"rows to delete first", INCREMENTAL},
    [S2X_SETTING_CONNECTION] = {"a connection", TABLE | INCREMENTAL},
    [S2X_SETTING_MATCH_FILTER] = {"a filter for the unique key", INCREMENTAL},
};

static uint32_t shape_of(const s2x_action *action) {
    switch (action->type) {
    case S2X_ACTION_TABLE:
        return TABLE;
    case S2X_ACTION_INCREMENTAL:
        return INCREMENTAL;
    case S2X_ACTION_VIEW:
        return action->flags & S2X_ACTION_MATERIALIZED ? MATERIALIZED_VIEW : VIEW;
    case S2X_ACTION_ASSERTION:
        return NO_OUTPUT;
    default:
        return s2x_action_owns(action) ? OTHER_OUTPUT : NO_OUTPUT;
    }
}

bool setting_fits(const s2x_action *action, uint32_t key) {
    return key < S2X_COUNT(keys) && (keys[key].shapes & shape_of(action));
}

const char *setting_title(uint32_t key) {
    return key < S2X_COUNT(keys) ? keys[key].title : "a setting of this kind";
}
