/* Finds a context's features, and asks the host's loader for their functions and no others. A
 * loader's answer proves nothing: some give NULL for a name that they do not know, and some invent
 * a function. So the version and the extensions decide what is asked for. */
#include "base/error.h"
#include "base/platform/system_gl.h"
#include "gl/context.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* What provides each optional feature. The first row that applies gives its functions' suffix. */
static const struct {
    gp_gl_feature feature;
    int desktop_version, es_version; /* from which it is core; 0 for never */
    const char *extension, *suffix;
} PROVIDERS[] = {
    {GP_GL_BASE_INSTANCE, 42, 0, "GL_ARB_base_instance", ""},
    {GP_GL_BASE_INSTANCE, 0, 0, "GL_EXT_base_instance", "EXT"},
    {GP_GL_BASE_VERTEX, 32, 32, "", ""},
    {GP_GL_BASE_VERTEX, 0, 0, "GL_OES_draw_elements_base_vertex", "OES"},
    {GP_GL_BASE_VERTEX, 0, 0, "GL_EXT_draw_elements_base_vertex", "EXT"},
    {GP_GL_CLIP_CONTROL, 45, 0, "GL_ARB_clip_control", ""},
    {GP_GL_CLIP_CONTROL, 0, 0, "GL_EXT_clip_control", "EXT"},
    {GP_GL_CLIP_DISTANCES, 30, 0, "GL_EXT_clip_cull_distance", ""},
    {GP_GL_CLIP_DISTANCES, 0, 0, "GL_ANGLE_clip_cull_distance", ""},
    {GP_GL_CLIP_DISTANCES, 0, 0, "GL_WEBGL_clip_cull_distance", ""},
    {GP_GL_CONSERVATIVE_QUERY, 43, 30, "GL_ARB_ES3_compatibility", ""},
    {GP_GL_CONSERVATIVE_RASTER_INTEL, 0, 0, "GL_INTEL_conservative_rasterization", ""},
    {GP_GL_CONSERVATIVE_RASTER_NV, 0, 0, "GL_NV_conservative_raster", ""},
    {GP_GL_DEPTH_BOUNDS, 0, 0, "GL_EXT_depth_bounds_test", ""},
    {GP_GL_DEPTH_CLAMP, 32, 0, "GL_EXT_depth_clamp", ""},
    {GP_GL_DOUBLES, 40, 0, "GL_ARB_gpu_shader_fp64", ""},
    {GP_GL_DRAW_PARAMETERS, 0, 0, "GL_ARB_shader_draw_parameters", ""},
    {GP_GL_DUAL_SOURCE, 33, 0, "GL_EXT_blend_func_extended", ""},
    {GP_GL_DUAL_SOURCE, 0, 0, "GL_WEBGL_blend_func_extended", ""},
    {GP_GL_FEEDBACK_DRAWS, 40, 0, "GL_ARB_transform_feedback3", ""},
    {GP_GL_FEEDBACK_INSTANCES, 42, 0, "GL_ARB_transform_feedback_instanced", ""},
    {GP_GL_FEEDBACK_OBJECTS, 40, 0, "GL_ARB_transform_feedback2", ""},
    {GP_GL_FEEDBACK_QUERY, 40, 30, "GL_ARB_transform_feedback2", ""},
    {GP_GL_FIXED_RESTART, 43, 30, "GL_ARB_ES3_compatibility", ""},
    {GP_GL_INDEXED_BUFFERS, 30, 32, "", ""},
    {GP_GL_INDEXED_BUFFERS, 0, 0, "GL_OES_draw_buffers_indexed", "OES"},
    {GP_GL_INDEXED_BUFFERS, 0, 0, "GL_EXT_draw_buffers_indexed", "EXT"},
    {GP_GL_INDEXED_DEPTH, 41, 0, "GL_ARB_viewport_array", ""},
    {GP_GL_INDEXED_DEPTH_ES, 0, 0, "GL_OES_viewport_array", "OES"},
    {GP_GL_INDEXED_DEPTH_ES, 0, 0, "GL_NV_viewport_array", "NV"},
    {GP_GL_INDEXED_FACTORS, 40, 32, "", ""},
    {GP_GL_INDEXED_FACTORS, 0, 0, "GL_ARB_draw_buffers_blend", "ARB"},
    {GP_GL_INDEXED_FACTORS, 0, 0, "GL_OES_draw_buffers_indexed", "OES"},
    {GP_GL_INDEXED_FACTORS, 0, 0, "GL_EXT_draw_buffers_indexed", "EXT"},
    {GP_GL_INDIRECT, 40, 31, "GL_ARB_draw_indirect", ""},
    {GP_GL_INDIRECT_COUNT, 46, 0, "", ""},
    {GP_GL_INDIRECT_COUNT, 0, 0, "GL_ARB_indirect_parameters", "ARB"},
    {GP_GL_INT64, 0, 0, "GL_ARB_gpu_shader_int64", "ARB"},
    {GP_GL_MULTI_INDIRECT, 43, 0, "GL_ARB_multi_draw_indirect", ""},
    {GP_GL_PACK_INVERT, 0, 0, "GL_MESA_pack_invert", ""},
    {GP_GL_PACK_REVERSE, 0, 0, "GL_ANGLE_pack_reverse_row_order", ""},
    {GP_GL_PATCHES, 40, 0, "GL_ARB_tessellation_shader", ""},
    {GP_GL_PIPELINES, 41, 31, "GL_ARB_separate_shader_objects", ""},
    {GP_GL_POLYGON_MODE, 10, 0, "", ""},
    {GP_GL_POLYGON_MODE, 0, 0, "GL_NV_polygon_mode", "NV"},
    {GP_GL_POLYGON_MODE, 0, 0, "GL_ANGLE_polygon_mode", "ANGLE"},
    {GP_GL_POLYGON_MODE, 0, 0, "GL_WEBGL_polygon_mode", "WEBGL"},
    {GP_GL_QUERY_BUFFER, 44, 0, "GL_ARB_query_buffer_object", ""},
    {GP_GL_QUERY_BUFFER, 0, 0, "GL_AMD_query_buffer_object", ""},
    {GP_GL_REPRESENTATIVE_FRAGMENT, 0, 0, "GL_NV_representative_fragment_test", ""},
    {GP_GL_SHADING_RATE_IMAGE, 0, 0, "GL_NV_shading_rate_image", ""},
    {GP_GL_STORAGE_BINDING, 43, 0, "GL_ARB_shader_storage_buffer_object", ""},
    {GP_GL_STORAGE_BLOCKS, 43, 31, "GL_ARB_shader_storage_buffer_object", ""},
    {GP_GL_SUBROUTINES, 40, 0, "GL_ARB_shader_subroutine", ""},
    {GP_GL_UNCLAMPED_DEPTH, 0, 0, "GL_NV_depth_buffer_float", "NV"},
    {GP_GL_UNCLAMPED_INDEXED_DEPTH, 0, 0, "GL_NV_depth_buffer_float", "NV"},
    {GP_GL_VIEWPORT_ARRAY, 41, 0, "GL_ARB_viewport_array", ""},
    {GP_GL_VIEWPORT_ARRAY, 0, 0, "GL_OES_viewport_array", "OES"},
    {GP_GL_VIEWPORT_ARRAY, 0, 0, "GL_NV_viewport_array", "NV"},
    {GP_GL_W_SCALING, 0, 0, "GL_NV_clip_space_w_scaling", ""},
    {GP_GL_WINDOW_RECTANGLES, 0, 0, "GL_EXT_window_rectangles", "EXT"},
    {GP_GL_COMPATIBILITY, 0, 0, "GL_ARB_compatibility", ""},
};

static const struct {
    gp_gl_feature feature;
    const char *name;
    size_t offset;
} FUNCTIONS[] = {
#define GP_FUNCTION(feature, result, name, parameters)                                             \
    {GP_GL_##feature, "gl" #name, offsetof(gp_gl_table, name)},
#include "gl/functions.h"
#undef GP_FUNCTION
};

static gp_function find_function(const glpick_picker_desc *desc, const char *name) {
    gp_function function;
    if (desc->address_loader) {
        /* ISO C has no cast from a data pointer to a function pointer. */
        const void *address = desc->address_loader(name);
        memcpy(&function, &address, sizeof function);
    } else {
        function = desc->loader ? desc->loader(name) : desc->context_loader(desc->context, name);
    }
    return gp_complete_gl_function(function, name);
}

/* Returns NULL, or the name of the first function that the loader lacks. */
static const char *load_feature(gp_gl *gl, const glpick_picker_desc *desc, gp_gl_feature feature,
                                const char *suffix) {
    for (size_t i = 0; i < GP_COUNT_OF(FUNCTIONS); i++) {
        if (FUNCTIONS[i].feature != feature)
            continue;
        char name[64];
        (void)snprintf(name, sizeof name, "%s%s", FUNCTIONS[i].name, suffix);
        const gp_function function = find_function(desc, name);
        if (!function)
            return FUNCTIONS[i].name;
        memcpy((char *)&gl->call + FUNCTIONS[i].offset, &function, sizeof function);
    }
    return NULL;
}

/* Reads strings such as "4.5 (Core Profile) Mesa" and "OpenGL ES 3.0 (WebGL 2.0)". */
static glpick_status read_version(gp_gl *gl, const char *text, glpick_error *error) {
    const bool es = strncmp(text, "OpenGL ES", strlen("OpenGL ES")) == 0;
    const bool webgl = strstr(text, "WebGL") != NULL;
    char *end;
    const long major = strtol(text + strcspn(text, "0123456789"), &end, 10);
    gl->version = *end == '.' ? (int)(10 * major + strtol(end + 1, NULL, 10)) : 0;
    if (gl->version < (es ? 30 : 33))
        return GP_FAIL(error, GLPICK_ERROR_UNSUPPORTED,
                       "the colour engine needs OpenGL 3.3 or OpenGL ES 3.0, and this context is "
                       "%s; a picker made without a loader uses rays",
                       text);
    gl->features[GP_GL_ALWAYS] = true;
    gl->features[es ? GP_GL_ES : GP_GL_DESKTOP] = true;
    gl->features[webgl ? GP_GL_WEBGL : GP_GL_NATIVE] = true;
    return GLPICK_OK;
}

static void load_optional_features(gp_gl *gl, const glpick_picker_desc *desc) {
    bool listed[GP_COUNT_OF(PROVIDERS)] = {false};
    for (GLint i = gp_gl_integer(gl, GL_NUM_EXTENSIONS); i-- > 0;) {
        const char *extension = (const char *)gl->call.GetStringi(GL_EXTENSIONS, (GLuint)i);
        for (size_t row = 0; extension && row < GP_COUNT_OF(PROVIDERS); row++)
            listed[row] |= strcmp(extension, PROVIDERS[row].extension) == 0;
    }
    const bool desktop = gp_gl_has(gl, GP_GL_DESKTOP);
    for (size_t row = 0; row < GP_COUNT_OF(PROVIDERS); row++) {
        const gp_gl_feature feature = PROVIDERS[row].feature;
        const int since = desktop ? PROVIDERS[row].desktop_version : PROVIDERS[row].es_version;
        if (!gl->features[feature] && (listed[row] || (since && gl->version >= since)))
            gl->features[feature] = !load_feature(gl, desc, feature, PROVIDERS[row].suffix);
        if (gl->features[feature] && listed[row])
            gp_gl_enable_extension(PROVIDERS[row].extension);
    }
    /* A context that was made without naming a profile may report none. Only then does the
     * extension decide. */
    const GLint profile = desktop ? gp_gl_integer(gl, GL_CONTEXT_PROFILE_MASK) : 0;
    if (profile)
        gl->features[GP_GL_COMPATIBILITY] = profile & GL_CONTEXT_COMPATIBILITY_PROFILE_BIT;
    /* WebGL always restarts. */
    gl->features[GP_GL_FIXED_RESTART] &= gp_gl_has(gl, GP_GL_NATIVE);
}

glpick_status gp_gl_load(gp_gl *gl, const glpick_picker_desc *desc, glpick_error *error) {
    *gl = (gp_gl){.resets_state = desc->flags & GLPICK_PICKER_RESETS_STATE};
    const gp_function get_string = find_function(desc, "glGetString");
    if (!get_string)
        return GP_FAIL(error, GLPICK_ERROR_STATE,
                       "the loader has no glGetString: either it leaves out the functions of "
                       "OpenGL 1.1, or no context is current on this thread");
    memcpy(&gl->call.GetString, &get_string, sizeof get_string);
    const char *version =
        gp_gl_can_be_called() ? (const char *)gl->call.GetString(GL_VERSION) : NULL;
    if (!version)
        return GP_FAIL(error, GLPICK_ERROR_STATE, "no OpenGL context is current on this thread");
    GP_TRY(read_version(gl, version, error));
    for (gp_gl_feature kind = GP_GL_ALWAYS; kind < GP_GL_FIRST_OPTIONAL; kind++) {
        const char *missing = gl->features[kind] ? load_feature(gl, desc, kind, "") : NULL;
        if (missing)
            return GP_FAIL(error, GLPICK_ERROR_UNSUPPORTED, "the loader has no %s", missing);
    }
    load_optional_features(gl, desc);
    /* On softpipe, a shader that reads it draws nothing. */
    const char *renderer = (const char *)gl->call.GetString(GL_RENDERER);
    gl->fragments_know_primitives =
        gp_gl_has(gl, GP_GL_DESKTOP) && !(renderer && strstr(renderer, "softpipe"));
    gl->subpixel_bits = gp_gl_integer(gl, GL_SUBPIXEL_BITS);
    gl->max_texture_size = gp_gl_integer(gl, GL_MAX_TEXTURE_SIZE);
    gl->max_draw_buffers = gp_gl_integer(gl, GL_MAX_DRAW_BUFFERS);
    return GLPICK_OK;
}
