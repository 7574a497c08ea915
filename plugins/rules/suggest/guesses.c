/* Chooses the destination rules to suggest. Suppose that files read `sales.orders`, which no file
 * creates, and that there is a bare query in sales/orders.sql. Then to read paths as
 * DATASET/TABLE.sql explains that table, and the reading that explains the most becomes a rule.
 *
 * 1. The queries are put into groups. Those that share a name like query.sql form one, since their
 *    folders must name their tables. All others form the last group.
 * 2. The best reading for a whole group becomes its general rule.
 * 3. Each folder in turn gets a rule of its own, if another reading does much better there.
 * 4. The queries that are left get a rule that is only an example. */
#include "suggest/guesses.h"

#include "suggest/paths.h"

enum { DEEPEST_SCOPE = 8 };

typedef struct rule_search {
    s2x_context *context;
    s2x_text file_name; /* that the group in hand shares; empty for the last group */
    uint32_t round;     /* of counting, so that no table is counted twice in one */
    guess_list guesses;
} rule_search;

/* The queries of one group that are under one folder, sorted by path. */
typedef struct folder_queries {
    s2x_text folder;
    bare_query *const *items;
    uint32_t count;
} folder_queries;

typedef struct scored_reading {
    uint32_t reading;
    s2x_text dataset;
    uint32_t tables; /* how many it explains that no rule does yet */
} scored_reading;

/* ---- What a rule makes of a query ----------------------------------------------------------- */

s2x_text folder_ahead(const bare_query *query, uint32_t reading) {
    size_t end = query->starts[reading] ? query->starts[reading] - 1 : 0;
    size_t start = folder_within(query->path, end).size;
    return (s2x_text){query->path.data + start, end - start};
}

size_t guess_start(const guess *rule, const bare_query *query) {
    return rule->project_is_folder
               ? (size_t)(folder_ahead(query, rule->reading).data - query->path.data)
               : query->starts[rule->reading];
}

bool guess_fits(const guess *rule, const bare_query *query) {
    return query->starts[rule->reading] != READING_MISFITS &&
           (!rule->project_is_folder || query->starts[rule->reading]) &&
           (!rule->file_name.size || s2x_text_equal(rule->file_name, query->file_name)) &&
           s2x_text_starts_with(query->path, rule->scope);
}

/* The table that the rule gives this query, if another file reads it; else NULL. */
static missing_table *explained_table(const guess *rule, const bare_query *query) {
    for (uint32_t index = 0; rule && index < query->clues.count; index++) {
        clue found = query->clues.items[index];
        if (found.reading == rule->reading && s2x_text_equal(found.dataset, rule->dataset)) {
            return found.table;
        }
    }
    return NULL;
}

/* ---- The rule for one folder ---------------------------------------------------------------- */

static scored_reading find_best_reading(rule_search *search, folder_queries queries) {
    tally datasets[READING_COUNT] = {0};
    bool by_folder = search->file_name.size > 0;
    search->round++;
    for (uint32_t index = 0; index < queries.count; index++) {
        const bare_query *query = queries.items[index];
        for (uint32_t number = 0; number < query->clues.count; number++) {
            clue found = query->clues.items[number];
            if (path_readings[found.reading].by_folder == by_folder && !found.table->explained &&
                found.table->counted_in[found.reading] != search->round) {
                found.table->counted_in[found.reading] = search->round;
                tally_add(search->context, &datasets[found.reading], found.dataset, NULL);
            }
        }
    }
    scored_reading best = {0};
    for (uint32_t reading = 0; reading < READING_COUNT; reading++) {
        const tally_row *commonest = tally_rank(&datasets[reading]);
        if (commonest && commonest->count > best.tables) {
            best = (scored_reading){reading, commonest->name, commonest->count};
        }
    }
    return best;
}

/* One table is enough for queries that have no rule yet. It takes more to overrule an outer
 * folder's, because unrelated datasets often have a table of the same name. */
static bool deserves_rule(scored_reading best, folder_queries queries) {
    uint32_t with_rule = 0;
    uint32_t confirmed = 0;
    bool paths_give_datasets = false;
    for (uint32_t index = 0; index < queries.count; index++) {
        const guess *outer = queries.items[index]->guess;
        with_rule += outer != NULL;
        confirmed += explained_table(outer, queries.items[index]) != NULL;
        paths_give_datasets |= outer && path_readings[outer->reading].has_dataset;
    }
    if (with_rule < queries.count) {
        return best.tables > 0;
    }
    if (paths_give_datasets) {
        return !confirmed && best.tables >= 3 && 2 * best.tables >= queries.count;
    }
    return best.tables >= (confirmed ? confirmed + 2 : 1);
}

/* In acme/sales/orders.sql the first folder is the project, if most readers say `acme`. */
static void choose_project(rule_search *search, guess *rule, folder_queries queries) {
    uint32_t with_project = 0;
    uint32_t like_folder = 0;
    for (uint32_t index = 0; index < queries.count; index++) {
        const bare_query *query = queries.items[index];
        const missing_table *table = explained_table(rule, query);
        if (table && table->name.project.size) {
            tally_add(search->context, &rule->projects, table->name.project, NULL);
            with_project++;
            like_folder += s2x_text_equal(table->name.project, folder_ahead(query, rule->reading));
        }
    }
    rule->project_is_folder =
        path_readings[rule->reading].has_dataset && 2 * like_folder > with_project;
}

/* A rule covers the queries that confirm it and their neighbours, and reaches no further. */
static void narrow_scope(guess *rule, folder_queries queries) {
    s2x_text shared = {0};
    for (uint32_t index = 0; index < queries.count; index++) {
        const bare_query *query = queries.items[index];
        if (explained_table(rule, query)) {
            s2x_text unread = {query->path.data, guess_start(rule, query)};
            shared = common_folder(shared.data ? shared : unread, unread);
        }
    }
    s2x_text all =
        common_folder(queries.items[0]->folder, queries.items[queries.count - 1]->folder);
    if (!path_readings[rule->reading].has_dataset && shared.size > all.size) {
        shared = folder_beyond(shared, all.size);
    }
    if (shared.size > rule->scope.size) {
        rule->scope = shared;
    }
}

static guess *new_rule(rule_search *search, guess_kind kind, uint32_t reading, s2x_text dataset) {
    guess *rule = S2X_SCRATCH(search->context, guess, 1);
    *rule = (guess){kind, reading, dataset, .file_name = search->file_name};
    return rule;
}

static guess *make_rule(rule_search *search, scored_reading best, folder_queries queries) {
    guess *rule = new_rule(search, GUESS_SUPPORTED, best.reading, best.dataset);
    rule->scope = queries.folder;
    choose_project(search, rule, queries);
    narrow_scope(rule, queries);
    for (uint32_t index = 0; index < queries.count; index++) {
        bare_query *query = queries.items[index];
        missing_table *table = explained_table(rule, query);
        if (guess_fits(rule, query)) {
            query->guess = rule;
        }
        if (table) {
            table->explained = true;
        }
    }
    return rule;
}

/* The queries from `start` on that share the next folder down. For a file that is in no such
 * folder, it is that one file, with an empty folder. */
static folder_queries next_subfolder(folder_queries queries, uint32_t start) {
    folder_queries inner = {folder_beyond(queries.items[start]->path, queries.folder.size),
                            queries.items + start, 1};
    while (inner.folder.size && start + inner.count < queries.count &&
           s2x_text_starts_with(inner.items[inner.count]->path, inner.folder)) {
        inner.count++;
    }
    return inner;
}

/* The rules of subfolders are listed first, since the first rule that fits wins. */
static void search_folder(rule_search *search, folder_queries queries, uint32_t depth) {
    scored_reading best = find_best_reading(search, queries);
    guess *rule = deserves_rule(best, queries) ? make_rule(search, best, queries) : NULL;
    for (uint32_t start = 0; start < queries.count && depth < DEEPEST_SCOPE;) {
        folder_queries inner = next_subfolder(queries, start);
        if (inner.folder.size) {
            search_folder(search, inner, depth + 1);
        }
        start += inner.count;
    }
    if (rule) {
        S2X_PUSH(search->context, search->guesses) = rule;
    }
}

/* ---- Groups --------------------------------------------------------------------------------- */

/* One rule for all the queries of a group that have none yet. */
static void cover_the_rest(rule_search *search, query_list group, guess_kind kind) {
    uint32_t plainest = search->file_name.size ? READING_OF_FOLDER : READING_OF_FILE;
    guess *rule = new_rule(search, kind, plainest, s2x_text_from("DATASET"));
    for (uint32_t index = 0; index < group.count; index++) {
        bare_query *query = group.items[index];
        if (!query->guess && query->starts[plainest] != READING_MISFITS) {
            s2x_text unread = {query->path.data, query->starts[plainest]};
            rule->scope = common_folder(rule->scope.data ? rule->scope : unread, unread);
            query->guess = rule;
        }
    }
    S2X_PUSH(search->context, search->guesses) = rule;
}

static void search_group(rule_search *search, query_list group) {
    if (group.count) {
        search_folder(search, (folder_queries){s2x_text_from(""), group.items, group.count}, 0);
    }
    cover_the_rest(search, group, GUESS_UNSUPPORTED);
}

/* orders/checks.sql reads the table that its folder names, which says as much about the layout. */
static bool path_names_a_table(const bare_query *query, bool by_folder) {
    for (uint32_t index = 0; index < query->own_sources.count; index++) {
        if (path_readings[query->own_sources.items[index].reading].by_folder == by_folder) {
            return true;
        }
    }
    for (uint32_t index = 0; index < query->clues.count; index++) {
        if (path_readings[query->clues.items[index].reading].by_folder == by_folder) {
            return true;
        }
    }
    return false;
}

/* Whether the folders of the queries that share a file name tell more than that name does. */
static bool is_named_by_folders(query_list group) {
    uint32_t by_folder = 0;
    uint32_t by_file = 0;
    for (uint32_t index = 0; index < group.count; index++) {
        by_folder += path_names_a_table(group.items[index], true);
        by_file += path_names_a_table(group.items[index], false);
    }
    s2x_text name = group.items[0]->file_name;
    bool says_nothing = s2x_text_is(name, "query.sql") || s2x_text_is(name, "view.sql");
    return says_nothing || (by_folder > 1 && by_folder > by_file);
}

/* A folder names one table. If orders/query.sql has taken it, orders/checks.sql can't have it too.
 * Takes the group's folders, and returns whether a larger group had most of them already. */
static bool take_folders(s2x_context *context, query_list group, s2x_map *taken) {
    uint32_t shared = 0;
    for (uint32_t index = 0; index < group.count; index++) {
        shared += !s2x_map_add(context, taken, group.items[index]->folder);
    }
    return 2 * shared > group.count;
}

/* The largest group goes first. */
static void search_groups_named_by_folders(rule_search *search, query_list queries) {
    s2x_context *context = search->context;
    tally names = {0};
    s2x_map groups = {0};
    for (uint32_t index = 0; index < queries.count; index++) {
        bare_query *query = queries.items[index];
        tally_add(context, &names, query->file_name, NULL);
        void **slot = s2x_map_slot(context, &groups, query->file_name);
        query_list *group = *slot = *slot ? *slot : S2X_SCRATCH(context, query_list, 1);
        S2X_PUSH(context, *group) = query;
    }
    tally_rank(&names);
    s2x_map taken = {0};
    for (uint32_t index = 0; index < names.rows.count; index++) {
        search->file_name = names.rows.items[index]->name;
        const query_list *group = s2x_map_get(&groups, search->file_name);
        if (!is_named_by_folders(*group)) {
            continue;
        }
        if (take_folders(context, *group, &taken)) {
            cover_the_rest(search, *group, GUESS_SIDE_FILES);
        } else {
            search_group(search, *group);
        }
    }
}

static void search_last_group(rule_search *search, query_list queries) {
    query_list group = {0};
    for (uint32_t index = 0; index < queries.count; index++) {
        if (!queries.items[index]->guess) {
            S2X_PUSH(search->context, group) = queries.items[index];
        }
    }
    search->file_name = (s2x_text){0};
    search_group(search, group);
}

/* The rules of subfolders may have taken all of a rule's queries, or all that confirmed it. */
static guess_list keep_rules_in_use(s2x_context *context, guess_list rules, query_list queries) {
    for (uint32_t index = 0; index < queries.count; index++) {
        bare_query *query = queries.items[index];
        if (query->guess) {
            S2X_PUSH(context, query->guess->queries) = query;
            query->guess->confirmed += explained_table(query->guess, query) != NULL;
        }
    }
    guess_list in_use = {0};
    for (uint32_t index = 0; index < rules.count; index++) {
        guess *rule = rules.items[index];
        if (rule->kind == GUESS_SUPPORTED && !rule->confirmed) {
            rule->kind = GUESS_UNSUPPORTED;
        }
        if (rule->queries.count) {
            S2X_PUSH(context, in_use) = rule;
        }
    }
    return in_use;
}

guess_list make_guesses(s2x_context *context, query_list queries) {
    rule_search search = {.context = context};
    search_groups_named_by_folders(&search, queries);
    search_last_group(&search, queries);
    return keep_rules_in_use(context, search.guesses, queries);
}
