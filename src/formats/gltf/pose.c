/* Morph targets and skins, in the pose that the file's weights and nodes give. */
#include "formats/gltf/loader.h"

#include <stdio.h>

enum { MAX_JOINT_SETS = 16 };

/* Makes `*posed` a copy of the mesh's positions, unless it is one already. */
static glpick_status start_posing(gp_gltf *gltf, gp_gltf_item primitive, const gp_file_mesh *mesh,
                                  double **posed) {
    if (*posed)
        return GLPICK_OK;
    void *block;
    GP_TRY(gp_gltf_allocate(gltf, primitive, mesh->desc.vertex_count, 3 * sizeof(double), &block));
    *posed = block;
    for (size_t i = 0; i < 3 * mesh->desc.vertex_count; i++)
        (*posed)[i] = gp_mesh_coordinate(mesh, i / 3, i % 3);
    return GLPICK_OK;
}

static glpick_status morph(gp_gltf *gltf, gp_gltf_item primitive, gp_gltf_item weights,
                           gp_file_mesh *mesh, double **posed) {
    const size_t vertex_count = mesh->desc.vertex_count;
    gp_gltf_item targets;
    GP_TRY(gp_gltf_array(gltf, primitive, "targets", &targets));
    GP_TRY(gp_gltf_spend(gltf, primitive, json_array_size(targets.json), 4));
    for (size_t target = 0; target < json_array_size(targets.json); target++) {
        gltf->model->extras |= GP_HAS_ANIMATION;
        const json_t *number = json_array_get(weights.json, target);
        if (number && !json_is_number(number))
            return GP_GLTF_CORRUPT(gltf, weights, "weights must be numbers");
        const double weight = json_number_value(number);
        if (weight == 0)
            continue;
        gp_accessor offsets;
        GP_TRY(gp_gltf_attribute(gltf, gp_gltf_element(targets, target), "POSITION", 3, 3,
                                 vertex_count, &offsets));
        GP_TRY(gp_gltf_spend(gltf, primitive, offsets.count + 32, 4));
        if (!offsets.item.json)
            continue;
        GP_TRY(start_posing(gltf, primitive, mesh, posed));
        mesh->posed_by = "morph targets";
        for (size_t vertex = 0; vertex < vertex_count; vertex++) {
            double offset[3];
            gp_accessor_read(&offsets, vertex, offset);
            for (size_t axis = 0; axis < 3; axis++)
                (*posed)[3 * vertex + axis] += weight * offset[axis];
        }
    }
    return GLPICK_OK;
}

typedef struct influences {
    gp_accessor joints, weights;
} influences;

static glpick_status skin_vertex(gp_gltf *gltf, const gp_gltf_pose *pose, const influences *sets,
                                 size_t set_count, size_t vertex, double position[3]) {
    gp_vec3 sum = {0, 0, 0};
    double total = 0;
    for (size_t set = 0; set < set_count; set++) {
        double joints[4], weights[4];
        gp_accessor_read(&sets[set].joints, vertex, joints);
        gp_accessor_read(&sets[set].weights, vertex, weights);
        for (size_t i = 0; i < 4; i++) {
            if (weights[i] == 0)
                continue;
            if (!(joints[i] >= 0 && joints[i] < (double)pose->joint_count))
                return GP_GLTF_CORRUPT(gltf, sets[set].joints.item,
                                       "vertex %zu names joint %g, but the skin has %zu", vertex,
                                       joints[i], pose->joint_count);
            const gp_vec3 moved =
                gp_apply(&pose->joints[(size_t)joints[i]], gp_vec3_load(position));
            sum = gp_add_scaled(sum, moved, weights[i]);
            total += weights[i];
        }
    }
    /* Quantised weights do not sum to exactly 1, so they are normalised. */
    for (int axis = 0; axis < 3 && total != 0; axis++)
        position[axis] = gp_component(sum, axis) / total;
    return GLPICK_OK;
}

static glpick_status skin(gp_gltf *gltf, gp_gltf_item primitive, const gp_gltf_pose *pose,
                          gp_file_mesh *mesh, double **posed) {
    const gp_gltf_item attributes = gp_gltf_member(primitive, "attributes");
    const size_t vertex_count = mesh->desc.vertex_count;
    influences sets[MAX_JOINT_SETS];
    size_t count = 0;
    for (;; count++) {
        char joints[32], weights[32];
        (void)snprintf(joints, sizeof joints, "JOINTS_%zu", count);
        (void)snprintf(weights, sizeof weights, "WEIGHTS_%zu", count);
        if (!gp_gltf_member(attributes, joints).json)
            break;
        if (count == MAX_JOINT_SETS)
            return GP_GLTF_FAIL(gltf, primitive, GLPICK_ERROR_LIMIT,
                                "it has more than %d sets of joints", MAX_JOINT_SETS);
        GP_TRY(
            gp_gltf_attribute(gltf, attributes, joints, 4, 4, vertex_count, &sets[count].joints));
        GP_TRY(
            gp_gltf_attribute(gltf, attributes, weights, 4, 4, vertex_count, &sets[count].weights));
        if (!sets[count].weights.item.json)
            return GP_GLTF_CORRUPT(gltf, primitive, "it has %s without %s", joints, weights);
    }
    if (!count)
        return GLPICK_OK;
    GP_TRY(gp_gltf_spend(gltf, primitive, vertex_count, 8 * count));
    GP_TRY(start_posing(gltf, primitive, mesh, posed));
    mesh->posed_by = "a skin";
    mesh->skinned = true;
    for (size_t vertex = 0; vertex < vertex_count; vertex++)
        GP_TRY(skin_vertex(gltf, pose, sets, count, vertex, *posed + 3 * vertex));
    return GLPICK_OK;
}

glpick_status gp_gltf_apply_pose(gp_gltf *gltf, gp_gltf_item primitive, const gp_gltf_pose *pose,
                                 gp_file_mesh *mesh) {
    double *posed = NULL;
    GP_TRY(morph(gltf, primitive, pose->weights, mesh, &posed));
    if (pose->joints)
        GP_TRY(skin(gltf, primitive, pose, mesh, &posed));
    if (!posed)
        return GLPICK_OK;
    for (size_t i = 0; i < 3 * mesh->desc.vertex_count; i++)
        if (!gp_is_coordinate(posed[i]))
            return GP_GLTF_CORRUPT(gltf, primitive, "its pose puts vertex %zu at %g", i / 3,
                                   posed[i]);
    mesh->desc.positions = posed;
    mesh->desc.position_type = GLPICK_DOUBLE;
    return GLPICK_OK;
}
