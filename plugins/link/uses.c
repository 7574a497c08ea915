#include "uses.h"

/* One definition of a procedure. A call counts them all, whichever is current. */
typedef struct procedure_definition {
    struct procedure_definition *next;
    const s2x_statement *statement;
} procedure_definition;

static void note_procedure(use_finder *finder, const s2x_statement *statement,
                           const s2x_object *object) {
    s2x_context *context = finder->context;
    if (!finder->procedures) {
        finder->procedures =
            S2X_SCRATCH(context, procedure_definition *, context->run->object_count);
        finder->called_by = S2X_SCRATCH(context, uint32_t, context->run->object_count);
    }
    procedure_definition *added = S2X_SCRATCH(context, procedure_definition, 1);
    *added = (procedure_definition){finder->procedures[object->index], statement};
    finder->procedures[object->index] = added;
}

static void note_definitions(use_finder *finder, const s2x_statement *statement) {
    const s2x_object *object = statement->target->object;
    note_procedure(finder, statement, object);
    for (const twin *other = twins_fuller(&finder->twins, object); other; other = other->next) {
        note_procedure(finder, statement, other->object);
    }
    for (const twin *other = twins_shorter(&finder->twins, object); other; other = other->next) {
        note_procedure(finder, statement, other->object);
    }
}

static void note_dataset(use_finder *finder, const s2x_mention *target) {
    s2x_context *context = finder->context;
    if (!finder->dropped) {
        finder->datasets = name_table_new(context, context->run->object_count);
        finder->dropped = S2X_SCRATCH(context, bool, context->run->object_count);
    }
    *name_table_slot(&finder->datasets, S2X_OBJECT_DATASET, &target->object->name) = target->object;
    if (target->object->name.project.size) {
        *s2x_map_slot(context, &finder->datasets_by_name, target->object->name.dataset) =
            target->object;
    }
    finder->dropped[target->object->index] |= target->role == S2X_ROLE_DROP;
}

use_finder uses_prepare(s2x_context *context) {
    const s2x_run *run = context->run;
    use_finder finder = {.context = context,
                         .resource_count = run->object_count + run->file_count,
                         .twins = twins_find(context),
                         .opaque_files = S2X_SCRATCH(context, bool, run->file_count)};
    const uint64_t dataset_kinds = S2X_KIND(S2X_STATEMENT_CREATE_DATASET) |
                                   S2X_KIND(S2X_STATEMENT_ALTER) | S2X_KIND(S2X_STATEMENT_DROP) |
                                   S2X_KIND(S2X_STATEMENT_GRANT);
    for (uint32_t index = 0; index < run->file_count; index++) {
        for (const s2x_statement *statement = run->files[index]->statements; statement;
             statement = statement->next) {
            const s2x_mention *target = statement->target;
            finder.opaque_files[index] |= (statement->flags & S2X_STATEMENT_OPAQUE) != 0;
            if (statement->kind == S2X_STATEMENT_CREATE_PROCEDURE && target && target->object) {
                note_definitions(&finder, statement);
            } else if ((dataset_kinds & S2X_KIND(statement->kind)) && target && target->object &&
                       target->kind == S2X_OBJECT_DATASET) {
                note_dataset(&finder, target);
            }
        }
    }
    return finder;
}

static int compare_objects(const void *left, const void *right) {
    const s2x_object *one = *(const s2x_object *const *)left;
    const s2x_object *other = *(const s2x_object *const *)right;
    int order = compare_names(&one->name, &other->name);
    return order ? order : s2x_text_compare(one->name.project, other->name.project);
}

static void sort_changed_tables(use_finder *finder) {
    const s2x_run *run = finder->context->run;
    for (uint32_t index = 0; index < run->object_count; index++) {
        const s2x_object *object = run->objects[index];
        if (object->kind == S2X_OBJECT_TABLE && (object->flags & S2X_OBJECT_CHANGED)) {
            S2X_PUSH(finder->context, finder->changed_tables) = object;
        }
    }
    S2X_SORT(finder->changed_tables, compare_objects);
    finder->changed_tables_ready = true;
}

static uint32_t find_first_match(const use_finder *finder, const s2x_name *prefix) {
    uint32_t low = 0;
    for (uint32_t high = finder->changed_tables.count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (compare_names(&finder->changed_tables.items[middle]->name, prefix) < 0) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

/* The tables that the input changes, whose leaves start like the first `size` bytes of a name's. */
static void add_matches(use_finder *finder, resource_use used, s2x_name prefix, size_t size,
                        use_list *uses) {
    if (!finder->changed_tables_ready) {
        sort_changed_tables(finder);
    }
    prefix.leaf.size = size;
    for (uint32_t index = find_first_match(finder, &prefix); index < finder->changed_tables.count;
         index++) {
        const s2x_name *name = &finder->changed_tables.items[index]->name;
        if (!s2x_text_equal(name->dataset, prefix.dataset) ||
            !s2x_text_starts_with(name->leaf, prefix.leaf)) {
            break;
        }
        if (!name->project.size || !prefix.project.size ||
            s2x_text_equal(name->project, prefix.project)) {
            used.resource = finder->changed_tables.items[index]->index;
            S2X_PUSH(finder->context, *uses) = used;
        }
    }
}

static void add_dataset_use(use_finder *finder, resource_use used, const s2x_object *dataset,
                            use_list *uses) {
    /* A reader finds its table there or not; only a DROP SCHEMA can take it away. */
    if (dataset && (use_changes(&used) || finder->dropped[dataset->index])) {
        S2X_PUSH(finder->context, *uses) =
            (resource_use){used.mention, dataset->index, S2X_ROLE_REQUIRE,
                           used.flags & (USE_UNSURE | USE_OPTIONAL)};
    }
}

/* Either name may lack the project that the other has. */
static void add_datasets(use_finder *finder, resource_use used, const s2x_object *object,
                         use_list *uses) {
    s2x_name name = {.project = object->name.project, .dataset = object->name.dataset};
    add_dataset_use(finder, used, name_table_find(&finder->datasets, S2X_OBJECT_DATASET, &name),
                    uses);
    used.flags |= USE_UNSURE;
    if (name.project.size) {
        name.project = (s2x_text){0};
        add_dataset_use(finder, used, name_table_find(&finder->datasets, S2X_OBJECT_DATASET, &name),
                        uses);
    } else {
        add_dataset_use(finder, used, s2x_map_get(&finder->datasets_by_name, object->name.dataset),
                        uses);
    }
}

static inline void add_use(use_finder *finder, resource_use used, const s2x_mention *mention,
                           use_list *uses) {
    const s2x_object *object = mention->object;
    if (finder->dropped && object->kind != S2X_OBJECT_DATASET) {
        add_datasets(finder, used, object, uses);
    }
    if (mention->flags & S2X_MENTION_WILDCARD) {
        add_matches(finder, used, object->name, object->name.leaf.size - 1, uses);
        return;
    }
    /* INFORMATION_SCHEMA tells of whichever of the dataset's tables exist by then. */
    if ((mention->flags & S2X_MENTION_METADATA) && !use_changes(&used)) {
        used.flags |= USE_UNSURE | USE_OPTIONAL | USE_SURVEY;
        add_matches(finder, used, object->name, 0, uses);
        return;
    }
    used.resource = object->index;
    S2X_PUSH(finder->context, *uses) = used;
    used.flags |= USE_UNSURE;
    for (const twin *fuller = twins_fuller(&finder->twins, object); fuller; fuller = fuller->next) {
        used.resource = fuller->object->index;
        S2X_PUSH(finder->context, *uses) = used;
    }
}

static uint8_t flags_of(const s2x_mention *mention) {
    const s2x_statement *statement = mention->statement;
    bool guarded = (statement->flags & S2X_STATEMENT_GUARDED) && mention == statement->target;
    bool optional = mention->role == S2X_ROLE_DROP || (guarded && mention->role != S2X_ROLE_CREATE);
    bool unsure = (mention->flags & S2X_MENTION_GUESSED) ||
                  (mention->role == S2X_ROLE_REQUIRE && (mention->flags & S2X_MENTION_DOUBTFUL));
    uint8_t body = mention->role == S2X_ROLE_CREATE ? USE_HAS_BODY : USE_IN_BODY;
    bool renames =
        mention->role == S2X_ROLE_ALTER && mention->next && mention->next->role == S2X_ROLE_CREATE;
    return (mention->role == S2X_ROLE_DROP || renames ? USE_REMOVES : 0) |
           (optional ? USE_OPTIONAL : 0) | (unsure ? USE_UNSURE : 0) |
           (statement_has_body(statement) ? body : 0) |
           (guarded || statement->outer ? USE_CONDITIONAL : 0);
}

/* `call` is the mention through which a procedure's statement runs, or NULL. */
__attribute__((always_inline)) static inline void add_mentions(use_finder *finder,
                                                               const s2x_statement *statement,
                                                               const s2x_mention *call,
                                                               bool changes, use_list *uses) {
    /* BigQuery checks a procedure's body when it creates it, but runs none of it. */
    bool only_checked = !call && (statement->flags & S2X_STATEMENT_DEFERRED);
    for (const s2x_mention *mention = statement->mentions; mention; mention = mention->next) {
        if (!mention->object || mention->role == S2X_ROLE_NONE ||
            s2x_mention_changes(mention) != changes) {
            continue;
        }
        resource_use used = {call ? call : mention, 0, mention->role, flags_of(mention)};
        if (only_checked) {
            used.role = S2X_ROLE_REQUIRE;
            bool optional = mention->role == S2X_ROLE_CREATE || (used.flags & USE_OPTIONAL);
            used.flags = USE_UNSURE | (optional ? USE_OPTIONAL : 0);
        } else if (mention->role == S2X_ROLE_READ &&
                   uses_knows_procedure(finder, mention->object)) {
            S2X_PUSH(finder->context, finder->pending_calls) = mention;
        }
        add_use(finder, used, mention, uses);
    }
}

static void add_statement(use_finder *finder, const s2x_statement *statement,
                          const s2x_mention *call, use_list *uses) {
    uint32_t first = uses->count;
    add_mentions(finder, statement, call, false, uses);
    add_mentions(finder, statement, call, true, uses);
    if (uses->count > first) {
        uses->items[first].flags |= USE_STARTS_STATEMENT;
    }
}

/* Each procedure counts once for an action, so calls that recurse end. */
static void add_calls(use_finder *finder, use_list *uses) {
    const s2x_mention *outermost = finder->pending_calls.items[0];
    for (uint32_t next = 0; next < finder->pending_calls.count; next++) {
        uint32_t called = finder->pending_calls.items[next]->object->index;
        const procedure_definition *definitions =
            finder->called_by[called] == finder->visit ? NULL : finder->procedures[called];
        finder->called_by[called] = finder->visit;
        for (const procedure_definition *defined = definitions; defined; defined = defined->next) {
            for (const s2x_statement *inner = defined->statement->next;
                 inner && inner->span.start < defined->statement->span.end; inner = inner->next) {
                add_statement(finder, inner, outermost, uses);
            }
        }
    }
    finder->pending_calls.count = 0;
}

void uses_collect(use_finder *finder, const s2x_action *action, use_list *uses) {
    uses->count = 0;
    if (action->type == S2X_ACTION_DECLARATION) {
        return;
    }
    finder->visit++;
    bool opaque = false;
    for (const s2x_statement *statement = action->first; statement;
         statement = s2x_next_statement(action, statement)) {
        opaque |= (statement->flags & S2X_STATEMENT_OPAQUE) != 0;
        add_statement(finder, statement, NULL, uses);
        if (finder->pending_calls.count) {
            add_calls(finder, uses);
        }
    }
    if (finder->opaque_files[action->file->index]) {
        S2X_PUSH(finder->context, *uses) =
            (resource_use){NULL, finder->context->run->object_count + action->file->index,
                           opaque ? S2X_ROLE_WRITE : S2X_ROLE_REQUIRE, USE_OPTIONAL};
    }
}
