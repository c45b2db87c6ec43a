/* A mesh's index types, by glpick's names and by OpenGL's, and restart at a type's highest value.
 */
#include "fixture.h"

#include <glpick/select_mode.h>

static const struct {
    uint32_t type, highest;
} TYPES[] = {{GLPICK_UINT8, UINT8_MAX},   {GL_UNSIGNED_BYTE, UINT8_MAX},
             {GLPICK_UINT16, UINT16_MAX}, {GL_UNSIGNED_SHORT, UINT16_MAX},
             {GLPICK_UINT32, UINT32_MAX}, {GL_UNSIGNED_INT, UINT32_MAX}};

/* As a strip, vertices 0 to 3 are a quad on the left and 4 to 7 one on the right. */
static const float TWO_QUADS[256][3] = {{O(10, 20)}, {O(10, 80)}, {O(35, 20)},
                                        {O(35, 80)}, {O(65, 20)}, {O(65, 80)},
                                        {O(90, 20)}, {O(90, 80)}, [255] = {O(50, 5)}};

/* A strip over TWO_QUADS with its indices stored as TYPES[row]. It is valid until the next call. */
static glpick_mesh_desc strip(size_t row, const uint32_t *indices, size_t count) {
    static union {
        uint8_t bytes[16];
        uint16_t shorts[16];
        uint32_t ints[16];
    } packed;
    for (size_t i = 0; i < count; i++)
        if (TYPES[row].highest == UINT8_MAX)
            packed.bytes[i] = (uint8_t)indices[i];
        else if (TYPES[row].highest == UINT16_MAX)
            packed.shorts[i] = (uint16_t)indices[i];
        else
            packed.ints[i] = indices[i];
    return *MESH(GLPICK_TRIANGLE_STRIP, .positions = TWO_QUADS, .vertex_count = COUNT_OF(TWO_QUADS),
                 .indices = &packed, .index_count = count,
                 .index_type = (glpick_index_type)TYPES[row].type);
}
#define STRIP(row, ...) strip(row, (uint32_t[]){__VA_ARGS__}, COUNT_OF(((uint32_t[]){__VA_ARGS__})))

static void an_index_type_may_be_named_by_either_enum(void **state) {
    (void)state;
    for (size_t row = 0; row < COUNT_OF(TYPES); row++) {
        const glpick_mesh_desc mesh = STRIP(row, 4, 5, 6, 7);
        fixture_add(&mesh);
        assert_element(PICK(70, 30, GLPICK_PICK_FACE), GLPICK_KIND_TRIANGLE, 4, 5, 6);
        assert_element(PICK(85, 70, GLPICK_PICK_FACE), GLPICK_KIND_TRIANGLE, 6, 5, 7);
        assert_int_equal(SELECT(GLPICK_ELEMENT_VERTEX, EVERYWHERE), 4);
        fixture_clear();
    }
}

static void fixed_restart_is_at_the_highest_index_whatever_restart_index_says(void **state) {
    (void)state;
    for (size_t row = 0; row < COUNT_OF(TYPES); row++)
        for (int32_t base = 0; base >= -1; base--) {
            const uint32_t v = (uint32_t)-base;
            glpick_mesh_desc mesh =
                STRIP(row, v, v + 1, v + 2, v + 3, TYPES[row].highest, v + 4, v + 5, v + 6, v + 7);
            mesh.flags = GLPICK_MESH_RESTART_FIXED;
            mesh.base_vertex = base;
            mesh.restart_index = 2 * v;
            fixture_add(&mesh);
            assert_element(PICK(15, 30, GLPICK_PICK_FACE), GLPICK_KIND_TRIANGLE, 0, 1, 2);
            assert_miss(PICK(50, 50, GLPICK_PICK_FACE));
            assert_element(PICK(70, 30, GLPICK_PICK_FACE), GLPICK_KIND_TRIANGLE, 4, 5, 6);
            assert_primitive(PICK(70, 30, GLPICK_PICK_FACE), 0, 2);
            assert_int_equal(SELECT(GLPICK_ELEMENT_FACE, EVERYWHERE), 4);
            fixture_clear();
        }
}

static void index_255_restarts_only_bytes_and_only_with_the_flag(void **state) {
    (void)state;
    for (size_t row = 0; row < COUNT_OF(TYPES); row++)
        for (int fixed = 0; fixed < 2; fixed++) {
            glpick_mesh_desc mesh = STRIP(row, 2, 4, 255);
            mesh.flags = fixed ? GLPICK_MESH_RESTART_FIXED : 0;
            fixture_add(&mesh);
            const glpick_hit hit = PICK(50, 15, GLPICK_PICK_FACE);
            if (fixed && TYPES[row].highest == UINT8_MAX)
                assert_miss(hit);
            else
                assert_element(hit, GLPICK_KIND_TRIANGLE, 2, 4, 255);
            fixture_clear();
        }
}

/* Naming each primitive gives a record for each of the four triangles. */
static void selection_mode_takes_the_same_types_and_restart(void **state) {
    (void)state;
    glpick_selector *selector = glpick_selector_create(fixture.scene);
    for (size_t row = 0; row < COUNT_OF(TYPES); row++) {
        uint32_t buffer[64];
        int32_t records = 0;
        glpick_mesh_desc mesh = STRIP(row, 0, 1, 2, 3, TYPES[row].highest, 4, 5, 6, 7);
        mesh.flags = GLPICK_MESH_RESTART_FIXED;
        assert_ok(glpick_select_buffer(selector, COUNT_OF(buffer), buffer));
        assert_ok(glpick_render_mode(selector, GLPICK_SELECT, NULL));
        assert_ok(glpick_selector_set_view(selector, &fixture.view));
        assert_ok(glpick_selector_draw_arrays(selector, &mesh, GLPICK_NAME_PRIMITIVES));
        assert_ok(glpick_render_mode(selector, GLPICK_RENDER, &records));
        assert_int_equal(records, 4);
    }
    glpick_selector_destroy(selector);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(an_index_type_may_be_named_by_either_enum),
        FIXTURE_TEST(fixed_restart_is_at_the_highest_index_whatever_restart_index_says),
        FIXTURE_TEST(index_255_restarts_only_bytes_and_only_with_the_flag),
        FIXTURE_TEST(selection_mode_takes_the_same_types_and_restart),
    };
    return RUN_WITHOUT_GL(tests);
}
