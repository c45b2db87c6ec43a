#include "id_pass/draw.h"

static const char VERTEX_SHADER[] = {
#include "id_pass.vert.inc"
};
static const char FRAGMENT_SHADER[] = {
#include "id_pass.frag.inc"
};

enum { PLAIN, MASKED };
enum { CORNER_BUFFER, ID_BUFFER, UV_BUFFER };
/* softpipe clears an integer target as if its values were floats. So what is cleared to always has
 * the bits of a normal, finite float. */
enum { FIRST_CLEAR_VALUE = 0x00800000, LAST_CLEAR_VALUE = 0x7f7fffff };
_Static_assert(GP_PAGE == 256 && GP_PAGE_VIEWPORT == 2048, "id_pass.vert has these numbers");
/* Masks are uploaded when first drawn, and all dropped when they pass this size. */
#define MASK_BYTES ((size_t)256 << 20)
/* Each mask is charged this much more, so that the number of small ones is bounded too. */
enum { TEXTURE_OVERHEAD_BYTES = 65536 };
/* Corners arrive snapped to 1/256 pixel. A rasteriser with 8 subpixel bits keeps them there, and
 * this margin only allows for its floats. A coarser one may move them by a step of its own grid. */
#define FINE_RASTER_MARGIN_PX 2e-4

static glpick_status make_program(gp_id_pass *pass, gp_pixel_kind pixels, int kind,
                                  glpick_error *error) {
    static const char *const DEFINES[GP_PIXEL_KINDS][2] = {
        {"", "#define MASKED\n"}, {"#define INDICES\n", "#define INDICES\n#define MASKED\n"}};
    const gp_gl_table *call = &pass->gl.call;
    gp_id_program *made = &pass->targets[pixels].programs[kind];
    call->DeleteProgram(made->program);
    GP_TRY(gp_gl_program(&pass->gl, DEFINES[pixels][kind], VERTEX_SHADER, FRAGMENT_SHADER,
                         &made->program, error));
    made->wrap_location = call->GetUniformLocation(made->program, "wrap");
    made->base_location = call->GetUniformLocation(made->program, "base");
    call->GenVertexArrays(1, &made->vertex_array);
    call->BindVertexArray(made->vertex_array);
    call->BindBuffer(GL_ARRAY_BUFFER, pass->buffers[CORNER_BUFFER]);
    call->VertexAttribPointer(0, 3, GL_FLOAT, GL_FALSE, sizeof(gp_batch_corner), NULL);
    if (pixels == GP_INDICES) {
        call->VertexAttribIPointer(1, 1, GL_UNSIGNED_INT, sizeof(gp_batch_corner),
                                   gp_gl_offset(offsetof(gp_batch_corner, triangle)));
    } else {
        call->BindBuffer(GL_ARRAY_BUFFER, pass->buffers[ID_BUFFER]);
        call->VertexAttribIPointer(1, 4, GL_UNSIGNED_INT, sizeof(gp_id), NULL);
    }
    call->EnableVertexAttribArray(0);
    call->EnableVertexAttribArray(1);
    if (kind == MASKED) {
        call->BindBuffer(GL_ARRAY_BUFFER, pass->buffers[UV_BUFFER]);
        call->VertexAttribPointer(2, 3, GL_FLOAT, GL_FALSE, sizeof(gp_batch_uv), NULL);
        call->EnableVertexAttribArray(2);
    }
    return GLPICK_OK;
}

static void drop_masks(gp_id_pass *pass) {
    for (size_t i = 0; i < pass->masks.count; i++)
        pass->gl.call.DeleteTextures(1, &pass->masks.items[i].texture);
    pass->masks.count = pass->mask_bytes = 0;
}

static glpick_status bind_mask(gp_id_pass *pass, const gp_allocator *allocator,
                               const gp_id_program *program, const glpick_material *mask,
                               glpick_error *error) {
    const gp_gl_table *call = &pass->gl.call;
    gp_guard_textures(&pass->gl, &pass->guard);
    call->Uniform2i(program->wrap_location, (GLint)mask->wrap_u, (GLint)mask->wrap_v);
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

static void upload(const gp_id_pass *pass, int buffer, const void *data, size_t bytes) {
    if (!bytes)
        return;
    pass->gl.call.BindBuffer(GL_ARRAY_BUFFER, pass->buffers[buffer]);
    pass->gl.call.BufferData(GL_ARRAY_BUFFER, (GLsizeiptr)bytes, data, GL_STREAM_DRAW);
}

/* The background is `base` as an index, and has the pass's stamp as an ID. */
static void clear(const gp_id_pass *pass, uint32_t base, bool greater_is_nearer) {
    const gp_gl_table *call = &pass->gl.call;
    call->ClearBufferuiv(GL_COLOR, 0,
                         (const GLuint[]){base, 0, 0, pass->stamp << GP_ID_STAMP_SHIFT});
    call->ClearBufferfv(GL_DEPTH, 0, &(GLfloat){greater_is_nearer ? 0 : 1});
    call->DepthFunc(greater_is_nearer ? GL_GREATER : GL_LESS);
}

/* Sets where a part of the batch's area lies in the framebuffer. */
static void place_drawn(gp_id_pass *pass, const gp_batch *batch, gp_rectangle part) {
    pass->drawn[0] = part.x - batch->page_x;
    pass->drawn[1] = GP_PAGE - (part.y - batch->page_y) - part.height;
    pass->drawn[2] = part.width;
    pass->drawn[3] = part.height;
}

static glpick_status draw_triangles(gp_id_pass *pass, const gp_batch *batch,
                                    const gp_draw_list *draw_list, gp_pixel_kind pixels,
                                    uint32_t base, glpick_error *error) {
    const gp_gl_table *call = &pass->gl.call;
    upload(pass, CORNER_BUFFER, draw_list->corners,
           draw_list->corner_count * sizeof(gp_batch_corner));
    upload(pass, ID_BUFFER, draw_list->ids.items, draw_list->ids.count * sizeof(gp_id));
    upload(pass, UV_BUFFER, draw_list->uvs.items, draw_list->uvs.count * sizeof(gp_batch_uv));
    for (size_t i = 0, first = 0; i < draw_list->ranges.count;
         first = draw_list->ranges.items[i++].end) {
        const gp_draw_range *range = &draw_list->ranges.items[i];
        const int kind = range->mask ? MASKED : PLAIN;
        const gp_id_program *program = &pass->targets[pixels].programs[kind];
        if (range->end == first)
            continue;
        if (!program->vertex_array)
            GP_TRY(make_program(pass, pixels, kind, error));
        call->UseProgram(program->program);
        call->BindVertexArray(program->vertex_array);
        if (pixels == GP_INDICES)
            call->Uniform1uiv(program->base_location, 1, &base);
        if (range->mask)
            GP_TRY(bind_mask(pass, batch->allocator, program, range->mask, error));
        call->DrawArrays(GL_TRIANGLES, (GLint)first, (GLsizei)(range->end - first));
    }
    return GLPICK_OK;
}

static glpick_status draw_ids(gp_id_pass *pass, const gp_batch *batch,
                              const gp_draw_list *draw_list, glpick_error *error) {
    place_drawn(pass, batch, batch->area);
    gp_gl_scissor(&pass->gl, pass->drawn);
    clear(pass, 0, batch->greater_is_nearer);
    return draw_triangles(pass, batch, draw_list, GP_WHOLE_IDS, 0, error);
}

uint32_t gp_id_pass_next_stamp(gp_id_pass *pass) {
    enum {
        FIRST = FIRST_CLEAR_VALUE >> GP_ID_STAMP_SHIFT,
        LAST = LAST_CLEAR_VALUE >> GP_ID_STAMP_SHIFT
    };
    pass->stamp = pass->stamp >= FIRST && pass->stamp < LAST ? pass->stamp + 1 : FIRST;
    return pass->stamp;
}

/* GL cannot be asked whether conditional rendering is on, a lost context fails in silence, and a
 * driver may lose a clear. Each leaves pixels without this pass's stamp. */
static glpick_status fail_not_drawn(glpick_error *error) {
    return GP_FAIL(error, GLPICK_ERROR_GL,
                   "the ID pass was not drawn: conditional rendering is on, the picker's "
                   "context is lost or not the current one, or the driver is at fault");
}

glpick_status gp_check_stamps(const gp_id *pixels, size_t count, uint32_t stamp,
                              glpick_error *error) {
    uint32_t differing = !pixels;
    for (size_t i = 0; pixels && i < count; i++)
        differing |= pixels[i].detail >> GP_ID_STAMP_SHIFT ^ stamp;
    return differing ? fail_not_drawn(error) : GLPICK_OK;
}

/* Drivers compile on first use, once for each depth function, so this draws with both. It also
 * tests that an ID comes back intact. */
static glpick_status warm_up(gp_id_pass *pass, glpick_error *error) {
    for (uint32_t i = 0; i < 2; i++) {
        const gp_id id = {0x01000001, 0x7ffffffe, 0x12345678,
                          gp_id_pass_next_stamp(pass) << GP_ID_STAMP_SHIFT};
        const gp_batch_corner corners[3] = {{0, 0, 0.25f, 0}, {8, 0, 0.25f, 0}, {0, 8, 0.25f, 0}};
        gp_id ids[3] = {id, id, id};
        const gp_batch batch = {.area = {1, 1, 1, 1}, .greater_is_nearer = i};
        const gp_draw_list draw_list = {corners, 3, .ids = {ids, 3, 3},
                                        .ranges = {&(gp_draw_range){NULL, 3}, 1, 1}};
        gp_id read = {0};
        GP_TRY(draw_ids(pass, &batch, &draw_list, error));
        GP_TRY(gp_id_pass_read(pass, &read, error));
        if (memcmp(&read, &id, sizeof id) != 0)
            return GP_FAIL(error, GLPICK_ERROR_GL,
                           "this driver does not return the ID that was drawn");
    }
    return GLPICK_OK;
}

static void bind_target(const gp_id_pass *pass, gp_pixel_kind pixels) {
    pass->gl.call.BindFramebuffer(GL_FRAMEBUFFER, pass->targets[pixels].framebuffer);
    const GLfloat corner = (GP_PAGE - GP_PAGE_VIEWPORT) / 2.0f;
    gp_gl_viewport(&pass->gl,
                   (const GLfloat[]){corner, corner, GP_PAGE_VIEWPORT, GP_PAGE_VIEWPORT});
}

static void delete_framebuffer(const gp_id_pass *pass, gp_id_target *target) {
    pass->gl.call.DeleteFramebuffers(1, &target->framebuffer);
    pass->gl.call.DeleteRenderbuffers(2, target->renderbuffers);
    target->framebuffer = target->renderbuffers[0] = target->renderbuffers[1] = 0;
}

/* Leaves it bound. */
static glpick_status make_framebuffer(gp_id_pass *pass, gp_pixel_kind pixels, glpick_error *error) {
    gp_id_target *target = &pass->targets[pixels];
    pass->gl.call.GenFramebuffers(1, &target->framebuffer);
    pass->gl.call.GenRenderbuffers(2, target->renderbuffers);
    bind_target(pass, pixels);
    const glpick_status status =
        gp_gl_size_target(&pass->gl, target->renderbuffers, 1,
                          pixels == GP_INDICES ? GL_R32UI : GL_RGBA32UI, GP_PAGE, GP_PAGE, error);
    if (status < 0)
        delete_framebuffer(pass, target);
    return status;
}

static glpick_status make_objects(gp_id_pass *pass, glpick_error *error) {
    pass->gl.call.GenBuffers(GP_COUNT_OF(pass->buffers), pass->buffers);
    GP_TRY(make_framebuffer(pass, GP_WHOLE_IDS, error));
    return warm_up(pass, error);
}

glpick_status gp_id_pass_create(const gp_allocator *allocator, const glpick_picker_desc *desc,
                                gp_id_pass **created, glpick_error *error) {
    gp_id_pass *pass = gp_allocate_zeroed(allocator, 1, sizeof *pass);
    if (!pass)
        return GP_FAIL_MEMORY(error);
    pass->batch.allocator = allocator;
    pass->batch.memory = &pass->memory;
    glpick_status status = gp_gl_load(&pass->gl, desc, error);
    if (status == GLPICK_OK)
        status = gp_guard_enter(&pass->gl, &pass->guard, GP_SCENE_PASS, error);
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
        call->DeleteBuffers(GP_COUNT_OF(pass->buffers), pass->buffers);
        for (gp_id_target *target = pass->targets; target != pass->targets + GP_PIXEL_KINDS;
             target++) {
            delete_framebuffer(pass, target);
            for (int kind = PLAIN; kind <= MASKED; kind++) {
                call->DeleteVertexArrays(1, &target->programs[kind].vertex_array);
                call->DeleteProgram(target->programs[kind].program);
            }
        }
    }
    gp_gather_memory_free(pass->batch.allocator, &pass->memory);
    GP_RELEASE(pass->batch.allocator, pass->masks);
    gp_draw_list_free(pass->batch.allocator, &pass->draw_list);
    gp_batch_free(&pass->batch);
    gp_free(pass->batch.allocator, pass);
}

glpick_status gp_id_pass_begin(gp_id_pass *pass, glpick_error *error) {
    GP_TRY(gp_guard_enter(&pass->gl, &pass->guard, GP_SCENE_PASS, error));
    bind_target(pass, GP_WHOLE_IDS);
    return GLPICK_OK;
}

void gp_id_pass_end(gp_id_pass *pass) {
    gp_guard_leave(&pass->gl, &pass->guard);
}

static glpick_status build(gp_id_pass *pass, gp_batch *batch, glpick_error *error) {
    GP_TRY(gp_batch_build(batch, &pass->draw_list, error));
    pass->passes++;
    pass->triangles += batch->triangles.count;
    return GLPICK_OK;
}

glpick_status gp_id_pass_draw(gp_id_pass *pass, gp_batch *batch, glpick_error *error) {
    GP_TRY(build(pass, batch, error));
    if (!gp_batch_add_ids(batch, &pass->draw_list, gp_id_pass_next_stamp(pass)))
        return GP_FAIL_MEMORY(error);
    return draw_ids(pass, batch, &pass->draw_list, error);
}

glpick_status gp_id_pass_read(gp_id_pass *pass, gp_id *pixels, glpick_error *error) {
    const GLint *area = pass->drawn;
    pixels->detail = 0;
    pass->gl.call.BindBuffer(GL_PIXEL_PACK_BUFFER, 0);
    pass->gl.call.ReadPixels(area[0], area[1], area[2], area[3], GL_RGBA_INTEGER, GL_UNSIGNED_INT,
                             pixels);
    return gp_check_stamps(pixels, (size_t)area[2] * (size_t)area[3], pass->stamp, error);
}

static glpick_status bind_index_target(gp_id_pass *pass, glpick_error *error) {
    const gp_gl *gl = &pass->gl;
    if (pass->targets[GP_INDICES].framebuffer) {
        bind_target(pass, GP_INDICES);
        return GLPICK_OK;
    }
    GP_TRY(make_framebuffer(pass, GP_INDICES, error));
    /* OpenGL ES reads four channels, and one other format of the driver's choice. */
    pass->reads_indices =
        gp_gl_has(gl, GP_GL_DESKTOP) ||
        (gp_gl_integer(gl, GL_IMPLEMENTATION_COLOR_READ_FORMAT) == GL_RED_INTEGER &&
         gp_gl_integer(gl, GL_IMPLEMENTATION_COLOR_READ_TYPE) == GL_UNSIGNED_INT);
    return GLPICK_OK;
}

glpick_status gp_id_pass_draw_indices(gp_id_pass *pass, gp_batch *batch, uint32_t *base,
                                      glpick_error *error) {
    GP_TRY(build(pass, batch, error));
    GP_TRY(bind_index_target(pass, error));
    const uint32_t values = (uint32_t)batch->triangles.count + 1;
    const bool fits =
        pass->next_base >= FIRST_CLEAR_VALUE && pass->next_base <= LAST_CLEAR_VALUE - values;
    *base = fits ? pass->next_base : FIRST_CLEAR_VALUE;
    pass->next_base = *base + values;
    /* Drivers clear a whole framebuffer faster than a part of it. */
    gp_gl_scissor(&pass->gl, (const GLint[]){0, 0, GP_PAGE, GP_PAGE});
    clear(pass, *base, batch->greater_is_nearer);
    place_drawn(pass, batch, batch->covered);
    gp_gl_scissor(&pass->gl, pass->drawn);
    GP_TRY(draw_triangles(pass, batch, &pass->draw_list, GP_INDICES, *base, error));
    pass->gl.call.Flush();
    return GLPICK_OK;
}

glpick_status gp_id_pass_read_indices(gp_id_pass *pass, const gp_batch *batch, uint32_t base,
                                      uint32_t *pixels, glpick_error *error) {
    const GLint *area = pass->drawn;
    const size_t count = gp_area(batch->covered);
    uint32_t *read =
        pass->reads_indices ? pixels : gp_allocate(batch->allocator, count, 4 * sizeof *read);
    if (!read)
        return GP_FAIL_MEMORY(error);
    read[0] = 0;
    pass->gl.call.BindBuffer(GL_PIXEL_PACK_BUFFER, 0);
    pass->gl.call.ReadPixels(area[0], area[1], area[2], area[3],
                             read == pixels ? GL_RED_INTEGER : GL_RGBA_INTEGER, GL_UNSIGNED_INT,
                             read);
    if (read != pixels) {
        for (size_t i = 0; i < count; i++)
            pixels[i] = read[4 * i];
        gp_free(batch->allocator, read);
    }
    /* Both ends are below 2 to the 31, so the values can be compared as signed ones. */
    const gp_int4 first = gp_splat_int((int32_t)base),
                  last = gp_splat_int((int32_t)(base + batch->triangles.count));
    gp_int4 wrong = gp_splat_int(0);
    size_t i = 0;
    for (; i + 4 <= count; i += 4) {
        const gp_int4 four = gp_load_ints(pixels + i);
        wrong = gp_or4(wrong, gp_or4(gp_above4(first, four), gp_above4(four, last)));
    }
    bool any_wrong = gp_mask_bits(wrong);
    for (; i < count; i++)
        any_wrong |= pixels[i] - base > batch->triangles.count;
    return any_wrong ? fail_not_drawn(error) : GLPICK_OK;
}
