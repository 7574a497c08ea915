/* `#legacySQL` opens a file that is not GoogleSQL at all, so no stage can trust what it sees. This
 * runs before the lexer, which would refuse some of what that dialect allows. */
#include "stages.h"

static s2x_status detect(s2x_context *context) {
    s2x_file *file = context->file;
    s2x_text text = s2x_text_trim(file->text);
    if (!text.size || text.data[0] != '#') {
        return S2X_OK;
    }
    s2x_text comment = {text.data + 1, strcspn(text.data + 1, "\r\n")};
    if (s2x_text_is(s2x_text_trim(comment), "legacySQL")) {
        file->flags |= S2X_FILE_UNRENDERED;
        s2x_warn(context, "LEGACY_SQL", s2x_at(file, (uint32_t)(text.data - file->text.data)),
                 "the file is legacy SQL, so it is kept whole and disabled");
    }
    return S2X_OK;
}

static const s2x_code codes[] = {
    {.name = "LEGACY_SQL",
     .severity = S2X_SEVERITY_ERROR,
     .title = "legacy SQL",
     .meaning =
         "The file is in BigQuery's legacy dialect, and only GoogleSQL can be converted. It is "
         "kept whole as a disabled operation.",
     .example = "#legacySQL\nSELECT * FROM [project:sales.orders];",
     .remedy = "Rewrite it in GoogleSQL."},
    {0},
};

const s2x_stage legacy_sql_stage = {
    .name = "bigquery.legacy-sql",
    .summary = "Keeps a file that starts with #legacySQL whole and disabled",
    .kind = S2X_STAGE_PREPROCESSOR,
    .codes = codes,
    .run = detect,
};
