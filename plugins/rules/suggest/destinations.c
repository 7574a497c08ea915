/* Spells guesses as destination rules, each under a comment that gives its evidence. */
#include "suggest/sections.h"
#include "variables.h"

static void append_quoted(s2x_buffer *out, s2x_text text) {
    s2x_append_byte(out, '\'');
    for (size_t index = 0; index < text.size; index++) {
        if (text.data[index] == '\'') {
            s2x_append_byte(out, '\'');
        }
        s2x_append_byte(out, text.data[index]);
    }
    s2x_append_byte(out, '\'');
}

static s2x_text spell_pattern(s2x_context *context, const guess *rule) {
    bool reads_scope = false;
    bool skips_folders = false;
    for (uint32_t index = 0; index < rule->queries.count; index++) {
        size_t start = guess_start(rule, rule->queries.items[index]);
        reads_scope = reads_scope || start < rule->scope.size;
        skips_folders = skips_folders || start > (reads_scope ? 0 : rule->scope.size);
    }
    s2x_buffer match = {.context = context};
    s2x_append(&match, reads_scope ? "^(?=" : "^");
    s2x_pattern_append_literal(&match, rule->scope);
    s2x_append(&match, reads_scope ? ")" : "");
    s2x_append(&match, skips_folders || reads_scope ? "(?:.*/)?" : "");
    s2x_append(&match, rule->project_is_folder ? "(?<project>[^/]+)/" : "");
    s2x_append(&match, path_readings[rule->reading].pattern);
    if (rule->file_name.size) {
        s2x_pattern_append_literal(&match, rule->file_name);
        s2x_append_byte(&match, '$');
    }
    return s2x_buffer_text(&match);
}

static s2x_text spell_table(s2x_context *context, guess *rule, s2x_text home_project) {
    s2x_name name = {.dataset = rule->dataset, .leaf = s2x_text_from("${table}")};
    const tally_row *project = tally_rank(&rule->projects);
    if (rule->project_is_folder) {
        name.project = s2x_text_from("${project}");
    } else if (project && !s2x_text_equal(project->name, home_project)) {
        name.project = project->name;
    } else if (has_stand_in(home_project) && name.dataset.size) {
        name.project = home_project;
    }
    return s2x_text_from(s2x_name_string(context, &name));
}

static bool has_parameter(const s2x_file *file) {
    for (uint32_t index = 0; index < file->substitution_count; index++) {
        const s2x_substitution *use = &file->substitutions[index];
        /* `ds` is the day of an Airflow run. */
        if (use->kind == S2X_SUBSTITUTION_PARAMETER || s2x_text_is(use->name, "ds")) {
            return true;
        }
    }
    return false;
}

static bool speaks_of_views(s2x_text path) {
    for (size_t start = 0, end = 0; start < path.size; start = end + 1) {
        for (end = start; end < path.size && !strchr("/._-", path.data[end]);) {
            end++;
        }
        if (s2x_text_is_one_of((s2x_text){path.data + start, end - start},
                               S2X_WORDS("view", "views"))) {
            return true;
        }
    }
    return false;
}

static const char *choose_type(const guess *rule) {
    if (rule->kind == GUESS_SIDE_FILES) {
        return "operations";
    }
    uint32_t views = 0;
    for (uint32_t index = 0; index < rule->queries.count; index++) {
        views += speaks_of_views(rule->queries.items[index]->path);
    }
    return 2 * views > rule->queries.count ? "view" : "table";
}

static void write_evidence(s2x_buffer *out, const guess *rule, s2x_text table) {
    s2x_append_format(out, "    # %s, such as %s\n",
                      s2x_count_string(out->context, rule->queries.count, "file"),
                      rule->queries.items[0]->file->path);
    if (rule->kind == GUESS_SIDE_FILES) {
        s2x_append(out, "    # TODO: these stand beside the queries that build the tables. If each "
                        "looks for bad\n    # rows, make the type assertion.\n");
        return;
    }
    if (rule->kind == GUESS_UNSUPPORTED) {
        s2x_append(out, "    # TODO: no file reads a table that these paths name. Complete the "
                        "rule, or exclude them.\n");
        return;
    }
    s2x_append_format(out, "    # Other files read the tables of %u of them.\n", rule->confirmed);
    uint32_t periodic = 0;
    for (uint32_t index = 0; index < rule->queries.count; index++) {
        periodic += has_parameter(rule->queries.items[index]->file);
    }
    if (periodic) {
        s2x_append_format(out,
                          "    # TODO: there are parameters in %u of them. A table is replaced on "
                          "every run, so give\n    # those that add a period a rule with type "
                          "incremental, above this one.\n",
                          periodic);
    }
    if (has_stand_in(table)) {
        s2x_append(out, "    # TODO: template logic gives a part of this name; write it out.\n");
    }
}

static void write_rule(s2x_buffer *out, guess *rule, s2x_text home_project,
                       const s2x_map *stand_ins) {
    const char *margin = rule->kind == GUESS_UNSUPPORTED ? "    # " : "    ";
    s2x_text table = restore_placeholders(out->context, stand_ins,
                                          spell_table(out->context, rule, home_project));
    write_evidence(out, rule, table);
    s2x_append_format(out, "%s- match: ", margin);
    append_quoted(out, spell_pattern(out->context, rule));
    if (rule->kind != GUESS_SIDE_FILES) {
        s2x_append_format(out, "\n%s  table: ", margin);
        append_quoted(out, table);
    }
    s2x_append_format(out, "\n%s  type: %s\n", margin, choose_type(rule));
}

static void write_exceptions(s2x_buffer *out, query_list queries, const char *comment) {
    s2x_append(out, queries.count ? comment : "");
    for (uint32_t index = 0; index < queries.count; index++) {
        s2x_append(out, "    - {path: ");
        append_quoted(out, queries.items[index]->path);
        s2x_append(out, ", type: operations}\n");
    }
    s2x_append(out, queries.count ? "\n" : "");
}

void write_destinations(s2x_buffer *out, guess_list guesses, s2x_text project) {
    if (!guesses.count) {
        return;
    }
    s2x_append(out, "\n  # Where bare queries go; the first rule that fits wins.\n"
                    "  # TODO: check each type, which the SQL cannot tell: table, view, "
                    "incremental or assertion.\n"
                    "  destinations:\n");
    rule_exceptions exceptions = find_exceptions(out->context, guesses);
    write_exceptions(out, exceptions.self_readers,
                     "    # TODO: a rule below would make each of these replace a table that it "
                     "reads. Give it a\n    # table of its own, or the type incremental if it "
                     "adds to that one.\n");
    write_exceptions(out, exceptions.strays,
                     "    # TODO: a rule below matches these, but nothing shows where they go.\n");
    s2x_map stand_ins = index_stand_ins(out->context);
    for (uint32_t index = 0; index < guesses.count; index++) {
        s2x_append(out, index ? "\n" : "");
        write_rule(out, guesses.items[index], project, &stand_ins);
    }
}
