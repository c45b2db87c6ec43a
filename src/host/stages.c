/* A host's shader is never taken apart. It keeps its text and its version, its main() is renamed by
 * a macro, and ours follows it and calls that. */
#include "host/stages.h"

#include "base/shaders.h"

static const char RELAY[] = {
#include "host_relay.glsl.inc"
};
static const char EMITTER[] = {
#include "host_emit.geom.inc"
};
static const char MASKER[] = {
#include "host_mask.frag.inc"
};
static const char COPY_SHADER[] = {
#include "host_copy.vert.inc"
};
static const char GEOMETRY_SHADER[] = {
#include "host_pass.geom.inc"
};
static const char FRAGMENT_SHADER[] = {
#include "host_pass.frag.inc"
};

static const char *const STAGE_NAMES[GP_STAGES] = {
    "the vertex shader", "the tessellation control shader", "the tessellation evaluation shader",
    "the geometry shader", "the fragment shader"};

/* From this version on, GLSL has all that our additions need. */
enum { MODERN_VERSION = 150, MOST_RENAMES = 8 };

typedef struct writing {
    const gp_gl *gl;
    GLuint program;
    const gp_sources *sources;
    const gp_shader_traits *traits;
    gp_variant_key key;
    gp_text text;
    glpick_error *error;
} writing;

static void define_if(writing *work, bool condition, const char *name) {
    if (condition)
        gp_text_printf(&work->text, "#define GLPICK_%s\n", name);
}

static void define_list(writing *work, const char *item, unsigned members) {
    gp_text_printf(&work->text, "#define GLPICK_%sS", item);
    for (int i = 0; i < GLPICK_MAX_CLIP_PLANES; i++)
        if (members >> i & 1)
            gp_text_printf(&work->text, " GLPICK_%s(%d)", item, i);
    gp_text_add(&work->text, "\n");
}

static bool adds_geometry(const writing *work) {
    return work->key.corners && work->key.kind != GP_MASKS && !work->traits->has[GP_GEOMETRY];
}

/* Each stage hands the first word of a record on to the next, and the last calls it glpick_id. */
static void define_relay(writing *work, int stage) {
    const gp_shader_traits *traits = work->traits;
    const gp_variant_key key = work->key;
    const bool ours = adds_geometry(work), last = stage == traits->last_stage;
    int previous = stage - 1;
    while (previous > GP_VERTEX && !traits->has[previous])
        previous--;
    gp_text_printf(&work->text, "#define GLPICK_IN glpick_from%d\n", previous < 0 ? 0 : previous);
    if (last && !ours)
        gp_text_add(&work->text, "#define GLPICK_OUT glpick_id\n");
    else
        gp_text_printf(&work->text, "#define GLPICK_OUT glpick_from%d\n", stage);
    define_if(work, stage == GP_VERTEX, "VERTEX");
    define_if(work, stage == GP_CONTROL, "CONTROL");
    define_if(work, key.corners && key.kind != GP_MASKS, "FEEDS_GEOMETRY");
    define_if(work, ours, "FEEDS_OURS");
    define_if(work, key.sets_size && (last || ours), "SETS_SIZE");
    define_if(work, key.draw_ids == GP_NATIVE_DRAW_IDS, "NATIVE_DRAW_IDS");
    define_if(work, traits->sets_clip_distances, "CLIP_ARRAY");
    define_if(work, traits->has[GP_EVALUATION], "PATCHES");
    define_if(work, traits->one_to_one, "ONE_TO_ONE");
    define_if(work, traits->has_barrier, "KEEPS_MAIN");
    define_list(work, "CLIP", key.clip_distances);
    define_list(work, "CULL", traits->cull_distances > 0 ? (1u << traits->cull_distances) - 1 : 0);
}

/* A key tells a draw's primitives apart, as far as both the mask's program and the record's can.
 * Multiplying by odd constants spreads the three numbers over its bits, and it is never 0. */
static void define_key(writing *work) {
    const bool from_vertices = work->traits->last_stage == GP_VERTEX;
    gp_text_printf(&work->text,
                   "#define GLPICK_KEY(i, p) ((i.x * 0x85ebca6bu + i.y * 0x9e3779b1u + p) | "
                   "0x80000000u)\n#define GLPICK_PRIMITIVE %s\n#define GLPICK_MASK_LOCATION %u\n",
                   from_vertices && !gp_keys_primitives(work->gl, work->traits, work->key) ? "0u"
                   : from_vertices && work->key.kind == GP_MASKS ? "uint(gl_PrimitiveID)"
                                                                 : "glpick_id.z",
                   gp_mask_location(work->gl));
}

/* A corner's place in its record. A shader that has divided by w leaves only z to tell w by. */
#define DEFINE_PLACE                                                                               \
    "#define GLPICK_PLACE(p) (glpick_lens.x == 0.0 ? p.xyz / p.w : p.xyw * (p.w == 1.0 && "        \
    "glpick_lens.z != 0.0 ? glpick_lens.z / (p.z - glpick_lens.y) : 1.0))\n"

static void define_all(writing *work, int stage) {
    if (work->key.corners && work->key.kind != GP_MASKS)
        gp_text_printf(&work->text, DEFINE_PLACE "#define GLPICK_CORNERS %d\n",
                       work->key.dimension + 1);
    define_if(work, work->key.kind == GP_CAPTURES, "CAPTURE");
    define_if(work, work->key.drops_depth, "DROPS_DEPTH");
    if (stage == GP_FRAGMENT)
        define_key(work);
    else
        define_relay(work, stage);
}

/* Compiles what has been written, and starts afresh. */
static glpick_status attach(writing *work, int stage) {
    if (work->text.failed)
        return GP_FAIL_MEMORY(work->error);
    const glpick_status status =
        gp_attach_shader(&work->gl->call, work->program, gp_stage_type(stage),
                         &(const char *){work->text.data}, 1, STAGE_NAMES[stage], work->error);
    gp_text_clear(&work->text);
    return status;
}

static void write_desktop_version(writing *work, int version) {
    gp_text_printf(&work->text, "#version %d %s\n", version,
                   gp_gl_has(work->gl, GP_GL_COMPATIBILITY) ? "compatibility" : "core");
}

static void write_extensions(writing *work, int stage) {
    if (stage == GP_VERTEX && work->key.draw_ids == GP_NATIVE_DRAW_IDS)
        gp_text_add(&work->text, "#extension GL_ARB_shader_draw_parameters : enable\n");
    if (stage == GP_GEOMETRY && work->key.corners)
        gp_text_add(&work->text, "#ifdef GL_ARB_shader_bit_encoding\n"
                                 "#extension GL_ARB_shader_bit_encoding : enable\n#endif\n");
}

/* OpenGL ES wants every shader of a program to have one version. */
static void write_own_version(writing *work) {
    const char *vertex = gp_next_source(work->sources, GP_VERTEX, NULL);
    if (gp_gl_has(work->gl, GP_GL_DESKTOP)) {
        write_desktop_version(work, 330);
        return;
    }
    gp_glsl_copy_version(&work->text, vertex ? vertex : "#version 300 es");
    gp_text_add(&work->text, "precision highp float;\nprecision highp int;\n");
}

/* Writes the version line. GLSL ES cannot be linked with our desktop shaders, so there it becomes
 * the desktop version that it is a subset of. Returns how many renames that needs. */
static size_t write_host_version(writing *work, const char *source, gp_rename *renames) {
    bool es;
    const int version = gp_glsl_version(source, &es);
    if (!es || !gp_gl_has(work->gl, GP_GL_DESKTOP)) {
        gp_glsl_copy_version(&work->text, source);
        return 0;
    }
    write_desktop_version(work, version < 300   ? MODERN_VERSION
                                : version < 310 ? 330
                                                : 10 * work->gl->version);
    gp_text_printf(&work->text, "#define glpick_ES 1\n#define glpick_VERSION %d\n", version);
    renames[0] = (gp_rename){"GL_ES", "glpick_ES", false};
    renames[1] = (gp_rename){"__VERSION__", "glpick_VERSION", false};
    renames[2] = (gp_rename){"require", "enable", false};
    return 3;
}

/* A name that the host has made a macro needs no declaration of ours. */
#define UNLESS_DEFINED(type, name, size) "#ifndef " name "\n" type " " name size ";\n#endif\n"

static void write_host_shader(writing *work, int stage, const char *source) {
    gp_rename renames[MOST_RENAMES];
    size_t count = write_host_version(work, source, renames);
    const char *prelude = NULL;
    write_extensions(work, stage);
    if (stage == GP_VERTEX && work->key.draw_ids == GP_UNIFORM_DRAW_IDS) {
        renames[count++] = (gp_rename){"gl_DrawID", "glpick_DrawID", false};
        renames[count++] = (gp_rename){"gl_DrawIDARB", "glpick_DrawIDARB", false};
        prelude = UNLESS_DEFINED("uniform int", "glpick_DrawID", "")
            UNLESS_DEFINED("uniform int", "glpick_DrawIDARB", "");
    } else if (stage == GP_GEOMETRY) {
        renames[count++] = (gp_rename){"EmitVertex", "glpick_emit", false};
        renames[count++] = (gp_rename){"EndPrimitive", "glpick_end", false};
        prelude = "void glpick_emit(); void glpick_end();";
    } else if (stage == GP_FRAGMENT && gp_gl_has(work->gl, GP_GL_DESKTOP)) {
        /* The built-in outputs cannot be used beside ours. */
        renames[count++] = (gp_rename){"gl_FragColor", "glpick_FragColor", false};
        renames[count++] = (gp_rename){"gl_FragData", "glpick_FragData", false};
        prelude = UNLESS_DEFINED("vec4", "glpick_FragColor", "")
            UNLESS_DEFINED("vec4", "glpick_FragData", "[gl_MaxDrawBuffers]");
    } else if (stage == GP_FRAGMENT) {
        /* Beside ours, a lone output needs its location spelt out. */
        renames[count++] = (gp_rename){"out", "layout(location = 0) out", true};
    }
    if (stage != GP_CONTROL || !work->traits->has_barrier)
        gp_text_add(&work->text, "#define main glpick_host_main\n");
    gp_glsl_copy(&work->text, source, renames, count, prelude);
}

/* Our part follows in the same shader where it can, since the two must then declare gl_PerVertex
 * alike. After an old version or several shaders, it is one of its own. */
static glpick_status attach_host_stage(writing *work, int stage) {
    const char *source = gp_next_source(work->sources, stage, NULL);
    bool es, invariant = false;
    const bool apart = (gp_glsl_version(source, &es) < MODERN_VERSION && !es) ||
                       gp_next_source(work->sources, stage, source);
    for (; source; source = gp_next_source(work->sources, stage, source)) {
        write_host_shader(work, stage, source);
        invariant |= gp_glsl_mentions_together(source, "invariant", "gl_Position");
        if (apart)
            GP_TRY(attach(work, stage));
    }
    if (apart) {
        write_desktop_version(work, stage == GP_CONTROL || stage == GP_EVALUATION ? 400 : 330);
        write_extensions(work, stage);
        gp_text_add(&work->text, invariant ? "invariant gl_Position;\n" : "");
    }
    gp_text_add(&work->text, apart ? "void glpick_host_main();\n" : "#undef main\n");
    define_all(work, stage);
    gp_text_add(&work->text, stage == GP_FRAGMENT   ? MASKER
                             : stage == GP_GEOMETRY ? EMITTER
                                                    : RELAY);
    return attach(work, stage);
}

static glpick_status attach_own_geometry(writing *work) {
    static const char *const INPUTS[] = {"points", "lines", "triangles"};
    static const char *const OUTPUTS[] = {"points", "line_strip", "triangle_strip"};
    const gp_variant_key key = work->key;
    write_own_version(work);
    define_all(work, GP_GEOMETRY);
    gp_text_printf(&work->text,
                   "#define GLPICK_INPUT %s%s\n#define GLPICK_OUTPUT %s\n"
                   "#define GLPICK_FIRST %d\n#define GLPICK_STEP %d\n%s",
                   INPUTS[key.dimension], key.adjacency ? "_adjacency" : "",
                   OUTPUTS[key.kind == GP_CAPTURES ? 0 : key.dimension],
                   key.adjacency && key.dimension == GLPICK_DIMENSION_LINE,
                   key.adjacency && key.dimension == GLPICK_DIMENSION_FACE ? 2 : 1,
                   GEOMETRY_SHADER);
    return attach(work, GP_GEOMETRY);
}

static glpick_status attach_own_fragment(writing *work) {
    const gp_variant_key key = work->key;
    write_own_version(work);
    define_all(work, GP_FRAGMENT);
    define_if(work, key.dimension == GLPICK_DIMENSION_POINT, "POINTS");
    define_if(work, key.wireframe, "WIREFRAME");
    define_if(work, key.clips_depth, "CLIPS_DEPTH");
    define_if(work, key.matches_key, "MATCHES_KEY");
    define_if(work, key.matches_depth, "MATCHES_DEPTH");
    define_if(work, key.takes_depth, "TAKES_DEPTH");
    /* A capture's never runs, but a compatibility context wants one with an integer target. */
    gp_text_printf(&work->text, "#define GLPICK_LAST_WORD %u\n%s", gp_record_words(work->gl) - 1,
                   key.kind == GP_CAPTURES ? "void main() {}\n" : FRAGMENT_SHADER);
    return attach(work, GP_FRAGMENT);
}

static glpick_status attach_all(writing *work) {
    if (work->key.kind == GP_COPIES) {
        write_own_version(work);
        gp_text_add(&work->text, COPY_SHADER);
        GP_TRY(attach(work, GP_VERTEX));
    }
    for (int stage = 0; stage < GP_FRAGMENT; stage++)
        if (work->traits->has[stage])
            GP_TRY(attach_host_stage(work, stage));
    if (adds_geometry(work))
        GP_TRY(attach_own_geometry(work));
    return work->key.kind == GP_MASKS ? attach_host_stage(work, GP_FRAGMENT)
                                      : attach_own_fragment(work);
}

glpick_status gp_attach_stages(const gp_gl *gl, GLuint program, const gp_sources *sources,
                               const gp_shader_traits *traits, gp_variant_key key,
                               glpick_error *error) {
    writing work = {gl, program, sources, traits, key, {.allocator = sources->allocator}, error};
    const glpick_status status = attach_all(&work);
    gp_text_free(&work.text);
    return status;
}
