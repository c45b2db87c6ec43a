/* Primitive assembly and selection mode against the driver's own, in a compatibility context. */
#include "fixture.h"
#include "scene_data.h"

#include <glpick/select_mode.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Draws a description from client memory, with whatever attribute 0 or vertex array is bound. */
static void gl_draw(const glpick_mesh_desc *mesh) {
    static const GLenum types[] = {GL_UNSIGNED_INT, GL_UNSIGNED_SHORT, GL_UNSIGNED_BYTE};
    static const size_t sizes[] = {4, 2, 1};
    const size_t all = mesh->indices ? mesh->index_count : mesh->vertex_count;
    const GLsizei count = (GLsizei)(mesh->count ? mesh->count : all - mesh->first);
    (mesh->flags & GLPICK_MESH_RESTART ? glEnable : glDisable)(GL_PRIMITIVE_RESTART);
    glPrimitiveRestartIndex(mesh->restart_index);
    if (mesh->indices)
        glDrawElementsBaseVertex(
            mesh->mode, count, types[mesh->index_type],
            (const char *)mesh->indices + mesh->first * sizes[mesh->index_type], mesh->base_vertex);
    else
        glDrawArrays(mesh->mode, (GLint)mesh->first, count);
}

/* A program that writes each primitive's own vertex numbers, without the adjacent ones. */
static GLuint capture_program(const char *input, int corners, int first, int step) {
    char geometry[500];
    (void)snprintf(geometry, sizeof geometry,
                   "layout(%s) in; layout(points, max_vertices = 3) out;"
                   "in float number[]; out float captured;"
                   "void main() { for (int i = 0; i < %d; i++) {"
                   "  captured = number[%d + %d * i]; EmitVertex(); } }",
                   input, corners, first, step);
    return test_program("layout(location = 0) in float given; out float number;"
                        "void main() { number = given; gl_Position = vec4(0); }",
                        geometry, "void main() {}", "captured");
}

static size_t capture(const glpick_mesh_desc *mesh, float out[1024]) {
    float numbers[256];
    for (int i = 0; i < 256; i++)
        numbers[i] = (float)i;
    GLuint buffer, query, written = 0;
    glGenBuffers(1, &buffer);
    glGenQueries(1, &query);
    glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, buffer);
    glBufferData(GL_TRANSFORM_FEEDBACK_BUFFER, sizeof(float[1024]), NULL, GL_STREAM_READ);
    glVertexAttribPointer(0, 1, GL_FLOAT, GL_FALSE, 0, numbers);
    glEnableVertexAttribArray(0);
    glBeginQuery(GL_TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN, query);
    glBeginTransformFeedback(GL_POINTS);
    gl_draw(mesh);
    glEndTransformFeedback();
    glEndQuery(GL_TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN);
    glDisableVertexAttribArray(0);
    glGetQueryObjectuiv(query, GL_QUERY_RESULT, &written);
    glGetBufferSubData(GL_TRANSFORM_FEEDBACK_BUFFER, 0, sizeof(float[1024]), out);
    glDeleteQueries(1, &query);
    glDeleteBuffers(1, &buffer);
    return written;
}

static uint32_t primitive_count(glpick_object object, glpick_dimension dimension) {
    glpick_object_info info = {GLPICK_SIZED(glpick_object_info)};
    assert_ok(glpick_object_get_info(fixture.scene, object, &info));
    return info.primitive_counts[dimension];
}

/* A driver may start a triangle at any corner, but keeps its winding. */
static bool same_primitive(const uint32_t *ours, const float *theirs, size_t count) {
    bool found = false;
    for (size_t start = 0; start < (count == 3 ? 3 : 1) && !found; start++) {
        found = true;
        for (size_t i = 0; i < count; i++)
            found &= (float)ours[i] == theirs[(start + i) % count];
    }
    return found;
}

static void core_modes_are_assembled_as_transform_feedback_shows(void **state) {
    (void)state;
    static const struct {
        const char *input;
        int corners, first, step, mode_count;
        glpick_draw_mode first_mode;
    } inputs[] = {{"points", 1, 0, 1, 1, GLPICK_POINTS},
                  {"lines", 2, 0, 1, 3, GLPICK_LINES},
                  {"triangles", 3, 0, 1, 3, GLPICK_TRIANGLES},
                  {"lines_adjacency", 2, 1, 1, 2, GLPICK_LINES_ADJACENCY},
                  {"triangles_adjacency", 3, 0, 2, 2, GLPICK_TRIANGLES_ADJACENCY}};
    glEnable(GL_RASTERIZER_DISCARD);
    for (size_t i = 0; i < COUNT_OF(inputs); i++) {
        const size_t corners = (size_t)inputs[i].corners;
        const glpick_dimension dimension = (glpick_dimension)(corners - 1);
        const GLuint program =
            capture_program(inputs[i].input, inputs[i].corners, inputs[i].first, inputs[i].step);
        glUseProgram(program);
        for (uint32_t seed = 0; seed < fixture_rounds(40) * inputs[i].mode_count; seed++) {
            scene_data memory = {.object_count = 0};
            const glpick_mesh_desc mesh = random_draw(
                &memory, &(test_random){seed}, inputs[i].first_mode + seed % inputs[i].mode_count);
            float theirs[1024];
            const size_t count = capture(&mesh, theirs) / corners;
            const glpick_object object = fixture_add(&mesh);
            assert_int_equal(primitive_count(object, dimension), count);
            for (uint32_t p = 0; p < count; p++) {
                uint32_t ours[3];
                size_t size;
                assert_ok(glpick_object_get_primitive(fixture.scene, object, dimension, p, ours, 3,
                                                      &size));
                assert_that(size == corners && same_primitive(ours, theirs + p * corners, size),
                            "mode %d, seed %u: primitive %u differs", mesh.mode, seed, p);
            }
            fixture_clear();
            scene_data_free(&memory);
        }
        glUseProgram(0);
        glDeleteProgram(program);
    }
    glDisable(GL_RASTERIZER_DISCARD);
}

static void load_matrices(const double *projection, const double *modelview) {
    glMatrixMode(GL_PROJECTION);
    glLoadMatrixd(projection);
    glMatrixMode(GL_MODELVIEW);
    glLoadMatrixd(modelview);
}

/* Feedback gives a face as triangles. Each adds 1 to its directed sides, and takes 1 from their
 * opposites, so that diagonals cancel and the boundary is left with its winding. */
static const float *add_sides(const float *token, int sides[256][256]) {
    assert_true(token[0] == GL_POLYGON_TOKEN && token[1] == 3);
    for (int i = 0; i < 3; i++) {
        const long a = lroundf(token[2 + 2 * i]), b = lroundf(token[2 + 2 * ((i + 1) % 3)]);
        sides[a][b]++;
        sides[b][a]--;
    }
    return token + 8;
}

static void quads_and_polygons_are_assembled_as_feedback_mode_shows(void **state) {
    (void)state;
    static int sides[256][256];
    static float tokens[4096], numbered[256][2];
    for (int i = 0; i < 256; i++) {
        numbered[i][0] = (float)i;
        numbered[i][1] = (float)(i * i) / 256;
    }
    glViewport(-1, -1, 512, 512);
    load_matrices((double[]){1.0 / 256, 0, 0, 0, 0, 1.0 / 256, 0, 0, 0, 0, 1, 0, -255.0 / 256,
                             -255.0 / 256, 0, 1},
                  (double[]){SCALING(1, 1, 1)});
    glVertexPointer(2, GL_FLOAT, 0, numbered);
    glEnableClientState(GL_VERTEX_ARRAY);
    for (uint32_t seed = 0; seed < fixture_rounds(120); seed++) {
        scene_data memory = {.object_count = 0};
        const glpick_mesh_desc mesh =
            random_draw(&memory, &(test_random){seed}, GLPICK_QUADS + seed % 3);
        glFeedbackBuffer(COUNT_OF(tokens), GL_2D, tokens);
        glRenderMode(GL_FEEDBACK);
        gl_draw(&mesh);
        const float *token = tokens, *end = tokens + glRenderMode(GL_RENDER);
        const glpick_object object = fixture_add(&mesh);
        for (uint32_t face = 0; face < primitive_count(object, GLPICK_DIMENSION_FACE); face++) {
            uint32_t ours[32];
            size_t size;
            assert_ok(glpick_object_get_primitive(fixture.scene, object, GLPICK_DIMENSION_FACE,
                                                  face, ours, 32, &size));
            memset(sides, 0, sizeof sides);
            for (size_t i = 2; i < size; i++)
                token = add_sides(token, sides);
            for (size_t i = 0; i < size; i++)
                assert_that(sides[ours[i]][ours[(i + 1) % size]] == 1,
                            "mode %d, seed %u: face %u differs", mesh.mode, seed, face);
        }
        assert_ptr_equal(token, end);
        fixture_clear();
        scene_data_free(&memory);
    }
    glDisableClientState(GL_VERTEX_ARRAY);
}

/* One selection pass, made through both. */
typedef struct pass {
    test_random random;
    glpick_selector *selector;
    uint32_t depth;
} pass;

/* OpenGL leaves faces that are not flat and convex undefined. These are regular, or a folded
 * ribbon. */
static void make_faces_convex(scene_data *memory, test_random *random, glpick_mesh_desc *mesh) {
    float *xyz = scene_data_allocate(memory, mesh->vertex_count, sizeof(float[3]));
    double frame[16];
    random_matrix(random, frame);
    assembly faces = assemble(mesh);
    const uint32_t *ring = faces.vertices.at;
    for (uint32_t f = 0, along = 0; f < faces.sizes.count; ring += faces.sizes.at[f++], along++)
        for (uint32_t i = 0; i < faces.sizes.at[f]; i++) {
            const double angle = 6.28 * i / faces.sizes.at[f];
            double p[] = {0.5 * along - 1 + 0.8 * cos(angle), 0.8 * sin(angle), 0.2 * along};
            if (mesh->mode == GLPICK_QUAD_STRIP) {
                const uint32_t row = along + i / 2;
                memcpy(p, (double[]){0.3 * row - 1, i == 1 || i == 2, 0.3 * sin(row)}, sizeof p);
            }
            matrix_apply(frame, p, p);
            for (int k = 0; k < 3; k++)
                xyz[3 * ring[i] + k] = (float)p[k];
        }
    assembly_free(&faces);
    mesh->positions = xyz;
    mesh->position_type = GLPICK_FLOAT;
    mesh->position_stride = 0;
}

static void change_names(pass *p) {
    const uint32_t choice = random_below(&p->random, 10),
                   name = random_below(&p->random, UINT32_MAX);
    if (choice == 0) {
        glInitNames();
        assert_ok(glpick_init_names(p->selector));
        p->depth = 0;
    } else if (choice < 5 || !p->depth) {
        glPushName(name);
        assert_ok(glpick_push_name(p->selector, name));
        p->depth++;
    } else if (choice < 8) {
        glLoadName(name);
        assert_ok(glpick_load_name(p->selector, name));
    } else {
        glPopName();
        assert_ok(glpick_pop_name(p->selector));
        p->depth--;
    }
}

static void gl_draw_instance(const glpick_mesh_desc *mesh, const double *instance) {
    double model[16], across[3];
    matrix_multiply(mesh->transform, instance, model);
    area_vector((double[3]){0}, model, model + 4, across);
    glFrontFace(dot3(across, model + 8) < 0 ? GL_CW : GL_CCW);
    (mesh->style->cull ? glEnable : glDisable)(GL_CULL_FACE);
    glCullFace(mesh->style->cull == GLPICK_CULL_FRONT ? GL_FRONT : GL_BACK);
    glVertexPointer(3, mesh->position_type == GLPICK_DOUBLE ? GL_DOUBLE : GL_FLOAT,
                    (GLsizei)mesh->position_stride, mesh->positions);
    glPushMatrix();
    glMultMatrixd(model);
    gl_draw(mesh);
    glPopMatrix();
}

static void draw_through_both(pass *p, glpick_draw_mode mode) {
    scene_data memory = {.object_count = 0};
    double matrices[3][16];
    for (int i = 0; i < 3; i++)
        random_matrix(&p->random, matrices[i]);
    glpick_mesh_desc mesh = random_draw(&memory, &p->random, mode);
    if (mode >= GLPICK_QUADS && mode <= GLPICK_POLYGON)
        make_faces_convex(&memory, &p->random, &mesh);
    const glpick_style *style = STYLE(.cull = (glpick_cull)random_below(&p->random, 3));
    mesh.style = style;
    mesh.transform = matrices[0];
    mesh.instances = matrices[1];
    mesh.instance_count = 1 + random_below(&p->random, 2);
    const uint32_t flags = random_chance(&p->random, 0.3) ? GLPICK_NAME_INSTANCES : 0;
    for (uint32_t i = 0; i < mesh.instance_count; i++) {
        if (flags)
            glPushName(i);
        gl_draw_instance(&mesh, matrices[1 + i]);
        if (flags)
            glPopName();
    }
    if (random_chance(&p->random, 0.5))
        assert_ok(glpick_selector_draw_arrays(p->selector, &mesh, flags));
    else
        assert_ok(glpick_selector_draw_object(p->selector, fixture_add(&mesh), flags));
    scene_data_free(&memory);
}

/* Gives one vertex to both, in any of the forms. */
static void vertex_through_both(pass *p, const double v[3], bool flat) {
    const float f[] = {(float)v[0], (float)v[1], (float)v[2]};
    const double homogeneous[] = {2 * v[0], 2 * v[1], 2 * v[2], 2};
    switch (flat ? 4 + random_below(&p->random, 2) : random_below(&p->random, 4)) {
    case 0:
        glVertex3f(f[0], f[1], f[2]);
        assert_ok(glpick_vertex(p->selector, f[0], f[1], f[2]));
        break;
    case 1:
        glVertex3fv(f);
        assert_ok(glpick_vertex_fv(p->selector, 3, f));
        break;
    case 2:
        glVertex3dv(v);
        assert_ok(glpick_vertex_dv(p->selector, 3, v));
        break;
    case 3:
        glVertex4dv(homogeneous);
        assert_ok(glpick_vertex_dv(p->selector, 4, homogeneous));
        break;
    case 4:
        glVertex2fv(f);
        assert_ok(glpick_vertex_fv(p->selector, 2, f));
        break;
    default:
        glVertex2dv(v);
        assert_ok(glpick_vertex_dv(p->selector, 2, v));
    }
}

/* The number of vertices may leave a primitive incomplete. */
static void begin_and_end_through_both(pass *p, glpick_draw_mode mode) {
    scene_data memory = {.object_count = 0};
    double xyz[3 * 14];
    for (size_t i = 0; i < COUNT_OF(xyz); i++)
        xyz[i] = random_between(&p->random, -1, 1);
    glpick_mesh_desc mesh = *MESH(mode, .position_type = GLPICK_DOUBLE, .positions = xyz,
                                  .vertex_count = 1 + random_below(&p->random, 14));
    if (mode >= GLPICK_QUADS)
        make_faces_convex(&memory, &p->random, &mesh);
    const bool flat = random_chance(&p->random, 0.2);
    const glpick_cull cull = (glpick_cull)random_below(&p->random, 3);
    glFrontFace(GL_CCW);
    (cull ? glEnable : glDisable)(GL_CULL_FACE);
    glCullFace(cull == GLPICK_CULL_FRONT ? GL_FRONT : GL_BACK);
    assert_ok(glpick_cull_face(p->selector, cull));
    glBegin(mode);
    assert_ok(glpick_begin(p->selector, mode));
    for (uint32_t i = 0; i < mesh.vertex_count; i++) {
        double v[3];
        mesh_position(&mesh, i, v);
        vertex_through_both(p, v, flat);
    }
    glEnd();
    assert_ok(glpick_end(p->selector));
    scene_data_free(&memory);
}

static void aim_both(pass *p) {
    camera cam = random_camera(&p->random);
    cam.window.flags &= ~(uint32_t)GLPICK_VIEW_ZERO_TO_ONE;
    glpick_view view = camera_view(&cam, UNMOVED);
    const double mirror = random_chance(&p->random, 0.2) ? -1 : 1;
    matrix_multiply(view.view, (double[]){SCALING(mirror, 1, 1)}, view.view);
    double center[2], size[2], projection[16] = {SCALING(1, 1, 1)};
    for (int i = 0; i < 2; i++) {
        const double extent = view.viewport[2 + i];
        center[i] = view.viewport[i] + extent * random_between(&p->random, 0.25, 0.75);
        size[i] = random_between(&p->random, 2, 60);
        /* As gluPickMatrix's manual page has it. */
        projection[5 * i] = extent / size[i];
        projection[12 + i] = (extent - 2 * (center[i] - view.viewport[i])) / size[i];
    }
    matrix_multiply(projection, view.projection, projection);
    glViewport(view.viewport[0], view.viewport[1], view.viewport[2], view.viewport[3]);
    load_matrices(projection, view.view);
    assert_ok(glpick_pick_matrix(p->selector, center[0], center[1], size[0], size[1]));
    assert_ok(glpick_selector_set_view(p->selector, &view));

    double plane[4];
    for (int i = 0; i < 4; i++)
        plane[i] = random_between(&p->random, i == 3 ? 0.2 : -1, 1);
    const bool clipped = random_chance(&p->random, 0.3);
    glClipPlane(GL_CLIP_PLANE0, plane);
    (clipped ? glEnable : glDisable)(GL_CLIP_PLANE0);
    assert_ok(glpick_scene_set_clip_planes(fixture.scene, plane, clipped));
}

/* The driver clips in floats. */
#define DEPTH_ROUNDING 1e-5

/* Makes 100 passes in each of the first `modes` draw modes. */
static void compare_with_gl_select(void (*draw)(pass *, glpick_draw_mode), uint32_t modes) {
    size_t records = 0, overflows = 0, hit_in_mode[14] = {0};
    double worst = 0;
    glpick_selector *selector = glpick_selector_create(fixture.scene);
    glEnableClientState(GL_VERTEX_ARRAY);
    for (uint32_t seed = 0; seed < fixture_rounds(100 * modes); seed++) {
        pass p = {.random = {seed}, .selector = selector};
        uint32_t ours[256] = {0}, theirs[256] = {0};
        const size_t size = random_chance(&p.random, 0.1) ? 1 + random_below(&p.random, 20) : 250;
        glSelectBuffer((GLsizei)size, theirs);
        glRenderMode(GL_SELECT);
        assert_ok(glpick_select_buffer(selector, size, ours));
        assert_ok(glpick_render_mode(selector, GLPICK_SELECT, NULL));
        aim_both(&p);
        for (int draws = 0; draws < 5; draws++) {
            for (uint32_t changes = random_below(&p.random, 3); changes--;)
                change_names(&p);
            draw(&p, (glpick_draw_mode)(seed % modes));
        }
        int32_t hits;
        assert_ok(glpick_render_mode(selector, GLPICK_RENDER, &hits));
        const GLint their_hits = glRenderMode(GL_RENDER);
        assert_that(hits == their_hits, "seed %u: %d records, not %d", seed, hits, their_hits);
        for (size_t i = 0, head = 0; i < COUNT_OF(ours); i++) {
            head = i == head + 3 + theirs[head] ? i : head;
            /* Mesa's depths wrap round: it gives 0 at the far plane. */
            const double apart = fmin(ours[i] - theirs[i], theirs[i] - ours[i]) / UINT32_MAX;
            assert_that(apart <= (i == head + 1 || i == head + 2 ? DEPTH_ROUNDING : 0),
                        "seed %u: word %zu is %u, not %u", seed, i, ours[i], theirs[i]);
            worst = fmax(worst, apart);
        }
        records += hits > 0 ? (size_t)hits : 0;
        overflows += hits < 0;
        hit_in_mode[seed % modes] += hits > 0;
        fixture_clear();
    }
    glDisableClientState(GL_VERTEX_ARRAY);
    glpick_selector_destroy(selector);
    printf("%zu records and %zu overflows agree; depths differ by at most %.2g\n", records,
           overflows, worst);
    assert_true(overflows > 20);
    for (uint32_t mode = 0; mode < modes; mode++)
        assert_true(hit_in_mode[mode] > 50);
}

static void selection_mode_writes_the_records_of_gl_select(void **state) {
    (void)state;
    compare_with_gl_select(draw_through_both, 14);
}

static void immediate_mode_writes_the_records_of_gl_select(void **state) {
    (void)state;
    compare_with_gl_select(begin_and_end_through_both, 10);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(core_modes_are_assembled_as_transform_feedback_shows),
        FIXTURE_TEST(quads_and_polygons_are_assembled_as_feedback_mode_shows),
        FIXTURE_TEST(selection_mode_writes_the_records_of_gl_select),
        FIXTURE_TEST(immediate_mode_writes_the_records_of_gl_select),
    };
    glpick_headless *context = test_context_create(GLPICK_PROFILE_COMPATIBILITY);
    GLuint framebuffer, color;
    glGenRenderbuffers(1, &color);
    glBindRenderbuffer(GL_RENDERBUFFER, color);
    glRenderbufferStorage(GL_RENDERBUFFER, GL_RGBA8, 16, 16);
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, color);
    const int failed = RUN_WITHOUT_GL(tests) || glGetError() != GL_NO_ERROR;
    glpick_headless_destroy(context);
    return failed;
}
