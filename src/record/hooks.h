/* The functions that the recording loader replaces. This file is included once for each use of the
 * list, with these macros defined, and it undefines them.
 *
 * GP_DRAW_HOOK(name, parameters, arguments, whether it draws anything, its glpick_draw_call...)
 * GP_CLEAR_HOOK(name, parameters, arguments, its gp_clear...)
 * GP_HOOK(result, name, parameters), whose body is in loader.c */
/* clang-format off */
#define GP_ARRAYS .mode = mode, .first = first, .count = count
#define GP_ELEMENTS .mode = mode, .count = count, .index_type = type, .offset = indices
#define GP_MULTI .mode = mode, .counts = counts, .draw_count = draws
#define GP_INDIRECT(kind) .source = GLPICK_DRAW_##kind, .mode = mode, .offset = indirect
#define GP_FEEDBACK .source = GLPICK_DRAW_FEEDBACK, .mode = mode, .feedback = id
#define GP_DEPTH .buffers = buffer == GL_DEPTH ? GL_DEPTH_BUFFER_BIT : 0
#define GP_STENCIL .buffers = buffer == GL_STENCIL ? GL_STENCIL_BUFFER_BIT : 0, .stencil = value
#define GP_BOTH .buffers = GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT, .stencil = &stencil

GP_DRAW_HOOK(DrawArrays, (GLenum mode, GLint first, GLsizei count), (mode, first, count),
    true, GP_ARRAYS)
GP_DRAW_HOOK(DrawArraysInstanced, (GLenum mode, GLint first, GLsizei count, GLsizei instances),
    (mode, first, count, instances), instances, GP_ARRAYS, .instance_count = instances)
GP_DRAW_HOOK(DrawArraysInstancedBaseInstance,
    (GLenum mode, GLint first, GLsizei count, GLsizei instances, GLuint base),
    (mode, first, count, instances, base),
    instances, GP_ARRAYS, .instance_count = instances, .base_instance = base)
GP_DRAW_HOOK(DrawElements, (GLenum mode, GLsizei count, GLenum type, const void *indices),
    (mode, count, type, indices), true, GP_ELEMENTS)
GP_DRAW_HOOK(DrawElementsBaseVertex,
    (GLenum mode, GLsizei count, GLenum type, const void *indices, GLint base),
    (mode, count, type, indices, base), true, GP_ELEMENTS, .base_vertex = base)
GP_DRAW_HOOK(DrawRangeElements,
    (GLenum mode, GLuint start, GLuint end, GLsizei count, GLenum type, const void *indices),
    (mode, start, end, count, type, indices), true, GP_ELEMENTS)
GP_DRAW_HOOK(DrawRangeElementsBaseVertex,
    (GLenum mode, GLuint start, GLuint end, GLsizei count, GLenum type, const void *indices, GLint base),
    (mode, start, end, count, type, indices, base), true, GP_ELEMENTS, .base_vertex = base)
GP_DRAW_HOOK(DrawElementsInstanced,
    (GLenum mode, GLsizei count, GLenum type, const void *indices, GLsizei instances),
    (mode, count, type, indices, instances), instances, GP_ELEMENTS, .instance_count = instances)
GP_DRAW_HOOK(DrawElementsInstancedBaseVertex,
    (GLenum mode, GLsizei count, GLenum type, const void *indices, GLsizei instances, GLint base),
    (mode, count, type, indices, instances, base),
    instances, GP_ELEMENTS, .instance_count = instances, .base_vertex = base)
GP_DRAW_HOOK(DrawElementsInstancedBaseInstance,
    (GLenum mode, GLsizei count, GLenum type, const void *indices, GLsizei instances, GLuint base),
    (mode, count, type, indices, instances, base),
    instances, GP_ELEMENTS, .instance_count = instances, .base_instance = base)
GP_DRAW_HOOK(DrawElementsInstancedBaseVertexBaseInstance,
    (GLenum mode, GLsizei count, GLenum type, const void *indices, GLsizei instances, GLint vertex, GLuint base),
    (mode, count, type, indices, instances, vertex, base),
    instances, GP_ELEMENTS, .instance_count = instances, .base_vertex = vertex, .base_instance = base)
GP_DRAW_HOOK(MultiDrawArrays, (GLenum mode, const GLint *firsts, const GLsizei *counts, GLsizei draws),
    (mode, firsts, counts, draws), draws, GP_MULTI, .firsts = firsts)
GP_DRAW_HOOK(MultiDrawElements,
    (GLenum mode, const GLsizei *counts, GLenum type, const void *const *indices, GLsizei draws),
    (mode, counts, type, indices, draws), draws, GP_MULTI, .index_type = type, .offsets = indices)
GP_DRAW_HOOK(MultiDrawElementsBaseVertex,
    (GLenum mode, const GLsizei *counts, GLenum type, const void *const *indices, GLsizei draws, const GLint *bases),
    (mode, counts, type, indices, draws, bases),
    draws, GP_MULTI, .index_type = type, .offsets = indices, .base_vertices = bases)
GP_DRAW_HOOK(DrawArraysIndirect, (GLenum mode, const void *indirect), (mode, indirect),
    true, GP_INDIRECT(INDIRECT))
GP_DRAW_HOOK(DrawElementsIndirect, (GLenum mode, GLenum type, const void *indirect),
    (mode, type, indirect), true, GP_INDIRECT(INDIRECT), .index_type = type)
GP_DRAW_HOOK(MultiDrawArraysIndirect, (GLenum mode, const void *indirect, GLsizei draws, GLsizei stride),
    (mode, indirect, draws, stride),
    draws, GP_INDIRECT(INDIRECT), .draw_count = draws, .stride = stride)
GP_DRAW_HOOK(MultiDrawElementsIndirect,
    (GLenum mode, GLenum type, const void *indirect, GLsizei draws, GLsizei stride),
    (mode, type, indirect, draws, stride),
    draws, GP_INDIRECT(INDIRECT), .index_type = type, .draw_count = draws, .stride = stride)
GP_DRAW_HOOK(MultiDrawArraysIndirectCount,
    (GLenum mode, const void *indirect, GLintptr place, GLsizei most, GLsizei stride),
    (mode, indirect, place, most, stride),
    most, GP_INDIRECT(INDIRECT_COUNT), .count_offset = place, .draw_count = most, .stride = stride)
GP_DRAW_HOOK(MultiDrawElementsIndirectCount,
    (GLenum mode, GLenum type, const void *indirect, GLintptr place, GLsizei most, GLsizei stride),
    (mode, type, indirect, place, most, stride),
    most, GP_INDIRECT(INDIRECT_COUNT), .index_type = type, .count_offset = place, .draw_count = most,
    .stride = stride)
GP_DRAW_HOOK(DrawTransformFeedback, (GLenum mode, GLuint id), (mode, id), true, GP_FEEDBACK)
GP_DRAW_HOOK(DrawTransformFeedbackStream, (GLenum mode, GLuint id, GLuint stream), (mode, id, stream),
    true, GP_FEEDBACK, .stream = stream)
GP_DRAW_HOOK(DrawTransformFeedbackInstanced, (GLenum mode, GLuint id, GLsizei instances),
    (mode, id, instances), instances, GP_FEEDBACK, .instance_count = instances)
GP_DRAW_HOOK(DrawTransformFeedbackStreamInstanced,
    (GLenum mode, GLuint id, GLuint stream, GLsizei instances), (mode, id, stream, instances),
    instances, GP_FEEDBACK, .stream = stream, .instance_count = instances)

GP_CLEAR_HOOK(Clear, (GLbitfield buffers), (buffers), .buffers = buffers)
GP_CLEAR_HOOK(ClearBufferfv, (GLenum buffer, GLint number, const GLfloat *value),
    (buffer, number, value), GP_DEPTH)
GP_CLEAR_HOOK(ClearBufferiv, (GLenum buffer, GLint number, const GLint *value),
    (buffer, number, value), GP_STENCIL)
GP_CLEAR_HOOK(ClearBufferuiv, (GLenum buffer, GLint number, const GLuint *value),
    (buffer, number, value), .buffers = 0)
GP_CLEAR_HOOK(ClearBufferfi, (GLenum buffer, GLint number, GLfloat depth, GLint stencil),
    (buffer, number, depth, stencil), GP_BOTH)
GP_CLEAR_HOOK(ClearNamedFramebufferfv, (GLuint name, GLenum buffer, GLint number, const GLfloat *value),
    (name, buffer, number, value), GP_DEPTH, .framebuffer = &name)
GP_CLEAR_HOOK(ClearNamedFramebufferiv, (GLuint name, GLenum buffer, GLint number, const GLint *value),
    (name, buffer, number, value), GP_STENCIL, .framebuffer = &name)
GP_CLEAR_HOOK(ClearNamedFramebufferuiv, (GLuint name, GLenum buffer, GLint number, const GLuint *value),
    (name, buffer, number, value), .buffers = 0)
GP_CLEAR_HOOK(ClearNamedFramebufferfi, (GLuint name, GLenum buffer, GLint number, GLfloat depth, GLint stencil),
    (name, buffer, number, depth, stencil), GP_BOTH, .framebuffer = &name)

GP_HOOK(void, Begin, (GLenum))
GP_HOOK(void, CallList, (GLuint))
GP_HOOK(void, CallLists, (GLsizei, GLenum, const void *))
GP_HOOK(void, AttachShader, (GLuint, GLuint))
GP_HOOK(void, DetachShader, (GLuint, GLuint))
GP_HOOK(void, LinkProgram, (GLuint))
GP_HOOK(void, ProgramBinary, (GLuint, GLenum, const void *, GLsizei))
GP_HOOK(GLuint, CreateShaderProgramv, (GLenum, GLsizei, const char *const *))
GP_HOOK(void, GetAttachedShaders, (GLuint, GLsizei, GLsizei *, GLuint *))
GP_HOOK(void, GetProgramiv, (GLuint, GLenum, GLint *))

#undef GP_ARRAYS
#undef GP_ELEMENTS
#undef GP_MULTI
#undef GP_INDIRECT
#undef GP_FEEDBACK
#undef GP_DEPTH
#undef GP_STENCIL
#undef GP_BOTH
#undef GP_DRAW_HOOK
#undef GP_CLEAR_HOOK
#undef GP_HOOK
/* clang-format on */
