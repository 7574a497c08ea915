#include "merge.h"

#include <git2.h>
#include <stdlib.h>
#include <string.h>

static git_merge_file_input input_of(s2x_text text) {
    return (git_merge_file_input){
        .version = GIT_MERGE_FILE_INPUT_VERSION, .ptr = text.data, .size = text.size};
}

/* This takes 10 ms, so it is done once, and the module stays loaded. */
__attribute__((constructor)) static void start_git(void) {
    git_libgit2_init();
}

static merge_outcome merge_with_git(const file_versions *versions, char **merged, size_t *size) {
    git_merge_file_input base = input_of(versions->base);
    git_merge_file_input edited = input_of(versions->edited);
    git_merge_file_input fresh = input_of(versions->fresh);
    git_merge_file_result result = {0};
    merge_outcome outcome = MERGE_CONFLICT;
    if (!git_merge_file(&result, &base, &edited, &fresh, NULL) && result.automergeable) {
        *size = result.len;
        *merged = malloc(result.len + 1);
        outcome = *merged ? MERGE_CLEAN : MERGE_OUT_OF_MEMORY;
    }
    if (outcome == MERGE_CLEAN && result.len) {
        memcpy(*merged, result.ptr, result.len);
    }
    git_merge_file_result_free(&result);
    return outcome;
}

merge_function *const sql2sqlx_merge = merge_with_git;
