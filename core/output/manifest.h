/* The manifest: what earlier runs wrote into an output folder. manifest.c shows the format. */
#ifndef CORE_OUTPUT_MANIFEST_H
#define CORE_OUTPUT_MANIFEST_H

#include "base/files.h"
#include "output/output.h"

#define MANIFEST_NAME OWN_FILE_PREFIX "manifest"

/* Hashes by which an action is known again when its file has another path. Zero is "none". */
typedef struct action_marks {
    uint64_t output;  /* the name of the object that it owns */
    uint64_t body;    /* its SQL */
    uint64_t effects; /* its kind, and the names that it changes */
} action_marks;

typedef struct manifest_entry {
    const char *path; /* first, for compare_strings. "../name" lies beside the folder */
    uint64_t hash;    /* of what was generated */
    action_marks marks;
    s2x_text text;    /* what was generated; no data if that is not known */
    s2x_text offered; /* the newer text that a conflict left beside the file; or no data */

    /* What this run has found out. */
    bool succeeded;   /* an output of this run is the file's new version */
    const char *from; /* where that file is on disk, if it is to move or people moved it */
    s2x_text saved;   /* and what it holds, if it is to move */
} manifest_entry;

typedef S2X_ARRAY(const manifest_entry *) entry_list;

typedef struct manifest {
    S2X_ARRAY(manifest_entry *) entries; /* in the file's order */
    s2x_map by_path;
    s2x_text text; /* no data if the folder has no manifest */
} manifest;

s2x_status manifest_read(s2x_context *context, const destination *target, manifest *old);

/* The host's `list_generated`. */
const char *const *manifest_list_paths(s2x_context *context, uint32_t *count);

/* Sorts the entries. The text is scratch. */
s2x_text manifest_format(s2x_context *context, entry_list entries);

static inline manifest_entry *manifest_find(const manifest *old, const char *path) {
    return s2x_map_get(&old->by_path, s2x_text_from(path));
}

/* The entry of an output as it is generated now; scratch. */
manifest_entry *manifest_describe(s2x_context *context, const output *item);

uint64_t manifest_hash(s2x_text content);

/* A file without the byte order mark and the CRLF that an editor or git may have given it. */
s2x_text without_editor_marks(s2x_context *context, s2x_text saved);

/* Whether a file on disk is still what the entry says was generated. `entry` may be NULL. */
bool manifest_is_unedited(s2x_context *context, const manifest_entry *entry, s2x_text saved);

#endif
