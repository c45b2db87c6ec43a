#include "id_pass/readback.h"

#include "id_pass/decode.h"

glpick_status gp_window_read(gp_id_window *window, gp_id_pass *pass, gp_readback readback,
                             const GLint place[4], glpick_error *error) {
    const gp_gl_table *call = &pass->gl.call;
    const size_t bytes = gp_area(readback.area) * sizeof(gp_id);
    if (!GP_RESERVE(pass->batch.allocator, window->readbacks, window->readbacks.count + 1))
        return GP_FAIL_MEMORY(error);
    call->GenBuffers(1, &readback.buffer);
    call->BindBuffer(GL_PIXEL_PACK_BUFFER, readback.buffer);
    call->BufferData(GL_PIXEL_PACK_BUFFER, (GLsizeiptr)(readback.attachments * bytes), NULL,
                     GL_STREAM_READ);
    for (size_t i = 0; i < readback.attachments; i++) {
        call->ReadBuffer(GL_COLOR_ATTACHMENT0 + (GLenum)i);
        call->ReadPixels(place[0], place[1], place[2], place[3], GL_RGBA_INTEGER, GL_UNSIGNED_INT,
                         gp_gl_offset(i * bytes));
    }
    window->readbacks.items[window->readbacks.count++] = readback;
    return GLPICK_OK;
}

glpick_status gp_window_draw_batch(gp_id_window *window, gp_id_pass *pass, glpick_dimension layer,
                                   glpick_error *error) {
    GP_TRY(gp_id_pass_draw(pass, &pass->batch, error));
    return gp_window_read(
        window, pass,
        (gp_readback){
            .layer = layer, .area = pass->batch.area, .stamp = pass->stamp, .attachments = 1},
        pass->drawn, error);
}

glpick_status gp_window_draw(gp_id_window *window, gp_id_pass *pass, const gp_query_context *ctx,
                             gp_rectangle area, unsigned content, glpick_error *error) {
    window->layers[gp_layer_of(content)].area = area;
    for (size_t i = 0; i < gp_page_count(area, GP_FIRST_PAGE); i++) {
        bool complete;
        GP_TRY(gp_batch_gather(&pass->batch, ctx,
                               gp_rectangle_within(area, gp_page(area, GP_FIRST_PAGE, i)), content,
                               SIZE_MAX, &complete, error));
        GP_TRY(gp_window_draw_batch(window, pass, gp_layer_of(content), error));
    }
    return GLPICK_OK;
}

glpick_status gp_copy_scene_ids(void *scene, const gp_readback *readback, const gp_id *read,
                                const gp_id_buffer *layer, glpick_error *error) {
    const gp_rectangle area = readback->area;
    GP_TRY(gp_check_ids(scene, read, gp_area(area),
                        readback->layer == GLPICK_DIMENSION_FACE ? GP_FACES : GP_ALL_DIMENSIONS,
                        error));
    for (int32_t y = area.y + area.height - 1; y >= area.y; y--, read += area.width)
        memcpy(gp_id_at(layer, area.x, y), read, (size_t)area.width * sizeof *read);
    return GLPICK_OK;
}

static glpick_status collect(const gp_id_pass *pass, const gp_readback *readback,
                             gp_id_buffer *layer, gp_decode_fn decode, void *data,
                             glpick_error *error) {
    const gp_allocator *allocator = pass->batch.allocator;
    const size_t count = gp_area(readback->area);
    if (!layer->pixels)
        layer->pixels = gp_allocate_zeroed(allocator, gp_area(layer->area), sizeof(gp_id));
    if (!layer->pixels)
        return GP_FAIL_MEMORY(error);
    void *mapped;
    pass->gl.call.BindBuffer(GL_PIXEL_PACK_BUFFER, readback->buffer);
    GP_TRY(gp_gl_map(&pass->gl, allocator, readback->attachments * count * sizeof(gp_id), &mapped,
                     error));
    glpick_status status = gp_check_stamps(mapped, count, readback->stamp, error);
    if (status == GLPICK_OK)
        status = decode(data, readback, mapped, layer, error);
    gp_gl_unmap(&pass->gl, allocator, mapped);
    return status;
}

glpick_status gp_window_collect(gp_id_window *window, const gp_id_pass *pass, gp_decode_fn decode,
                                void *data, glpick_error *error) {
    if (!window->readbacks.count)
        return GLPICK_OK;
    const GLint host_buffer = gp_gl_integer(&pass->gl, GL_PIXEL_PACK_BUFFER_BINDING);
    glpick_status status = GLPICK_OK;
    for (size_t i = 0; status == GLPICK_OK && i < window->readbacks.count; i++) {
        const gp_readback *readback = &window->readbacks.items[i];
        status = collect(pass, readback, &window->layers[readback->layer], decode, data, error);
    }
    pass->gl.call.BindBuffer(GL_PIXEL_PACK_BUFFER, (GLuint)host_buffer);
    return status;
}

void gp_window_free(gp_id_window *window, const gp_id_pass *pass, bool has_context) {
    for (size_t i = 0; has_context && i < window->readbacks.count; i++)
        pass->gl.call.DeleteBuffers(1, &window->readbacks.items[i].buffer);
    for (int layer = 0; layer < GP_DIMENSIONS; layer++)
        gp_free(pass->batch.allocator, window->layers[layer].pixels);
    GP_RELEASE(pass->batch.allocator, window->readbacks);
}
