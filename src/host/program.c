#include "host/program.h"

#include "base/shaders.h"

#include <stdio.h>

static const struct {
    GLenum type;
    const char *name;
} STAGES[GP_STAGES] = {{GL_VERTEX_SHADER, "vertex"},
                       {GL_TESS_CONTROL_SHADER, "tessellation control"},
                       {GL_TESS_EVALUATION_SHADER, "tessellation evaluation"},
                       {GL_GEOMETRY_SHADER, "geometry"},
                       {GL_FRAGMENT_SHADER, "fragment"}};

enum { MOST_SHADERS = 16 };

static glpick_status attach(const gp_gl *gl, GLuint program, int stage, const gp_text *text,
                            glpick_error *error) {
    if (text->failed)
        return GP_FAIL_MEMORY(error);
    if (!text->length)
        return GLPICK_OK;
    char name[80];
    (void)snprintf(name, sizeof name, "the %s shader for picking a host draw", STAGES[stage].name);
    return gp_attach_shader(&gl->call, program, STAGES[stage].type, &(const char *){text->data}, 1,
                            name, error);
}

static glpick_status attach_stages(const glpick_host_program *program, const gp_variant *variant) {
    gp_host *host = program->host;
    gp_text stages[GP_STAGES];
    for (int stage = 0; stage < GP_STAGES; stage++)
        stages[stage] = (gp_text){.allocator = host->allocator};
    gp_write_stages(&host->id_pass->gl, program->sources, variant->key, stages);
    glpick_status status = GLPICK_OK;
    for (int stage = 0; stage < GP_STAGES; stage++) {
        if (status == GLPICK_OK)
            status = attach(&host->id_pass->gl, variant->name, stage, &stages[stage], host->error);
        gp_text_free(&stages[stage]);
    }
    return status;
}

static glpick_status link_variant(const glpick_host_program *program, gp_variant *variant) {
    static const char *const CAPTURED[GP_RECORD_WORDS] = {"glpick_id", "glpick_corner0",
                                                          "glpick_corner1", "glpick_corner2"};
    gp_host *host = program->host;
    const gp_gl *gl = &host->id_pass->gl;
    const GLuint name = variant->name;
    GP_TRY(attach_stages(program, variant));
    if (!gp_bind_attributes(gl, host->allocator, program->name, name))
        return GP_FAIL_MEMORY(host->error);
    if (variant->key.capture)
        gl->call.TransformFeedbackVaryings(name, GP_RECORD_WORDS, CAPTURED, GL_INTERLEAVED_ATTRIBS);
    GP_TRY(gp_link_shaders(&gl->call, name, "the shaders for picking a host draw", host->error));
    variant->call = gl->call.GetUniformLocation(name, "glpick_call");
    variant->perspective = gl->call.GetUniformLocation(name, "glpick_perspective");
    variant->window = gl->call.GetUniformLocation(name, "glpick_window");
    variant->range = gl->call.GetUniformLocation(name, "glpick_range");
    variant->point_size = gl->call.GetUniformLocation(name, "glpick_point_size");
    return gp_match_uniforms(gl, host->allocator, program->name, name, &variant->uniforms)
               ? GLPICK_OK
               : GP_FAIL_MEMORY(host->error);
}

static void free_variant(const gp_host *host, gp_variant *variant) {
    if (host->id_pass)
        host->id_pass->gl.call.DeleteProgram(variant->name);
    GP_RELEASE(host->allocator, variant->uniforms);
}

glpick_status gp_program_variant(glpick_host_program *program, gp_variant_key key,
                                 const gp_variant **variant) {
    gp_host *host = program->host;
    for (size_t i = 0; i < program->variants.count; i++) {
        *variant = &program->variants.items[i];
        if (memcmp(&(*variant)->key, &key, sizeof key) == 0)
            return GLPICK_OK;
    }
    if (!GP_RESERVE(host->allocator, program->variants, program->variants.count + 1))
        return GP_FAIL_MEMORY(host->error);
    gp_variant *made = &program->variants.items[program->variants.count];
    *made = (gp_variant){.key = key, .name = host->id_pass->gl.call.CreateProgram()};
    const glpick_status status = link_variant(program, made);
    if (status < 0)
        free_variant(host, made);
    else
        program->variants.count++;
    *variant = made;
    return status;
}

static glpick_status read_shader(glpick_host_program *program, GLuint shader) {
    gp_host *host = program->host;
    const gp_gl_table *call = &host->id_pass->gl.call;
    GLint type = 0, size = 0;
    call->GetShaderiv(shader, GL_SHADER_TYPE, &type);
    call->GetShaderiv(shader, GL_SHADER_SOURCE_LENGTH, &size);
    for (int stage = 0; stage < GP_STAGES && size > 0; stage++) {
        if (STAGES[stage].type != (GLenum)type)
            continue;
        if (program->sources[stage])
            return GP_FAIL(host->error, GLPICK_ERROR_UNSUPPORTED,
                           "program %u has several %s shaders: pass them as one source",
                           program->name, STAGES[stage].name);
        program->sources[stage] = gp_allocate_zeroed(host->allocator, (size_t)size + 1, 1);
        if (!program->sources[stage])
            return GP_FAIL_MEMORY(host->error);
        call->GetShaderSource(shader, size + 1, NULL, program->sources[stage]);
    }
    return GLPICK_OK;
}

static glpick_status take_sources(glpick_host_program *program, const glpick_host_sources *given) {
    gp_host *host = program->host;
    if (!given) {
        GLuint shaders[MOST_SHADERS];
        GLsizei count = 0;
        host->id_pass->gl.call.GetAttachedShaders(program->name, MOST_SHADERS, &count, shaders);
        for (GLsizei i = 0; i < count; i++)
            GP_TRY(read_shader(program, shaders[i]));
        return GLPICK_OK;
    }
    glpick_host_sources read;
    GP_TRY(GP_STRUCT_READ(glpick_host_sources, &read, given, host->error));
    const char *const texts[GP_STAGES] = {read.vertex, read.tess_control, read.tess_evaluation,
                                          NULL, read.fragment};
    for (int stage = 0; stage < GP_STAGES; stage++) {
        if (!texts[stage])
            continue;
        program->sources[stage] =
            gp_duplicate(host->allocator, texts[stage], strlen(texts[stage]) + 1, 1);
        if (!program->sources[stage])
            return GP_FAIL_MEMORY(host->error);
    }
    return GLPICK_OK;
}

static glpick_status check_sources(const glpick_host_program *program) {
    gp_host *host = program->host;
    glpick_error *error = host->error;
    char *const *sources = program->sources;
    if (!sources[GP_VERTEX])
        return GP_FAIL_ARGUMENT(error,
                                "program %u has no vertex shader source: keep its shaders "
                                "attached until now, or pass their sources",
                                program->name);
    if (sources[GP_GEOMETRY])
        return GP_FAIL(error, GLPICK_ERROR_UNSUPPORTED,
                       "program %u has a geometry shader, and picking needs that stage for itself",
                       program->name);
    if (sources[GP_CONTROL] && !sources[GP_EVALUATION])
        return GP_FAIL_ARGUMENT(error, "a tessellation control shader needs an evaluation shader");
    if (sources[GP_EVALUATION] && !(gp_host_features(host) & GLPICK_HOST_CAN_PATCHES))
        return GP_FAIL(error, GLPICK_ERROR_UNSUPPORTED, "tessellation needs OpenGL 4.0");
    for (int stage = 0; stage < GP_STAGES; stage++) {
        bool es;
        if (sources[stage] && !gp_gl_has(&host->id_pass->gl, GP_GL_DESKTOP) &&
            gp_glsl_version(sources[stage], &es) < 300)
            return GP_FAIL(error, GLPICK_ERROR_UNSUPPORTED,
                           "the %s shader must be GLSL ES 3.00 or later", STAGES[stage].name);
        if (gp_glsl_mentions(sources[stage], "subroutine"))
            return GP_FAIL(error, GLPICK_ERROR_UNSUPPORTED,
                           "the %s shader has subroutines, whose choice cannot be carried over",
                           STAGES[stage].name);
    }
    return GLPICK_OK;
}

/* Links the likeliest variant at once, so that a fault shows here and the first pick is quick. */
static glpick_status fill(glpick_host_program *program, const glpick_host_sources *given) {
    gp_host *host = program->host;
    char **sources = program->sources;
    GP_TRY(take_sources(program, given));
    if (!gp_glsl_mentions(sources[GP_FRAGMENT], "discard")) {
        gp_free(host->allocator, sources[GP_FRAGMENT]);
        sources[GP_FRAGMENT] = NULL;
    }
    GP_TRY(check_sources(program));
    program->patch_dimension =
        gp_glsl_mentions(sources[GP_EVALUATION], "point_mode") ? GLPICK_DIMENSION_POINT
        : gp_glsl_mentions(sources[GP_EVALUATION], "isolines") ? GLPICK_DIMENSION_LINE
                                                               : GLPICK_DIMENSION_FACE;
    const gp_variant *variant;
    return gp_program_variant(
        program,
        (gp_variant_key){.dimension = (uint8_t)program->patch_dimension,
                         .corners = !sources[GP_EVALUATION] &&
                                    gp_host_features(host) & GLPICK_HOST_CAN_NARROW},
        &variant);
}

glpick_status gp_program_create(gp_host *host, uint32_t gl_program,
                                const glpick_host_sources *sources, glpick_host_program **program) {
    if (!program)
        return GP_FAIL_ARGUMENT(host->error, "the place for the program is NULL");
    GLint linked = 0;
    if (host->id_pass->gl.call.IsProgram(gl_program))
        host->id_pass->gl.call.GetProgramiv(gl_program, GL_LINK_STATUS, &linked);
    if (!linked)
        return GP_FAIL_ARGUMENT(host->error, "%u is not a linked program of this context",
                                gl_program);
    glpick_host_program *made = gp_allocate(host->allocator, 1, sizeof *made);
    if (!made)
        return GP_FAIL_MEMORY(host->error);
    *made = (glpick_host_program){.host = host, .next = host->programs, .name = gl_program};
    host->programs = made;
    const glpick_status status = fill(made, sources);
    if (status < 0)
        glpick_host_program_destroy(made);
    else
        *program = made;
    return status;
}

void glpick_host_program_destroy(glpick_host_program *program) {
    if (!program)
        return;
    const gp_host *host = program->host;
    glpick_host_program **link = &program->host->programs;
    while (*link != program)
        link = &(*link)->next;
    *link = program->next;
    for (size_t i = 0; i < program->variants.count; i++)
        free_variant(host, &program->variants.items[i]);
    for (int stage = 0; stage < GP_STAGES; stage++)
        gp_free(host->allocator, program->sources[stage]);
    GP_RELEASE(host->allocator, program->variants);
    gp_free(host->allocator, program);
}
