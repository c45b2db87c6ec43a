/* What every part of glpick shares: version, errors, memory and growable structs.
 *
 * A struct whose first field is `struct_size` may gain fields in a later release. Initialise it
 * with GLPICK_SIZED and leave the rest zero: zero is the default. A `reserved` field is only
 * padding. Matrices are 16 numbers, column-major, as OpenGL has them. The library never prints
 * or exits. It aborts only in a debug build, if an assertion finds a fault of its own. */
#ifndef GLPICK_BASE_H
#define GLPICK_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define GLPICK_VERSION_MAJOR 1
#define GLPICK_VERSION_MINOR 1
#define GLPICK_VERSION_PATCH 0

/* Only the build of a DLL defines GLPICK_BUILDING_DLL. The libraries export no data, so a program
 * needs no dllimport, and uses the same header for the static libraries and the DLLs. */
#if defined(_WIN32) && defined(GLPICK_BUILDING_DLL)
#define GLPICK_API __declspec(dllexport)
#elif defined(__GNUC__) && !defined(_WIN32)
#define GLPICK_API __attribute__((visibility("default")))
#else
#define GLPICK_API
#endif

/* The first initialiser of a growable struct: `glpick_hit hit = {GLPICK_SIZED(glpick_hit)};` */
#if defined(__cplusplus) && __cplusplus < 202002L
#define GLPICK_SIZED(type) sizeof(type)
#else
#define GLPICK_SIZED(type) .struct_size = sizeof(type)
#endif

/* Leaving fields out is how these structs are meant to be filled, but in C++, -Wextra warns of each
 * one. The warning comes at your closing brace, so it can only be turned off for the rest of the
 * file. Default member initialisers would avoid it, but the structs would then stop being trivial,
 * which breaks programs that memset them or keep them in unions. Define GLPICK_KEEP_WARNINGS to
 * leave the warning on. */
#if defined(__cplusplus) && (defined(__GNUC__) || defined(__clang__)) &&                           \
    !defined(GLPICK_KEEP_WARNINGS)
#pragma GCC diagnostic ignored "-Wmissing-field-initializers"
#endif

/* In place of a number that does not apply: no tag, no vertex, no primitive. */
#define GLPICK_NONE UINT32_MAX

#ifdef __cplusplus
extern "C" {
#endif

/* Failures are negative. A call that fails leaves its scene or selection as it was. */
typedef enum glpick_status {
    GLPICK_OK = 0,                 /* done; a miss too */
    GLPICK_PENDING = 1,            /* an asynchronous pick has no answer yet */
    GLPICK_ERROR_ARGUMENT = -1,    /* a value that the contract rules out */
    GLPICK_ERROR_MEMORY = -2,      /* an allocation failed */
    GLPICK_ERROR_LIMIT = -3,       /* past a documented limit, such as the number of IDs */
    GLPICK_ERROR_STALE = -4,       /* a removed object, or a result of a scene that has changed */
    GLPICK_ERROR_STATE = -5,       /* a call out of order, or host GL state that rules it out */
    GLPICK_ERROR_UNSUPPORTED = -6, /* the context, the driver or the file format cannot do it */
    GLPICK_ERROR_GL = -7,          /* the driver failed, or the context is lost */
    GLPICK_ERROR_IO = -8,          /* a file cannot be opened, read or written */
    GLPICK_ERROR_FORMAT = -9       /* a file is cut or corrupt */
} glpick_status;

/* Filled on failure by the calls that have no scene or picker to keep a message. It never grows,
 * needs no initialising, and may always be NULL. */
typedef struct glpick_error {
    glpick_status status;
    char message[1020];
} glpick_error;

/* One function for all memory, with realloc's contract: a NULL block allocates, and NULL is
 * returned on failure. A size of 0 frees. It is called on the threads that call glpick. A call that
 * starts threads of its own (see glpick_scene_desc) has them call it one at a time. */
typedef void *(*glpick_reallocate_fn)(void *context, void *block, size_t size);

/* The version of the library that is loaded, such as "1.1.0". */
GLPICK_API const char *glpick_version(void);

#ifdef __cplusplus
}
#endif
#endif
