/* Queries fall into families: those named by their files, and one for each file name, such as
 * query.sql, whose queries are named by their folders. Within a family the reading that explains
 * the most tables becomes the rule, and a folder gets a rule of its own when that does much
 * better there. */
#include "suggest/guesses.h"

#include "suggest/paths.h"

enum { DEEPEST_SCOPE = 8 };

typedef struct election {
    s2x_context *context;
    s2x_text file_name; /* of the family; empty for queries named by their files */
    uint32_t ballot;
    guess_list guesses;
} election;

typedef struct candidate {
    uint32_t reading;
    s2x_text dataset;
    uint32_t votes;
} candidate;

/* ---- What a guess makes of a query ---------------------------------------------------------- */

/* The name of the folder ahead of what a reading reads; empty when there is none. */
static s2x_text folder_ahead(const bare_query *query, uint32_t reading) {
    size_t end = query->starts[reading] ? query->starts[reading] - 1 : 0;
    size_t start = folder_within(query->path, end).size;
    return (s2x_text){query->path.data + start, end - start};
}

size_t guess_start(const guess *rule, const bare_query *query) {
    return rule->project_is_folder
               ? (size_t)(folder_ahead(query, rule->reading).data - query->path.data)
               : query->starts[rule->reading];
}

static bool can_read(const guess *rule, const bare_query *query) {
    return query->starts[rule->reading] != READING_MISFITS &&
           (!rule->project_is_folder || query->starts[rule->reading]) &&
           s2x_text_starts_with(query->path, rule->scope);
}

/* The table that other files read and that the guess makes of this query, or NULL. */
static missing_table *confirmation(const guess *rule, const bare_query *query) {
    for (uint32_t index = 0; rule && index < query->clues.count; index++) {
        clue found = query->clues.items[index];
        if (found.reading == rule->reading && s2x_text_equal(found.dataset, rule->dataset)) {
            return found.table;
        }
    }
    return NULL;
}

/* ---- Choosing a reading --------------------------------------------------------------------- */

/* Each table that nothing explains yet has one vote for each reading that would. */
static candidate hold_ballot(election *vote, bare_query *const *queries, uint32_t count) {
    tally votes[READING_COUNT] = {0};
    vote->ballot++;
    for (uint32_t index = 0; index < count; index++) {
        for (uint32_t number = 0; number < queries[index]->clues.count; number++) {
            clue found = queries[index]->clues.items[number];
            const path_reading *reading = &path_readings[found.reading];
            if (reading->by_folder == (vote->file_name.size > 0) && !found.table->explained &&
                found.table->counted[found.reading] != vote->ballot) {
                found.table->counted[found.reading] = vote->ballot;
                tally_add(vote->context, &votes[found.reading], found.dataset, NULL);
            }
        }
    }
    candidate winner = {0};
    for (uint32_t reading = 0; reading < READING_COUNT; reading++) {
        const tally_row *best = tally_rank(&votes[reading]);
        if (best && best->count > winner.votes) {
            winner = (candidate){reading, best->name, best->count};
        }
    }
    return winner;
}

/* Unrelated datasets often share a table's name, so one or two tables do not outvote a rule. */
static bool deserves_rule(candidate winner, bare_query *const *queries, uint32_t count) {
    uint32_t covered = 0;
    uint32_t confirmed = 0;
    bool spelled = false;
    for (uint32_t index = 0; index < count; index++) {
        const guess *held = queries[index]->guess;
        covered += held != NULL;
        confirmed += confirmation(held, queries[index]) != NULL;
        spelled = spelled || (held && path_readings[held->reading].has_dataset);
    }
    if (spelled && covered == count) {
        return !confirmed && winner.votes >= 3 && 2 * winner.votes >= count;
    }
    if (confirmed && covered == count) {
        return winner.votes >= confirmed + 2;
    }
    return winner.votes > 0;
}

static void settle_project(election *vote, guess *rule, bare_query *const *queries,
                           uint32_t count) {
    uint32_t named = 0;
    uint32_t spelled = 0;
    for (uint32_t index = 0; index < count; index++) {
        const missing_table *table = confirmation(rule, queries[index]);
        if (table && table->name.project.size) {
            tally_add(vote->context, &rule->projects, table->name.project, NULL);
            named++;
            spelled +=
                s2x_text_equal(table->name.project, folder_ahead(queries[index], rule->reading));
        }
    }
    rule->project_is_folder = path_readings[rule->reading].has_dataset && 2 * spelled > named;
}

/* A rule reaches the siblings of the queries that confirm it, and no further. */
static void narrow_scope(guess *rule, bare_query *const *queries, uint32_t count) {
    s2x_text shared = {0};
    for (uint32_t index = 0; index < count; index++) {
        if (confirmation(rule, queries[index])) {
            s2x_text unread = {queries[index]->path.data, guess_start(rule, queries[index])};
            shared = common_folder(shared.data ? shared : unread, unread);
        }
    }
    s2x_text all = common_folder(queries[0]->folder, queries[count - 1]->folder);
    if (!path_readings[rule->reading].has_dataset && shared.size > all.size) {
        shared = folder_beyond(shared, all.size);
    }
    if (shared.size > rule->scope.size) {
        rule->scope = shared;
    }
}

static guess *add_guess(election *vote, guess model) {
    guess *rule = S2X_SCRATCH(vote->context, guess, 1);
    *rule = model;
    rule->file_name = vote->file_name;
    return rule;
}

static guess *adopt(election *vote, candidate winner, s2x_text folder, bare_query *const *queries,
                    uint32_t count) {
    guess *rule = add_guess(
        vote, (guess){.reading = winner.reading, .dataset = winner.dataset, .scope = folder});
    settle_project(vote, rule, queries, count);
    narrow_scope(rule, queries, count);
    for (uint32_t index = 0; index < count; index++) {
        missing_table *table = confirmation(rule, queries[index]);
        if (can_read(rule, queries[index])) {
            queries[index]->guess = rule;
        }
        if (table) {
            table->explained = true;
        }
    }
    return rule;
}

/* Queries are sorted by path, so those under one folder are consecutive. */
static void guess_in_folder(election *vote, s2x_text folder, bare_query *const *queries,
                            uint32_t count, uint32_t depth) {
    candidate winner = hold_ballot(vote, queries, count);
    guess *rule =
        deserves_rule(winner, queries, count) ? adopt(vote, winner, folder, queries, count) : NULL;
    for (uint32_t start = 0, end = 0; start < count && depth < DEEPEST_SCOPE; start = end) {
        s2x_text inner = folder_beyond(queries[start]->path, folder.size);
        end = start + 1;
        while (inner.size && end < count && s2x_text_starts_with(queries[end]->path, inner)) {
            end++;
        }
        if (inner.size) {
            guess_in_folder(vote, inner, queries + start, end - start, depth + 1);
        }
    }
    if (rule) {
        S2X_PUSH(vote->context, vote->guesses) = rule;
    }
}

/* One guess for all of a family's queries that have none yet. */
static void guess_the_rest(election *vote, query_list family, guess_kind kind) {
    uint32_t plainest = vote->file_name.size ? READING_OF_FOLDER : READING_OF_FILE;
    guess *rule = add_guess(
        vote, (guess){.kind = kind, .reading = plainest, .dataset = s2x_text_from("DATASET")});
    for (uint32_t index = 0; index < family.count; index++) {
        bare_query *query = family.items[index];
        if (!query->guess && query->starts[plainest] != READING_MISFITS) {
            s2x_text unread = {query->path.data, query->starts[plainest]};
            rule->scope = common_folder(rule->scope.data ? rule->scope : unread, unread);
            query->guess = rule;
        }
    }
    S2X_PUSH(vote->context, vote->guesses) = rule;
}

/* ---- Families ------------------------------------------------------------------------------- */

static bool has_clue(const bare_query *query, bool by_folder) {
    for (uint32_t index = 0; index < query->clues.count; index++) {
        if (path_readings[query->clues.items[index].reading].by_folder == by_folder) {
            return true;
        }
    }
    return false;
}

/* Whether the folders of the queries that share a file name tell more than that name does. */
static bool named_by_folders(query_list namesakes) {
    uint32_t by_folder = 0;
    uint32_t by_file = 0;
    for (uint32_t index = 0; index < namesakes.count; index++) {
        by_folder += has_clue(namesakes.items[index], true);
        by_file += has_clue(namesakes.items[index], false);
    }
    s2x_text name = namesakes.items[0]->file_name;
    bool says_nothing = s2x_text_is(name, "query.sql") || s2x_text_is(name, "view.sql");
    return says_nothing || (namesakes.count > 1 && by_folder > 1 && by_folder > by_file);
}

/* Notes the family's folders, and tells whether most were a larger family's already. */
static bool is_companion(s2x_context *context, query_list family, s2x_map *folders) {
    uint32_t shared = 0;
    for (uint32_t index = 0; index < family.count; index++) {
        void **slot = s2x_map_slot(context, folders, family.items[index]->folder);
        shared += *slot != NULL;
        *slot = family.items[index];
    }
    return 2 * shared > family.count;
}

static void guess_for_family(election *vote, query_list family, s2x_text file_name,
                             bool companion) {
    vote->file_name = file_name;
    if (!companion && family.count) {
        guess_in_folder(vote, s2x_text_from(""), family.items, family.count, 0);
    }
    guess_the_rest(vote, family, companion ? GUESS_COMPANION : GUESS_UNSUPPORTED);
}

/* The families that are named by folders come first, because their rules are the narrower. */
static void guess_for_folder_families(election *vote, query_list queries) {
    s2x_context *context = vote->context;
    tally names = {0};
    s2x_map namesakes = {0};
    for (uint32_t index = 0; index < queries.count; index++) {
        bare_query *query = queries.items[index];
        tally_add(context, &names, query->file_name, NULL);
        void **slot = s2x_map_slot(context, &namesakes, query->file_name);
        query_list *family = *slot = *slot ? *slot : S2X_SCRATCH(context, query_list, 1);
        S2X_PUSH(context, *family) = query;
    }
    tally_rank(&names);
    s2x_map folders = {0};
    for (uint32_t index = 0; index < names.rows.count; index++) {
        s2x_text name = names.rows.items[index]->name;
        const query_list *family = s2x_map_get(&namesakes, name);
        if (named_by_folders(*family)) {
            guess_for_family(vote, *family, name, is_companion(context, *family, &folders));
        }
    }
}

guess_list make_guesses(s2x_context *context, query_list queries) {
    election vote = {.context = context};
    guess_for_folder_families(&vote, queries);
    query_list others = {0};
    for (uint32_t index = 0; index < queries.count; index++) {
        if (!queries.items[index]->guess) {
            S2X_PUSH(context, others) = queries.items[index];
        }
    }
    guess_for_family(&vote, others, (s2x_text){0}, false);

    for (uint32_t index = 0; index < queries.count; index++) {
        bare_query *query = queries.items[index];
        if (query->guess) {
            S2X_PUSH(context, query->guess->queries) = query;
            query->guess->confirmed += confirmation(query->guess, query) != NULL;
        }
    }
    guess_list needed = {0};
    for (uint32_t index = 0; index < vote.guesses.count; index++) {
        if (vote.guesses.items[index]->queries.count) {
            S2X_PUSH(context, needed) = vote.guesses.items[index];
        }
    }
    return needed;
}
