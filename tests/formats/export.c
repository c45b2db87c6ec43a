/* What only the library's callers can reach of saving a selection. The command line's tests check
 * the content of the files. */
#include "fixture.h"

#include <stdio.h>

#define STRIP "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 1 1 0\nv 0 2 0\ng a\nf 1 2 3\nf 3 2 4\nf 3 4 5\n"

static void note_map(void *context, const glpick_export_map *map) {
    put_text(context, "object %u, vertices", map->object.index);
    for (size_t i = 0; i < map->vertex_count; i++)
        put_text(context, " %u", map->vertices[i]);
    put_text(context, ", faces");
    for (size_t i = 0; i < map->face_count; i++)
        put_text(context, " %u", map->faces[i]);
}

/* Saves one element of the first object. `map` gets the map as text. */
static glpick_status try_export(glpick_element_kind kind, uint32_t number, size_t model_count,
                                const char *path, bytes *map) {
    glpick_selection *selection = glpick_selection_create(opened.scene, kind);
    const glpick_element element = {.object = opened.objects[0], .number = number};
    assert_ok(glpick_selection_edit(selection, GLPICK_ADD, &element, 1));
    const glpick_placed_model placed = {opened.model, opened.objects};
    const glpick_export_desc what = {
        GLPICK_SIZED(glpick_export_desc), .selection = selection,       .models = &placed,
        .model_count = model_count,       .map = map ? note_map : NULL, .context = map};
    const glpick_status status =
        glpick_selection_save(opened.scene, &what, path, NULL, &opened.error);
    glpick_selection_destroy(selection);
    return status;
}

static void hidden_faces_are_saved_only_if_selected_as_faces(void **state) {
    (void)state;
    load_text("a.obj", STRIP);
    assert_ok(glpick_object_hide_faces(opened.scene, opened.objects[0], (uint32_t[]){0}, 1, true));
    bytes of_group = {0}, of_face = {0};
    assert_ok(try_export(GLPICK_ELEMENT_GROUP, 0, 1, "b.obj", &of_group));
    assert_string_equal(of_group.data, "object 0, vertices 1 2 3 4, faces 1 2");
    assert_ok(try_export(GLPICK_ELEMENT_FACE, 0, 1, "b.obj", &of_face));
    assert_string_equal(of_face.data, "object 0, vertices 0 1 2, faces 0");
    assert_ok(glpick_object_hide_faces(opened.scene, opened.objects[0], NULL, 3, true));
    assert_status(try_export(GLPICK_ELEMENT_OBJECT, 0, 1, "b.obj", NULL), GLPICK_ERROR_ARGUMENT);
    assert_mentions(opened.error.message, "no primitive that is shown");
}

static void without_its_model_an_object_gives_geometry_and_tags(void **state) {
    (void)state;
    load_text("a.obj", STRIP);
    assert_ok(try_export(GLPICK_ELEMENT_FACE, 2, 0, "b.obj", NULL));
    assert_string_equal(read_bytes("b.obj").data, "v 0 1 0\nv 1 1 0\nv 0 2 0\ng tag_0\nf 1 2 3\n");
}

static void the_input_file_is_not_needed_after_the_load(void **state) {
    (void)state;
    load_text("a.obj", "v 0 0 0\nv 1 0 0\nvn 0 0 1\nvn 0 1 0\n");
    assert_int_equal(remove("a.obj"), 0);
    assert_ok(try_export(GLPICK_ELEMENT_VERTEX, 1, 1, "b.obj", NULL));
    assert_string_equal(read_bytes("b.obj").data, "v 1 0 0\nvn 0 1 0\n");
}

static void a_replaced_mesh_is_not_given_its_models_properties(void **state) {
    (void)state;
    load_text("a.obj", STRIP);
    const glpick_mesh_desc cloud = {GLPICK_SIZED(glpick_mesh_desc), .mode = GLPICK_POINTS,
                                    .positions = (float[18]){0}, .vertex_count = 6};
    assert_ok(glpick_object_set_mesh(opened.scene, opened.objects[0], &cloud));
    assert_status(try_export(GLPICK_ELEMENT_VERTEX, 5, 1, "b.ply", NULL), GLPICK_ERROR_ARGUMENT);
    assert_mentions(opened.error.message, "meshes differ");
}

static void a_failed_save_reports_no_map(void **state) {
    (void)state;
    load_text("a.obj", STRIP);
    bytes map = {0};
    assert_status(try_export(GLPICK_ELEMENT_FACE, 0, 1, "absent/b.ply", &map), GLPICK_ERROR_IO);
    assert_int_equal(map.size, 0);
}

static void normals_are_read_for_vertices_that_have_their_own(void **state) {
    (void)state;
    float normals[7] = {9, 9, 9, 9, 9, 9, 9};
    size_t count;
    load_text("a.obj", "v 0 0 0\nv 1 0 0\nv 2 0 0\nvn 0 0 1\nvn 0 -1 0\nvn 1 0 0\n");
    assert_ok(glpick_model_get_normals(opened.model, 0, normals, 2, &count, NULL));
    assert_int_equal(count, 3);
    assert_memory_equal(normals, ((float[]){0, 0, 1, 0, -1, 0, 9}), sizeof normals);
    assert_status(glpick_model_get_normals(opened.model, 1, normals, 2, &count, NULL),
                  GLPICK_ERROR_ARGUMENT);

    load_text("b.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nvn 0 0 1\nf 1//1 2//1 3//1\n");
    assert_ok(glpick_model_get_normals(opened.model, 0, normals, 2, &count, NULL));
    assert_memory_equal(normals, ((float[]){0, 0, 0, 0, 0, 0, 9}), sizeof normals);

    load_text("c.obj", STRIP);
    assert_ok(glpick_model_get_normals(opened.model, 0, NULL, 0, &count, NULL));
    assert_int_equal(count, 0);
}

static void wrong_arguments_are_errors(void **state) {
    (void)state;
    load_text("a.obj", STRIP);
    glpick_selection *selection = glpick_selection_create(opened.scene, GLPICK_ELEMENT_FACE);
    assert_ok(glpick_selection_invert(selection));
    const glpick_export_desc right = {GLPICK_SIZED(glpick_export_desc), .selection = selection};
    const glpick_placed_model no_objects = {opened.model, NULL};
    glpick_export_desc wrong[7] = {right, right, right, right, right, right, right};
    wrong[0].struct_size = 0;
    wrong[1].flags = 1;
    wrong[2].selection = NULL;
    wrong[3].model_count = wrong[4].model_count = 1;
    wrong[4].models = &no_objects;
    wrong[5].set_count = wrong[6].set_count = 1;
    wrong[6].sets = &(glpick_named_set){"", selection};
    for (size_t i = 0; i < COUNT_OF(wrong); i++)
        assert_status(glpick_selection_save(opened.scene, &wrong[i], "b.ply", NULL, NULL),
                      GLPICK_ERROR_ARGUMENT);
    assert_status(glpick_selection_save(opened.scene, NULL, "b.ply", NULL, NULL),
                  GLPICK_ERROR_ARGUMENT);
    assert_status(glpick_selection_save(NULL, &right, "b.ply", NULL, NULL), GLPICK_ERROR_ARGUMENT);
    assert_status(glpick_selection_save(opened.scene, &right, NULL, NULL, NULL),
                  GLPICK_ERROR_ARGUMENT);
    assert_ok(glpick_selection_save(opened.scene, &right, "b.ply", NULL, NULL));
    glpick_selection_destroy(selection);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FILE_TEST(hidden_faces_are_saved_only_if_selected_as_faces),
        FILE_TEST(without_its_model_an_object_gives_geometry_and_tags),
        FILE_TEST(the_input_file_is_not_needed_after_the_load),
        FILE_TEST(a_replaced_mesh_is_not_given_its_models_properties),
        FILE_TEST(a_failed_save_reports_no_map),
        FILE_TEST(normals_are_read_for_vertices_that_have_their_own),
        FILE_TEST(wrong_arguments_are_errors),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
