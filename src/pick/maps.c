/* Maps of the whole viewport, a page at a time. The ID pass says which piece is at each pixel, and
 * the rest comes from intersecting the pixel's ray with that piece, in doubles. */
#include "id_pass/pages.h"
#include "pick/picker.h"
#include "pick/solid_points.h"

/* A point or a line up to this wide stays within the pixels that it passes through or touches. */
#define THIN_PX 2
/* A shorter run of pixels does not repay setting up its edge functions. */
#define SHORTEST_STEPPED_RUN 3

typedef struct map_writer {
    const gp_query_context *ctx;
    glpick_map_desc maps;
} map_writer;

/* What is kept from one pixel to the next, since neighbours mostly share a piece. */
typedef struct last_piece {
    uint32_t index; /* in the page */
    gp_instance_view instance;
    gp_piece_view piece;
} last_piece;

/* What the maps of weights, corners, positions and normals hold for one pixel. */
typedef struct surface_sample {
    double position[3];
    float weights[3], normal[3];
    int32_t corners[3];
} surface_sample;

/* What is worked out once for a run of pixels on one triangle. */
typedef struct triangle_setup {
    gp_vec3 origin, sides[2]; /* in world space: corner 0, and from there to the other two */
    surface_sample shared;    /* the normal and the corners */
} triangle_setup;

static const int32_t BACKGROUND[4] = {-1, -1, -1, -1};
static const surface_sample NO_SURFACE = {
    {(double)NAN, (double)NAN, (double)NAN}, {NAN, NAN, NAN}, {NAN, NAN, NAN}, {-1, -1, -1}};

static const gp_piece_view *decode(const gp_query_context *ctx, const gp_drawn_page *page,
                                   uint32_t index, last_piece *last) {
    if (index != last->index)
        last->piece = gp_decode(ctx, &ctx->sources[GP_SCENE_SOURCE], &page->triangles[index - 1].id,
                                &last->instance);
    last->index = index;
    return &last->piece;
}

static size_t place_of(const map_writer *work, int32_t x, int32_t y) {
    return (size_t)y * (size_t)work->ctx->camera.width + (size_t)x;
}

static bool has_row(gp_rectangle area, int32_t y) {
    return y >= area.y && y < area.y + area.height;
}

static gp_bary_point point_on_face(const gp_piece_view *face, gp_vec2 pixel) {
    gp_bary_point point;
    return gp_nearest_on_face(face, pixel, &point) ? point : gp_corner_point(face->corners, 0);
}

static bool wants_surface(const glpick_map_desc *maps) {
    return maps->weights || maps->weight_corners || maps->positions || maps->normals;
}

static inline void write_surface(const glpick_map_desc *maps, size_t place,
                                 const surface_sample *sample) {
    if (maps->weights)
        memcpy(maps->weights + 3 * place, sample->weights, sizeof sample->weights);
    if (maps->weight_corners)
        memcpy(maps->weight_corners + 3 * place, sample->corners, sizeof sample->corners);
    if (maps->positions)
        memcpy(maps->positions + 3 * place, sample->position, sizeof sample->position);
    if (maps->normals)
        memcpy(maps->normals + 3 * place, sample->normal, sizeof sample->normal);
}

static surface_sample sample_element(const gp_element *element) {
    glpick_hit hit = {GLPICK_SIZED(glpick_hit)};
    gp_describe_element(element, false, &hit);
    surface_sample sample;
    for (int i = 0; i < 3; i++) {
        sample.position[i] = hit.position[i];
        sample.weights[i] = (float)hit.weights[i];
        sample.normal[i] = (float)hit.normal[i];
        sample.corners[i] = (int32_t)hit.weight_corners[i];
    }
    return sample;
}

static void set_up_triangle(const glpick_map_desc *maps, const gp_piece_view *face,
                            triangle_setup *setup) {
    const gp_instance_view *instance = face->instance;
    const gp_piece piece = gp_piece_numbers(face);
    for (int i = 0; i < 3; i++)
        setup->shared.corners[i] = (int32_t)piece.corners[i];
    if (!maps->positions && !maps->normals)
        return;
    const gp_affine to_world = gp_object_to_world(instance->object, instance->number);
    gp_vec3 local[3];
    for (int i = 0; i < 3; i++)
        local[i] = gp_mesh_position(instance->mesh, piece.vertices[i]);
    setup->origin = gp_apply(&to_world, local[0]);
    for (int i = 0; i < 2; i++)
        setup->sides[i] = gp_apply_linear(&to_world, gp_sub(local[i + 1], local[0]));
    if (!maps->normals)
        return;
    const gp_vec3 normal = gp_front_normal(instance->object, &to_world, local);
    for (int i = 0; i < 3; i++)
        setup->shared.normal[i] = (float)gp_component(normal, i);
}

static inline surface_sample sample_triangle(const triangle_setup *setup, const double weights[3]) {
    surface_sample sample = setup->shared;
    const gp_vec3 offset =
        gp_add_scaled(gp_scale(setup->sides[0], weights[1]), setup->sides[1], weights[2]);
    gp_vec3_store(sample.position, gp_add(setup->origin, offset));
    for (int i = 0; i < 3; i++)
        sample.weights[i] = (float)weights[i];
    return sample;
}

static void write_pixel(const map_writer *work, int32_t x, int32_t y, const gp_element *element) {
    const gp_object *object = element->object;
    const uint32_t primitive =
        gp_piece_primitive(&object->mesh->primitives[element->piece_dimension], element->piece);
    const int32_t numbers[4] = {(int32_t)object->handle.index, (int32_t)element->instance,
                                (int32_t)primitive, (int32_t)element->piece_dimension};
    if (work->maps.ids)
        memcpy(work->maps.ids + 4 * place_of(work, x, y),
               gp_is_pickable(object) ? numbers : BACKGROUND, sizeof numbers);
    if (work->maps.depths)
        work->maps.depths[place_of(work, x, y)] = (float)element->point.at.z;
    if (wants_surface(&work->maps)) {
        const surface_sample sample = gp_is_pickable(object) ? sample_element(element) : NO_SURFACE;
        write_surface(&work->maps, place_of(work, x, y), &sample);
    }
}

/* Fills every map but the IDs with the background, from pixel `x` of a row up to pixel `end`. */
static void clear_points(const map_writer *work, int32_t x, int32_t end, int32_t y) {
    const glpick_map_desc maps = work->maps;
    const size_t first = place_of(work, x, y), last = place_of(work, end, y);
    for (size_t place = first; maps.depths && place < last; place++)
        maps.depths[place] = HUGE_VALF;
    for (size_t place = first; wants_surface(&maps) && place < last; place++)
        write_surface(&maps, place, &NO_SURFACE);
}

/* A triangle's three edge functions, as in gp_intersect_triangle. They are linear along a row, and
 * in proportion to the barycentric weights. All zero has no pixel inside it. */
typedef struct edge_functions {
    double start[3], step[3];
} edge_functions;

/* They are left zero unless the row starts on the triangle, which rules out one seen edge on. */
static edge_functions edges_from(const gp_piece_view *face, gp_vec2 pixel) {
    const gp_camera *camera = &face->instance->ctx->camera;
    edge_functions edges = {{0}, {0}};
    gp_bary_point point;
    if (!gp_intersect_triangle(camera, pixel, face->corners, &point))
        return edges;
    for (int i = 0; i < 3; i++) {
        const gp_vec3 from = face->corners[(i + 1) % 3], to = face->corners[(i + 2) % 3];
        const gp_vec2 a = gp_offset_from_ray(camera, pixel, from),
                      b = gp_offset_from_ray(camera, pixel, to);
        edges.start[i] = gp_cross2(a, b);
        edges.step[i] = a.y * gp_camera_w(camera, to.z) - b.y * gp_camera_w(camera, from.z);
    }
    return edges;
}

/* The point so many pixels along the row. False unless it is strictly inside, and not cut away. */
static inline bool point_along(const gp_piece_view *face, const edge_functions *edges, double steps,
                               gp_bary_point *point) {
    const double u = edges->start[0] + steps * edges->step[0],
                 v = edges->start[1] + steps * edges->step[1],
                 w = edges->start[2] + steps * edges->step[2];
    if (!(u * v > 0 && u * w > 0))
        return false;
    const double factor = 1 / (u + v + w);
    *point = (gp_bary_point){.weights = {u * factor, v * factor, w * factor}};
    point->at = gp_blend(face->corners, point->weights);
    return gp_in_depth(face->instance->source, point->at);
}

/* Fills every map but the IDs for a run of pixels that show one triangle. */
static void write_run(const map_writer *work, const gp_piece_view *face, int32_t x, int32_t end,
                      int32_t y) {
    const glpick_map_desc maps = work->maps;
    const bool has_surface = wants_surface(&maps) && gp_is_pickable(face->instance->object);
    triangle_setup setup = {0};
    if (has_surface)
        set_up_triangle(&maps, face, &setup);
    else if (wants_surface(&maps))
        clear_points(work, x, end, y);
    const bool needs_point = maps.depths || maps.weights || maps.positions;
    const int32_t first = x;
    const edge_functions edges = needs_point && end - first >= SHORTEST_STEPPED_RUN
                                     ? edges_from(face, (gp_vec2){x + 0.5, y + 0.5})
                                     : (edge_functions){{0}, {0}};
    gp_bary_point point = {0};
    for (size_t place = place_of(work, x, y); x < end; x++, place++) {
        if (needs_point && !point_along(face, &edges, x - first, &point))
            point = point_on_face(face, (gp_vec2){x + 0.5, y + 0.5});
        if (maps.depths)
            maps.depths[place] = (float)point.at.z;
        if (has_surface) {
            const surface_sample sample = sample_triangle(&setup, point.weights);
            write_surface(&maps, place, &sample);
        }
    }
}

static void write_face_points(const map_writer *work, const gp_drawn_page *page) {
    const gp_rectangle area = page->area, covered = page->covered;
    last_piece last = {0};
    for (int32_t y = area.y; y < area.y + area.height; y++) {
        int32_t written = area.x;
        for (int32_t i = 0, end; has_row(covered, y) && i < covered.width; i = end) {
            const uint32_t *pixels = gp_covered_row(page, y), index = pixels[i] - page->base;
            for (end = i + 1; end < covered.width && pixels[end] == pixels[i];)
                end++;
            if (!index)
                continue;
            if (written < covered.x + i)
                clear_points(work, written, covered.x + i, y);
            written = covered.x + end;
            write_run(work, decode(work->ctx, page, index, &last), covered.x + i, written, y);
        }
        clear_points(work, written, area.x + area.width, y);
    }
}

/* Turns each triangle's ID into the four numbers that the map has for it. */
static void number_faces(const glpick_scene *scene, const gp_drawn_page *page) {
    for (size_t i = 0; i < page->triangle_count; i++) {
        gp_id *id = &page->triangles[i].id;
        const gp_object *object = &scene->objects.items[id->object - 1];
        id->object--;
        id->piece = gp_piece_primitive(&object->mesh->primitives[GLPICK_DIMENSION_FACE], id->piece);
        if (!gp_is_pickable(object))
            memcpy(id, BACKGROUND, sizeof *id);
    }
}

static void write_face_ids(const map_writer *work, const gp_drawn_page *page) {
    const gp_rectangle area = page->area, covered = page->covered;
    const gp_batch_triangle *triangles = page->triangles;
    const uint32_t base = page->base;
    number_faces(work->ctx->scene, page);
    for (int32_t y = area.y + area.height - 1; y >= area.y; y--) {
        int32_t *out = work->maps.ids + 4 * place_of(work, area.x, y);
        const int32_t *end = out + 4 * (size_t)area.width;
        if (has_row(covered, y)) {
            const uint32_t *pixels = gp_covered_row(page, y);
            for (int32_t x = area.x; x < covered.x; x++, out += 4)
                gp_stream_ints(out, gp_load_ints(BACKGROUND));
            for (int32_t i = 0; i < covered.width; i++, out += 4) {
                const uint32_t index = pixels[i] - base;
                gp_stream_ints(
                    out, gp_load_ints(index ? (const void *)&triangles[index - 1].id : BACKGROUND));
            }
        }
        for (; out != end; out += 4)
            gp_stream_ints(out, gp_load_ints(BACKGROUND));
    }
    gp_end_streaming();
}

static glpick_status write_faces(void *data, const gp_drawn_page *page) {
    const map_writer *work = data;
    if (work->maps.depths || wants_surface(&work->maps))
        write_face_points(work, page);
    if (work->maps.ids)
        write_face_ids(work, page);
    return GLPICK_OK;
}

/* A solid cloud's surface is not drawn, so each pixel of a face is tested against it. */
static glpick_status write_faces_among_clouds(void *data, const gp_drawn_page *page) {
    const map_writer *work = data;
    const gp_rectangle covered = page->covered;
    GP_TRY(write_faces(data, &(gp_drawn_page){.area = page->area}));
    last_piece last = {0};
    for (int32_t y = covered.y; y < covered.y + covered.height; y++)
        for (int32_t x = covered.x; x < covered.x + covered.width; x++) {
            const uint32_t index = gp_covered_row(page, y)[x - covered.x] - page->base;
            if (!index)
                continue;
            const gp_piece_view *drawn = decode(work->ctx, page, index, &last);
            gp_element face = gp_element_of(drawn, GLPICK_DIMENSION_FACE, 0);
            face.point = point_on_face(drawn, (gp_vec2){x + 0.5, y + 0.5});
            const gp_target target =
                gp_target_of(drawn->instance, face.point.at, GLPICK_ELEMENT_FACE, 0);
            if (!gp_solid_hides(work->ctx, &target))
                write_pixel(work, x, y, &face);
        }
    return GLPICK_OK;
}

static bool has_solid_clouds(const gp_query_context *ctx) {
    return ctx->traits.flags & GLPICK_SOLID_POINTS;
}

static bool is_wide(const gp_element *wire) {
    const glpick_style *style = &wire->object->style;
    return (wire->dimension == GLPICK_DIMENSION_POINT ? style->point_size_px
                                                      : style->line_width_px) > THIN_PX;
}

/* Whether a pixel of a wide point or line is on a face that is in front of it, and not under it. */
static bool is_covered(const gp_query_context *ctx, const gp_element *wire, gp_vec2 pixel) {
    const gp_camera *camera = &ctx->camera;
    const gp_element face = gp_front_face(ctx, pixel);
    if (!face.object || face.point.at.z >= wire->point.at.z)
        return false;
    gp_instance_view instance;
    const gp_piece_view piece = gp_view_element(ctx, &face, &instance);
    const gp_vec3 normal = gp_piece_normal(&piece);
    const double apart = fabs(gp_dot(normal, gp_sub(wire->point.at, piece.corners[0]))) /
                         gp_normal_length(camera, normal);
    const double reach_px = 1 + gp_pixel_distance(pixel, gp_to_pixel(camera, wire->point.at));
    return apart > reach_px * gp_pixel_size(camera, wire->point.at.z);
}

/* Where the point or line that was drawn in front is hidden, a wide one may still reach the pixel.
 */
static glpick_status find_other_wire(const gp_search *at_pixel, gp_element *wire) {
    gp_element line;
    bool hard = false;
    GP_TRY(gp_search_nearest(at_pixel, GLPICK_DIMENSION_POINT, &hard, wire));
    GP_TRY(gp_search_nearest(at_pixel, GLPICK_DIMENSION_LINE, &hard, &line));
    if (line.object && gp_in_front_of(&at_pixel->ctx->camera, &line, wire))
        *wire = line;
    if (wire->object && !is_wide(wire))
        wire->object = NULL;
    return GLPICK_OK;
}

/* Lines and points are drawn apart from the faces, and shown where geometry says that they are
 * visible: a depth test would break up a line that lies on a surface. */
static glpick_status write_wire(const map_writer *work, int32_t x, int32_t y,
                                const gp_piece_view *drawn, gp_occluder *occluder) {
    const gp_query_context *ctx = work->ctx;
    const gp_scene_traits *traits = &ctx->scene->traits;
    const glpick_dimension dimension = drawn->dimension;
    gp_element wire = gp_element_of(drawn, dimension, 0);
    const gp_search at_pixel = {
        .ctx = ctx, .cursor = {x + 0.5, y + 0.5}, .kinds = GLPICK_PICK_AUTO, .primitives = true};
    gp_screen_segment segment;
    (void)gp_measure(&at_pixel, drawn, &wire, &segment);
    const gp_piece piece = gp_element_piece(&wire);
    const gp_target target =
        gp_target_of(drawn->instance, wire.point.at, dimension, gp_piece_key(&piece, dimension, 0));

    if (gp_faces_hide(ctx, &target, occluder) ||
        (has_solid_clouds(ctx) && gp_solid_hides(ctx, &target))) {
        wire.object = NULL;
        if (gp_max(traits->point_size_px, traits->line_width_px) > THIN_PX)
            GP_TRY(find_other_wire(&at_pixel, &wire));
    }
    if (wire.object && !(is_wide(&wire) && is_covered(ctx, &wire, at_pixel.cursor)))
        write_pixel(work, x, y, &wire);
    return GLPICK_OK;
}

static glpick_status write_wireframe(void *data, const gp_drawn_page *page) {
    const map_writer *work = data;
    const gp_rectangle covered = page->covered;
    last_piece last = {0};
    gp_occluder occluder = {0};
    for (int32_t y = covered.y; y < covered.y + covered.height; y++)
        for (int32_t i = 0; i < covered.width; i++) {
            const uint32_t index = gp_covered_row(page, y)[i] - page->base;
            if (index)
                GP_TRY(write_wire(work, covered.x + i, y, decode(work->ctx, page, index, &last),
                                  &occluder));
        }
    return GLPICK_OK;
}

glpick_status glpick_render_maps(glpick_picker *picker, const glpick_view *view,
                                 const glpick_map_desc *maps) {
    if (!picker)
        return GLPICK_ERROR_ARGUMENT;
    glpick_error *error = &picker->error;
    map_writer work = {.ctx = &picker->ctx};
    GP_TRY(GP_STRUCT_READ(glpick_map_desc, &work.maps, maps, error));
    GP_TRY(gp_check_flags(work.maps.flags, GLPICK_PASS_BLENDED, "maps", error));
    if (!picker->pass)
        return GP_FAIL(error, GLPICK_ERROR_UNSUPPORTED, "ID maps need a picker with a GL context");
    GP_TRY(gp_picker_look(picker, view, work.maps.layers, work.maps.flags));
    const gp_camera *camera = &picker->ctx.camera;
    if (camera->width * camera->height > GLPICK_MAX_MAP_PIXELS)
        return GP_FAIL(error, GLPICK_ERROR_LIMIT,
                       "a map of %.0fx%.0f is past the limit of %u pixels", camera->width,
                       camera->height, GLPICK_MAX_MAP_PIXELS);
    GP_TRY(gp_id_pass_begin(picker->pass, error));

    glpick_status status = gp_draw_pages(
        picker->pass, work.ctx, GP_FACES,
        has_solid_clouds(work.ctx) ? write_faces_among_clouds : write_faces, &work, error);
    if (status == GLPICK_OK && picker->scene->traits.dimensions & (GP_POINTS | GP_LINES))
        status = gp_draw_pages(picker->pass, work.ctx, GP_POINTS | GP_LINES, write_wireframe, &work,
                               error);
    gp_id_pass_end(picker->pass);
    return status;
}
