/* Loads plain scene data into the library, and makes cameras. */
#include "scene_data.h"
#include "fixture.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

void *scene_data_allocate(scene_data *scene, size_t count, size_t size) {
    assert_that(scene->block_count < COUNT_OF(scene->blocks), "the scene owns too many arrays");
    return scene->blocks[scene->block_count++] = test_allocate(count, size);
}

void scene_data_free(scene_data *scene) {
    while (scene->block_count)
        free(scene->blocks[--scene->block_count]);
}

static const double *moved_matrices(scene_data *memory, const double *matrices, size_t count,
                                    const scale_offset *move) {
    if (!matrices)
        return NULL;
    double *moved = scene_data_allocate(memory, count, sizeof(double[16]));
    memcpy(moved, matrices, count * sizeof(double[16]));
    for (double *m = moved; m < moved + 16 * count; m += 16)
        for (int i = 0; i < 3; i++)
            m[12 + i] = move->scale * m[12 + i] + move->offset[i] -
                        dot3((double[]){m[i], m[4 + i], m[8 + i]}, move->offset);
    return moved;
}

/* Float positions stay floats, unless there is an offset, which needs the precision of doubles. */
static void move_mesh(scene_data *memory, glpick_mesh_desc *mesh, const scale_offset *move) {
    const bool doubles = mesh->position_type == GLPICK_DOUBLE || move->offset[0] != 0;
    void *positions = scene_data_allocate(memory, mesh->vertex_count, sizeof(double[3]));
    for (uint32_t v = 0; v < mesh->vertex_count; v++) {
        double p[3];
        mesh_position(mesh, v, p);
        for (int i = 0; i < 3; i++) {
            if (doubles)
                ((double *)positions)[3 * v + i] = move->scale * p[i] + move->offset[i];
            else
                ((float *)positions)[3 * v + i] = (float)(move->scale * p[i]);
        }
    }
    mesh->positions = positions;
    mesh->position_type = doubles ? GLPICK_DOUBLE : GLPICK_FLOAT;
    mesh->position_stride = 0;
    mesh->flags &= ~(uint32_t)GLPICK_MESH_BORROW;
    mesh->transform = moved_matrices(memory, mesh->transform, 1, move);
    mesh->instances = moved_matrices(memory, mesh->instances, mesh->instance_count, move);
}

glpick_object load_object(const object_data *object) {
    glpick_mesh_desc mesh = object->mesh;
    glpick_material *material = NULL;
    mesh.style = &object->style;
    if (object->mask.alpha) {
        assert_ok(glpick_material_create(fixture.scene, &object->mask, &material));
        mesh.materials = &material;
        mesh.material_count = 1;
    }
    const glpick_object handle = fixture_add(&mesh);
    glpick_material_release(material);
    return handle;
}

void load_scene(const scene_data *scene, const scale_offset *move, glpick_object *handles) {
    scene_data memory = {.object_count = 0};
    fixture_clear();
    for (uint32_t i = 0; i < scene->object_count; i++) {
        object_data object = scene->objects[i];
        if (move->scale != 1 || move->offset[0] != 0)
            move_mesh(&memory, &object.mesh, move);
        handles[i] = load_object(&object);
    }
    for (uint32_t i = 0; i < scene->plane_count; i++) {
        memcpy(memory.planes[i], scene->planes[i], sizeof memory.planes[i]);
        memory.planes[i][3] =
            move->scale * scene->planes[i][3] - dot3(scene->planes[i], move->offset);
    }
    assert_ok(
        glpick_scene_set_clip_planes(fixture.scene, &memory.planes[0][0], scene->plane_count));
    scene_data_free(&memory);
}

static void normalize(double v[3], double length) {
    const double factor = length / sqrt(dot3(v, v));
    for (int i = 0; i < 3; i++)
        v[i] *= factor;
}

camera plain_camera(test_random *random, int32_t width, int32_t height) {
    camera cam = {.half_height = 0.4,
                  .near_depth = 1,
                  .far_depth = 20,
                  .window = {GLPICK_SIZED(glpick_view), .viewport = {0, 0, width, height}}};
    for (int i = 0; i < 3; i++) {
        cam.eye[i] = random_between(random, -1, 1);
        cam.up[i] = random_between(random, -1, 1);
        cam.target[i] = random_between(random, -0.2, 0.2);
    }
    normalize(cam.eye, 5.5);
    return cam;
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
    camera cam = plain_camera(random, width, height);
    const bool inside = random_chance(random, 0.2);
    const double distance =
        inside ? random_between(random, 0.6, 1.5) : random_between(random, 3, 7);
    normalize(cam.eye, distance);
    cam.orthographic = random_chance(random, 0.35);
    cam.half_height = random_between(random, 1, 2.2) / (cam.orthographic ? 1 : fmax(2, distance));
    cam.near_depth = random_between(random, 0.1, 0.5);
    if (!inside && random_chance(random, 0.2))
        cam.near_depth += distance - 1;
    else if (cam.orthographic && random_chance(random, 0.5))
        cam.near_depth -= 3;
    if (random_chance(random, 0.2))
        cam.far_depth = distance + random_between(random, 0.2, 1);
    else if (!cam.orthographic && random_chance(random, 0.3))
        cam.far_depth = INFINITY;
    for (int i = 0; i < 2; i++)
        cam.shift[i] = random_chance(random, 0.3) ? random_between(random, -0.4, 0.4) : 0;
    randomize_window(random, &cam.window);
    return cam;
}

static void set_projection(glpick_view *view, const camera *cam, double scale) {
    const double n = cam->near_depth * scale, f = cam->far_depth * scale;
    const double lowest = view->flags & GLPICK_VIEW_ZERO_TO_ONE ? 0 : -1;
    const double at_near = view->flags & GLPICK_VIEW_REVERSED_Z ? 1 : lowest;
    const double at_far = 1 + lowest - at_near;
    double *p = view->projection;
    p[5] = 1 / (cam->half_height * (cam->orthographic ? scale : 1));
    p[0] = p[5] * view->viewport[3] / view->viewport[2];
    if (cam->orthographic) {
        p[10] = (at_near - at_far) / (f - n);
        p[14] = at_near + p[10] * n;
        p[15] = 1;
    } else {
        p[14] = (at_near - at_far) / (1 / n - 1 / f);
        p[10] = p[14] / f - at_far;
        p[11] = -1;
    }
    memcpy(p + (cam->orthographic ? 12 : 8), cam->shift, sizeof cam->shift);
}

glpick_view camera_view(const camera *cam, const scale_offset *move) {
    glpick_view view = cam->window;
    double axes[3][3], eye[3];
    for (int i = 0; i < 3; i++) {
        axes[2][i] = cam->eye[i] - cam->target[i];
        eye[i] = move->scale * cam->eye[i] + move->offset[i];
    }
    area_vector((double[3]){0}, cam->up, axes[2], axes[0]);
    area_vector((double[3]){0}, axes[2], axes[0], axes[1]);
    for (int row = 0; row < 3; row++) {
        normalize(axes[row], 1);
        for (int column = 0; column < 3; column++)
            view.view[4 * column + row] = axes[row][column];
        view.view[12 + row] = -dot3(axes[row], eye);
    }
    view.view[15] = 1;
    set_projection(&view, cam, move->scale);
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
