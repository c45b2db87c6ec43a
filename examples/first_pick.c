/* A first pick in a GLFW window: click a corner, an edge or the inside of a triangle. */
#include <glad/gl.h>

#include <GLFW/glfw3.h>
#include <glpick/glpick.h>
#include <stdio.h>

static const float strip[] = {-0.8f, 0.6f,  0, -0.8f, -0.6f, 0, 0,    0.6f,  0,
                              0,     -0.6f, 0, 0.8f,  0.6f,  0, 0.8f, -0.6f, 0};
static const float identity[16] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1};

static void on_button(GLFWwindow *window, int button, int action, int modifiers) {
    (void)modifiers;
    if (button != GLFW_MOUSE_BUTTON_LEFT || action != GLFW_PRESS)
        return;

    /* Give glpick the viewport, the view matrix and the projection that you draw with. */
    glpick_view view = {GLPICK_SIZED(glpick_view)};
    int window_width, window_height;
    glfwGetWindowSize(window, &window_width, &window_height);
    glfwGetFramebufferSize(window, &view.viewport[2], &view.viewport[3]);
    view.cursor_scale[0] = (double)view.viewport[2] / window_width;
    view.cursor_scale[1] = (double)view.viewport[3] / window_height;
    glpick_view_set_matrices(&view, identity, identity);

    glpick_picker *picker = glfwGetWindowUserPointer(window);
    glpick_query query = {GLPICK_SIZED(glpick_query), .mode = GLPICK_PICK_AUTO};
    glfwGetCursorPos(window, &query.x, &query.y);
    glpick_hit hit = {GLPICK_SIZED(glpick_hit)};
    if (glpick_pick(picker, &view, &query, &hit) != GLPICK_OK)
        printf("failed: %s\n", glpick_picker_error(picker));
    else if (hit.kind == GLPICK_KIND_POINT)
        printf("vertex %u\n", hit.vertices[0]);
    else if (hit.kind == GLPICK_KIND_LINE)
        printf("edge %u %u\n", hit.vertices[0], hit.vertices[1]);
    else if (hit.kind == GLPICK_KIND_TRIANGLE)
        printf("triangle %u\n", hit.primitive);
    else
        printf("nothing\n");
    fflush(stdout);
}

/* Your own drawing, which glpick neither sees nor disturbs. */
static void prepare_drawing(void) {
    const GLenum stages[] = {GL_VERTEX_SHADER, GL_FRAGMENT_SHADER};
    const char *sources[] = {
        "#version 330\n layout(location = 0) in vec4 position; flat out float shade;"
        "void main() { gl_Position = position; shade = 0.2 + 0.15 * float(gl_VertexID); }",
        "#version 330\n flat in float shade; out vec4 color;"
        "void main() { color = vec4(0.2, shade, 0.9, 1.0); }"};
    const GLuint program = glCreateProgram();
    for (int i = 0; i < 2; i++) {
        const GLuint shader = glCreateShader(stages[i]);
        glShaderSource(shader, 1, &sources[i], NULL);
        glCompileShader(shader);
        glAttachShader(program, shader);
    }
    glLinkProgram(program);
    glUseProgram(program);
    GLuint array, buffer;
    glGenVertexArrays(1, &array);
    glBindVertexArray(array);
    glGenBuffers(1, &buffer);
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    glBufferData(GL_ARRAY_BUFFER, sizeof strip, strip, GL_STATIC_DRAW);
    glVertexAttribPointer(0, 3, GL_FLOAT, GL_FALSE, 0, NULL);
    glEnableVertexAttribArray(0);
}

static void draw_until_closed(GLFWwindow *window) {
    prepare_drawing();
    while (!glfwWindowShouldClose(window) && glfwGetKey(window, GLFW_KEY_ESCAPE) != GLFW_PRESS) {
        int width, height;
        glfwGetFramebufferSize(window, &width, &height);
        glViewport(0, 0, width, height);
        glClear(GL_COLOR_BUFFER_BIT);
        glDrawArrays(GL_TRIANGLE_STRIP, 0, 6);
        glfwSwapBuffers(window);
        glfwWaitEvents();
    }
}

int main(void) {
    glfwInit();
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    GLFWwindow *window = glfwCreateWindow(500, 400, "first pick", NULL, NULL);
    if (!window) {
        fprintf(stderr, "cannot open an OpenGL 3.3 window\n");
        return 1;
    }
    glfwMakeContextCurrent(window);
    gladLoadGL(glfwGetProcAddress);

    glpick_scene *scene = glpick_scene_create(NULL);
    const glpick_mesh_desc mesh = {GLPICK_SIZED(glpick_mesh_desc), .mode = GLPICK_TRIANGLE_STRIP,
                                   .positions = strip, .vertex_count = 6};
    glpick_error error;
    glpick_picker *picker = NULL;
    if (glpick_scene_add(scene, &mesh, NULL) != GLPICK_OK)
        fprintf(stderr, "%s\n", glpick_scene_error(scene));
    else if ((picker = glpick_picker_create(scene, glfwGetProcAddress, &error)) == NULL)
        fprintf(stderr, "%s\n", error.message);

    const int status = picker ? 0 : 1;
    if (picker) {
        glfwSetWindowUserPointer(window, picker);
        glfwSetMouseButtonCallback(window, on_button);
        printf("Click the strip. Esc quits.\n");
        fflush(stdout);
        draw_until_closed(window);
    }
    glpick_picker_destroy(picker);
    glpick_scene_destroy(scene);
    glfwTerminate();
    return status;
}
