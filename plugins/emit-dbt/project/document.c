#include "project/document.h"

void yaml_file_start(yaml_file *file) {
    *file = (yaml_file){0};
    file->failed = !yaml_document_initialize(&file->document, NULL, NULL, NULL, 1, 1) ||
                   !yaml_document_add_mapping(&file->document, NULL, YAML_BLOCK_MAPPING_STYLE);
}

static int add_scalar(yaml_file *file, s2x_text text, bool quoted) {
    return yaml_document_add_scalar(
        &file->document, NULL, (const yaml_char_t *)(text.size ? text.data : ""), (int)text.size,
        quoted ? YAML_DOUBLE_QUOTED_SCALAR_STYLE : YAML_PLAIN_SCALAR_STYLE);
}

static int attach(yaml_file *file, int parent, const char *key, int node) {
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

int add_map(yaml_file *file, int parent, const char *key) {
    return attach(file, parent, key,
                  yaml_document_add_mapping(&file->document, NULL, YAML_BLOCK_MAPPING_STYLE));
}

int add_list(yaml_file *file, int parent, const char *key) {
    return attach(file, parent, key,
                  yaml_document_add_sequence(&file->document, NULL, YAML_BLOCK_SEQUENCE_STYLE));
}

int add_text(yaml_file *file, int parent, const char *key, s2x_text text) {
    return attach(file, parent, key, add_scalar(file, text, true));
}

int add_word(yaml_file *file, int parent, const char *key, const char *word) {
    return attach(file, parent, key, add_scalar(file, s2x_text_from(word), false));
}

/* NOLINTNEXTLINE(readability-non-const-parameter): libyaml fixes the signature */
static int append_output(void *buffer, unsigned char *bytes, size_t size) {
    s2x_append_text(buffer, (s2x_text){(char *)bytes, size});
    return 1;
}

s2x_status yaml_file_finish(s2x_context *context, yaml_file *file, const char *path,
                            uint32_t flags) {
    s2x_buffer out = {.context = context};
    yaml_emitter_t emitter;
    if (file->failed || !yaml_emitter_initialize(&emitter)) {
        yaml_document_delete(&file->document);
        return s2x_fail(context, "a value for %s is not UTF-8", path);
    }
    yaml_emitter_set_output(&emitter, append_output, &out);
    yaml_emitter_set_unicode(&emitter, 1);
    yaml_emitter_set_width(&emitter, -1);
    bool written = yaml_emitter_dump(&emitter, &file->document) && yaml_emitter_flush(&emitter);
    yaml_emitter_delete(&emitter);
    return written ? context->host->write(context, path, s2x_buffer_text(&out), NULL, flags)
                   : s2x_fail(context, "cannot write %s as YAML", path);
}
