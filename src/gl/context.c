#include "gl/context.h"

#include "base/error.h"

#include <string.h>

static const struct {
    unsigned feature;
    int desktop_version, es_version; /* from which it is core; 0 for never */
    const char *extension;
} FEATURES[] = {
    {GP_GL_CLIP_CONTROL, 45, 0, "GL_ARB_clip_control"},
    {GP_GL_CLIP_CONTROL, 0, 0, "GL_EXT_clip_control"},
    {GP_GL_VIEWPORT_ARRAY, 41, 0, "GL_ARB_viewport_array"},
    {GP_GL_FEEDBACK_QUERY, 40, 30, "GL_ARB_transform_feedback2"},
    {GP_GL_PACK_INVERT, 0, 0, "GL_MESA_pack_invert"},
    {GP_GL_PACK_REVERSE, 0, 0, "GL_ANGLE_pack_reverse_row_order"},
    {GP_GL_DEPTH_BOUNDS, 0, 0, "GL_EXT_depth_bounds_test"},
    {GP_GL_CONSERVATIVE_QUERY, 43, 30, "GL_ARB_ES3_compatibility"},
    {GP_GL_CLIP_DISTANCES, 30, 0, "GL_EXT_clip_cull_distance"},
    {GP_GL_CONSERVATIVE_RASTER, 0, 0, "GL_NV_conservative_raster"},
    {GP_GL_INDEXED_MASKS, 30, 32, "GL_OES_draw_buffers_indexed"},
};

static bool has_extension(const gp_gl *gl, const char *name) {
    const GLint count = gp_gl_integer(gl, GL_NUM_EXTENSIONS);
    for (GLint i = 0; i < count; i++) {
        const char *extension = (const char *)gl->call.GetStringi(GL_EXTENSIONS, (GLuint)i);
        if (extension && strcmp(extension, name) == 0)
            return true;
    }
    return false;
}

static void find_features(gp_gl *gl, glpick_gl_loader loader) {
    const bool desktop = gp_gl_has(gl, GP_GL_DESKTOP);
    for (size_t i = 0; i < GP_COUNT_OF(FEATURES); i++) {
        const int since = desktop ? FEATURES[i].desktop_version : FEATURES[i].es_version;
        if ((since && gl->version >= since) || has_extension(gl, FEATURES[i].extension))
            gl->features |= FEATURES[i].feature;
    }
    if (desktop &&
        gp_gl_integer(gl, GL_CONTEXT_PROFILE_MASK) & GL_CONTEXT_COMPATIBILITY_PROFILE_BIT)
        gl->features |= GP_GL_COMPATIBILITY;
    /* OpenGL ES has these two under other names. */
    if (!desktop && gp_gl_has(gl, GP_GL_CLIP_CONTROL))
        gl->call.ClipControl = (PFNGLCLIPCONTROLPROC)loader("glClipControlEXT");
    if (!desktop && gp_gl_has(gl, GP_GL_INDEXED_MASKS)) {
        gl->call.ColorMaski =
            (PFNGLCOLORMASKIPROC)loader(gl->version >= 32 ? "glColorMaski" : "glColorMaskiOES");
    }
    if (!gl->call.ClipControl)
        gl->features &= ~(unsigned)GP_GL_CLIP_CONTROL;
    if (!gl->call.ColorMaski)
        gl->features &= ~(unsigned)GP_GL_INDEXED_MASKS;
    if (!gl->call.ViewportIndexedfv)
        gl->features &= ~(unsigned)GP_GL_VIEWPORT_ARRAY;
}

typedef struct loading {
    glpick_gl_loader loader;
    const char *missing; /* the first function of the core API that the loader lacks */
} loading;

static GLADapiproc load(void *context, const char *name) {
    /* The extensions' functions, which are checked apart. */
    static const char *const OPTIONAL[] = {"ClipControl", "Indexed", "Arrayv", "i_v"};
    loading *state = context;
    const glpick_gl_proc function = state->loader(name);
    bool needed = !function && !state->missing;
    for (size_t i = 0; needed && i < GP_COUNT_OF(OPTIONAL); i++)
        needed = !strstr(name, OPTIONAL[i]);
    if (needed)
        state->missing = name;
    return function;
}

glpick_status gp_gl_load(gp_gl *gl, glpick_gl_loader loader, glpick_error *error) {
    memset(gl, 0, sizeof *gl);
    const PFNGLGETSTRINGPROC get_string = (PFNGLGETSTRINGPROC)loader("glGetString");
    const char *name = get_string ? (const char *)get_string(GL_VERSION) : NULL;
    if (!name)
        return GP_FAIL(error, GLPICK_ERROR_STATE, "no OpenGL context is current on this thread");
    const bool es = strncmp(name, "OpenGL ES", strlen("OpenGL ES")) == 0;
    loading state = {loader, NULL};
    const int version =
        (es ? gladLoadGLES2ContextUserPtr : gladLoadGLContextUserPtr)(&gl->call, load, &state);
    gl->version = 10 * GLAD_VERSION_MAJOR(version) + GLAD_VERSION_MINOR(version);
    if (gl->version < (es ? 30 : 33))
        return GP_FAIL(error, GLPICK_ERROR_UNSUPPORTED,
                       "the colour engine needs OpenGL 3.3 or OpenGL ES 3.0, and this context is "
                       "%s; a picker made without a loader uses rays",
                       name);
    if (state.missing)
        return GP_FAIL(error, GLPICK_ERROR_UNSUPPORTED, "the loader has no %s", state.missing);
    gl->features = es ? 0 : GP_GL_DESKTOP;
    find_features(gl, loader);
    gl->subpixel_bits = gp_gl_integer(gl, GL_SUBPIXEL_BITS);
    gl->max_texture_size = gp_gl_integer(gl, GL_MAX_TEXTURE_SIZE);
    return GLPICK_OK;
}

static glpick_status attach(const gp_gl *gl, GLuint program, GLenum stage, const char *defines,
                            const char *source, glpick_error *error) {
    const char *version = gp_gl_has(gl, GP_GL_DESKTOP)
                              ? "#version 330 core\n"
                              : "#version 300 es\nprecision highp float;\nprecision highp int;\n";
    const char *parts[] = {version, defines, source};
    const GLuint shader = gl->call.CreateShader(stage);
    gl->call.ShaderSource(shader, 3, parts, NULL);
    gl->call.CompileShader(shader);
    GLint compiled = 0;
    char log[512] = "";
    gl->call.GetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    gl->call.GetShaderInfoLog(shader, sizeof log, NULL, log);
    gl->call.AttachShader(program, shader);
    gl->call.DeleteShader(shader);
    return compiled ? GLPICK_OK
                    : GP_FAIL(error, GLPICK_ERROR_GL, "a shader did not compile: %s", log);
}

glpick_status gp_gl_program(const gp_gl *gl, const char *defines, const char *vertex,
                            const char *fragment, GLuint *program, glpick_error *error) {
    *program = gl->call.CreateProgram();
    GP_TRY(attach(gl, *program, GL_VERTEX_SHADER, defines, vertex, error));
    GP_TRY(attach(gl, *program, GL_FRAGMENT_SHADER, defines, fragment, error));
    gl->call.LinkProgram(*program);
    GLint linked = 0;
    char log[512] = "";
    gl->call.GetProgramiv(*program, GL_LINK_STATUS, &linked);
    gl->call.GetProgramInfoLog(*program, sizeof log, NULL, log);
    return linked ? GLPICK_OK
                  : GP_FAIL(error, GLPICK_ERROR_GL, "the shaders did not link: %s", log);
}
