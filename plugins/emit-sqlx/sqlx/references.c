/* How one action names another. It spells the name as the other's own statement did, and adds the
 * dataset or the project where Dataform would find a namesake. */
#include "graph/roster.h"
#include "sqlx/javascript.h"
#include "sqlx/page.h"

static inline s2x_name full_name(const s2x_action *action) {
    if (!s2x_action_owns(action)) {
        return (s2x_name){.leaf = s2x_text_from(action->name)};
    }
    s2x_name name = s2x_mention_name(action->target);
    if (!action->file) {
        /* An external table stays where it is, whatever defaults the project is given later. */
        const s2x_name *full = &action->target->object->name;
        name.project = name.project.size ? name.project : full->project;
        name.dataset = name.dataset.size ? name.dataset : full->dataset;
    } else if (action->type != S2X_ACTION_DECLARATION && s2x_text_has(name.project, '.')) {
        name.project.size = 0; /* example.com:p owns only as the default project */
    }
    return name;
}

static void walk_name_part(sqlx_page *page, const s2x_action *action, uint32_t part) {
    bool owns = s2x_action_owns(action);
    if (owns) {
        s2x_walk_name(&page->value, action->target, part);
    }
    if (!owns || !page->value.text.size) {
        s2x_name name = full_name(action);
        s2x_walk_text(&page->value, NULL, s2x_name_part(&name, part));
    }
}

static bool has_variable(sqlx_page *page, const s2x_action *action, uint32_t part) {
    walk_name_part(page, action, part);
    return page->value.variable_count;
}

static bool is_default(sqlx_page *page, const s2x_action *action, const s2x_name *name,
                       uint32_t part) {
    s2x_text text = s2x_name_part(name, part);
    return text.size && s2x_text_equal(text, s2x_name_part(&page->project->defaults, part)) &&
           !has_variable(page, action, part);
}

/* A file's name is the default for its action's. Without an output folder, the user names the file.
 */
static bool is_named_by_file(sqlx_page *page, const s2x_action *action, s2x_text leaf) {
    const char *slash = strrchr(action->output_path, '/');
    s2x_text file = s2x_text_from(slash ? slash + 1 : action->output_path);
    s2x_text stem = {file.data, strcspn(file.data, ".")};
    return page->context->run->output_folder && s2x_text_equal(stem, leaf) &&
           !has_variable(page, action, S2X_PART_LEAF);
}

s2x_name config_name(sqlx_page *page, const s2x_action *action) {
    s2x_name name = full_name(action);
    if (!page->project->omits_defaults) {
        return name;
    }
    if (is_default(page, action, &name, S2X_PART_PROJECT)) {
        name.project.size = 0;
    }
    /* An assertion has a default dataset of its own. */
    if (action->type != S2X_ACTION_ASSERTION && is_default(page, action, &name, S2X_PART_DATASET)) {
        name.dataset.size = 0;
    }
    if (is_named_by_file(page, action, name.leaf)) {
        name.leaf.size = 0;
    }
    return name;
}

void write_name_part(sqlx_page *page, const s2x_action *action, uint32_t part) {
    s2x_text text =
        s2x_action_owns(action) ? s2x_name_part(&action->target->name, part) : (s2x_text){0};
    if (text.size &&
        !s2x_may_hold_variables(action->target->statement->action->file, action->target->phrase)) {
        append_string_literal(&page->out, text);
        return;
    }
    walk_name_part(page, action, part);
    write_value(page);
}

/* How many parts of the owner's name a reference has. A leaf with a variable keeps its dataset
 * even in a short reference, because another value could give it a namesake. */
static uint8_t choose_depth(sqlx_page *page, const s2x_action *owner, const s2x_name *name) {
    if (!s2x_action_owns(owner)) {
        return DEPTH_LEAF;
    }
    s2x_name spelled = s2x_mention_name(owner->target);
    uint8_t needed = page->project->depths[owner->target->object->index];
    uint8_t wanted = spelled.dataset.size ? DEPTH_DATASET : DEPTH_LEAF;
    if (!page->project->short_references) {
        wanted = spelled.project.size && name->project.size ? DEPTH_PROJECT : wanted;
    } else if (!has_variable(page, owner, S2X_PART_LEAF)) {
        wanted = DEPTH_LEAF;
    }
    return wanted > needed ? wanted : needed;
}

/* The owner's name as a reference has it. An empty part within the depth is the default. */
static uint8_t shorten(sqlx_page *page, const s2x_action *owner, s2x_name *name) {
    *name = config_name(page, owner);
    uint8_t depth = choose_depth(page, owner, name);
    name->project.size = depth < DEPTH_PROJECT ? 0 : name->project.size;
    name->dataset.size = depth < DEPTH_DATASET ? 0 : name->dataset.size;
    name->leaf = name->leaf.size ? name->leaf : full_name(owner).leaf;
    return depth;
}

static void write_project(sqlx_page *page, const s2x_action *owner, s2x_text project) {
    if (project.size) {
        write_name_part(page, owner, S2X_PART_PROJECT);
    } else {
        s2x_append(&page->out, default_part(S2X_PART_PROJECT));
    }
}

static void write_dataset(sqlx_page *page, const s2x_action *owner, s2x_text dataset) {
    if (dataset.size) {
        write_name_part(page, owner, S2X_PART_DATASET);
    } else if (owner->type == S2X_ACTION_ASSERTION) {
        s2x_append(&page->out, "dataform.projectConfig.assertionSchema");
    } else {
        s2x_append(&page->out, default_part(S2X_PART_DATASET));
    }
}

/* ref() takes {database, schema, name}, but `dependencies` only {project, dataset, name}. */
static void write_name_object(sqlx_page *page, const s2x_action *owner, const s2x_name *name,
                              const char *project_key, const char *dataset_key) {
    s2x_append_byte(&page->out, '{');
    if (project_key) {
        s2x_append(&page->out, project_key);
        write_project(page, owner, name->project);
        s2x_append(&page->out, ", ");
    }
    s2x_append(&page->out, dataset_key);
    write_dataset(page, owner, name->dataset);
    s2x_append(&page->out, ", name: ");
    write_name_part(page, owner, S2X_PART_LEAF);
    s2x_append_byte(&page->out, '}');
}

static void write_call(sqlx_page *page, const char *function, const s2x_action *owner) {
    s2x_name name;
    uint8_t depth = shorten(page, owner, &name);
    s2x_append(&page->out, function);
    s2x_append_byte(&page->out, '(');
    if (depth == DEPTH_PROJECT) {
        write_name_object(page, owner, &name, "database: ", "schema: ");
    } else {
        if (depth == DEPTH_DATASET) {
            write_dataset(page, owner, name.dataset);
            s2x_append(&page->out, ", ");
        }
        write_name_part(page, owner, S2X_PART_LEAF);
    }
    s2x_append_byte(&page->out, ')');
}

static void write_owners_part(sqlx_page *page, const s2x_action *owner, uint32_t part) {
    s2x_name name = config_name(page, owner);
    if (part == S2X_PART_PROJECT) {
        write_project(page, owner, name.project);
    } else if (part == S2X_PART_DATASET) {
        write_dataset(page, owner, name.dataset);
    } else {
        write_name_part(page, owner, part);
    }
}

/* What is true while a mention and its owner give one name. */
static void write_coincidence(sqlx_page *page, const s2x_mention *mention) {
    const s2x_action *owner = mention->object->owner;
    s2x_name own = s2x_mention_name(mention);
    s2x_name owners = s2x_mention_name(owner->target);
    const char *separator = "";
    for (uint32_t part = 0; part < S2X_PART_COUNT; part++) {
        if (!(mention->coinciding_parts & (1U << part))) {
            continue;
        }
        /* In a dataset that ignores case, crm.Leads is crm.leads. */
        s2x_text one = s2x_name_part(&own, part);
        s2x_text other = s2x_name_part(&owners, part);
        const char *fold =
            one.size && other.size && !s2x_text_equal(one, other) ? ".toLowerCase()" : "";
        s2x_append(&page->out, separator);
        write_spelled_part(page, mention, part);
        s2x_append_format(&page->out, "%s === ", fold);
        write_owners_part(page, owner, part);
        s2x_append(&page->out, fold);
        separator = " && ";
    }
}

static void write_reference(sqlx_page *page, const s2x_mention *mention) {
    if (mention->binding == S2X_BINDING_SELF) {
        s2x_append(&page->out, "self()");
    } else {
        write_call(page, mention->binding == S2X_BINDING_REFERENCE ? "ref" : "resolve",
                   mention->object->owner);
    }
}

/* when() is a function, so the ref() in it gives its edge whichever name is chosen. The graph is
 * then the same for all values, and any order that it allows is still right. */
void write_binding(sqlx_page *page, const s2x_mention *mention) {
    s2x_append(&page->out, "${");
    if (mention->coinciding_parts) {
        s2x_append(&page->out, "when(");
        write_coincidence(page, mention);
        s2x_append(&page->out, ", ");
        write_reference(page, mention);
        s2x_append(&page->out, ", ");
        write_spelled_path(page, mention);
        s2x_append_byte(&page->out, ')');
    } else {
        write_reference(page, mention);
    }
    s2x_append_byte(&page->out, '}');
}

/* SELECT `p.d.t`.id FROM `p.d.t` needs an alias only when a suffix changes what ref() prints. */
static void write_alias_if_moved(sqlx_page *page, const s2x_mention *mention, s2x_text path) {
    s2x_append(&page->out, "${when(");
    write_call(page, "resolve", mention->object->owner);
    s2x_append(&page->out, " !== ");
    write_text_value(page, path);
    s2x_append(&page->out, ", \" AS \" + ");
    write_text_value(page, path);
    s2x_append(&page->out, ")}");
}

void write_alias(sqlx_page *page, const s2x_mention *mention) {
    s2x_text path = s2x_file_slice(page->action->file, mention->span);
    s2x_text alias = s2x_text_from(mention->alias);
    if (mention->name.project.size && s2x_text_equal(alias, path)) {
        write_alias_if_moved(page, mention, path);
        return;
    }
    s2x_append(&page->out, " AS ");
    s2x_walk_alias(&page->value, mention);
    if (page->value.variable_count) {
        s2x_append(&page->out, "${");
        write_value(page);
        s2x_append_byte(&page->out, '}');
    } else {
        write_sql(page, alias);
    }
}

/* Whether the parts of a name, from `first` to the leaf, are all there and hold no variable. */
static bool is_constant(sqlx_page *page, const s2x_action *owner, const s2x_name *name,
                        uint32_t first) {
    for (uint32_t part = first; part < S2X_PART_COUNT; part++) {
        if (!s2x_name_part(name, part).size || has_variable(page, owner, part)) {
            return false;
        }
    }
    return true;
}

void write_dependency(sqlx_page *page, const s2x_action *needed) {
    s2x_name name;
    uint8_t depth = shorten(page, needed, &name);
    if (depth == DEPTH_LEAF) {
        write_name_part(page, needed, S2X_PART_LEAF);
    } else if (is_constant(page, needed, &name, S2X_PART_COUNT - depth)) {
        page->spare.size = 0;
        s2x_append_name(&page->spare, &name);
        append_string_literal(&page->out, s2x_buffer_text(&page->spare));
    } else {
        write_name_object(page, needed, &name, depth == DEPTH_PROJECT ? "project: " : NULL,
                          "dataset: ");
    }
}

/* dependOnDependencyAssertions would also wait for any later assertion that reads the table, and
 * could so close a cycle. */
void write_assertion_dependency(sqlx_page *page, const s2x_action *checked) {
    s2x_name name = full_name(checked);
    if (name.dataset.size && !has_variable(page, checked, S2X_PART_DATASET) &&
        !has_variable(page, checked, S2X_PART_LEAF)) {
        append_string_literal(
            &page->out, s2x_text_from(s2x_format(
                            page->context, "%.*s_%.*s_assertions_rowConditions",
                            S2X_TEXT_ARGUMENTS(name.dataset), S2X_TEXT_ARGUMENTS(name.leaf))));
        return;
    }
    write_dataset(page, checked, name.dataset);
    s2x_append(&page->out, " + \"_\" + ");
    write_name_part(page, checked, S2X_PART_LEAF);
    s2x_append(&page->out, " + \"_assertions_rowConditions\"");
}
