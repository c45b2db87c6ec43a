/* Times glpick and its peers on one mesh size, and prints a line of JSON for each result.
 *
 * Usage: bench_picks TRIANGLES [FILE]   the torus; FILE gets the mesh and clicks, for other peers
 *        bench_picks --shapes COUNT     the shapes that break a simple BVH */
#include "bench.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static uint32_t face_by_ray(glpick_picker *picker, const glpick_view *view, const int click[2]) {
    const glpick_query query = {GLPICK_SIZED(glpick_query), .mode = GLPICK_PICK_FACE, .x = click[0],
                                .y = click[1]};
    glpick_hit hit = {GLPICK_SIZED(glpick_hit)};
    require(glpick_pick(picker, view, &query, &hit) == GLPICK_OK, glpick_picker_error(picker));
    return hit.kind == GLPICK_MISS ? GLPICK_NONE : hit.primitive;
}

static void lay_out(course *plan, size_t triangles) {
    plan->torus = make_torus(triangles);
    plan->still = torus_view(0);
    glpick_scene *scene = glpick_scene_create(NULL);
    const glpick_mesh_desc desc = describe(&plan->torus);
    require(glpick_scene_add(scene, &desc, NULL) == GLPICK_OK, glpick_scene_error(scene));
    glpick_picker *picker = glpick_picker_create(scene, NULL, NULL);
    for (int i = 0; i < CLICKS; i++) {
        plan->moved[i] = torus_view(i + 1);
        do {
            plan->clicks[i][0] = (int)(next_random() * WIDTH);
            plan->clicks[i][1] = (int)(next_random() * HEIGHT);
            plan->still_faces[i] = face_by_ray(picker, &plan->still, plan->clicks[i]);
            plan->moved_faces[i] = face_by_ray(picker, &plan->moved[i], plan->clicks[i]);
        } while (plan->still_faces[i] == GLPICK_NONE || plan->moved_faces[i] == GLPICK_NONE);
    }
    glpick_picker_destroy(picker);
    glpick_scene_destroy(scene);
}

/* vtk_peer.py reads this. */
static void write_course(const course *plan, const char *path) {
    FILE *file = fopen(path, "wb");
    require(file, path);
    const mesh *torus = &plan->torus;
    const uint32_t header[] = {(uint32_t)torus->vertex_count,
                               (uint32_t)torus->triangle_count,
                               CLICKS,
                               WIDTH,
                               HEIGHT,
                               BOX_X,
                               BOX_Y,
                               BOX_SIDE};
    bool written = fwrite(header, sizeof header, 1, file) &&
                   fwrite(torus->positions, 12, torus->vertex_count, file) &&
                   fwrite(torus->indices, 12, torus->triangle_count, file) &&
                   fwrite(plan->clicks, sizeof plan->clicks, 1, file) &&
                   fwrite(plan->still_faces, sizeof plan->still_faces, 1, file) &&
                   fwrite(plan->moved_faces, sizeof plan->moved_faces, 1, file) &&
                   fwrite(plan->still.view, sizeof plan->still.view, 1, file);
    for (int i = 0; i < CLICKS; i++)
        written = written && fwrite(plan->moved[i].view, sizeof plan->still.view, 1, file);
    require(fclose(file) == 0 && written, path);
}

int main(int argc, char **argv) {
    const bool shapes = argc == 3 && strcmp(argv[1], "--shapes") == 0;
    const long count = argc == 2 || argc == 3 ? strtol(argv[shapes ? 2 : 1], NULL, 10) : 0;
    require(count >= 1000,
            "usage: bench_picks TRIANGLES [FILE] | --shapes COUNT, with at least 1000");
    glpick_error error;
    glpick_headless *context = glpick_headless_create(NULL, &error);
    require(context, error.message);
    if (shapes) {
        bench_shapes((size_t)count, glpick_headless_loader(context));
        glpick_headless_destroy(context);
        return 0;
    }
    course *plan = allocate(1, sizeof *plan);
    lay_out(plan, (size_t)count);
    if (argc == 3)
        write_course(plan, argv[2]);
    bench_glpick(plan, glpick_headless_loader(context));
    bench_after_pick(plan, glpick_headless_loader(context));
    glpick_headless_destroy(context);
    bench_plain_gl(plan);
#ifdef HAVE_EMBREE
    bench_embree(plan);
#endif
    bench_many(plan);
    free_mesh(&plan->torus);
    free(plan);
    return 0;
}
