/* The ID pass: draws a batch into an offscreen framebuffer, and reads the IDs back. */
#ifndef GP_ID_PASS_DRAW_H
#define GP_ID_PASS_DRAW_H

#include "gl/guard.h"
#include "id_pass/batch.h"

typedef struct gp_mask_texture {
    uint64_t material_id;
    GLuint texture;
} gp_mask_texture;

/* What a pass draws into a pixel. A pick's pass draws whole IDs, which mean the same whenever they
 * are read. A map's has many more pixels to read, and draws each triangle's index in its batch. */
typedef enum gp_pixel_kind { GP_WHOLE_IDS, GP_INDICES, GP_PIXEL_KINDS } gp_pixel_kind;

typedef struct gp_id_program {
    GLuint program, vertex_array;
    GLint wrap_location, base_location;
} gp_id_program;

/* The GL objects for one kind of pixel. Each is made when it is first needed. */
typedef struct gp_id_target {
    GLuint framebuffer, renderbuffers[2];
    gp_id_program programs[2]; /* plain and masked */
} gp_id_target;

typedef struct gp_id_pass {
    gp_gl gl;
    gp_guard guard;
    gp_batch batch;
    gp_gather_memory memory;
    gp_draw_list draw_list;
    gp_id_target targets[GP_PIXEL_KINDS];
    GLuint buffers[3];  /* of corners, IDs and uvs */
    bool reads_indices; /* glReadPixels can give one channel */
    GP_ARRAY(gp_mask_texture) masks;
    size_t mask_bytes;
    GLint drawn[4]; /* the last draw's rectangle in the framebuffer */
    uint32_t stamp; /* and its stamp */
    uint32_t next_base;
    uint64_t passes, triangles;
} gp_id_pass;

/* Makes the GL objects in the current context, and has the driver compile what a pass needs. */
glpick_status gp_id_pass_create(const gp_allocator *allocator, const glpick_picker_desc *desc,
                                gp_id_pass **created, glpick_error *error);
/* Without a context, only the memory is freed. Takes NULL. */
void gp_id_pass_destroy(gp_id_pass *pass, bool has_context);

/* Moves on to a stamp that no recent pass has had, and returns it. */
uint32_t gp_id_pass_next_stamp(gp_id_pass *pass);

/* Passes run between these two. `end` follows only a `begin` that succeeded. */
glpick_status gp_id_pass_begin(gp_id_pass *pass, glpick_error *error);
void gp_id_pass_end(gp_id_pass *pass);

/* Builds and draws a batch that was gathered. */
glpick_status gp_id_pass_draw(gp_id_pass *pass, gp_batch *batch, glpick_error *error);
/* Reads the last draw's area back, waiting for the GPU, and checks that the pass ran. The next
 * batch may be gathered before this. */
glpick_status gp_id_pass_read(gp_id_pass *pass, gp_id *pixels, glpick_error *error);

/* The same two with indices, for a batch that has triangles. The pixels are those of the batch's
 * covered part, the bottom row first, and each is `base` plus an index: see gp_batch_corner. No
 * recent pass has used those values, so they serve as a stamp too. */
glpick_status gp_id_pass_draw_indices(gp_id_pass *pass, gp_batch *batch, uint32_t *base,
                                      glpick_error *error);
glpick_status gp_id_pass_read_indices(gp_id_pass *pass, const gp_batch *batch, uint32_t base,
                                      uint32_t *pixels, glpick_error *error);

/* Fails unless there are pixels, and all of them are from the pass with this stamp. */
glpick_status gp_check_stamps(const gp_id *pixels, size_t count, uint32_t stamp,
                              glpick_error *error);

#endif
