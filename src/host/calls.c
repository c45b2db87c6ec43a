#include "host/calls.h"

#include "base/error.h"
#include "geometry/draw_modes.h"

/* The bytes of an indirect command. */
enum { ARRAYS_COMMAND_SIZE = 16, ELEMENTS_COMMAND_SIZE = 20 };

static glpick_status check_features(const gp_gl *gl, const glpick_draw_call *call,
                                    glpick_error *error) {
    const bool feedback = call->source == GLPICK_DRAW_FEEDBACK,
               counted = call->source == GLPICK_DRAW_INDIRECT_COUNT;
    const struct {
        bool used;
        gp_gl_feature feature;
        const char *name;
    } needs[] = {
        {call->base_vertex || call->base_vertices, GP_GL_BASE_VERTEX, "a base vertex"},
        {call->base_instance != 0, GP_GL_BASE_INSTANCE, "a base instance"},
        {call->source == GLPICK_DRAW_INDIRECT, GP_GL_INDIRECT, "an indirect buffer"},
        {counted, GP_GL_INDIRECT_COUNT, "a parameter buffer"},
        {counted, GP_GL_DRAW_PARAMETERS, "a parameter buffer"},
        {feedback, GP_GL_FEEDBACK_DRAWS, "transform feedback"},
        {feedback && call->instance_count > 1, GP_GL_FEEDBACK_INSTANCES, "transform feedback"},
    };
    for (size_t i = 0; i < GP_COUNT_OF(needs); i++)
        if (needs[i].used && !gp_gl_has(gl, needs[i].feature))
            return GP_FAIL(error, GLPICK_ERROR_UNSUPPORTED, "this context cannot draw with %s",
                           needs[i].name);
    return GLPICK_OK;
}

glpick_status gp_check_call(const gp_gl *gl, const glpick_draw_call *call, glpick_error *error) {
    GP_CHECK_ENUM(call->source, GLPICK_DRAW_FEEDBACK, "draw source", error);
    if (call->mode > GL_PATCHES)
        return GP_FAIL_ARGUMENT(error, "unknown draw mode 0x%x", call->mode);
    if (call->index_type &&
        !(call->index_type >= GL_UNSIGNED_BYTE && gp_index_size(call->index_type)))
        return GP_FAIL_ARGUMENT(error,
                                "the index type is 0x%x, not GL_UNSIGNED_BYTE, GL_UNSIGNED_SHORT, "
                                "GL_UNSIGNED_INT or 0",
                                call->index_type);
    if ((call->first | call->count | call->instance_count | call->draw_count | call->stride) < 0)
        return GP_FAIL_ARGUMENT(error, "a count, a stride or the first vertex is negative");
    if (call->source == GLPICK_DRAW_DIRECT && call->draw_count &&
        !(call->counts && (call->index_type ? call->offsets != NULL : call->firsts != NULL)))
        return GP_FAIL_ARGUMENT(error, "a multi-draw needs `counts`, and `offsets` or `firsts`");
    return check_features(gl, call, error);
}

bool gp_goes_whole(const gp_gl *gl, const glpick_draw_call *call) {
    return call->source == GLPICK_DRAW_INDIRECT_COUNT ||
           (call->source == GLPICK_DRAW_INDIRECT && call->draw_count > 1 &&
            gp_gl_has(gl, GP_GL_MULTI_INDIRECT) && gp_gl_has(gl, GP_GL_DRAW_PARAMETERS));
}

static GLsizei instances_of(const glpick_draw_call *call) {
    return call->instance_count ? call->instance_count : 1;
}

static void issue_direct(const gp_gl_table *gl, const glpick_draw_call *call, uint32_t command) {
    const bool multi = call->draw_count > 0;
    const GLenum mode = call->mode, type = call->index_type;
    const GLsizei count = multi ? call->counts[command] : call->count;
    if (!type) {
        const GLint first = multi ? call->firsts[command] : call->first;
        if (call->base_instance)
            gl->DrawArraysInstancedBaseInstance(mode, first, count, instances_of(call),
                                                call->base_instance);
        else
            gl->DrawArraysInstanced(mode, first, count, instances_of(call));
        return;
    }
    const void *offset = multi ? call->offsets[command] : call->offset;
    const GLint base =
        multi && call->base_vertices ? call->base_vertices[command] : call->base_vertex;
    if (call->base_instance)
        gl->DrawElementsInstancedBaseVertexBaseInstance(
            mode, count, type, offset, instances_of(call), base, call->base_instance);
    else if (base)
        gl->DrawElementsInstancedBaseVertex(mode, count, type, offset, instances_of(call), base);
    else
        gl->DrawElementsInstanced(mode, count, type, offset, instances_of(call));
}

void gp_issue_command(const gp_gl *gl, const glpick_draw_call *call, uint32_t command) {
    const size_t stride = call->stride       ? (size_t)call->stride
                          : call->index_type ? ELEMENTS_COMMAND_SIZE
                                             : ARRAYS_COMMAND_SIZE;
    const void *indirect = gp_gl_offset((uintptr_t)call->offset + command * stride);
    if (call->source == GLPICK_DRAW_DIRECT)
        issue_direct(&gl->call, call, command);
    else if (call->source == GLPICK_DRAW_FEEDBACK && call->instance_count > 1)
        gl->call.DrawTransformFeedbackStreamInstanced(call->mode, call->feedback, call->stream,
                                                      call->instance_count);
    else if (call->source == GLPICK_DRAW_FEEDBACK)
        gl->call.DrawTransformFeedbackStream(call->mode, call->feedback, call->stream);
    else if (call->index_type)
        gl->call.DrawElementsIndirect(call->mode, call->index_type, indirect);
    else
        gl->call.DrawArraysIndirect(call->mode, indirect);
}

void gp_issue_call(const gp_gl *gl, const glpick_draw_call *call) {
    const gp_gl_table *table = &gl->call;
    const GLenum mode = call->mode, type = call->index_type;
    const GLsizei count = call->draw_count;
    const bool counted = call->source == GLPICK_DRAW_INDIRECT_COUNT,
               direct = call->source == GLPICK_DRAW_DIRECT && count > 1 &&
                        instances_of(call) == 1 && !call->base_instance &&
                        gp_gl_has(gl, GP_GL_DESKTOP);
    if (counted && type)
        table->MultiDrawElementsIndirectCount(mode, type, call->offset, call->count_offset, count,
                                              call->stride);
    else if (counted)
        table->MultiDrawArraysIndirectCount(mode, call->offset, call->count_offset, count,
                                            call->stride);
    else if (gp_goes_whole(gl, call) && type)
        table->MultiDrawElementsIndirect(mode, type, call->offset, count, call->stride);
    else if (gp_goes_whole(gl, call))
        table->MultiDrawArraysIndirect(mode, call->offset, count, call->stride);
    else if (direct && type && call->base_vertices)
        table->MultiDrawElementsBaseVertex(mode, call->counts, type, call->offsets, count,
                                           call->base_vertices);
    else if (direct && type)
        table->MultiDrawElements(mode, call->counts, type, call->offsets, count);
    else if (direct)
        table->MultiDrawArrays(mode, call->firsts, call->counts, count);
    else
        for (uint32_t i = 0; i < gp_command_count(call); i++)
            gp_issue_command(gl, call, i);
}
