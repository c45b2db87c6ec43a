/* Hovers over a skinned, instanced draw, whose posed vertices exist only on the GPU. Each frame
 * requests a pick and takes whichever answers have arrived, so it never waits for the GPU.
 *
 * It runs without a window. In a program that has one, pass glfwGetProcAddress and the real cursor.
 * Link glpick::headless and your GL loader. The matrices are cglm's. */
#include <glad/gl.h>

#include <cglm/cglm.h>
#include <glpick/glpick.h>
#include <glpick/headless.h>
#include <stdio.h>
#include <stdlib.h>

enum { SIZE = 200, ARMS = 3, FRAMES = 12 };

/* The GPU and this program both pose the arm in floats, but may round differently. */
#define POSITION_TOLERANCE 1e-5f

/* An arm of two bones, as a triangle strip. A vertex is x, y and the weight of the second bone. */
static const float arm[][3] = {{-0.1f, -0.5f, 0}, {0.1f, -0.5f, 0}, {-0.1f, 0, 0.5f},
                               {0.1f, 0, 0.5f},   {-0.1f, 0.5f, 1}, {0.1f, 0.5f, 1}};
static const char *const sources[] = {
    "#version 330\n layout(location = 0) in vec3 vertex; uniform mat4 bones[2];"
    "void main() { vec4 rest = vec4(vertex.xy, 0, 1);"
    "              gl_Position = mix(bones[0] * rest, bones[1] * rest, vertex.z);"
    "              gl_Position.x += 0.6 * float(gl_InstanceID - 1); }",
    "#version 330\n out vec4 color; void main() { color = vec4(1); }"};

/* Your own set-up, in which glpick plays no part. */
static GLuint set_up_drawing(GLuint *array) {
    const GLuint program = glCreateProgram();
    for (int i = 0; i < 2; i++) {
        const GLuint shader = glCreateShader(i ? GL_FRAGMENT_SHADER : GL_VERTEX_SHADER);
        glShaderSource(shader, 1, &sources[i], NULL);
        glCompileShader(shader);
        glAttachShader(program, shader);
    }
    glLinkProgram(program);
    glUseProgram(program);
    GLuint buffer, framebuffer, image;
    glGenVertexArrays(1, array);
    glBindVertexArray(*array);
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
    return program;
}

/* The second bone bends a little more in each frame. */
static void pose(int frame, mat4 bones[2]) {
    glm_mat4_identity(bones[0]);
    glm_rotate_make(bones[1], 0.05f * (float)frame, GLM_ZUP);
}

static void draw_frame(GLuint program, int frame) {
    mat4 bones[2];
    pose(frame, bones);
    glUniformMatrix4fv(glGetUniformLocation(program, "bones"), 2, GL_FALSE, bones[0][0]);
    glClear(GL_COLOR_BUFFER_BIT);
    glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 6, ARMS);
}

/* The cursor follows vertex 5, the tip of the last arm. This works out where the shader puts it. */
static void find_tip(int frame, vec3 tip) {
    mat4 bones[2];
    pose(frame, bones);
    glm_mat4_mulv3(bones[1], (vec3){arm[5][0], arm[5][1], 0}, 1, tip);
    tip[0] += 0.6f;
}

static bool report(int frame, const glpick_hit *hit) {
    vec3 tip;
    find_tip(frame, tip);
    printf("frame %d: instance %u, vertex %u at (%.3f, %.3f)\n", frame, hit->instance,
           hit->vertices[0], hit->position[0], hit->position[1]);
    vec2 picked = {(float)hit->position[0], (float)hit->position[1]};
    return hit->kind == GLPICK_KIND_POINT && hit->instance == 2 && hit->vertices[0] == 5 &&
           glm_vec2_distance(picked, tip) < POSITION_TOLERANCE;
}

static glpick_status check(glpick_status status, const glpick_picker *picker) {
    if (status < 0) {
        fprintf(stderr, "%s\n", glpick_picker_error(picker));
        exit(1);
    }
    return status;
}

static bool hover(glpick_picker *picker) {
    glpick_host_draw draw = {GLPICK_SIZED(glpick_host_draw), .mode = GL_TRIANGLE_STRIP, .count = 6,
                             .instance_count = ARMS};
    const GLuint program = set_up_drawing(&draw.vertex_array);
    check(glpick_host_program_create(picker, program, NULL, &draw.program), picker);
    glpick_view view = {GLPICK_SIZED(glpick_view), .viewport = {0, 0, SIZE, SIZE}};
    glpick_view_set_matrices(&view, GLM_MAT4_IDENTITY[0], GLM_MAT4_IDENTITY[0]);

    uint64_t tickets[FRAMES];
    bool right = true;
    for (int frame = 0, answered = 0; answered < FRAMES;) {
        if (frame < FRAMES) {
            draw_frame(program, frame);
            vec3 tip;
            find_tip(frame, tip);
            const glpick_query query = {GLPICK_SIZED(glpick_query), .mode = GLPICK_PICK_POINT,
                                        .x = (1 + tip[0]) * SIZE / 2 + 3,
                                        .y = (1 - tip[1]) * SIZE / 2 - 2};
            check(glpick_host_pick_request(picker, &view, &query, &draw, 1, &tickets[frame++]),
                  picker);
        }
        /* An answer describes the pose at its request, even if the arm has moved since. */
        glpick_hit hit = {GLPICK_SIZED(glpick_hit)};
        while (answered < frame &&
               check(glpick_pick_poll(picker, tickets[answered], &hit), picker) == GLPICK_OK)
            right &= report(answered++, &hit);
    }
    return right;
}

int main(void) {
    glpick_error error;
    glpick_headless *context = glpick_headless_create(NULL, &error);
    glpick_scene *scene = glpick_scene_create(NULL);
    glpick_picker *picker =
        context ? glpick_picker_create(scene, glpick_headless_loader(context), &error) : NULL;
    if (!picker)
        fprintf(stderr, "%s\n", error.message);
    const bool right = picker && gladLoadGL(glpick_headless_loader(context)) && hover(picker);
    glpick_picker_destroy(picker);
    glpick_scene_destroy(scene);
    glpick_headless_destroy(context);
    return right ? 0 : 1;
}
