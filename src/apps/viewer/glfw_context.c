#include "viewer/glfw_context.h"

#include "common/failure.h"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

static void fail(const char *what, glpick_error *error) {
    const char *reason = NULL;
    glfwGetError(&reason);
    gp_error_set(error, GLPICK_ERROR_UNSUPPORTED, "%s (%s)", what,
                 reason ? reason : "no reason given");
    glfwTerminate();
}

GLFWwindow *glfw_context_open(int width, int height, bool scaled, glpick_error *error) {
    /* In a macOS bundle, GLFW would change the folder that the user's paths are relative to. */
    glfwInitHint(GLFW_COCOA_CHDIR_RESOURCES, GLFW_FALSE);
    if (!glfwInit()) {
        fail("there is no display to open a window on", error);
        return NULL;
    }
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    glfwWindowHint(GLFW_OPENGL_FORWARD_COMPAT, GLFW_TRUE);
    glfwWindowHint(GLFW_DEPTH_BITS, 0);
    glfwWindowHint(GLFW_STENCIL_BITS, 0);
    glfwWindowHint(GLFW_VISIBLE, GLFW_FALSE);
    glfwWindowHint(GLFW_SCALE_TO_MONITOR, scaled);
    glfwWindowHint(GLFW_COCOA_RETINA_FRAMEBUFFER, scaled);
    glfwWindowHintString(GLFW_X11_CLASS_NAME, "glpick");
#ifdef GLFW_WAYLAND_APP_ID
    glfwWindowHintString(GLFW_WAYLAND_APP_ID, "glpick");
#endif
    GLFWwindow *window = glfwCreateWindow(width, height, "", NULL, NULL);
    if (window)
        glfwMakeContextCurrent(window);
    else
        fail("cannot open a window with OpenGL 3.3", error);
    return window;
}

glpick_gl_loader glfw_context_open_hidden(glpick_error *error) {
    /* On macOS, this keeps the program out of the Dock and the menu bar. */
    glfwInitHint(GLFW_COCOA_MENUBAR, GLFW_FALSE);
    return glfw_context_open(1, 1, false, error) ? glfwGetProcAddress : NULL;
}

void glfw_context_close(void) {
    glfwTerminate();
}
