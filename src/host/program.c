#include "host/program.h"

#include "base/shaders.h"

/* The multiplier of the 64-bit FNV hash. */
#define HASH_PRIME 0x100000001b3u

static glpick_status link_variant(const glpick_host_program *program, gp_variant *variant,
                                  glpick_error *error) {
    static const char *const CAPTURED[GP_CAPTURED_WORDS] = {"glpick_id", "glpick_corner0",
                                                            "glpick_corner1", "glpick_corner2"};
    static const char *const OWN[GP_OWN_UNIFORMS] = {
        "glpick_call", "glpick_DrawID", "glpick_DrawIDARB", "glpick_instance",
        "glpick_lens", "glpick_window", "glpick_far",       "glpick_point_size",
        "glpick_mask", "glpick_depths", "glpick_keys"};
    const gp_allocator *allocator = program->host->allocator;
    const gp_gl *gl = gp_host_gl(program->host);
    const GLuint name = variant->name, *owners = program->owners;
    const bool masks = variant->key.kind == GP_MASKS;
    const int stages = masks ? GP_STAGES : GP_FRAGMENT;
    GP_TRY(gp_attach_stages(gl, name, &program->sources, &program->traits, variant->key, error));
    if (owners[GP_VERTEX] && !gp_bind_attributes(gl, allocator, owners[GP_VERTEX], name))
        return GP_FAIL_MEMORY(error);
    if (variant->key.kind == GP_CAPTURES)
        gl->call.TransformFeedbackVaryings(name, GP_CAPTURED_WORDS, CAPTURED,
                                           GL_INTERLEAVED_ATTRIBS);
    if (masks && gp_gl_has(gl, GP_GL_DESKTOP))
        gl->call.BindFragDataLocation(name, gp_mask_location(gl), "glpick_key");
    GP_TRY(gp_link_shaders(&gl->call, name, "the shaders", error));
    for (int i = 0; i < GP_OWN_UNIFORMS; i++)
        variant->locations[i] = gl->call.GetUniformLocation(name, OWN[i]);
    if (!gp_match_uniforms(gl, allocator, owners, stages, name, &variant->uniforms))
        return GP_FAIL_MEMORY(error);
    bool carries_over = gp_can_copy_uniforms(gl, &variant->uniforms);
    for (int stage = 0; carries_over && stage < stages; stage++)
        carries_over = gp_same_subroutines(gl, owners[stage], name, stage);
    return carries_over ? GLPICK_OK
                        : GP_FAIL(error, GLPICK_ERROR_UNSUPPORTED,
                                  "the program has uniforms that cannot be carried over");
}

static void free_variant(const gp_host *host, gp_variant *variant) {
    if (host->id_pass)
        gp_host_gl(host)->call.DeleteProgram(variant->name);
    GP_RELEASE(host->allocator, variant->uniforms);
    variant->name = 0;
}

static void free_variants(glpick_host_program *program) {
    while (program->variants) {
        gp_variant *variant = program->variants;
        program->variants = variant->next;
        free_variant(program->host, variant);
        gp_free(program->host->allocator, variant);
    }
}

/* A refusal is remembered. Its reason is dropped, since it would quote our additions. */
static glpick_status add_variant(glpick_host_program *program, gp_variant_key key) {
    gp_host *host = program->host;
    gp_variant *made = gp_allocate(host->allocator, 1, sizeof *made);
    if (!made)
        return GP_FAIL_MEMORY(host->error);
    *made = (gp_variant){program->variants, key, .name = gp_host_gl(host)->call.CreateProgram()};
    const glpick_status status = link_variant(program, made, NULL);
    if (status < 0)
        free_variant(host, made);
    if (status == GLPICK_ERROR_MEMORY) {
        gp_free(host->allocator, made);
        return GP_FAIL_MEMORY(host->error);
    }
    program->variants = made;
    return GLPICK_OK;
}

glpick_status gp_program_variant(glpick_host_program *program, gp_variant_key key,
                                 const gp_variant **variant) {
    const gp_variant *found = program->variants;
    while (found && memcmp(&found->key, &key, sizeof key) != 0)
        found = found->next;
    if (!found) {
        GP_TRY(add_variant(program, key));
        found = program->variants;
    }
    *variant = found->name ? found : NULL;
    return GLPICK_OK;
}

static uint64_t hash_interface(const gp_gl *gl, const GLuint *owners) {
    static const GLenum FACTS[] = {GL_LINK_STATUS, GL_ACTIVE_UNIFORMS, GL_ACTIVE_UNIFORM_MAX_LENGTH,
                                   GL_ACTIVE_UNIFORM_BLOCKS};
    const gp_gl_table *call = &gl->call;
    const GLuint first = owners[GP_VERTEX];
    uint64_t hash = 1;
    for (int stage = 0; stage < GP_STAGES; stage++)
        for (size_t i = 0; i < GP_COUNT_OF(FACTS) && gp_is_new_owner(owners, stage); i++)
            hash =
                (hash ^ (uint32_t)gp_program_integer(call, owners[stage], FACTS[i])) * HASH_PRIME;
    for (GLint i = first ? gp_program_integer(call, first, GL_ACTIVE_ATTRIBUTES) : 0; i-- > 0;) {
        char name[256] = "";
        GLint size;
        GLenum type;
        call->GetActiveAttrib(first, (GLuint)i, sizeof name, NULL, &size, &type, name);
        hash = (hash ^ (uint32_t)call->GetAttribLocation(first, name)) * HASH_PRIME;
    }
    return hash;
}

/* Takes over `sources`. */
static glpick_status take_sources(glpick_host_program *program, gp_sources sources, bool given) {
    gp_host *host = program->host;
    free_variants(program);
    gp_text_free(&program->sources);
    program->sources = sources;
    if (!sources.failed &&
        gp_find_traits(gp_host_gl(host), &sources, program->owners, given, &program->traits))
        return GLPICK_OK;
    /* The next refresh starts again. */
    program->interface = program->checked = 0;
    return GP_FAIL_MEMORY(host->error);
}

/* GL does not say when a program was linked. So it counts as new if its interface has changed, or
 * if it has other shaders attached. Detaching them all changes nothing, but stand-ins go only when
 * a binary is loaded. */
glpick_status gp_program_refresh(glpick_host_program *program) {
    gp_host *host = program->host;
    if (program->checked == host->epoch)
        return GLPICK_OK;
    gp_sources attached = {.allocator = host->allocator}, copy = attached;
    gp_sources_add_attached(&attached, gp_host_gl(host), program->owners);
    if (attached.failed) {
        gp_text_free(&attached);
        return GP_FAIL_MEMORY(host->error);
    }
    const uint64_t interface = hash_interface(gp_host_gl(host), program->owners);
    const bool had_stand_ins = strstr(gp_text_string(&program->attached), GP_STAND_IN_MARK) != NULL;
    const bool same = interface == program->interface &&
                      ((!attached.length && !had_stand_ins) ||
                       (attached.length == program->attached.length &&
                        memcmp(gp_text_string(&attached), gp_text_string(&program->attached),
                               attached.length) == 0));
    gp_text_free(&program->attached);
    program->attached = attached;
    program->interface = interface;
    program->checked = host->epoch;
    if (same)
        return GLPICK_OK;
    gp_text_add_bytes(&copy, gp_text_string(&attached), attached.length);
    return take_sources(program, copy, false);
}

static glpick_host_program *add_program(gp_host *host, const GLuint *owners) {
    glpick_host_program *made = gp_allocate(host->allocator, 1, sizeof *made);
    if (!made)
        return NULL;
    *made = (glpick_host_program){.host = host, .next = host->programs};
    memcpy(made->owners, owners, sizeof made->owners);
    return host->programs = made;
}

static void forget_deleted_programs(gp_host *host) {
    for (glpick_host_program *program = host->programs, *next; program; program = next) {
        next = program->next;
        for (int stage = 0; stage < GP_STAGES && !program->handed_out; stage++)
            if (gp_is_new_owner(program->owners, stage) &&
                !gp_host_gl(host)->call.IsProgram(program->owners[stage])) {
                glpick_host_program_destroy(program);
                break;
            }
    }
}

glpick_status gp_program_in_use(gp_host *host, const GLuint *owners,
                                glpick_host_program **program) {
    *program = host->programs;
    while (*program && memcmp((*program)->owners, owners, sizeof(*program)->owners) != 0)
        *program = (*program)->next;
    if (!*program) {
        forget_deleted_programs(host);
        *program = add_program(host, owners);
    }
    return *program ? gp_program_refresh(*program) : GP_FAIL_MEMORY(host->error);
}

static glpick_status take_given_sources(glpick_host_program *program,
                                        const glpick_host_sources *given) {
    glpick_error *error = program->host->error;
    glpick_host_sources read;
    GP_TRY(GP_STRUCT_READ(glpick_host_sources, &read, given, error));
    if (read.tess_control && !read.tess_evaluation)
        return GP_FAIL_ARGUMENT(error, "a tessellation control shader needs an evaluation shader");
    if (read.tess_evaluation && !(gp_host_features(program->host) & GLPICK_HOST_CAN_PATCHES))
        return GP_FAIL(error, GLPICK_ERROR_UNSUPPORTED, "tessellation needs OpenGL 4.0");
    const char *const texts[GP_STAGES] = {read.vertex, read.tess_control, read.tess_evaluation,
                                          read.geometry, read.fragment};
    gp_sources sources = {.allocator = program->host->allocator};
    for (int stage = 0; stage < GP_STAGES; stage++)
        gp_sources_add(&sources, stage, texts[stage]);
    return take_sources(program, sources, read.vertex != NULL);
}

/* Text that was given may be mistyped. It is compiled as it is, so that the message is about it. */
static glpick_status check_given_sources(const glpick_host_program *program) {
    const gp_gl_table *call = &gp_host_gl(program->host)->call;
    const GLuint scratch = call->CreateProgram();
    glpick_status status = GLPICK_OK;
    for (int stage = 0; status == GLPICK_OK && stage < GP_FRAGMENT; stage++) {
        const char *source = gp_next_source(&program->sources, stage, NULL);
        if (source)
            status = gp_attach_shader(call, scratch, gp_stage_type(stage), &source, 1,
                                      "a source that was given", program->host->error);
    }
    call->DeleteProgram(scratch);
    return status;
}

/* Links the likeliest variant at once, so that the first pick is quick. */
static glpick_status fill(glpick_host_program *program, const glpick_host_sources *given) {
    gp_host *host = program->host;
    const gp_shader_traits *traits = &program->traits;
    host->epoch++;
    GP_TRY(gp_program_refresh(program));
    if (given)
        GP_TRY(take_given_sources(program, given));
    else if (!traits->has[GP_VERTEX])
        return GP_FAIL_ARGUMENT(host->error,
                                "program %u has no vertex shader source: keep its shaders "
                                "attached until now, or pass their sources",
                                program->owners[GP_VERTEX]);
    if (!traits->usable)
        return GLPICK_OK;
    const bool plain = traits->last_stage == GP_VERTEX;
    const gp_variant *variant;
    GP_TRY(gp_program_variant(
        program,
        (gp_variant_key){.dimension = (uint8_t)(plain ? GLPICK_DIMENSION_FACE : traits->dimension),
                         .corners = plain && gp_host_features(host) & GLPICK_HOST_CAN_NARROW},
        &variant));
    return given && !variant ? check_given_sources(program) : GLPICK_OK;
}

glpick_status gp_program_create(gp_host *host, uint32_t gl_program,
                                const glpick_host_sources *sources, glpick_host_program **program) {
    const gp_gl_table *call = &gp_host_gl(host)->call;
    if (!program)
        return GP_FAIL_ARGUMENT(host->error, "the place for the program is NULL");
    if (!call->IsProgram(gl_program) || !gp_program_integer(call, gl_program, GL_LINK_STATUS))
        return GP_FAIL_ARGUMENT(host->error, "%u is not a linked program of this context",
                                gl_program);
    const GLuint owners[GP_STAGES] = {gl_program, gl_program, gl_program, gl_program, gl_program};
    glpick_host_program *made = add_program(host, owners);
    if (!made)
        return GP_FAIL_MEMORY(host->error);
    made->handed_out = true;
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
    glpick_host_program **link = &program->host->programs;
    while (*link != program)
        link = &(*link)->next;
    *link = program->next;
    free_variants(program);
    gp_text_free(&program->attached);
    gp_text_free(&program->sources);
    gp_free(program->host->allocator, program);
}
