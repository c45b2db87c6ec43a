/* ID and depth maps of the whole viewport, a page at a time. */
#include "pick/id_cache.h"

typedef struct mapping {
    glpick_picker *picker;
    const gp_sight *sight;
    glpick_map_desc maps;
    gp_id_image page;
    gp_rectangle drawing; /* empty if nothing is */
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

static glpick_status write_page(mapping *work, unsigned content) {
    const gp_rectangle area = work->page.area;
    for (int32_t y = area.y; y < area.y + area.height; y++) {
        const gp_id *id = gp_id_at(&work->page, area.x, y);
        for (int32_t x = area.x; x < area.x + area.width; x++, id++)
            GP_TRY(content == GP_FACES ? write_face(work, x, y, id) : write_mark(work, x, y, id));
    }
    return GLPICK_OK;
}

static void write_background(const mapping *work, gp_rectangle area) {
    for (int32_t y = area.y; y < area.y + area.height; y++)
        for (int32_t x = area.x; x < area.x + area.width; x++)
            write_pixel(work, x, y, BACKGROUND, HUGE_VAL);
}

/* Reads the page that is being drawn, if there is one, and writes it once the batch that was
 * gathered is being drawn in its place. That keeps the CPU and the GPU both at work. */
static glpick_status turn_page(mapping *work, unsigned content) {
    gp_id_pass *pass = work->picker->pass;
    glpick_error *error = &work->picker->error;
    work->page.area = work->drawing;
    if (gp_area(work->drawing))
        GP_TRY(gp_id_pass_read(pass, work->page.pixels, error));
    work->drawing = (gp_rectangle){0};
    if (pass->batch.shapes.count) {
        GP_TRY(gp_id_pass_draw(pass, error));
        pass->gl.call.Flush();
        work->drawing = pass->batch.area;
    }
    return write_page(work, content);
}

static glpick_status map_pages(mapping *work, unsigned content) {
    const gp_camera *camera = &work->sight->camera;
    gp_batch *batch = &work->picker->pass->batch;
    for (int32_t y = 0; y < camera->height; y += GP_PAGE)
        for (int32_t x = 0; x < camera->width; x += GP_PAGE) {
            bool complete;
            GP_TRY(gp_batch_gather(batch, work->sight, gp_page_at(camera, x, y), content, SIZE_MAX,
                                   &complete, &work->picker->error));
            if (batch->shapes.count)
                GP_TRY(turn_page(work, content));
            else if (content == GP_FACES)
                write_background(work, batch->area);
        }
    batch->shapes.count = 0;
    return turn_page(work, content);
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
    work.page.pixels = gp_allocate(picker->allocator, (size_t)GP_PAGE * GP_PAGE, sizeof(gp_id));
    glpick_status status =
        work.page.pixels ? gp_id_pass_begin(picker->pass, error) : GP_FAIL_MEMORY(error);
    if (status == GLPICK_OK) {
        status = map_pages(&work, GP_FACES);
        if (status == GLPICK_OK)
            status = map_pages(&work, GP_POINTS | GP_LINES);
        gp_id_pass_end(picker->pass);
    }
    gp_free(picker->allocator, work.page.pixels);
    gp_batch_free(&picker->pass->batch);
    return status;
}
