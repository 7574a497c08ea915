#include "hook.h"

#include <dlfcn.h>
#include <errno.h>
#include <ffi.h>
#include <stdlib.h>

enum { MOST_ARGUMENTS = 16 };

typedef enum c_type { C_STRING, C_INT, C_INT64, C_DOUBLE, C_BOOL } c_type;
static const char *const type_names[] = {"string", "int", "int64", "double", "bool", NULL};

typedef enum hook_field {
    FIELD_PATH,
    FIELD_LINE,
    FIELD_TYPE,
    FIELD_SQL,
    FIELD_TABLE,
    FIELD_PROJECT,
    FIELD_DATASET,
    FIELD_NAME,
    FIELD_NONE /* a constant */
} hook_field;
static const char *const field_names[] = {"path",    "line",    "type", "sql", "table",
                                          "project", "dataset", "name", NULL};

typedef union c_value {
    char *string;
    int integer;
    int64_t wide;
    double real;
    bool truth;
    ffi_sarg widened; /* libffi returns every integer that is narrower than a register like this */
} c_value;

/* ISO C has no cast from what dlsym returns to a pointer to a function. */
typedef union symbol {
    void *address;
    void (*function)(void);
    void (*release)(void *);
} symbol;

struct hook {
    hook *next;
    const s2x_value *name;
    void *library;
    symbol callee;
    symbol releaser; /* NULL when the library keeps its string */
    s2x_pattern utf8;
    ffi_cif signature;
    c_type returns;
    uint32_t count;
    hook_field fields[MOST_ARGUMENTS];
    c_value constants[MOST_ARGUMENTS];
    ffi_type *types[MOST_ARGUMENTS];
};

/* ---- Loading -------------------------------------------------------------------------------- */

static ffi_type *layout_of(c_type type) {
    ffi_type *const layouts[] = {[C_STRING] = &ffi_type_pointer,
                                 [C_INT] = &ffi_type_sint,
                                 [C_INT64] = &ffi_type_sint64,
                                 [C_DOUBLE] = &ffi_type_double,
                                 [C_BOOL] = &ffi_type_uint8};
    return layouts[type];
}

static c_value read_constant(form *sheet, const s2x_value *value, c_type type) {
    if (type == C_STRING) {
        return (c_value){.string =
                             s2x_keep_bytes(sheet->context, value->text, strlen(value->text) + 1)};
    }
    if (type == C_BOOL) {
        return (c_value){.truth = form_truth(sheet, value)};
    }
    char *end = NULL;
    errno = 0;
    c_value number = type == C_DOUBLE ? (c_value){.real = strtod(value->text, &end)}
                                      : (c_value){.wide = strtoll(value->text, &end, 10)};
    if (errno || end == value->text || *end || (type == C_INT && number.wide != (int)number.wide)) {
        form_reject(sheet, value, "'%s' is not a value of type %s", value->text, type_names[type]);
    }
    return type == C_INT ? (c_value){.integer = (int)number.wide} : number;
}

/* argument: FIELD | {TYPE: CONSTANT} */
static void read_argument(form *sheet, hook *callee, const s2x_value *argument) {
    const s2x_value *constant = argument->items;
    uint32_t index = callee->count++;
    if (argument->kind == S2X_VALUE_SCALAR) {
        callee->fields[index] = form_choose(sheet, argument, argument->text, "field", field_names);
        callee->types[index] = layout_of(callee->fields[index] == FIELD_LINE ? C_INT : C_STRING);
    } else if (constant && constant->key && !constant->next && constant->kind == S2X_VALUE_SCALAR) {
        c_type type = form_choose(sheet, constant, constant->key, "type", type_names);
        callee->fields[index] = FIELD_NONE;
        callee->constants[index] = read_constant(sheet, constant, type);
        callee->types[index] = layout_of(type);
    } else {
        form_reject(sheet, argument,
                    "an argument is a field, such as table, or a constant, such as {int: 3}");
    }
}

static void read_signature(form *sheet, hook *callee, hook_use use) {
    const s2x_value *returns = form_required_text(sheet, "returns");
    if (returns) {
        callee->returns = form_choose(sheet, returns, returns->text, "type", type_names);
    }
    if (use == HOOK_FOR_TRUTH && (callee->returns == C_STRING || callee->returns == C_DOUBLE)) {
        form_reject(sheet, returns, "a hook that says yes or no returns bool, int or int64");
    }
    const s2x_value *list = s2x_value_find(sheet->map, "arguments");
    for (const s2x_value *item = form_first(list); item; item = form_next(list, item)) {
        if (callee->count == MOST_ARGUMENTS) {
            form_reject(sheet, item, "a hook takes %d arguments at most", MOST_ARGUMENTS);
            return;
        }
        read_argument(sheet, callee, item);
    }
    if (!sheet->failed && ffi_prep_cif(&callee->signature, FFI_DEFAULT_ABI, callee->count,
                                       layout_of(callee->returns), callee->types) != FFI_OK) {
        form_reject(sheet, sheet->map, "libffi cannot make this call on this machine");
    }
}

/* A path is relative to its pipeline file. The system's loader searches for a bare name. */
static const char *locate_library(s2x_context *context, const s2x_value *library) {
    return strchr(library->text, '/') ? s2x_value_path(context, library) : library->text;
}

static symbol find_symbol(form *sheet, const hook *callee, const s2x_value *name) {
    symbol found = {.address = dlsym(callee->library, name->text)};
    if (!found.address) {
        form_reject(sheet, name, "%s has no symbol '%s'", form_text(sheet, "library")->text,
                    name->text);
    }
    return found;
}

static void read_releaser(form *sheet, hook *callee) {
    const s2x_value *name = form_text(sheet, "free");
    if (callee->returns != C_STRING) {
        if (name) {
            form_reject(sheet, name, "only a hook that returns a string has 'free'");
        }
    } else if (!name) {
        form_reject(sheet, sheet->map,
                    "a hook that returns a string needs 'free': 'none' if the library keeps the "
                    "string, 'free' if it is from malloc, or the library's own function");
    } else if (strcmp(name->text, "free") == 0) {
        callee->releaser.release = free;
    } else if (strcmp(name->text, "none") != 0) {
        callee->releaser = find_symbol(sheet, callee, name);
    }
}

static void open_library(form *sheet, hook *callee) {
    const s2x_value *library = form_required_text(sheet, "library");
    callee->name = form_required_text(sheet, "symbol");
    if (sheet->failed) {
        return;
    }
    callee->library = dlopen(locate_library(sheet->context, library), RTLD_NOW | RTLD_LOCAL);
    if (!callee->library) {
        form_reject(sheet, library, "cannot load the library: %s%s", dlerror(),
                    strchr(library->text, '/') ? "" : "; start with ./ for one beside this file");
        return;
    }
    callee->callee = find_symbol(sheet, callee, callee->name);
    read_releaser(sheet, callee);
}

hook *hook_load(form *outer, const s2x_value *declaration, hook_use use, hook **all) {
    static const char *const keys[] = {"library", "symbol", "returns", "arguments", "free", NULL};
    if (outer->failed) {
        return NULL;
    }
    hook *callee = S2X_NEW(outer->context, hook, 1);
    callee->next = *all;
    *all = callee;
    callee->utf8 = s2x_pattern_of(outer->context, ".*");
    form sheet = form_open(outer->context, declaration, "a hook", keys);
    read_signature(&sheet, callee, use);
    open_library(&sheet, callee);
    outer->failed = sheet.failed;
    return callee;
}

void hook_close_all(hook *all) {
    for (; all; all = all->next) {
        if (all->library) {
            dlclose(all->library);
        }
    }
}

/* ---- Calling -------------------------------------------------------------------------------- */

static s2x_text text_of_field(s2x_context *context, hook_field wanted, rule_subject subject) {
    const s2x_action *action = subject.action;
    s2x_name name = subject.table ? subject.table->name : (s2x_name){0};
    switch (wanted) {
    case FIELD_PATH:
        return s2x_text_from(action ? action->file->path : NULL);
    case FIELD_TYPE:
        return s2x_text_from(s2x_action_type_name(action ? action->type : S2X_ACTION_DECLARATION));
    case FIELD_SQL:
        return action
                   ? s2x_file_slice(action->file, (s2x_span){action->first->span.start,
                                                             s2x_main_statement(action)->span.end})
                   : (s2x_text){0};
    case FIELD_PROJECT:
        return name.project;
    case FIELD_DATASET:
        return name.dataset;
    case FIELD_NAME:
        return name.leaf;
    default:
        return s2x_text_from(s2x_name_string(context, &name));
    }
}

static c_value value_of_field(s2x_context *context, hook_field wanted, rule_subject subject) {
    if (wanted == FIELD_LINE) {
        return (c_value){.integer = subject.action ? (int)subject.action->first->line : 0};
    }
    s2x_buffer copy = {.context = context};
    s2x_append_text(&copy, text_of_field(context, wanted, subject));
    s2x_buffer_text(&copy);
    return (c_value){.string = copy.data};
}

static c_value call(s2x_context *context, hook *callee, rule_subject subject) {
    c_value values[MOST_ARGUMENTS];
    void *addresses[MOST_ARGUMENTS];
    for (uint32_t index = 0; index < callee->count; index++) {
        values[index] = callee->fields[index] == FIELD_NONE
                            ? callee->constants[index]
                            : value_of_field(context, callee->fields[index], subject);
        addresses[index] = &values[index];
    }
    c_value result = {.wide = 0};
    ffi_call(&callee->signature, callee->callee.function, &result, addresses);
    if (callee->returns == C_INT || callee->returns == C_BOOL) {
        return (c_value){.wide = result.widened};
    }
    return result;
}

bool hook_call_for_truth(s2x_context *context, hook *callee, rule_subject subject) {
    return call(context, callee, subject).wide != 0;
}

static const char *spell(s2x_context *context, c_type type, c_value value) {
    switch (type) {
    case C_STRING:
        return value.string;
    case C_DOUBLE:
        return s2x_format(context, "%.15g", value.real);
    case C_BOOL:
        return value.wide ? "true" : "false";
    default:
        return s2x_format(context, "%lld", (long long)value.wide);
    }
}

s2x_status hook_call_for_text(s2x_matcher *search, hook *callee, rule_subject subject,
                              s2x_text *result) {
    s2x_context *context = search->context;
    c_value value = call(context, callee, subject);
    *result = s2x_keep(context, s2x_text_from(spell(context, callee->returns, value)));
    if (callee->releaser.address && value.string) {
        callee->releaser.release(value.string);
    }
    if (!s2x_matcher_covers(search, &callee->utf8, *result)) {
        return s2x_reject(context, callee->name, "'%s' returned text that is not UTF-8",
                          callee->name->text);
    }
    return S2X_OK;
}
