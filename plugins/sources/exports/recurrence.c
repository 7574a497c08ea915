/* Transfers have App Engine's schedules, in UTC:
 *
 *     schedule:  interval | days [of months] [time]
 *     interval:  every [number] (hours | minutes) [synchronized | from time to time] [on weekdays]
 *     days:      (every | ordinals) (day | weekdays) | numbers
 *
 * Each is read into the sets of minutes, days and months in which it runs. */
#include "exports/recurrence.h"

#include <stdlib.h>
#include <time.h>

enum { HOUR = 60, DAY = 24 * HOUR, WEEK = 7 * DAY };
enum { ALL_WEEKDAYS = 0x7f, ALL_MONTHS = 0x1ffe, ALL_ORDINALS = 0x1f };

/* Bit n of a set stands for the number n, as cron counts. */
typedef struct recurrence {
    const char *rest; /* of the schedule */
    const char *one_run;
    uint64_t minutes[24]; /* for each hour */
    uint64_t days;        /* of the month; none means all */
    uint64_t weekdays;
    uint64_t months;
    bool start_is_assumed;
} recurrence;

static const char *const weekday_names[] = {"sunday",   "monday", "tuesday",  "wednesday",
                                            "thursday", "friday", "saturday", NULL};
static const char *const month_names[] = {"january",  "february", "march",  "april",     "may",
                                          "june",     "july",     "august", "september", "october",
                                          "november", "december", NULL};
static const char *const ordinal_names[] = {"first", "second", "third", "fourth", "fifth", "1st",
                                            "2nd",   "3rd",    "4th",   "5th",    NULL};

static s2x_text peek(recurrence *read) {
    read->rest += strspn(read->rest, " \t,");
    return (s2x_text){read->rest, strcspn(read->rest, " \t,")};
}

static bool take(recurrence *read, const char *word) {
    s2x_text next = peek(read);
    bool matches = s2x_text_is(next, word);
    read->rest += matches ? next.size : 0;
    return matches;
}

/* A list of names, each in full or by its first three letters, as the set of their indexes. */
static uint64_t take_names(recurrence *read, const char *const *names) {
    uint64_t set = 0;
    for (size_t index = 0; names[index];) {
        const char *name = names[index];
        if (take(read, name) || take(read, (char[]){name[0], name[1], name[2], '\0'})) {
            set |= UINT64_C(1) << index;
            index = 0;
        } else {
            index++;
        }
    }
    return set;
}

static size_t count_digits(const char *text) {
    return strspn(text, "0123456789");
}

/* Zero if there is none. */
static uint32_t take_number(recurrence *read, uint32_t largest) {
    s2x_text next = peek(read);
    unsigned long number = count_digits(next.data) == next.size ? strtoul(next.data, NULL, 10) : 0;
    if (!number || number > largest) {
        return 0;
    }
    read->rest += next.size;
    return (uint32_t)number;
}

/* 06:30, as the minute of the day. */
static bool take_time(recurrence *read, uint32_t *minute) {
    struct tm time = {0};
    s2x_text next = peek(read);
    if (strptime(next.data, "%H:%M", &time) != next.data + next.size) {
        return false;
    }
    read->rest += next.size;
    *minute = (uint32_t)(time.tm_hour * HOUR + time.tm_min);
    return true;
}

static void add_minute(recurrence *read, uint32_t minute) {
    read->minutes[minute % DAY / HOUR] |= UINT64_C(1) << (minute % HOUR);
}

/* The minute of the week, from Sunday's midnight in UTC, in which `one_run` falls. */
static bool find_start(const char *one_run, uint32_t *minute) {
    struct tm time = {0};
    struct tm zone = {0};
    const char *rest = strptime(one_run, "%Y-%m-%dT%H:%M:%S", &time);
    if (!rest || !strptime(rest + strspn(rest, ".0123456789"), "%z", &zone)) {
        return false;
    }
    time_t instant = timegm(&time) - zone.tm_gmtoff;
    gmtime_r(&instant, &time);
    *minute = (uint32_t)(time.tm_wday * DAY + time.tm_hour * HOUR + time.tm_min);
    return true;
}

/* from 09:00 to 17:00 */
static bool read_window(recurrence *read, uint32_t period) {
    uint32_t first = 0;
    uint32_t last = 0;
    if (!take_time(read, &first) || !take(read, "to") || !take_time(read, &last)) {
        return false;
    }
    for (uint32_t minute = first; minute <= last + (last < first ? DAY : 0); minute += period) {
        add_minute(read, minute);
    }
    /* On which weekday does the part after midnight run? */
    return first <= last || !peek(read).size;
}

/* Cron starts anew each day, so the period must divide a day, or be one week. */
static bool read_endless(recurrence *read, uint32_t period) {
    uint32_t start = 0;
    if (!take(read, "synchronized")) {
        read->start_is_assumed = !find_start(read->one_run, &start);
    }
    for (uint32_t minute = 0; minute < DAY; minute += period) {
        add_minute(read, start + minute);
    }
    if (period == WEEK) {
        read->weekdays = UINT64_C(1) << (start / DAY);
        return !peek(read).size;
    }
    return DAY % period == 0;
}

static bool read_interval(recurrence *read, uint32_t period) {
    if (!(take(read, "from") ? read_window(read, period) : read_endless(read, period))) {
        return false;
    }
    read->weekdays = take(read, "on") ? take_names(read, weekday_names) : read->weekdays;
    return true;
}

/* [of months] [time] */
static bool read_months_and_time(recurrence *read) {
    enum { FIRST_OF_QUARTERS = 1 << 1 | 1 << 4 | 1 << 7 | 1 << 10 };
    if (take(read, "of") && !take(read, "month")) {
        read->months =
            take(read, "quarter") ? FIRST_OF_QUARTERS : take_names(read, month_names) << 1;
    }
    uint32_t minute = 0;
    bool is_sound = !peek(read).size || take_time(read, &minute);
    add_minute(read, minute);
    return is_sound;
}

static bool read_weekdays(recurrence *read) {
    read->weekdays = take(read, "day") ? ALL_WEEKDAYS : take_names(read, weekday_names);
    return read_months_and_time(read);
}

static bool read_schedule(recurrence *read) {
    if (take(read, "every")) {
        uint32_t count = take_number(read, WEEK);
        if (take(read, "hours") || take(read, "hour")) {
            return read_interval(read, (count ? count : 1) * HOUR);
        }
        if (take(read, "minutes") || take(read, "mins") || take(read, "minute")) {
            return read_interval(read, count ? count : 1);
        }
        return !count && read_weekdays(read);
    }
    /* Cron takes a day of the month and a weekday as either, so it has no "first monday". */
    uint64_t ordinals = take_names(read, ordinal_names);
    if (ordinals) {
        return ((ordinals | ordinals >> 5) & ALL_ORDINALS) == ALL_ORDINALS && read_weekdays(read);
    }
    for (uint32_t day = 0; (day = take_number(read, 31));) {
        read->days |= UINT64_C(1) << day;
    }
    return read->days && read_months_and_time(read);
}

/* One field of cron, for a set of the numbers from `first` to `last`. */
static void append_field(s2x_buffer *out, uint64_t set, uint32_t first, uint32_t last) {
    s2x_append(out, out->size ? " " : "");
    for (uint32_t step = 1; step <= (first ? 1 : (last + 1) / 2); step++) {
        uint64_t stepped = 0;
        for (uint32_t number = first; number <= last; number += step) {
            stepped |= UINT64_C(1) << number;
        }
        if (set == stepped && (last + 1 - first) % step == 0) {
            s2x_append_format(out, step == 1 ? "*" : "*/%u", step);
            return;
        }
    }
    const char *comma = "";
    for (uint32_t number = first; number <= last; number++) {
        if (set >> number & 1) {
            s2x_append_format(out, "%s%u", comma, number);
            comma = ",";
        }
    }
}

cron_schedule recurrence_to_cron(s2x_context *context, const char *schedule, const char *one_run) {
    recurrence read = {schedule, one_run, .weekdays = ALL_WEEKDAYS, .months = ALL_MONTHS};
    if (!read_schedule(&read) || peek(&read).size || !read.weekdays || !read.months) {
        return (cron_schedule){0};
    }
    uint64_t minutes = 0;
    uint64_t hours = 0;
    for (uint32_t hour = 0; hour < S2X_COUNT(read.minutes); hour++) {
        if (read.minutes[hour] && minutes && read.minutes[hour] != minutes) {
            return (cron_schedule){0}; /* cron has the same minutes in each of its hours */
        }
        minutes |= read.minutes[hour];
        hours |= (uint64_t)(read.minutes[hour] != 0) << hour;
    }
    s2x_buffer out = {.context = context};
    append_field(&out, minutes, 0, 59);
    append_field(&out, hours, 0, 23);
    append_field(&out, read.days ? read.days : UINT32_MAX - 1, 1, 31);
    append_field(&out, read.months, 1, 12);
    append_field(&out, read.weekdays, 0, 6);
    return (cron_schedule){s2x_buffer_text(&out).data, read.start_is_assumed};
}
