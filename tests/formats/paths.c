/* Files as each system has them: names, links, devices, and the replacing of a file by a save. */
#include "gltf_snippets.h"
#include "samples.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#ifdef _WIN32
#include <io.h>
#else
#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>
#endif

static glpick_status load_with_buffer(const char *uri, uint32_t flags) {
    bytes json = {0};
    put_json(&json,
             "{'asset':{'version':'2.0'}," ONE_NODE ONE_MESH
             "'accessors':[" VECTORS(0, 3) "],"
                                           "'bufferViews':[{'buffer':0,'byteLength':36}],'buffers':"
                                           "[{'uri':'%s','byteLength':36}]}",
             uri);
    write_bytes("in/a.gltf", &json);
    return try_load("in/a.gltf", flags);
}

/* The model's folder is "in". Its neighbour's name starts the same, to catch a prefix test. */
static void write_buffers(void) {
    const bytes buffer = triangle_buffer();
    assert_true(make_folder("in") && make_folder("in/sub") && make_folder("inner"));
    write_bytes("inner/out.bin", &buffer);
    write_bytes("in/sub/own.bin", &buffer);
}

static void assert_inside(const char *uri) {
    assert_that(load_with_buffer(uri, 0) == GLPICK_OK, "%s", opened.error.message);
}

static void assert_unread(const char *uri, uint32_t flags, const char *cause) {
    assert_that(load_with_buffer(uri, flags) == GLPICK_ERROR_IO, "%s was read", uri);
    assert_mentions(opened.error.message, cause);
}

static void assert_outside(const char *uri) {
    assert_unread(uri, 0, "outside");
    assert_that(load_with_buffer(uri, GLPICK_LOAD_OUTSIDE_FOLDER) == GLPICK_OK, "%s",
                opened.error.message);
}

/* The scratch folder's path, with a prefix and a suffix. It lasts until the next call. */
static const char *around_scratch(const char *before, const char *after) {
    static bytes path;
    path = (bytes){0};
    put_text(&path, "%s%s%s", before, scratch_path(), after);
    return path.data;
}

static void references_stay_in_the_folder(void **state) {
    (void)state;
    write_buffers();
    static const char *const outside[] = {"../inner/out.bin", "%2e%2e%2finner/out.bin",
                                          "..\\\\inner\\\\out.bin", "sub/../../inner/out.bin"};
    for (size_t i = 0; i < COUNT_OF(outside); i++)
        assert_outside(outside[i]);
    assert_outside(around_scratch("", "/inner/out.bin"));
    assert_inside(around_scratch("", "/in/sub/own.bin"));
    assert_inside("sub/../sub/own.bin");
    assert_inside("SUB\\\\Own.BIN");
    assert_status(load_with_buffer("sub/own.bin%00.png", 0), GLPICK_ERROR_IO);
    assert_unread("sub", 0, "regular file");
    assert_unread("made-up://sub/own.bin", 0, "URL");

    write_text("inner/out.mtl", "newmtl m\nKd 0 0 0\n");
    load_text("in/a.obj", "mtllib ../inner/out.mtl\nusemtl m\nv 0 0 0\nf 1 1 1\n");
    assert_mentions(opened.warnings, "outside");
    assert_near(material_of(0).color[0], 1, 0);
}

static void links_are_followed_by_references_and_saves(void **state) {
    (void)state;
    write_buffers();
    if (!make_link("../inner/out.bin", "in/link.bin")) {
        print_message("this system makes no symbolic links\n");
        skip();
    }
    assert_outside("link.bin");
    write_text("real.obj", "v 0 0 0\n");
    assert_true(make_link("real.obj", "link.obj"));
    load("link.obj");
    move(0, 0, 1, 0, 0);
    save("link.obj");
    assert_string_equal(read_bytes("real.obj").data, "v 1 0 0\n");
}

#define FOLDER "\xD0\xBF\xD0\xB0\xD0\xBF\xD0\xBA\xD0\xB0" /* Russian for "folder" */
#define NAME "\xD0\xBA\xD1\x83\xD0\xB1\xF0\x9F\x8E\xB2"   /* "cube", and a die from past U+FFFF */

static void paths_are_utf8(void **state) {
    (void)state;
    assert_true(make_folder(FOLDER));
    write_text(FOLDER "/" NAME ".mtl", "newmtl m\nKd 0.25 0 0\n");
    load_text(FOLDER "/" NAME ".obj", "mtllib " NAME ".mtl\nusemtl m\nv 0 0 0\nf 1 1 1\n");
    assert_no_warning();
    assert_near(material_of(0).color[0], 0.25, 0);
    assert_string_equal(part_of(0).name, NAME);
    move(0, 0, 7, 0, 0);
    save(FOLDER "/" NAME ".obj");
    assert_no_warning();
    assert_mentions(read_bytes(FOLDER "/" NAME ".obj").data, "\nv 7 0 0\n");
    assert_int_equal(count_files(FOLDER), 2);
    assert_refused(FOLDER "/" NAME ".ply", "", "No such file");
}

/* Windows stops at 260 characters unless a path is given to it in a special form. */
static void a_long_path_is_saved_and_loaded(void **state) {
    (void)state;
    bytes path = {0};
    put_text(&path, "%0100d", 0);
    assert_true(make_folder(path.data));
    put_text(&path, "/%0200d.obj", 0);
    load_text("a.obj", "v 1 2 3\n");
    save(path.data);
    load(path.data);
    assert_vertex(0, 1, 2, 3);
    put_text(&path, "/%04000d.obj", 0);
    assert_status(try_save(path.data), GLPICK_ERROR_IO);
    assert_mentions(opened.error.message, "too long");
    assert_status(try_save("no/folder.obj"), GLPICK_ERROR_IO);
}

static void print_warning(void *count, const char *message) {
    ++*(int *)count;
    (void)fprintf(stdout, "%s\n", message);
    (void)fprintf(stderr, "%s\n", message);
    (void)fflush(stdout);
    (void)fflush(stderr);
}

/* A new file takes the lowest descriptor that is free, and so could become a standard stream. */
static void a_warning_for_a_closed_stream_stays_out_of_the_saved_file(void **state) {
    (void)state;
#define GRID                                                                                       \
    "ply\nformat ascii 1.0\nelement vertex 1\nproperty uchar x\nproperty uchar y\n"                \
    "property uchar z\nend_header\n"
    for (int first_closed = 0; first_closed <= 2; first_closed++) {
        load_text("grid.ply", GRID "1 2 3\n");
        move(0, 0, 7.25, 2, 3);
        int warnings = 0, kept[3];
        const glpick_save_desc desc = {GLPICK_SIZED(glpick_save_desc), .warning = print_warning,
                                       .context = &warnings};
        assert_int_equal(fflush(NULL), 0);
        for (int i = first_closed; i <= 2; i++)
            kept[i] = dup(i);
        for (int i = first_closed; i <= 2; i++)
            close(i);
        const glpick_status status =
            glpick_model_save(opened.model, opened.scene, opened.objects, "grid.ply", &desc, NULL);
        for (int i = first_closed; i <= 2; i++) {
            dup2(kept[i], i);
            close(kept[i]);
        }
        clearerr(stdout);
        clearerr(stderr);
        assert_ok(status);
        assert_int_equal(warnings, 1);
        assert_string_equal(read_bytes("grid.ply").data, GRID "7 2 3\n");
    }
}

#ifdef _WIN32

static void no_spelling_of_a_windows_path_leaves_the_folder(void **state) {
    (void)state;
    write_buffers();
    assert_outside("..\\\\INNER\\\\OUT.BIN");
    assert_outside("sub\\\\..\\\\..\\\\inner.\\\\out.bin. ");
    assert_outside(around_scratch("", "\\\\in\\\\..\\\\inner\\\\out.bin"));
    /* It starts with a backslash, since Wine takes a slash for the start of a Unix path. */
    bytes from_root = {0};
    put_text(&from_root, "\\\\%s/inner/out.bin", scratch_path() + strlen("C:/"));
    assert_outside(from_root.data);
    assert_outside(around_scratch("\\\\\\\\?\\\\", "/inner/out.bin"));
    assert_outside(around_scratch("//./", "/inner/out.bin"));
    bytes from_working_folder = {0};
    put_text(&from_working_folder, "%c:inner/out.bin", scratch_path()[0]);
    assert_outside(from_working_folder.data);
    assert_inside("..\\\\IN\\\\sub\\\\own.bin");
    load_text("IN\\A.OBJ", "v 0 0 0\n");
    assert_string_equal(part_of(0).name, "A");
}

/* These start like the path of a network share. Looking one up would give "no such file". */
static void a_path_like_a_shares_is_refused_before_it_is_looked_up(void **state) {
    (void)state;
    write_buffers();
    assert_unread(around_scratch("\\\\\\\\?\\\\", "/inner/moved.bin"), 0, "outside");
    assert_unread(around_scratch("//?/", "/inner/moved.bin"), 0, "outside");
    const bytes buffer = triangle_buffer();
    write_bytes("in/moved.bin", &buffer);
    assert_inside(around_scratch("//?/", "/inner/moved.bin"));
}

static void devices_are_never_read_or_replaced(void **state) {
    (void)state;
    write_buffers();
    static const char *const devices[] = {"NUL", "sub/nul", "//./NUL", "//?/NUL"};
    for (size_t i = 0; i < COUNT_OF(devices); i++)
        assert_unread(devices[i], GLPICK_LOAD_OUTSIDE_FOLDER, "regular file");
    assert_refused("NUL", "", "regular file");
    load_text("a.obj", "v 0 0 0\n");
    assert_status(try_save("//./no-such-device.obj"), GLPICK_ERROR_IO);
    assert_mentions(opened.error.message, "regular file");
}

static void assert_not_replaced(const char *cause) {
    assert_status(try_save("a.obj"), GLPICK_ERROR_IO);
    assert_mentions(opened.error.message, cause);
    assert_string_equal(read_bytes("a.obj").data, "v 0 0 0\n");
    assert_int_equal(count_files("."), 1);
}

static void a_file_in_use_stays_whole(void **state) {
    (void)state;
    load_text("a.obj", "v 0 0 0\n");
    move(0, 0, 1, 0, 0);
    FILE *reader = fopen("a.obj", "rb");
    assert_not_replaced("another program is using it");
    assert_int_equal(fclose(reader), 0);
    save("a.obj");
    assert_string_equal(read_bytes("a.obj").data, "v 1 0 0\n");
}

static void a_read_only_file_stays_whole(void **state) {
    (void)state;
    load_text("a.obj", "v 0 0 0\n");
    move(0, 0, 1, 0, 0);
    assert_int_equal(chmod("a.obj", S_IREAD), 0);
    FILE *writer = fopen("a.obj", "r+b");
    if (writer) {
        assert_int_equal(fclose(writer), 0);
        print_message("this user may write to read-only files, as root may under Wine\n");
        skip();
    }
    assert_not_replaced("Permission denied");
}

#else

static void pipes_are_never_read_or_replaced(void **state) {
    (void)state;
    write_buffers();
    assert_int_equal(mkfifo("in/pipe.obj", 0600), 0);
    assert_unread("pipe.obj", GLPICK_LOAD_OUTSIDE_FOLDER, "regular file");
    assert_refused("in/pipe.obj", "", "regular file");
    load_text("a.obj", "v 0 0 0\n");
    assert_status(try_save("in/pipe.obj"), GLPICK_ERROR_IO);
}

static void a_save_keeps_permissions(void **state) {
    (void)state;
    load_text("a.obj", "v 0 0 0\n");
    assert_int_equal(chmod("a.obj", 0640), 0);
    save("a.obj");
    struct stat facts;
    assert_int_equal(stat("a.obj", &facts), 0);
    assert_int_equal(facts.st_mode & 0777, 0640);
}

/* Returns the child's wait status. Past the limit a write fails, or with SIG_DFL kills. */
static int save_with_size_limit(const char *path, void (*on_limit)(int)) {
    const pid_t child = fork();
    assert_true(child >= 0);
    if (!child) {
        (void)signal(SIGXFSZ, on_limit);
        setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
        setrlimit(RLIMIT_FSIZE, &(struct rlimit){150, 150});
        _exit(try_save(path) == GLPICK_ERROR_IO ? 0 : 1);
    }
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    return status;
}

static void a_full_disk_or_a_kill_leaves_the_old_file_whole(void **state) {
    (void)state;
    assert_true(write_samples(SAMPLES, SAMPLE_COUNT));
    assert_true(write_samples(SAMPLE_ASSETS, SAMPLE_ASSET_COUNT));
    static const char *const names[] = {"sample.obj", "binary.stl", "sample.gltf", "sample.glb"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const bytes original = read_bytes(names[i]);
        const size_t files = count_files(".");
        load(names[i]);
        move(0, 1, 2, 2, 2);
        assert_int_equal(save_with_size_limit(names[i], SIG_IGN), 0);
        assert_int_equal(count_files("."), files);
        assert_true(WIFSIGNALED(save_with_size_limit(names[i], SIG_DFL)));
        assert_file_is(names[i], &original);
        load(names[i]);
        assert_vertex(1, 1, 0, 0);
    }
}

#endif

int main(void) {
    const struct CMUnitTest tests[] = {
        FILE_TEST(references_stay_in_the_folder),
        FILE_TEST(links_are_followed_by_references_and_saves),
        FILE_TEST(paths_are_utf8),
        FILE_TEST(a_long_path_is_saved_and_loaded),
        FILE_TEST(a_warning_for_a_closed_stream_stays_out_of_the_saved_file),
#ifdef _WIN32
        FILE_TEST(no_spelling_of_a_windows_path_leaves_the_folder),
        FILE_TEST(a_path_like_a_shares_is_refused_before_it_is_looked_up),
        FILE_TEST(devices_are_never_read_or_replaced),
        FILE_TEST(a_file_in_use_stays_whole),
        FILE_TEST(a_read_only_file_stays_whole),
#else
        FILE_TEST(pipes_are_never_read_or_replaced),
        FILE_TEST(a_save_keeps_permissions),
        FILE_TEST(a_full_disk_or_a_kill_leaves_the_old_file_whole),
#endif
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
