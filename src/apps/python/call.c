#include "python/call.h"

#include "base/platform/c_locale.h"
#include "common/query_words.h"

#include <stdlib.h>

scene_state *scene_state_create(uint32_t max_threads, glpick_error *error) {
    scene_state *scene = malloc(sizeof *scene);
    if (!scene) {
        (void)FAIL_MEMORY(error);
        return NULL;
    }
    const document_options options = {.max_threads = max_threads};
    *scene = (scene_state){.lock = GP_UNLOCKED, .doc = document_load(NULL, 0, &options, error)};
    if (scene->doc)
        scene->ray_picker = glpick_picker_create(scene->doc->scene, NULL, error);
    if (scene->ray_picker)
        return scene;
    scene_state_destroy(scene);
    return NULL;
}

void scene_state_destroy(scene_state *scene) {
    gl_pickers_release(&scene->gl);
    glpick_picker_destroy(scene->ray_picker);
    document_destroy(scene->doc);
    free(scene);
}

static const operation *find_operation(const char *name) {
    static const operation *const tables[] = {query_operations, selection_operations,
                                              edit_operations, read_operations};
    for (size_t i = 0; i < GP_COUNT_OF(tables); i++)
        for (const operation *row = tables[i]; row->name; row++)
            if (strcmp(row->name, name) == 0)
                return row;
    return NULL;
}

bool call_run(call *self, const char *name) {
    const operation *found = find_operation(name);
    *self->error = (glpick_error){0};
    if (!found)
        return FAIL_ARGUMENT(self->error, "there is no operation %.100s", name);
    /* Qt and others set the process's locale, whose decimal comma would spoil the JSON. */
    gp_c_locale locale;
    if (!gp_c_locale_begin(&locale))
        return FAIL_MEMORY(self->error);
    gp_pool pool;
    self->scratch = gp_pool_start(&pool, (gp_allocator){0});
    self->doc = self->scene->doc;
    gp_lock_acquire(&self->scene->lock);
    const bool done = found->run(self);
    gp_lock_release(&self->scene->lock);
    gp_pool_free_all(&pool);
    gp_c_locale_end(&locale);
    return done && (!self->answer.failed || FAIL_MEMORY(self->error));
}

void call_warn(void *context, const char *message) {
    call *self = context;
    text_add_safe(&self->warnings, message);
    gp_text_add(&self->warnings, "\n");
}

json_t *call_value(const call *self, const char *key) {
    return json_object_get(self->keys, key);
}

bool call_flag(const call *self, const char *key) {
    return json_is_true(call_value(self, key));
}

bool call_object(const call *self, uint32_t *object) {
    return (json_read_index(call_value(self, "object"), object, self->error) ||
            FAIL_AT(self->error, "object")) &&
           document_check_object(self->doc, *object, self->error);
}

bool call_view(call *self, glpick_view *view) {
    return call_view_of_points(self, NULL, 0, view);
}

bool call_view_of_points(call *self, const double *points, size_t count, glpick_view *view) {
    document *doc = self->doc;
    camera given;
    if (!camera_from_json(call_value(self, "camera"), &given, self->error))
        return false;
    if (self->scene->box_revision != glpick_scene_revision(doc->scene))
        doc->box = document_bounds(doc);
    self->scene->box_revision = glpick_scene_revision(doc->scene);
    camera fitted = camera_fit(&given, doc->box);
    if (count && gp_first_not_finite(points, 3 * count) == 3 * count) {
        gp_aabb box = doc->box;
        for (const double *point = points; point < points + 3 * count; point += 3)
            box = gp_aabb_with(box, gp_vec3_load(point));
        fitted.given &= given.given | ~(uint32_t)(CAMERA_NEAR | CAMERA_FAR);
        fitted = camera_fit(&fitted, box);
    }
    if (!camera_to_view(&fitted, view, self->error))
        return false;
    const char *doubt = doc->object_count ? camera_doubt(&fitted, view, doc->box) : NULL;
    if (doubt)
        call_warn(self, doubt);
    return true;
}

uint32_t call_query_flags(const call *self) {
    static const named_value flags[] = {{"pass_blended", GLPICK_PASS_BLENDED},
                                        {"subpixel", GLPICK_SUBPIXEL},
                                        {"through", GLPICK_THROUGH},
                                        {"pixels_only", GLPICK_PIXELS_ONLY}};
    uint32_t set = 0;
    for (size_t i = 0; i < GP_COUNT_OF(flags); i++)
        set |= call_flag(self, flags[i].name) ? flags[i].value : 0;
    return set;
}

bool call_query(const call *self, glpick_query *query) {
    *query = (glpick_query){GLPICK_SIZED(glpick_query), .flags = call_query_flags(self)};
    return CALL_READ(self, "x", json_read_number, &query->x) &&
           CALL_READ(self, "y", json_read_number, &query->y) &&
           CALL_READ(self, "mode", json_read_choices, pick_mode_names, &query->mode) &&
           CALL_READ(self, "snap", json_read_choices, snap_names, &query->snaps) &&
           CALL_READ(self, "radius", json_read_radius, &query->radius_px) &&
           CALL_READ(self, "face_radius", json_read_radius, &query->face_radius_px) &&
           CALL_READ(self, "crease", json_read_crease, &query->crease_degrees);
}

void *call_rows(const call *self, const char *name, size_t row_size, size_t *count) {
    *count = 0;
    for (const call_array *array = self->arrays; array < self->arrays + self->array_count;
         array++) {
        if (strcmp(array->name, name) == 0) {
            *count = array->bytes / row_size;
            return array->data;
        }
    }
    return NULL;
}

void *call_sized(const call *self, const char *name, size_t row_size, size_t count) {
    size_t given;
    void *data = call_rows(self, name, row_size, &given);
    if (data && given != count)
        (void)FAIL_ARGUMENT(self->error, "%s: expected %zu, not %zu", name, count, given);
    return data;
}
