#include "base/platform/library.h"

#include "base/error.h"

#include <string.h>

enum { MAX_FILE_NAMES = 2 };

/* The names of each library's file, in the order that they are tried. */
static const char *const file_names[GP_LIBRARY_WGL + 1][MAX_FILE_NAMES] = {
#if defined(_WIN32)
    [GP_LIBRARY_EGL] = {"libEGL.dll"},
    [GP_LIBRARY_OSMESA] = {"osmesa.dll"},
    [GP_LIBRARY_WGL] = {"opengl32.dll"}
#elif defined(__APPLE__)
    [GP_LIBRARY_EGL] = {"libEGL.1.dylib"}, [GP_LIBRARY_OSMESA] = {"libOSMesa.8.dylib"}
#else
    [GP_LIBRARY_EGL] = {"libEGL.so.1"},
    [GP_LIBRARY_GLX] = {"libGLX.so.0", "libGL.so.1"},
    [GP_LIBRARY_OSMESA] = {"libOSMesa.so.8", "libOSMesa.so.6"}
#endif
};

#if defined(_WIN32)
#define WIN32_LEAN_AND_MEAN
#include <windows.h>

/* The search takes in the program's folder and the system's. It leaves out the working folder,
 * which may be that of a downloaded model. */
static void *open_file(const char *name, bool only_if_loaded, glpick_error *error) {
    HMODULE module = NULL;
    if ((only_if_loaded || LoadLibraryExA(name, NULL, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS)) &&
        GetModuleHandleExA(GET_MODULE_HANDLE_EX_FLAG_PIN, name, &module))
        return module;
    gp_error_set(error, GLPICK_ERROR_UNSUPPORTED, "cannot load %s (Windows error %lu)", name,
                 GetLastError());
    return NULL;
}

static glpick_gl_proc find_function(void *file, const char *name) {
    return (glpick_gl_proc)GetProcAddress(file, name);
}

/* A pinned module's references are not counted. */
static void close_file(void *file) {
    (void)file;
}
#else
#include <dlfcn.h>

static void *open_file(const char *name, bool only_if_loaded, glpick_error *error) {
    void *file =
        dlopen(name, RTLD_LAZY | RTLD_LOCAL | RTLD_NODELETE | (only_if_loaded ? RTLD_NOLOAD : 0));
    if (!file) {
        const char *reason = dlerror();
        gp_error_set(error, GLPICK_ERROR_UNSUPPORTED, "%s", reason ? reason : name);
    }
    return file;
}

static glpick_gl_proc find_function(void *file, const char *name) {
    void *address = dlsym(file, name);
    glpick_gl_proc function;
    memcpy(&function, &address, sizeof function);
    return function;
}

static void close_file(void *file) {
    (void)dlclose(file);
}
#endif

bool gp_library_is_possible(gp_library library) {
    return file_names[library][0] != NULL;
}

glpick_status gp_library_bind(gp_library library, bool only_if_loaded, const gp_symbol *symbols,
                              size_t symbol_count, glpick_error *error) {
    const char *const *names = file_names[library];
    void *file = NULL;
    size_t tried = 0;
    for (; !file && tried < MAX_FILE_NAMES && names[tried]; tried++)
        file = open_file(names[tried], only_if_loaded, tried == 0 ? error : NULL);
    if (!file)
        return GLPICK_ERROR_UNSUPPORTED;
    glpick_status status = GLPICK_OK;
    for (size_t i = 0; i < symbol_count && status == GLPICK_OK; i++) {
        const glpick_gl_proc function = find_function(file, symbols[i].name);
        memcpy(symbols[i].pointer, &function, sizeof function);
        if (!function)
            status = GP_FAIL(error, GLPICK_ERROR_UNSUPPORTED, "%s has no %s", names[tried - 1],
                             symbols[i].name);
    }
    close_file(file);
    return status;
}

glpick_gl_proc gp_library_function(gp_library library, const char *name) {
    glpick_gl_proc function = NULL;
    (void)gp_library_bind(library, true, &(gp_symbol){name, &function}, 1, NULL);
    return function;
}

#if defined(__SANITIZE_ADDRESS__) && !defined(_WIN32)
#define HAS_LEAK_CHECKER 1
#elif defined(__has_feature) && !defined(_WIN32)
#define HAS_LEAK_CHECKER __has_feature(address_sanitizer)
#else
#define HAS_LEAK_CHECKER 0
#endif

#if HAS_LEAK_CHECKER
#include <sanitizer/lsan_interface.h>

void gp_library_ignore_leaks(bool on) {
    (on ? __lsan_disable : __lsan_enable)();
}
#else
void gp_library_ignore_leaks(bool on) {
    (void)on;
}
#endif
