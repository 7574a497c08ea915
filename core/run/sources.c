/* Finds the files of the input, and puts those that the filters let through in corpus order. */
#include "base/files.h"
#include "base/utf8.h"
#include "run/run.h"

#include <errno.h>
#include <fnmatch.h>
#include <sys/stat.h>

typedef struct search {
    const s2x_value *globs;
    const char *real_input;
    S2X_ARRAY(s2x_file *) files;
    name_list links; /* to folders outside the input */
} search;

static source *add_source(s2x_context *context, search *found, const char *path,
                          const char *location) {
    source *added = S2X_NEW(context, source, 1);
    added->file.path = utf8_keep_repaired(context, path);
    added->location = location ? keep_string(context, location) : NULL;
    LASTING_PUSH(context, found->files) = &added->file;
    return added;
}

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

static s2x_status visit_input(s2x_context *context, const FTSENT *entry, const char *path,
                              void *data) {
    search *found = data;
    struct stat target;
    if (entry->fts_info == FTS_DNR || entry->fts_info == FTS_ERR) {
        const char *problem = s2x_format(context, "cannot read it: %s", strerror(entry->fts_errno));
        add_source(context, found, path, NULL)->failure = keep_string(context, problem);
    } else if (entry->fts_info == FTS_SL && !stat(entry->fts_path, &target) &&
               S_ISDIR(target.st_mode)) {
        const char *real = path_real(context, entry->fts_path);
        if (real && !path_is_within(real, found->real_input) &&
            !path_is_within(found->real_input, real)) {
            const char *link = utf8_keep_repaired(context, path);
            LASTING_PUSH(context, found->links) = link;
        }
    } else if (is_included(context, found->globs, path) &&
               !output_is_generated(context, entry->fts_path)) {
        add_source(context, found, path, entry->fts_path);
    }
    return S2X_OK;
}

static s2x_status search_input(s2x_context *context, search *found) {
    s2x_result *result = result_of(context);
    const request *wanted = &result->request;
    if (result->input_is_folder) {
        found->globs = s2x_option_items(context, "include");
        found->real_input = path_real(context, wanted->path);
        return found->real_input
                   ? file_walk(context, wanted->path, visit_input, found)
                   : fail(context, "cannot read %s: %s", wanted->path, strerror(errno));
    }
    if (wanted->sql.data) {
        add_source(context, found, wanted->path, NULL);
    } else if (wanted->as_command && !strcmp(wanted->path, "-")) {
        add_source(context, found, "stdin.sql", NULL);
    } else {
        add_source(context, found, path_name(wanted->path), wanted->path);
    }
    return S2X_OK;
}

static int compare_files(const void *left, const void *right) {
    const source *one = source_of(*(s2x_file *const *)left);
    const source *other = source_of(*(s2x_file *const *)right);
    int order = strcmp(one->file.path, other->file.path);
    return order || !one->location || !other->location ? order
                                                       : strcmp(one->location, other->location);
}

/* S2X_DECLINED leaves the file out. A filter that refuses it keeps it, as a failure. */
static s2x_status filter_file(s2x_context *context, s2x_file *file) {
    s2x_result *result = result_of(context);
    const char *failure = source_of(file)->failure;
    source_of(file)->failure = NULL;
    context->file = file;
    s2x_status status = S2X_OK;
    for (step *filter = result->steps; filter->stage->kind == S2X_STAGE_FILTER && !status;
         filter++) {
        status = filter->active ? step_run(context, filter) : S2X_OK;
    }
    context->file = NULL;
    source_of(file)->failure = failure ? failure : source_of(file)->failure;
    arena_reset(&actor_of(context)->scratch);
    return status == S2X_FAILED && !actor_of(context)->error ? S2X_OK : status;
}

/* A folder is left out if the filters would leave out what is in it. */
static s2x_status filter_folder(s2x_context *context, const char *path) {
    source *folder = S2X_NEW(context, source, 1);
    folder->file.path = keep_string(context, s2x_format(context, "%s/", path));
    return filter_file(context, &folder->file);
}

static void warn_of_no_input(s2x_context *context, const search *found) {
    s2x_buffer globs = {.context = context};
    for (const s2x_value *glob = s2x_option_items(context, "include"); glob; glob = glob->next) {
        s2x_append_format(&globs, "%s'%s'", globs.size ? " or " : "", glob->text);
    }
    s2x_warn(context, "NO_INPUT_FILES", s2x_at(NULL, 0), "%s %s",
             found->files.count ? "the filters left out every file that matches"
                                : "no file matches",
             s2x_buffer_text(&globs).data);
}

s2x_status sources_find(s2x_context *context) {
    s2x_result *result = result_of(context);
    s2x_run *run = &result->run;
    search found = {0};
    if (search_input(context, &found)) {
        return S2X_FAILED;
    }
    sort_items(found.files.items, found.files.count, sizeof *found.files.items, compare_files);
    sort_items(found.links.items, found.links.count, sizeof *found.links.items, compare_strings);
    run->files = found.files.items;
    for (uint32_t index = 0; index < found.files.count && !actor_of(context)->error; index++) {
        s2x_file *file = found.files.items[index];
        if ((source_of(file)->failure ? filter_folder(context, file->path)
                                      : filter_file(context, file)) == S2X_OK) {
            file->index = run->file_count;
            run->files[run->file_count++] = file;
        }
    }
    for (uint32_t index = 0; index < found.links.count; index++) {
        if (filter_folder(context, found.links.items[index]) == S2X_OK) {
            s2x_warn(context, "LINK_NOT_FOLLOWED", s2x_at(NULL, 0),
                     "%s links to a folder outside the input, which was not read",
                     found.links.items[index]);
        }
    }
    if (!run->file_count) {
        warn_of_no_input(context, &found);
    }
    step_enter(context, NULL);
    return actor_of(context)->error ? S2X_FAILED : S2X_OK;
}
