/* Gives a task's tags and descriptions to the actions that no destination has given them. */
#include "destinations.h"

/* In `CREATE TABLE t (...); INSERT t ...` it is the INSERT that may become the table's action. */
static bool may_build_instead(const s2x_action *action, const s2x_action *creator) {
    return creator && creator->type == S2X_ACTION_OPERATION &&
           (action->flags & S2X_ACTION_TENTATIVE) && action->target &&
           action->target->object == creator->target->object;
}

/* Tags are for every action of a task. The rest describe the last thing that it creates. */
static s2x_action *find_described_action(const s2x_file *file) {
    s2x_action *found = NULL;
    s2x_action *last = NULL;
    for (s2x_action *action = file->actions; action; action = action->next) {
        last = action;
        bool creates = action->target && action->target->role == S2X_ROLE_CREATE;
        found = creates || may_build_instead(action, found) ? action : found;
    }
    return found ? found : last;
}

/* What the SQL itself says stays, since that is part of what it computes. */
static bool is_said_already(const s2x_action *action, const s2x_setting *wanted) {
    bool repeats = wanted->key == S2X_SETTING_TAG || wanted->key == S2X_SETTING_ASSERTION;
    for (const s2x_setting *setting = action->settings; setting; setting = setting->next) {
        if (setting->key == wanted->key && s2x_text_equal(setting->name, wanted->name) &&
            (!repeats || s2x_text_equal(setting->value, wanted->value))) {
            return true;
        }
    }
    return false;
}

static void give(s2x_context *context, s2x_action *action, const s2x_setting *setting) {
    if (!is_said_already(action, setting)) {
        s2x_copy_setting(context, action, setting);
    }
}

static bool describes_rows(const s2x_setting *setting) {
    return setting->key == S2X_SETTING_COLUMN || setting->key == S2X_SETTING_LABEL ||
           setting->key == S2X_SETTING_ASSERTION;
}

void apply_task_settings(s2x_context *context, const s2x_file *file) {
    const s2x_sql_task *task = file->task;
    s2x_action *described = task->settings ? find_described_action(file) : NULL;
    /* A destination applies only to a file that ends in a query, and so do its settings. */
    if (!described || (has_destination(task) && !final_query(file))) {
        return;
    }
    bool is_lost = false;
    for (const s2x_setting *setting = task->settings; setting; setting = setting->next) {
        if (setting->key == S2X_SETTING_TAG) {
            for (s2x_action *action = file->actions; action; action = action->next) {
                give(context, action, setting);
            }
        } else if (setting->key == S2X_SETTING_DESCRIPTION ||
                   (describes_rows(setting) && described->type != S2X_ACTION_OPERATION)) {
            give(context, described, setting);
        } else {
            is_lost |= describes_rows(setting);
        }
    }
    if (is_lost) {
        s2x_warn(context, "TASK_SETTINGS_UNUSED", s2x_at_action(described),
                 "this builds no table from a query, so its task's columns, labels and assertions "
                 "are left out");
    }
}
