/* Like the loaders that it serves, it keeps one set of GL's functions for the whole process. */
#include "record/loader.h"

#include "base/platform/system_gl.h"
#include "record/recorder.h"
#include "record/stand_ins.h"

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are parts of declarations */
#define GP_DRAW_HOOK(name, parameters, ...) GP_HOOK(void, name, parameters)
#define GP_CLEAR_HOOK GP_DRAW_HOOK
#define GP_HOOK(result, name, parameters) result(GP_GL_CALL *name) parameters;
static struct real_functions {
#include "record/hooks.h"
} real;

static glpick_gl_loader real_loader;
/* Only what stand-ins need. */
static gp_gl_table shader_calls;

static bool reaches_gl(const gp_recorder *recorder) {
    return !recorder || !(recorder->options & GLPICK_RECORD_OFF_SCREEN);
}

#define GP_HOOK(result, name, parameters)
#define GP_DRAW_HOOK(name, parameters, arguments, draws, ...)                                      \
    static void GP_GL_CALL hook_##name parameters {                                                \
        gp_recorder *recorder = gp_current_recorder();                                             \
        if (recorder)                                                                              \
            gp_recorder_draw(recorder, (draws) ? &(glpick_draw_call){__VA_ARGS__} : NULL);         \
        if (reaches_gl(recorder))                                                                  \
            real.name arguments;                                                                   \
    }
#define GP_CLEAR_HOOK(name, parameters, arguments, ...)                                            \
    static void GP_GL_CALL hook_##name parameters {                                                \
        gp_recorder *recorder = gp_current_recorder();                                             \
        if (recorder)                                                                              \
            gp_recorder_clear(recorder, (gp_clear){__VA_ARGS__});                                  \
        if (reaches_gl(recorder))                                                                  \
            real.name arguments;                                                                   \
    }
#include "record/hooks.h"
/* NOLINTEND(bugprone-macro-parentheses) */

static void refuse(const char *function) {
    gp_recorder *recorder = gp_current_recorder();
    if (recorder)
        gp_recorder_refuse(recorder, function);
}

static void GP_GL_CALL hook_Begin(GLenum mode) {
    refuse("glBegin");
    real.Begin(mode);
}

static void GP_GL_CALL hook_CallList(GLuint list) {
    refuse("glCallList");
    real.CallList(list);
}

static void GP_GL_CALL hook_CallLists(GLsizei count, GLenum type, const void *lists) {
    refuse("glCallLists");
    real.CallLists(count, type, lists);
}

static void GP_GL_CALL hook_AttachShader(GLuint program, GLuint shader) {
    gp_before_attaching(&shader_calls, program);
    real.AttachShader(program, shader);
}

static void GP_GL_CALL hook_DetachShader(GLuint program, GLuint shader) {
    gp_detach_for_stand_in(&shader_calls, program, shader);
}

static void GP_GL_CALL hook_LinkProgram(GLuint program) {
    gp_remove_stand_ins(&shader_calls, program);
    real.LinkProgram(program);
    gp_after_linking(&shader_calls, program);
    gp_note_link();
}

static void GP_GL_CALL hook_ProgramBinary(GLuint program, GLenum format, const void *binary,
                                          GLsizei size) {
    gp_remove_stand_ins(&shader_calls, program);
    real.ProgramBinary(program, format, binary, size);
    gp_note_link();
}

static GLuint GP_GL_CALL hook_CreateShaderProgramv(GLenum type, GLsizei count,
                                                   const char *const *strings) {
    const GLuint program = real.CreateShaderProgramv(type, count, strings);
    if (program && gp_program_integer(&shader_calls, program, GL_LINK_STATUS))
        gp_attach_stand_in(&shader_calls, program, type, count, strings);
    gp_note_link();
    return program;
}

static void GP_GL_CALL hook_GetAttachedShaders(GLuint program, GLsizei room, GLsizei *count,
                                               GLuint *shaders) {
    if (room <= 0 || !shader_calls.IsProgram(program)) {
        real.GetAttachedShaders(program, room, count, shaders);
        return;
    }
    const GLsizei listed = gp_list_own_shaders(&shader_calls, program, room, shaders);
    if (count)
        *count = listed;
}

static void GP_GL_CALL hook_GetProgramiv(GLuint program, GLenum name, GLint *value) {
    if (name == GL_ATTACHED_SHADERS && shader_calls.IsProgram(program))
        *value = gp_list_own_shaders(&shader_calls, program, 0, NULL);
    else
        real.GetProgramiv(program, name, value);
}

typedef struct entry {
    const char *name;
    size_t offset;
    gp_function hook;
} entry;

static const entry HOOKS[] = {
#define GP_DRAW_HOOK(name, ...) GP_HOOK(void, name, ())
#define GP_CLEAR_HOOK GP_DRAW_HOOK
#define GP_HOOK(result, name, parameters)                                                          \
    {"gl" #name, offsetof(struct real_functions, name), (gp_function)hook_##name},
#include "record/hooks.h"
};

/* Whether each hook calls a core function, and not an extension's. */
static bool is_core[GP_COUNT_OF(HOOKS)];

static gp_function load_real(const char *name) {
    return gp_complete_gl_function(real_loader(name), name);
}

#define SHADER_CALL(name)                                                                          \
    { "gl" #name, offsetof(gp_gl_table, name), NULL }

/* False if the real loader lacks one. */
static bool load_shader_calls(void) {
    static const entry CALLS[] = {
        SHADER_CALL(AttachShader),       SHADER_CALL(CreateShader), SHADER_CALL(DeleteShader),
        SHADER_CALL(DetachShader),       SHADER_CALL(GetProgramiv), SHADER_CALL(GetShaderSource),
        SHADER_CALL(GetAttachedShaders), SHADER_CALL(GetShaderiv),  SHADER_CALL(IsProgram),
        SHADER_CALL(GetString),          SHADER_CALL(ShaderSource)};
    for (size_t i = 0; i < GP_COUNT_OF(CALLS); i++) {
        const gp_function function = load_real(CALLS[i].name);
        if (!function)
            return false;
        memcpy((char *)&shader_calls + CALLS[i].offset, &function, sizeof function);
    }
    return true;
}

/* An extension's function has a core one's name and then the vendor's, such as ARB, in capitals.
 * The two share a hook, and the core one is preferred. */
static glpick_gl_proc recording_loader(const char *name) {
    const gp_function function = load_real(name);
    for (const entry *hook = HOOKS; function && hook != HOOKS + GP_COUNT_OF(HOOKS); hook++) {
        const size_t length = strlen(hook->name);
        if (strncmp(name, hook->name, length) != 0 ||
            name[length + strspn(name + length, "ABCDEFGHIJKLMNOPQRSTUVWXYZ")])
            continue;
        /* glGetProgramivARB and its like are for assembly programs. */
        if (name[length] && hook->offset == offsetof(struct real_functions, GetProgramiv))
            break;
        if (hook->offset >= offsetof(struct real_functions, AttachShader) && !load_shader_calls())
            break;
        const size_t number = (size_t)(hook - HOOKS);
        if (!name[length] || !is_core[number])
            memcpy((char *)&real + hook->offset, &function, sizeof function);
        is_core[number] |= !name[length];
        return hook->hook;
    }
    return function;
}

glpick_gl_loader glpick_record_loader(glpick_gl_loader loader) {
    if (loader && loader != recording_loader) {
        real_loader = loader;
        memset(is_core, 0, sizeof is_core);
    }
    return loader ? recording_loader : NULL;
}

void gp_bypass_record_loader(gp_gl_table *table) {
    for (size_t at = 0; at < sizeof *table; at += sizeof(gp_function)) {
        gp_function function;
        memcpy(&function, (char *)table + at, sizeof function);
        for (size_t i = 0; i < GP_COUNT_OF(HOOKS); i++)
            if (function == HOOKS[i].hook)
                memcpy((char *)table + at, (char *)&real + HOOKS[i].offset, sizeof function);
    }
}
