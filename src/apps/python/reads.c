/* The operations that read what a scene holds. Calls on a document's objects cannot fail, since
 * those are never removed. */
#include "common/elements.h"
#include "python/call.h"

static void answer_with(call *self, const void *values, size_t count, size_t size) {
    if (count)
        gp_text_add_bytes(&self->answer, values, count * size);
}

static bool object_count(call *self) {
    text_add_integer(&self->answer, self->doc->object_count);
    return true;
}

static bool scene_info(call *self) {
    gp_text_add(&self->answer, "{");
    const bool done =
        document_add_info_members(&self->answer, self->doc, call_flag(self, "check"), self->error);
    gp_text_add(&self->answer, "}");
    return done;
}

static bool bounds(call *self) {
    double corners[2][3];
    if (glpick_scene_bounds(self->doc->scene, corners[0], corners[1]))
        answer_with(self, corners, 1, sizeof corners);
    return true;
}

static bool clip_planes(call *self) {
    answer_with(self, self->doc->clip_planes, self->doc->clip_plane_count, 4 * sizeof(double));
    return true;
}

static bool has_texture(const glpick_model *model) {
    glpick_model_material material = {GLPICK_SIZED(glpick_model_material)};
    for (uint32_t i = 0; glpick_model_get_material(model, i, &material, NULL) == GLPICK_OK; i++)
        if (material.texels)
            return true;
    return false;
}

/* What `glpick info` says of an object, with its "style" and its "transform". One from a file has
 * that file's count of "parts", and whether it is "textured". */
static bool describe(call *self) {
    gp_text *out = &self->answer;
    uint32_t object;
    if (!call_object(self, &object))
        return false;
    gp_text_add(out, "{");
    object_add_info_members(out, self->doc, object);
    const glpick_object_info info = object_info(self->doc, object);
    text_member_numbers(out, "transform", info.transform, 16);
    const document_source *source = self->doc->objects[object].source;
    if (source) {
        text_member_integer(out, "parts", glpick_model_part_count(source->model));
        gp_text_add(out, has_texture(source->model) ? ",\"textured\":true" : "");
    }
    gp_text_add(out, ",\"style\":{\"name\":");
    text_add_json(out, self->doc->objects[object].name);
    document_add_style_members(out, self->doc, object);
    gp_text_add(out, "}}");
    return true;
}

static bool positions(call *self) {
    enum { AT_A_TIME = 256 };
    uint32_t object;
    if (!call_object(self, &object))
        return false;
    const size_t count = object_info(self->doc, object).vertex_count;
    double xyz[AT_A_TIME][3];
    for (size_t first = 0; first < count; first += AT_A_TIME) {
        const size_t some = count - first < AT_A_TIME ? count - first : AT_A_TIME;
        (void)glpick_object_get_positions(self->doc->scene, self->doc->objects[object].handle,
                                          first, some, xyz[0]);
        answer_with(self, xyz, some, sizeof *xyz);
    }
    return true;
}

/* The primitives of one "dimension": all of their vertex numbers, then the size of each, then the
 * tag of each, and last their count. */
static bool primitives(call *self) {
    uint32_t object;
    int64_t read;
    if (!call_object(self, &object) ||
        !json_read_integer(call_value(self, "dimension"), 0, GLPICK_DIMENSION_FACE, &read,
                           self->error))
        return false;
    const glpick_dimension dimension = (glpick_dimension)read;
    const glpick_object handle = self->doc->objects[object].handle;
    const uint32_t count = object_info(self->doc, object).primitive_counts[dimension];
    uint32_t *sizes = gp_allocate(&self->scratch, count, 2 * sizeof *sizes);
    number_list vertices = {0};
    bool done = sizes;
    for (uint32_t i = 0; done && i < count; i++) {
        done = list_primitive_vertices(&vertices, self->doc->scene, handle, dimension, i);
        answer_with(self, vertices.items, vertices.count, sizeof *vertices.items);
        sizes[i] = (uint32_t)vertices.count;
        (void)glpick_object_get_tag(self->doc->scene, handle, dimension, i, &sizes[count + i]);
    }
    GP_RELEASE(NULL, vertices);
    if (!done)
        return FAIL_MEMORY(self->error);
    answer_with(self, sizes, count, 2 * sizeof *sizes);
    answer_with(self, &count, 1, sizeof count);
    return true;
}

static bool matrices(call *self) {
    uint32_t object;
    if (!call_object(self, &object))
        return false;
    const uint32_t count = object_info(self->doc, object).instance_count;
    for (uint32_t instance = 0; instance < count; instance++) {
        double matrix[16];
        (void)glpick_object_get_matrix(self->doc->scene, self->doc->objects[object].handle,
                                       instance, matrix);
        answer_with(self, matrix, 1, sizeof matrix);
    }
    return true;
}

static bool colors(call *self) {
    uint32_t object;
    if (!call_object(self, &object))
        return false;
    const glpick_part_info *part = &self->doc->objects[object].part;
    const glpick_object_info info = object_info(self->doc, object);
    const bool of_faces = call_flag(self, "of_faces");
    const uint8_t *rgba = of_faces ? part->face_colors : part->vertex_colors;
    if (rgba)
        answer_with(self, rgba,
                    of_faces ? info.primitive_counts[GLPICK_DIMENSION_FACE] : info.vertex_count, 4);
    return true;
}

static bool hidden_faces(call *self) {
    uint32_t object;
    if (!call_object(self, &object))
        return false;
    number_list faces = {0};
    const bool done =
        list_hidden_faces(&faces, self->doc->scene, self->doc->objects[object].handle);
    if (done)
        answer_with(self, faces.items, faces.count, sizeof *faces.items);
    GP_RELEASE(NULL, faces);
    return done || FAIL_MEMORY(self->error);
}

const operation read_operations[] = {{"object_count", object_count},
                                     {"info", scene_info},
                                     {"bounds", bounds},
                                     {"clip_planes", clip_planes},
                                     {"describe", describe},
                                     {"positions", positions},
                                     {"primitives", primitives},
                                     {"matrices", matrices},
                                     {"colors", colors},
                                     {"hidden_faces", hidden_faces},
                                     {NULL, NULL}};
