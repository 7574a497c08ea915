#include "outside.h"

/* An object of the project or of the catalogue. */
typedef struct known_object {
    struct known_object *next; /* with the same dataset and leaf, in another project */
    s2x_text project;
    bool is_changed;                        /* by the project */
    const s2x_object *reaches;              /* a changed table that it is, or that it reads */
    S2X_ARRAY(struct known_object *) users; /* those of the catalogue that read it */
    const s2x_action *warned;
} known_object;

typedef S2X_ARRAY(known_object *) known_list;

/* An export names the project and the input often does not, so no project fits any. */
static known_object *find_known(s2x_context *context, s2x_map *known, const s2x_name *name) {
    const char *key = s2x_format(context, "%.*s.%.*s", S2X_TEXT_ARGUMENTS(name->dataset),
                                 S2X_TEXT_ARGUMENTS(name->leaf));
    void **slot = s2x_map_slot(context, known, s2x_text_from(key));
    for (known_object *found = *slot; found; found = found->next) {
        if (!found->project.size || !name->project.size ||
            s2x_text_equal(found->project, name->project)) {
            return found;
        }
    }
    known_object *added = S2X_SCRATCH(context, known_object, 1);
    *added = (known_object){.next = *slot, .project = name->project};
    return *slot = added;
}

static void add_exported_reads(s2x_context *context, s2x_map *known,
                               const s2x_statement *statement) {
    for (const s2x_mention *mention = statement->target ? statement->mentions : NULL; mention;
         mention = mention->next) {
        if (mention->role == S2X_ROLE_READ) {
            known_object *user = find_known(context, known, &statement->target->name);
            known_object *read = find_known(context, known, &mention->name);
            S2X_PUSH(context, read->users) = user;
        }
    }
}

static known_list find_changed(s2x_context *context, s2x_map *known) {
    known_list changed = {0};
    for (uint32_t position = 0; position < context->run->schedule_count; position++) {
        const s2x_action *action = context->run->schedule[position];
        for (const s2x_mention *mention = NULL; (mention = s2x_next_mention(action, mention));) {
            if (!mention->object || !s2x_mention_changes(mention) ||
                action->type == S2X_ACTION_DECLARATION) {
                continue;
            }
            known_object *found = find_known(context, known, &mention->object->name);
            if (!found->is_changed) {
                found->is_changed = true;
                found->reaches = mention->object;
                S2X_PUSH(context, changed) = found;
            }
        }
    }
    return changed;
}

static void spread_to_users(s2x_context *context, known_list pending) {
    for (uint32_t next = 0; next < pending.count; next++) {
        const known_object *read = pending.items[next];
        for (uint32_t index = 0; index < read->users.count; index++) {
            known_object *user = read->users.items[index];
            if (!user->reaches) {
                user->reaches = read->reaches;
                S2X_PUSH(context, pending) = user;
            }
        }
    }
}

static void warn_in_action(s2x_context *context, s2x_map *known, const s2x_action *action) {
    for (const s2x_mention *mention = NULL; (mention = s2x_next_mention(action, mention));) {
        if (mention->role != S2X_ROLE_READ || !mention->object) {
            continue;
        }
        known_object *read = find_known(context, known, &mention->object->name);
        if (read->reaches && !read->is_changed && read->warned != action) {
            read->warned = action;
            s2x_warn(context, "HIDDEN_READ", s2x_at(action->file, mention->span.start),
                     "%s is only in the catalogue, and reads %s, which the project changes; that "
                     "read gives no edge, and a trial does not move it",
                     s2x_name_string(context, &mention->object->name),
                     s2x_name_string(context, &read->reaches->name));
        }
    }
}

void outside_warn_of_hidden_reads(s2x_context *context) {
    const s2x_run *run = context->run;
    s2x_map known = {0};
    for (uint32_t index = 0; index < run->file_count; index++) {
        for (const s2x_statement *statement = run->files[index]->exported; statement;
             statement = statement->next) {
            add_exported_reads(context, &known, statement);
        }
    }
    if (!known.count) {
        return;
    }
    spread_to_users(context, find_changed(context, &known));
    for (uint32_t position = 0; position < run->schedule_count; position++) {
        if (run->schedule[position]->type != S2X_ACTION_DECLARATION) {
            warn_in_action(context, &known, run->schedule[position]);
        }
    }
}
