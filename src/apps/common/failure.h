/* How the apps report failure: a function returns false or NULL, and fills a glpick_error. */
#ifndef APP_FAILURE_H
#define APP_FAILURE_H

#include "base/error.h"

#include <glpick/pick.h>

/* Puts "PLACE: " before the message. `error` may be NULL. */
void failure_place(glpick_error *error, const char *format, ...) GP_PRINTF(2);

/* True if a call on the scene succeeded. Otherwise it copies the scene's message. */
bool scene_succeeded(glpick_scene *scene, glpick_status status, glpick_error *error);
/* The same for a call on a picker. */
bool picker_succeeded(const glpick_picker *picker, glpick_status status, glpick_error *error);

/* Each evaluates to false. They are macros so that static analysers can see that. */
#define FAIL(error, status, ...) (gp_error_set(error, status, __VA_ARGS__), false)
#define FAIL_ARGUMENT(error, ...) FAIL(error, GLPICK_ERROR_ARGUMENT, __VA_ARGS__)
#define FAIL_MEMORY(error) FAIL(error, GLPICK_ERROR_MEMORY, "out of memory")
#define FAIL_AT(error, ...) (failure_place(error, __VA_ARGS__), false)

#endif
