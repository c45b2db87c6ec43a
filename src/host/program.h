/* A host's program or pipeline, and the programs that we link from it when a draw needs them. */
#ifndef GP_HOST_PROGRAM_H
#define GP_HOST_PROGRAM_H

#include "host/host.h"
#include "host/stages.h"
#include "host/uniforms.h"

/* Our own uniforms. */
enum gp_own_uniform {
    GP_CALL_UNIFORM,
    GP_DRAW_ID_UNIFORM,
    GP_DRAW_ID_ARB_UNIFORM,
    GP_INSTANCE_UNIFORM,
    GP_LENS_UNIFORM,
    GP_WINDOW_UNIFORM,
    GP_FAR_UNIFORM,
    GP_POINT_SIZE_UNIFORM,
    GP_MASK_UNIFORM,
    GP_DEPTHS_UNIFORM,
    GP_KEYS_UNIFORM,
    GP_OWN_UNIFORMS
};

typedef struct gp_variant {
    struct gp_variant *next;
    gp_variant_key key;
    GLuint name; /* 0 if the driver refused it */
    gp_uniforms uniforms;
    GLint locations[GP_OWN_UNIFORMS];
} gp_variant;

struct glpick_host_program {
    gp_host *host;
    glpick_host_program *next;
    GLuint owners[GP_STAGES]; /* all 0 for the fixed functions */
    bool handed_out;          /* the host has this pointer */
    uint64_t checked;         /* the host's `epoch` when it was last compared with GL's */
    uint64_t interface;       /* a hash of its attributes and its numbers of uniforms */
    gp_sources attached, sources;
    gp_shader_traits traits;
    gp_variant *variants;
};

/* Finds or makes the one for the programs that are in use. */
glpick_status gp_program_in_use(gp_host *host, const GLuint *owners, glpick_host_program **program);
/* Notices if it has been linked again. It asks GL once in each of the host's epochs. */
glpick_status gp_program_refresh(glpick_host_program *program);
/* `*variant` is NULL if the driver refuses it. It lasts until the program is refreshed. */
glpick_status gp_program_variant(glpick_host_program *program, gp_variant_key key,
                                 const gp_variant **variant);
/* As glpick_host_program_create. */
glpick_status gp_program_create(gp_host *host, uint32_t gl_program,
                                const glpick_host_sources *sources, glpick_host_program **program);

#endif
