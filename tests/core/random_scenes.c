/* Seeded draws, and scenes of them. */
#include "scene_data.h"
#include "support/check.h"

#include <math.h>
#include <string.h>

#define TAU 6.283185307179586
enum { MAX_VERTICES = 160 }; /* vertices in a draw, so that 8-bit indices can hold them */

/* The vertices of a draw and their order, before they are packed into arrays. GLPICK_NONE in
 * `order` is a primitive restart. */
typedef struct vertex_stream {
    test_random *random;
    double xyz[MAX_VERTICES][3];
    uint32_t order[2 * MAX_VERTICES], face_sizes[MAX_VERTICES];
    uint32_t vertex_count, length, face_count;
} vertex_stream;

void random_rotation(test_random *random, double matrix[16]) {
    matrix_multiply(NULL, NULL, matrix);
    for (int a = 0; a < 3; a++) {
        const double angle = random_between(random, 0, TAU);
        const int b = (a + 1) % 3;
        double rotation[16];
        matrix_multiply(NULL, NULL, rotation);
        rotation[5 * a] = rotation[5 * b] = cos(angle);
        rotation[4 * a + b] = sin(angle);
        rotation[4 * b + a] = -sin(angle);
        matrix_multiply(rotation, matrix, matrix);
    }
}

void random_matrix(test_random *random, double matrix[16]) {
    random_rotation(random, matrix);
    for (int column = 0; column < 3; column++) {
        const double stretch = random_between(random, 0.6, 1.2);
        const double sign = random_chance(random, 0.2) ? -1 : 1;
        for (int row = 0; row < 3; row++)
            matrix[4 * column + row] *= sign * stretch;
        matrix[12 + column] = random_between(random, -0.6, 0.6);
    }
}

static void put(vertex_stream *s, const double *frame, double x, double y, double z) {
    matrix_apply(frame, (double[]){x, y, z}, s->xyz[s->vertex_count]);
    s->order[s->length++] = s->vertex_count++;
}

static void put_scattered(vertex_stream *s, uint32_t count) {
    while (count--) {
        double p[3];
        for (int i = 0; i < 3; i++)
            p[i] = random_between(s->random, -1.2, 1.2);
        put(s, NULL, p[0], p[1], p[2]);
    }
}

/* A star-shaped polygon: flat, never self-intersecting, and often concave. */
static void put_star_polygon(vertex_stream *s, uint32_t corners) {
    double frame[16];
    random_matrix(s->random, frame);
    for (uint32_t i = 0; i < corners; i++) {
        const double angle = TAU * (i + random_between(s->random, 0, 0.45)) / corners;
        const double radius = random_between(s->random, 0.15, 1.1);
        put(s, frame, radius * cos(angle), radius * sin(angle), 0);
    }
}

/* Rows of vertices whose cells are convex and not flat. */
static void put_rows(vertex_stream *s, uint32_t rows, uint32_t columns) {
    double frame[16];
    random_matrix(s->random, frame);
    for (uint32_t row = 0; row < rows; row++)
        for (uint32_t column = 0; column < columns; column++) {
            const double x = 0.5 * row - 1 + random_between(s->random, -0.06, 0.06);
            const double z = 0.3 * sin(2.0 * row) + random_between(s->random, -0.08, 0.08);
            put(s, frame, x, 0.5 * column - 0.5, z);
        }
}

static void generate_face_list(vertex_stream *s) {
    put_rows(s, 5, 4);
    s->length = 0;
    for (uint32_t v = 0; v < 15; v++) {
        if (v % 4 == 3)
            continue;
        const bool split = random_chance(s->random, 0.3);
        const uint32_t corners[] = {v, v + 4, v + 5, v + 1, v, v + 5};
        for (int i = 0; i < (split ? 6 : 4); i++)
            s->order[s->length++] = corners[i];
        for (int i = 0; i <= split; i++)
            s->face_sizes[s->face_count++] = split ? 3 : 4;
    }
    for (int i = 0; i < 3; i++) {
        s->face_sizes[s->face_count] = 3 + random_below(s->random, 9);
        put_star_polygon(s, s->face_sizes[s->face_count++]);
    }
}

/* One run between restarts, which may end in an incomplete primitive. */
static void generate_run(vertex_stream *s, glpick_draw_mode mode) {
    const bool wide = mode == GLPICK_TRIANGLES_ADJACENCY || mode == GLPICK_TRIANGLE_STRIP_ADJACENCY;
    if (mode == GLPICK_POLYGON) {
        put_star_polygon(s, 3 + random_below(s->random, 12));
    } else if (mode == GLPICK_QUADS) {
        for (uint32_t quads = 1 + random_below(s->random, 3); quads--;)
            put_star_polygon(s, 4);
        put_scattered(s, random_below(s->random, 4));
    } else if (mode == GLPICK_QUAD_STRIP) {
        put_rows(s, 2 + random_below(s->random, 4), 2);
        put_scattered(s, random_below(s->random, 2));
    } else {
        put_scattered(s, (wide ? 6 : 4) + random_below(s->random, wide ? 14 : 7));
    }
}

static void store_index(void *indices, glpick_index_type type, size_t i, uint32_t value) {
    if (type == GLPICK_UINT8)
        ((uint8_t *)indices)[i] = (uint8_t)value;
    else if (type == GLPICK_UINT16)
        ((uint16_t *)indices)[i] = (uint16_t)value;
    else
        ((uint32_t *)indices)[i] = value;
}

/* Vertex v of the stream is stored as vertex remap[v] of the mesh. */
static void store_indices(scene_data *scene, const vertex_stream *s, const uint32_t *remap,
                          glpick_mesh_desc *mesh) {
    static const uint32_t highest[] = {UINT32_MAX, UINT16_MAX, UINT8_MAX};
    mesh->index_type = (glpick_index_type)random_below(s->random, 3);
    mesh->restart_index = random_chance(s->random, 0.7) ? highest[mesh->index_type] : 250;
    mesh->base_vertex = (int32_t)mesh->first - (int32_t)random_below(s->random, 7);
    mesh->index_count = mesh->first + s->length + (mesh->count ? 2 : 0);
    void *indices = scene_data_allocate(scene, mesh->index_count, sizeof(uint32_t));
    for (size_t i = 0; i < mesh->index_count; i++) {
        const uint32_t v = i - mesh->first < s->length ? s->order[i - mesh->first] : 0;
        store_index(indices, mesh->index_type, i,
                    v == GLPICK_NONE ? mesh->restart_index
                                     : remap[v] - (uint32_t)mesh->base_vertex);
    }
    mesh->indices = indices;
}

static void store_positions(scene_data *scene, const vertex_stream *s, const uint32_t *remap,
                            glpick_mesh_desc *mesh) {
    const bool doubles = random_chance(s->random, 0.4);
    const size_t size = doubles ? sizeof(double) : sizeof(float);
    const size_t width = 3 + random_below(s->random, 3);
    void *positions = scene_data_allocate(scene, mesh->vertex_count * width, size);
    for (uint32_t v = 0; v < s->vertex_count; v++)
        for (size_t i = 0; i < 3; i++) {
            if (doubles)
                ((double *)positions)[remap[v] * width + i] = s->xyz[v][i];
            else
                ((float *)positions)[remap[v] * width + i] = (float)s->xyz[v][i];
        }
    mesh->positions = positions;
    mesh->position_type = doubles ? GLPICK_DOUBLE : GLPICK_FLOAT;
    mesh->position_stride = width == 3 ? 0 : width * size;
}

glpick_mesh_desc random_draw(scene_data *scene, test_random *random, glpick_draw_mode mode) {
    vertex_stream s = {.random = random};
    glpick_mesh_desc mesh = {GLPICK_SIZED(glpick_mesh_desc), .mode = mode};
    const bool indexed = mode == GLPICK_FACE_LIST || random_chance(random, 0.65);
    if (mode == GLPICK_FACE_LIST) {
        generate_face_list(&s);
        mesh.face_count = s.face_count;
        mesh.face_sizes = memcpy(scene_data_allocate(scene, 1, sizeof s.face_sizes), s.face_sizes,
                                 sizeof s.face_sizes);
    } else {
        generate_run(&s, mode);
        mesh.flags = indexed && random_chance(random, 0.5) ? GLPICK_MESH_RESTART : 0;
    }
    for (uint32_t runs = mesh.flags ? 1 + random_below(random, 2) : 0; runs--;) {
        s.order[s.length++] = GLPICK_NONE;
        if (random_chance(random, 0.3)) {
            put_scattered(&s, random_below(random, 2));
            s.order[s.length++] = GLPICK_NONE;
        }
        generate_run(&s, mode);
    }
    mesh.flags |= random_chance(random, 0.3) ? GLPICK_MESH_BORROW : 0;
    mesh.first = random_chance(random, 0.5) ? random_below(random, 6) : 0;
    mesh.count = random_chance(random, 0.5) ? s.length : 0;
    mesh.vertex_count = mesh.first + s.vertex_count + (mesh.count ? 2 : 0);

    uint32_t remap[MAX_VERTICES] = {0};
    for (uint32_t v = 0; v < s.vertex_count; v++) {
        const uint32_t other = indexed ? random_below(random, v + 1) : v;
        remap[v] = remap[other];
        remap[other] = (uint32_t)mesh.first + v;
    }
    if (indexed)
        store_indices(scene, &s, remap, &mesh);
    store_positions(scene, &s, remap, &mesh);
    return mesh;
}

/* The texture coordinates are a linear function of position, so every triangulation of a flat face
 * has the same holes. */
static void add_alpha_mask(scene_data *scene, test_random *random, object_data *object) {
    float *uvs = scene_data_allocate(scene, object->mesh.vertex_count, sizeof(float[2]));
    uint8_t *alpha = scene_data_allocate(scene, 6, 1);
    for (uint32_t v = 0; v < object->mesh.vertex_count; v++) {
        double p[3];
        mesh_position(&object->mesh, v, p);
        uvs[2 * v] = (float)(0.41 + dot3(p, (double[]){0.7, 0.13, 0.3}));
        uvs[2 * v + 1] = (float)(0.57 + dot3(p, (double[]){-0.2, 0.6, 0.25}));
    }
    for (int i = 0; i < 6; i++)
        alpha[i] = (uint8_t)random_below(random, 256);
    object->mesh.uvs = uvs;
    object->mask = (glpick_material_desc){GLPICK_SIZED(glpick_material_desc), .alpha = alpha,
                                          .width = 3, .height = 2, .cutoff = 0.35};
    object->mask.wrap_u = (glpick_wrap)random_below(random, 3);
    object->mask.wrap_v = (glpick_wrap)random_below(random, 3);
}

/* Loose lines and points between the face list's own vertices. */
static void add_loose_primitives(scene_data *scene, glpick_mesh_desc *mesh) {
    assembly faces = assemble(mesh);
    const uint32_t *used = faces.vertices.at, last = faces.vertices.count - 1;
    const uint32_t numbers[] = {used[0], used[last], used[1], used[last - 1], used[2], used[last]};
    uint32_t *copy = memcpy(scene_data_allocate(scene, 1, sizeof numbers), numbers, sizeof numbers);
    assembly_free(&faces);
    mesh->lines = copy;
    mesh->points = copy + 4;
    mesh->line_count = mesh->point_count = 2;
}

static void add_tags(scene_data *scene, test_random *random, glpick_mesh_desc *mesh) {
    uint32_t *tags = scene_data_allocate(scene, MAX_VERTICES + 2, sizeof *tags);
    for (int i = 0; i < MAX_VERTICES + 2; i++)
        tags[i] = 7 * random_below(random, 4) - 1; /* GLPICK_NONE among them */
    mesh->face_tags = tags;
    mesh->line_tags = tags + 1;
    mesh->point_tags = tags + 2;
}

static const double *random_matrices(scene_data *scene, test_random *random, size_t count) {
    double *matrices = scene_data_allocate(scene, count, sizeof(double[16]));
    for (size_t i = 0; i < count; i++)
        random_matrix(random, matrices + 16 * i);
    return matrices;
}

static void add_random_object(scene_data *scene, test_random *random, glpick_draw_mode mode) {
    object_data *object = &scene->objects[scene->object_count];
    glpick_style *style = &object->style;
    object->mesh = random_draw(scene, random, mode);
    *style = (glpick_style){GLPICK_SIZED(glpick_style), .user_value = scene->object_count++};
    if (random_chance(random, 0.6))
        object->mesh.transform = random_matrices(scene, random, 1);
    if (random_chance(random, 0.3)) {
        object->mesh.instance_count = 1 + random_below(random, 3);
        object->mesh.instances = random_matrices(scene, random, object->mesh.instance_count);
    }
    if (mode == GLPICK_FACE_LIST && random_chance(random, 0.5))
        add_loose_primitives(scene, &object->mesh);
    if (random_chance(random, 0.4))
        add_tags(scene, random, &object->mesh);
    if (random_chance(random, 0.2))
        add_alpha_mask(scene, random, object);
    if (random_chance(random, 0.4))
        style->cull = (glpick_cull)random_below(random, 3);
    if (random_chance(random, 0.3)) {
        style->point_size_px = random_between(random, 1, 9);
        style->line_width_px = random_between(random, 1, 6);
    }
    if (style->user_value && random_chance(random, 0.15))
        style->flags = random_chance(random, 0.6) ? GLPICK_UNPICKABLE : GLPICK_HIDDEN;
}

scene_data random_scene(test_random *random, glpick_draw_mode mode) {
    scene_data scene = {.object_count = 0};
    add_random_object(&scene, random, mode);
    for (uint32_t more = 1 + random_below(random, 3); more--;) {
        const uint32_t number = random_below(random, MODE_COUNT);
        add_random_object(&scene, random, MODE_NUMBER(number));
    }
    scene.plane_count = random_chance(random, 0.3) ? 1 + random_below(random, 3) : 0;
    for (uint32_t i = 0; i < 4 * scene.plane_count; i++)
        scene.planes[i / 4][i % 4] = random_between(random, i % 4 == 3 ? 0.2 : -1, 1);
    return scene;
}
