/* A consumer of the core alone. */
#include <glpick/glpick.h>
#include <stdio.h>

int main(void) {
    const float strip[] = {-1, 1, 0, -1, -1, 0, 1, 1, 0, 1, -1, 0};
    const float identity[16] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1};
    glpick_scene *scene = glpick_scene_create(NULL);
    const glpick_mesh_desc mesh = {GLPICK_SIZED(glpick_mesh_desc), .mode = GLPICK_TRIANGLE_STRIP,
                                   .positions = strip, .vertex_count = 4};
    glpick_scene_add(scene, &mesh, NULL);
    glpick_picker *picker = glpick_picker_create(scene, NULL, NULL);
    glpick_view view = {GLPICK_SIZED(glpick_view), .viewport = {0, 0, 100, 100}};
    glpick_view_set_matrices(&view, identity, identity);
    const glpick_query query = {GLPICK_SIZED(glpick_query), .x = 80, .y = 70};
    glpick_hit hit = {GLPICK_SIZED(glpick_hit)};
    if (glpick_pick(picker, &view, &query, &hit) == GLPICK_OK && hit.kind == GLPICK_KIND_TRIANGLE)
        printf("triangle %u\n", hit.primitive);
    glpick_picker_destroy(picker);
    glpick_scene_destroy(scene);
    return 0;
}
