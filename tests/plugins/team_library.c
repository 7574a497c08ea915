/* A library such as a team might have, for hooks to call. It knows nothing of sql2sqlx. */
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#pragma GCC visibility push(default)
const char *owner_of(const char *dataset);
char *describe(const char *text, int number, int64_t wide, double real, bool truth);
void release_loudly(char *text);
bool holds(const char *text, const char *part);
int negate(int number);
int64_t double_up(int64_t number);
double halve(double number);
const char *latin_1(void);
#pragma GCC visibility pop

const char *owner_of(const char *dataset) {
    return strcmp(dataset, "sales") == 0 ? "team-sales" : NULL;
}

char *describe(const char *text, int number, int64_t wide, double real, bool truth) {
    char *result = NULL;
    int size = asprintf(&result, "%s|%d|%lld|%.2f|%d", text, number, (long long)wide, real, truth);
    return size < 0 ? NULL : result;
}

void release_loudly(char *text) {
    fprintf(stderr, "released %s\n", text);
    free(text);
}

bool holds(const char *text, const char *part) {
    return strstr(text, part) != NULL;
}

int negate(int number) {
    return -number;
}

int64_t double_up(int64_t number) {
    return 2 * number;
}

double halve(double number) {
    return number / 2;
}

const char *latin_1(void) {
    return "caf\xe9";
}
