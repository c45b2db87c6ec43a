/* The operations that change a scene, and saving. */
#include "python/call.h"

#define MATRIX_SIZE (16 * sizeof(double))

/* The array "floats" or "doubles". */
static const void *read_positions(const call *self, glpick_position_type *type, size_t *count) {
    const void *floats = call_rows(self, "floats", 3 * sizeof(float), count);
    *type = floats ? GLPICK_FLOAT : GLPICK_DOUBLE;
    return floats ? floats : call_rows(self, "doubles", 3 * sizeof(double), count);
}

/* The mesh's draw is of its highest dimension, which is also the one that the tags are for. */
static bool read_mesh(const call *self, glpick_mesh_desc *mesh) {
    *mesh = (glpick_mesh_desc){GLPICK_SIZED(glpick_mesh_desc)};
    mesh->positions = read_positions(self, &mesh->position_type, &mesh->vertex_count);
    mesh->uvs = call_sized(self, "uvs", 2 * sizeof(float), mesh->vertex_count);
    mesh->indices = call_rows(self, "faces", sizeof(uint32_t), &mesh->index_count);
    mesh->face_sizes = call_rows(self, "face_sizes", sizeof(uint32_t), &mesh->face_count);
    mesh->lines = call_rows(self, "lines", 2 * sizeof(uint32_t), &mesh->line_count);
    mesh->points = call_rows(self, "points", sizeof(uint32_t), &mesh->point_count);
    if (mesh->indices) {
        mesh->mode = mesh->face_sizes ? GLPICK_FACE_LIST : GLPICK_TRIANGLES;
        mesh->face_tags = call_sized(self, "tags", sizeof(uint32_t),
                                     mesh->face_sizes ? mesh->face_count : mesh->index_count / 3);
    } else if (mesh->lines) {
        mesh->mode = GLPICK_LINES;
        mesh->line_tags = call_sized(self, "tags", sizeof(uint32_t), mesh->line_count);
        mesh->indices = mesh->lines;
        mesh->index_count = 2 * mesh->line_count;
        mesh->lines = NULL;
        mesh->line_count = 0;
    } else {
        mesh->point_tags = call_sized(self, "tags", sizeof(uint32_t),
                                      mesh->points ? mesh->point_count : mesh->vertex_count);
        mesh->indices = mesh->points;
        mesh->index_count = mesh->point_count;
        mesh->points = NULL;
        mesh->point_count = 0;
    }
    return call_arrays_fit(self);
}

static document_options loading(call *self) {
    return (document_options){.outside_folder = call_flag(self, "outside_folder"),
                              .warning = call_warn,
                              .context = self,
                              .quiet = true};
}

/* Adds a scene file at "path", or an "entry" of one, whose geometry may be in the arrays. The
 * answer is the range of the new objects' numbers. */
static bool add(call *self) {
    document *doc = self->doc;
    const size_t first = doc->object_count;
    const document_options options = loading(self);
    const char *path = json_string_value(call_value(self, "path"));
    glpick_mesh_desc mesh;
    if (!read_mesh(self, &mesh))
        return false;
    mesh.instances = call_rows(self, "instances", MATRIX_SIZE, &mesh.instance_count);
    const uint8_t *colors = call_sized(self, "colors", 4, mesh.vertex_count);
    if (!call_arrays_fit(self))
        return false;
    const bool added =
        path ? document_add_files(doc, &path, 1, &options, self->error)
             : document_add_entry(doc, call_value(self, "entry"), &mesh, &options, self->error);
    gp_text_printf(&self->answer, "[%zu,%zu]", first, doc->object_count);
    return added && (!colors || document_set_colors(doc, (uint32_t)first, colors, mesh.vertex_count,
                                                    false, self->error));
}

static bool set_mesh(call *self) {
    uint32_t object;
    glpick_mesh_desc mesh;
    if (!call_object(self, &object) || !read_mesh(self, &mesh))
        return false;
    mesh.flags = call_flag(self, "append") ? GLPICK_MESH_APPEND : 0;
    const document_object before = self->doc->objects[object];
    const bool has_looks = before.part.vertex_colors || before.part.face_colors ||
                           (before.source && glpick_model_material_count(before.source->model));
    if (!document_set_mesh(self->doc, object, &mesh, self->error))
        return false;
    if (mesh.flags && has_looks)
        call_warn(self, "appending drops an object's colour arrays and materials");
    return true;
}

static bool edited(const call *self, glpick_status status) {
    return scene_succeeded(self->doc->scene, status, self->error);
}

static bool move(call *self) {
    uint32_t object;
    glpick_move_desc desc = {GLPICK_SIZED(glpick_move_desc)};
    desc.positions = read_positions(self, &desc.position_type, &desc.count);
    desc.vertices = call_sized(self, "vertices", sizeof(uint32_t), desc.count);
    return call_arrays_fit(self) && call_object(self, &object) &&
           edited(self, glpick_object_move_vertices(self->doc->scene,
                                                    self->doc->objects[object].handle, &desc));
}

static bool hide(call *self) {
    uint32_t object;
    size_t count;
    const uint32_t *faces = call_rows(self, "faces", sizeof *faces, &count);
    return call_object(self, &object) &&
           document_hide(self->doc, object, faces, count, call_flag(self, "hidden"), self->error);
}

static bool set_transform(call *self) {
    uint32_t object;
    const double *matrix = call_sized(self, "transform", MATRIX_SIZE, 1);
    return call_arrays_fit(self) && call_object(self, &object) &&
           edited(self, glpick_object_set_transform(self->doc->scene,
                                                    self->doc->objects[object].handle, matrix));
}

static bool set_instances(call *self) {
    uint32_t object;
    size_t count;
    const double *matrices = call_rows(self, "instances", MATRIX_SIZE, &count);
    return call_object(self, &object) &&
           edited(self, glpick_object_set_instances(
                            self->doc->scene, self->doc->objects[object].handle, matrices, count));
}

static bool set_style(call *self) {
    uint32_t object;
    return call_object(self, &object) &&
           document_set_style(self->doc, object, call_value(self, "style"), self->error);
}

static bool set_colors(call *self) {
    uint32_t object;
    size_t count;
    const uint8_t *rgba = call_rows(self, "colors", 4, &count);
    return call_object(self, &object) &&
           document_set_colors(self->doc, object, rgba, count, call_flag(self, "of_faces"),
                               self->error);
}

static bool set_clip_planes(call *self) {
    size_t count;
    const double *planes = call_rows(self, "planes", 4 * sizeof *planes, &count);
    return document_set_clip_planes(self->doc, planes, count, self->error);
}

static bool save(call *self) {
    uint32_t object;
    const char *path;
    if (!call_object(self, &object) ||
        !json_read_string(call_value(self, "path"), &path, self->error) ||
        !document_save(self->doc, object, path, call_warn, self, self->error))
        return false;
    if (self->doc->objects[object].own_colors)
        call_warn(self, OWN_COLORS_ARE_LOST);
    return true;
}

const operation edit_operations[] = {{"add", add},
                                     {"set_mesh", set_mesh},
                                     {"move", move},
                                     {"hide", hide},
                                     {"set_transform", set_transform},
                                     {"set_instances", set_instances},
                                     {"set_style", set_style},
                                     {"set_colors", set_colors},
                                     {"set_clip_planes", set_clip_planes},
                                     {"save", save},
                                     {NULL, NULL}};
