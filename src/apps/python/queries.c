/* The operations on cameras, and picks, rays, maps and pictures. */
#include "common/query_words.h"
#include "python/call.h"
#include "render/render.h"

#define POINT_SIZE (3 * sizeof(double))

/* Checks the "camera", or the camera file at "path". The answer has its keys as given, as fitted to
 * the scene, and its size and matrices. With "save", it is also written to that file. */
static bool check_camera(call *self) {
    const char *path = json_string_value(call_value(self, "path"));
    const char *saved = json_string_value(call_value(self, "save"));
    camera given;
    glpick_view view;
    if (!(path ? camera_read_file(path, &given, self->error)
               : camera_from_json(call_value(self, "camera"), &given, self->error)))
        return false;
    const camera fitted = camera_fit(&given, document_bounds(self->doc));
    if (!camera_to_view(&fitted, &view, self->error))
        return false;
    gp_text_printf(&self->answer, "{\"size\":[%d,%d],\"given\":", view.viewport[2],
                   view.viewport[3]);
    camera_add_json(&self->answer, &given);
    text_member(&self->answer, "fitted");
    camera_add_json(&self->answer, &fitted);
    text_member_numbers(&self->answer, "view", view.view, 16);
    text_member_numbers(&self->answer, "projection", view.projection, 16);
    gp_text_add(&self->answer, "}");
    return !saved || camera_write_file(saved, &given, self->error);
}

/* Projects the "points" in place, or with "inverse", unprojects them. One that has a NaN or an
 * infinity, as a miss has, becomes all NaN. */
static bool project(call *self) {
    const bool inverse = call_flag(self, "inverse");
    size_t count;
    double *points = call_rows(self, "points", POINT_SIZE, &count);
    glpick_view view;
    if (!call_view(self, &view))
        return false;
    for (double *point = points; count > 0; count--, point += 3) {
        const double given[3] = {point[0], point[1], point[2]};
        if (gp_first_not_finite(given, 3) < 3)
            point[0] = point[1] = point[2] = (double)NAN;
        else if ((inverse ? glpick_unproject : glpick_project)(&view, given, point, self->error))
            return false;
    }
    return true;
}

/* Runs a job with the colour engine, in the context that the key "context" names. */
static bool with_gl(call *self, picker_job *job, void *data) {
    static const named_value contexts[] = {{"own", false}, {"current", true}, {NULL, 0}};
    uint32_t in_current = false;
    return CALL_READ(self, "context", json_read_choice, contexts, &in_current) &&
           gl_pickers_run(&self->scene->gl, self->doc->scene, in_current, job, data, self->error);
}

typedef struct pick_job {
    glpick_view view;
    glpick_query query;
    bool all;
    GP_ARRAY(glpick_hit) hits;
} pick_job;

static bool run_pick(void *data, glpick_picker *picker, glpick_error *error) {
    pick_job *job = data;
    size_t count = 1;
    glpick_status status =
        job->all ? glpick_pick_all(picker, &job->view, &job->query, &count) : GLPICK_OK;
    for (size_t i = 0; status >= 0 && i < count; i++) {
        glpick_hit hit = {GLPICK_SIZED(glpick_hit)};
        status = job->all ? glpick_picker_get_hit(picker, i, &hit)
                          : glpick_pick(picker, &job->view, &job->query, &hit);
        if (hit.kind != GLPICK_MISS && !GP_PUSH(NULL, job->hits, hit))
            return FAIL_MEMORY(error);
    }
    return picker_succeeded(picker, status, error);
}

/* The answer is a list of hits, which without "all" has one at most. */
static bool pick(call *self) {
    pick_job job = {.all = call_flag(self, "all")};
    const bool needs_gl = call_value(self, "context") || call_flag(self, "pixels_only");
    uint32_t engine = needs_gl ? GLPICK_ENGINE_COLOR : GLPICK_ENGINE_RAY;
    if (!call_view(self, &job.view) || !call_query(self, &job.query) ||
        !CALL_READ(self, "engine", json_read_choice, engine_names, &engine))
        return false;
    if (engine == GLPICK_ENGINE_COLOR && job.query.flags & GLPICK_SUBPIXEL)
        return FAIL_ARGUMENT(self->error, "subpixel needs the ray engine");
    job.query.engine = (glpick_engine)engine;
    const bool done = engine == GLPICK_ENGINE_RAY
                          ? run_pick(&job, self->scene->ray_picker, self->error)
                          : with_gl(self, run_pick, &job);
    gp_text_add(&self->answer, "[");
    for (size_t i = 0; done && i < job.hits.count; i++) {
        gp_text_add(&self->answer, i ? "," : "");
        hit_add_json(&self->answer, self->doc, &job.hits.items[i]);
    }
    gp_text_add(&self->answer, "]");
    GP_RELEASE(NULL, job.hits);
    return done;
}

static glpick_hit_arrays hit_arrays(const call *self, size_t count) {
    const size_t number = sizeof(int32_t), real = sizeof(double);
    return (glpick_hit_arrays){GLPICK_SIZED(glpick_hit_arrays),
                               .objects = call_sized(self, "object", number, count),
                               .instances = call_sized(self, "instance", number, count),
                               .primitives = call_sized(self, "primitive", number, count),
                               .dimensions = call_sized(self, "dimension", number, count),
                               .tags = call_sized(self, "tag", number, count),
                               .vertices = call_sized(self, "vertices", 4 * number, count),
                               .positions = call_sized(self, "position", 3 * real, count),
                               .depths = call_sized(self, "depth", real, count),
                               .distances_px = call_sized(self, "distance", real, count),
                               .normals = call_sized(self, "normal", 3 * real, count),
                               .uvs = call_sized(self, "uv", 2 * real, count),
                               .weights = call_sized(self, "weights", 3 * real, count),
                               .weight_corners =
                                   call_sized(self, "weight_corners", 3 * number, count),
                               .corners = call_sized(self, "corners", 12 * real, count)};
}

static bool pick_many(call *self) {
    glpick_picker *picker = self->scene->ray_picker;
    size_t count;
    const double *xy = call_rows(self, "xy", 2 * sizeof *xy, &count);
    const glpick_hit_arrays hits = hit_arrays(self, count);
    glpick_view view;
    glpick_query query;
    return call_arrays_fit(self) && call_view(self, &view) && call_query(self, &query) &&
           picker_succeeded(picker, glpick_pick_many(picker, &view, &query, xy, count, &hits),
                            self->error);
}

/* There is one of "origins" and "directions" for each ray, or one for all. */
static bool cast_rays(call *self) {
    glpick_picker *picker = self->scene->ray_picker;
    size_t origins, directions;
    glpick_ray_arrays rays = {GLPICK_SIZED(glpick_ray_arrays),
                              .origins = call_rows(self, "origins", POINT_SIZE, &origins),
                              .directions = call_rows(self, "directions", POINT_SIZE, &directions)};
    rays.count = origins == 1 ? directions : origins;
    rays.flags =
        (origins == 1 ? GLPICK_ONE_ORIGIN : 0u) | (directions == 1 ? GLPICK_ONE_DIRECTION : 0u);
    (void)call_sized(self, "directions", POINT_SIZE, directions == 1 ? 1 : rays.count);
    rays.lengths = call_sized(self, "lengths", sizeof(double), rays.count);
    const glpick_hit_arrays hits = hit_arrays(self, rays.count);
    const glpick_ray_query query = {GLPICK_SIZED(glpick_ray_query),
                                    .flags = call_query_flags(self)};
    return call_arrays_fit(self) &&
           picker_succeeded(picker, glpick_cast_rays(picker, &rays, &query, &hits), self->error);
}

static bool visible(call *self) {
    glpick_picker *picker = self->scene->ray_picker;
    size_t count;
    const double *points = call_rows(self, "points", POINT_SIZE, &count);
    bool *seen = call_sized(self, "visible", sizeof *seen, count);
    glpick_view view;
    glpick_query query;
    return call_arrays_fit(self) && call_view_of_points(self, points, count, &view) &&
           call_query(self, &query) &&
           picker_succeeded(picker, glpick_are_visible(picker, &view, &query, points, count, seen),
                            self->error);
}

typedef struct render_job {
    const document *doc;
    glpick_view view;
    glpick_map_desc maps;
    const annotations *marked;
    uint8_t *picture;
} render_job;

static bool draw_maps(void *data, glpick_picker *picker, glpick_error *error) {
    const render_job *job = data;
    return picker_succeeded(picker, glpick_render_maps(picker, &job->view, &job->maps), error);
}

static bool draw_picture(void *data, glpick_gl_loader loader, glpick_error *error) {
    const render_job *job = data;
    return render_image(job->doc, job->marked, &job->view, loader, job->picture, error) ==
           GLPICK_OK;
}

/* The renderer does not keep a context's state, so a picture is always drawn in our own. It shows
 * the "selection", which is the content of a selection file. */
static bool render(call *self) {
    render_job job = {.doc = self->doc};
    if (!call_view(self, &job.view))
        return false;
    const size_t count = (size_t)job.view.viewport[2] * (size_t)job.view.viewport[3];
    job.maps = (glpick_map_desc){GLPICK_SIZED(glpick_map_desc),
                                 .flags = call_query_flags(self),
                                 .ids = call_sized(self, "ids", 4 * sizeof(int32_t), count),
                                 .depths = call_sized(self, "depth", sizeof(float), count),
                                 .weights = call_sized(self, "weights", 3 * sizeof(float), count),
                                 .weight_corners =
                                     call_sized(self, "weight_corners", 3 * sizeof(int32_t), count),
                                 .positions = call_sized(self, "position", POINT_SIZE, count),
                                 .normals = call_sized(self, "normal", 3 * sizeof(float), count)};
    job.picture = call_sized(self, "picture", 4, count);
    const bool has_maps = self->array_count > (job.picture ? 1 : 0);
    if (job.picture)
        self->doc->main = main_part_find(self->doc->scene);
    json_t *content = call_value(self, "selection");
    selection_file file = {.doc = self->doc};
    job.marked = content ? &file.marked : NULL;
    const bool done = call_arrays_fit(self) &&
                      (!content || selection_file_from_json(content, &file, self->error)) &&
                      (!has_maps || with_gl(self, draw_maps, &job)) &&
                      (!job.picture || own_context_run(draw_picture, &job, self->error));
    annotations_release(&file.marked);
    return done;
}

const operation query_operations[] = {
    {"pick", pick},     {"pick_many", pick_many}, {"cast_rays", cast_rays}, {"visible", visible},
    {"render", render}, {"camera", check_camera}, {"project", project},     {NULL, NULL}};
