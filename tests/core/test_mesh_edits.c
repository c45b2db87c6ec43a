/* Hiding faces, and replacing or appending to a mesh. The oracle is a scene that is built afresh
 * with what the edit should leave. */
#include "fixture.h"
#include "scene_data.h"

#include <stdlib.h>
#include <string.h>

enum { SAMPLES = 60, MOST_FACES = 1024, WIDTH = 96, HEIGHT = 80 };

/* A face list whose tags are the faces' numbers in the whole mesh. */
typedef struct face_list {
    uint32_t sizes[MOST_FACES], tags[MOST_FACES], corners[16 * MOST_FACES];
    glpick_mesh_desc desc;
} face_list;

/* Lists the faces of a draw whose `parts` entry is `part`. */
static void list_faces(face_list *list, const glpick_mesh_desc *draw, const uint8_t *parts,
                       uint8_t part) {
    assembly all = assemble(draw);
    uint32_t count = 0, used = 0;
    assert_true(all.sizes.count <= MOST_FACES && all.vertices.count <= COUNT_OF(list->corners));
    for (uint32_t face = 0, first = 0; face < all.sizes.count; first += all.sizes.at[face++]) {
        if (parts && parts[face] != part)
            continue;
        memcpy(list->corners + used, all.vertices.at + first,
               all.sizes.at[face] * sizeof(uint32_t));
        used += list->sizes[count] = all.sizes.at[face];
        list->tags[count++] = face;
    }
    list->desc =
        *MESH(GLPICK_FACE_LIST, .position_type = draw->position_type, .positions = draw->positions,
              .position_stride = draw->position_stride, .vertex_count = draw->vertex_count,
              .indices = list->corners, .index_count = used, .face_sizes = list->sizes,
              .face_count = count, .face_tags = list->tags);
    assembly_free(&all);
}

typedef struct answers {
    uint32_t count;
    double numbers[16384];
} answers;

static void note(answers *noted, double number) {
    assert_true(noted->count < COUNT_OF(noted->numbers));
    noted->numbers[noted->count++] = number;
}

static void note_hit(answers *noted, glpick_hit hit) {
    note(noted, hit.kind);
    note(noted, hit.kind ? hit.depth : 0);
    note(noted, hit.kind > GLPICK_KIND_LINE ? hit.tag : 0);
}

static void note_picks(answers *noted) {
    static const uint32_t MODES[] = {GLPICK_PICK_POINT, GLPICK_PICK_LINE, GLPICK_PICK_FACE};
    test_random random = {5};
    for (int i = 0; i < SAMPLES; i++) {
        const double xy[2] = {random_between(&random, 10, WIDTH - 10),
                              random_between(&random, 10, HEIGHT - 10)};
        for (size_t m = 0; m < COUNT_OF(MODES); m++) {
            note_hit(noted, PICK(xy[0], xy[1], MODES[m]));
            note(noted, (double)PICK_ALL(xy[0], xy[1], MODES[m]));
        }
        note_hit(noted, PICK(xy[0], xy[1], GLPICK_PICK_LINE, .crease_degrees = 60));
        int32_t tag;
        assert_ok(
            glpick_pick_many(fixture.picker, &fixture.view, QUERY(0, 0, GLPICK_PICK_FACE), xy, 1,
                             &(glpick_hit_arrays){GLPICK_SIZED(glpick_hit_arrays), .tags = &tag}));
        note(noted, tag);
    }
}

static void note_regions(answers *noted) {
    for (glpick_element_kind kind = 0; kind <= GLPICK_ELEMENT_OBJECT; kind++)
        for (glpick_rule rule = 0; rule <= GLPICK_INSIDE; rule++)
            for (uint32_t flags = 0; flags <= GLPICK_THROUGH; flags += GLPICK_THROUGH) {
                note(noted,
                     (double)SELECT(kind, BOX(30, 20, 70, 50), .rule = rule, .flags = flags));
                note(noted, (double)SELECT(kind, EVERYWHERE, .rule = rule, .flags = flags));
            }
}

static answers *answers_now(void) {
    answers *noted = test_allocate(1, sizeof *noted);
    note_picks(noted);
    note_regions(noted);
    if (fixture.loader) {
        float depths[WIDTH * HEIGHT];
        assert_ok(glpick_render_maps(
            fixture.picker, &fixture.view,
            &(glpick_map_desc){GLPICK_SIZED(glpick_map_desc), .depths = depths}));
        for (size_t i = 0; i < COUNT_OF(depths); i++)
            note(noted, depths[i] < 1e30f ? depths[i] : 0);
    }
    return noted;
}

/* Frees `expected`. */
static void expect_answers(answers *expected) {
    answers *actual = answers_now();
    assert_int_equal(actual->count, expected->count);
    for (uint32_t i = 0; i < actual->count; i++)
        assert_that(actual->numbers[i] - expected->numbers[i] < 1e-4 &&
                        expected->numbers[i] - actual->numbers[i] < 1e-4,
                    "answer %u is %g, not %g", i, actual->numbers[i], expected->numbers[i]);
    free(actual);
    free(expected);
}

static answers *answers_of(const glpick_mesh_desc *mesh) {
    fixture_clear();
    fixture_add(mesh);
    answers *noted = answers_now();
    fixture_clear();
    return noted;
}

static scene_data start_round(uint32_t round, test_random *random, glpick_mesh_desc *draw) {
    scene_data scene = knot_scene(40, 8);
    *random = (test_random){round + 1};
    *draw = round % 3
                ? random_draw(&scene, random, round % 3 == 1 ? GLPICK_QUADS : GLPICK_FACE_LIST)
                : scene.objects[0].mesh;
    const camera cam = plain_camera(random, WIDTH, HEIGHT);
    fixture.view = camera_view(&cam, UNMOVED);
    return scene;
}

static void hidden_faces_are_as_if_deleted(void **state) {
    (void)state;
    static face_list whole, rest, gone;
    for (uint32_t round = 0; round < fixture_rounds(6); round++) {
        test_random random;
        glpick_mesh_desc draw;
        scene_data scene = start_round(round, &random, &draw);
        uint8_t hidden[MOST_FACES];
        for (size_t face = 0; face < MOST_FACES; face++)
            hidden[face] = random_chance(&random, 0.5);
        list_faces(&whole, &draw, NULL, 0);
        list_faces(&rest, &draw, hidden, 0);
        list_faces(&gone, &draw, hidden, 1);
        answers *without = answers_of(&rest.desc);
        const glpick_object object = fixture_add(&whole.desc);
        answers *with = answers_now();
        assert_ok(
            glpick_object_hide_faces(fixture.scene, object, gone.tags, gone.desc.face_count, true));
        expect_answers(without);
        uint32_t listed[MOST_FACES];
        size_t count;
        assert_ok(
            glpick_object_get_hidden_faces(fixture.scene, object, listed, MOST_FACES, &count));
        assert_int_equal(count, gone.desc.face_count);
        assert_memory_equal(listed, gone.tags, count * sizeof *listed);
        assert_ok(
            glpick_object_hide_faces(fixture.scene, object, NULL, whole.desc.face_count, false));
        expect_answers(with);
        scene_data_free(&scene);
    }
}

static void a_face_that_is_not_there_hides_nothing(void **state) {
    (void)state;
    fixture.view = camera_p();
    const glpick_object cube = ADD(GLPICK_QUADS, CUBE);
    const uint64_t revision = glpick_scene_revision(fixture.scene);
    assert_status(glpick_object_hide_faces(fixture.scene, cube, (uint32_t[]){0, 6}, 2, true),
                  GLPICK_ERROR_ARGUMENT);
    assert_mentions(glpick_scene_error(fixture.scene), "face 6");
    assert_ok(glpick_object_hide_faces(fixture.scene, cube, (uint32_t[]){0}, 1, false));
    assert_int_equal(glpick_scene_revision(fixture.scene), revision);
    assert_primitive(PICK(50, 50, GLPICK_PICK_FACE), 0, 0);

    assert_ok(glpick_object_hide_faces(fixture.scene, cube, (uint32_t[]){0, 0}, 2, true));
    assert_primitive(PICK(50, 50, GLPICK_PICK_FACE), 0, 1);
    assert_ok(glpick_object_hide_faces(fixture.scene, cube, (uint32_t[]){0}, 1, false));
    assert_primitive(PICK(50, 50, GLPICK_PICK_FACE), 0, 0);
}

static void a_mesh_that_is_appended_to_equals_one_made_whole(void **state) {
    (void)state;
    static face_list whole, first, second;
    for (uint32_t round = 0; round < fixture_rounds(3); round++) {
        test_random random;
        glpick_mesh_desc draw;
        scene_data scene = start_round(round, &random, &draw);
        list_faces(&whole, &draw, NULL, 0);
        uint8_t parts[MOST_FACES];
        for (size_t face = 0; face < MOST_FACES; face++)
            parts[face] = 2 * face >= whole.desc.face_count;
        list_faces(&first, &draw, parts, 0);
        list_faces(&second, &draw, parts, 1);
        answers *expected = answers_of(&whole.desc);
        const glpick_object object = ADD(GLPICK_QUADS, CUBE);
        assert_ok(glpick_object_set_mesh(fixture.scene, object, &first.desc));
        second.desc.flags = GLPICK_MESH_APPEND;
        second.desc.base_vertex = -(int32_t)draw.vertex_count;
        second.desc.vertex_count = 0;
        assert_ok(glpick_object_set_mesh(fixture.scene, object, &second.desc));
        expect_answers(expected);
        scene_data_free(&scene);
    }
}

static void appending_keeps_what_the_mesh_had(void **state) {
    (void)state;
    glpick_material *cut;
    assert_ok(glpick_material_create(fixture.scene,
                                     &(glpick_material_desc){GLPICK_SIZED(glpick_material_desc),
                                                             .alpha = (uint8_t[]){255, 0},
                                                             .width = 2, .height = 1},
                                     &cut));
    const glpick_object object =
        ADD(GLPICK_QUADS, XYZ(RECT(0, 0, 40, 40, 10), RECT(0, 50, 40, 90, 10)),
            .uvs = (float[]){0, 0, 0, 1, 1, 1, 1, 0, 0, 0, 0, 1, 1, 1, 1, 0}, .materials = &cut,
            .material_count = 1, .face_tags = (uint32_t[]){7, 8});
    glpick_material_release(cut);
    assert_ok(glpick_object_hide_faces(fixture.scene, object, (uint32_t[]){1}, 1, true));
    assert_int_equal(SELECT(GLPICK_ELEMENT_FACE, EVERYWHERE), 1);
    assert_ok(glpick_object_set_mesh(
        fixture.scene, object,
        MESH(GLPICK_TRIANGLE_STRIP, .flags = GLPICK_MESH_APPEND, .vertex_count = 5,
             .positions = (float[]){O(50, 0), O(50, 40), O(90, 0), O(90, 40), O(70, 70)},
             .count = 4, .uvs = (float[]){2, 2, 2, 2, 2, 2, 2, 2, 0, 0},
             .lines = (uint32_t[]){3, 4}, .line_count = 1)));
    assert_int_equal(glpick_selection_count(fixture.selection), 1);
    assert_int_equal(PICK(10, 20, GLPICK_PICK_QUAD).tag, 7);
    assert_miss(PICK(30, 20, GLPICK_PICK_FACE));
    assert_miss(PICK(10, 70, GLPICK_PICK_FACE));
    const glpick_hit hit = PICK(85, 35, GLPICK_PICK_FACE);
    assert_primitive(hit, 0, 3);
    assert_int_equal(hit.tag, GLPICK_NONE);
    assert_near(hit.uv[0], 2, 1e-6);
    assert_edge(PICK(80, 55, GLPICK_PICK_LINE), 11, 12);
}

static void a_new_mesh_keeps_the_handle_style_and_instances(void **state) {
    (void)state;
    const glpick_object object = ADD(
        GLPICK_QUADS, XYZ(RECT(0, 0, 20, 20, 10)), .style = STYLE(.user_value = 9),
        .instances = (double[]){TRANSLATION(0, 0, 0), TRANSLATION(50, 0, 0)}, .instance_count = 2);
    const glpick_object sharer =
        ADD(0, .share_mesh = object, .transform = (double[]){TRANSLATION(25, 0, 0)});
    assert_int_equal(SELECT(GLPICK_ELEMENT_FACE, EVERYWHERE), 3);
    glpick_selection *instances = glpick_selection_create(fixture.scene, GLPICK_ELEMENT_OBJECT);
    assert_ok(glpick_selection_invert(instances));
    assert_ok(glpick_object_set_mesh(fixture.scene, object,
                                     MESH(GLPICK_LINES, XYZ(O(0, 80), O(20, 80)))));
    const glpick_hit hit = PICK(60, 80, GLPICK_PICK_PRIMITIVE);
    assert_edge(hit, 0, 1);
    assert_true(hit.object.generation == object.generation && hit.instance == 1 &&
                hit.user_value == 9);
    assert_miss(PICK(10, 10, GLPICK_PICK_FACE));
    assert_primitive(PICK(35, 10, GLPICK_PICK_FACE), sharer.index, 0);
    assert_int_equal(glpick_selection_count(fixture.selection), 1);
    assert_int_equal(glpick_selection_count(instances), 3);
    glpick_selection_destroy(instances);

    assert_ok(glpick_object_set_mesh(fixture.scene, object, MESH(0, .share_mesh = sharer)));
    assert_ok(glpick_object_move_vertices(
        fixture.scene, sharer,
        &(glpick_move_desc){GLPICK_SIZED(glpick_move_desc), .position_type = GLPICK_DOUBLE,
                            .positions = (double[]){RECT(0, 40, 20, 60, 10)}, .count = 4}));
    assert_primitive(PICK(60, 50, GLPICK_PICK_FACE), object.index, 0);
}

static void a_bad_mesh_leaves_the_old_one(void **state) {
    (void)state;
    const glpick_object object = ADD(GLPICK_QUADS, XYZ(RECT(0, 0, 20, 20, 10)));
    const uint64_t revision = glpick_scene_revision(fixture.scene);
    for (uint32_t flags = 0; flags <= GLPICK_MESH_APPEND; flags += GLPICK_MESH_APPEND) {
        assert_status(glpick_object_set_mesh(
                          fixture.scene, object,
                          MESH(GLPICK_LINES, XYZ(O(0, 0), O(9, 9)), INDICES(0, 2), .flags = flags)),
                      GLPICK_ERROR_ARGUMENT);
        assert_mentions(glpick_scene_error(fixture.scene), "out of range");
    }
    assert_status(glpick_scene_add(fixture.scene,
                                   MESH(GLPICK_QUADS, CUBE, .flags = GLPICK_MESH_APPEND), NULL),
                  GLPICK_ERROR_ARGUMENT);
    assert_mentions(glpick_scene_error(fixture.scene), "append");
    assert_int_equal(glpick_scene_revision(fixture.scene), revision);
    assert_primitive(PICK(10, 10, GLPICK_PICK_FACE), 0, 0);
}

int main(int argc, char **argv) {
    (void)argv;
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(hidden_faces_are_as_if_deleted),
        FIXTURE_TEST(a_face_that_is_not_there_hides_nothing),
        FIXTURE_TEST(a_mesh_that_is_appended_to_equals_one_made_whole),
        FIXTURE_TEST(appending_keeps_what_the_mesh_had),
        FIXTURE_TEST(a_new_mesh_keeps_the_handle_style_and_instances),
        FIXTURE_TEST(a_bad_mesh_leaves_the_old_one),
    };
    return RUN_ON_EITHER_ENGINE(tests, argc);
}
