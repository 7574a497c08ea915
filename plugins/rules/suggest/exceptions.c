/* A rule is a pattern, so it matches more files than those that gave the evidence for it. These are
 * the ones that it must leave alone. */
#include "suggest/guesses.h"

static bool is_self_reader(const guess *rule, const bare_query *query) {
    for (uint32_t index = 0; index < query->own_sources.count; index++) {
        own_source source = query->own_sources.items[index];
        bool other_project = rule->project_is_folder && source.project.size &&
                             !s2x_text_equal(source.project, folder_ahead(query, rule->reading));
        bool same_dataset = !source.dataset.size || !rule->dataset.size ||
                            s2x_text_equal(source.dataset, rule->dataset);
        if (source.reading == rule->reading && same_dataset && !other_project) {
            return true;
        }
    }
    return false;
}

/* A rule that is commented out lets its files through to the rules below it. */
static bool falls_to_later_rule(guess_list guesses, uint32_t own, const bare_query *query) {
    for (uint32_t index = own + 1; index < guesses.count; index++) {
        const guess *rule = guesses.items[index];
        if (rule->kind == GUESS_SUPPORTED && guess_fits(rule, query)) {
            return true;
        }
    }
    return false;
}

rule_exceptions find_exceptions(s2x_context *context, guess_list guesses) {
    rule_exceptions found = {0};
    for (uint32_t index = 0; index < guesses.count; index++) {
        const guess *rule = guesses.items[index];
        for (uint32_t number = 0; number < rule->queries.count; number++) {
            bare_query *query = rule->queries.items[number];
            if (rule->kind == GUESS_SUPPORTED && is_self_reader(rule, query)) {
                S2X_PUSH(context, found.self_readers) = query;
            } else if (rule->kind == GUESS_UNSUPPORTED &&
                       falls_to_later_rule(guesses, index, query)) {
                S2X_PUSH(context, found.strays) = query;
            }
        }
    }
    return found;
}
