#include "suggest/evidence.h"

#include "destinations.h"
#include "suggest/paths.h"
#include "variables.h"

#define DATASET "(?<dataset>\\w+)"
#define TABLE "(?<table>[^/.]+)"
#define NUMBER "\\d+[-_.]"
#define EXTENSION "\\.[^/]+$"

const path_reading path_readings[READING_COUNT] = {
    {DATASET "\\." TABLE "\\.\\w+$", false, true},       /* sales.orders.sql */
    {DATASET "/" TABLE EXTENSION, false, true},          /* sales/orders.sql */
    {DATASET "/" NUMBER TABLE EXTENSION, false, true},   /* sales/010_orders.sql */
    {DATASET "/[^/]+/" TABLE EXTENSION, false, true},    /* sales/views/orders.sql */
    [READING_OF_FILE] = {TABLE EXTENSION, false, false}, /* orders.sql */
    {NUMBER TABLE EXTENSION, false, false},              /* 010_orders.sql */
    {"[a-z]+_" TABLE EXTENSION, false, false},           /* build_orders.sql */
    {DATASET "/" TABLE "/", true, true},                 /* sales/orders/query.sql */
    {DATASET "/[^/]+/" TABLE "/", true, true},           /* sales/tables/orders/query.sql */
    [READING_OF_FOLDER] = {TABLE "/", true, false},      /* orders/query.sql */
};

/* A name that many datasets share says little, and following them all would be quadratic. */
enum { MOST_DATASETS_PER_LEAF = 8 };

/* Following each query down a long chain of views would be quadratic too. */
enum { MOST_SOURCES_THROUGH_VIEWS = 4096 };

typedef struct investigation {
    s2x_context *context;
    s2x_map by_name; /* dataset.leaf */
    s2x_map by_leaf;
    s2x_map stand_ins;
    s2x_pattern readings[READING_COUNT];
    s2x_matcher search;
    const s2x_statement **definitions; /* by object: that of a view or a function */
    const s2x_file **read_by;          /* by object: the last query that was followed into it */
    S2X_ARRAY(const s2x_mention *) sources; /* of the query in hand */
} investigation;

bool is_plain_name(s2x_text name) {
    for (size_t index = 0; index < name.size; index++) {
        char byte = name.data[index];
        if (!s2x_is_word_part(byte) && byte != '-' && byte != '.' && byte != ':') {
            return false;
        }
    }
    return true;
}

/* Without the project, which paths seldom spell. */
static s2x_text short_name(s2x_context *context, s2x_text dataset, s2x_text leaf) {
    return s2x_text_from(s2x_name_string(context, &(s2x_name){.dataset = dataset, .leaf = leaf}));
}

static bool is_created_in_sql(const s2x_object *object) {
    for (const s2x_mention *mention = object->mentions; mention;
         mention = mention->next_of_object) {
        if (creates_in_sql(mention)) {
            return true;
        }
    }
    return false;
}

static void note_read(investigation *work, const s2x_name *name, const s2x_file *reader) {
    s2x_context *context = work->context;
    void **slot =
        s2x_map_slot(context, &work->by_name, short_name(context, name->dataset, name->leaf));
    missing_table *table = *slot;
    if (!table) {
        *slot = table = S2X_SCRATCH(context, missing_table, 1);
        void **first = s2x_map_slot(context, &work->by_leaf, name->leaf);
        *table = (missing_table){.name = *name, .reader = reader, .same_leaf = *first};
        *first = table;
    }
    if (!table->name.project.size) {
        table->name.project = name->project;
    }
}

/* --suggest mostly runs before templates are turned on. A read of `{{ project }}.d.t` is then only
 * a guess, which counts as needing the table. It is good enough as evidence. */
static bool is_read(const s2x_mention *mention) {
    return mention->role == S2X_ROLE_READ ||
           (mention->role == S2X_ROLE_REQUIRE && (mention->flags & S2X_MENTION_GUESSED));
}

/* The name of the table that a mention reads, or NULL. */
static const s2x_name *name_of_read(const s2x_mention *mention) {
    if (!is_read(mention) || mention->kind != S2X_OBJECT_TABLE ||
        (mention->flags & (S2X_MENTION_TEMPORARY | S2X_MENTION_METADATA))) {
        return NULL;
    }
    return mention->object ? &mention->object->name : &mention->name;
}

static void note_reads(investigation *work, const s2x_file *file, const bool *created) {
    for (const s2x_statement *statement = file->statements; statement;
         statement = statement->next) {
        for (const s2x_mention *mention = statement->mentions; mention; mention = mention->next) {
            const s2x_object *object = mention->object;
            const s2x_name *name = name_of_read(mention);
            if (name && !(object && created[object->index]) && is_plain_name(name->project) &&
                is_plain_name(name->dataset)) {
                note_read(work, name, file);
            }
        }
    }
}

static const s2x_statement *find_definition(const s2x_object *object) {
    for (const s2x_mention *mention = object->mentions; mention;
         mention = mention->next_of_object) {
        uint32_t kind = mention->statement->kind;
        if (mention->role == S2X_ROLE_CREATE &&
            (kind == S2X_STATEMENT_CREATE_VIEW || kind == S2X_STATEMENT_CREATE_FUNCTION)) {
            return mention->statement;
        }
    }
    return NULL;
}

static void find_missing_tables(investigation *work) {
    const s2x_run *run = work->context->run;
    bool *created = S2X_SCRATCH(work->context, bool, run->object_count);
    work->definitions = S2X_SCRATCH(work->context, const s2x_statement *, run->object_count);
    work->read_by = S2X_SCRATCH(work->context, const s2x_file *, run->object_count);
    for (uint32_t index = 0; index < run->object_count; index++) {
        work->definitions[index] = find_definition(run->objects[index]);
        created[index] = is_created_in_sql(run->objects[index]);
    }
    for (uint32_t index = 0; index < run->file_count; index++) {
        note_reads(work, run->files[index], created);
    }
}

static size_t closeness(const bare_query *query, const missing_table *table) {
    return common_folder(query->path, s2x_text_from(table->reader->path)).size;
}

/* A file that selects from `core.orders` is no evidence that it builds `core.orders`. */
static bool is_own_source(const bare_query *query, clue found) {
    for (uint32_t index = 0; index < query->own_sources.count; index++) {
        own_source source = query->own_sources.items[index];
        if (source.reading == found.reading &&
            (!source.dataset.size || s2x_text_equal(source.dataset, found.dataset))) {
            return true;
        }
    }
    return false;
}

static void add_clue(investigation *work, bare_query *query, clue found) {
    missing_table *table = found.table;
    if (table && !is_own_source(query, found)) {
        S2X_PUSH(work->context, query->clues) = found;
        size_t shared = closeness(query, table);
        table->nearest = shared > table->nearest ? shared : table->nearest;
    }
}

/* "acme_${dataset}" for acme_sales and the folder sales; empty unless it is one end of the name. */
static s2x_text spell_with_affix(s2x_context *context, s2x_text dataset, s2x_text folder) {
    if (dataset.size <= folder.size) {
        return (s2x_text){0};
    }
    size_t rest = dataset.size - folder.size;
    const char *spelling = NULL;
    if (s2x_text_starts_with(dataset, folder) && dataset.data[folder.size] == '_') {
        spelling = s2x_format(context, "${dataset}%.*s", (int)rest, dataset.data + folder.size);
    } else if (s2x_text_ends_with(dataset, folder) && dataset.data[rest - 1] == '_') {
        spelling = s2x_format(context, "%.*s${dataset}", (int)rest, dataset.data);
    }
    return s2x_text_from(spelling);
}

/* How a rule would spell a dataset, given the folder that its reading takes for one, if any. It is
 * empty if the folder is no part of the dataset's name. */
static s2x_text spell_dataset(investigation *work, s2x_text dataset, s2x_text folder) {
    if (folder.size && s2x_text_equal(dataset, folder)) {
        return s2x_text_from("${dataset}");
    }
    /* With its braces, the end of a variable's name cannot pass for a folder's. */
    dataset = restore_placeholders(work->context, &work->stand_ins, dataset);
    return folder.size ? spell_with_affix(work->context, dataset, folder) : dataset;
}

static void add_sources_of(investigation *work, const s2x_statement *statement) {
    for (const s2x_mention *mention = statement->mentions; mention; mention = mention->next) {
        if (is_read(mention)) {
            S2X_PUSH(work->context, work->sources) = mention;
        }
    }
}

/* What a file reads, itself or through the views and functions that the input defines. */
static void list_sources(investigation *work, const s2x_file *file) {
    work->sources.count = 0;
    for (const s2x_statement *statement = file->statements; statement;
         statement = statement->next) {
        add_sources_of(work, statement);
    }
    uint32_t limit = work->sources.count + MOST_SOURCES_THROUGH_VIEWS;
    for (uint32_t next = 0; next < work->sources.count && work->sources.count < limit; next++) {
        const s2x_object *object = work->sources.items[next]->object;
        if (object && work->definitions[object->index] && work->read_by[object->index] != file) {
            work->read_by[object->index] = file;
            add_sources_of(work, work->definitions[object->index]);
        }
    }
}

static void note_own_sources(investigation *work, bare_query *query, uint32_t reading,
                             s2x_text folder, s2x_text leaf) {
    for (uint32_t index = 0; index < work->sources.count; index++) {
        const s2x_name *name = name_of_read(work->sources.items[index]);
        if (!name || !s2x_text_equal(name->leaf, leaf)) {
            continue;
        }
        s2x_text dataset = spell_dataset(work, name->dataset, folder);
        if (dataset.size || !name->dataset.size) {
            S2X_PUSH(work->context, query->own_sources) =
                (own_source){reading, name->project, dataset};
        }
    }
}

static void try_reading(investigation *work, bare_query *query, uint32_t reading) {
    query->starts[reading] = READING_MISFITS;
    if (s2x_matcher_search(&work->search, &work->readings[reading], query->path) != S2X_OK) {
        return;
    }
    query->starts[reading] = (uint32_t)s2x_matcher_group(&work->search, "before").size;
    s2x_text leaf = s2x_matcher_group(&work->search, "table");
    s2x_text folder = s2x_matcher_group(&work->search, "dataset");
    note_own_sources(work, query, reading, folder, leaf);
    if (folder.size) {
        missing_table *exact = s2x_map_get(&work->by_name, short_name(work->context, folder, leaf));
        add_clue(work, query, (clue){reading, s2x_text_from("${dataset}"), exact});
    }
    missing_table *table = s2x_map_get(&work->by_leaf, leaf);
    for (uint32_t count = 0; table && count < MOST_DATASETS_PER_LEAF; count++) {
        s2x_text dataset = spell_dataset(work, table->name.dataset, folder);
        if (dataset.size || !folder.size) {
            add_clue(work, query, (clue){reading, dataset, table});
        }
        table = table->same_leaf;
    }
}

/* If v1/orders.sql and v2/orders.sql could both build the `orders` that v2/report.sql reads, and
 * their paths name no dataset, only the nearer one keeps the clue. */
static void drop_distant_clues(bare_query *query) {
    uint32_t kept = 0;
    for (uint32_t index = 0; index < query->clues.count; index++) {
        clue found = query->clues.items[index];
        if (path_readings[found.reading].has_dataset ||
            closeness(query, found.table) == found.table->nearest) {
            query->clues.items[kept++] = found;
        }
    }
    query->clues.count = kept;
}

static bare_query *examine(investigation *work, const s2x_file *file) {
    bare_query *query = S2X_SCRATCH(work->context, bare_query, 1);
    query->file = file;
    query->path = s2x_text_from(file->path);
    query->folder = folder_within(query->path, query->path.size);
    query->file_name = s2x_text_from(file->path + query->folder.size);
    list_sources(work, file);
    for (uint32_t reading = 0; reading < READING_COUNT; reading++) {
        try_reading(work, query, reading);
    }
    return query;
}

query_list gather_evidence(s2x_context *context) {
    investigation work = {.context = context,
                          .stand_ins = index_stand_ins(context),
                          .search = s2x_matcher_create(context)};
    for (uint32_t index = 0; index < READING_COUNT; index++) {
        const path_reading *reading = &path_readings[index];
        work.readings[index] =
            s2x_pattern_of(context, s2x_format(context, "^(?<before>.*/)?%s%s", reading->pattern,
                                               reading->by_folder ? "[^/]+$" : ""));
    }
    find_missing_tables(&work);

    /* Parts of paths go into YAML and its comments, which hold only printable text. */
    s2x_pattern printable = s2x_pattern_of(context, "[^\\p{C}\\p{Zl}\\p{Zp}]+");
    query_list queries = {0};
    for (uint32_t index = 0; index < context->run->file_count; index++) {
        const s2x_file *file = context->run->files[index];
        const s2x_statement *last = final_query(file);
        if (last && !find_obstacle_in_file(last->action) &&
            s2x_matcher_covers(&work.search, &printable, s2x_text_from(file->path))) {
            bare_query *query = examine(&work, file);
            S2X_PUSH(context, queries) = query;
        }
    }
    for (uint32_t index = 0; index < queries.count; index++) {
        drop_distant_clues(queries.items[index]);
    }
    return queries;
}
