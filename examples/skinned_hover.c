/* Hovers over a skinned, instanced draw, whose posed vertices exist only on the GPU, and outlines
 * the edge under the cursor. Each frame is recorded as it is drawn, and never waits for the GPU.
 *
 * It runs without a window. In a program that has one, pass glfwGetProcAddress and the real cursor.
 * Link glpick::headless and your GL loader. The matrices are cglm's. */
#include <glad/gl.h>

#include <cglm/cglm.h>
#include <glpick/glpick.h>
#include <glpick/headless.h>
#include <stdio.h>

enum { SIZE = 200, ARMS = 3, FRAMES = 12, MOST_FRAMES = 100000 };

/* An arm of two bones, as a triangle strip. A vertex is x, y and the weight of the second bone. */
static const float arm[][3] = {{-0.1f, -0.5f, 0}, {0.1f, -0.5f, 0}, {-0.1f, 0, 0.5f},
                               {0.1f, 0, 0.5f},   {-0.1f, 0.5f, 1}, {0.1f, 0.5f, 1}};
static const char *const ARM_SHADERS[] = {
    "#version 330\n layout(location = 0) in vec3 vertex; uniform mat4 bones[2];"
    "void main() { vec4 rest = vec4(vertex.xy, 0, 1);"
    "              gl_Position = mix(bones[0] * rest, bones[1] * rest, vertex.z);"
    "              gl_Position.x += 0.6 * float(gl_InstanceID - 1); }",
    "#version 330\n out vec4 color; void main() { color = vec4(0.5); }"};
static const char *const OUTLINE_SHADERS[] = {
    "#version 330\n uniform vec3 ends[2]; void main() { gl_Position = vec4(ends[gl_VertexID], 1); "
    "}",
    "#version 330\n out vec4 color; void main() { color = vec4(1, 0, 0, 1); }"};

/* Your own set-up and drawing, in which glpick plays no part. */
static GLuint link_program(const char *const sources[2]) {
    const GLuint program = glCreateProgram();
    for (int i = 0; i < 2; i++) {
        const GLuint shader = glCreateShader(i ? GL_FRAGMENT_SHADER : GL_VERTEX_SHADER);
        glShaderSource(shader, 1, &sources[i], NULL);
        glCompileShader(shader);
        glAttachShader(program, shader);
    }
    glLinkProgram(program);
    return program;
}

static void set_up_drawing(void) {
    GLuint array, buffer, framebuffer, image;
    glGenVertexArrays(1, &array);
    glBindVertexArray(array);
    glGenBuffers(1, &buffer);
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    glBufferData(GL_ARRAY_BUFFER, sizeof arm, arm, GL_STATIC_DRAW);
    glVertexAttribPointer(0, 3, GL_FLOAT, GL_FALSE, 0, NULL);
    glEnableVertexAttribArray(0);
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glGenRenderbuffers(1, &image);
    glBindRenderbuffer(GL_RENDERBUFFER, image);
    glRenderbufferStorage(GL_RENDERBUFFER, GL_RGBA8, SIZE, SIZE);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, image);
    glViewport(0, 0, SIZE, SIZE);
}

/* The second bone bends a little more in each frame, and then holds still. */
static void draw_arms(GLuint program, int frame) {
    mat4 bones[2] = {GLM_MAT4_IDENTITY_INIT};
    glm_rotate_make(bones[1], 0.02f * (float)(frame < FRAMES ? frame : FRAMES), GLM_ZUP);
    glClear(GL_COLOR_BUFFER_BIT);
    glUseProgram(program);
    glUniformMatrix4fv(glGetUniformLocation(program, "bones"), 2, GL_FALSE, bones[0][0]);
    glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 6, ARMS);
}

/* A hit has its corners as the shader posed them, so the highlight is one draw. */
static void draw_outline(GLuint program, const glpick_hit *hit) {
    float ends[2][3];
    for (int i = 0; i < 6; i++)
        ends[i / 3][i % 3] = (float)hit->corners[i / 3][i % 3];
    glUseProgram(program);
    glUniform3fv(glGetUniformLocation(program, "ends"), 2, ends[0]);
    glDrawArrays(GL_LINES, 0, 2);
}

/* How many pixels of the picture the outline has. */
static int count_red(void) {
    static unsigned char pixels[SIZE * SIZE][4];
    int count = 0;
    glReadPixels(0, 0, SIZE, SIZE, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    for (int i = 0; i < SIZE * SIZE; i++)
        count += pixels[i][0] == 255;
    return count;
}

/* The cursor rests by the tip of the last arm, whose edge is from vertex 4 to vertex 5. */
static bool hover(glpick_picker *picker) {
    const GLuint arms = link_program(ARM_SHADERS), outline = link_program(OUTLINE_SHADERS);
    glpick_view view = {GLPICK_SIZED(glpick_view), .viewport = {0, 0, SIZE, SIZE}};
    glpick_view_set_matrices(&view, GLM_MAT4_IDENTITY[0], GLM_MAT4_IDENTITY[0]);
    const glpick_query query = {GLPICK_SIZED(glpick_query), .mode = GLPICK_PICK_LINE, .x = 154,
                                .y = 47};
    glpick_hit hit = {GLPICK_SIZED(glpick_hit)};
    set_up_drawing();

    for (int frame = 0; frame < FRAMES || (hit.kind == GLPICK_MISS && frame < MOST_FRAMES);
         frame++) {
        glpick_record_begin(picker, &view, &query);
        draw_arms(arms, frame);
        if (glpick_record_end_latest(picker, &hit) < 0) {
            fprintf(stderr, "%s\n", glpick_picker_error(picker));
            return false;
        }
        if (hit.kind == GLPICK_MISS)
            continue;
        draw_outline(outline, &hit);
        printf("frame %d: instance %u, edge %u-%u from (%.3f, %.3f) to (%.3f, %.3f)\n", frame,
               hit.instance, hit.vertices[0], hit.vertices[1], hit.corners[0][0], hit.corners[0][1],
               hit.corners[1][0], hit.corners[1][1]);
    }
    /* The edge is 20 pixels long. */
    return hit.instance == 2 && hit.vertices[0] + hit.vertices[1] == 4 + 5 && count_red() >= 18;
}

int main(void) {
    glpick_error error;
    glpick_headless *context = glpick_headless_create(NULL, &error);
    const glpick_gl_loader loader = context ? glpick_headless_loader(context) : NULL;
    glpick_scene *scene = glpick_scene_create(NULL);
    glpick_picker *picker = context ? glpick_picker_create(scene, loader, &error) : NULL;
    if (!picker)
        fprintf(stderr, "%s\n", error.message);
    const bool right = picker && gladLoadGL(glpick_record_loader(loader)) && hover(picker);
    glpick_picker_destroy(picker);
    glpick_scene_destroy(scene);
    glpick_headless_destroy(context);
    return right ? 0 : 1;
}
