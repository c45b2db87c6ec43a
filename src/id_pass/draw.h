/* The ID pass: draws a batch into an offscreen framebuffer, and reads the IDs back. */
#ifndef GP_ID_PASS_DRAW_H
#define GP_ID_PASS_DRAW_H

#include "gl/guard.h"
#include "id_pass/batch.h"

typedef struct gp_mask_texture {
    uint64_t material_id;
    GLuint texture;
} gp_mask_texture;

typedef struct gp_id_pass {
    gp_gl gl;
    gp_guard guard;
    gp_batch batch;
    gp_draw_list draw_list;
    GLuint framebuffer, renderbuffers[2], buffers[2];
    GLuint programs[2], vertex_arrays[2]; /* plain and masked */
    GLint wrap_location;
    GP_ARRAY(gp_mask_texture) masks;
    size_t mask_bytes;
    GLint drawn[4]; /* the last draw's rectangle in the framebuffer */
    uint32_t stamp; /* and its stamp */
    uint64_t passes, triangles;
} gp_id_pass;

/* Makes the GL objects in the current context, and has the driver compile what a pass needs. */
glpick_status gp_id_pass_create(const gp_allocator *allocator, const glpick_picker_desc *desc,
                                gp_id_pass **created, glpick_error *error);
/* Without a context, only the memory is freed. Takes NULL. */
void gp_id_pass_destroy(gp_id_pass *pass, bool has_context);

/* Moves on to a stamp that no recent pass has had, and returns it. */
uint32_t gp_id_pass_next_stamp(gp_id_pass *pass);

/* Sets the scissor and the depth test, and clears the bound framebuffer to the last stamp. */
void gp_id_pass_clear(const gp_id_pass *pass, const GLint scissor[4], bool greater_is_nearer);

/* Passes run between these two. `end` follows only a `begin` that succeeded. */
glpick_status gp_id_pass_begin(gp_id_pass *pass, glpick_error *error);
void gp_id_pass_end(gp_id_pass *pass);

/* Builds and draws a batch that was gathered. */
glpick_status gp_id_pass_draw(gp_id_pass *pass, gp_batch *batch, glpick_error *error);
/* Reads the last draw's area back, waiting for the GPU, and checks that the pass ran. The next
 * batch may be gathered before this. */
glpick_status gp_id_pass_read(gp_id_pass *pass, gp_id *pixels, glpick_error *error);

/* Fails unless there are pixels, and all of them are from the pass with this stamp. */
glpick_status gp_check_stamps(const gp_id *pixels, size_t count, uint32_t stamp,
                              glpick_error *error);

#endif
