/* A host's program, and the ones that we link from it when a draw first needs them. */
#ifndef GP_HOST_PROGRAM_H
#define GP_HOST_PROGRAM_H

#include "host/host.h"
#include "host/stages.h"
#include "host/uniforms.h"

typedef struct gp_variant {
    gp_variant_key key;
    GLuint name;
    gp_uniforms uniforms;
    GLint call, perspective, window, range, point_size; /* the locations of our own */
} gp_variant;

struct glpick_host_program {
    gp_host *host;
    glpick_host_program *next;
    GLuint name;
    char *sources[GP_STAGES];         /* the fragment shader only if it can discard */
    glpick_dimension patch_dimension; /* of what tessellation makes */
    GP_ARRAY(gp_variant) variants;
};

/* The result is valid until the program's next one is made. */
glpick_status gp_program_variant(glpick_host_program *program, gp_variant_key key,
                                 const gp_variant **variant);
/* As glpick_host_program_create. */
glpick_status gp_program_create(gp_host *host, uint32_t gl_program,
                                const glpick_host_sources *sources, glpick_host_program **program);

#endif
