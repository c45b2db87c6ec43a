/* Makes a picture, and turns the GPU's records into pieces. */
#include "host/picture.h"

#include "geometry/draw_modes.h"

/* The size of the speck that stands for a face's plane. */
#define SPECK_PX (1.0 / 1024)
enum { FRONT_FACING = 8, CUT_CORNERS = 7 };

static void take_view(gp_picture *picture, const glpick_picker *picker) {
    gp_query_context *ctx = &picture->ctx;
    const gp_camera *camera = &ctx->camera;
    const glpick_view *view = &picker->view;
    *ctx = picker->ctx;
    if (camera->width == 0)
        return;
    const int clip_planes = picker->scene->clip_plane_count;
    gp_plane *sides = ctx->planes + ctx->depth_plane_count;
    memmove(sides - clip_planes, sides, 4 * sizeof *sides);
    ctx->depth_plane_count -= clip_planes;
    ctx->plane_count -= clip_planes;
    ctx->cuts_in_depth = true;

    gp_affine to_eye;
    gp_affine_from_matrix(&to_eye, view->view);
    picture->viewport_x = view->viewport[0];
    picture->viewport_y = view->viewport[1];
    picture->w_per_depth =
        gp_length(gp_pull_back(gp_matrix_row(view->projection, 3), &to_eye).normal);
    picture->zero_to_one = view->flags & GLPICK_VIEW_ZERO_TO_ONE;
    picture->has_depth_control = gp_gl_has(&picker->pass->gl, GP_GL_CLIP_CONTROL);
    picture->rounding_scale = gp_largest(gp_translation(&camera->to_world)) +
                              (camera->perspective ? 0 : 1 / fabs(camera->window_depth.normal.z));
}

glpick_status gp_picture_create(gp_host *host, const glpick_host_draw *draws, size_t count,
                                gp_picture **picture) {
    glpick_picker *picker = host->picker;
    gp_picture *made = gp_allocate_zeroed(picker->allocator, 1, sizeof *made);
    if (!made)
        return GP_FAIL_MEMORY(&picker->error);
    made->host = host;
    take_view(made, picker);
    const glpick_status status = gp_draws_read(&made->draws, host, &made->ctx, draws, count);
    if (status < 0)
        gp_picture_free(made, true);
    else
        *picture = made;
    return status;
}

void gp_picture_free(void *context, bool has_context) {
    gp_picture *picture = context;
    const gp_allocator *allocator = picture->host->picker->allocator;
    for (size_t i = 0; has_context && i < picture->readbacks.count; i++)
        gp_host_gl(picture->host)->call.DeleteBuffers(1, &picture->readbacks.items[i].buffer);
    for (int dimension = 0; dimension < GP_DIMENSIONS; dimension++)
        gp_free(allocator, picture->owners[dimension]);
    GP_RELEASE(allocator, picture->readbacks);
    GP_RELEASE(allocator, picture->pieces);
    gp_solids_free(&picture->solids, allocator);
    gp_draws_free(&picture->draws, allocator);
    gp_free(allocator, picture);
}

static double number_in(uint32_t bits) {
    float number;
    memcpy(&number, &bits, sizeof number);
    return number;
}

/* In a parallel view, from the depth in the range of 0 to 1. */
static gp_vec3 at_window_depth(const gp_camera *camera, gp_vec2 pixel, double depth) {
    const gp_vec3 start = {pixel.x, pixel.y, 0};
    return (gp_vec3){pixel.x, pixel.y,
                     (depth - gp_plane_at(camera->window_depth, start)) /
                         camera->window_depth.normal.z};
}

static gp_vec3 corner_in(const gp_picture *picture, const uint32_t word[4]) {
    const gp_camera *camera = &picture->ctx.camera;
    const double x = number_in(word[0]), y = number_in(word[1]), third = number_in(word[2]);
    const double w = camera->perspective ? third : 1;
    const gp_vec2 at = {(w + x) * camera->width / 2, (w - y) * camera->height / 2};
    if (camera->perspective)
        return gp_scale((gp_vec3){at.x, at.y, w}, 1 / picture->w_per_depth);
    return at_window_depth(camera, at, picture->zero_to_one ? third : (third + 1) / 2);
}

/* From gl_FragCoord's w or z. */
static gp_vec3 fragment_at(const gp_picture *picture, gp_vec2 pixel, double value) {
    const gp_camera *camera = &picture->ctx.camera;
    if (camera->perspective)
        return gp_from_pixel(camera, pixel, 1 / (value * picture->w_per_depth));
    const bool halved = picture->zero_to_one && !picture->has_depth_control;
    return at_window_depth(camera, pixel, halved ? 2 * value - 1 : value);
}

/* softpipe starts gl_VertexID afresh partway through a long draw of arrays. There the primitive's
 * number says which vertices it has, and the driver's numbers only which corner is which. */
static void number_in_order(const gp_draw *draw, const gp_call *call, gp_host_piece *piece) {
    const gp_draw_mode *mode = gp_draw_mode_of((glpick_draw_mode)draw->desc.mode);
    if (piece->primitive >= gp_run_primitives(mode, call->range.count))
        return;
    const gp_host_piece given = *piece;
    uint32_t vertices[3] = {0};
    for (uint32_t i = 0; i < mode->corners; i++)
        vertices[i] = call->range.first +
                      (uint32_t)gp_run_place(mode, call->range.count, piece->primitive, i);
    piece->cut = 0;
    for (uint32_t i = 0; i < mode->corners; i++)
        for (uint32_t from = 0; from < mode->corners; from++) {
            int rank_gap = 0;
            for (uint32_t other = 0; other < mode->corners; other++)
                rank_gap += (vertices[other] < vertices[i]) -
                            (given.vertices[other] < given.vertices[from]);
            if (rank_gap != 0)
                continue;
            piece->corners[i] = given.corners[from];
            piece->vertices[i] = vertices[i];
            piece->cut |= (uint8_t)((given.cut >> from & 1) << i);
        }
}

static void decode_corners(const gp_picture *picture, const gp_record *record, const gp_draw *draw,
                           gp_host_piece *piece) {
    for (uint32_t i = 0; i <= draw->key.dimension; i++) {
        piece->corners[i] = corner_in(picture, record->words[1 + i]);
        piece->vertices[i] = record->words[1 + i][3];
    }
    piece->cut = record->words[0][3] & CUT_CORNERS;
    if (draw->key.dimension == GLPICK_DIMENSION_POINT)
        piece->point_size_px = (float)number_in(record->words[2][0]);
    if (!draw->desc.index_type)
        number_in_order(draw, gp_call_of(picture, piece), piece);
    for (uint32_t i = draw->key.dimension + 1u; i < 3; i++) {
        piece->corners[i] = piece->corners[i - 1];
        piece->vertices[i] = piece->vertices[i - 1];
    }
}

/* GL's y runs up, and ours down. */
static void decode_fragment(const gp_picture *picture, const gp_record *record, const gp_draw *draw,
                            gp_vec2 pixel, gp_host_piece *piece) {
    const uint32_t *word = record->words[1];
    const double value = number_in(word[0]), x = number_in(word[1]), y = number_in(word[2]);
    if (draw->key.dimension == GLPICK_DIMENSION_POINT && isfinite(x + y)) {
        pixel = (gp_vec2){pixel.x + x, pixel.y - y};
        piece->point_size_px = (float)number_in(word[3]);
    }
    for (int i = 0; i < 3; i++) {
        piece->corners[i] = fragment_at(picture, pixel, value);
        piece->vertices[i] = GLPICK_NONE;
    }
    if (draw->desc.mode != GL_PATCHES)
        piece->primitive = GLPICK_NONE;
    if (draw->key.dimension != GLPICK_DIMENSION_FACE)
        return;
    const bool front = record->words[0][3] & FRONT_FACING;
    const bool counter_clockwise = front == !(draw->desc.flags & GLPICK_HOST_CLOCKWISE);
    piece->corners[counter_clockwise ? 1 : 2] =
        fragment_at(picture, (gp_vec2){pixel.x + SPECK_PX, pixel.y}, value + x * SPECK_PX);
    piece->corners[counter_clockwise ? 2 : 1] =
        fragment_at(picture, (gp_vec2){pixel.x, pixel.y - SPECK_PX}, value + y * SPECK_PX);
}

bool gp_decode_record(const gp_picture *picture, const gp_record *record, gp_vec2 pixel,
                      gp_host_piece *piece) {
    const uint32_t *id = record->words[0];
    if (id[0] - 1 >= picture->draws.calls.count)
        return false;
    *piece = (gp_host_piece){.call = id[0] - 1, .instance = id[1], .primitive = id[2]};
    const gp_draw *draw = gp_draw_of(picture, piece);
    if (draw->key.corners)
        decode_corners(picture, record, draw, piece);
    else
        decode_fragment(picture, record, draw, pixel, piece);
    return isfinite(gp_length(piece->corners[0]) + gp_length(piece->corners[1]) +
                    gp_length(piece->corners[2]));
}

/* The owner that a pixel shares with one that is already read, or 0. */
static uint32_t shared_owner(const gp_picture *picture, const uint32_t id[4], uint32_t owner) {
    const gp_host_piece *piece = owner ? &picture->pieces.items[owner - 1] : NULL;
    return piece && piece->call == id[0] - 1 && piece->instance == id[1] &&
                   piece->primitive == id[2] && gp_draw_of(picture, piece)->key.corners
               ? owner
               : 0;
}

static bool read_panel(gp_picture *picture, const gp_panel *readback, const uint32_t (*words)[4]) {
    const gp_allocator *allocator = picture->host->picker->allocator;
    const gp_rectangle area = readback->area, all = picture->area;
    const size_t word_count = gp_record_words(picture->host);
    uint32_t **owners = &picture->owners[readback->dimension];
    if (!*owners)
        *owners = gp_allocate_zeroed(allocator, gp_area(all), sizeof **owners);
    for (int32_t y = area.y + area.height - 1; *owners && y >= area.y; y--)
        for (int32_t x = area.x; x < area.x + area.width; x++, words++) {
            if (!(*words)[0])
                continue;
            uint32_t *owner = *owners + (size_t)(y - all.y) * (size_t)all.width + (x - all.x);
            if (x > all.x)
                *owner = shared_owner(picture, *words, owner[-1]);
            if (!*owner && y + 1 < all.y + all.height)
                *owner = shared_owner(picture, *words, owner[all.width]);
            if (*owner)
                continue;
            gp_record record = {{{0}}};
            gp_host_piece piece;
            for (size_t i = 0; i < word_count; i++)
                memcpy(record.words[i], words[i * gp_area(area)], sizeof *words);
            if (!gp_decode_record(picture, &record, (gp_vec2){x + 0.5, y + 0.5}, &piece))
                continue;
            if (!GP_PUSH(allocator, picture->pieces, piece))
                return false;
            *owner = (uint32_t)picture->pieces.count;
        }
    return *owners != NULL;
}

static glpick_status collect_panel(gp_picture *picture, const gp_panel *readback) {
    const gp_gl *gl = gp_host_gl(picture->host);
    const gp_allocator *allocator = picture->host->picker->allocator;
    glpick_error *error = &picture->host->picker->error;
    gl->call.BindBuffer(GL_PIXEL_PACK_BUFFER, readback->buffer);
    const size_t count = gp_area(readback->area);
    void *mapped;
    GP_TRY(gp_gl_map(gl, allocator, count * gp_record_words(picture->host) * 16, &mapped, error));
    glpick_status status = gp_check_stamps(mapped, count, readback->stamp, error);
    if (status == GLPICK_OK && !read_panel(picture, readback, (const uint32_t(*)[4])mapped))
        status = GP_FAIL_MEMORY(error);
    gp_gl_unmap(gl, allocator, mapped);
    return status;
}

glpick_status gp_picture_collect(gp_picture *picture) {
    const gp_gl *gl = gp_host_gl(picture->host);
    const GLint host_buffer = gp_gl_integer(gl, GL_PIXEL_PACK_BUFFER_BINDING);
    glpick_status status = GLPICK_OK;
    for (size_t i = 0; status == GLPICK_OK && i < picture->readbacks.count; i++)
        status = collect_panel(picture, &picture->readbacks.items[i]);
    gl->call.BindBuffer(GL_PIXEL_PACK_BUFFER, (GLuint)host_buffer);
    return status;
}
