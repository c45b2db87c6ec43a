/* Builds the reference's elements and pieces. */
#include "reference.h"
#include "support/check.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The instance that is being added. */
typedef struct instance_context {
    const object_data *source;
    uint32_t object, instance, first_position;
    bool mirrored;
} instance_context;

ref_point ref_project(const reference *ref, const double world[3]) {
    const double *p = ref->view.projection;
    double eye[3], clip[3];
    matrix_apply(ref->view.view, world, eye);
    matrix_apply(p, eye, clip);
    const double w = p[3] * eye[0] + p[7] * eye[1] + p[11] * eye[2] + p[15];
    return (ref_point){.world = {world[0], world[1], world[2]},
                       .x = (w + clip[0]) / 2 * ref->view.viewport[2],
                       .y = (w - clip[1]) / 2 * ref->view.viewport[3],
                       .w = w,
                       .z = clip[2],
                       .depth = -eye[2]};
}

const ref_vertex *ref_corner(const reference *ref, const ref_element *element, uint32_t corner) {
    return &ref->positions.at[ref->corners.at[element->first_corner + corner]];
}

ref_point ref_center(const reference *ref, const ref_element *element) {
    ref_point mean = ref_corner(ref, element, 0)->at;
    for (uint32_t i = 1; i < element->corner_count; i++)
        mean = point_between(&mean, &ref_corner(ref, element, i)->at, 1.0 / (i + 1));
    return mean;
}

bool ref_owns(const reference *ref, const ref_element *primitive, const ref_element *element) {
    const uint32_t *ring = ref->corners.at + primitive->first_corner, n = primitive->corner_count;
    const uint32_t *ends = ref->corners.at + element->first_corner;
    if (element->corner_count > 2)
        return primitive == element;
    for (uint32_t i = 0; i < n; i++)
        if (ring[i] == ends[0] && (element->corner_count == 1 || ring[(i + 1) % n] == ends[1] ||
                                   ring[(i + n - 1) % n] == ends[1]))
            return true;
    return false;
}

const ref_element *ref_find_primitive(const reference *ref, uint32_t object, uint32_t instance,
                                      glpick_dimension dimension, uint32_t number) {
    for (uint32_t i = 0; i < ref->primitives.count; i++) {
        const ref_element *e = &ref->primitives.at[i];
        if (e->number == number && e->object == object && e->instance == instance &&
            (e->corner_count > 2 ? 2 : e->corner_count - 1) == dimension)
            return e;
    }
    return NULL;
}

const ref_element *ref_find_vertex_or_edge(const reference *ref, uint32_t object, uint32_t instance,
                                           const uint32_t *vertices, uint32_t count) {
    const element_list *elements = count == 1 ? &ref->vertices : &ref->edges;
    const uint32_t a = vertices[0], b = vertices[count - 1];
    for (uint32_t i = 0; i < elements->count; i++) {
        const ref_element *e = &elements->at[i];
        if (e->number == (a < b ? a : b) && e->object == object && e->instance == instance &&
            ref_corner(ref, e, count - 1)->number == (a < b ? b : a))
            return e;
    }
    return NULL;
}

static void cells_of(const reference *ref, const double box[4], int cells[4]) {
    for (int i = 0; i < 4; i++)
        cells[i] = (int)fmin(GRID - 1, fmax(0, box[i] * GRID / ref->view.viewport[2 + i % 2]));
}

static int compare_numbers(const void *a, const void *b) {
    return (*(const uint32_t *)a > *(const uint32_t *)b) -
           (*(const uint32_t *)a < *(const uint32_t *)b);
}

number_list ref_pieces_near(const reference *ref, const double box[4]) {
    number_list near = {0};
    int cells[4];
    cells_of(ref, box, cells);
    for (int y = cells[1]; y <= cells[3]; y++)
        for (int x = cells[0]; x <= cells[2]; x++)
            for (uint32_t i = 0; i < ref->cells[y][x].count; i++) {
                const ref_piece *piece = &ref->pieces.at[ref->cells[y][x].at[i]];
                const double *other = piece->box;
                const bool first_shared_cell = (x == cells[0] || x == piece->cells[0]) &&
                                               (y == cells[1] || y == piece->cells[1]);
                if (first_shared_cell && other[0] <= box[2] && other[2] >= box[0] &&
                    other[1] <= box[3] && other[3] >= box[1])
                    PUSH(near, ref->cells[y][x].at[i]);
            }
    return near;
}

static void add_piece(reference *ref, ref_piece piece, const ref_polygon *polygon) {
    const double area = polygon_area(polygon);
    if (fabs(area) < 1e-12)
        return;
    piece.first_point = ref->piece_points.count;
    piece.point_count = polygon->count;
    for (uint32_t i = 0; i < polygon->count; i++) {
        PUSH(ref->piece_points, polygon->points[i]);
        PUSH(ref->piece_sides, (ref_side){0});
        const ref_point *a = &polygon->points[i], *b = &polygon->points[(i + 1) % polygon->count];
        const double x = a->x / a->w, y = a->y / a->w, dx = b->x / b->w - x, dy = b->y / b->w - y;
        const double length = copysign(hypot(dx, dy), area);
        /* Each side moves out by 1e-9 px, so that no crack opens between neighbours. */
        if (fabs(length) > 1e-7)
            ref->piece_sides.at[piece.first_point + piece.side_count++] =
                (ref_side){-dy / length, dx / length, (dy * x - dx * y) / length + 1e-9};
    }
    if (piece.side_count < 3)
        return;
    int *cells = piece.cells;
    polygon_box(polygon, piece.box);
    cells_of(ref, piece.box, cells);
    for (int y = cells[1]; y <= cells[3]; y++)
        for (int x = cells[0]; x <= cells[2]; x++)
            PUSH(ref->cells[y][x], ref->pieces.count);
    PUSH(ref->pieces, piece);
}

static int wrapped(int texel, int size, glpick_wrap wrap) {
    if (wrap == GLPICK_WRAP_CLAMP)
        return texel < 0 ? 0 : texel >= size ? size - 1 : texel;
    const int twice = (texel % (2 * size) + 2 * size) % (2 * size);
    return twice < size ? twice : wrap == GLPICK_WRAP_MIRROR ? 2 * size - 1 - twice : twice - size;
}

bool texel_is_solid(const glpick_material_desc *mask, int u, int v) {
    const int width = (int)mask->width, row = wrapped(v, (int)mask->height, mask->wrap_v);
    return mask->alpha[row * width + wrapped(u, width, mask->wrap_u)] >= 255 * mask->cutoff;
}

static void add_solid_texels(reference *ref, const ref_piece *piece, const ref_polygon *whole,
                             const glpick_material_desc *mask) {
    const int size[] = {(int)mask->width, (int)mask->height};
    double low[] = {INFINITY, INFINITY}, high[] = {-INFINITY, -INFINITY};
    for (uint32_t i = 0; i < 2 * whole->count; i++) {
        low[i % 2] = fmin(low[i % 2], floor(whole->points[i / 2].uv[i % 2] * size[i % 2]));
        high[i % 2] = fmax(high[i % 2], floor(whole->points[i / 2].uv[i % 2] * size[i % 2]));
    }
    for (int v = (int)low[1]; v <= high[1]; v++)
        for (int u = (int)low[0]; u <= high[0]; u++) {
            if (!texel_is_solid(mask, u, v))
                continue;
            ref_polygon texel = *whole;
            for (int side = 0; side < 4; side++) {
                double values[MAX_POINTS];
                for (uint32_t i = 0; i < texel.count; i++) {
                    const double at =
                        texel.points[i].uv[side % 2] * size[side % 2] - (side % 2 ? v : u);
                    values[i] = side < 2 ? at : 1 - at;
                }
                polygon_cut(&texel, values);
            }
            add_piece(ref, *piece, &texel);
        }
}

/* False if the triangle is culled. */
static bool add_triangle(reference *ref, const instance_context *context,
                         const ref_point triangle[3]) {
    ref_piece piece = {.face = ref->primitives.count};
    ref_polygon polygon;
    double screen[3][3], across[3], normal[3];
    polygon.count = 3;
    for (int i = 0; i < 3; i++) {
        polygon.points[i] = piece.triangle[i] = triangle[i];
        memcpy(screen[i], (double[]){triangle[i].x, triangle[i].y, triangle[i].w}, sizeof *screen);
    }
    area_vector(screen[0], screen[1], screen[2], across);
    const bool counter_clockwise = dot3(across, screen[0]) < 0;
    const bool front = counter_clockwise != context->mirrored;
    if (context->source->style.cull == (front ? GLPICK_CULL_FRONT : GLPICK_CULL_BACK))
        return false;

    area_vector(triangle[0].world, triangle[1].world, triangle[2].world, normal);
    const double length = sqrt(dot3(normal, normal));
    for (int i = 0; i < 3; i++) {
        piece.normal[i] = normal[i] / (context->mirrored ? -length : length);
        piece.behind[i] = normal[i] / (counter_clockwise ? -length : length);
    }
    piece.behind[3] = -dot3(piece.behind, triangle[0].world);
    polygon_clip(ref, &polygon);
    if (polygon.count && context->source->mask.alpha)
        add_solid_texels(ref, &piece, &polygon, &context->source->mask);
    else
        add_piece(ref, piece, &polygon);
    return true;
}

static verdict add_face(reference *ref, const instance_context *context, const ref_element *face) {
    const uint32_t count = face->corner_count;
    double(*corners)[3] = test_allocate(count, sizeof *corners);
    uint32_t *triangles = test_allocate(3 * count, sizeof *triangles), drawn = 0;
    for (uint32_t i = 0; i < count; i++)
        memcpy(corners[i], ref_corner(ref, face, i)->local, sizeof *corners);
    triangulate((const double(*)[3])corners, count, triangles);
    for (uint32_t t = 0; t + 2 < count; t++) {
        ref_point triangle[3];
        for (int i = 0; i < 3; i++)
            triangle[i] = ref_corner(ref, face, triangles[3 * t + i])->at;
        drawn += add_triangle(ref, context, triangle);
    }
    free(corners);
    free(triangles);
    return verdict_of(drawn == count - 2, drawn > 0);
}

static void add_primitive(reference *ref, const instance_context *context, uint32_t number,
                          const uint32_t *vertices, uint32_t count) {
    const glpick_mesh_desc *mesh = &context->source->mesh;
    const uint32_t *tags = count == 1   ? mesh->point_tags
                           : count == 2 ? mesh->line_tags
                                        : mesh->face_tags;
    const bool polygon = count > 4 || (count > 2 && mesh->mode == GLPICK_POLYGON);
    ref_element element = {.object = context->object,
                           .instance = context->instance,
                           .number = number,
                           .tag = tags ? tags[number] : GLPICK_NONE,
                           .kind = polygon ? GLPICK_KIND_POLYGON : (glpick_kind)count,
                           .loose = count <= 2,
                           .masked = count > 2 && context->source->mask.alpha,
                           .first_corner = ref->corners.count,
                           .corner_count = count,
                           .first_piece = ref->pieces.count};
    for (uint32_t i = 0; i < count; i++)
        PUSH(ref->corners, context->first_position + vertices[i]);
    element.drawn = count > 2 ? add_face(ref, context, &element) : YES;
    if (context->source->style.flags & GLPICK_UNPICKABLE)
        element.drawn = NO;
    element.piece_count = ref->pieces.count - element.first_piece;
    PUSH(ref->primitives, element);
}

static void add_instance(reference *ref, uint32_t object, uint32_t instance, const assembly *draw) {
    const object_data *source = &ref->scene->objects[object];
    const glpick_mesh_desc *mesh = &source->mesh;
    double matrix[16], across[3];
    matrix_multiply(mesh->transform, mesh->instances ? mesh->instances + 16 * instance : NULL,
                    matrix);
    area_vector((double[3]){0}, matrix, matrix + 4, across);
    const instance_context context = {source, object, instance, ref->positions.count,
                                      dot3(across, matrix + 8) < 0};
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        ref_vertex vertex = {.number = i};
        double world[3];
        mesh_position(mesh, i, vertex.local);
        matrix_apply(matrix, vertex.local, world);
        vertex.at = ref_project(ref, world);
        for (int k = 0; k < 2 && mesh->uvs; k++)
            vertex.at.uv[k] = mesh->uvs[2 * i + k];
        PUSH(ref->positions, vertex);
    }
    for (uint32_t i = 0, at = 0; i < draw->sizes.count; at += draw->sizes.at[i++])
        add_primitive(ref, &context, i, draw->vertices.at + at, draw->sizes.at[i]);
    for (uint32_t i = 0; i < mesh->line_count; i++)
        add_primitive(ref, &context, i, mesh->lines + 2 * i, 2);
    for (uint32_t i = 0; i < mesh->point_count; i++)
        add_primitive(ref, &context, i, mesh->points + i, 1);
}

/* One use of a vertex or an edge by a primitive. `low` and `high` are equal for a vertex. */
typedef struct incidence {
    uint32_t low, high, primitive;
} incidence;

static int compare_incidences(const void *a, const void *b) {
    const int order = compare_numbers(&((const incidence *)a)->low, &((const incidence *)b)->low);
    return order ? order
                 : compare_numbers(&((const incidence *)a)->high, &((const incidence *)b)->high);
}

/* Lists the distinct vertices of the primitives if `size` is 1, or their distinct edges if it is
 * 2. */
static element_list distinct_vertices_or_edges(reference *ref, uint32_t size) {
    incidence *incidences = test_allocate(ref->corners.count, sizeof *incidences);
    size_t count = 0;
    for (uint32_t p = 0; p < ref->primitives.count; p++) {
        const uint32_t *ring = ref->corners.at + ref->primitives.at[p].first_corner;
        const uint32_t n = ref->primitives.at[p].corner_count;
        for (uint32_t i = 0; i < n; i++) {
            const uint32_t a = ring[i], b = ring[(i + size - 1) % n];
            if (size == 1 || a != b)
                incidences[count++] = (incidence){a < b ? a : b, a < b ? b : a, p};
        }
    }
    qsort(incidences, count, sizeof *incidences, compare_incidences);
    element_list elements = {0};
    for (size_t i = 0; i < count; i++) {
        const ref_element *owner = &ref->primitives.at[incidences[i].primitive];
        if (!i || compare_incidences(&incidences[i - 1], &incidences[i])) {
            PUSH(elements, (ref_element){.object = owner->object,
                                         .instance = owner->instance,
                                         .number = ref->positions.at[incidences[i].low].number,
                                         .kind = (glpick_kind)size,
                                         .masked = true,
                                         .first_corner = ref->corners.count,
                                         .corner_count = size});
            PUSH(ref->corners, incidences[i].low);
            PUSH(ref->corners, incidences[i].high);
        }
        ref_element *element = &elements.at[elements.count - 1];
        element->drawn = either(element->drawn, owner->drawn);
        element->loose |= owner->corner_count == size;
        element->masked &= owner->masked;
    }
    free(incidences);
    return elements;
}

reference *reference_create(const scene_data *scene, const glpick_view *view) {
    reference *ref = test_allocate(1, sizeof *ref);
    ref->scene = scene;
    ref->view = *view;
    for (uint32_t object = 0; object < scene->object_count; object++) {
        const glpick_mesh_desc *mesh = &scene->objects[object].mesh;
        if (scene->objects[object].style.flags & GLPICK_HIDDEN)
            continue;
        assembly draw = assemble(mesh);
        for (uint32_t i = 0; i < (mesh->instances ? mesh->instance_count : 1); i++)
            add_instance(ref, object, i, &draw);
        assembly_free(&draw);
    }
    ref->vertices = distinct_vertices_or_edges(ref, 1);
    ref->edges = distinct_vertices_or_edges(ref, 2);
    return ref;
}

void reference_destroy(reference *ref) {
    void *blocks[] = {ref->positions.at,    ref->corners.at,    ref->primitives.at,
                      ref->vertices.at,     ref->edges.at,      ref->pieces.at,
                      ref->piece_points.at, ref->piece_sides.at};
    for (size_t i = 0; i < COUNT_OF(blocks); i++)
        free(blocks[i]);
    for (int i = 0; i < GRID * GRID; i++)
        free(ref->cells[i / GRID][i % GRID].at);
    free(ref);
}
