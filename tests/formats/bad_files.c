/* Truncated, corrupt and oversized files, references that leave the folder, and lack of memory. */
#include "gltf_snippets.h"
#include "samples.h"
#include "support/random.h"

#include <stb/stb_image_write.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct ledger {
    size_t calls, fail_at; /* counting from 1; 0 never fails */
    size_t blocks, bytes_asked;
} ledger;

/* The header before each block. */
typedef union block_header {
    size_t size;
    long double alignment;
} block_header;

static void *reallocate(void *context, void *block, size_t size) {
    ledger *book = context;
    block_header *header = block ? (block_header *)block - 1 : NULL;
    if (!size) {
        book->blocks--;
        free(header);
        return NULL;
    }
    book->bytes_asked += size;
    /* A load survives a failure to shrink a block, so those calls are not counted. */
    if ((!header || size > header->size) && ++book->calls == book->fail_at)
        return NULL;
    book->blocks += !block;
    header = realloc(header, sizeof *header + size);
    assert_that(header, "the test is out of memory");
    header->size = size;
    return header + 1;
}

static glpick_status load_counted(const char *path, ledger *book, glpick_model **model) {
    const glpick_load_desc desc = {GLPICK_SIZED(glpick_load_desc), .reallocate = reallocate,
                                   .reallocate_context = book};
    return glpick_model_load(path, &desc, model, &opened.error);
}

static void assert_has_place(const char *path) {
    const char *message = opened.error.message;
    assert_mentions(message, path);
    assert_that(strstr(message, ": line ") || strstr(message, ": byte "), "no place in: %s",
                message);
}

/* OBJ has no counts and no end marker, so a file that is cut between statements is valid. */
static void a_cut_file_is_refused_or_whole(void **state) {
    (void)state;
    assert_true(write_samples(SAMPLE_ASSETS, SAMPLE_ASSET_COUNT));
    for (size_t i = 0; i < SAMPLE_COUNT; i++) {
        const char *path = SAMPLES[i].name;
        bytes file = {0};
        SAMPLES[i].make(&file);
        const size_t whole = file.size - (strstr(path, "text") && file.data[file.size - 1] == '\n');
        for (size_t size = 0; size < whole; size++) {
            write_data(path, file.data, size);
            if (try_load(path, 0) < 0)
                assert_has_place(path);
            else
                assert_that(strstr(path, ".obj"), "%s loads when cut at %zu", path, size);
        }
    }
}

static void a_corrupt_file_is_refused_or_usable(void **state) {
    (void)state;
    assert_true(write_samples(SAMPLE_ASSETS, SAMPLE_ASSET_COUNT));
    test_random random = {11};
    size_t refused = 0, loaded = 0;
    for (size_t round = 0; round < 300 * SAMPLE_COUNT; round++) {
        const sample *chosen = &SAMPLES[round % SAMPLE_COUNT];
        bytes file = {0};
        chosen->make(&file);
        for (uint32_t left = 1 + random_below(&random, 2); left; left--)
            file.data[random_below(&random, (uint32_t)file.size)] =
                (char)(round % 2 ? '0' + random_below(&random, 10) : random_below(&random, 256));
        write_bytes(chosen->name, &file);
        if (try_load(chosen->name, 0) < 0) {
            assert_mentions(opened.error.message, chosen->name);
            refused++;
        } else {
            loaded++;
        }
    }
    assert_true(refused > 300 && loaded > 300);
}

/* A move survives the failure of some allocations, but the move is not under test here. */
static void move_without_failing(glpick_scene *scene, glpick_object object, ledger *book) {
    const ledger before = *book;
    book->fail_at = 0;
    const glpick_move_desc desc = {GLPICK_SIZED(glpick_move_desc), .positions = (float[]){-1, 0, 0},
                                   .count = 1};
    assert_ok(glpick_object_move_vertices(scene, object, &desc));
    book->fail_at = before.fail_at;
    book->calls = before.calls;
}

static glpick_status export_first_object(const glpick_placed_model *placed, glpick_scene *scene,
                                         const char *path, ledger *book) {
    glpick_selection *selection = glpick_selection_create(scene, GLPICK_ELEMENT_OBJECT);
    const glpick_element element = {.object = placed->objects[0]};
    glpick_status status =
        selection ? glpick_selection_edit(selection, GLPICK_ADD, &element, 1) : GLPICK_ERROR_MEMORY;
    const glpick_export_desc what = {GLPICK_SIZED(glpick_export_desc), .selection = selection,
                                     .models = placed, .model_count = 1};
    const glpick_save_desc desc = {GLPICK_SIZED(glpick_save_desc), .reallocate = reallocate,
                                   .reallocate_context = book};
    if (status >= 0)
        status = glpick_selection_save(scene, &what, path, &desc, NULL);
    glpick_selection_destroy(selection);
    return status;
}

static glpick_status load_add_and_save(const char *path, ledger *book) {
    glpick_model *model;
    glpick_status status = load_counted(path, book, &model);
    if (status < 0)
        return status;
    glpick_scene *scene = glpick_scene_create(&(glpick_scene_desc){
        GLPICK_SIZED(glpick_scene_desc), .reallocate = reallocate, .reallocate_context = book});
    glpick_object objects[MAX_OBJECTS];
    status = scene ? glpick_model_add(model, scene, NULL, objects, NULL) : GLPICK_ERROR_MEMORY;
    if (status < 0)
        assert_int_equal(glpick_scene_object_count(scene), 0);
    else
        move_without_failing(scene, objects[0], book);
    bytes own = {0};
    put_text(&own, "out/%s", path);
    const char *const outputs[] = {own.data, strstr(path, ".stl") ? "out/b.obj" : "out/b.stl"};
    for (size_t i = 0; i < COUNT_OF(outputs) && status >= 0; i++) {
        const size_t files = count_files("out");
        status = glpick_model_save(model, scene, objects, outputs[i], NULL, NULL);
        assert_true(status >= 0 || count_files("out") == files);
    }
    const glpick_placed_model placed = {model, objects};
    const char *const exports[] = {"out/c.ply", "out/c.obj", "out/c.xyz", "out/c.stl"};
    const size_t export_count = COUNT_OF(exports) - !!strstr(path, ".xyz"); /* STL needs faces */
    for (size_t i = 0; i < export_count && status >= 0; i++) {
        const size_t files = count_files("out");
        status = export_first_object(&placed, scene, exports[i], book);
        assert_true(status >= 0 || count_files("out") == files);
    }
    glpick_scene_destroy(scene);
    glpick_model_destroy(model);
    return status;
}

static void each_failed_allocation_is_reported_and_leaks_nothing(void **state) {
    (void)state;
    assert_true(write_samples(SAMPLES, SAMPLE_COUNT));
    assert_true(write_samples(SAMPLE_ASSETS, SAMPLE_ASSET_COUNT));
    assert_true(make_folder("out"));
    for (size_t i = 0; i < SAMPLE_COUNT; i++)
        for (size_t fail_at = 1;; fail_at++) {
            ledger book = {.fail_at = fail_at};
            const glpick_status status = load_add_and_save(SAMPLES[i].name, &book);
            assert_int_equal(book.blocks, 0);
            if (book.calls < fail_at) {
                assert_ok(status);
                break;
            }
            assert_that(status == GLPICK_ERROR_MEMORY, "%s: allocation %zu failed, and gave %d",
                        SAMPLES[i].name, fail_at, status);
        }
}

static void assert_refused_in_little_memory(const char *path, glpick_status expected) {
    ledger book = {0};
    glpick_model *model;
    assert_status(load_counted(path, &book, &model), expected);
    assert_has_place(path);
    assert_in_range(book.bytes_asked, 1, 100000);
}

static void huge_claims_are_refused_in_little_memory(void **state) {
    (void)state;
    write_text("a.ply", "ply\nformat binary_little_endian 1.0\nelement vertex 4000000000\n"
                        "property float x\nproperty float y\nproperty float z\nend_header\n");
    assert_refused_in_little_memory("a.ply", GLPICK_ERROR_FORMAT);
    write_text("a.off", "OFF\n4000000000 99999999999999999999999 0\n");
    assert_refused_in_little_memory("a.off", GLPICK_ERROR_FORMAT);
    write_text("a.off", "OFF\n1 1 0\n0 0 0\n4000000000 0 0 0\n");
    assert_refused_in_little_memory("a.off", GLPICK_ERROR_FORMAT);
    bytes file = {0};
    put_stl_header(&file, "", 4000000000);
    write_bytes("a.stl", &file);
    assert_refused_in_little_memory("a.stl", GLPICK_ERROR_FORMAT);

    const bytes buffer = triangle_buffer();
    write_gltf(&buffer, ONE_NODE ONE_MESH
               "'accessors':[{'componentType':5126,'count':2000000000,'type':'VEC3'}]");
    assert_refused_in_little_memory("model.gltf", GLPICK_ERROR_LIMIT);
    write_gltf(&buffer, "'nodes':[{'mesh':0,'extensions':{'EXT_mesh_gpu_instancing':{'attributes':"
                        "{'SCALE':1}}}}]," ONE_MESH "'accessors':[" VECTORS(
                            0, 3) ",{'componentType':5126,'count':10000000,'type':'VEC3'}]");
    assert_refused_in_little_memory("model.gltf", GLPICK_ERROR_LIMIT);
    file = (bytes){0};
    while (file.size < 5000)
        put_text(&file, "[");
    write_bytes("deep.gltf", &file);
    assert_refused_in_little_memory("deep.gltf", GLPICK_ERROR_LIMIT);
}

static void append(void *out, void *data, int size) {
    put_raw(out, data, (size_t)size);
}

static void a_jpeg_with_too_many_huffman_symbols_is_left_out(void **state) {
    (void)state;
    assert_true(write_samples(SAMPLES, SAMPLE_COUNT));
    bytes jpeg = {0};
    assert_true(stbi_write_jpg_to_func(append, &jpeg, 1, 1, 3, (uint8_t[]){9, 9, 9}, 90));
    write_bytes("leaf.png", &jpeg);
    load("text.ply");
    assert_no_warning();
    assert_int_equal(material_of(0).width, 1);
    size_t table = 0;
    while (memcmp(jpeg.data + table, "\xFF\xC4", 2) != 0)
        table++;
    memset(jpeg.data + table + 5, 0xFE, 16);
    write_bytes("leaf.png", &jpeg);
    load("text.ply");
    assert_mentions(opened.warnings, "corrupt");
    assert_null(material_of(0).texels);
}

static void a_chain_of_50000_nodes_loads(void **state) {
    (void)state;
    FILE *file = fopen("chain.gltf", "wb");
    assert_that(file, "cannot write");
    bytes start = {0};
    put_json(&start,
             "{'asset':{'version':'2.0'}," ONE_MESH
             "'accessors':[{'componentType':5126,'count':1,'type':'VEC3'}],'nodes':[{'mesh':0}");
    assert_true(fputs(start.data, file) >= 0);
    for (int i = 0; i < 50000; i++)
        assert_true(fprintf(file, ",{\"children\":[%d],\"translation\":[1,0,0]}", i) > 0);
    assert_true(fputs("]}", file) >= 0 && fclose(file) == 0);
    load("chain.gltf");
    assert_xyz(world_position_of(0, 0, 0), 50000, 0, 0, 0);
}

typedef struct progress_log {
    size_t calls;
    double last;
} progress_log;

static void note_progress(void *context, double fraction) {
    progress_log *log = context;
    assert_true(fraction > log->last && fraction <= 1);
    *log = (progress_log){log->calls + 1, fraction};
}

static void a_star_of_100000_corners_loads_in_step_with_progress(void **state) {
    (void)state;
    enum { CORNERS = 100000 };
    FILE *file = fopen("star.obj", "wb");
    assert_that(file, "cannot write");
    for (int i = 0; i < CORNERS; i++) {
        const double angle = 2 * acos(-1) * i / CORNERS, radius = i % 2 ? 1 : 0.9;
        assert_true(fprintf(file, "v %.9f %.9f 0\n", radius * cos(angle), radius * sin(angle)) > 0);
    }
    for (int i = 0; i < CORNERS; i++)
        assert_true(fprintf(file, "%s %d", i ? "" : "f", i + 1) > 0);
    const long size = ftell(file);
    assert_int_equal(fclose(file), 0);
    ledger book = {0};
    progress_log log = {0};
    const glpick_load_desc desc = {GLPICK_SIZED(glpick_load_desc), .reallocate = reallocate,
                                   .reallocate_context = &book, .progress = note_progress,
                                   .context = &log};
    glpick_model *model;
    assert_ok(glpick_model_load("star.obj", &desc, &model, NULL));
    glpick_model_destroy(model);
    assert_in_range(book.bytes_asked, size, 8 * size);
    assert_in_range(log.calls, 4, 20);
    assert_near(log.last, 1, 0);
    load("star.obj");
    save("star.ply");
    load("star.ply");
    size_t count;
    assert_ok(glpick_object_get_triangles(opened.scene, opened.objects[0], 0, NULL, 0, &count));
    assert_int_equal(count, 3 * (CORNERS - 2));
}

static void wrong_arguments_are_errors(void **state) {
    (void)state;
    glpick_model *model;
    assert_status(glpick_model_load(NULL, NULL, &model, NULL), GLPICK_ERROR_ARGUMENT);
    assert_status(glpick_model_load("a.obj", &(glpick_load_desc){0}, &model, NULL),
                  GLPICK_ERROR_ARGUMENT);
    assert_status(glpick_model_load("a.obj", NULL, &model, NULL), GLPICK_ERROR_IO);
    load_text("a.obj", "v 0 0 0\n");
    glpick_part_info part = {GLPICK_SIZED(glpick_part_info)};
    assert_status(glpick_model_get_part(opened.model, 1, &part, NULL), GLPICK_ERROR_ARGUMENT);
    const glpick_placement_desc projective = {GLPICK_SIZED(glpick_placement_desc),
                                              .transform = (double[16]){[11] = -1}};
    assert_status(glpick_model_add(opened.model, opened.scene, &projective, NULL, &opened.error),
                  GLPICK_ERROR_ARGUMENT);
    assert_mentions(opened.error.message, "affine");
    assert_ok(glpick_scene_remove(opened.scene, opened.objects[0]));
    assert_status(try_save("a.obj"), GLPICK_ERROR_STALE);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FILE_TEST(a_cut_file_is_refused_or_whole),
        FILE_TEST(a_corrupt_file_is_refused_or_usable),
        FILE_TEST(each_failed_allocation_is_reported_and_leaks_nothing),
        FILE_TEST(huge_claims_are_refused_in_little_memory),
        FILE_TEST(a_jpeg_with_too_many_huffman_symbols_is_left_out),
        FILE_TEST(a_chain_of_50000_nodes_loads),
        FILE_TEST(a_star_of_100000_corners_loads_in_step_with_progress),
        FILE_TEST(wrong_arguments_are_errors),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
