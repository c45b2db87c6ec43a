#include "python/contexts.h"

#include "base/platform/library.h"
#include "common/failure.h"

#include <glpick/headless.h>
#include <stdio.h>

static struct {
    gp_lock lock;
    glpick_headless *context;
    unsigned losses; /* how many earlier contexts the program has ended */
    bool has_driver; /* a driver has been started, or is being started */
    bool is_orphaned;
} own = {.lock = GP_UNLOCKED};

typedef struct own_job {
    gl_job *run;
    void *data;
    glpick_error *error;
    bool done;
} own_job;

static void run_on_thread(void *data, unsigned thread) {
    own_job *job = data;
    if (thread == 0)
        return;
    /* A program's eglTerminate ends every context on the display. The handle may by now be one of
     * the program's own, so it is not destroyed. */
    if (own.context && glpick_headless_make_current(own.context, NULL) < 0) {
        own.context = NULL;
        own.losses++;
    }
    if (!own.context)
        own.context = glpick_headless_create(NULL, job->error);
    if (!own.context && job->error->status == GLPICK_ERROR_UNSUPPORTED)
        job->error->status = GLPICK_ERROR_GL;
    own.has_driver = own.context != NULL;
    job->done = own.context && job->run(job->data, glpick_headless_loader(own.context), job->error);
    glpick_headless_release(own.context);
}

bool own_context_run(gl_job *job, void *data, glpick_error *error) {
    if (own.is_orphaned)
        return FAIL(error, GLPICK_ERROR_STATE,
                    "OpenGL cannot be used after a fork, since the parent process has used it; "
                    "start processes with multiprocessing's \"spawn\" or \"forkserver\" method");
    glpick_error cause = {GLPICK_ERROR_STATE, "cannot start a thread for OpenGL"};
    own_job work = {job, data, &cause, false};
    gp_lock_acquire(&own.lock);
    own.has_driver = true;
    gp_run_threads(2, run_on_thread, &work);
    gp_lock_release(&own.lock);
    return work.done || FAIL(error, cause.status, "%s", cause.message);
}

void own_context_forked(void) {
    own.lock = (gp_lock)GP_UNLOCKED;
    own.is_orphaned = own.has_driver;
}

void own_context_stop(void) {
    gp_lock_acquire(&own.lock);
}

typedef struct current_context {
    void *handle; /* NULL if none is current */
    glpick_gl_proc(GP_GL_CALL *look_up)(const char *name);
    gp_library library;
} current_context;

/* A program that has a context has loaded the library that made it. */
static current_context find_current(void) {
    static const struct {
        gp_library library;
        const char *get_current, *look_up;
    } systems[] = {{GP_LIBRARY_EGL, "eglGetCurrentContext", "eglGetProcAddress"},
                   {GP_LIBRARY_GLX, "glXGetCurrentContext", "glXGetProcAddressARB"},
                   {GP_LIBRARY_OSMESA, "OSMesaGetCurrentContext", "OSMesaGetProcAddress"},
                   {GP_LIBRARY_WGL, "wglGetCurrentContext", "wglGetProcAddress"}};
    current_context found = {0};
    for (size_t i = 0; !found.handle && i < GP_COUNT_OF(systems); i++) {
        void *(GP_GL_CALL * get_current)(void);
        const gp_symbol symbols[] = {{systems[i].get_current, &get_current},
                                     {systems[i].look_up, &found.look_up}};
        found.library = systems[i].library;
        if (gp_library_bind(found.library, true, symbols, GP_COUNT_OF(symbols), NULL) == GLPICK_OK)
            found.handle = get_current();
    }
    return found;
}

static glpick_gl_proc load(void *data, const char *name) {
    const current_context *current = data;
    const glpick_gl_proc found = current->look_up(name);
    return found ? found : gp_library_function(current->library, name);
}

enum { MARK_SIZE = 48, GL_VERTEX_SHADER = 0x8B31 };

static void write_mark(const guest_picker *guest, char mark[MARK_SIZE]) {
    (void)snprintf(mark, MARK_SIZE, "// glpick %p", (void *)guest->picker);
}

static void mark_context(current_context *current, guest_picker *guest) {
    typedef unsigned(GP_GL_CALL * create_fn)(unsigned type);
    typedef void(GP_GL_CALL * set_fn)(unsigned shader, int count, const char **, const int *);
    char mark[MARK_SIZE];
    write_mark(guest, mark);
    guest->marker = ((create_fn)load(current, "glCreateShader"))(GL_VERTEX_SHADER);
    ((set_fn)load(current, "glShaderSource"))(guest->marker, 1, &(const char *){mark}, NULL);
}

static bool is_at_home(current_context *current, const guest_picker *guest) {
    typedef unsigned char(GP_GL_CALL * is_fn)(unsigned shader);
    typedef void(GP_GL_CALL * get_fn)(unsigned shader, int size, int *length, char *source);
    char mark[MARK_SIZE], source[MARK_SIZE] = "";
    if (guest->context != current->handle || !((is_fn)load(current, "glIsShader"))(guest->marker))
        return false;
    ((get_fn)load(current, "glGetShaderSource"))(guest->marker, MARK_SIZE, NULL, source);
    write_mark(guest, mark);
    return strcmp(source, mark) == 0;
}

static void destroy_guest(current_context *current, const guest_picker *guest) {
    typedef void(GP_GL_CALL * delete_fn)(unsigned shader);
    if (is_at_home(current, guest))
        ((delete_fn)load(current, "glDeleteShader"))(guest->marker);
    else
        glpick_picker_abandon_context(guest->picker);
    glpick_picker_destroy(guest->picker);
}

/* NULL on failure. */
static glpick_picker *guest_in_current(gl_pickers *pickers, glpick_scene *scene,
                                       glpick_error *error) {
    current_context current = find_current();
    if (!current.handle) {
        (void)FAIL(error, GLPICK_ERROR_STATE, "no OpenGL context is current on this thread");
        return NULL;
    }
    for (size_t i = 0; i < pickers->guests.count; i++) {
        guest_picker *known = &pickers->guests.items[i];
        if (is_at_home(&current, known))
            return known->picker;
        if (known->context == current.handle) {
            destroy_guest(&current, known);
            *known = pickers->guests.items[--pickers->guests.count];
            break;
        }
    }
    const glpick_picker_desc desc = {GLPICK_SIZED(glpick_picker_desc), .context_loader = load,
                                     .context = &current};
    guest_picker guest = {current.handle, 0, glpick_picker_create_with(scene, &desc, error)};
    if (!guest.picker)
        return NULL;
    mark_context(&current, &guest);
    if (GP_PUSH(NULL, pickers->guests, guest))
        return guest.picker;
    destroy_guest(&current, &guest);
    (void)FAIL_MEMORY(error);
    return NULL;
}

typedef struct own_picker_job {
    gl_pickers *pickers;
    glpick_scene *scene;
    picker_job *run;
    void *data;
} own_picker_job;

static void destroy_own_picker(gl_pickers *pickers, bool has_context) {
    if (!has_context)
        glpick_picker_abandon_context(pickers->own);
    glpick_picker_destroy(pickers->own);
    pickers->own = NULL;
}

static bool run_with_own_picker(void *data, glpick_gl_loader loader, glpick_error *error) {
    const own_picker_job *job = data;
    if (job->pickers->losses != own.losses)
        destroy_own_picker(job->pickers, false);
    job->pickers->losses = own.losses;
    if (!job->pickers->own)
        job->pickers->own = glpick_picker_create(job->scene, loader, error);
    return job->pickers->own && job->run(job->data, job->pickers->own, error);
}

bool gl_pickers_run(gl_pickers *pickers, glpick_scene *scene, bool in_current, picker_job *job,
                    void *data, glpick_error *error) {
    if (!in_current)
        return own_context_run(run_with_own_picker, &(own_picker_job){pickers, scene, job, data},
                               error);
    glpick_picker *picker = guest_in_current(pickers, scene, error);
    return picker && job(data, picker, error);
}

static bool release_own_picker(void *data, glpick_gl_loader loader, glpick_error *error) {
    (void)loader, (void)error;
    gl_pickers *pickers = data;
    destroy_own_picker(pickers, pickers->losses == own.losses);
    return true;
}

void gl_pickers_release(gl_pickers *pickers) {
    if (pickers->own && !own_context_run(release_own_picker, pickers, NULL))
        destroy_own_picker(pickers, false);
    current_context current = pickers->guests.count ? find_current() : (current_context){0};
    for (size_t i = 0; i < pickers->guests.count; i++)
        destroy_guest(&current, &pickers->guests.items[i]);
    GP_RELEASE(NULL, pickers->guests);
}
