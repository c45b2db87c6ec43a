#include "geometry_shapes.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct point {
    double x, y, z;
} point;

typedef struct draft {
    mesh shape;
    unsigned short seed[3];
} draft;

static draft start(size_t triangles) {
    return (draft){{allocate(3 * triangles + 3, 3 * sizeof(float)),
                    allocate(triangles + 1, 3 * sizeof(uint32_t)), 0, 0},
                   {1, 2, 3}};
}

static void finish_as(subject *ours, draft *made, glpick_mesh_desc desc) {
    desc.flags = 0;
    add_mesh(ours, &desc);
    free_mesh(&made->shape);
}

static void finish(subject *ours, draft *made) {
    finish_as(ours, made, describe(&made->shape));
}

static uint32_t put_vertex(draft *made, point at) {
    float *position = made->shape.positions + 3 * made->shape.vertex_count;
    position[0] = (float)at.x;
    position[1] = (float)at.y;
    position[2] = (float)at.z;
    return (uint32_t)made->shape.vertex_count++;
}

static void put_triangle(draft *made, size_t a, size_t b, size_t c) {
    uint32_t *corners = made->shape.indices + 3 * made->shape.triangle_count++;
    corners[0] = (uint32_t)a;
    corners[1] = (uint32_t)b;
    corners[2] = (uint32_t)c;
}

/* Joins the last `columns` x `rows` vertices. With `wraps`, the last column joins the first. */
static void put_grid(draft *made, size_t columns, size_t rows, bool wraps) {
    const size_t first = made->shape.vertex_count - columns * rows;
    for (size_t column = 0; column + !wraps < columns; column++)
        for (size_t row = 0; row + 1 < rows; row++) {
            const size_t here = first + column * rows + row,
                         next = first + (column + 1) % columns * rows + row;
            put_triangle(made, here, next, next + 1);
            put_triangle(made, here, next + 1, here + 1);
        }
}

static point moved(point from, point by, double factor) {
    return (point){from.x + by.x * factor, from.y + by.y * factor, from.z + by.z * factor};
}

static point unit_cross(point a, point b) {
    const point c = {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
    return moved((point){0, 0, 0}, c, 1 / sqrt(c.x * c.x + c.y * c.y + c.z * c.z));
}

static point random_point(draft *made, double reach) {
    const double x = erand48(made->seed), y = erand48(made->seed), z = erand48(made->seed);
    return (point){reach * (2 * x - 1), reach * (2 * y - 1), reach * (2 * z - 1)};
}

static point on_circle(size_t step, size_t steps, double radius, double z) {
    const double angle = 2 * BENCH_PI * (double)step / (double)steps;
    return (point){radius * cos(angle), radius * sin(angle), z};
}

static void put_tube(draft *made, point from, point to, size_t sides, double radius) {
    const point along = moved(to, from, -1), u = unit_cross(along, random_point(made, 1)),
                v = unit_cross(along, u);
    for (size_t i = 0; i < 2 * sides; i++) {
        const point round = on_circle(i / 2, sides, radius, 0);
        put_vertex(made, moved(moved(i % 2 ? to : from, u, round.x), v, round.y));
    }
    put_grid(made, sides, 2, true);
}

/* A grid over the square from -1 to 1. */
static void put_sheet(draft *made, size_t triangles, point (*place)(double u, double v)) {
    const size_t side = (size_t)sqrt((double)triangles / 2);
    for (size_t column = 0; column < side; column++)
        for (size_t row = 0; row < side; row++)
            put_vertex(made, place(2 * (double)column / (double)(side - 1) - 1,
                                   2 * (double)row / (double)(side - 1) - 1));
    put_grid(made, side, side, false);
}

static void add_sheets(subject *ours, size_t count, size_t copies,
                       point (*place)(double u, double v)) {
    draft made = start(count);
    for (size_t i = 0; i < copies; i++)
        put_sheet(&made, count / copies, place);
    finish(ours, &made);
}

static point on_torus(double u, double v) {
    const double tube = 0.4 + 0.02 * sin(12 * BENCH_PI * u) * sin(9 * BENCH_PI * v),
                 radius = 0.7 * (1 + tube * cos(BENCH_PI * v));
    return (point){radius * cos(BENCH_PI * u), radius * sin(BENCH_PI * u),
                   0.7 * tube * sin(BENCH_PI * v)};
}

/* A depth camera gives (0, 0, 0) where it measured nothing. */
static point on_scan(double u, double v) {
    return u > 0.8 ? (point){0, 0, 0} : (point){u, v, 0.1 * sin(5 * u) - 0.5};
}

static point on_floor(double u, double v) {
    return (point){u, v, 0};
}

static void torus(subject *ours, size_t count) {
    add_sheets(ours, count, 1, on_torus);
}

static void copies(subject *ours, size_t count) {
    add_sheets(ours, count, count / 1000, on_torus);
}

static void scan(subject *ours, size_t count) {
    add_sheets(ours, count, 1, on_scan);
}

static void floor_sheet(subject *ours, size_t count) {
    add_sheets(ours, count, 1, on_floor);
}

static void scan_cloud(subject *ours, size_t count) {
    const glpick_style style = {GLPICK_SIZED(glpick_style), .flags = GLPICK_POINTS_OCCLUDE,
                                .point_size_px = 2};
    draft made = start(2 * count);
    put_sheet(&made, 2 * count, on_scan);
    finish_as(ours, &made,
              (glpick_mesh_desc){GLPICK_SIZED(glpick_mesh_desc), .positions = made.shape.positions,
                                 .vertex_count = made.shape.vertex_count, .style = &style});
}

/* Joins a new hub to every `stride`th vertex from `first` on. */
static void put_fan(draft *made, point hub, size_t first, size_t stride, size_t count) {
    const uint32_t center = put_vertex(made, hub);
    for (size_t i = 0; i < count; i++)
        put_triangle(made, center, first + i * stride, first + (i + 1) % count * stride);
}

static void add_cone(subject *ours, size_t count, double height) {
    draft made = start(count);
    for (size_t i = 0; i < count; i++)
        put_vertex(&made, on_circle(i, count, 1, -height));
    put_fan(&made, (point){0, 0, 0}, 0, 1, count);
    finish(ours, &made);
}

static void fan(subject *ours, size_t count) {
    add_cone(ours, count, 0);
}

static void cone(subject *ours, size_t count) {
    add_cone(ours, count, 1);
}

static void cylinder(subject *ours, size_t count) {
    const size_t sides = count / 4;
    draft made = start(count);
    for (size_t i = 0; i < 2 * sides; i++)
        put_vertex(&made, on_circle(i / 2, sides, 0.7, i % 2 ? 0.4 : -0.4));
    put_grid(&made, sides, 2, true);
    put_fan(&made, (point){0, 0, -0.4}, 0, 2, sides);
    put_fan(&made, (point){0, 0, 0.4}, 1, 2, sides);
    finish(ours, &made);
}

static void pipes(subject *ours, size_t count) {
    draft made = start(count);
    for (size_t i = 0; i < count / 64; i++) {
        const point from = random_point(&made, 0.8);
        put_tube(&made, from, random_point(&made, 0.8), 32, 0.004);
    }
    finish(ours, &made);
}

/* The same cylinder, with a polygon for each cap. */
static void prism(subject *ours, size_t count) {
    const size_t sides = count / 4;
    draft made = start(count);
    uint32_t *sizes = allocate(sides + 2, sizeof *sizes), *corners = made.shape.indices;
    for (size_t i = 0; i < sides; i++) {
        const uint32_t here = put_vertex(&made, on_circle(i, sides, 0.7, -0.4)),
                       next = (uint32_t)(2 * ((i + 1) % sides));
        put_vertex(&made, on_circle(i, sides, 0.7, 0.4));
        memcpy(corners + 4 * i, (uint32_t[]){here, next, next + 1, here + 1}, sizeof(uint32_t[4]));
        corners[5 * sides - 1 - i] = here;
        corners[5 * sides + i] = here + 1;
        sizes[i] = 4;
    }
    sizes[sides] = sizes[sides + 1] = (uint32_t)sides;
    glpick_mesh_desc desc = describe(&made.shape);
    desc.mode = GLPICK_FACE_LIST;
    desc.index_count = 6 * sides;
    desc.face_sizes = sizes;
    desc.face_count = sides + 2;
    finish_as(ours, &made, desc);
    free(sizes);
}

static void pipe_objects(subject *ours, size_t count) {
    unsigned short seed[3] = {1, 2, 3};
    for (size_t i = 0; i < count / 64; i++) {
        draft made = start(64);
        memcpy(made.seed, seed, sizeof seed);
        const point from = random_point(&made, 0.8);
        put_tube(&made, from, random_point(&made, 0.8), 32, 0.004);
        memcpy(seed, made.seed, sizeof seed);
        finish(ours, &made);
    }
}

/* A lattice of square bars, with a diagonal across each side of each cell. */
static void truss(subject *ours, size_t count) {
    static const point BARS[] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {1, 1, 0}, {0, 1, 1}, {1, 0, 1}};
    const size_t side = (size_t)cbrt((double)count / 48);
    const double cell = 1.6 / (double)side;
    draft made = start(count);
    for (size_t i = 0; i < 6 * side * side * side; i++) {
        const size_t x = i / 6 % side, y = i / 6 / side % side, z = i / 6 / side / side;
        const point joint =
            moved((point){-0.8, -0.8, -0.8}, (point){(double)x, (double)y, (double)z}, cell);
        put_tube(&made, joint, moved(joint, BARS[i % 6], cell), 4, cell / 30);
    }
    finish(ours, &made);
}

/* Ribbons of eight segments that grow from a ball and droop. */
static void hair(subject *ours, size_t count) {
    draft made = start(count);
    for (size_t i = 0; i < count / 16; i++) {
        const point across = random_point(&made, 1),
                    out = unit_cross(across, random_point(&made, 1)),
                    width = unit_cross(out, across);
        for (int step = 0; step <= 8; step++) {
            const point at = moved((point){0, 0, -0.004 * step * step}, out, 0.3 + 0.07 * step);
            put_vertex(&made, at);
            put_vertex(&made, moved(at, width, 0.002));
        }
        put_grid(&made, 9, 2, false);
    }
    finish(ours, &made);
}

static draft scattered(size_t count, double length, double width) {
    draft made = start(count);
    for (size_t i = 0; i < count; i++) {
        const point middle = random_point(&made, 0.9 - length), along = random_point(&made, length);
        const uint32_t first = put_vertex(&made, moved(middle, along, -1));
        put_vertex(&made, moved(middle, along, 1));
        put_vertex(&made, moved(moved(middle, along, 1), random_point(&made, width), 1));
        put_triangle(&made, first, first + 1, first + 2);
    }
    return made;
}

static void foliage(subject *ours, size_t count) {
    draft made = scattered(count, 0.03, 0.03);
    finish(ours, &made);
}

/* The same leaves, each with half of it cut out by a texture. */
static void cut_foliage(subject *ours, size_t count) {
    static const uint8_t ALPHA[4] = {255, 0, 0, 255};
    const glpick_material_desc mask = {GLPICK_SIZED(glpick_material_desc), .alpha = ALPHA,
                                       .width = 2, .height = 2};
    glpick_material *material;
    require(glpick_material_create(ours->scene, &mask, &material) == GLPICK_OK, "a material");
    draft made = scattered(count, 0.03, 0.03);
    float *uvs = allocate(count, sizeof(float[6]));
    for (size_t i = 0; i < count; i++)
        memcpy(uvs + 6 * i, (float[]){0, 0, 2, 0, 0, 2}, sizeof(float[6]));
    glpick_mesh_desc desc = describe(&made.shape);
    desc.uvs = uvs;
    desc.materials = &material;
    desc.material_count = 1;
    finish_as(ours, &made, desc);
    glpick_material_release(material);
    free(uvs);
}

static void needles(subject *ours, size_t count) {
    draft made = scattered(count, 0.3, 0.0005);
    finish(ours, &made);
}

static void add_polygon(subject *ours, size_t count, double inner_radius) {
    draft made = start(count);
    for (size_t i = 0; i < count; i++)
        put_vertex(&made, on_circle(i, count, i % 2 ? inner_radius : 1, 0));
    finish_as(ours, &made,
              (glpick_mesh_desc){GLPICK_SIZED(glpick_mesh_desc), .mode = GLPICK_POLYGON,
                                 .positions = made.shape.positions, .vertex_count = count});
}

static void disc(subject *ours, size_t count) {
    add_polygon(ours, count, 1);
}

static void gear(subject *ours, size_t count) {
    add_polygon(ours, count, 0.9);
}

const geometry_shape GEOMETRY_SHAPES[] = {
    {"torus", "Torus", torus, false},
    {"fan", "Fan", fan, false},
    {"cone", "Cone", cone, false},
    {"cylinder", "Capped cylinder", cylinder, false},
    {"prism", "The same, of polygons", prism, false},
    {"pipes", "Pipes", pipes, false},
    {"plant", "The same, as objects", pipe_objects, false},
    {"truss", "Truss", truss, false},
    {"hair", "Hair", hair, false},
    {"needles", "Needles", needles, false},
    {"foliage", "Foliage", foliage, false},
    {"cut-outs", "The same, with cut-outs", cut_foliage, false},
    {"copies", "Stacked copies", copies, false},
    {"scan", "Depth scan", scan, false},
    {"cloud", "The same as a cloud", scan_cloud, false},
    {"edge_on", "Sheet, edge on", floor_sheet, true},
    {"disc", "One convex polygon", disc, false},
    {"gear", "One toothed polygon", gear, false}};
const size_t GEOMETRY_SHAPE_COUNT = sizeof GEOMETRY_SHAPES / sizeof *GEOMETRY_SHAPES;
