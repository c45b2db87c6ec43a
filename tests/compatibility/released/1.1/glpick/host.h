/* Picking a list of a host's draws, which it describes. record.h does the same with no description.
 *
 * Each call takes the draws as they are now, and answers for them and the scene's meshes together.
 * In a hit or an element of a host draw, `object.generation` is 0 and `object.index` is the draw's
 * place in the list. `tag` is the range of a multi-draw. `local_position` is `position`.
 *
 * Threads: these are calls on the picker, which must have GL. GL names and enums are uint32_t. */
#ifndef GLPICK_HOST_H
#define GLPICK_HOST_H

#include "selection.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct glpick_host_program glpick_host_program;

/* What a context can do. Asking for more is GLPICK_ERROR_UNSUPPORTED. */
enum glpick_host_feature {
    GLPICK_HOST_CAN_DRAW = 1, /* objects, instances and positions: any picker with GL */
    /* Hits have primitive and vertex numbers, vertices and edges can be picked, and regions can
     * select vertices, edges and faces, and use GLPICK_THROUGH. Draws of GL_PATCHES have none of
     * this. */
    GLPICK_HOST_CAN_NARROW = 2,
    GLPICK_HOST_CAN_ADJACENCY = 4,
    GLPICK_HOST_CAN_PATCHES = 8,
    GLPICK_HOST_CAN_BASE_VERTEX = 16,
    GLPICK_HOST_CAN_BASE_INSTANCE = 32,
    GLPICK_HOST_CAN_RESTART_INDEX = 64, /* one other than the type's highest */
    GLPICK_HOST_CAN_CLIP_DISTANCES = 128
};

enum glpick_host_flags {
    GLPICK_HOST_RESTART = 1,   /* primitive restart is on */
    GLPICK_HOST_CLOCKWISE = 2, /* front faces are clockwise on screen */
    GLPICK_HOST_BLENDED = 4    /* translucent: GLPICK_PASS_BLENDED looks through it */
};

/* A program's GLSL, for a host that detaches its shaders after linking. With no `vertex`, as for a
 * program binary, draws give only their object and position. */
typedef struct glpick_host_sources {
    uint32_t struct_size;
    uint32_t reserved;
    const char *vertex;
    const char *tess_control;
    const char *tess_evaluation;
    const char *fragment; /* needed if it discards or writes depth */
    const char *geometry;
} glpick_host_sources;

/* One draw of a multi-draw. It never grows. */
typedef struct glpick_host_range {
    uint32_t first;
    uint32_t count;
    int32_t base_vertex;
} glpick_host_range;

/* One draw call. Only `mode`, `program`, `vertex_array` and `count` are needed. */
typedef struct glpick_host_draw {
    uint32_t struct_size;
    uint32_t mode; /* GL_TRIANGLES, or any other of the core profile's */
    glpick_host_program *program;
    uint32_t vertex_array;
    uint32_t index_type; /* GL_UNSIGNED_SHORT and its kin; 0 draws the vertices in order */
    uint32_t first;      /* in indices, not bytes; or in vertices without them */
    uint32_t count;
    int32_t base_vertex;
    uint32_t instance_count; /* 0 means 1 */
    uint32_t base_instance;  /* not added to a hit's instance */
    uint32_t flags;          /* glpick_host_flags */
    uint32_t restart_index;  /* 0 means the type's highest */
    uint32_t clip_distances; /* bit n enables GL_CLIP_DISTANCEn, up to 7 */
    uint32_t patch_vertices; /* for GL_PATCHES; 0 means 3 */
    uint32_t range_count;
    const glpick_host_range *ranges; /* a multi-draw, in place of first, count and base_vertex */
    /* NULL means the defaults. A point size that the shader sets comes before the style's.
     * GLPICK_POINTS_OCCLUDE is unsupported. */
    const glpick_style *style;
    /* NULL, or a world-space box round all instances as deformed: the least x, y, z, then the
     * greatest. A draw whose box is away from the cursor is skipped. */
    const double *bounds;
    /* NULL, or a function that sets uniforms and binds textures and buffers as for the host's own
     * draw. It runs with the host's program and vertex array bound. Those two are put back
     * afterwards, and nothing else that it sets is undone. During one call on the picker it may run
     * any number of times. It must not call glpick. */
    void (*prepare)(void *context);
    void *prepare_context;
} glpick_host_draw;

/* A set of glpick_host_feature; 0 for a picker without GL. It makes no GL call. */
GLPICK_API uint32_t glpick_host_features(const glpick_picker *picker);

/* Prepares the host's linked `gl_program` for picking. If `sources` is NULL, the GLSL is read from
 * its attached shaders. Its uniforms and block bindings are read at each pick, so it must outlive
 * the result. If it is linked again, its new shaders must be attached at the next pick. A recording
 * also uses these sources. */
GLPICK_API glpick_status glpick_host_program_create(glpick_picker *picker, uint32_t gl_program,
                                                    const glpick_host_sources *sources,
                                                    glpick_host_program **program);
/* Optional: a program also dies with its picker. Requests in flight do not need it. Takes NULL. */
GLPICK_API void glpick_host_program_destroy(glpick_host_program *program);

/* As glpick_pick. `view` must be what the shaders draw with. All draws have one `struct_size`,
 * which is also the list's stride. */
GLPICK_API glpick_status glpick_host_pick(glpick_picker *picker, const glpick_view *view,
                                          const glpick_query *query, const glpick_host_draw *draws,
                                          size_t draw_count, glpick_hit *hit);
/* As glpick_pick_request: the ticket goes to glpick_pick_poll or glpick_pick_cancel. The hit is
 * for the draws as they are now, and the host may change or delete their buffers at once. */
GLPICK_API glpick_status glpick_host_pick_request(glpick_picker *picker, const glpick_view *view,
                                                  const glpick_query *query,
                                                  const glpick_host_draw *draws, size_t draw_count,
                                                  uint64_t *ticket);

/* Selects from the scene's meshes as glpick_select does. The host draws' elements of the same kind
 * come back in a separate sorted list, to which `op` does not apply. The picker keeps that list
 * until the next such call. In a multi-draw, a face's `other` and a group's `number` give the
 * range. */
GLPICK_API glpick_status glpick_host_select(glpick_picker *picker, const glpick_view *view,
                                            const glpick_region *region,
                                            const glpick_host_draw *draws, size_t draw_count,
                                            glpick_set_op op, glpick_selection *selection,
                                            const glpick_element **elements, size_t *element_count);

#ifdef __cplusplus
}
#endif
#endif
