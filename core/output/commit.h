/* The steps by which a run's outputs join what an output folder already holds. No step changes the
 * folder: each stages files and lists what is to go, and commit.c then does it all by renames. */
#ifndef CORE_OUTPUT_COMMIT_H
#define CORE_OUTPUT_COMMIT_H

#include "merge/merge.h"
#include "output/manifest.h"

/* What follows a file's name in those of its copy, and of the new text in a conflict. */
#define COPY_SUFFIX ".bak"
#define OFFER_SUFFIX ".new"

/* ---- folder.c. A path is relative to the output folder. */

/* What a regular file holds, in scratch memory; no data if there is none that can be read. */
s2x_text folder_read(s2x_context *context, const destination *target, const char *path);

bool folder_has(const destination *target, const char *path);

/* Stages a file for an existing folder, and gives its number in the stage. */
s2x_status folder_stage(s2x_context *context, destination *target, const char *path,
                        s2x_text content, uint32_t *number);
s2x_status folder_place(s2x_context *context, const destination *target, staged_file file);

/* Gives a folder that does not exist yet its staged outputs and its manifest, which may be empty.
 */
s2x_status folder_create(s2x_context *context, destination *target, s2x_text manifest_text);

/* Removes a file, and the folders that this leaves empty. */
s2x_status folder_remove(s2x_context *context, const destination *target, const char *path);

/* Where an output with flags goes, as a path from the working folder. */
const char *folder_flagged_path(s2x_context *context, const destination *target,
                                const output *item);

/* Writes a file at such a path at once, whole or not at all. */
s2x_status folder_replace(s2x_context *context, const destination *target, const output *item,
                          const char *path, s2x_text content);

/* ---- copies.c */

/* The first of path.bak, path.bak2 and so on that is free, or that holds `saved` already. `path` is
 * relative to the descriptor `folder`. */
const char *copy_path_for(s2x_context *context, int folder, const char *path, s2x_text saved);

void copy_report(s2x_context *context, const char *path, const char *copy_path);

/* Stages a copy of a file that is about to be replaced or removed, and says so. */
s2x_status copy_keep(s2x_context *context, destination *target, const char *path, s2x_text saved);

/* Does so for each file that the outputs replace and that no run could generate again. */
s2x_status copy_edited_files(s2x_context *context, destination *target, const manifest *old);

/* ---- pairing.c */

/* By output index, the entry of the file that the output is the new version of, or NULL. */
manifest_entry **pair_outputs(s2x_context *context, const destination *target, const manifest *old);

/* ---- update.c */

/* Where files wait while they move, so that a run after a kill still finds them. */
#define MOVING_FOLDER OWN_FILE_PREFIX "moving"

s2x_status update_outputs(s2x_context *context, destination *target, const manifest *old);

void update_report_conflict(s2x_context *context, destination *target, const char *path,
                            const char *why);

/* ---- lines.c */

/* The first line of `text` that holds `signature`, without its end; or no data. */
s2x_text find_signed_line(s2x_text text, const char *signature);

/* `text` with the signed line of `model` in place of its own; scratch. */
s2x_text with_signed_line_of(s2x_context *context, s2x_text text, s2x_text model,
                             const char *signature);

/* Sets `merged`, in scratch memory, or returns S2X_DECLINED on a conflict. */
s2x_status merge_lines(s2x_context *context, file_versions versions, const char *signature,
                       s2x_text *merged);

/* ---- scaffolds.c */

/* Writes an output that has flags, unless it is a scaffold that must stay. */
s2x_status put_flagged(s2x_context *context, destination *target, const manifest *old,
                       output *item);

/* ---- settings.c */

/* Merges a YAML file key by key. The result is scratch, and has no data if `edited` is no map. */
s2x_text merge_settings(s2x_context *context, const char *path, file_versions versions);

/* ---- leftovers.c */

/* Reports the generated files that this run does not yield, or lists them as obsolete. Adds to
 * `entries` those of the old manifest that still hold. */
void review_leftovers(s2x_context *context, destination *target, const manifest *old,
                      entry_list *entries);

#endif
