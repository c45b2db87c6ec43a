/* Walks a glTF file's node tree, and makes a part of each primitive that the scene shows. */
#include "base/flat_matrix.h"
#include "formats/gltf/loader.h"
#include "formats/gltf/transform.h"
#include "formats/reader.h"

/* Roughly the bytes that a scene needs for each object and each instance. */
enum { PART_COST = 512, INSTANCE_COST = 128 };
/* Exporters that compute in floats leave a matrix's last row up to this far from 0 0 0 1. */
#define LAST_ROW_TOLERANCE 1e-4

static glpick_status check_matrix(gp_gltf *gltf, gp_gltf_item node, const double matrix[16]) {
    for (size_t i = 0; i < 16; i++)
        if (!gp_is_coordinate(matrix[i]))
            return GP_GLTF_CORRUPT(gltf, node, "its transform is not finite, or grows past 1e30");
    return GLPICK_OK;
}

static glpick_status read_local_matrix(gp_gltf *gltf, gp_gltf_item node, double matrix[16]) {
    double translation[3] = {0, 0, 0}, rotation[4] = {0, 0, 0, 1}, scale[3] = {1, 1, 1};
    GP_TRY(gp_gltf_numbers(gltf, node, "translation", translation, 3));
    GP_TRY(gp_gltf_numbers(gltf, node, "rotation", rotation, 4));
    GP_TRY(gp_gltf_numbers(gltf, node, "scale", scale, 3));
    gp_matrix_from_trs(translation, rotation, scale, matrix);
    GP_TRY(gp_gltf_numbers(gltf, node, "matrix", matrix, 16));
    for (size_t i = 3; i < 16; i += 4) {
        if (fabs(matrix[i] - gp_identity_matrix[i]) > LAST_ROW_TOLERANCE)
            return GP_GLTF_CORRUPT(
                gltf, node, "its matrix's last row is not 0 0 0 1 (it must be column-major)");
        matrix[i] = gp_identity_matrix[i];
    }
    return GLPICK_OK;
}

static glpick_status find_parents(gp_gltf_loader *loader) {
    gp_gltf *gltf = &loader->gltf;
    const size_t count = gp_gltf_count(gltf, "nodes");
    for (size_t i = 0; i < count; i++)
        loader->nodes[i].parent = GLPICK_NONE;
    for (size_t i = 0; i < count; i++) {
        gp_gltf_item children, child;
        GP_TRY(gp_gltf_array(gltf, gp_gltf_entry(gltf, "nodes", i), "children", &children));
        for (size_t j = 0; j < json_array_size(children.json); j++) {
            GP_TRY(gp_gltf_resolve(gltf, gp_gltf_element(children, j), "a child", "nodes", &child));
            if (loader->nodes[child.index].parent != GLPICK_NONE)
                return GP_GLTF_CORRUPT(gltf, child,
                                       "it is a child more than once, but nodes must form a tree, "
                                       "with no cycle or shared child");
            loader->nodes[child.index].parent = (uint32_t)i;
        }
    }
    return GLPICK_OK;
}

/* Every node gets one, since a joint may be outside the scene. `path` has room for every node. */
static glpick_status compute_world_matrices(gp_gltf_loader *loader, uint32_t *path) {
    gp_gltf *gltf = &loader->gltf;
    const size_t count = gp_gltf_count(gltf, "nodes");
    for (uint32_t start = 0; start < count; start++) {
        size_t depth = 0;
        for (uint32_t i = start; i != GLPICK_NONE && !loader->nodes[i].has_world;
             i = loader->nodes[i].parent) {
            if (depth == count)
                return GP_GLTF_CORRUPT(gltf, gp_gltf_entry(gltf, "nodes", i),
                                       "it is in a cycle of nodes");
            path[depth++] = i;
        }
        while (depth--) {
            gp_gltf_node *node = &loader->nodes[path[depth]];
            GP_TRY(read_local_matrix(gltf, gp_gltf_entry(gltf, "nodes", path[depth]), node->world));
            if (node->parent != GLPICK_NONE)
                gp_matrix_multiply(loader->nodes[node->parent].world, node->world, node->world);
            node->has_world = true;
        }
    }
    return GLPICK_OK;
}

static glpick_status read_joints(gp_gltf_loader *loader, gp_gltf_item skin, gp_gltf_pose *pose) {
    gp_gltf *gltf = &loader->gltf;
    gp_gltf_item joints, joint;
    gp_accessor inverses;
    void *block;
    GP_TRY(gp_gltf_array(gltf, skin, "joints", &joints));
    const size_t count = json_array_size(joints.json);
    GP_TRY(gp_gltf_attribute(gltf, skin, "inverseBindMatrices", 16, 16, count, &inverses));
    GP_TRY(gp_gltf_allocate(gltf, skin, count, sizeof(gp_affine), &block));
    for (size_t i = 0; i < count; i++) {
        double matrix[16];
        memcpy(matrix, gp_identity_matrix, sizeof gp_identity_matrix);
        gp_accessor_read(&inverses, i, matrix);
        GP_TRY(gp_gltf_resolve(gltf, gp_gltf_element(joints, i), "a joint", "nodes", &joint));
        gp_matrix_multiply(loader->nodes[joint.index].world, matrix, matrix);
        ((gp_affine *)block)[i] = gp_affine_load(matrix);
    }
    pose->joints = block;
    pose->joint_count = count;
    gltf->model->extras |= GP_HAS_ANIMATION;
    return GLPICK_OK;
}

/* The node's own matrix, or one for each of its EXT_mesh_gpu_instancing instances. */
static glpick_status read_instances(gp_gltf_loader *loader, gp_gltf_item node, gp_file_part *part) {
    static const char *const names[] = {"TRANSLATION", "ROTATION", "SCALE"};
    gp_gltf *gltf = &loader->gltf;
    const gp_gltf_item attributes =
        gp_gltf_member(gp_gltf_extension(node, "EXT_mesh_gpu_instancing"), "attributes");
    gp_accessor accessors[3];
    size_t count = 1;
    bool counted = false;
    for (size_t i = 0; i < 3; i++) {
        const size_t components = i == 1 ? 4 : 3;
        GP_TRY(gp_accessor_open_member(gltf, attributes, names[i], components, components,
                                       &accessors[i]));
        if (!accessors[i].item.json)
            continue;
        if (counted && accessors[i].count != count)
            return GP_GLTF_CORRUPT(gltf, node, "its instance attributes differ in count");
        count = accessors[i].count;
        counted = true;
    }
    void *block;
    GP_TRY(gp_gltf_spend(gltf, node, count, INSTANCE_COST));
    GP_TRY(gp_gltf_allocate(gltf, node, count, sizeof gp_identity_matrix, &block));
    part->hidden = true;
    for (size_t instance = 0; instance < count; instance++) {
        double values[3][4] = {{0, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}};
        double *matrix = (double *)block + 16 * instance;
        for (size_t i = 0; i < 3; i++)
            gp_accessor_read(&accessors[i], instance, values[i]);
        gp_matrix_from_trs(values[0], values[1], values[2], matrix);
        gp_matrix_multiply(loader->nodes[node.index].world, matrix, matrix);
        GP_TRY(check_matrix(gltf, node, matrix));
        part->hidden &= gp_matrix_thicken(matrix) == 0;
    }
    part->matrices = block;
    part->instance_count = count;
    return GLPICK_OK;
}

/* Gives the model's mesh for the node's first primitive. Nodes share meshes, unless they have a
 * skin or morph weights of their own. */
static glpick_status read_mesh(gp_gltf_loader *loader, gp_gltf_item node, gp_gltf_item mesh,
                               gp_gltf_item primitives, uint32_t *first) {
    gp_gltf *gltf = &loader->gltf;
    gp_gltf_mesh *known = &loader->meshes[mesh.index];
    gp_gltf_item skin;
    gp_gltf_pose pose = {0};
    GP_TRY(gp_gltf_resolve_member(gltf, node, "skin", "skins", &skin));
    GP_TRY(gp_gltf_array(gltf, node, "weights", &pose.weights));
    const bool shared = !skin.json && !pose.weights.json;
    *first = shared && known->built ? known->first : (uint32_t)gltf->model->meshes.count;
    if (shared && known->built)
        return GLPICK_OK;
    if (!pose.weights.json)
        GP_TRY(gp_gltf_array(gltf, mesh, "weights", &pose.weights));
    if (skin.json)
        GP_TRY(read_joints(loader, skin, &pose));
    GP_TRY(gp_gltf_spend(gltf, node, json_array_size(primitives.json), PART_COST));
    for (size_t i = 0; i < json_array_size(primitives.json); i++)
        GP_TRY(gp_gltf_read_primitive(loader, gp_gltf_element(primitives, i), &pose));
    if (shared) {
        known->built = true;
        known->first = *first;
    }
    return GLPICK_OK;
}

static glpick_status add_parts(gp_gltf_loader *loader, gp_gltf_item node) {
    gp_gltf *gltf = &loader->gltf;
    glpick_model *model = gltf->model;
    gp_gltf_item mesh, primitives;
    GP_TRY(gp_gltf_resolve_member(gltf, node, "mesh", "meshes", &mesh));
    if (!mesh.json)
        return GLPICK_OK;
    GP_TRY(gp_gltf_array(gltf, mesh, "primitives", &primitives));
    if (!primitives.json)
        return GP_GLTF_CORRUPT(gltf, mesh, "primitives is missing");
    gp_file_part common = {.gltf_node = node.index, .gltf_mesh = mesh.index};
    GP_TRY(gp_gltf_name_part(loader, &common));
    GP_TRY(read_instances(loader, node, &common));
    const size_t count = json_array_size(primitives.json);
    GP_TRY(gp_gltf_spend(gltf, node, count, PART_COST + INSTANCE_COST * common.instance_count));
    uint32_t first;
    GP_TRY(read_mesh(loader, node, mesh, primitives, &first));
    for (uint32_t i = 0; i < count; i++) {
        gp_file_part part = common;
        part.mesh = first + i;
        part.gltf_primitive = i;
        if (model->meshes.items[part.mesh].skinned) {
            part.matrices = NULL;
            part.instance_count = 1;
            part.hidden = false;
        }
        part.hidden |= loader->nodes[node.index].is_invisible;
        if (!GP_PUSH(&model->allocator, model->parts, part))
            return GP_NO_MEMORY(gltf->job);
    }
    return GLPICK_OK;
}

/* Walks depth first with an explicit stack, since recursion could overflow on a deep tree. */
static glpick_status add_subtree(gp_gltf_loader *loader, uint32_t root, uint32_t *stack,
                                 size_t *visited) {
    gp_gltf *gltf = &loader->gltf;
    size_t size = 0;
    for (stack[size++] = root; size;) {
        const gp_gltf_item node = gp_gltf_entry(gltf, "nodes", stack[--size]);
        if (loader->nodes[node.index].in_scene)
            return GP_GLTF_CORRUPT(gltf, node, "it is in the scene twice");
        loader->nodes[node.index].in_scene = true;
        GP_TRY(gp_gltf_inherit(loader, node));
        GP_TRY(add_parts(loader, node));
        const json_t *children = json_object_get(node.json, "children");
        for (size_t i = json_array_size(children); i--;)
            stack[size++] = (uint32_t)json_number_value(json_array_get(children, i));
        const size_t percent = 50 + 45 * ++*visited / gp_gltf_count(gltf, "nodes");
        gp_job_progress(gltf->job, (double)percent / 100);
    }
    return GLPICK_OK;
}

/* Adds the default scene, or else the first. In a file without scenes, it adds every root node. */
static glpick_status add_scene(gp_gltf_loader *loader, uint32_t *stack) {
    gp_gltf *gltf = &loader->gltf;
    size_t visited = 0;
    if (!gp_gltf_count(gltf, "scenes")) {
        for (uint32_t i = 0; i < gp_gltf_count(gltf, "nodes"); i++)
            if (loader->nodes[i].parent == GLPICK_NONE)
                GP_TRY(add_subtree(loader, i, stack, &visited));
        return GLPICK_OK;
    }
    gp_gltf_item scene, roots, root;
    GP_TRY(gp_gltf_resolve_member(gltf, (gp_gltf_item){.json = gltf->root}, "scene", "scenes",
                                  &scene));
    GP_TRY(gp_gltf_array(gltf, scene.json ? scene : gp_gltf_entry(gltf, "scenes", 0), "nodes",
                         &roots));
    for (size_t i = 0; i < json_array_size(roots.json); i++) {
        GP_TRY(gp_gltf_resolve(gltf, gp_gltf_element(roots, i), "a node", "nodes", &root));
        GP_TRY(add_subtree(loader, root.index, stack, &visited));
    }
    return GLPICK_OK;
}

static void *allocate_for(gp_gltf *gltf, const char *list, size_t size) {
    return gp_allocate_zeroed(&gltf->job->allocator, gp_gltf_count(gltf, list), size);
}

static glpick_status load(gp_gltf_loader *loader, gp_job *job, glpick_model *model) {
    gp_gltf *gltf = &loader->gltf;
    GP_TRY(gp_gltf_open(job, model, gltf));
    gp_job_progress(job, 0.5);
    loader->nodes = allocate_for(gltf, "nodes", sizeof *loader->nodes);
    loader->meshes = allocate_for(gltf, "meshes", sizeof *loader->meshes);
    loader->materials = allocate_for(gltf, "materials", sizeof *loader->materials);
    loader->accessors = allocate_for(gltf, "accessors", sizeof *loader->accessors);
    loader->images = allocate_for(gltf, "images", sizeof *loader->images);
    uint32_t *stack = allocate_for(gltf, "nodes", sizeof *stack);
    if (!loader->nodes || !loader->meshes || !loader->materials || !loader->accessors ||
        !loader->images || !stack)
        return GP_NO_MEMORY(job);
    for (size_t i = 0; i < gp_gltf_count(gltf, "materials"); i++)
        GP_TRY(gp_model_add_material(gltf->job, model,
                                     gp_gltf_string(gp_gltf_entry(gltf, "materials", i), "name")));
    if (gp_gltf_count(gltf, "animations"))
        model->extras |= GP_HAS_ANIMATION;
    GP_TRY(find_parents(loader));
    GP_TRY(compute_world_matrices(loader, stack));
    GP_TRY(gp_gltf_read_extras(loader));
    GP_TRY(add_scene(loader, stack));
    if (!model->parts.count)
        gp_job_warn(gltf->job, NULL, "the file's scene has no meshes");
    return GLPICK_OK;
}

glpick_status gp_read_gltf(gp_reader *reader) {
    gp_gltf_loader loader = {.decoder = {.job = reader->job, .model = reader->model}};
    const glpick_status status = load(&loader, reader->job, reader->model);
    json_decref(loader.gltf.root);
    return status;
}
