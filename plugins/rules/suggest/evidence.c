#include "suggest/evidence.h"

#include "destination_rules.h"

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

typedef struct investigation {
    s2x_context *context;
    s2x_map by_name; /* dataset.leaf */
    s2x_map by_leaf;
    pattern readings[READING_COUNT];
    matcher search;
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
        if (mention->role == S2X_ROLE_CREATE && !(mention->flags & S2X_MENTION_IMPLIED)) {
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
        *table = (missing_table){.name = *name, .only_reader = reader, .same_leaf = *first};
        *first = table;
    }
    if (table->only_reader != reader) {
        table->only_reader = NULL;
    }
    if (!table->name.project.size) {
        table->name.project = name->project;
    }
}

static void note_reads(investigation *work, const s2x_file *file, const bool *created) {
    for (const s2x_statement *statement = file->statements; statement;
         statement = statement->next) {
        for (const s2x_mention *mention = statement->mentions; mention; mention = mention->next) {
            const s2x_object *object = mention->object;
            const s2x_name *name = object ? &object->name : &mention->name;
            bool is_read = mention->role == S2X_ROLE_READ && mention->kind == S2X_OBJECT_TABLE &&
                           !(mention->flags & (S2X_MENTION_TEMPORARY | S2X_MENTION_METADATA));
            if (is_read && !(object && created[object->index]) && is_plain_name(name->project) &&
                is_plain_name(name->dataset)) {
                note_read(work, name, file);
            }
        }
    }
}

static void find_missing_tables(investigation *work) {
    const s2x_run *run = work->context->run;
    bool *created = S2X_SCRATCH(work->context, bool, run->object_count);
    for (uint32_t index = 0; index < run->object_count; index++) {
        created[index] = is_created_in_sql(run->objects[index]);
    }
    for (uint32_t index = 0; index < run->file_count; index++) {
        note_reads(work, run->files[index], created);
    }
}

static void add_clue(investigation *work, bare_query *query, uint32_t reading,
                     missing_table *table) {
    if (table && table->only_reader != query->file) {
        S2X_PUSH(work->context, query->clues) = (clue){reading, table};
    }
}

static void try_reading(investigation *work, bare_query *query, uint32_t reading) {
    query->starts[reading] = READING_MISFITS;
    if (matcher_search(&work->search, &work->readings[reading], query->path) != S2X_OK) {
        return;
    }
    query->starts[reading] = (uint32_t)matcher_group(&work->search, "before").size;
    s2x_text leaf = matcher_group(&work->search, "table");
    if (path_readings[reading].has_dataset) {
        s2x_text name = short_name(work->context, matcher_group(&work->search, "dataset"), leaf);
        add_clue(work, query, reading, s2x_map_get(&work->by_name, name));
        return;
    }
    missing_table *table = s2x_map_get(&work->by_leaf, leaf);
    for (uint32_t count = 0; table && count < MOST_DATASETS_PER_LEAF; count++) {
        add_clue(work, query, reading, table);
        table = table->same_leaf;
    }
}

static bare_query *examine(investigation *work, const s2x_file *file) {
    const char *slash = strrchr(file->path, '/');
    const char *file_name = slash ? slash + 1 : file->path;
    bare_query *query = S2X_SCRATCH(work->context, bare_query, 1);
    query->file = file;
    query->path = s2x_text_from(file->path);
    query->folder = (s2x_text){file->path, (size_t)(file_name - file->path)};
    query->file_name = s2x_text_from(file_name);
    for (uint32_t reading = 0; reading < READING_COUNT; reading++) {
        try_reading(work, query, reading);
    }
    return query;
}

query_list gather_evidence(s2x_context *context) {
    investigation work = {.context = context, .search = matcher_create(context)};
    for (uint32_t index = 0; index < READING_COUNT; index++) {
        const path_reading *reading = &path_readings[index];
        work.readings[index] =
            pattern_of(context, s2x_format(context, "^(?<before>.*/)?%s%s", reading->pattern,
                                           reading->by_folder ? "[^/]+$" : ""));
    }
    find_missing_tables(&work);

    /* Parts of paths go into YAML and its comments, which hold only printable text. */
    pattern printable = pattern_of(context, "\\A[^\\p{C}\\p{Zl}\\p{Zp}]+\\z");
    query_list queries = {0};
    for (uint32_t index = 0; index < context->run->file_count; index++) {
        const s2x_file *file = context->run->files[index];
        if (final_query(file) &&
            matcher_search(&work.search, &printable, s2x_text_from(file->path)) == S2X_OK) {
            bare_query *query = examine(&work, file);
            S2X_PUSH(context, queries) = query;
        }
    }
    return queries;
}
