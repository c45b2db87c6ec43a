/* A record of the whole of a context's state. */
#include "gl_state.h"
#include "support/check.h"

#include <string.h>

/* `index` is a texture unit, a binding point, a draw buffer, a viewport or an attribute. */
typedef enum asking { PLAIN, PER_UNIT, INDEXED, ATTRIBUTE } asking;

typedef struct answer {
    asking how;
    GLenum name;
    GLuint index;
    int32_t words[16];
} answer;

static answer remembered[8192];
static size_t remembered_count;

static bool ask(answer *a) {
    GLint words[1024], unit;
    GLfloat numbers[1024];
    memset(words, 0, sizeof a->words);
    memset(numbers, 0, sizeof a->words);
    glGetIntegerv(GL_ACTIVE_TEXTURE, &unit);
    if (a->how == PER_UNIT)
        glActiveTexture(GL_TEXTURE0 + a->index);
    if (a->how == INDEXED)
        glGetIntegeri_v(a->name, a->index, words);
    else if (a->how == ATTRIBUTE)
        glGetVertexAttribfv(a->index, a->name, numbers);
    else
        glGetFloatv(a->name, numbers);
    glActiveTexture((GLenum)unit);
    memcpy(a->words, a->how == INDEXED ? (void *)words : numbers, sizeof a->words);
    return glGetError() == GL_NO_ERROR;
}

static void keep_if_known(asking how, GLenum name, GLuint index) {
    answer a = {.how = how, .name = name, .index = index};
    assert_true(remembered_count < COUNT_OF(remembered));
    if (ask(&a))
        remembered[remembered_count++] = a;
}

void state_discover(void) {
    enum { OCCLUSION_TEST_RESULT_HP = 0x8166 }; /* reading it clears it */
    const GLenum indexed[] = {GL_BLEND,
                              GL_BLEND_SRC_RGB,
                              GL_BLEND_DST_ALPHA,
                              GL_WINDOW_RECTANGLE_EXT,
                              GL_COLOR_WRITEMASK,
                              GL_VIEWPORT,
                              GL_SCISSOR_BOX,
                              GL_SCISSOR_TEST,
                              GL_DEPTH_RANGE,
                              GL_UNIFORM_BUFFER_BINDING,
                              GL_UNIFORM_BUFFER_SIZE,
                              GL_TRANSFORM_FEEDBACK_BUFFER_BINDING};
    remembered_count = 0;
    /* Later enums describe the device, and Mesa crashes on some. */
    for (GLenum name = 0; name < 0x9500; name++) {
        const bool clock_or_meter = name == GL_TIMESTAMP || name == OCCLUSION_TEST_RESULT_HP ||
                                    (name >= 0x9047 && name <= 0x904B) ||
                                    (name >= 0x87FB && name <= 0x87FD);
        if (!clock_or_meter)
            keep_if_known(PLAIN, name, 0);
    }
    for (GLuint index = 0; index < 8; index++) {
        keep_if_known(PER_UNIT, GL_TEXTURE_BINDING_2D, index);
        keep_if_known(PER_UNIT, GL_SAMPLER_BINDING, index);
        keep_if_known(ATTRIBUTE, GL_CURRENT_VERTEX_ATTRIB, index);
        keep_if_known(ATTRIBUTE, GL_VERTEX_ATTRIB_ARRAY_ENABLED, index);
        keep_if_known(ATTRIBUTE, GL_VERTEX_ATTRIB_ARRAY_BUFFER_BINDING, index);
        for (size_t i = 0; i < COUNT_OF(indexed); i++)
            keep_if_known(INDEXED, indexed[i], index);
    }
    assert_true(remembered_count > 200);
}

void state_remember(void) {
    assert_int_equal(glGetError(), GL_NO_ERROR);
    for (size_t i = 0; i < remembered_count; i++)
        ask(&remembered[i]);
}

void state_expect_unchanged(const char *after) {
    const GLenum error = glGetError();
    assert_that(!error, "%s: GL error 0x%x", after, error);
    for (size_t i = 0; i < remembered_count; i++) {
        answer now = remembered[i];
        ask(&now);
        assert_that(!memcmp(now.words, remembered[i].words, sizeof now.words),
                    "%s: state 0x%x (index %u) has changed", after, now.name, now.index);
    }
}
