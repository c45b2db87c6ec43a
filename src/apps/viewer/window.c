/* The viewer's window: it turns GLFW's events into input.h's, and runs the loop. */
#include "base/platform/process.h"
#include "viewer/display/display.h"
#include "viewer/display/readout.h"
#include "viewer/files/result_file.h"
#include "viewer/glfw_context.h"
#include "viewer/input/input.h"
#include "viewer/viewer.h"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>
#include <ctype.h>
#include <string.h>

#define DOUBLE_CLICK_SECONDS 0.4
#define DOUBLE_CLICK_SLOP 4
/* A draft is refined once there has been no input for so long. */
#define REST_SECONDS 0.25

typedef struct window {
    GLFWwindow *handle;
    editor ed;
    display *screen;
    double cursor_scale[2];
    gp_text title;
    gp_atomic fit_ended;

    /* GLFW tells of a key first, and of the character that it types afterwards, if at all. */
    struct {
        bool waiting, repeated;
        bool has_acted; /* without its character, which an input method may still send */
        int key;
    } pressed;
    /* The last press of the left button. Its time is 0 if the next cannot make a double click. */
    double click_seconds, click_at[2];
} window;

/* `character` is 0 if the key typed none. */
static void finish_key(window *win, unsigned character) {
    if (!win->pressed.waiting)
        return;
    win->pressed.waiting = false;
    win->pressed.has_acted =
        input_typed_key(&win->ed, win->pressed.key, character, win->pressed.repeated) && !character;
}

/* Every event but a character starts here, so that a waiting key keeps its place in the order. */
static window *window_of(GLFWwindow *handle) {
    window *win = glfwGetWindowUserPointer(handle);
    finish_key(win, 0);
    return win;
}

static unsigned modifiers_of(int mods) {
    return (mods & GLFW_MOD_SHIFT ? SHIFT : 0u) |
           (mods & (GLFW_MOD_CONTROL | GLFW_MOD_SUPER) ? CTRL : 0u) |
           (mods & GLFW_MOD_ALT ? ALT : 0u);
}

/* X11 reports the modifiers from before the event, which is wrong for a modifier's own key. */
static unsigned modifiers_after(GLFWwindow *handle, int key, int mods) {
    static const int keys[][3] = {{GLFW_KEY_LEFT_SHIFT, GLFW_KEY_RIGHT_SHIFT, GLFW_MOD_SHIFT},
                                  {GLFW_KEY_LEFT_CONTROL, GLFW_KEY_RIGHT_CONTROL, GLFW_MOD_CONTROL},
                                  {GLFW_KEY_LEFT_ALT, GLFW_KEY_RIGHT_ALT, GLFW_MOD_ALT},
                                  {GLFW_KEY_LEFT_SUPER, GLFW_KEY_RIGHT_SUPER, GLFW_MOD_SUPER}};
    for (size_t i = 0; i < GP_COUNT_OF(keys); i++) {
        if (key != keys[i][0] && key != keys[i][1])
            continue;
        const bool down = glfwGetKey(handle, keys[i][0]) || glfwGetKey(handle, keys[i][1]);
        mods = down ? mods | keys[i][2] : mods & ~keys[i][2];
    }
    return modifiers_of(mods);
}

/* Digits are taken by their place on the keyboard. Other keys follow the user's layout, if that
 * gives them an ASCII character. Where it does not, as in Russian, only letters go by their place.
 */
static int key_of(int key, int scancode) {
    static const int named[][2] = {
        {GLFW_KEY_ESCAPE, KEY_ESCAPE},   {GLFW_KEY_ENTER, KEY_ENTER},
        {GLFW_KEY_KP_ENTER, KEY_ENTER},  {GLFW_KEY_BACKSPACE, KEY_BACKSPACE},
        {GLFW_KEY_DELETE, KEY_DELETE},   {GLFW_KEY_HOME, KEY_HOME},
        {GLFW_KEY_LEFT, KEY_LEFT},       {GLFW_KEY_RIGHT, KEY_RIGHT},
        {GLFW_KEY_UP, KEY_UP},           {GLFW_KEY_DOWN, KEY_DOWN},
        {GLFW_KEY_F1, KEY_F1},           {GLFW_KEY_F2, KEY_F2},
        {GLFW_KEY_F12, KEY_F12},         {GLFW_KEY_KP_ADD, '+'},
        {GLFW_KEY_KP_SUBTRACT, '-'},     {GLFW_KEY_KP_DIVIDE, '/'},
        {GLFW_KEY_TAB, KEY_TAB},         {GLFW_KEY_SPACE, ' '},
        {GLFW_KEY_PAGE_UP, KEY_PAGE_UP}, {GLFW_KEY_PAGE_DOWN, KEY_PAGE_DOWN}};
    for (size_t i = 0; i < GP_COUNT_OF(named); i++)
        if (key == named[i][0])
            return named[i][1];
    if (key >= GLFW_KEY_KP_0 && key <= GLFW_KEY_KP_9)
        return '0' + key - GLFW_KEY_KP_0;
    if (key >= GLFW_KEY_0 && key <= GLFW_KEY_9)
        return key;
    const char *name = glfwGetKeyName(key, scancode);
    if (name && name[0] && !name[1])
        return tolower((unsigned char)name[0]);
    return key >= GLFW_KEY_A && key <= GLFW_KEY_Z ? tolower(key) : 0;
}

static void on_key(GLFWwindow *handle, int key, int scancode, int action, int mods) {
    window *win = window_of(handle);
    input_modifiers(&win->ed, modifiers_after(handle, key, mods));
    if (action == GLFW_RELEASE)
        return;
    win->pressed.has_acted = false;
    const bool typing = prompt_takes_text(&win->ed.prompt);
    const int translated = key_of(key, scancode);
    if (typing && translated == 'v' && win->ed.pick.modifiers == CTRL) {
        const char *pasted = glfwGetClipboardString(handle);
        input_text(&win->ed, pasted ? pasted : "");
    } else if (typing) {
        input_key(&win->ed, translated, action == GLFW_REPEAT);
    } else {
        win->pressed.waiting = true;
        win->pressed.repeated = action == GLFW_REPEAT;
        win->pressed.key = translated;
    }
    if (translated)
        win->click_seconds = 0;
}

static void on_character(GLFWwindow *handle, unsigned character) {
    static const unsigned char leads[] = {0x00, 0xC0, 0xE0, 0xF0};
    window *win = glfwGetWindowUserPointer(handle);
    const int extra = (character >= 0x80) + (character >= 0x800) + (character >= 0x10000);
    unsigned char bytes[5] = {(unsigned char)(leads[extra] | character >> 6 * extra)};
    for (int i = 1; i <= extra; i++)
        bytes[i] = (unsigned char)(0x80 | (character >> 6 * (extra - i) & 0x3F));
    if (win->pressed.waiting)
        finish_key(win, character);
    else if (win->pressed.has_acted)
        win->pressed.has_acted = false;
    else if (prompt_takes_text(&win->ed.prompt))
        input_text(&win->ed, (const char *)bytes);
    else /* An input method gives a character without its key. */
        input_typed_key(&win->ed, 0, character, false);
}

static void on_cursor(GLFWwindow *handle, double x, double y) {
    window *win = window_of(handle);
    input_move(&win->ed, x * win->cursor_scale[0], y * win->cursor_scale[1]);
}

/* A window can open under a pointer that then never moves. */
static void find_cursor(window *win) {
    double x, y;
    if (win->ed.pick.cursor_inside)
        return;
    glfwGetCursorPos(win->handle, &x, &y);
    on_cursor(win->handle, x, y);
}

static void on_enter(GLFWwindow *handle, int entered) {
    if (!entered)
        input_leave(&window_of(handle)->ed);
}

static bool completes_double_click(window *win, input_button button) {
    const double now = glfwGetTime(), *cursor = win->ed.pick.cursor;
    const bool second = button == BUTTON_LEFT && win->click_seconds > 0 &&
                        now - win->click_seconds < DOUBLE_CLICK_SECONDS &&
                        hypot(cursor[0] - win->click_at[0], cursor[1] - win->click_at[1]) <
                            DOUBLE_CLICK_SLOP * win->ed.work.ui_scale;
    win->click_seconds = second || button != BUTTON_LEFT ? 0 : now;
    memcpy(win->click_at, cursor, sizeof win->click_at);
    return second;
}

static void on_button(GLFWwindow *handle, int button, int action, int mods) {
    static const input_button buttons[] = {[GLFW_MOUSE_BUTTON_LEFT] = BUTTON_LEFT,
                                           [GLFW_MOUSE_BUTTON_RIGHT] = BUTTON_RIGHT,
                                           [GLFW_MOUSE_BUTTON_MIDDLE] = BUTTON_MIDDLE};
    window *win = window_of(handle);
    if (button < 0 || (size_t)button >= GP_COUNT_OF(buttons))
        return;
    find_cursor(win);
    input_modifiers(&win->ed, modifiers_of(mods));
    if (action != GLFW_PRESS)
        input_release(&win->ed, buttons[button]);
    else if (completes_double_click(win, buttons[button]))
        input_press_again(&win->ed);
    else
        input_press(&win->ed, buttons[button]);
}

static void on_scroll(GLFWwindow *handle, double right, double up) {
    input_scroll(&window_of(handle)->ed, right, up);
}

static void on_drop(GLFWwindow *handle, int count, const char **paths) {
    if (count > 0)
        input_open(&window_of(handle)->ed, paths, (size_t)count);
}

static void on_close(GLFWwindow *handle) {
    glfwSetWindowShouldClose(handle, GLFW_FALSE);
    input_quit(&window_of(handle)->ed);
}

static void on_refresh(GLFWwindow *handle) {
    window_of(handle)->ed.work.changes |= CHANGED_OVERLAY;
}

/* X11 derives the scale from a DPI figure; the nearest quarter is what the user chose. */
static double ui_scale_of(GLFWwindow *handle) {
    float scale = 1;
    glfwGetWindowContentScale(handle, &scale, NULL);
    return fmax(1, fmin(4, round(4 * (double)scale) / 4));
}

static void take_size(window *win) {
    int pixels[2], size[2];
    glfwGetFramebufferSize(win->handle, &pixels[0], &pixels[1]);
    glfwGetWindowSize(win->handle, &size[0], &size[1]);
    for (int k = 0; k < 2; k++)
        win->cursor_scale[k] = size[k] > 0 ? (double)pixels[k] / size[k] : 1;
    editor_resize(&win->ed, pixels[0], pixels[1], ui_scale_of(win->handle));
}

static void on_size(GLFWwindow *handle, int width, int height) {
    (void)width;
    (void)height;
    take_size(window_of(handle));
}

static void on_scale(GLFWwindow *handle, float x, float y) {
    (void)x;
    (void)y;
    take_size(window_of(handle));
}

static void set_clipboard(void *context, const char *content) {
    glfwSetClipboardString(((window *)context)->handle, content);
}

/* Only a slow load comes here, so a file that fails at once never shows a window. */
static void show_progress(void *context, const char *path, double fraction) {
    window *win = context;
    int size[2];
    if (!glfwGetWindowAttrib(win->handle, GLFW_VISIBLE))
        glfwShowWindow(win->handle);
    glfwGetFramebufferSize(win->handle, &size[0], &size[1]);
    display_draw_progress(win->screen, size, ui_scale_of(win->handle), path, fraction);
    glfwSwapBuffers(win->handle);
}

static void listen_to(window *win) {
    glfwSetWindowUserPointer(win->handle, win);
    glfwSetKeyCallback(win->handle, on_key);
    glfwSetCharCallback(win->handle, on_character);
    glfwSetCursorPosCallback(win->handle, on_cursor);
    glfwSetCursorEnterCallback(win->handle, on_enter);
    glfwSetMouseButtonCallback(win->handle, on_button);
    glfwSetScrollCallback(win->handle, on_scroll);
    glfwSetDropCallback(win->handle, on_drop);
    glfwSetWindowCloseCallback(win->handle, on_close);
    glfwSetWindowRefreshCallback(win->handle, on_refresh);
    glfwSetFramebufferSizeCallback(win->handle, on_size);
    glfwSetWindowContentScaleCallback(win->handle, on_scale);
}

static void update_title(window *win) {
    gp_text title = {0};
    readout_title(&title, &win->ed);
    if (strcmp(gp_text_string(&title), gp_text_string(&win->title)) != 0)
        glfwSetWindowTitle(win->handle, gp_text_string(&title));
    gp_text_free(&win->title);
    win->title = title;
}

/* GLFW gives no times with its events. So the time that a frame takes is not counted against a
 * double click, whose second press may have been waiting throughout. */
static void present(window *win, void (*draw)(display *, editor *, unsigned)) {
    const double start = glfwGetTime();
    draw(win->screen, &win->ed, 0);
    glfwSwapBuffers(win->handle);
    update_title(win);
    if (win->click_seconds > 0)
        win->click_seconds += glfwGetTime() - start;
}

static void catch_up(window *win) {
    editor_update(&win->ed);
    if (display_is_behind(&win->ed))
        present(win, display_draw);
}

/* It sleeps, with no timer, unless a draft is waiting to be refined. */
static void take_input(window *win) {
    const double start = glfwGetTime();
    if (!display_waits_for_rest(win->screen, &win->ed)) {
        glfwWaitEvents();
    } else {
        glfwWaitEventsTimeout(REST_SECONDS);
        if (glfwGetTime() - start >= REST_SECONDS && !win->pressed.waiting &&
            !win->ed.hover.stale && !display_is_behind(&win->ed))
            present(win, display_refine);
    }
    finish_key(win, 0);
}

/* Thread 1 makes the fit, while thread 0, which is the main one, goes on with the window. */
static void run_beside_fit(void *context, unsigned thread) {
    window *win = context;
    if (thread == 1) {
        surface_fit_finish(&win->ed.fit);
        (void)gp_atomic_exchange(&win->fit_ended, true);
        glfwPostEmptyEvent();
        return;
    }
    while (!win->ed.finished && !gp_atomic_load(&win->fit_ended) &&
           workspace_is_fitting(&win->ed.work)) {
        take_input(win);
        catch_up(win);
    }
    if (win->ed.finished)
        glfwHideWindow(win->handle);
}

static void run(window *win) {
    while (!win->ed.finished) {
        catch_up(win);
        (void)gp_atomic_exchange(&win->fit_ended, false);
        if (workspace_is_fitting(&win->ed.work))
            gp_run_threads(2, run_beside_fit, win);
        else
            take_input(win);
    }
}

static bool open_window(window *win, const camera *given, glpick_error *error) {
    const camera fitted = camera_fit(given ? given : &(camera){0}, (gp_aabb){.max = {1, 1, 1}});
    /* A size that the user gives is in pixels, as it is for `pick`. */
    const bool sized = given && (given->given & (CAMERA_SIZE | CAMERA_RESIZE));
    const int32_t *size = fitted.given & CAMERA_RESIZE ? fitted.resize : fitted.size;
    /* The window gets its title only when it is ready, so a script that waits for the title loses
     * no input. */
    glpick_error cause;
    win->handle = glfw_context_open(size[0], size[1], !sized, &cause);
    if (!win->handle)
        return FAIL(error, cause.status, "%s; `glpick pick` and `glpick render` work without one",
                    cause.message);
    glfwSwapInterval(1);
    return true;
}

static bool show(window *win, const viewer_options *options, glpick_error *error) {
    const editor_host host = {glfwGetProcAddress, stdout, stderr,    set_clipboard,
                              show_progress,      win,    GP_THREADS};
    win->screen = display_create(glfwGetProcAddress, error);
    if (!win->screen || !editor_open(&win->ed, options, &host, error))
        return false;
    listen_to(win);
    glfwShowWindow(win->handle);
    take_size(win);
    run(win);
    return !win->ed.result_failed ||
           FAIL(error, GLPICK_ERROR_IO, "%s was not written", options->result_path);
}

glpick_status viewer_run(const viewer_options *options, glpick_error *error) {
    glpick_error unwanted;
    error = error ? error : &unwanted;
    /* If the program that reads the hits exits, the viewer must live on with its unsaved edits. */
    gp_process_survive_broken_pipes();
    window win = {0};
    const bool ok = result_file_check(options, NULL, error) &&
                    open_window(&win, options->camera, error) && show(&win, options, error);
    display_destroy(win.screen);
    editor_close(&win.ed);
    gp_text_free(&win.title);
    glfw_context_close();
    return ok ? GLPICK_OK : error->status;
}
