#include "render/renderer_state.h"

typedef struct mesh_user {
    uint64_t mesh_id;
    size_t object;
} mesh_user;

static int compare_users(const void *left, const void *right) {
    const mesh_user *a = left, *b = right;
    return 2 * GP_COMPARE(a->mesh_id, b->mesh_id) + GP_COMPARE(a->object, b->object);
}

/* Objects that share a mesh share its buffers. */
static bool upload_meshes(renderer *drawer, glpick_error *error) {
    const document *doc = drawer->doc;
    mesh_user *users = calloc(doc->object_count + 1, sizeof *users);
    drawer->meshes = calloc(doc->object_count + 1, sizeof *drawer->meshes);
    drawer->object_meshes = calloc(doc->object_count + 1, sizeof(mesh_buffers *));
    if (!users || !drawer->meshes || !drawer->object_meshes) {
        free(users);
        return FAIL_MEMORY(error);
    }
    for (size_t i = 0; i < doc->object_count; i++) {
        glpick_object_info info = {GLPICK_SIZED(glpick_object_info)};
        glpick_object_get_info(doc->scene, doc->objects[i].handle, &info);
        users[i] = (mesh_user){info.mesh_id, i};
    }
    qsort(users, doc->object_count, sizeof *users, compare_users);
    bool ok = true;
    for (size_t i = 0; ok && i < doc->object_count; i++) {
        if (i == 0 || users[i].mesh_id != users[i - 1].mesh_id)
            ok = mesh_buffers_fill(&drawer->meshes[drawer->mesh_count++], drawer->gl, doc,
                                   users[i].object, &drawer->textures, error);
        drawer->object_meshes[users[i].object] = &drawer->meshes[drawer->mesh_count - 1];
    }
    free(users);
    return ok;
}

renderer *renderer_create(const GladGLContext *gl, const document *doc, glpick_error *error) {
    renderer *drawer = calloc(1, sizeof *drawer);
    if (drawer)
        *drawer = (renderer){.gl = gl, .doc = doc};
    if (drawer ? upload_meshes(drawer, error) : FAIL_MEMORY(error))
        return drawer;
    renderer_destroy(drawer);
    return NULL;
}

static void release_sets(renderer *drawer) {
    for (size_t i = 0; i < drawer->sets.count; i++)
        highlight_release(&drawer->sets.items[i], drawer->gl);
    GP_RELEASE(NULL, drawer->sets);
}

void renderer_destroy(renderer *drawer) {
    if (!drawer)
        return;
    for (size_t i = 0; i < drawer->mesh_count; i++)
        mesh_buffers_release(&drawer->meshes[i], drawer->gl);
    highlight_release(&drawer->selected, drawer->gl);
    release_sets(drawer);
    program_cache_release(&drawer->programs, drawer->gl);
    texture_store_release(&drawer->textures, drawer->gl);
    free(drawer->meshes);
    free(drawer->object_meshes);
    free(drawer);
}

bool renderer_move_vertices(renderer *drawer, uint32_t object, const uint32_t *vertices,
                            size_t count, bool settled, glpick_error *error) {
    return mesh_buffers_move(drawer->object_meshes[object], drawer->gl, vertices, count, settled,
                             error);
}

bool renderer_set_selection(renderer *drawer, glpick_selection *selection, glpick_error *error) {
    return highlight_fill(&drawer->selected, drawer->gl, drawer->object_meshes, selection, error);
}

bool renderer_set_sets(renderer *drawer, const set_list *sets, glpick_error *error) {
    release_sets(drawer);
    for (size_t i = 0; i < sets->count; i++) {
        if (!GP_PUSH(NULL, drawer->sets, (highlight){0}))
            return FAIL_MEMORY(error);
        if (!highlight_fill(&drawer->sets.items[i], drawer->gl, drawer->object_meshes,
                            set_selection(sets, i), error))
            return false;
    }
    return true;
}

bool renderer_has_large_cloud(const renderer *drawer) {
    for (size_t i = 0; i < drawer->mesh_count; i++)
        if (drawer->meshes[i].sample_count)
            return true;
    return false;
}

uint64_t renderer_uploaded_bytes(const renderer *drawer) {
    uint64_t bytes = 0;
    for (size_t i = 0; i < drawer->mesh_count; i++)
        bytes += drawer->meshes[i].uploaded_bytes;
    return bytes;
}
