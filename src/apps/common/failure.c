#include "common/failure.h"

#include <stdarg.h>
#include <stdio.h>

void failure_place(glpick_error *error, const char *format, ...) {
    if (!error)
        return;
    /* A very long place is cut short, so that the cause still fits. */
    char place[400];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(place, sizeof place, format, arguments);
    va_end(arguments);
    const glpick_error cause = *error;
    gp_error_set(error, cause.status, "%s: %s", place, cause.message);
}

bool scene_succeeded(glpick_scene *scene, glpick_status status, glpick_error *error) {
    return status >= 0 || FAIL(error, status, "%s", glpick_scene_error(scene));
}

bool picker_succeeded(const glpick_picker *picker, glpick_status status, glpick_error *error) {
    return status >= 0 || FAIL(error, status, "%s", glpick_picker_error(picker));
}
