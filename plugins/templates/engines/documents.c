#include "engines/documents.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

enum { MOST_DOCUMENTS = 2000, LARGEST_INCLUDE = 256 << 20 };

/* ---- Paths ---------------------------------------------------------------------------------- */

/* With its last slash, or "". */
static const char *folder_of(s2x_context *context, const char *path) {
    const char *slash = path ? strrchr(path, '/') : NULL;
    return slash ? s2x_format(context, "%.*s/", (int)(slash - path), path) : "";
}

static const char *real_path(s2x_context *context, const char *path) {
    char real[PATH_MAX];
    return realpath(*path ? path : ".", real) ? s2x_format(context, "%s", real) : NULL;
}

static bool has_type(const char *path, mode_t type) {
    struct stat status;
    return path && stat(path, &status) == 0 && (status.st_mode & S_IFMT) == type;
}

/* `folder` and `name` as one path without `.` and `..`; NULL if that leads out of their root. */
static const char *join_inside(s2x_context *context, const char *folder, const char *name) {
    s2x_buffer path = {.context = context};
    const char *rest = s2x_format(context, "%s%s", folder, name);
    for (; *(rest += strspn(rest, "/")); rest += strcspn(rest, "/")) {
        s2x_text part = {rest, strcspn(rest, "/")};
        if (s2x_text_is(part, "..")) {
            if (!path.size) {
                return NULL;
            }
            const char *slash = s2x_text_find_last(s2x_buffer_text(&path), '/');
            path.size = slash ? (size_t)(slash - path.data) : 0;
        } else if (!s2x_text_is(part, ".")) {
            s2x_append(&path, path.size ? "/" : "");
            s2x_append_text(&path, part);
        }
    }
    return path.size ? s2x_buffer_text(&path).data : NULL;
}

static bool holds(const search_root *root, const char *real) {
    size_t size = root->real ? strlen(root->real) : 0;
    return size && !strncmp(real, root->real, size) && (size == 1 || real[size] == '/');
}

/* ---- The options ---------------------------------------------------------------------------- */

static const char *keep_string(s2x_context *context, const char *string) {
    return s2x_keep(context, s2x_text_from(string)).data;
}

s2x_status library_load(s2x_context *context, template_library *library) {
    S2X_ARRAY(search_root) roots = {0};
    for (const s2x_value *item = s2x_option_items(context, "template-path"); item;
         item = item->next) {
        const char *real = real_path(context, s2x_value_path(context, item));
        if (!has_type(real, S_IFDIR)) {
            return s2x_reject(context, item, "%s is not a folder", s2x_value_path(context, item));
        }
        size_t size = strlen(item->text);
        const char *label =
            s2x_format(context, "%s%s", item->text, size && item->text[size - 1] != '/' ? "/" : "");
        search_root root = {keep_string(context, s2x_format(context, "%s/", real)),
                            keep_string(context, real), keep_string(context, label)};
        S2X_PUSH(context, roots) = root;
    }
    library->roots = s2x_keep_bytes(context, roots.items, roots.count * sizeof *roots.items);
    library->root_count = roots.count;
    library->imports = s2x_option_items(context, "template-imports");
    return S2X_OK;
}

/* ---- Reading. Each function returns NULL, or why it could not. ------------------------------ */

static const char *read_bytes(s2x_context *context, const char *path, s2x_text *bytes) {
    struct stat status;
    if (stat(path, &status)) {
        return strerror(errno);
    }
    if (status.st_size > LARGEST_INCLUDE) {
        return "it is larger than the limit of 256 MiB";
    }
    char *data = S2X_SCRATCH(context, char, status.st_size + 1);
    FILE *file = fopen(path, "re");
    if (!file) {
        return strerror(errno);
    }
    *bytes = (s2x_text){data, fread(data, 1, (size_t)status.st_size, file)};
    (void)fclose(file);
    return bytes->size == (size_t)status.st_size ? NULL : "only a part of it could be read";
}

static const char *read_encoded(s2x_context *context, const char *path, const s2x_value *given,
                                s2x_text *text) {
    const char *encoding = NULL;
    if (s2x_find_encoding(context, given, &encoding)) {
        return "its encoding is unknown";
    }
    if (!encoding) {
        return context->host->read_text(context, path, text);
    }
    s2x_text bytes = {"", 0};
    const char *problem = read_bytes(context, path, &bytes);
    return problem ? problem : s2x_decode_whole(context, encoding, bytes, text);
}

/* ---- One file's documents ------------------------------------------------------------------- */

void documents_start(s2x_context *context, const template_library *library,
                     document_set *documents) {
    const s2x_file *file = context->file;
    const s2x_input *input = file->task->input;
    *documents = (document_set){context, library, .input = {.label = input ? input->prefix : ""}};
    if (input && strcmp(input->location, "-") != 0) {
        documents->input.folder = input->is_folder ? s2x_format(context, "%s/", input->location)
                                                   : folder_of(context, input->location);
        documents->input.real = real_path(context, documents->input.folder);
    }
    s2x_text prefix = s2x_text_from(documents->input.label);
    bool has_prefix = s2x_text_starts_with(s2x_text_from(file->path), prefix);
    S2X_PUSH(context, documents->all) = (template_document){
        NULL, &documents->input, file->path + (has_prefix ? prefix.size : 0), file->text};
}

static int add_document(document_set *documents, const search_root *root, const char *path,
                        const char *label, s2x_text text) {
    s2x_context *context = documents->context;
    if (documents->all.count == MOST_DOCUMENTS) {
        documents->problem = "it includes over 2,000 files";
        return NO_DOCUMENT;
    }
    const s2x_document *added = context->host->add_document(context, label, text);
    int *number = S2X_SCRATCH(context, int, 1);
    *number = (int)documents->all.count;
    *s2x_map_slot(context, &documents->by_label, s2x_text_from(label)) = number;
    S2X_PUSH(context, documents->all) = (template_document){added, root, path, added->text};
    return *number;
}

/* The input's file with this path, or NULL. */
static const s2x_file *find_file(const s2x_run *run, const char *path) {
    uint32_t low = 0;
    for (uint32_t high = run->file_count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (strcmp(run->files[middle]->path, path) < 0) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low < run->file_count && !strcmp(run->files[low]->path, path) ? run->files[low] : NULL;
}

/* SQL that a program passed in has no folder, but may include the other sources passed with it. */
static const s2x_text *find_in_memory(const s2x_run *run, const char *path) {
    const s2x_file *found = find_file(run, path);
    return found && !found->task->location ? &found->task->text : NULL;
}

/* A link may lead from one root to another, and nowhere else. */
static bool is_allowed(const document_set *documents, const search_root *root, const char *real) {
    bool allowed = holds(root, real) || holds(&documents->input, real);
    for (uint32_t index = 0; index < documents->library->root_count; index++) {
        allowed |= holds(&documents->library->roots[index], real);
    }
    return allowed;
}

/* The input's own name for a file that `template-path` also reaches. */
static const char *label_of(const document_set *documents, const search_root *root,
                            const char *path, const char *real) {
    const search_root *input = &documents->input;
    if (root != input && real && holds(input, real)) {
        root = input;
        path = real + strlen(input->real);
        path += *path == '/';
    }
    return s2x_format(documents->context, "%s%s", root->label, path);
}

/* An included file is decoded as it would be if it ran: in its task's encoding, or the option's. */
static int read_document(document_set *documents, const search_root *root, const char *path,
                         const char *real) {
    s2x_context *context = documents->context;
    const char *label = label_of(documents, root, path, real);
    const s2x_file *file = find_file(context->run, label);
    const s2x_value *encoding = file && file->task->encoding
                                    ? file->task->encoding
                                    : context->host->option(context, "encoding");
    s2x_text text = {0};
    const char *problem = read_encoded(context, real, encoding, &text);
    if (problem) {
        documents->problem = s2x_format(context, "%s cannot be read: %s", label, problem);
        return NO_DOCUMENT;
    }
    return add_document(documents, root, path, label, text);
}

static int find_under(document_set *documents, const search_root *root, const char *folder,
                      const char *name) {
    s2x_context *context = documents->context;
    const char *path = join_inside(context, folder, name);
    if (!path) {
        return NO_DOCUMENT;
    }
    const char *real =
        root->folder ? real_path(context, s2x_format(context, "%s%s", root->folder, path)) : NULL;
    const s2x_text *held = root->folder ? NULL : find_in_memory(context->run, path);
    if (!held && (!real || !has_type(real, S_IFREG) || !is_allowed(documents, root, real))) {
        return NO_DOCUMENT;
    }
    const char *label = label_of(documents, root, path, real);
    const int *known = s2x_map_get(&documents->by_label, s2x_text_from(label));
    if (known || !strcmp(label, context->file->path)) {
        return known ? *known : 0;
    }
    return held ? add_document(documents, root, path, label, *held)
                : read_document(documents, root, path, real);
}

int documents_find(document_set *documents, uint32_t from, const char *name) {
    s2x_context *context = documents->context;
    const template_library *library = documents->library;
    const search_root *input = &documents->input;
    template_document includer = documents->all.items[from];
    int found =
        find_under(documents, input, folder_of(context, documents->all.items[0].path), name);
    found = found < 0 ? find_under(documents, input, "", name) : found;
    for (uint32_t index = 0; found < 0 && index < library->root_count; index++) {
        found = find_under(documents, &library->roots[index], "", name);
    }
    if (found < 0 && from) {
        found = find_under(documents, includer.root, folder_of(context, includer.path), name);
    }
    return found;
}

int documents_find_import(document_set *documents, const s2x_value *item) {
    s2x_context *context = documents->context;
    int found = documents_find(documents, 0, item->text);
    const char *real = found < 0 ? real_path(context, s2x_value_path(context, item)) : NULL;
    if (!real) {
        return found;
    }
    /* The user named only this file, so its root has no `real`: its folder stays closed to
     * includes. */
    const char *name = strrchr(real, '/') + 1;
    search_root *root = S2X_SCRATCH(context, search_root, 1);
    *root = (search_root){folder_of(context, real), NULL, folder_of(context, item->text)};
    return has_type(real, S_IFREG) ? read_document(documents, root, name, real) : NO_DOCUMENT;
}
