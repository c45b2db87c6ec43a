/* What a part takes from its node's ancestors: their names, extras and visibility. */
#include "formats/gltf/json_text.h"
#include "formats/gltf/loader.h"

/* A longer path keeps its nearest names, so that a deep tree takes memory in step with its size. */
enum { MOST_PATH_NAMES = 64 };

/* Copies a value's own text, in which numbers keep all of their digits, without its spacing. */
static glpick_status copy_compact(gp_gltf *gltf, const char *value, const char **copy) {
    const char *const end = gp_json_end(value);
    char *compact = gp_allocate(&gltf->job->allocator, (size_t)(end - value), 1);
    GP_TRY(GP_ALLOCATED(gltf->job, compact));
    size_t size = 0;
    for (const char *at = value; at < end;) {
        const size_t length = *at == '"' ? (size_t)(gp_json_end(at) - at) : 1;
        if (!strchr(" \t\r\n", *at)) {
            memcpy(compact + size, at, length);
            size += length;
        }
        at += length;
    }
    const glpick_status status =
        gp_model_text(gltf->job, gltf->model, (gp_span){compact, size}, copy);
    gp_free(&gltf->job->allocator, compact);
    return status;
}

static bool has_extras(gp_gltf_item item) {
    const json_t *extras = gp_gltf_member(item, "extras").json;
    return extras && (!json_is_object(extras) || json_object_size(extras));
}

/* `*next` is the text of the list's entry of the number `*reached`, or NULL before the first use.
 */
static glpick_status read_extras(gp_gltf *gltf, gp_gltf_item item, const char **next,
                                 uint32_t *reached, const char **extras) {
    if (!has_extras(item))
        return GLPICK_OK;
    if (!*next)
        *next = gp_json_first(gp_json_member(gltf->root_text, item.list));
    for (; *reached < item.index; ++*reached)
        *next = gp_json_next(*next);
    const char *value = gp_json_member(*next, "extras");
    return value ? copy_compact(gltf, value, extras) : GLPICK_OK;
}

glpick_status gp_gltf_read_extras(gp_gltf_loader *loader) {
    static const char *const lists[] = {"nodes", "meshes"};
    gp_gltf *gltf = &loader->gltf;
    for (size_t list = 0; list < GP_COUNT_OF(lists); list++) {
        const char *next = NULL;
        uint32_t reached = 0;
        for (size_t i = 0; i < gp_gltf_count(gltf, lists[list]); i++)
            GP_TRY(read_extras(gltf, gp_gltf_entry(gltf, lists[list], i), &next, &reached,
                               list ? &loader->meshes[i].extras : &loader->nodes[i].extras));
    }
    return GLPICK_OK;
}

glpick_status gp_gltf_inherit(gp_gltf_loader *loader, gp_gltf_item node) {
    static const gp_gltf_node NO_PARENT = {.named = GLPICK_NONE};
    gp_gltf_node *own = &loader->nodes[node.index];
    const bool has_parent = own->parent != GLPICK_NONE && loader->nodes[own->parent].in_scene;
    const gp_gltf_node *parent = has_parent ? &loader->nodes[own->parent] : &NO_PARENT;
    const gp_gltf_item visibility = gp_gltf_extension(node, "KHR_node_visibility");
    GP_TRY(gp_gltf_name(&loader->gltf, node, &own->name));
    own->is_invisible =
        parent->is_invisible || json_is_false(gp_gltf_member(visibility, "visible").json);
    own->named_ancestor = parent->named;
    own->named = own->name ? node.index : parent->named;
    own->extras = own->extras ? own->extras : parent->extras;
    return GLPICK_OK;
}

glpick_status gp_gltf_name_part(gp_gltf_loader *loader, gp_file_part *part) {
    gp_gltf *gltf = &loader->gltf;
    const gp_gltf_node *nodes = loader->nodes, *node = &nodes[part->gltf_node];
    gp_gltf_mesh *mesh = &loader->meshes[part->gltf_mesh];
    if (!mesh->named)
        GP_TRY(gp_gltf_name(gltf, gp_gltf_entry(gltf, "meshes", part->gltf_mesh), &mesh->name));
    mesh->named = true;
    const char *names[MOST_PATH_NAMES];
    uint32_t count = 0;
    for (uint32_t at = node->named; at != GLPICK_NONE && count < MOST_PATH_NAMES;
         at = nodes[at].named_ancestor)
        names[MOST_PATH_NAMES - ++count] = nodes[at].name;
    gltf->model->extras |= node->is_invisible ? GP_HAS_INVISIBLE_NODES : 0;
    part->node_name = node->name;
    part->mesh_name = mesh->name;
    part->extras = node->extras ? node->extras : mesh->extras;
    part->node_path_count = count;
    part->node_path = gp_duplicate(&gltf->model->allocator, names + MOST_PATH_NAMES - count, count,
                                   sizeof *names);
    return GP_ALLOCATED(gltf->job, part->node_path);
}
