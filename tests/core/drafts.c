/* Putting drafts and cameras where the library can see them. */
#include "drafts.h"
#include "rig.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

void *draft_allocate(draft *scene, size_t count, size_t size) {
    assert_that(scene->block_count < COUNT_OF(scene->blocks), "the draft is full");
    return scene->blocks[scene->block_count++] = test_allocate(count, size);
}

void draft_free(draft *scene) {
    while (scene->block_count)
        free(scene->blocks[--scene->block_count]);
}

static const double *placed_matrices(draft *memory, const double *matrices, size_t count,
                                     const placement *place) {
    if (!matrices)
        return NULL;
    double *placed = draft_allocate(memory, count, sizeof(double[16]));
    memcpy(placed, matrices, count * sizeof(double[16]));
    for (double *m = placed; m < placed + 16 * count; m += 16)
        for (int i = 0; i < 3; i++)
            m[12 + i] = place->scale * m[12 + i] + place->offset[i] -
                        dot3((double[]){m[i], m[4 + i], m[8 + i]}, place->offset);
    return placed;
}

/* Floats stay floats, unless an offset needs doubles. */
static void place_mesh(draft *memory, glpick_mesh_desc *mesh, const placement *place) {
    const bool doubles = mesh->position_type == GLPICK_DOUBLE || place->offset[0] != 0;
    void *positions = draft_allocate(memory, mesh->vertex_count, sizeof(double[3]));
    for (uint32_t v = 0; v < mesh->vertex_count; v++) {
        double p[3];
        mesh_position(mesh, v, p);
        for (int i = 0; i < 3; i++) {
            if (doubles)
                ((double *)positions)[3 * v + i] = place->scale * p[i] + place->offset[i];
            else
                ((float *)positions)[3 * v + i] = (float)(place->scale * p[i]);
        }
    }
    mesh->positions = positions;
    mesh->position_type = doubles ? GLPICK_DOUBLE : GLPICK_FLOAT;
    mesh->position_stride = 0;
    mesh->flags &= ~(uint32_t)GLPICK_MESH_BORROW;
    mesh->transform = placed_matrices(memory, mesh->transform, 1, place);
    mesh->instances = placed_matrices(memory, mesh->instances, mesh->instance_count, place);
}

void draft_load(const draft *scene, const placement *place, glpick_object *handles) {
    draft memory = {.object_count = 0};
    rig_clear();
    for (uint32_t i = 0; i < scene->object_count; i++) {
        glpick_mesh_desc mesh = scene->objects[i].mesh;
        glpick_material *material = NULL;
        mesh.style = &scene->objects[i].style;
        if (scene->objects[i].holes.alpha) {
            assert_ok(glpick_material_create(rig.scene, &scene->objects[i].holes, &material));
            mesh.materials = &material;
            mesh.material_count = 1;
        }
        if (place->scale != 1 || place->offset[0] != 0)
            place_mesh(&memory, &mesh, place);
        handles[i] = rig_add(&mesh);
        glpick_material_release(material);
    }
    for (uint32_t i = 0; i < scene->plane_count; i++) {
        memcpy(memory.planes[i], scene->planes[i], sizeof memory.planes[i]);
        memory.planes[i][3] =
            place->scale * scene->planes[i][3] - dot3(scene->planes[i], place->offset);
    }
    assert_ok(glpick_scene_set_clip_planes(rig.scene, &memory.planes[0][0], scene->plane_count));
    draft_free(&memory);
}

static void normalize(double v[3], double length) {
    const double factor = length / sqrt(dot3(v, v));
    for (int i = 0; i < 3; i++)
        v[i] *= factor;
}

camera plain_camera(test_random *random, int32_t width, int32_t height) {
    camera lens = {.half_height = 0.4,
                   .near_depth = 1,
                   .far_depth = 20,
                   .window = {GLPICK_SIZED(glpick_view), .viewport = {0, 0, width, height}}};
    for (int i = 0; i < 3; i++) {
        lens.eye[i] = random_between(random, -1, 1);
        lens.up[i] = random_between(random, -1, 1);
        lens.target[i] = random_between(random, -0.2, 0.2);
    }
    normalize(lens.eye, 5.5);
    return lens;
}

static void randomize_window(test_random *random, glpick_view *window) {
    window->flags = random_chance(random, 0.5) ? random_below(random, 4) : 0;
    if (random_chance(random, 0.3)) {
        window->viewport[0] = (int32_t)random_below(random, 60) - 10;
        window->viewport[1] = (int32_t)random_below(random, 60);
        window->framebuffer_height =
            window->viewport[1] + window->viewport[3] + (int32_t)random_below(random, 30);
    }
    if (random_chance(random, 0.3))
        window->cursor_scale[0] = window->cursor_scale[1] = 1.25 + 0.25 * random_below(random, 4);
}

camera random_camera(test_random *random) {
    const int32_t width = 90 + (int32_t)random_below(random, 120);
    const int32_t height = 90 + (int32_t)random_below(random, 70);
    camera lens = plain_camera(random, width, height);
    const bool inside = random_chance(random, 0.2);
    const double distance =
        inside ? random_between(random, 0.6, 1.5) : random_between(random, 3, 7);
    normalize(lens.eye, distance);
    lens.orthographic = random_chance(random, 0.35);
    lens.half_height = random_between(random, 1, 2.2) / (lens.orthographic ? 1 : fmax(2, distance));
    lens.near_depth = random_between(random, 0.1, 0.5);
    if (!inside && random_chance(random, 0.2))
        lens.near_depth += distance - 1;
    else if (lens.orthographic && random_chance(random, 0.5))
        lens.near_depth -= 3;
    if (random_chance(random, 0.2))
        lens.far_depth = distance + random_between(random, 0.2, 1);
    else if (!lens.orthographic && random_chance(random, 0.3))
        lens.far_depth = INFINITY;
    for (int i = 0; i < 2; i++)
        lens.shift[i] = random_chance(random, 0.3) ? random_between(random, -0.4, 0.4) : 0;
    randomize_window(random, &lens.window);
    return lens;
}

static void set_projection(glpick_view *view, const camera *lens, double scale) {
    const double n = lens->near_depth * scale, f = lens->far_depth * scale;
    const double lowest = view->flags & GLPICK_VIEW_ZERO_TO_ONE ? 0 : -1;
    const double at_near = view->flags & GLPICK_VIEW_REVERSED_Z ? 1 : lowest;
    const double at_far = 1 + lowest - at_near;
    double *p = view->projection;
    p[5] = 1 / (lens->half_height * (lens->orthographic ? scale : 1));
    p[0] = p[5] * view->viewport[3] / view->viewport[2];
    if (lens->orthographic) {
        p[10] = (at_near - at_far) / (f - n);
        p[14] = at_near + p[10] * n;
        p[15] = 1;
    } else {
        p[14] = (at_near - at_far) / (1 / n - 1 / f);
        p[10] = p[14] / f - at_far;
        p[11] = -1;
    }
    memcpy(p + (lens->orthographic ? 12 : 8), lens->shift, sizeof lens->shift);
}

glpick_view camera_view(const camera *lens, const placement *place) {
    glpick_view view = lens->window;
    double axes[3][3], eye[3];
    for (int i = 0; i < 3; i++) {
        axes[2][i] = lens->eye[i] - lens->target[i];
        eye[i] = place->scale * lens->eye[i] + place->offset[i];
    }
    area_vector((double[3]){0}, lens->up, axes[2], axes[0]);
    area_vector((double[3]){0}, axes[2], axes[0], axes[1]);
    for (int row = 0; row < 3; row++) {
        normalize(axes[row], 1);
        for (int column = 0; column < 3; column++)
            view.view[4 * column + row] = axes[row][column];
        view.view[12 + row] = -dot3(axes[row], eye);
    }
    view.view[15] = 1;
    set_projection(&view, lens, place->scale);
    return view;
}

void pixels_to_cursor(const glpick_view *view, double *xy, size_t count) {
    const int32_t *port = view->viewport;
    const int32_t corner[] = {
        port[0], view->framebuffer_height ? view->framebuffer_height - port[1] - port[3] : 0};
    for (size_t i = 0; i < count; i++)
        xy[i] = (xy[i] + corner[i % 2]) /
                (view->cursor_scale[i % 2] > 0 ? view->cursor_scale[i % 2] : 1);
}
