/* A program written against glpick 1.1, with the calls that it added. It must work with every later
 * release, as it is. The client of 1.0 has the calls that were there before.
 *
 * Usage: client CUBE.obj */
#include <glpick/formats.h>
#include <glpick/glpick.h>
#include <glpick/headless.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void check(bool holds, const char *what, int line) {
    if (holds)
        return;
    (void)fprintf(stderr, "client.c:%d: %s\n", line, what);
    exit(1);
}
#define CHECK(condition) check(condition, #condition, __LINE__)
#define OK(call) CHECK((call) == GLPICK_OK)
#define NEAR(a, b) CHECK(fabs((a) - (b)) < 1e-4)

enum { GL_VERTEX_SHADER = 0x8B31, GL_FRAGMENT_SHADER = 0x8B30, GL_UNSIGNED_BYTE = 0x1401 };
enum { GL_ELEMENT_ARRAY_BUFFER = 0x8893, GL_STATIC_DRAW = 0x88E4 };
enum { GL_FRAMEBUFFER = 0x8D40, GL_RENDERBUFFER = 0x8D41, GL_COLOR_ATTACHMENT0 = 0x8CE0 };
enum { GL_RGBA8 = 0x8058 };

/* A square of two triangles, from 10 to 90 in a view of one unit to a pixel, 5 from the eye. */
static const float SQUARE[] = {-40, 40, 0, -40, -40, 0, 40, 40, 0, 40, -40, 0};
static const glpick_mesh_desc MESH = {GLPICK_SIZED(glpick_mesh_desc), .mode = GLPICK_TRIANGLE_STRIP,
                                      .positions = SQUARE, .vertex_count = 4};
static glpick_scene *scene;
static glpick_picker *picker;
static glpick_object square;
static glpick_view view = {GLPICK_SIZED(glpick_view), .viewport = {0, 0, 100, 100}};

#define QUERY(...) (&(glpick_query){GLPICK_SIZED(glpick_query), __VA_ARGS__})

static glpick_hit pick(const glpick_query *query) {
    /* A later library must not write past the struct that this release has. */
    struct {
        glpick_hit hit;
        char after[64];
    } result = {{GLPICK_SIZED(glpick_hit)}, "untouched"};
    OK(glpick_pick(picker, &view, query, &result.hit));
    CHECK(strcmp(result.after, "untouched") == 0);
    return result.hit;
}

static void picks_and_snaps(void) {
    glpick_hit hit = pick(QUERY(.x = 70, .y = 60, .flags = GLPICK_PIXELS_ONLY));
    CHECK(hit.primitive == 1 && !hit.back_facing && hit.corners[2][1] == -40);
    hit = pick(QUERY(.x = 52, .y = 12, .snaps = GLPICK_SNAP_ALL));
    CHECK(hit.snap == GLPICK_SNAP_MIDPOINT && hit.position[0] == 0 && hit.position[1] == 40);
    CHECK(pick(QUERY(.x = 93, .y = 50, .mode = GLPICK_PICK_FACE, .face_radius_px = 5)).kind);
    bool visible[2];
    OK(glpick_are_visible(picker, &view, NULL, (double[]){0, 0, 1, 0, 0, -1}, 2, visible));
    CHECK(visible[0] && !visible[1]);
}

static void arrays_and_maps(void) {
    int32_t faces[2];
    double depths[2];
    const glpick_hit_arrays hits = {GLPICK_SIZED(glpick_hit_arrays), .primitives = faces,
                                    .depths = depths};
    OK(glpick_pick_many(picker, &view, QUERY(.mode = GLPICK_PICK_FACE), (double[]){20, 20, 2, 2}, 2,
                        &hits));
    CHECK(faces[0] == 0 && faces[1] == -1 && isinf(depths[1]));
    const glpick_ray_arrays rays = {GLPICK_SIZED(glpick_ray_arrays), .flags = GLPICK_ONE_DIRECTION,
                                    .count = 2, .origins = (double[]){-9, 9, 1, 9, -9, 2},
                                    .directions = (double[]){0, 0, -1}};
    OK(glpick_cast_rays(picker, &rays, NULL, &hits));
    CHECK(faces[0] == 0 && faces[1] == 1);
    NEAR(depths[1], 2);
    size_t count;
    OK(glpick_pick_all(picker, &view, QUERY(.x = 70, .y = 60), &count));
    OK(glpick_picker_get_hits(picker, 0, count, &hits));
    CHECK(count == 1 && faces[0] == 1);

    static float weights[100][100][3], normals[100][100][3];
    static int32_t corners[100][100][3];
    static double positions[100][100][3];
    OK(glpick_render_maps(picker, &view,
                          &(glpick_map_desc){GLPICK_SIZED(glpick_map_desc), .weights = **weights,
                                             .weight_corners = **corners, .positions = **positions,
                                             .normals = **normals}));
    NEAR(weights[29][19][1], 19.5 / 80);
    NEAR(positions[29][19][0], -30.5);
    CHECK(corners[29][19][2] == 2 && normals[29][19][2] == 1 && corners[0][0][0] == -1);
}

static void topology(void) {
    const glpick_hit hit = pick(QUERY(.x = 20, .y = 20));
    glpick_element seed, elements[4];
    size_t count;
    OK(glpick_hit_element(&hit, GLPICK_ELEMENT_FACE, &seed, NULL));
    OK(glpick_scene_neighbors(scene, GLPICK_ELEMENT_FACE, &seed, GLPICK_ELEMENT_FACE, elements, 4,
                              &count, NULL));
    CHECK(count == 1 && elements[0].number == 1);

    glpick_selection *selection = glpick_selection_create(scene, GLPICK_ELEMENT_FACE);
    glpick_measures measures = {GLPICK_SIZED(glpick_measures)};
    OK(glpick_selection_join_by_position(selection, true));
    OK(glpick_selection_edit(selection, GLPICK_REPLACE, &seed, 1));
    OK(glpick_selection_extend(selection, GLPICK_EXTEND_SURFACE, 0));
    OK(glpick_selection_measure(selection, &measures));
    NEAR(measures.area, 6400);
    glpick_loop_vertex loop[8];
    OK(glpick_selection_extend(selection, GLPICK_EXTEND_BOUNDARY, 0));
    OK(glpick_selection_loops(selection, loop, 8, &count));
    CHECK(count == 5 && loop[0].vertex == loop[4].vertex);
    OK(glpick_selection_find(selection, GLPICK_SUBTRACT, GLPICK_BOUNDARY_EDGES));
    OK(glpick_selection_copy(selection, elements, 4, &count));
    CHECK(count == 0);
    glpick_selection_destroy(selection);
    glpick_health health = {GLPICK_SIZED(glpick_health)};
    OK(glpick_object_check(scene, square, &health, NULL));
    CHECK(health.boundary_loops == 1 && health.flipped_faces == 0);
}

static void edits(void) {
    uint32_t face = 1;
    size_t count;
    OK(glpick_object_hide_faces(scene, square, &face, 1, true));
    OK(glpick_object_get_hidden_faces(scene, square, &face, 1, &count));
    CHECK(count == 1 && face == 1 && pick(QUERY(.x = 70, .y = 60)).kind == GLPICK_MISS);
    glpick_mesh_desc more = MESH;
    more.flags = GLPICK_MESH_APPEND;
    OK(glpick_object_set_mesh(scene, square, &more));
    CHECK(pick(QUERY(.x = 70, .y = 60)).primitive == 3);
    static const float nearer[] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 2, 0, 0, 0, 1};
    OK(glpick_object_set_matrices(scene, square,
                                  &(glpick_matrices_desc){GLPICK_SIZED(glpick_matrices_desc),
                                                          .flags = GLPICK_MATRICES_BY_ROWS,
                                                          .transform = nearer}));
    NEAR(pick(QUERY(.x = 70, .y = 60)).depth, 3);
    OK(glpick_scene_remove(scene, square));
}

static void immediate_mode(void) {
    glpick_selector *selector = glpick_selector_create(scene);
    uint32_t buffer[8];
    int32_t hits;
    OK(glpick_select_buffer(selector, 8, buffer));
    OK(glpick_render_mode(selector, GLPICK_SELECT, NULL));
    OK(glpick_selector_set_view(selector, &view));
    OK(glpick_cull_face(selector, GLPICK_CULL_BACK));
    OK(glpick_push_name(selector, 42));
    OK(glpick_begin(selector, GLPICK_TRIANGLES));
    OK(glpick_vertex(selector, 0, 0, 0));
    OK(glpick_vertex_fv(selector, 2, (float[]){9, 0}));
    OK(glpick_vertex_dv(selector, 3, (double[]){0, 9, 0}));
    OK(glpick_end(selector));
    OK(glpick_render_mode(selector, GLPICK_RENDER, &hits));
    CHECK(hits == 1 && buffer[3] == 42);
    glpick_selector_destroy(selector);
}

static glpick_gl_loader loader;
#define GL(result, name, ...) ((result(*)(__VA_ARGS__))loader(#name))

static void add_shader(unsigned program, unsigned stage, const char *source) {
    const unsigned shader = GL(unsigned, glCreateShader, unsigned)(stage);
    GL(void, glShaderSource, unsigned, int, const char **, const int *)(shader, 1, &source, NULL);
    GL(void, glCompileShader, unsigned)(shader);
    GL(void, glAttachShader, unsigned, unsigned)(program, shader);
}

/* A draw of the vertices 0 to 3 then gives the square. */
static void prepare_to_draw(void) {
    const unsigned program = GL(unsigned, glCreateProgram, void)();
    add_shader(program, GL_VERTEX_SHADER,
               "#version 330\nvoid main() { gl_Position = vec4(gl_VertexID < 2 ? -0.8 : 0.8,"
               "gl_VertexID % 2 == 0 ? 0.8 : -0.8, -1.0 / 9.0, 1); }");
    add_shader(program, GL_FRAGMENT_SHADER,
               "#version 330\nout vec4 c; void main() { c = vec4(1); }");
    GL(void, glLinkProgram, unsigned)(program);
    GL(void, glUseProgram, unsigned)(program);
    unsigned name;
    GL(void, glGenVertexArrays, int, unsigned *)(1, &name);
    GL(void, glBindVertexArray, unsigned)(name);
    GL(void, glGenBuffers, int, unsigned *)(1, &name);
    GL(void, glBindBuffer, unsigned, unsigned)(GL_ELEMENT_ARRAY_BUFFER, name);
    GL(void, glBufferData, unsigned, intptr_t, const void *, unsigned)
    (GL_ELEMENT_ARRAY_BUFFER, 4, (uint8_t[]){0, 1, 2, 3}, GL_STATIC_DRAW);
    GL(void, glGenFramebuffers, int, unsigned *)(1, &name);
    GL(void, glBindFramebuffer, unsigned, unsigned)(GL_FRAMEBUFFER, name);
    GL(void, glGenRenderbuffers, int, unsigned *)(1, &name);
    GL(void, glBindRenderbuffer, unsigned, unsigned)(GL_RENDERBUFFER, name);
    GL(void, glRenderbufferStorage, unsigned, unsigned, int, int)
    (GL_RENDERBUFFER, GL_RGBA8, 100, 100);
    GL(void, glFramebufferRenderbuffer, unsigned, unsigned, unsigned, unsigned)
    (GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, name);
    GL(void, glViewport, int, int, int, int)(0, 0, 100, 100);
}

static void draw(void) {
    GL(void, glDrawArrays, unsigned, int, int)(GLPICK_TRIANGLE_STRIP, 0, 4);
}

static void recording(void) {
    const glpick_query *query = QUERY(.x = 70, .y = 60);
    glpick_hit hit = {GLPICK_SIZED(glpick_hit)};
    prepare_to_draw();
    OK(glpick_record_begin(picker, &view, query));
    glpick_record_bounds(picker, (float[]){-49, 48, 0}, (float[]){-48, 49, 0});
    draw();
    glpick_record_name(picker, 77);
    draw();
    glpick_record_set(picker, GLPICK_RECORD_SKIP, true);
    draw();
    OK(glpick_record_end(picker, &hit));
    CHECK(hit.object.index == 1 && hit.primitive == 1 && hit.user_value == 77);
    CHECK(glpick_record_get_name(picker, 1) == 77);
    NEAR(hit.depth, 5);

    uint64_t ticket;
    OK(glpick_record_begin(picker, &view, query));
    glpick_record_arrays(picker, GLPICK_TRIANGLE_STRIP, 0, 4, 1);
    OK(glpick_record_end_request(picker, &ticket));
    GL(void, glFinish, void)();
    OK(glpick_pick_poll(picker, ticket, &hit));
    CHECK(hit.primitive == 1);

    glpick_status status = GLPICK_PENDING;
    for (int frame = 0; frame < 4 && status == GLPICK_PENDING; frame++) {
        OK(glpick_record_begin(picker, &view, query));
        glpick_record_elements(picker, GLPICK_TRIANGLE_STRIP, 4, GL_UNSIGNED_BYTE, NULL, 1);
        status = glpick_record_end_latest(picker, &hit);
        GL(void, glFinish, void)();
    }
    CHECK(status == GLPICK_OK && hit.primitive == 1);

    glpick_selection *selection = glpick_selection_create(scene, GLPICK_ELEMENT_FACE);
    const glpick_region box = {GLPICK_SIZED(glpick_region), .coordinates = (double[]){0, 0, 30, 30},
                               .coordinate_count = 4};
    const glpick_element *elements;
    size_t count;
    OK(glpick_record_begin_select(picker, &view, &box, GLPICK_REPLACE, selection));
    glpick_record_draw(picker, &(glpick_draw_call){GLPICK_SIZED(glpick_draw_call),
                                                   .mode = GLPICK_TRIANGLE_STRIP, .count = 4});
    OK(glpick_record_end_select(picker, &elements, &count));
    CHECK(count == 1 && elements[0].number == 0);
    glpick_selection_destroy(selection);
}

static void count_vertices(void *total, const glpick_export_map *map) {
    *(size_t *)total += map->vertex_count;
}

/* `scratch` is a path that it may write to. */
static void files(const char *cube, const char *scratch) {
    glpick_model *model, *again;
    glpick_object object;
    glpick_part_info part = {GLPICK_SIZED(glpick_part_info)};
    size_t count = 9;
    OK(glpick_model_load(cube, NULL, &model, NULL));
    OK(glpick_model_add(model, scene, NULL, &object, NULL));
    OK(glpick_model_get_part(model, 0, &part, NULL));
    OK(glpick_model_get_normals(model, 0, NULL, 0, &count, NULL));
    CHECK(!count && !part.node_path_count && !part.extras);
    CHECK(!glpick_model_referenced_file(model, 0));

    glpick_selection *selection = glpick_selection_create(scene, GLPICK_ELEMENT_FACE);
    OK(glpick_selection_edit(selection, GLPICK_ADD, &(glpick_element){object, 0, 2, 0}, 1));
    const glpick_export_desc what = {GLPICK_SIZED(glpick_export_desc),
                                     .selection = selection,
                                     .models = &(glpick_placed_model){model, &object},
                                     .model_count = 1,
                                     .map = count_vertices,
                                     .context = &count};
    OK(glpick_selection_save(scene, &what, scratch, NULL, NULL));
    OK(glpick_model_load(scratch, NULL, &again, NULL));
    CHECK(count == 4 && glpick_model_format(again) == GLPICK_FORMAT_XYZ && remove(scratch) == 0);
    glpick_model_destroy(again);
    glpick_selection_destroy(selection);
    OK(glpick_scene_remove(scene, object));
    glpick_model_destroy(model);
}

int main(int argc, char **argv) {
    CHECK(argc == 2);
    glpick_headless *context = glpick_headless_create(NULL, NULL);
    CHECK(context != NULL);
    glpick_gpu_info gpu = {GLPICK_SIZED(glpick_gpu_info)};
    CHECK(glpick_headless_get_gpu(context, 9999, &gpu, NULL) < 0);
    loader = glpick_record_loader(glpick_headless_loader(context));
    scene = glpick_scene_create(NULL);
    OK(glpick_scene_add(scene, &MESH, &square));
    picker = glpick_picker_create_with(
        scene, &(glpick_picker_desc){GLPICK_SIZED(glpick_picker_desc), .loader = loader}, NULL);
    OK(glpick_view_look_at(&view, (double[]){0, 0, 5}, (double[]){0, 0, 0}, (double[]){0, 1, 0},
                           NULL));
    OK(glpick_view_orthographic(&view, 100, 1, 10, NULL));
    picks_and_snaps();
    arrays_and_maps();
    topology();
    edits();
    immediate_mode();
    recording();
    char scratch[4096];
    (void)snprintf(scratch, sizeof scratch, "%s.xyz", argv[0]);
    files(argv[1], scratch);
    glpick_picker_destroy(picker);
    glpick_scene_destroy(scene);
    glpick_headless_destroy(context);
    return 0;
}
