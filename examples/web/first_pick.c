/* A first pick in a web page: click a corner, an edge or the inside of a triangle. */
#include <GLES3/gl3.h>
#include <emscripten/html5.h>
#include <glpick/glpick.h>
#include <stdio.h>

static const float strip[] = {-0.8f, 0.6f,  0, -0.8f, -0.6f, 0, 0,    0.6f,  0,
                              0,     -0.6f, 0, 0.8f,  0.6f,  0, 0.8f, -0.6f, 0};
static const float identity[16] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1};

static EM_BOOL on_click(int type, const EmscriptenMouseEvent *event, void *picker) {
    (void)type;
    /* Clicks come in CSS pixels, whose size can differ from that of the canvas's pixels. */
    glpick_view view = {GLPICK_SIZED(glpick_view)};
    double css_width, css_height;
    emscripten_get_element_css_size("#canvas", &css_width, &css_height);
    emscripten_get_canvas_element_size("#canvas", &view.viewport[2], &view.viewport[3]);
    view.cursor_scale[0] = view.viewport[2] / css_width;
    view.cursor_scale[1] = view.viewport[3] / css_height;
    glpick_view_set_matrices(&view, identity, identity);

    const glpick_query query = {GLPICK_SIZED(glpick_query), .mode = GLPICK_PICK_AUTO,
                                .x = event->targetX, .y = event->targetY};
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
    return EM_TRUE;
}

/* Your own drawing, which glpick neither sees nor disturbs. */
static void draw(void) {
    const GLenum stages[] = {GL_VERTEX_SHADER, GL_FRAGMENT_SHADER};
    const char *sources[] = {
        "#version 300 es\n layout(location = 0) in vec4 position; flat out lowp float shade;"
        "void main() { gl_Position = position; shade = 0.2 + 0.15 * float(gl_VertexID); }",
        "#version 300 es\n flat in lowp float shade; out lowp vec4 color;"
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
    GLuint buffer;
    glGenBuffers(1, &buffer);
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    glBufferData(GL_ARRAY_BUFFER, sizeof strip, strip, GL_STATIC_DRAW);
    glVertexAttribPointer(0, 3, GL_FLOAT, GL_FALSE, 0, NULL);
    glEnableVertexAttribArray(0);
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 6);
}

/* The scene and the picker last as long as the page. */
int main(void) {
    EmscriptenWebGLContextAttributes attributes;
    emscripten_webgl_init_context_attributes(&attributes);
    attributes.majorVersion = 2;
    emscripten_webgl_make_context_current(emscripten_webgl_create_context("#canvas", &attributes));
    if (!emscripten_webgl_get_current_context()) {
        printf("This browser has no WebGL 2.\n");
        return 1;
    }

    glpick_scene *scene = glpick_scene_create(NULL);
    const glpick_mesh_desc mesh = {GLPICK_SIZED(glpick_mesh_desc), .mode = GLPICK_TRIANGLE_STRIP,
                                   .positions = strip, .vertex_count = 6};
    if (glpick_scene_add(scene, &mesh, NULL) != GLPICK_OK) {
        printf("%s\n", glpick_scene_error(scene));
        return 1;
    }
    const glpick_picker_desc desc = {GLPICK_SIZED(glpick_picker_desc),
                                     .address_loader = emscripten_webgl_get_proc_address};
    glpick_error error;
    glpick_picker *picker = glpick_picker_create_with(scene, &desc, &error);
    if (!picker) {
        printf("%s\n", error.message);
        return 1;
    }
    draw();
    emscripten_set_click_callback("#canvas", picker, EM_FALSE, on_click);
    printf("Click the strip.\n");
    return 0;
}
