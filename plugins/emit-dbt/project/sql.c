/* An action's SQL as a Jinja template that renders back to that SQL. */
#include "project/page.h"

static const char *default_part(uint32_t part) {
    return part == S2X_PART_PROJECT ? "target.project" : "target.schema";
}

void write_name_part(dbt_page *page, const s2x_mention *mention, uint32_t part) {
    s2x_walk_name(&page->value, mention, part);
    if (page->value.text.size || part == S2X_PART_LEAF) {
        write_expression(page);
    } else {
        write_code(page, default_part(part));
    }
}

/* A name in full, for where no ref() or source() can stand. `moves` adds the suffix of a trial. */
static void write_path(dbt_page *page, const s2x_mention *mention, bool moves) {
    write_code(page, "`");
    s2x_walk_name(&page->value, mention, S2X_PART_PROJECT);
    write_template(page);
    write_code(page, page->value.text.size ? "." : "");
    s2x_walk_name(&page->value, mention, S2X_PART_DATASET);
    write_template(page);
    write_code(page, page->value.text.size ? "" : "{{ target.schema }}");
    write_code(page, moves ? "{{ " SUFFIX_EXPRESSION " }}." : ".");
    s2x_walk_name(&page->value, mention, S2X_PART_LEAF);
    write_template(page);
    write_code(page, "`");
}

void write_ref(dbt_page *page, const s2x_action *model) {
    if (resource_of(model) == DBT_SOURCE) {
        source_name name = page->project->sources[model->index];
        s2x_append_format(&page->out, "{{ source(\"%s\", \"%s\") }}", name.source, name.table);
    } else {
        s2x_append_format(&page->out, "{{ ref(\"%s\") }}", model->name);
    }
}

static void write_owner(dbt_page *page, const s2x_mention *mention) {
    const s2x_action *owner = mention->object->owner;
    bool is_source = resource_of(owner) == DBT_SOURCE;
    bool has_ref =
        is_source || (is_enabled_model(owner) && (mention->binding == S2X_BINDING_REFERENCE ||
                                                  resource_of(page->action) == DBT_MACRO));
    if (!page->in_header && owner == page->action && resource_of(owner) == DBT_MODEL) {
        write_code(page, "{{ this }}");
    } else if (!page->in_header && has_ref) {
        write_ref(page, owner);
    } else {
        write_path(page, owner->target, !is_source);
    }
}

/* `{{ env }}.orders` is the model `prod.orders` only while `env` is `prod`. */
static void write_reference(dbt_page *page, const s2x_mention *mention) {
    if (!mention->coinciding_parts) {
        write_owner(page, mention);
        return;
    }
    const char *lead = "{% if ";
    for (uint32_t part = 0; part < S2X_PART_COUNT; part++) {
        if (mention->coinciding_parts & (1U << part)) {
            write_code(page, lead);
            write_name_part(page, mention, part);
            write_code(page, " == ");
            write_name_part(page, mention->object->owner->target, part);
            lead = " and ";
        }
    }
    write_code(page, " %}");
    write_owner(page, mention);
    write_code(page, "{% else %}");
    write_path(page, mention, false);
    write_code(page, "{% endif %}");
}

/* A CR in a string is part of its value. Elsewhere it is a line end, and becomes LF. `token` is the
 * first that may reach into the piece. */
static void write_lines(dbt_page *page, const s2x_piece *piece, const s2x_token **token) {
    s2x_text sql = s2x_buffer_text(&page->sql.text);
    uint32_t copied = piece->span.start;
    for (uint32_t offset = copied; offset < piece->span.end; offset++) {
        while ((*token)->kind != S2X_TOKEN_END && (*token)->end <= offset) {
            ++*token;
        }
        bool in_string = (*token)->kind == S2X_TOKEN_STRING && (*token)->start <= offset;
        if (sql.data[offset] == '\r' && !in_string) {
            write_text(page, s2x_text_slice(sql, (s2x_span){copied, offset}));
            write_code(page, sql.data[offset + 1] == '\n' ? "" : "\n");
            copied = offset + 1;
        }
    }
    write_text(page, s2x_text_slice(sql, (s2x_span){copied, piece->span.end}));
}

void write_source(dbt_page *page, s2x_span span) {
    s2x_context *context = page->context;
    s2x_walk_sql(&page->sql, page->action, span);
    s2x_text sql = s2x_buffer_text(&page->sql.text);
    const s2x_token *token = NULL;
    if (s2x_text_has(sql, '\r')) {
        token = s2x_lex_text(context, sql, false).items;
    }
    for (const s2x_piece *piece = NULL; (piece = s2x_next_piece(&page->sql));) {
        if (piece->kind == S2X_PIECE_REFERENCE) {
            write_reference(page, piece->mention);
        } else if (piece->kind == S2X_PIECE_ALIAS) {
            write_code(page, " AS ");
            s2x_walk_alias(&page->value, piece->mention);
            write_template(page);
        } else if (token && piece->kind != S2X_PIECE_VARIABLE) {
            write_lines(page, piece, &token);
        } else {
            write_piece(page, piece);
        }
    }
}

void write_borrowed(dbt_page *page) {
    for (uint32_t index = 0; index < page->action->rework->borrowed_count; index++) {
        write_source(page, page->action->rework->borrowed[index]->span);
        write_code(page, ";\n");
    }
}
