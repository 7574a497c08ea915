/* The condition that limits a comparison to recent partitions, or that a table demands. */
#include "compare/comparison.h"

typedef enum partition_kind {
    PARTITION_NONE,
    PARTITION_DATE,
    PARTITION_TIME,
    PARTITION_RANGE
} partition_kind;

typedef struct partition_facts {
    partition_kind kind;
    s2x_text column; /* as SQL */
    bool filter_required;
} partition_facts;

/* day  |  DATE(at)  |  TIMESTAMP_TRUNC(at, HOUR)  |  RANGE_BUCKET(id, ...) */
static void read_expression(s2x_context *context, s2x_text expression, partition_facts *found) {
    s2x_text text = s2x_keep(context, expression);
    s2x_tokens tokens = s2x_lex_text(context, text, false);
    if (!tokens.count) {
        return;
    }
    s2x_text first = s2x_token_text(text, &tokens.items[0]);
    if (tokens.count < 3) {
        found->column = first;
        found->kind = s2x_text_is(first, "_PARTITIONTIME") ? PARTITION_TIME : PARTITION_DATE;
    } else {
        found->column = s2x_token_text(text, &tokens.items[2]);
        found->kind = s2x_text_is(first, "RANGE_BUCKET") ? PARTITION_RANGE : PARTITION_TIME;
    }
}

static bool demands_filter(s2x_text option, s2x_text value) {
    return s2x_text_is(option, "require_partition_filter") &&
           !s2x_text_is(s2x_text_trim(value), "false");
}

/* A destination's partitioning is a setting, and that of DDL or an export is in the catalogue. */
static partition_facts find_partitioning(s2x_context *context, const table_comparison *plan) {
    partition_facts found = {0};
    for (const s2x_property *fact = plan->facts->properties; fact; fact = fact->next) {
        if (fact->key == S2X_PROPERTY_PARTITION_BY) {
            read_expression(context, fact->value, &found);
        }
        found.filter_required |=
            fact->key == S2X_PROPERTY_OPTION && demands_filter(fact->name, fact->value);
    }
    for (const s2x_setting *setting = plan->table->owner->settings; setting;
         setting = setting->next) {
        if (setting->key == S2X_SETTING_PARTITION_BY) {
            read_expression(context, setting->value, &found);
        }
        found.filter_required |=
            setting->key == S2X_SETTING_OPTION && demands_filter(setting->name, setting->value);
    }
    return found;
}

static void append_recent(s2x_buffer *out, partition_facts by, s2x_text days) {
    s2x_append_format(out, by.kind == PARTITION_DATE ? "%.*s" : "DATE(%.*s)",
                      S2X_TEXT_ARGUMENTS(by.column));
    s2x_append_format(out, " >= DATE_SUB(CURRENT_DATE(), INTERVAL %.*s DAY)",
                      S2X_TEXT_ARGUMENTS(days));
}

/* It names only the partitioning column, as BigQuery demands, and lets every row through. */
static void append_all_partitions(s2x_buffer *out, partition_facts by) {
    s2x_append_format(out, "(%.*s >= %s OR %.*s IS NULL)", S2X_TEXT_ARGUMENTS(by.column),
                      by.kind == PARTITION_RANGE ? "-9223372036854775808" : "'0001-01-01'",
                      S2X_TEXT_ARGUMENTS(by.column));
}

s2x_text comparison_filter(s2x_context *context, const table_comparison *plan) {
    partition_facts by = find_partitioning(context, plan);
    bool has_dates = by.kind == PARTITION_DATE || by.kind == PARTITION_TIME;
    s2x_buffer filter = {.context = context};
    if (plan->recent_days.size && has_dates) {
        append_recent(&filter, by, plan->recent_days);
    } else if (by.filter_required && by.kind != PARTITION_NONE) {
        append_all_partitions(&filter, by);
    }
    if (plan->recent_days.size && !has_dates && !plan->where.size) {
        s2x_warn(context, "COMPARED_IN_FULL", s2x_at_action(plan->table->owner),
                 "%s is not known to be partitioned by date, so all its rows are compared",
                 s2x_name_string(context, &plan->table->name));
    }
    if (plan->where.size) {
        /* The line end closes any comment that the condition ends in. */
        s2x_append_format(&filter, "%s(%.*s\n        )", filter.size ? " AND " : "",
                          S2X_TEXT_ARGUMENTS(plan->where));
    }
    return s2x_buffer_text(&filter);
}
