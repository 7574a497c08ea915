#include <sql2sqlx/kit/yaml.h>

#include <sql2sqlx/kit/buffer.h>
#include <sql2sqlx/kit/memory.h>
#include <sql2sqlx/kit/messages.h>
#include <sql2sqlx/kit/words.h>
#include <yaml.h>

struct s2x_yaml {
    s2x_context *context;
    yaml_document_t document;
    bool failed;
};

s2x_yaml *s2x_yaml_start(s2x_context *context) {
    s2x_yaml *file = S2X_SCRATCH(context, s2x_yaml, 1);
    file->context = context;
    file->failed = !yaml_document_initialize(&file->document, NULL, NULL, NULL, 1, 1) ||
                   !yaml_document_add_mapping(&file->document, NULL, YAML_BLOCK_MAPPING_STYLE);
    return file;
}

static int add_scalar(s2x_yaml *file, s2x_text text, bool quoted) {
    return yaml_document_add_scalar(
        &file->document, NULL, (const yaml_char_t *)(text.size ? text.data : ""), (int)text.size,
        quoted ? YAML_DOUBLE_QUOTED_SCALAR_STYLE : YAML_PLAIN_SCALAR_STYLE);
}

static int attach(s2x_yaml *file, int parent, const char *key, int node) {
    if (file->failed || !parent || !node) {
        file->failed = true;
    } else if (key) {
        int name = add_scalar(file, s2x_text_from(key), s2x_is_yaml_keyword(s2x_text_from(key)));
        file->failed =
            !name || !yaml_document_append_mapping_pair(&file->document, parent, name, node);
    } else {
        file->failed = !yaml_document_append_sequence_item(&file->document, parent, node);
    }
    return node;
}

int s2x_yaml_add_map(s2x_yaml *file, int parent, const char *key) {
    return attach(file, parent, key,
                  yaml_document_add_mapping(&file->document, NULL, YAML_BLOCK_MAPPING_STYLE));
}

int s2x_yaml_add_list(s2x_yaml *file, int parent, const char *key) {
    return attach(file, parent, key,
                  yaml_document_add_sequence(&file->document, NULL, YAML_BLOCK_SEQUENCE_STYLE));
}

int s2x_yaml_add_text(s2x_yaml *file, int parent, const char *key, s2x_text text) {
    return attach(file, parent, key, add_scalar(file, text, true));
}

int s2x_yaml_add_word(s2x_yaml *file, int parent, const char *key, const char *word) {
    return attach(file, parent, key, add_scalar(file, s2x_text_from(word), false));
}

/* NOLINTNEXTLINE(readability-non-const-parameter): libyaml fixes the signature */
static int append_output(void *buffer, unsigned char *bytes, size_t size) {
    s2x_append_text(buffer, (s2x_text){(char *)bytes, size});
    return 1;
}

s2x_text s2x_yaml_finish(s2x_yaml *file) {
    s2x_buffer out = {.context = file->context};
    yaml_emitter_t emitter;
    if (file->failed || !yaml_emitter_initialize(&emitter)) {
        yaml_document_delete(&file->document);
        return (s2x_text){0};
    }
    yaml_emitter_set_output(&emitter, append_output, &out);
    yaml_emitter_set_unicode(&emitter, 1);
    yaml_emitter_set_width(&emitter, -1);
    bool written = yaml_emitter_dump(&emitter, &file->document) && yaml_emitter_flush(&emitter);
    yaml_emitter_delete(&emitter);
    return written ? s2x_buffer_text(&out) : (s2x_text){0};
}

s2x_status s2x_yaml_write(s2x_yaml *file, const char *path, uint32_t flags) {
    s2x_context *context = file->context;
    s2x_text text = s2x_yaml_finish(file);
    return text.size ? context->host->write(context, path, text, NULL, flags)
                     : s2x_fail(context, "a value for %s is not UTF-8", path);
}
