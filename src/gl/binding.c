#include "gl/binding.h"

#include "base/error.h"

GLenum gp_stage_type(int stage) {
    static const GLenum TYPES[GP_STAGES] = {GL_VERTEX_SHADER, GL_TESS_CONTROL_SHADER,
                                            GL_TESS_EVALUATION_SHADER, GL_GEOMETRY_SHADER,
                                            GL_FRAGMENT_SHADER};
    return TYPES[stage];
}

static bool has_stage(const gp_gl *gl, int stage) {
    if (stage == GP_VERTEX || stage == GP_FRAGMENT)
        return true;
    return gp_gl_has(gl, GP_GL_ES) ? gl->version >= 32
                                   : stage == GP_GEOMETRY || gp_gl_has(gl, GP_GL_PATCHES);
}

/* Mesa takes the question about locations for an error if the program lacks the stage. */
GLint gp_subroutine_uniforms(const gp_gl *gl, GLuint program, int stage) {
    GLint count = 0;
    if (program && gp_gl_has(gl, GP_GL_SUBROUTINES) && has_stage(gl, stage))
        gl->call.GetProgramStageiv(program, gp_stage_type(stage), GL_ACTIVE_SUBROUTINE_UNIFORMS,
                                   &count);
    if (count)
        gl->call.GetProgramStageiv(program, gp_stage_type(stage),
                                   GL_ACTIVE_SUBROUTINE_UNIFORM_LOCATIONS, &count);
    return count;
}

glpick_status gp_binding_save(const gp_gl *gl, gp_program_binding *binding, glpick_error *error) {
    const GLint program = gp_gl_integer(gl, GL_CURRENT_PROGRAM);
    const GLint pipeline = !program && gp_gl_has(gl, GP_GL_PIPELINES)
                               ? gp_gl_integer(gl, GL_PROGRAM_PIPELINE_BINDING)
                               : 0;
    GLint total = 0;
    if (program && gp_program_integer(&gl->call, (GLuint)program, GL_DELETE_STATUS))
        return GP_FAIL(
            error, GLPICK_ERROR_STATE,
            "the program in use has been deleted, so it could not be put back after a pick");
    binding->program = (GLuint)program;
    for (int stage = 0; stage < GP_STAGES; stage++) {
        GLint owner = program;
        if (pipeline && has_stage(gl, stage))
            gl->call.GetProgramPipelineiv((GLuint)pipeline, gp_stage_type(stage), &owner);
        binding->owners[stage] = (GLuint)owner;
        binding->counts[stage] = gp_subroutine_uniforms(gl, (GLuint)owner, stage);
        if (binding->counts[stage] > GP_MOST_SUBROUTINE_UNIFORMS - total)
            return GP_FAIL(error, GLPICK_ERROR_LIMIT,
                           "the program in use has over %d subroutine uniforms",
                           GP_MOST_SUBROUTINE_UNIFORMS);
        for (GLint i = 0; i < binding->counts[stage]; i++)
            gl->call.GetUniformSubroutineuiv(gp_stage_type(stage), i, &binding->choices[total++]);
    }
    return GLPICK_OK;
}

void gp_choose_subroutines(const gp_gl *gl, const gp_program_binding *binding, int stages) {
    const GLuint *choices = binding->choices;
    for (int stage = 0; stage < stages; choices += binding->counts[stage++])
        if (binding->counts[stage])
            gl->call.UniformSubroutinesuiv(gp_stage_type(stage), binding->counts[stage], choices);
}

void gp_binding_restore(const gp_gl *gl, const gp_program_binding *binding) {
    gl->call.UseProgram(binding->program);
    gp_choose_subroutines(gl, binding, GP_STAGES);
}
