/* Builds the primitives that came back from host draws into a scene. Each instance of each draw
 * becomes an object, whose mesh has those primitives in the host's order. */
#include "id_pass/decode.h"
#include "geometry/sort.h"
#include "host/pass.h"
#include "host/stages.h"

#include <float.h>

/* A shader's several float products, from the model to clip space. */
#define SHADER_ROUNDING (8 * (double)FLT_EPSILON)
/* How far a fragment may be from its primitive. For a face that is several steps of the
 * rasteriser's grid, and a line's is anywhere in its pixel. */
#define FRAGMENT_ERROR_PX (1.0 / 64)
#define LINE_FRAGMENT_ERROR_PX 1.0
/* A window depth that differs from the view's by less is put down to the rasteriser. */
#define DEPTH_ROUNDING 1e-5

/* Whether a pixel has the primitive that an earlier pixel gave. A draw without corners never has.
 */
static bool repeats(const gp_host_pass *pass, const gp_id *read, const gp_id *earlier) {
    if (!earlier->object)
        return false;
    const gp_host_primitive *primitive = &pass->primitives.items[earlier->object - 1];
    const gp_draw *draw = gp_draw_of(&pass->draws, primitive->call);
    return primitive->call == read->object - 1 && primitive->instance == read->instance &&
           primitive->facts.number == read->piece && draw->detail == GP_CORNERS && !draw->emitted;
}

/* A gp_decode_fn. Until the scene is built, an ID's `object` is its place in `primitives` plus 1.
 */
static glpick_status decode_pixels(void *data, const gp_readback *readback, const gp_id *read,
                                   const gp_id_buffer *layer, glpick_error *error) {
    gp_host_pass *pass = data;
    const gp_rectangle area = readback->area;
    const size_t count = gp_area(area), words = readback->attachments;
    if (readback->layer == GLPICK_DIMENSION_FACE &&
        words == gp_record_words(gp_host_gl(pass->host))) {
        pass->written_depths = gp_allocate(&pass->allocator, count, sizeof *pass->written_depths);
        if (!pass->written_depths)
            return GP_FAIL_MEMORY(error);
        for (size_t i = 0; i < count; i++)
            memcpy(&pass->written_depths[i], read + (words - 1) * count + i, sizeof(float));
    }
    for (int32_t y = area.y + area.height - 1; y >= area.y; y--)
        for (int32_t x = area.x; x < area.x + area.width; x++, read++) {
            gp_id *id = gp_id_at(layer, x, y);
            if (!read->object)
                continue;
            if (x > area.x && repeats(pass, read, id - 1))
                *id = id[-1];
            else if (y + 1 < area.y + area.height && repeats(pass, read, id - layer->area.width))
                *id = id[-layer->area.width];
            if (id->object)
                continue;
            gp_record record = {{{0}}};
            gp_host_primitive primitive;
            for (size_t i = 0; i < words && i < GP_CAPTURED_WORDS; i++)
                memcpy(record.words[i], read + i * count, sizeof *read);
            if (!gp_decode_record(&pass->projection, &pass->draws, &record,
                                  (gp_vec2){x + 0.5, y + 0.5}, &primitive))
                continue;
            if (!GP_PUSH(&pass->allocator, pass->primitives, primitive))
                return GP_FAIL_MEMORY(error);
            id->object = (uint32_t)pass->primitives.count;
        }
    return GLPICK_OK;
}

typedef struct building {
    gp_host_pass *pass;
    uint64_t revision;      /* of the user's scene */
    uint64_t *order;        /* places in `primitives`, in the low half of each key */
    uint64_t *keys, *spare; /* room to sort three keys for each primitive */
    uint32_t *tags;
    gp_id *ids;           /* what each of `primitives` has become */
    size_t kept, corners; /* how much of the pass's arrays earlier objects have taken */
} building;

static const gp_host_primitive *in_order(const building *work, size_t place) {
    return &work->pass->primitives.items[(uint32_t)work->order[place]];
}

/* By draw, instance, command, number and part, with a stable sort for each from the last to the
 * first. */
static void sort_primitives(const building *work) {
    const gp_host_pass *pass = work->pass;
    const size_t count = pass->primitives.count;
    for (size_t i = 0; i < count; i++)
        work->order[i] = i;
    for (int field = 0; field < 5; field++) {
        for (size_t i = 0; i < count; i++) {
            const gp_host_primitive *primitive = in_order(work, i);
            const uint64_t fields[5] = {primitive->part, primitive->facts.number, primitive->call,
                                        primitive->instance,
                                        gp_draw_of(&pass->draws, primitive->call)->first_call};
            work->order[i] = fields[field] << 32 | (uint32_t)work->order[i];
        }
        gp_sort_keys(work->order, work->spare, count, 32);
    }
}

/* Gives the corners with one vertex number one vertex, unless two ranges have put it in two places.
 * The primitives are `count` from `first` in the order. Returns the number of vertices. */
static size_t share_vertices(const building *work, size_t first, size_t count, size_t size,
                             bool fragments) {
    const gp_host_pass *pass = work->pass;
    gp_vec3 *positions = pass->positions + work->corners;
    uint32_t *numbers = pass->vertex_numbers + work->corners;
    for (size_t i = 0; i < count * size; i++)
        work->keys[i] = (uint64_t)in_order(work, first + i / size)->vertices[i % size] << 32 | i;
    gp_sort_keys(work->keys, work->spare, count * size, 32);
    size_t vertices = 0;
    for (size_t i = 0; i < count * size; i++) {
        const uint32_t number = (uint32_t)(work->keys[i] >> 32), corner = (uint32_t)work->keys[i];
        const gp_vec3 position = in_order(work, first + corner / size)->corners[corner % size];
        if (!vertices || fragments || numbers[vertices - 1] != number ||
            !gp_equal(positions[vertices - 1], position)) {
            numbers[vertices] = number;
            positions[vertices++] = position;
        }
        pass->indices[work->corners + corner] = (uint32_t)vertices - 1;
    }
    return vertices;
}

/* In perspective, a depth buffer's steps grow with the square of the depth. This gives them as a
 * share of the depth at one point. */
static double depth_buffer_error(const gp_camera *camera, gp_vec3 world) {
    return SHADER_ROUNDING *
           fabs(gp_plane_at(camera->window_depth, gp_apply(&camera->to_raster, world)) /
                camera->window_depth.offset);
}

static gp_decoded describe(const building *work, const gp_draw *draw,
                           const gp_host_primitive *first) {
    const gp_host_pass *pass = work->pass;
    const gp_camera *camera = &pass->projection.camera;
    const bool corners = draw->detail == GP_CORNERS;
    const double error_px = corners                                    ? 0
                            : draw->dimension == GLPICK_DIMENSION_LINE ? LINE_FRAGMENT_ERROR_PX
                                                                       : FRAGMENT_ERROR_PX;
    /* The floats have had to carry the eye's distance from the origin, the depth and the view's
     * height. A parallel view's also carry its range of depth. */
    const double per_w = camera->height_per_w * (SHADER_ROUNDING + error_px / camera->height);
    const double of_eye = SHADER_ROUNDING * gp_largest(gp_translation(&camera->to_world));
    return (gp_decoded){
        .draw = draw->number,
        .instance = first->instance,
        .vertex_numbers = pass->vertex_numbers + work->corners,
        .primitives = pass->facts + work->kept,
        .fragments = !corners,
        .discards = draw->cuts && corners,
        .true_depth = draw->true_depth,
        /* GL's winding is on screen, where a mirroring view turns it over. */
        .clockwise = !draw->clockwise == (gp_determinant(&camera->to_raster) < 0),
        .error = of_eye + (camera->perspective
                               ? 0
                               : per_w + SHADER_ROUNDING / fabs(camera->window_depth.normal.z)),
        .error_per_depth = SHADER_ROUNDING + (camera->perspective ? per_w : 0) +
                           (camera->perspective && gp_is_from_mask(draw)
                                ? depth_buffer_error(camera, first->corners[0])
                                : 0)};
}

/* Adds the object whose primitives are from `first` to `end` in the order. */
static glpick_status add_object(building *work, size_t first, size_t end) {
    static const glpick_draw_mode MODES[GP_DIMENSIONS] = {GLPICK_POINTS, GLPICK_LINES,
                                                          GLPICK_TRIANGLES};
    gp_host_pass *pass = work->pass;
    const gp_draw *draw = gp_draw_of(&pass->draws, in_order(work, first)->call);
    const gp_decoded decoded = describe(work, draw, in_order(work, first));
    if (!GP_PUSH(&pass->allocator, pass->objects, decoded))
        return GP_FAIL_MEMORY(pass->host->error);
    glpick_style style = draw->style;
    bool has_holes = decoded.discards;
    size_t count = 0;
    for (size_t i = first; i < end; i++) {
        const gp_host_primitive *primitive = in_order(work, i);
        gp_id *id = &work->ids[(uint32_t)work->order[i]];
        if (!count || decoded.fragments ||
            primitive->call != in_order(work, first + count - 1)->call ||
            primitive->part != in_order(work, first + count - 1)->part ||
            primitive->facts.number != in_order(work, first + count - 1)->facts.number) {
            gp_decoded_primitive *facts = &pass->facts[work->kept + count];
            *facts = primitive->facts;
            if (!(facts->point_size_px > 0))
                facts->point_size_px = (float)draw->style.point_size_px;
            style.point_size_px =
                gp_max(style.point_size_px, gp_min(facts->point_size_px, GP_LARGEST_SIZE_PX));
            has_holes |= facts->clipped != 0;
            work->tags[count] = draw->multi ? primitive->call - draw->first_call : GLPICK_NONE;
            work->order[first + count++] = work->order[i];
        }
        *id = (gp_id){(uint32_t)pass->objects.count, 0, (uint32_t)count - 1, draw->dimension};
    }
    const size_t size = draw->dimension + 1u;
    const glpick_mesh_desc mesh = {GLPICK_SIZED(glpick_mesh_desc),
                                   .mode = MODES[draw->dimension],
                                   .flags = GLPICK_MESH_BORROW,
                                   .position_type = GLPICK_DOUBLE,
                                   .positions = pass->positions + work->corners,
                                   .vertex_count =
                                       share_vertices(work, first, count, size, decoded.fragments),
                                   .indices = pass->indices + work->corners,
                                   .index_count = count * size,
                                   .face_tags = work->tags,
                                   .line_tags = work->tags,
                                   .point_tags = work->tags,
                                   .style = &style};
    work->kept += count;
    work->corners += count * size;
    const glpick_status status = glpick_scene_add(pass->scene, &mesh, NULL);
    if (status < 0)
        return GP_FAIL(pass->host->error, status, "%s", glpick_scene_error(pass->scene));
    gp_object *object = &pass->scene->objects.items[pass->objects.count - 1];
    object->order += work->revision; /* The user's scene counts as drawn first. */
    object->mesh->has_holes = has_holes;
    object->mesh->is_strip = draw->mode == GLPICK_TRIANGLE_STRIP && !draw->emitted;
    gp_traits_join(
        &pass->scene->traits,
        (gp_scene_traits){.error = decoded.error, .error_per_depth = decoded.error_per_depth});
    return GLPICK_OK;
}

static bool same_object(const building *work, size_t a, size_t b) {
    const gp_draws *draws = &work->pass->draws;
    return in_order(work, a)->instance == in_order(work, b)->instance &&
           gp_draw_of(draws, in_order(work, a)->call) == gp_draw_of(draws, in_order(work, b)->call);
}

static glpick_status add_objects(building *work) {
    gp_host_pass *pass = work->pass;
    sort_primitives(work);
    for (size_t first = 0, end = 0; first < pass->primitives.count; first = end) {
        while (end < pass->primitives.count && same_object(work, first, end))
            end++;
        GP_TRY(add_object(work, first, end));
    }
    for (size_t i = 0; i < pass->objects.count; i++)
        pass->scene->objects.items[i].decoded = &pass->objects.items[i];
    for (gp_id_buffer *layer = pass->window.layers; layer != pass->window.layers + GP_DIMENSIONS;
         layer++)
        for (size_t i = 0; layer->pixels && i < gp_area(layer->area); i++)
            if (layer->pixels[i].object)
                layer->pixels[i] = work->ids[layer->pixels[i].object - 1];
    return gp_scene_update(pass->scene, pass->host->error);
}

glpick_status gp_host_pass_add_source(gp_host_pass *pass, gp_query_context *ctx) {
    const gp_allocator *allocator = &pass->allocator;
    GP_TRY(gp_window_collect(&pass->window, pass->host->id_pass, decode_pixels, pass,
                             pass->host->error));
    const size_t count = pass->primitives.count;
    pass->scene = glpick_scene_create(
        &(glpick_scene_desc){GLPICK_SIZED(glpick_scene_desc), ctx->scene->max_threads,
                             pass->pool.parent.reallocate, pass->pool.parent.context});
    pass->facts = gp_allocate(allocator, count, sizeof *pass->facts);
    pass->positions = gp_allocate(allocator, count, 3 * sizeof *pass->positions);
    pass->vertex_numbers = gp_allocate(allocator, count, 3 * sizeof *pass->vertex_numbers);
    pass->indices = gp_allocate(allocator, count, 3 * sizeof *pass->indices);
    building work = {.pass = pass,
                     .revision = ctx->scene->revision,
                     .order = gp_allocate(allocator, count, 7 * sizeof *work.order),
                     .tags = gp_allocate(allocator, count, sizeof *work.tags),
                     .ids = gp_allocate(allocator, count, sizeof *work.ids)};
    if (!pass->scene || !pass->facts || !pass->positions || !pass->vertex_numbers ||
        !pass->indices || !work.order || !work.tags || !work.ids)
        return GP_FAIL_MEMORY(pass->host->error);
    work.keys = work.order + count;
    work.spare = work.keys + 3 * count;
    GP_TRY(add_objects(&work));
    /* A large region needs this memory back before its search. */
    gp_free(allocator, work.order);
    GP_RELEASE(allocator, pass->primitives);
    gp_add_source(ctx, pass->scene)->ids = &pass->window;
    return GLPICK_OK;
}

void gp_host_pass_correct_hit(const gp_host_pass *pass, glpick_hit *hit) {
    const gp_camera *camera = &pass->projection.camera;
    const gp_id_buffer *faces = &pass->window.layers[GLPICK_DIMENSION_FACE];
    if (!pass->written_depths || hit->kind != GLPICK_KIND_TRIANGLE || hit->object.generation)
        return;
    const gp_vec2 pixel =
        gp_to_pixel(camera, gp_apply(&camera->to_raster, gp_vec3_load(hit->position)));
    const gp_id *id = gp_owner_at(faces, (int32_t)pixel.x, (int32_t)pixel.y);
    const gp_decoded *owner = id ? &pass->objects.items[id->object - 1] : NULL;
    if (!owner || owner->draw != hit->object.index)
        return;
    const double written = (double)pass->written_depths[id - faces->pixels];
    const double window_depth = gp_depth_in_view(&pass->projection, written);
    if (owner->true_depth ||
        (pass->recorded && fabs(window_depth - hit->window_depth) > DEPTH_ROUNDING))
        hit->window_depth = window_depth;
    const gp_vec3 at = gp_at_gl_depth(&pass->projection, pixel, written);
    if (!owner->true_depth || !gp_in_range(at))
        return;
    hit->depth = at.z;
    gp_vec3_store(hit->position, gp_apply(&camera->to_world, at));
    memcpy(hit->local_position, hit->position, sizeof hit->position);
}
