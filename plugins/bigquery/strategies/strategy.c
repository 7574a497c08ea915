#include "strategies/strategy.h"

s2x_status strategy_start(s2x_context *context, const char *option, const char *value) {
    if (option && !s2x_option_is(context, option, value)) {
        return S2X_DECLINED;
    }
    strategy_options *options = S2X_NEW(context, strategy_options, 1);
    options->pre_operations = s2x_option_on(context, "pre-operations");
    options->drop_create = s2x_option_on(context, "drop-create");
    options->protect = s2x_option_on(context, "protected");
    options->changes.lifetime = S2X_LIFETIME_RUN;
    context->state = options;
    return S2X_OK;
}

bool strategy_understands(const s2x_action *draft) {
    const s2x_statement *main = s2x_main_statement(draft);
    return draft->type == S2X_ACTION_OPERATION && !(draft->flags & S2X_ACTION_DISABLED) &&
           !(main->flags & S2X_STATEMENT_OPAQUE) && main->target &&
           !(main->target->flags & (S2X_MENTION_FIXED | S2X_MENTION_TEMPORARY));
}

bool strategy_may_rebuild(const s2x_context *context, const s2x_action *draft) {
    const strategy_options *options = context->state;
    return strategy_understands(draft) &&
           (draft->first == draft->last ||
            (options->pre_operations && !s2x_find_obstacle_to_setup(draft)));
}

const table_changes *strategy_find_changes(s2x_context *context, const s2x_object *table) {
    strategy_options *options = context->state;
    void **slot = s2x_map_slot(context, &options->changes, S2X_KEY(table->index));
    if (*slot) {
        return *slot;
    }
    table_changes *found = *slot = S2X_NEW(context, table_changes, 1);
    size_t count = 0;
    for (const s2x_mention *mention = table->mentions; mention; mention = mention->next_of_object) {
        bool defines = mention->role == S2X_ROLE_CREATE || mention->role == S2X_ROLE_DROP;
        if (defines && count < S2X_COUNT(found->definitions)) {
            found->definitions[count++] = mention;
        } else if (mention->role == S2X_ROLE_WRITE && !found->write) {
            found->write = mention;
        }
    }
    return found;
}

void strategy_propose(s2x_context *context, s2x_action *trial, const char *fallback) {
    const strategy_options *options = context->state;
    trial->type = S2X_ACTION_INCREMENTAL;
    trial->target = s2x_main_statement(trial)->target;
    trial->flags |= S2X_ACTION_TENTATIVE | (options->protect ? S2X_ACTION_PROTECTED : 0);
    context->host->change_rework(context, trial)->fallback = fallback;
}

void strategy_lend(s2x_context *context, s2x_action *borrower, const s2x_statement **statements,
                   uint32_t count) {
    s2x_rework *rework = context->host->change_rework(context, borrower);
    rework->borrowed_count = count;
    rework->borrowed = count ? s2x_keep_bytes(context, statements, count * sizeof(void *)) : NULL;
}

bool names_are_equal(const s2x_name *left, const s2x_name *right) {
    return s2x_text_equal(left->leaf, right->leaf) &&
           s2x_text_equal(left->dataset, right->dataset) &&
           s2x_text_equal(left->project, right->project);
}
