#include "viewer/elements.h"

const mode_info mode_table[MODE_COUNT] = {
    [MODE_AUTO] = {"Auto", GLPICK_PICK_AUTO, GLPICK_ELEMENT_VERTEX, GLPICK_MISS},
    [MODE_POINT] = {"Point", GLPICK_PICK_POINT, GLPICK_ELEMENT_VERTEX, GLPICK_MISS},
    [MODE_LINE] = {"Line", GLPICK_PICK_LINE, GLPICK_ELEMENT_EDGE, GLPICK_MISS},
    [MODE_TRIANGLE] = {"Triangle", GLPICK_PICK_TRIANGLE, GLPICK_ELEMENT_FACE, GLPICK_KIND_TRIANGLE},
    [MODE_QUAD] = {"Quad", GLPICK_PICK_QUAD, GLPICK_ELEMENT_FACE, GLPICK_KIND_QUAD},
    [MODE_POLYGON] = {"Polygon", GLPICK_PICK_POLYGON, GLPICK_ELEMENT_FACE, GLPICK_KIND_POLYGON},
    [MODE_FACE] = {"Face", GLPICK_PICK_FACE, GLPICK_ELEMENT_FACE, GLPICK_MISS},
    [MODE_OBJECT] = {"Object", GLPICK_PICK_OBJECT, GLPICK_ELEMENT_OBJECT, GLPICK_MISS},
    [MODE_GROUP] = {"Group", GLPICK_PICK_GROUP, GLPICK_ELEMENT_GROUP, GLPICK_MISS},
};

static const struct {
    editor_mode mode;
    const char *singular, *plural;
} kinds[] = {
    [GLPICK_ELEMENT_VERTEX] = {MODE_POINT, "vertex", "vertices"},
    [GLPICK_ELEMENT_EDGE] = {MODE_LINE, "edge", "edges"},
    [GLPICK_ELEMENT_FACE] = {MODE_FACE, "face", "faces"},
    [GLPICK_ELEMENT_GROUP] = {MODE_GROUP, "group", "groups"},
    [GLPICK_ELEMENT_OBJECT] = {MODE_OBJECT, "object", "objects"},
};

editor_mode mode_for_kind(glpick_element_kind kind) {
    return kinds[kind].mode;
}

const char *element_noun(glpick_element_kind kind, size_t count) {
    return count == 1 ? kinds[kind].singular : kinds[kind].plural;
}

bool hit_is_face(const glpick_hit *hit) {
    return hit->kind >= GLPICK_KIND_TRIANGLE;
}

glpick_element_kind hit_element_kind(const glpick_hit *hit) {
    return hit_is_face(hit)                ? GLPICK_ELEMENT_FACE
           : hit->kind == GLPICK_KIND_LINE ? GLPICK_ELEMENT_EDGE
                                           : GLPICK_ELEMENT_VERTEX;
}

glpick_element hit_element(const glpick_hit *hit, glpick_element_kind kind) {
    const uint32_t a = hit->vertices[0], b = hit->vertices[1];
    const uint32_t numbers[] = {[GLPICK_ELEMENT_VERTEX] = a,
                                [GLPICK_ELEMENT_EDGE] = a < b ? a : b,
                                [GLPICK_ELEMENT_FACE] = hit->primitive,
                                [GLPICK_ELEMENT_GROUP] = hit->tag,
                                [GLPICK_ELEMENT_OBJECT] = 0};
    return (glpick_element){hit->object, hit->instance, numbers[kind],
                            kind != GLPICK_ELEMENT_EDGE ? 0
                            : a < b                     ? b
                                                        : a};
}

bool same_instance(const glpick_element *a, const glpick_element *b) {
    return a->object.index == b->object.index && a->instance == b->instance;
}

bool same_element(const glpick_element *a, const glpick_element *b) {
    return same_instance(a, b) && a->number == b->number && a->other == b->other;
}

glpick_selection *selection_of_vertices(const document *doc, glpick_selection *selection) {
    glpick_selection *copy = glpick_selection_create(doc->scene, glpick_selection_kind(selection));
    if (copy && glpick_selection_combine(copy, GLPICK_REPLACE, selection) == GLPICK_OK &&
        glpick_selection_convert(copy, GLPICK_ELEMENT_VERTEX, false) == GLPICK_OK)
        return copy;
    glpick_selection_destroy(copy);
    return NULL;
}

static vector to_world(const document *doc, const glpick_element *in, vector local) {
    double matrix[16] = {0};
    glpick_object_get_matrix(doc->scene, in->object, in->instance, matrix);
    return matrix_apply(matrix, local);
}

vector vertex_world_position(const document *doc, const glpick_element *in, uint32_t vertex) {
    vector local = {{0}};
    glpick_object_get_positions(doc->scene, in->object, vertex, 1, local.at);
    return to_world(doc, in, local);
}

bool element_vertices(const document *doc, glpick_element_kind kind, const glpick_element *element,
                      number_list *vertices) {
    if (kind == GLPICK_ELEMENT_FACE)
        return list_primitive_vertices(vertices, doc->scene, element->object, GLPICK_DIMENSION_FACE,
                                       element->number);
    vertices->count = 0;
    return GP_PUSH(NULL, *vertices, element->number) &&
           (kind == GLPICK_ELEMENT_VERTEX || GP_PUSH(NULL, *vertices, element->other));
}

vector element_center(const document *doc, glpick_element_kind kind, const glpick_element *element,
                      number_list *scratch) {
    if (kind > GLPICK_ELEMENT_FACE || !element_vertices(doc, kind, element, scratch)) {
        glpick_object_info info = {GLPICK_SIZED(glpick_object_info)};
        glpick_object_get_info(doc->scene, element->object, &info);
        return to_world(doc, element,
                        vector_mix(vector_of(info.local_min), vector_of(info.local_max), 0.5));
    }
    vector sum = {{0}};
    for (size_t i = 0; i < scratch->count; i++)
        sum = vector_step(sum, vertex_world_position(doc, element, scratch->items[i]), 1);
    return vector_times(sum, 1.0 / (double)scratch->count);
}

bool editor_has_selected(const editor *ed, glpick_element_kind kind,
                         const glpick_element *element) {
    glpick_selection *selection = ed->work.state.selection;
    return glpick_selection_kind(selection) == kind &&
           glpick_selection_contains(selection, element);
}

bool editor_project(const editor *ed, vector world, double pixel_and_depth[3]) {
    const double *pixel = pixel_and_depth;
    return glpick_project(&ed->view, world.at, pixel_and_depth, NULL) == GLPICK_OK &&
           pixel[0] >= 0 && pixel[0] < ed->view.viewport[2] && pixel[1] >= 0 &&
           pixel[1] < ed->view.viewport[3];
}

bool editor_point_is_hidden(const editor *ed, vector world, const glpick_element *own_face) {
    double planes[4 * GLPICK_MAX_CLIP_PLANES], pixel[3];
    for (size_t i = 0, count = editor_clip_planes(ed, planes); i < count; i++)
        if (vector_dot(vector_of(&planes[4 * i]), world) + planes[4 * i + 3] < 0)
            return true;
    glpick_ray ray;
    vector beside;
    glpick_hit front = {GLPICK_SIZED(glpick_hit)};
    if (!editor_project(ed, world, pixel) ||
        glpick_cursor_ray(&ed->view, pixel[0], pixel[1], &ray, NULL) < 0 ||
        glpick_unproject(&ed->view, (double[]){pixel[0] + 1, pixel[1], pixel[2]}, beside.at, NULL) <
            0)
        return true;
    if (glpick_cast_ray(ed->work.picker, &ray, NULL, &front) < 0 || front.kind == GLPICK_MISS)
        return false;
    const glpick_element face = hit_element(&front, GLPICK_ELEMENT_FACE);
    /* A face within a pixel's width of the point is the surface that the point lies on. */
    return !(own_face && same_element(&face, own_face)) &&
           front.depth <
               vector_distance(world, vector_of(ray.origin)) - vector_distance(world, beside);
}
