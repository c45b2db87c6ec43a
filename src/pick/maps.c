/* ID and depth maps of the whole viewport, a page at a time. */
#include "id_pass/pages.h"
#include "pick/picker.h"

/* A point or a line up to this wide stays within the pixels that it passes through or touches. */
#define THIN_PX 2

typedef struct map_writer {
    glpick_picker *picker;
    const gp_query_context *ctx;
    glpick_map_desc maps;

    gp_id last; /* neighbouring pixels mostly share a piece, so what follows is kept for it */
    int32_t numbers[4];
    gp_instance_view instance;
    gp_piece_view piece;
    gp_occluder occluder;
} map_writer;

static const int32_t BACKGROUND[4] = {-1, -1, -1, -1};

static glpick_status decode(map_writer *work, const gp_id *id, bool with_corners) {
    if (id->piece == work->last.piece && id->object == work->last.object &&
        id->instance == work->last.instance && id->detail == work->last.detail)
        return GLPICK_OK;
    const gp_object *object = gp_id_object(work->ctx->scene, id);
    if (!object)
        return gp_fail_id(id, &work->picker->error);
    const glpick_dimension dimension = gp_id_dimension(id);
    const int32_t numbers[4] = {
        (int32_t)id->object - 1, (int32_t)id->instance,
        (int32_t)gp_piece_primitive(&object->mesh->primitives[dimension], id->piece),
        (int32_t)dimension};
    memcpy(work->numbers, gp_is_pickable(object) ? numbers : BACKGROUND, sizeof numbers);
    work->last = *id;
    if (with_corners)
        work->piece =
            gp_decode(work->ctx, &work->ctx->sources[GP_SCENE_SOURCE], id, &work->instance);
    return GLPICK_OK;
}

static void write_pixel(const map_writer *work, int32_t x, int32_t y, const int32_t numbers[4],
                        double depth) {
    const size_t place = (size_t)y * (size_t)work->ctx->camera.width + (size_t)x;
    if (work->maps.ids)
        memcpy(work->maps.ids + 4 * place, numbers, 4 * sizeof *numbers);
    if (work->maps.depths)
        work->maps.depths[place] = (float)depth;
}

static glpick_status write_face(map_writer *work, int32_t x, int32_t y, const gp_id *id) {
    if (!id->object) {
        write_pixel(work, x, y, BACKGROUND, HUGE_VAL);
        return GLPICK_OK;
    }
    GP_TRY(decode(work, id, work->maps.depths));
    gp_bary_point point;
    point.at.z = 0;
    if (work->maps.depths && !gp_nearest_on_face(&work->piece, (gp_vec2){x + 0.5, y + 0.5}, &point))
        point.at.z = work->piece.corners[0].z;
    write_pixel(work, x, y, work->numbers, point.at.z);
    return GLPICK_OK;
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
    GP_TRY(gp_search_nearest(at_pixel, GLPICK_DIMENSION_POINT, wire));
    GP_TRY(gp_search_nearest(at_pixel, GLPICK_DIMENSION_LINE, &line));
    if (line.object && gp_in_front_of(&at_pixel->ctx->camera, &line, wire))
        *wire = line;
    if (wire->object && !is_wide(wire))
        wire->object = NULL;
    return GLPICK_OK;
}

/* Lines and points are drawn apart from the faces, and shown where geometry says that they are
 * visible: a depth test would break up a line that lies on a surface. */
static glpick_status write_wire(map_writer *work, int32_t x, int32_t y, const gp_id *id) {
    const gp_query_context *ctx = work->ctx;
    const gp_scene_traits *traits = &ctx->scene->traits;
    if (!id->object)
        return GLPICK_OK;
    GP_TRY(decode(work, id, true));
    const glpick_dimension dimension = gp_id_dimension(id);
    gp_element wire = gp_element_of(&work->piece, dimension, 0);
    const gp_search at_pixel = {
        .ctx = ctx, .cursor = {x + 0.5, y + 0.5}, .kinds = GLPICK_PICK_AUTO, .primitives = true};
    gp_screen_segment segment;
    (void)gp_measure(&at_pixel, &work->piece, &wire, &segment);
    const gp_piece piece = gp_element_piece(&wire);
    const gp_target target =
        gp_target_of(&work->instance, wire.point.at, dimension, gp_piece_key(&piece, dimension, 0));

    if (gp_faces_hide(ctx, &target, &work->occluder)) {
        wire.object = NULL;
        if (gp_max(traits->point_size_px, traits->line_width_px) > THIN_PX)
            GP_TRY(find_other_wire(&at_pixel, &wire));
    }
    if (!wire.object || (is_wide(&wire) && is_covered(ctx, &wire, at_pixel.cursor)))
        return GLPICK_OK;
    const int32_t numbers[4] = {(int32_t)wire.object->handle.index, (int32_t)wire.instance,
                                (int32_t)wire.piece, (int32_t)wire.piece_dimension};
    write_pixel(work, x, y, numbers, wire.point.at.z);
    return GLPICK_OK;
}

static glpick_status write_faces(void *data, const gp_id_buffer *page) {
    static const gp_id NOTHING = {0};
    const gp_rectangle area = page->area;
    for (int32_t y = area.y; y < area.y + area.height; y++) {
        const gp_id *id = page->pixels ? gp_id_at(page, area.x, y) : &NOTHING;
        for (int32_t x = area.x; x < area.x + area.width; x++, id += page->pixels != NULL)
            GP_TRY(write_face(data, x, y, id));
    }
    return GLPICK_OK;
}

static glpick_status write_wireframe(void *data, const gp_id_buffer *page) {
    const gp_rectangle area = page->area;
    for (int32_t y = area.y; page->pixels && y < area.y + area.height; y++)
        for (int32_t x = area.x; x < area.x + area.width; x++)
            GP_TRY(write_wire(data, x, y, gp_id_at(page, x, y)));
    return GLPICK_OK;
}

glpick_status glpick_render_maps(glpick_picker *picker, const glpick_view *view,
                                 const glpick_map_desc *maps) {
    if (!picker)
        return GLPICK_ERROR_ARGUMENT;
    glpick_error *error = &picker->error;
    map_writer work = {.picker = picker, .ctx = &picker->ctx};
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

    glpick_status status =
        gp_draw_pages(picker->pass, work.ctx, GP_FACES, write_faces, &work, error);
    if (status == GLPICK_OK && picker->scene->traits.dimensions & (GP_POINTS | GP_LINES))
        status = gp_draw_pages(picker->pass, work.ctx, GP_POINTS | GP_LINES, write_wireframe, &work,
                               error);
    gp_id_pass_end(picker->pass);
    return status;
}
