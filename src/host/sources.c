#include "host/sources.h"

#include <string.h>

enum { MOST_SHADERS = 64 };

const char *gp_next_source(const gp_sources *sources, int stage, const char *previous) {
    size_t at = previous ? (size_t)(previous - sources->data) + strlen(previous) + 1 : 0;
    for (; at < sources->length; at += strlen(sources->data + at) + 1)
        if (sources->data[at] == stage + 1)
            return sources->data + at + 1;
    return NULL;
}

void gp_sources_add(gp_sources *sources, int stage, const char *source) {
    if (!source)
        return;
    gp_text_add_bytes(sources, &(char){(char)(stage + 1)}, 1);
    gp_text_add_bytes(sources, source, strlen(source) + 1);
}

bool gp_is_stand_in(const gp_gl_table *gl, GLuint shader) {
    char start[sizeof GP_STAND_IN_MARK] = "";
    gl->GetShaderSource(shader, sizeof start, NULL, start);
    return strcmp(start, GP_STAND_IN_MARK) == 0;
}

/* Keeps a program's shaders of one stage, and of those only the stand-ins if there are any. */
static GLsizei list_stage(const gp_gl *gl, GLuint program, int stage,
                          GLuint shaders[MOST_SHADERS]) {
    GLsizei count = 0, kept = 0;
    bool stand_ins = false;
    if (program)
        gl->call.GetAttachedShaders(program, MOST_SHADERS, &count, shaders);
    for (GLsizei i = 0; i < count; i++) {
        GLint type = 0;
        gl->call.GetShaderiv(shaders[i], GL_SHADER_TYPE, &type);
        if ((GLenum)type != gp_stage_type(stage))
            continue;
        const bool stand_in = gp_is_stand_in(&gl->call, shaders[i]);
        kept = stand_in && !stand_ins ? 0 : kept;
        stand_ins |= stand_in;
        if (stand_in == stand_ins)
            shaders[kept++] = shaders[i];
    }
    return kept;
}

void gp_sources_add_attached(gp_sources *sources, const gp_gl *gl, const GLuint *owners) {
    for (int stage = 0; stage < GP_STAGES; stage++) {
        GLuint shaders[MOST_SHADERS];
        for (GLsizei i = 0, count = list_stage(gl, owners[stage], stage, shaders); i < count; i++) {
            GLint size = 0;
            gl->call.GetShaderiv(shaders[i], GL_SHADER_SOURCE_LENGTH, &size);
            if (size <= 1)
                continue;
            char *source = gp_allocate_zeroed(sources->allocator, (size_t)size + 1, 1);
            if (source)
                gl->call.GetShaderSource(shaders[i], size + 1, NULL, source);
            sources->failed |= !source;
            gp_sources_add(sources, stage, source);
            gp_free(sources->allocator, source);
        }
    }
}

typedef struct study {
    const gp_gl *gl;
    const gp_sources *sources;
    bool out_of_memory;
} study;

static bool mentions(const study *work, int stage, const char *word) {
    const char *source = NULL;
    while ((source = gp_next_source(work->sources, stage, source)) != NULL)
        if (gp_glsl_mentions(source, word))
            return true;
    return false;
}

/* Whether each of a stage's shaders still compiles after some renaming. */
static bool compiles(study *work, int stage, const gp_rename *renames, size_t count) {
    const gp_gl_table *call = &work->gl->call;
    const char *source = NULL;
    GLint compiled = GL_TRUE;
    while (compiled && (source = gp_next_source(work->sources, stage, source)) != NULL) {
        gp_text edited = {.allocator = work->sources->allocator};
        gp_glsl_copy_version(&edited, source);
        gp_glsl_copy(&edited, source, renames, count, NULL);
        const GLuint shader = call->CreateShader(gp_stage_type(stage));
        call->ShaderSource(shader, 1, &(const char *){gp_text_string(&edited)}, NULL);
        call->CompileShader(shader);
        call->GetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
        call->DeleteShader(shader);
        work->out_of_memory |= edited.failed;
        gp_text_free(&edited);
    }
    return compiled;
}

/* Shaders often have a word only in a part that the preprocessor drops. The driver is the judge of
 * that: the word is in use if the shader stops compiling once it is turned into nonsense. */
static bool uses(study *work, int stage, const char *word) {
    return mentions(work, stage, word) &&
           !compiles(work, stage, &(gp_rename){word, "glpick_no glpick_such glpick_word", false},
                     1);
}

static GLint resource_count(const gp_gl *gl, GLuint program, GLenum kind) {
    GLint count = 0;
    if (program && gp_gl_has(gl, GP_GL_STORAGE_BLOCKS))
        gl->call.GetProgramInterfaceiv(program, kind, GL_ACTIVE_RESOURCES, &count);
    return count;
}

static bool has_images(const gp_gl *gl, GLuint program) {
    bool found = false;
    for (GLint i = program ? gp_program_integer(&gl->call, program, GL_ACTIVE_UNIFORMS) : 0;
         i-- > 0;) {
        GLint size;
        GLenum type = 0;
        char name[1];
        gl->call.GetActiveUniform(program, (GLuint)i, sizeof name, NULL, &size, &type, name);
        found |= type >= GL_IMAGE_1D && type <= GL_UNSIGNED_INT_IMAGE_2D_MULTISAMPLE_ARRAY;
    }
    return found;
}

/* A store to a block that has been made readonly does not compile. Mesa lets it through as an
 * output argument, so a shader that has any of those may write. */
static bool may_store(study *work, int stage) {
    static const gp_rename READ_ONLY[] = {{"readonly", "", false},
                                          {"buffer", "readonly buffer", false}};
    static const char *const WITH_OUTPUTS[] = {
        "inout", "modf", "frexp", "uaddCarry", "usubBorrow", "umulExtended", "imulExtended"};
    bool writable = false, outputs = false;
    for (const char *source = NULL;
         (source = gp_next_source(work->sources, stage, source)) != NULL;) {
        writable |= gp_glsl_mentions_without(source, "buffer", "readonly");
        outputs |= gp_glsl_mentions_in_parentheses(source, "out");
    }
    for (size_t i = 0; writable && i < GP_COUNT_OF(WITH_OUTPUTS); i++)
        outputs |= mentions(work, stage, WITH_OUTPUTS[i]);
    return writable && (outputs || !compiles(work, stage, READ_ONLY, GP_COUNT_OF(READ_ONLY)));
}

/* A stage that has no source may write whatever its program has. */
static void find_writes(study *work, int stage, GLuint owner, gp_shader_traits *traits) {
    const bool unknown = !traits->has[stage] && (stage == GP_VERTEX || stage == GP_FRAGMENT);
    const bool has_blocks = resource_count(work->gl, owner, GL_SHADER_STORAGE_BLOCK) > 0;
    const bool has_counters = resource_count(work->gl, owner, GL_ATOMIC_COUNTER_BUFFER) > 0;
    traits->writes_buffers[stage == GP_FRAGMENT] |=
        (has_blocks || has_counters) &&
        (unknown || uses(work, stage, "atomic*") || (has_blocks && may_store(work, stage)));
    traits->writes_images[stage == GP_FRAGMENT] |=
        unknown ? has_images(work->gl, owner)
                : uses(work, stage, "imageStore") || uses(work, stage, "imageAtomic*");
}

static void study_geometry(const study *work, GLuint owner, gp_shader_traits *traits) {
    const gp_gl_table *call = &work->gl->call;
    const GLint input = gp_program_integer(call, owner, GL_GEOMETRY_INPUT_TYPE),
                output = gp_program_integer(call, owner, GL_GEOMETRY_OUTPUT_TYPE);
    traits->dimension = output == GL_POINTS       ? GLPICK_DIMENSION_POINT
                        : output == GL_LINE_STRIP ? GLPICK_DIMENSION_LINE
                                                  : GLPICK_DIMENSION_FACE;
    traits->one_to_one =
        input == (traits->dimension == GLPICK_DIMENSION_LINE ? GL_LINES : GL_TRIANGLES) &&
        gp_program_integer(call, owner, GL_GEOMETRY_VERTICES_OUT) == (GLint)traits->dimension + 1 &&
        traits->dimension != GLPICK_DIMENSION_POINT;
}

static void study_last_stage(study *work, const GLuint *owners, gp_shader_traits *traits) {
    const int last = traits->last_stage;
    const char *source = gp_next_source(work->sources, last, NULL);
    if (last == GP_GEOMETRY)
        study_geometry(work, owners[last], traits);
    else if (last == GP_EVALUATION)
        traits->dimension = uses(work, last, "point_mode") ? GLPICK_DIMENSION_POINT
                            : uses(work, last, "isolines") ? GLPICK_DIMENSION_LINE
                                                           : GLPICK_DIMENSION_FACE;
    bool declared;
    const int clip_size = gp_glsl_array_size(source, "gl_ClipDistance", &declared);
    traits->most_clip_distances = declared ? clip_size : GLPICK_MAX_CLIP_PLANES;
    traits->sets_point_size = uses(work, last, "gl_PointSize");
    traits->sets_clip_distances = uses(work, last, "gl_ClipDistance");
    traits->sets_clip_vertex = uses(work, last, "gl_ClipVertex");
    traits->lays_out_feedback = uses(work, last, "xfb_*");
    traits->has_barrier = uses(work, GP_CONTROL, "barrier");
    traits->chooses_viewport = uses(work, last, "gl_ViewportIndex");
    if (uses(work, last, "gl_CullDistance")) {
        const int size = gp_glsl_array_size(source, "gl_CullDistance", &declared);
        traits->cull_distances = size ? size : -1;
    }
}

static void study_fragment(study *work, gp_shader_traits *traits) {
    traits->counts_rows_down = uses(work, GP_FRAGMENT, "origin_upper_left");
    traits->discards = uses(work, GP_FRAGMENT, "discard") || uses(work, GP_FRAGMENT, "demote");
    traits->writes_depth = uses(work, GP_FRAGMENT, "gl_FragDepth*") &&
                           !uses(work, GP_FRAGMENT, "early_fragment_tests");
    traits->logarithmic_depth = traits->writes_depth && (mentions(work, GP_FRAGMENT, "log") ||
                                                         mentions(work, GP_FRAGMENT, "log2"));
}

/* What a second program would not read as the first does, and what we cannot follow. */
static bool is_usable(study *work, int stage) {
    static const char *const OBSTACLES[] = {"packed", "bindless_sampler", "bindless_image",
                                            "EmitStreamVertex"};
    const char *source = gp_next_source(work->sources, stage, NULL);
    bool es, usable = !source || gp_gl_has(work->gl, GP_GL_DESKTOP) ||
                      gp_glsl_version(source, &es) >= 300;
    for (size_t i = 0; usable && i < GP_COUNT_OF(OBSTACLES); i++)
        usable = !uses(work, stage, OBSTACLES[i]);
    return usable;
}

bool gp_find_traits(const gp_gl *gl, const gp_sources *sources, const GLuint *owners, bool complete,
                    gp_shader_traits *traits) {
    study work = {gl, sources, false};
    *traits = (gp_shader_traits){.usable = true};
    for (int stage = 0; stage < GP_STAGES; stage++) {
        traits->has[stage] = gp_next_source(sources, stage, NULL) != NULL;
        find_writes(&work, stage, owners[stage], traits);
        if (stage == GP_FRAGMENT)
            continue;
        traits->last_stage = traits->has[stage] ? stage : traits->last_stage;
        /* In a pipeline, a program that is new at a stage has that stage. */
        traits->usable &= traits->has[stage]
                              ? is_usable(&work, stage)
                              : stage != GP_VERTEX && !gp_is_new_owner(owners, stage);
    }
    if (traits->has[traits->last_stage])
        study_last_stage(&work, owners, traits);
    if (traits->has[GP_FRAGMENT])
        study_fragment(&work, traits);
    else
        traits->discards = !complete;
    return !work.out_of_memory;
}
