#include "host/program.h"

static const struct {
    GLenum type;
    const char *name;
} STAGES[GP_STAGES] = {{GL_VERTEX_SHADER, "vertex"},
                       {GL_TESS_CONTROL_SHADER, "tessellation control"},
                       {GL_TESS_EVALUATION_SHADER, "tessellation evaluation"},
                       {GL_GEOMETRY_SHADER, "geometry"},
                       {GL_FRAGMENT_SHADER, "fragment"}};

enum { LOG_SIZE = 700, MOST_SHADERS = 16 };

static glpick_status attach(const gp_gl *gl, GLuint program, int stage, const gp_text *text,
                            glpick_error *error) {
    if (text->failed)
        return GP_FAIL_MEMORY(error);
    if (!text->length)
        return GLPICK_OK;
    const GLuint shader = gl->call.CreateShader(STAGES[stage].type);
    gl->call.ShaderSource(shader, 1, &(const char *){text->data}, NULL);
    gl->call.CompileShader(shader);
    GLint compiled = 0;
    char log[LOG_SIZE] = "";
    gl->call.GetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    gl->call.GetShaderInfoLog(shader, sizeof log, NULL, log);
    gl->call.AttachShader(program, shader);
    gl->call.DeleteShader(shader);
    return compiled ? GLPICK_OK
                    : GP_FAIL(error, GLPICK_ERROR_GL,
                              "the %s shader for picking a host draw did not compile: %s",
                              STAGES[stage].name, log);
}

static glpick_status attach_stages(const glpick_host_program *program, const gp_variant *variant) {
    glpick_picker *picker = program->host->picker;
    gp_text stages[GP_STAGES];
    for (int stage = 0; stage < GP_STAGES; stage++)
        stages[stage] = (gp_text){.allocator = picker->allocator};
    gp_write_stages(&picker->pass->gl, program->sources, variant->key, stages);
    glpick_status status = GLPICK_OK;
    for (int stage = 0; stage < GP_STAGES; stage++) {
        if (status == GLPICK_OK)
            status =
                attach(&picker->pass->gl, variant->name, stage, &stages[stage], &picker->error);
        gp_text_free(&stages[stage]);
    }
    return status;
}

static glpick_status link_variant(const glpick_host_program *program, gp_variant *variant) {
    static const char *const CAPTURED[GP_RECORD_WORDS] = {"glpick_id", "glpick_corner0",
                                                          "glpick_corner1", "glpick_corner2"};
    glpick_picker *picker = program->host->picker;
    const gp_gl *gl = &picker->pass->gl;
    const GLuint name = variant->name;
    GP_TRY(attach_stages(program, variant));
    if (!gp_bind_attributes(gl, picker->allocator, program->name, name))
        return GP_FAIL_MEMORY(&picker->error);
    if (variant->key.capture)
        gl->call.TransformFeedbackVaryings(name, GP_RECORD_WORDS, CAPTURED, GL_INTERLEAVED_ATTRIBS);
    gl->call.LinkProgram(name);
    GLint linked = 0;
    char log[LOG_SIZE] = "";
    gl->call.GetProgramiv(name, GL_LINK_STATUS, &linked);
    gl->call.GetProgramInfoLog(name, sizeof log, NULL, log);
    if (!linked)
        return GP_FAIL(&picker->error, GLPICK_ERROR_GL,
                       "the shaders for picking a host draw did not link: %s", log);
    variant->call = gl->call.GetUniformLocation(name, "glpick_call");
    variant->perspective = gl->call.GetUniformLocation(name, "glpick_perspective");
    variant->window = gl->call.GetUniformLocation(name, "glpick_window");
    variant->range = gl->call.GetUniformLocation(name, "glpick_range");
    variant->point_size = gl->call.GetUniformLocation(name, "glpick_point_size");
    return gp_match_uniforms(gl, picker->allocator, program->name, name, &variant->uniforms)
               ? GLPICK_OK
               : GP_FAIL_MEMORY(&picker->error);
}

static void free_variant(const glpick_picker *picker, gp_variant *variant, bool has_context) {
    if (has_context)
        picker->pass->gl.call.DeleteProgram(variant->name);
    GP_RELEASE(picker->allocator, variant->uniforms);
}

glpick_status gp_program_variant(glpick_host_program *program, gp_variant_key key,
                                 const gp_variant **variant) {
    glpick_picker *picker = program->host->picker;
    for (size_t i = 0; i < program->variants.count; i++) {
        *variant = &program->variants.items[i];
        if (memcmp(&(*variant)->key, &key, sizeof key) == 0)
            return GLPICK_OK;
    }
    if (!GP_RESERVE(picker->allocator, program->variants, program->variants.count + 1))
        return GP_FAIL_MEMORY(&picker->error);
    gp_variant *made = &program->variants.items[program->variants.count];
    *made = (gp_variant){.key = key, .name = picker->pass->gl.call.CreateProgram()};
    const glpick_status status = link_variant(program, made);
    if (status < 0)
        free_variant(picker, made, true);
    else
        program->variants.count++;
    *variant = made;
    return status;
}

static glpick_status read_shader(glpick_host_program *program, GLuint shader) {
    glpick_picker *picker = program->host->picker;
    const gp_gl_functions *call = &picker->pass->gl.call;
    GLint type = 0, size = 0;
    call->GetShaderiv(shader, GL_SHADER_TYPE, &type);
    call->GetShaderiv(shader, GL_SHADER_SOURCE_LENGTH, &size);
    for (int stage = 0; stage < GP_STAGES && size > 0; stage++) {
        if (STAGES[stage].type != (GLenum)type)
            continue;
        if (program->sources[stage])
            return GP_FAIL(&picker->error, GLPICK_ERROR_UNSUPPORTED,
                           "program %u has several %s shaders: pass them as one source",
                           program->name, STAGES[stage].name);
        program->sources[stage] = gp_allocate_zeroed(picker->allocator, (size_t)size + 1, 1);
        if (!program->sources[stage])
            return GP_FAIL_MEMORY(&picker->error);
        call->GetShaderSource(shader, size + 1, NULL, program->sources[stage]);
    }
    return GLPICK_OK;
}

static glpick_status take_sources(glpick_host_program *program, const glpick_host_sources *given) {
    glpick_picker *picker = program->host->picker;
    if (!given) {
        GLuint shaders[MOST_SHADERS];
        GLsizei count = 0;
        picker->pass->gl.call.GetAttachedShaders(program->name, MOST_SHADERS, &count, shaders);
        for (GLsizei i = 0; i < count; i++)
            GP_TRY(read_shader(program, shaders[i]));
        return GLPICK_OK;
    }
    glpick_host_sources read;
    GP_TRY(GP_STRUCT_READ(glpick_host_sources, &read, given, &picker->error));
    const char *const texts[GP_STAGES] = {read.vertex, read.tess_control, read.tess_evaluation,
                                          NULL, read.fragment};
    for (int stage = 0; stage < GP_STAGES; stage++) {
        if (!texts[stage])
            continue;
        program->sources[stage] =
            gp_duplicate(picker->allocator, texts[stage], strlen(texts[stage]) + 1, 1);
        if (!program->sources[stage])
            return GP_FAIL_MEMORY(&picker->error);
    }
    return GLPICK_OK;
}

static glpick_status check_sources(const glpick_host_program *program) {
    glpick_picker *picker = program->host->picker;
    glpick_error *error = &picker->error;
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
    if (sources[GP_EVALUATION] && !(glpick_host_features(picker) & GLPICK_HOST_CAN_PATCHES))
        return GP_FAIL(error, GLPICK_ERROR_UNSUPPORTED, "tessellation needs OpenGL 4.0");
    for (int stage = 0; stage < GP_STAGES; stage++) {
        bool es;
        if (sources[stage] && !gp_gl_has(&picker->pass->gl, GP_GL_DESKTOP) &&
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
    glpick_picker *picker = program->host->picker;
    char **sources = program->sources;
    GP_TRY(take_sources(program, given));
    if (!gp_glsl_mentions(sources[GP_FRAGMENT], "discard")) {
        gp_free(picker->allocator, sources[GP_FRAGMENT]);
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
                                    glpick_host_features(picker) & GLPICK_HOST_CAN_NARROW},
        &variant);
}

glpick_status glpick_host_program_create(glpick_picker *picker, uint32_t gl_program,
                                         const glpick_host_sources *sources,
                                         glpick_host_program **program) {
    gp_host *host;
    GP_TRY(gp_host_of(picker, &host));
    if (!program)
        return GP_FAIL_ARGUMENT(&picker->error, "the place for the program is NULL");
    GLint linked = 0;
    if (picker->pass->gl.call.IsProgram(gl_program))
        picker->pass->gl.call.GetProgramiv(gl_program, GL_LINK_STATUS, &linked);
    if (!linked)
        return GP_FAIL_ARGUMENT(&picker->error, "%u is not a linked program of this context",
                                gl_program);
    glpick_host_program *made = gp_allocate(picker->allocator, 1, sizeof *made);
    if (!made)
        return GP_FAIL_MEMORY(&picker->error);
    *made = (glpick_host_program){.host = host, .next = host->programs, .name = gl_program};
    host->programs = made;
    const glpick_status status = fill(made, sources);
    if (status < 0)
        gp_program_free(made, true);
    else
        *program = made;
    return status;
}

void gp_program_free(glpick_host_program *program, bool has_context) {
    const glpick_picker *picker = program->host->picker;
    glpick_host_program **link = &program->host->programs;
    while (*link != program)
        link = &(*link)->next;
    *link = program->next;
    for (size_t i = 0; i < program->variants.count; i++)
        free_variant(picker, &program->variants.items[i], has_context);
    for (int stage = 0; stage < GP_STAGES; stage++)
        gp_free(picker->allocator, program->sources[stage]);
    GP_RELEASE(picker->allocator, program->variants);
    gp_free(picker->allocator, program);
}

void glpick_host_program_destroy(glpick_host_program *program) {
    if (program)
        gp_program_free(program, program->host->picker->pass != NULL);
}
