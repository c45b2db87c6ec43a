#include "id_pass/draw.h"

static const char VERTEX_SHADER[] = {
#include "id_pass.vert.inc"
};
static const char FRAGMENT_SHADER[] = {
#include "id_pass.frag.inc"
};

enum { PLAIN, MASKED };
/* Masks are uploaded when first drawn, and all dropped when they pass this size. */
#define MASK_BYTES ((size_t)256 << 20)
/* Each mask is charged this much more, so that the number of small ones is bounded too. */
enum { TEXTURE_OVERHEAD_BYTES = 65536 };
/* Corners arrive snapped to 1/256 pixel. A rasteriser with 8 subpixel bits keeps them there, and
 * this margin only allows for its floats. A coarser one may move them by a step of its own grid. */
#define FINE_RASTER_MARGIN_PX 2e-4

static glpick_status make_program(gp_id_pass *pass, int kind, glpick_error *error) {
    const gp_gl_table *call = &pass->gl.call;
    GP_TRY(gp_gl_program(&pass->gl, kind == MASKED ? "#define MASKED\n" : "", VERTEX_SHADER,
                         FRAGMENT_SHADER, &pass->programs[kind], error));
    call->GenVertexArrays(1, &pass->vertex_arrays[kind]);
    call->BindVertexArray(pass->vertex_arrays[kind]);
    call->BindBuffer(GL_ARRAY_BUFFER, pass->buffers[PLAIN]);
    call->VertexAttribPointer(0, 3, GL_FLOAT, GL_FALSE, sizeof(gp_batch_corner), NULL);
    call->VertexAttribIPointer(1, 4, GL_UNSIGNED_INT, sizeof(gp_batch_corner),
                               gp_gl_offset(offsetof(gp_batch_corner, id)));
    call->EnableVertexAttribArray(0);
    call->EnableVertexAttribArray(1);
    if (kind == MASKED) {
        call->BindBuffer(GL_ARRAY_BUFFER, pass->buffers[MASKED]);
        call->VertexAttribPointer(2, 3, GL_FLOAT, GL_FALSE, sizeof(gp_batch_uv), NULL);
        call->EnableVertexAttribArray(2);
        pass->wrap_location = call->GetUniformLocation(pass->programs[MASKED], "wrap");
    }
    return GLPICK_OK;
}

static void drop_masks(gp_id_pass *pass) {
    for (size_t i = 0; i < pass->masks.count; i++)
        pass->gl.call.DeleteTextures(1, &pass->masks.items[i].texture);
    pass->masks.count = pass->mask_bytes = 0;
}

static glpick_status bind_mask(gp_id_pass *pass, const gp_allocator *allocator,
                               const glpick_material *mask, glpick_error *error) {
    const gp_gl_table *call = &pass->gl.call;
    gp_guard_textures(&pass->gl, &pass->guard);
    call->Uniform2i(pass->wrap_location, (GLint)mask->wrap_u, (GLint)mask->wrap_v);
    for (size_t i = 0; i < pass->masks.count; i++)
        if (pass->masks.items[i].material_id == mask->id) {
            call->BindTexture(GL_TEXTURE_2D, pass->masks.items[i].texture);
            return GLPICK_OK;
        }
    if (gp_max(mask->width, mask->height) > pass->gl.max_texture_size)
        return GP_FAIL(
            error, GLPICK_ERROR_UNSUPPORTED,
            "an alpha mask is %ux%u, and this driver's limit is %d; the ray engine has none",
            mask->width, mask->height, pass->gl.max_texture_size);
    if (pass->mask_bytes > MASK_BYTES)
        drop_masks(pass);
    if (!GP_PUSH(allocator, pass->masks, (gp_mask_texture){mask->id, 0}))
        return GP_FAIL_MEMORY(error);
    GLuint *texture = &pass->masks.items[pass->masks.count - 1].texture;
    pass->mask_bytes += (size_t)mask->width * mask->height + TEXTURE_OVERHEAD_BYTES;
    call->GenTextures(1, texture);
    call->BindTexture(GL_TEXTURE_2D, *texture);
    call->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    call->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    call->TexImage2D(GL_TEXTURE_2D, 0, GL_R8UI, (GLsizei)mask->width, (GLsizei)mask->height, 0,
                     GL_RED_INTEGER, GL_UNSIGNED_BYTE, mask->solid);
    return GLPICK_OK;
}

static void upload(const gp_id_pass *pass, int kind, const void *data, size_t bytes) {
    if (!bytes)
        return;
    pass->gl.call.BindBuffer(GL_ARRAY_BUFFER, pass->buffers[kind]);
    pass->gl.call.BufferData(GL_ARRAY_BUFFER, (GLsizeiptr)bytes, data, GL_STREAM_DRAW);
}

void gp_id_pass_clear(const gp_id_pass *pass, const GLint scissor[4], bool greater_is_nearer) {
    const gp_gl_table *call = &pass->gl.call;
    gp_gl_scissor(&pass->gl, scissor);
    call->ClearBufferuiv(GL_COLOR, 0, (const GLuint[]){0, 0, 0, pass->stamp << GP_ID_STAMP_SHIFT});
    call->ClearBufferfv(GL_DEPTH, 0, &(GLfloat){greater_is_nearer ? 0 : 1});
    call->DepthFunc(greater_is_nearer ? GL_GREATER : GL_LESS);
}

static glpick_status draw_batch(gp_id_pass *pass, const gp_batch *batch,
                                const gp_draw_list *draw_list, glpick_error *error) {
    const gp_gl_table *call = &pass->gl.call;
    pass->drawn[0] = batch->area.x - batch->page_x;
    pass->drawn[1] = GP_PAGE - (batch->area.y - batch->page_y) - batch->area.height;
    pass->drawn[2] = batch->area.width;
    pass->drawn[3] = batch->area.height;
    gp_id_pass_clear(pass, pass->drawn, batch->greater_is_nearer);
    upload(pass, PLAIN, draw_list->corners.items,
           draw_list->corners.count * sizeof(gp_batch_corner));
    upload(pass, MASKED, draw_list->uvs.items, draw_list->uvs.count * sizeof(gp_batch_uv));
    for (size_t i = 0, first = 0; i < draw_list->ranges.count;
         first = draw_list->ranges.items[i++].end) {
        const gp_draw_range *range = &draw_list->ranges.items[i];
        const int kind = range->mask ? MASKED : PLAIN;
        if (range->end == first)
            continue;
        if (!pass->vertex_arrays[kind])
            GP_TRY(make_program(pass, kind, error));
        call->UseProgram(pass->programs[kind]);
        call->BindVertexArray(pass->vertex_arrays[kind]);
        if (range->mask)
            GP_TRY(bind_mask(pass, batch->allocator, range->mask, error));
        call->DrawArrays(GL_TRIANGLES, (GLint)first, (GLsizei)(range->end - first));
    }
    return GLPICK_OK;
}

/* softpipe clears an integer target as if its values were floats. So a stamp, shifted into place,
 * always has the bits of a normal, finite float. */
uint32_t gp_id_pass_next_stamp(gp_id_pass *pass) {
    enum { FIRST = 0x0080, LAST = 0x7f7f };
    pass->stamp = pass->stamp >= FIRST && pass->stamp < LAST ? pass->stamp + 1 : FIRST;
    return pass->stamp;
}

/* GL cannot be asked whether conditional rendering is on, a lost context fails in silence, and a
 * driver may lose a clear. Each leaves pixels without this pass's stamp. */
glpick_status gp_check_stamps(const gp_id *pixels, size_t count, uint32_t stamp,
                              glpick_error *error) {
    uint32_t differing = !pixels;
    for (size_t i = 0; pixels && i < count; i++)
        differing |= pixels[i].detail >> GP_ID_STAMP_SHIFT ^ stamp;
    if (!differing)
        return GLPICK_OK;
    return GP_FAIL(error, GLPICK_ERROR_GL,
                   "the ID pass was not drawn: conditional rendering is on, the picker's "
                   "context is lost or not the current one, or the driver is at fault");
}

/* Drivers compile on first use, once for each depth function, so this draws with both. It also
 * tests that an ID comes back intact. */
static glpick_status warm_up(gp_id_pass *pass, glpick_error *error) {
    for (uint32_t i = 0; i < 2; i++) {
        const gp_id id = {0x01000001, 0x7ffffffe, 0x12345678,
                          gp_id_pass_next_stamp(pass) << GP_ID_STAMP_SHIFT};
        gp_batch_corner corners[3] = {
            {-0.5f, 0, 0.25f, id}, {0, 0, 0.25f, id}, {0, 0.5f, 0.25f, id}};
        const gp_batch batch = {.area = {1, 1, 1, 1}, .greater_is_nearer = i};
        const gp_draw_list draw_list = {.corners = {corners, 3, 3},
                                        .ranges = {&(gp_draw_range){NULL, 3}, 1, 1}};
        gp_id read = {0};
        GP_TRY(draw_batch(pass, &batch, &draw_list, error));
        GP_TRY(gp_id_pass_read(pass, &read, error));
        if (memcmp(&read, &id, sizeof id) != 0)
            return GP_FAIL(error, GLPICK_ERROR_GL,
                           "this driver does not return the ID that was drawn");
    }
    return GLPICK_OK;
}

static void bind_target(const gp_id_pass *pass) {
    pass->gl.call.BindFramebuffer(GL_FRAMEBUFFER, pass->framebuffer);
    const GLfloat corner = (GP_PAGE - GP_PAGE_VIEWPORT) / 2.0f;
    gp_gl_viewport(&pass->gl,
                   (const GLfloat[]){corner, corner, GP_PAGE_VIEWPORT, GP_PAGE_VIEWPORT});
}

static glpick_status make_objects(gp_id_pass *pass, glpick_error *error) {
    pass->gl.call.GenBuffers(2, pass->buffers);
    pass->gl.call.GenFramebuffers(1, &pass->framebuffer);
    pass->gl.call.GenRenderbuffers(2, pass->renderbuffers);
    bind_target(pass);
    GP_TRY(gp_gl_size_target(&pass->gl, pass->renderbuffers, 1, GP_PAGE, GP_PAGE, error));
    return warm_up(pass, error);
}

glpick_status gp_id_pass_create(const gp_allocator *allocator, const glpick_picker_desc *desc,
                                gp_id_pass **created, glpick_error *error) {
    gp_id_pass *pass = gp_allocate_zeroed(allocator, 1, sizeof *pass);
    if (!pass)
        return GP_FAIL_MEMORY(error);
    pass->batch.allocator = allocator;
    glpick_status status = gp_gl_load(&pass->gl, desc, error);
    if (status == GLPICK_OK)
        status = gp_guard_enter(&pass->gl, &pass->guard, 1, error);
    const bool entered = status == GLPICK_OK;
    if (entered) {
        const int bits = pass->gl.subpixel_bits;
        pass->batch.margin_px = bits >= 8 ? FINE_RASTER_MARGIN_PX : ldexp(1, bits > 4 ? -bits : -4);
        status = make_objects(pass, error);
        gp_id_pass_end(pass);
    }
    if (status < 0)
        gp_id_pass_destroy(pass, entered);
    else
        *created = pass;
    return status;
}

void gp_id_pass_destroy(gp_id_pass *pass, bool has_context) {
    if (!pass)
        return;
    const gp_gl_table *call = &pass->gl.call;
    if (has_context) {
        drop_masks(pass);
        call->DeleteFramebuffers(1, &pass->framebuffer);
        call->DeleteRenderbuffers(2, pass->renderbuffers);
        call->DeleteVertexArrays(2, pass->vertex_arrays);
        call->DeleteBuffers(2, pass->buffers);
        call->DeleteProgram(pass->programs[PLAIN]);
        call->DeleteProgram(pass->programs[MASKED]);
    }
    GP_RELEASE(pass->batch.allocator, pass->masks);
    gp_draw_list_free(pass->batch.allocator, &pass->draw_list);
    gp_batch_free(&pass->batch);
    gp_free(pass->batch.allocator, pass);
}

glpick_status gp_id_pass_begin(gp_id_pass *pass, glpick_error *error) {
    GP_TRY(gp_guard_enter(&pass->gl, &pass->guard, 1, error));
    bind_target(pass);
    return GLPICK_OK;
}

void gp_id_pass_end(gp_id_pass *pass) {
    gp_guard_leave(&pass->gl, &pass->guard);
}

glpick_status gp_id_pass_draw(gp_id_pass *pass, gp_batch *batch, glpick_error *error) {
    gp_draw_list *draw_list = &pass->draw_list;
    GP_TRY(gp_batch_build(batch, draw_list, gp_id_pass_next_stamp(pass), error));
    pass->passes++;
    pass->triangles += draw_list->corners.count / 3;
    return draw_batch(pass, batch, draw_list, error);
}

glpick_status gp_id_pass_read(gp_id_pass *pass, gp_id *pixels, glpick_error *error) {
    const GLint *area = pass->drawn;
    pixels->detail = 0;
    pass->gl.call.BindBuffer(GL_PIXEL_PACK_BUFFER, 0);
    pass->gl.call.ReadPixels(area[0], area[1], area[2], area[3], GL_RGBA_INTEGER, GL_UNSIGNED_INT,
                             pixels);
    return gp_check_stamps(pixels, (size_t)area[2] * (size_t)area[3], pass->stamp, error);
}
