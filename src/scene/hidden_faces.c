/* Hiding faces in place. A hidden face stays in the BVH, and gp_is_absent turns it away. */
#include "scene/scene.h"

glpick_status glpick_object_hide_faces(glpick_scene *scene, glpick_object object,
                                       const uint32_t *faces, size_t count, bool hidden) {
    gp_object *found;
    GP_TRY(gp_object_of(scene, object, &found));
    gp_mesh *mesh = found->mesh;
    const uint32_t total = mesh->primitives[GLPICK_DIMENSION_FACE].count;
    bool changes = false;
    for (size_t i = 0; i < count; i++) {
        const uint32_t face = faces ? faces[i] : (uint32_t)i;
        if (face >= total)
            return GP_FAIL_ARGUMENT(&scene->error, "face %u is out of range: object %u has %u",
                                    face, object.index, total);
        changes |= gp_face_is_hidden(mesh, face) != hidden;
    }
    if (!changes)
        return GLPICK_OK;
    if (!mesh->hidden_faces &&
        !(mesh->hidden_faces = gp_allocate_zeroed(&scene->allocator, gp_hiding_size(total), 1)))
        return GP_FAIL_MEMORY(&scene->error);
    for (size_t i = 0; i < count; i++) {
        const uint32_t face = faces ? faces[i] : (uint32_t)i;
        if (gp_face_is_hidden(mesh, face) == hidden)
            continue;
        mesh->hidden_faces[face / 8] ^= (uint8_t)(1u << face % 8);
        mesh->hidden_count = hidden ? mesh->hidden_count + 1 : mesh->hidden_count - 1;
    }
    mesh->hiding_revision++;
    scene->revision++;
    return GLPICK_OK;
}

glpick_status glpick_object_get_hidden_faces(glpick_scene *scene, glpick_object object,
                                             uint32_t *faces, size_t capacity, size_t *count) {
    gp_object *found;
    GP_TRY(gp_object_of(scene, object, &found));
    if (capacity && !faces)
        return GP_FAIL_ARGUMENT(&scene->error, "the place for the result is NULL");
    const gp_mesh *mesh = found->mesh;
    size_t written = 0;
    for (uint32_t face = 0; written < capacity && written < mesh->hidden_count; face++)
        if (gp_face_is_hidden(mesh, face))
            faces[written++] = face;
    if (count)
        *count = mesh->hidden_count;
    return GLPICK_OK;
}
