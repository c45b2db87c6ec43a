/* Dense meshes: generated ones, and plain OBJ and OFF files. */
#include "scene_data.h"
#include "support/check.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define TAU 6.283185307179586

scene_data knot_scene(uint32_t rings, uint32_t sides) {
    scene_data scene = {.object_count = 1};
    const size_t count = (size_t)rings * sides;
    float *xyz = scene_data_allocate(&scene, count, sizeof(float[3]));
    uint32_t *indices = scene_data_allocate(&scene, count, sizeof(uint32_t[6]));
    for (uint32_t ring = 0, v = 0; ring < rings; ring++)
        for (uint32_t side = 0; side < sides; side++, v++) {
            const double t = TAU * ring / rings, s = TAU * side / sides;
            const double thickness = 0.3 + 0.04 * sin(31 * t) * cos(3 * s);
            const double radius = 1.2 + 0.5 * cos(3 * t) + thickness * cos(s);
            xyz[3 * v] = (float)(radius * cos(2 * t));
            xyz[3 * v + 1] = (float)(radius * sin(2 * t));
            xyz[3 * v + 2] = (float)(0.5 * sin(3 * t) + thickness * sin(s));
            const uint32_t here = ring * sides, next = (ring + 1) % rings * sides;
            const uint32_t up = (side + 1) % sides;
            memcpy(indices + 6 * v,
                   (uint32_t[]){v, next + side, next + up, v, next + up, here + up},
                   sizeof(uint32_t[6]));
        }
    scene.objects[0].style = (glpick_style){GLPICK_SIZED(glpick_style)};
    scene.objects[0].mesh = (glpick_mesh_desc){
        GLPICK_SIZED(glpick_mesh_desc), .mode = GLPICK_TRIANGLES, .positions = xyz,
        .vertex_count = count,          .indices = indices,       .index_count = 6 * count};
    return scene;
}

enum { THICKET_PIPES = 14, THICKET_NEEDLES = 40, MOST_SIDES = 70 };

typedef struct thicket {
    float *xyz;
    uint32_t *indices, *sizes;
    uint32_t vertex_count, index_count, face_count;
} thicket;

static void add_thicket_vertex(thicket *made, const double frame[16], const double local[3]) {
    double p[3];
    matrix_apply(frame, local, p);
    for (uint32_t i = 0; i < 3; i++)
        made->xyz[3 * made->vertex_count + i] = (float)p[i];
    made->vertex_count++;
}

static void add_thicket_face(thicket *made, const uint32_t *corners, uint32_t count) {
    memcpy(made->indices + made->index_count, corners, count * sizeof *corners);
    made->index_count += made->sizes[made->face_count++] = count;
}

static void add_thicket_pipe(thicket *made, test_random *random, uint32_t sides) {
    const uint32_t first = made->vertex_count, kind = random_below(random, 6);
    const double radius = random_between(random, 0.02, 0.012 * sides),
                 top_radius = radius * (kind == 0   ? 0
                                        : kind == 1 ? 0.4
                                                    : 1);
    double frame[16];
    uint32_t cap[MOST_SIDES];
    random_matrix(random, frame);
    for (uint32_t v = 0; v < 2 * sides; v++) {
        const uint32_t side = v / 2;
        const double out = v % 2 ? top_radius : radius, angle = TAU * side / sides;
        add_thicket_vertex(made, frame,
                           (double[]){out * cos(angle), out * sin(angle), v % 2 ? 1.3 : -1.3});
    }
    for (uint32_t side = 0; side < sides * (kind == 2 ? 2 : 1); side++) {
        const uint32_t here = first + 2 * (side % sides), next = first + 2 * ((side + 1) % sides);
        cap[side % sides] = here;
        if (kind == 3 && random_chance(random, 0.3))
            continue;
        if (kind == 4) {
            add_thicket_face(made, (uint32_t[]){here, next, next + 1, here + 1}, 4);
            continue;
        }
        add_thicket_face(made, (uint32_t[]){here, next, kind ? next + 1 : first + 1}, 3);
        if (kind)
            add_thicket_face(made, (uint32_t[]){here, next + 1, here + 1}, 3);
    }
    if (sides == MOST_SIDES)
        add_thicket_face(made, cap, sides);
}

scene_data thicket_scene(test_random *random) {
    enum { ROOM = 16 * THICKET_PIPES * MOST_SIDES };
    scene_data scene = {.object_count = 1, .plane_count = random_chance(random, 0.4)};
    thicket made = {scene_data_allocate(&scene, ROOM, sizeof(float)),
                    scene_data_allocate(&scene, ROOM, sizeof(uint32_t)),
                    scene_data_allocate(&scene, ROOM, sizeof(uint32_t)),
                    0,
                    0,
                    0};
    for (int pipe = 0; pipe < THICKET_PIPES; pipe++)
        add_thicket_pipe(&made, random, pipe ? 3 + random_below(random, 16) : MOST_SIDES);
    for (int needle = 0; needle < THICKET_NEEDLES; needle++) {
        double frame[16];
        random_matrix(random, frame);
        const uint32_t first = made.vertex_count;
        for (int corner = 0; corner < 3; corner++)
            add_thicket_vertex(&made, frame, (double[]){corner ? 1 : -1, 0.01 * corner, 0});
        add_thicket_face(&made, (uint32_t[]){first, first + 1, first + 2}, 3);
    }
    for (int i = 0; i < 4; i++)
        scene.planes[0][i] = random_between(random, i < 3 ? -1 : 0.1, 1);
    scene.objects[0].style = (glpick_style){GLPICK_SIZED(glpick_style)};
    scene.objects[0].mesh =
        (glpick_mesh_desc){GLPICK_SIZED(glpick_mesh_desc), .mode = GLPICK_FACE_LIST,
                           .positions = made.xyz,          .vertex_count = made.vertex_count,
                           .indices = made.indices,        .index_count = made.index_count,
                           .face_sizes = made.sizes,       .face_count = made.face_count};
    return scene;
}

scene_data pipes_scene(test_random *random) {
    enum { PIPES = 3, SIDES = 160, VERTICES = PIPES * 2 * SIDES };
    scene_data scene = {.object_count = 1};
    float *xyz = scene_data_allocate(&scene, VERTICES, sizeof(float[3]));
    uint32_t *indices = scene_data_allocate(&scene, VERTICES, sizeof(uint32_t[6]));
    size_t count = 0;
    double frame[16];
    for (uint32_t v = 0; v < VERTICES; v++) {
        const uint32_t first = v - v % (2 * SIDES), side = (v - first) / 2;
        if (v == first)
            random_matrix(random, frame);
        double p[] = {0.25 * cos(TAU * side / SIDES), 0.25 * sin(TAU * side / SIDES),
                      v % 2 ? 1.6 : -1.6};
        matrix_apply(frame, p, p);
        for (int i = 0; i < 3; i++)
            xyz[3 * v + i] = (float)p[i];
        const uint32_t next = first + (v - first + 1) % (2 * SIDES),
                       after = first + (v - first + 2) % (2 * SIDES);
        const uint32_t wall_and_cap[] = {v, next, after, first + v % 2, v, after};
        for (int i = 0; i < (side > 0 && side + 1 < SIDES ? 6 : 3); i++)
            indices[count++] = wall_and_cap[i];
    }
    scene.objects[0].style = (glpick_style){GLPICK_SIZED(glpick_style)};
    scene.objects[0].mesh = (glpick_mesh_desc){
        GLPICK_SIZED(glpick_mesh_desc), .mode = GLPICK_TRIANGLES, .positions = xyz,
        .vertex_count = VERTICES,       .indices = indices,       .index_count = count};
    return scene;
}

enum { CAPACITY = 1 << 16 };

typedef struct contents {
    double *xyz;
    uint32_t *corners, *sizes;
    size_t vertex_count, corner_count, face_count;
} contents;

static void read_vertex(contents *file, char *text) {
    for (int i = 0; i < 3; i++)
        file->xyz[3 * file->vertex_count + i] = strtod(text, &text);
    file->vertex_count++;
}

static void read_face(contents *file, char *text, long first_number) {
    for (char *word = strtok(text, " \t\r\n"); word; word = strtok(NULL, " \t\r\n")) {
        const long number = strtol(word, NULL, 10);
        file->corners[file->corner_count++] =
            (uint32_t)(number < 0 ? (long)file->vertex_count + number : number - first_number);
        file->sizes[file->face_count]++;
    }
    file->face_count++;
}

static void read_lines(contents *file, FILE *stream, bool off) {
    char line[4096];
    size_t off_vertices = 0;
    for (size_t number = 0; fgets(line, sizeof line, stream); number++) {
        assert_that(file->vertex_count < CAPACITY && file->corner_count + sizeof line < CAPACITY,
                    "the mesh is too large");
        char *rest;
        const unsigned long leading = strtoul(line, &rest, 10);
        if (off && number == 1)
            off_vertices = leading;
        else if (off ? file->vertex_count < off_vertices : !strncmp(line, "v ", 2))
            read_vertex(file, off ? line : line + 2);
        else if (off ? leading > 0 : !strncmp(line, "f ", 2))
            read_face(file, off ? rest : line + 2, !off);
    }
}

scene_data public_mesh_scene(const char *name) {
    char path[4096];
    (void)snprintf(path, sizeof path, "%s/%s", TEST_MESHES, name);
    FILE *stream = fopen(path, "r");
    if (!stream) {
        print_message("skipped: there is no %s\n", path);
        skip();
        abort();
    }
    scene_data scene = {.object_count = 1};
    contents file = {.xyz = scene_data_allocate(&scene, CAPACITY, sizeof(double[3])),
                     .corners = scene_data_allocate(&scene, CAPACITY, sizeof(uint32_t)),
                     .sizes = scene_data_allocate(&scene, CAPACITY, sizeof(uint32_t))};
    read_lines(&file, stream, strstr(name, ".off") != NULL);
    (void)fclose(stream);

    double mean[3] = {0}, radius = 0;
    for (size_t i = 0; i < 3 * file.vertex_count; i++)
        mean[i % 3] += file.xyz[i] / (double)file.vertex_count;
    for (size_t i = 0; i < 3 * file.vertex_count; i++)
        radius = fmax(radius, fabs(file.xyz[i] - mean[i % 3]));
    for (size_t i = 0; i < 3 * file.vertex_count; i++)
        file.xyz[i] = (file.xyz[i] - mean[i % 3]) * 1.7 / radius;
    scene.objects[0].style = (glpick_style){GLPICK_SIZED(glpick_style)};
    scene.objects[0].mesh =
        (glpick_mesh_desc){GLPICK_SIZED(glpick_mesh_desc),    .mode = GLPICK_FACE_LIST,
                           .position_type = GLPICK_DOUBLE,    .positions = file.xyz,
                           .vertex_count = file.vertex_count, .indices = file.corners,
                           .index_count = file.corner_count,  .face_sizes = file.sizes,
                           .face_count = file.face_count};
    return scene;
}
