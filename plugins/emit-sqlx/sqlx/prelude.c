/* What an action runs ahead of its body, besides its own setup: the setup that it borrows, and the
 * DELETE with which an incremental makes room for its rows. */
#include "sqlx/hazards.h"
#include "sqlx/javascript.h"
#include "sqlx/page.h"

static void end_statement(sqlx_page *page, s2x_text sql) {
    s2x_append(&page->out, last_line_has_dashes(sql) ? "\n;" : ";");
}

void write_borrowed(sqlx_page *page) {
    const s2x_action *action = page->action;
    for (uint32_t index = 0; index < action->rework->borrowed_count; index++) {
        write_setup_statement(page, action->rework->borrowed[index]);
        end_statement(page, s2x_file_slice(action->file, action->rework->borrowed[index]->span));
        s2x_append_byte(&page->out, '\n');
    }
}

bool has_clearing(const s2x_action *action) {
    return action->type == S2X_ACTION_INCREMENTAL &&
           (!s2x_span_empty(action->rework->clearing) ||
            s2x_find_setting(action->settings, S2X_SETTING_DELETE_WHERE));
}

/* Line ends become LF, except in a string, whose value they are part of. `token` is the first token
 * that may reach into the piece. */
static void write_text_piece(sqlx_page *page, const s2x_piece *piece, const s2x_token **token) {
    for (uint32_t index = 0; index < piece->text.size; index++) {
        uint32_t offset = piece->span.start + index;
        while ((*token)->kind != S2X_TOKEN_END && (*token)->end <= offset) {
            ++*token;
        }
        const char *byte = &piece->text.data[index];
        bool in_string = (*token)->kind == S2X_TOKEN_STRING && (*token)->start <= offset;
        if (*byte != '\r' || in_string) {
            append_template_text(&page->out, (s2x_text){byte, 1});
        } else if (page->sql.text.data[offset + 1] != '\n') {
            s2x_append_byte(&page->out, '\n');
        }
    }
}

/* An alias may have backticks, which would end the literal. */
static void write_alias_piece(sqlx_page *page, const s2x_piece *alias) {
    size_t start = page->out.size;
    write_alias(page, alias->mention);
    if (!memmem(page->out.data + start, page->out.size - start, "${", 2)) {
        page->out.size = start;
        append_template_text(&page->out, alias->text);
    }
}

void write_template_source(sqlx_page *page, s2x_span span) {
    s2x_walk_sql(&page->sql, page->action, span);
    s2x_text sql = s2x_buffer_text(&page->sql.text);
    const s2x_token *token = s2x_lex_text(page->context, sql, false).items;
    for (const s2x_piece *piece = NULL; (piece = s2x_next_piece(&page->sql));) {
        if (piece->kind == S2X_PIECE_VARIABLE) {
            s2x_append(&page->out, "${");
            write_variable(page, piece);
            s2x_append_byte(&page->out, '}');
        } else if (piece->kind == S2X_PIECE_REFERENCE) {
            write_binding(page, piece->mention);
        } else if (piece->kind == S2X_PIECE_ALIAS) {
            write_alias_piece(page, piece);
        } else {
            write_text_piece(page, piece, &token);
        }
    }
}

void write_clearing(sqlx_page *page) {
    const s2x_action *action = page->action;
    s2x_append(&page->out, "${when(incremental(), `");
    if (s2x_span_empty(action->rework->clearing)) {
        s2x_append(&page->out, "DELETE FROM ${self()} WHERE ");
        s2x_walk_setting(&page->value, action,
                         s2x_find_setting(action->settings, S2X_SETTING_DELETE_WHERE));
        write_template_content(page);
        end_statement(page, s2x_buffer_text(&page->value.text));
    } else {
        write_template_source(page, action->rework->clearing);
        end_statement(page, s2x_file_slice(action->file, action->rework->clearing));
    }
    s2x_append(&page->out, "`)}\n");
}
