/* ID and depth maps of the whole viewport, a page at a time. */
#include "gl/pages.h"
#include "pick/id_cache.h"

typedef struct mapping {
    glpick_picker *picker;
    const gp_sight *sight;
    glpick_map_desc maps;

    gp_id last; /* neighbouring pixels mostly share a piece, so what follows is kept for it */
    int32_t numbers[4];
    gp_site site;
    gp_vec3 corners[3];
    gp_cover cover;
} mapping;

static const int32_t BACKGROUND[4] = {-1, -1, -1, -1};

static glpick_status decode(mapping *work, const gp_id *id, bool with_corners) {
    if (id->piece == work->last.piece && id->object == work->last.object &&
        id->instance == work->last.instance && id->detail == work->last.detail)
        return GLPICK_OK;
    const gp_object *object = gp_id_object(work->sight->scene, id);
    if (!object)
        return gp_fail_id(id, &work->picker->error);
    const glpick_dimension dimension = gp_id_dimension(id);
    const int32_t numbers[4] = {
        (int32_t)id->object - 1, (int32_t)id->instance,
        (int32_t)gp_piece_primitive(&object->mesh->parts[dimension], id->piece),
        (int32_t)dimension};
    memcpy(work->numbers, gp_is_pickable(object) ? numbers : BACKGROUND, sizeof numbers);
    work->last = *id;
    if (!with_corners)
        return GLPICK_OK;
    if (work->site.object != object || work->site.instance != id->instance)
        work->site = gp_site_of(work->sight, object, id->instance);
    gp_site_corners(&work->site, dimension, id->piece, work->corners);
    return GLPICK_OK;
}

static void write_pixel(const mapping *work, int32_t x, int32_t y, const int32_t numbers[4],
                        double depth) {
    const size_t place = (size_t)y * (size_t)work->sight->camera.width + (size_t)x;
    if (work->maps.ids)
        memcpy(work->maps.ids + 4 * place, numbers, 4 * sizeof *numbers);
    if (work->maps.depths)
        work->maps.depths[place] = (float)depth;
}

static glpick_status write_face(mapping *work, int32_t x, int32_t y, const gp_id *id) {
    if (!id->object) {
        write_pixel(work, x, y, BACKGROUND, HUGE_VAL);
        return GLPICK_OK;
    }
    GP_TRY(decode(work, id, work->maps.depths));
    gp_spot spot;
    spot.at.z = 0;
    if (work->maps.depths &&
        !gp_nearest_on_face(work->sight, (gp_vec2){x + 0.5, y + 0.5}, work->corners, &spot))
        spot.at.z = work->corners[0].z;
    write_pixel(work, x, y, work->numbers, spot.at.z);
    return GLPICK_OK;
}

/* Whether a wide mark's pixel is on a face that is in front of the mark, and not under it. */
static bool is_covered(const gp_sight *sight, const gp_element *mark, gp_vec2 pixel) {
    const gp_camera *camera = &sight->camera;
    const gp_element face = gp_front_face(sight, pixel);
    if (!face.object || face.spot.at.z >= mark->spot.at.z)
        return false;
    const gp_site site = gp_site_of(sight, face.object, face.instance);
    gp_vec3 corners[3];
    gp_site_corners(&site, GLPICK_DIMENSION_FACE, face.piece, corners);
    const gp_plane plane = {gp_triangle_normal(corners[0], corners[1], corners[2]), 0};
    const double apart = fabs(gp_dot(plane.normal, gp_sub(mark->spot.at, corners[0]))) /
                         gp_length(gp_pull_back(plane, &camera->to_sight).normal);
    const double reach_px = 1 + gp_pixel_distance(pixel, gp_to_pixel(camera, mark->spot.at));
    return apart > reach_px * gp_pixel_size(camera, mark->spot.at.z);
}

/* The mark at a pixel where the one drawn in front is hidden: another may reach there too. */
static glpick_status find_other_mark(const gp_search *at_pixel, gp_element *mark) {
    gp_element line;
    GP_TRY(gp_search_nearest(at_pixel, GLPICK_DIMENSION_POINT, mark));
    GP_TRY(gp_search_nearest(at_pixel, GLPICK_DIMENSION_LINE, &line));
    if (line.object && gp_in_front_of(&at_pixel->sight->camera, &line, mark))
        *mark = line;
    return GLPICK_OK;
}

/* Lines and points are drawn apart from the faces, and shown where geometry says that they are
 * visible: a depth test would break up a line that lies on a surface. */
static glpick_status write_mark(mapping *work, int32_t x, int32_t y, const gp_id *id) {
    const gp_sight *sight = work->sight;
    const gp_scene_traits *traits = &sight->scene->traits;
    if (!id->object)
        return GLPICK_OK;
    GP_TRY(decode(work, id, true));
    const glpick_dimension dimension = gp_id_dimension(id);
    gp_element mark = gp_element_of(&work->site, dimension, dimension, id->piece, 0);
    const gp_search at_pixel = {.sight = sight, .cursor = {x + 0.5, y + 0.5}, .primitives = true};
    gp_screen_segment segment;
    if (dimension == GLPICK_DIMENSION_POINT ||
        !gp_measure(&at_pixel, work->corners, &mark, &segment))
        mark.spot = gp_corner_spot(work->corners, 0);
    const gp_piece piece = gp_element_piece(&mark);
    const gp_target target = gp_target_of(sight, &mark, gp_piece_key(&piece, dimension, 0));
    const bool wide = gp_max(traits->point_size_px, traits->line_width_px) > 2 &&
                      traits->has_dimension[GLPICK_DIMENSION_FACE];
    if (gp_faces_hide(sight, &target, &work->cover)) {
        mark.object = NULL;
        if (wide)
            GP_TRY(find_other_mark(&at_pixel, &mark));
    }
    if (!mark.object || (wide && is_covered(sight, &mark, at_pixel.cursor)))
        return GLPICK_OK;
    const int32_t numbers[4] = {(int32_t)mark.object->handle.index, (int32_t)mark.instance,
                                (int32_t)mark.piece, (int32_t)mark.dimension};
    write_pixel(work, x, y, numbers, mark.spot.at.z);
    return GLPICK_OK;
}

static glpick_status write_faces(void *context, const gp_id_image *page) {
    static const gp_id NOTHING = {0};
    const gp_rectangle area = page->area;
    for (int32_t y = area.y; y < area.y + area.height; y++) {
        const gp_id *id = page->pixels ? gp_id_at(page, area.x, y) : &NOTHING;
        for (int32_t x = area.x; x < area.x + area.width; x++, id += page->pixels != NULL)
            GP_TRY(write_face(context, x, y, id));
    }
    return GLPICK_OK;
}

static glpick_status write_marks(void *context, const gp_id_image *page) {
    const gp_rectangle area = page->area;
    for (int32_t y = area.y; page->pixels && y < area.y + area.height; y++)
        for (int32_t x = area.x; x < area.x + area.width; x++)
            GP_TRY(write_mark(context, x, y, gp_id_at(page, x, y)));
    return GLPICK_OK;
}

glpick_status glpick_render_maps(glpick_picker *picker, const glpick_view *view,
                                 const glpick_map_desc *maps) {
    if (!picker)
        return GLPICK_ERROR_ARGUMENT;
    glpick_error *error = &picker->error;
    mapping work = {.picker = picker, .sight = &picker->sight};
    GP_TRY(GP_STRUCT_READ(glpick_map_desc, &work.maps, maps, error));
    GP_TRY(gp_check_flags(work.maps.flags, GLPICK_PASS_BLENDED, error));
    if (!picker->pass)
        return GP_FAIL(error, GLPICK_ERROR_UNSUPPORTED, "ID maps need a picker with a GL context");
    GP_TRY(gp_picker_look(picker, view, work.maps.layers, work.maps.flags));
    const gp_camera *camera = &picker->sight.camera;
    if (camera->width * camera->height > GLPICK_MAX_MAP_PIXELS)
        return GP_FAIL(error, GLPICK_ERROR_LIMIT,
                       "a map of %.0fx%.0f is past the limit of %u pixels", camera->width,
                       camera->height, GLPICK_MAX_MAP_PIXELS);
    GP_TRY(gp_id_pass_begin(picker->pass, error));
    const bool *has = picker->scene->traits.has_dimension;
    glpick_status status =
        gp_draw_pages(picker->pass, work.sight, GP_FACES, write_faces, &work, error);
    if (status == GLPICK_OK && (has[GLPICK_DIMENSION_POINT] || has[GLPICK_DIMENSION_LINE]))
        status = gp_draw_pages(picker->pass, work.sight, GP_POINTS | GP_LINES, write_marks, &work,
                               error);
    gp_id_pass_end(picker->pass);
    return status;
}
