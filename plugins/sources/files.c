/* sources.files: each SQL file of a folder, or a single file, is a task. */
#include "formats.h"
#include "paths.h"
#include "stages.h"

#include <fnmatch.h>
#include <sys/stat.h>

typedef struct folder_search {
    const s2x_value *globs;
    uint32_t task_count;
    path_list links;       /* to folders outside the input */
    path_list passed_over; /* files that look like SQL, and that no glob matches */
    path_list others;      /* files that may be exports or DAGs */
} folder_search;

/* The glob is tried on each tail of the path, so it may name folders at any depth. */
static bool glob_matches(const char *glob, const char *path) {
    const char *deep = strstr(glob, "/**/");
    for (const char *tail = path; tail; tail = strchr(tail, '/') ? strchr(tail, '/') + 1 : NULL) {
        if (!fnmatch(glob, tail, FNM_CASEFOLD | (deep ? 0 : FNM_PATHNAME))) {
            return true;
        }
    }
    return false;
}

static bool include_matches(s2x_context *context, const char *glob, const char *path) {
    while (!strncmp(glob, "**/", 3) || !strncmp(glob, "./", 2)) {
        glob = strchr(glob, '/') + 1;
    }
    /* A folder named `**` also stands for no folder at all. */
    const char *deep = strstr(glob, "/**/");
    return glob_matches(glob, path) ||
           (deep &&
            glob_matches(s2x_format(context, "%.*s%s", (int)(deep - glob), glob, deep + 3), path));
}

static bool is_included(s2x_context *context, const s2x_value *globs, const char *path) {
    while (globs && !include_matches(context, globs->text, path)) {
        globs = globs->next;
    }
    return globs != NULL;
}

/* The glob that would include a file which looks like SQL, or NULL. Backups such as a.sql.bak and
 * Dataform's own .sqlx files do not count. */
static const char *find_sql_glob(const char *path) {
    static const char *const globs[] = {
        "*.sql",     "*.sql.j2", "*.sql.jinja", "*.sql.jinja2", "*.sql.tmpl", "*.sql.template",
        "*.sql.tpl", "*.sql.in", "*.sql.tftpl", "*.sql.txt",    "*.bq",       "*.bqsql",
        "*.bql",     "*.ddl",    "*.dml",       "*.sqlt"};
    for (size_t index = 0; index < S2X_COUNT(globs) && !path_is_hidden(path); index++) {
        if (!fnmatch(globs[index], path_last_part(path), FNM_CASEFOLD)) {
            return globs[index];
        }
    }
    return NULL;
}

static void add_file(s2x_context *context, const s2x_folder_entry *entry) {
    s2x_sql_task *task = context->host->add_task(context, entry->path);
    if (entry->kind == S2X_ENTRY_UNREADABLE) {
        const char *failure = s2x_format(context, "cannot read it: %s", entry->problem);
        task->failure = s2x_keep(context, s2x_text_from(failure)).data;
        task->flags = S2X_TASK_FOLDER;
    } else {
        task->location = s2x_keep(context, s2x_text_from(entry->location)).data;
    }
    if (path_is_hidden(entry->path)) {
        s2x_warn(context, "HIDDEN_INPUT", s2x_at(task->file, 0),
                 "this hidden file is read like any other");
    }
}

static bool may_be_export(const char *path) {
    return has_export_extension(path) || path_has_extension(path, ".py") ||
           path_has_extension(path, ".tf") || path_has_extension(path, ".tfstate");
}

/* Only a warning, because the first release read any file as SQL and scripts rely on its exit
 * codes. Returns whether the text is an export. */
static bool warn_if_export(s2x_context *context, const char *path, s2x_text text) {
    const char *format = format_of_file(path, text);
    if (format) {
        s2x_warn(context, "NOT_SQL", s2x_at(NULL, 0), "%s%s is not SQL but %s",
                 context->input->prefix, path, format_advice(context, format));
    }
    return format;
}

static bool is_plain_file(const char *location) {
    struct stat status;
    return !stat(location, &status) && S_ISREG(status.st_mode);
}

/* A pipe can be read only once, so only plain files are looked into. */
static bool warn_if_export_file(s2x_context *context, const char *path, const char *location) {
    s2x_text text;
    return is_plain_file(location) && !context->host->read_text(context, location, &text) &&
           warn_if_export(context, path, text);
}

/* For a folder with no SQL in it. */
static void warn_of_first_export(s2x_context *context, path_list *paths) {
    enum { MOST_LOOKED_INTO = 200 };
    path_list_sort(paths);
    for (uint32_t index = 0; index < paths->count && index < MOST_LOOKED_INTO; index++) {
        const char *path = paths->items[index];
        if (warn_if_export_file(context, path,
                                s2x_format(context, "%s/%s", context->input->location, path))) {
            return;
        }
    }
}

static s2x_status visit(s2x_context *context, const s2x_folder_entry *entry, void *data) {
    folder_search *search = data;
    const s2x_host *host = context->host;
    if (entry->kind == S2X_ENTRY_OUTSIDE_LINK) {
        if (host->passes_filters(context, s2x_format(context, "%s/", entry->path))) {
            path_list_add(context, &search->links, entry->path);
        }
    } else if (entry->kind == S2X_ENTRY_UNREADABLE ||
               is_included(context, search->globs, entry->path)) {
        add_file(context, entry);
        search->task_count++;
    } else if (find_sql_glob(entry->path) && host->passes_filters(context, entry->path)) {
        path_list_add(context, &search->passed_over, entry->path);
    } else if (!search->task_count && may_be_export(entry->path) && !path_is_hidden(entry->path)) {
        path_list_add(context, &search->others, entry->path);
    }
    return S2X_OK;
}

static void warn_of_no_file(s2x_context *context, const s2x_value *globs) {
    s2x_buffer all = {.context = context};
    for (; globs; globs = globs->next) {
        s2x_append_format(&all, "%s'%s'", all.size ? " or " : "", globs->text);
    }
    s2x_warn(context, "NO_INPUT_FILES", s2x_at(NULL, 0), "no file matches %s",
             s2x_buffer_text(&all).data);
}

static void warn_of_passed_over(s2x_context *context, const folder_search *search) {
    s2x_buffer flags = {.context = context};
    for (const s2x_value *glob = search->globs; glob; glob = glob->next) {
        s2x_append_format(&flags, "--include '%s' ", glob->text);
    }
    uint32_t count = search->passed_over.count;
    const char *first = search->passed_over.items[0];
    s2x_warn(context, "FILES_PASSED_OVER", s2x_at(NULL, 0),
             "%u %s like SQL and %s not read, such as %s%s; to read it too, pass %s--include '%s'",
             count, count == 1 ? "file looks" : "files look", count == 1 ? "was" : "were",
             context->input->prefix, first, s2x_buffer_text(&flags).data, find_sql_glob(first));
    context->host->add_figure(context, "files_passed_over", "files that look like SQL, not read",
                              count);
}

static s2x_status read_folder(s2x_context *context) {
    folder_search search = {.globs = s2x_option_items(context, "include")};
    if (context->host->walk_folder(context, context->input->location, visit, &search)) {
        return S2X_FAILED;
    }
    if (!search.task_count && !search.passed_over.count) {
        warn_of_first_export(context, &search.others);
    }
    path_list_sort(&search.links);
    path_list_sort(&search.passed_over);
    for (uint32_t index = 0; index < search.links.count; index++) {
        s2x_warn(context, "LINK_NOT_FOLLOWED", s2x_at(NULL, 0),
                 "%s%s links to a folder outside the input, which was not read",
                 context->input->prefix, search.links.items[index]);
    }
    if (!search.task_count) {
        warn_of_no_file(context, search.globs);
    }
    if (search.passed_over.count) {
        warn_of_passed_over(context, &search);
    }
    return S2X_OK;
}

static void read_standard_input(s2x_context *context) {
    s2x_sql_task *task = context->host->add_task(context, "stdin.sql");
    task->location = context->input->location;
    task->flags = S2X_TASK_STREAM;
    /* With `tasks` it is not read yet, because an entry there may give its encoding. */
    if (!context->host->option(context, "tasks") && !context->host->read_task(context, task) &&
        warn_if_export(context, "stdin.sql", task->file->original)) {
        task->flags |= S2X_TASK_WITHDRAWN;
    }
}

/* An export gives no action, which would hold all of its text: a Terraform state has secrets. */
static void read_file(s2x_context *context, const char *location) {
    const char *path = path_last_part(location);
    if (path_has_extension(path, ".sql") || !warn_if_export_file(context, path, location)) {
        s2x_sql_task *task = context->host->add_task(context, path);
        task->location = location;
        task->flags = is_plain_file(location) ? 0 : S2X_TASK_STREAM;
    }
}

static s2x_status read_files(s2x_context *context) {
    if (context->input->is_folder) {
        return read_folder(context);
    }
    if (strcmp(context->input->location, "-") != 0) {
        read_file(context, context->input->location);
    } else {
        read_standard_input(context);
    }
    return S2X_OK;
}

static const s2x_option options[] = {
    {.name = "include",
     .type = S2X_OPTION_LIST,
     .fallback = "*.sql",
     .value_name = "GLOB",
     .group = "Input",
     .help = "Read the files of a folder whose names match, in any case."},
    {0},
};

static const s2x_code codes[] = {
    {.name = "HIDDEN_INPUT",
     .severity = S2X_SEVERITY_WARNING,
     .title = "hidden file was read",
     .meaning = "The name of this file, or of a folder above it, starts with a dot. Editors and "
                "notebooks keep copies in such places, and a copy of an INSERT would run as a "
                "second one.",
     .example = "cp load.sql .ipynb_checkpoints/load-checkpoint.sql",
     .remedy = "If the file never ran, leave hidden files out with `--exclude '(^|/)\\.'`.",
     .option = "--exclude '(^|/)\\.'"},
    {.name = "LINK_NOT_FOLLOWED",
     .severity = S2X_SEVERITY_WARNING,
     .title = "link to a folder outside the input",
     .meaning = "The input holds a symbolic link to a folder elsewhere. Links to folders are not "
                "followed, so the SQL there was not read.",
     .example = "ln -s ../common legacy_sql/common",
     .remedy = "If that SQL should be converted too, copy the folder in, or convert a folder that "
               "holds both."},
    {.name = "NOT_SQL",
     .severity = S2X_SEVERITY_WARNING,
     .title = "export or DAG that was given as SQL",
     .meaning = "The input is an export or an Airflow DAG, and `--from` does not say so. It is not "
                "SQL, so nothing was converted.",
     .example = "sql2sqlx transfers.json",
     .remedy = "Convert again with the `--from` that the message names.",
     .option = "--from FORMAT",
     .denies_readiness = true},
    {.name = "FILES_PASSED_OVER",
     .severity = S2X_SEVERITY_WARNING,
     .title = "files that look like SQL were not read",
     .meaning = "The input holds files with names such as orders.sql.j2 or orders.bq, and "
                "`include` does not match them. Their tables are missing from the project.",
     .example = "mv legacy_sql/orders.sql legacy_sql/orders.sql.j2",
     .remedy = "Give `--include` once for each pattern, `*.sql` too. If those files never ran, "
               "leave them out with `--exclude`.",
     .option = "--include GLOB"},
    {0},
};

const s2x_stage files_stage = {
    .name = "sources.files",
    .summary = "Reads a SQL file, or a folder of them",
    .kind = S2X_STAGE_SOURCE,
    .options = options,
    .codes = codes,
    .run = read_files,
    .reads = "files",
};
