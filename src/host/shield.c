#include "host/shield.h"

#include "base/error.h"

static const struct kind {
    GLenum resource, target, binding, start, size;
} KINDS[] = {
    {GL_SHADER_STORAGE_BLOCK, GL_SHADER_STORAGE_BUFFER, GL_SHADER_STORAGE_BUFFER_BINDING,
     GL_SHADER_STORAGE_BUFFER_START, GL_SHADER_STORAGE_BUFFER_SIZE},
    {GL_ATOMIC_COUNTER_BUFFER, GL_ATOMIC_COUNTER_BUFFER, GL_ATOMIC_COUNTER_BUFFER_BINDING,
     GL_ATOMIC_COUNTER_BUFFER_START, GL_ATOMIC_COUNTER_BUFFER_SIZE},
};

static gp_shielded swap_for_copy(const gp_gl *gl, const struct kind *kind, GLuint index) {
    const gp_gl_table *call = &gl->call;
    gp_shielded swap = {kind->target, index, .general = gp_gl_integer(gl, kind->binding)};
    call->GetIntegeri_v(kind->binding, index, &swap.buffer);
    call->GetInteger64i_v(kind->start, index, &swap.start);
    call->GetInteger64i_v(kind->size, index, &swap.size);
    if (!swap.buffer)
        return swap;
    const GLint host_buffer = gp_gl_integer(gl, GL_COPY_READ_BUFFER_BINDING);
    GLint64 size = 0;
    call->BindBuffer(GL_COPY_READ_BUFFER, (GLuint)swap.buffer);
    call->GetBufferParameteri64v(GL_COPY_READ_BUFFER, GL_BUFFER_SIZE, &size);
    size = size > swap.start ? size - swap.start : 0;
    size = swap.size && swap.size < size ? swap.size : size;
    call->GenBuffers(1, &swap.copy);
    call->BindBufferBase(kind->target, index, swap.copy);
    call->BufferData(kind->target, (GLsizeiptr)size, NULL, GL_STREAM_COPY);
    if (size)
        call->CopyBufferSubData(GL_COPY_READ_BUFFER, kind->target, (GLintptr)swap.start, 0,
                                (GLsizeiptr)size);
    call->BindBuffer(GL_COPY_READ_BUFFER, (GLuint)host_buffer);
    return swap;
}

bool gp_shield_raise(gp_shield *shield, const gp_gl *gl, const gp_allocator *allocator,
                     const GLuint *owners) {
    gl->call.MemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT);
    for (int stage = 0; stage < GP_STAGES; stage++)
        for (size_t i = 0; i < GP_COUNT_OF(KINDS) && gp_is_new_owner(owners, stage); i++) {
            GLint count = 0, index = 0;
            gl->call.GetProgramInterfaceiv(owners[stage], KINDS[i].resource, GL_ACTIVE_RESOURCES,
                                           &count);
            if (!GP_RESERVE(allocator, *shield, shield->count + (size_t)count))
                return false;
            while (count-- > 0) {
                gl->call.GetProgramResourceiv(owners[stage], KINDS[i].resource, (GLuint)count, 1,
                                              &(GLenum){GL_BUFFER_BINDING}, 1, NULL, &index);
                shield->items[shield->count++] = swap_for_copy(gl, &KINDS[i], (GLuint)index);
            }
        }
    return true;
}

/* In reverse, since two blocks may share a binding, and one copy is then of the other. */
void gp_shield_lower(gp_shield *shield, const gp_gl *gl, const gp_allocator *allocator) {
    while (shield->count) {
        const gp_shielded *swap = &shield->items[--shield->count];
        gp_gl_bind_range(gl, swap->target, swap->index, swap->buffer, swap->start, swap->size);
        gl->call.BindBuffer(swap->target, (GLuint)swap->general);
        gl->call.DeleteBuffers(1, &swap->copy);
    }
    GP_RELEASE(allocator, *shield);
}
