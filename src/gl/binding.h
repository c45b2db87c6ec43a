/* The program in use, with the subroutines that the host has chosen for it. GL forgets that choice
 * whenever a program is put in use, so it is saved and restored with the program. */
#ifndef GP_GL_BINDING_H
#define GP_GL_BINDING_H

#include "gl/context.h"

enum gp_stage { GP_VERTEX, GP_CONTROL, GP_EVALUATION, GP_GEOMETRY, GP_FRAGMENT, GP_STAGES };
enum { GP_MOST_SUBROUTINE_UNIFORMS = 256 };

typedef struct gp_program_binding {
    GLuint program;           /* 0 with a pipeline, or with the fixed functions */
    GLuint owners[GP_STAGES]; /* the program that each stage would come from */
    GLint counts[GP_STAGES];  /* of each stage's subroutine uniforms in `choices` */
    GLuint choices[GP_MOST_SUBROUTINE_UNIFORMS];
} gp_program_binding;

/* Whether a stage has a program, which no earlier stage has. */
static inline bool gp_is_new_owner(const GLuint *owners, int stage) {
    for (int earlier = 0; earlier < stage; earlier++)
        if (owners[earlier] == owners[stage])
            return false;
    return owners[stage] != 0;
}

GLenum gp_stage_type(int stage);
/* How many subroutine uniforms a program has in a stage. */
GLint gp_subroutine_uniforms(const gp_gl *gl, GLuint program, int stage);

glpick_status gp_binding_save(const gp_gl *gl, gp_program_binding *binding, glpick_error *error);
void gp_binding_restore(const gp_gl *gl, const gp_program_binding *binding);
/* Makes the saved choices for the first stages of the program that is in use now. */
void gp_choose_subroutines(const gp_gl *gl, const gp_program_binding *binding, int stages);

#endif
