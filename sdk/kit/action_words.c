/* What outputs call an action, and where they say that it came from. */
#include <sql2sqlx/kit/words.h>

#include <sql2sqlx/kit/records.h>

void s2x_append_source_name(s2x_buffer *out, const s2x_file *file) {
    const char *slash = strrchr(file->path, '/');
    const char *name = slash ? slash + 1 : file->path;
    const char *dot = strrchr(name, '.');
    s2x_append_text(out,
                    (s2x_text){name, dot && dot != name ? (size_t)(dot - name) : strlen(name)});
    if (file->task->variant) {
        s2x_append_format(out, "_%s", file->task->variant);
    }
}

s2x_text s2x_describe_action(s2x_walk *walk, const s2x_action *action, bool lasting) {
    s2x_buffer out = {.context = walk->context};
    const s2x_mention *target = action->target;
    bool owns = s2x_action_owns(action);
    if (!owns && (!target || !target->name.leaf.size || (action->flags & S2X_ACTION_SCRIPT))) {
        s2x_append_source_name(&out, action->file);
        return s2x_buffer_text(&out);
    }
    if (lasting) {
        s2x_append_lasting_name(&out, walk, target, S2X_PART_LEAF);
    } else {
        s2x_append_text(&out, target->name.leaf);
    }
    s2x_append(&out, owns ? "" : "_");
    for (const char *letter = action->label; !owns && letter && s2x_is_word_part(*letter);
         letter++) {
        s2x_append_byte(&out, s2x_fold(*letter));
    }
    return s2x_buffer_text(&out);
}

void s2x_append_source_line(s2x_buffer *out, const s2x_action *action) {
    size_t start = out->size;
    s2x_append(out, action->file->path);
    for (size_t index = start; index < out->size; index++) {
        if ((unsigned char)out->data[index] < ' ') {
            out->data[index] = '?'; /* after a line end, the rest of the path would be SQL */
        }
    }
    s2x_append_byte(out, ':');
    s2x_append_number(out, action->first ? action->first->line : 1);
}

void s2x_append_provenance(s2x_buffer *out, const s2x_action *action) {
    s2x_append(out, "-- source: ");
    s2x_append_source_line(out, action);
    s2x_append(out, " (");
    s2x_append(out, action->label ? action->label : "STATEMENT");
    s2x_append(out, S2X_PROVENANCE_SIGNATURE);
    s2x_append(out, out->context->run->version);
    s2x_append_byte(out, ')');
}
