/* Merging two sets of changes to a generated file, line by line. The line that signs a file names
 * its source and that source's line, so it changes often and means nothing. It is taken out of the
 * merge, or an edit right below it would be a conflict each time that the source moved down. */
#include "output/commit.h"
#include "run/run.h"

#include <dlfcn.h>
#include <stdlib.h>

s2x_text find_signed_line(s2x_text text, const char *signature) {
    const char *start =
        signature && text.size ? memmem(text.data, text.size, signature, strlen(signature)) : NULL;
    if (!start) {
        return (s2x_text){0};
    }
    const char *end = start;
    while (start > text.data && start[-1] != '\n') {
        start--;
    }
    while (end < text.data + text.size && *end != '\n' && *end != '\r') {
        end++;
    }
    return (s2x_text){start, (size_t)(end - start)};
}

s2x_text with_signed_line_of(s2x_context *context, s2x_text text, s2x_text model,
                             const char *signature) {
    s2x_text own = find_signed_line(text, signature);
    s2x_text wanted = find_signed_line(model, signature);
    if (!own.data || !wanted.data) {
        return text;
    }
    size_t start = (size_t)(own.data - text.data);
    s2x_buffer out = {.context = context};
    s2x_append_text(&out, (s2x_text){text.data, start});
    s2x_append_text(&out, wanted);
    s2x_append_text(&out, (s2x_text){own.data + own.size, text.size - start - own.size});
    return s2x_buffer_text(&out);
}

typedef struct merged_bytes {
    char *data; /* from malloc */
    size_t size;
    s2x_text *copy;
} merged_bytes;

static s2x_status copy_to_scratch(s2x_context *context, void *data) {
    const merged_bytes *bytes = data;
    s2x_buffer out = {.context = context};
    s2x_append_text(&out, (s2x_text){bytes->data, bytes->size});
    *bytes->copy = s2x_buffer_text(&out);
    return S2X_OK;
}

static s2x_status call_library(s2x_context *context, const file_versions *versions,
                               s2x_text *merged) {
    const char *path = path_join(context, result_of(context)->session->home, "merge.so");
    void *module = dlopen(path, RTLD_NOW | RTLD_LOCAL | RTLD_NODELETE);
    merge_function *const *merge = module ? dlsym(module, "sql2sqlx_merge") : NULL;
    if (!merge) {
        return fail(context, "cannot merge edits without libgit2: %s", dlerror());
    }
    merged_bytes bytes = {.copy = merged};
    merge_outcome outcome = (*merge)(versions, &bytes.data, &bytes.size);
    dlclose(module);
    if (outcome != MERGE_CLEAN) {
        return outcome == MERGE_CONFLICT ? S2X_DECLINED : fail(context, OUT_OF_MEMORY);
    }
    s2x_status status = actor_protect(context, copy_to_scratch, &bytes);
    free(bytes.data);
    return status;
}

s2x_status merge_lines(s2x_context *context, file_versions versions, const char *signature,
                       s2x_text *merged) {
    if (s2x_text_equal(find_signed_line(versions.base, signature),
                       find_signed_line(versions.edited, signature))) {
        versions.edited = with_signed_line_of(context, versions.edited, versions.fresh, signature);
    }
    versions.base = with_signed_line_of(context, versions.base, versions.fresh, signature);
    if (s2x_text_equal(versions.base, versions.fresh)) {
        *merged = versions.edited;
        return S2X_OK;
    }
    return call_library(context, &versions, merged);
}
