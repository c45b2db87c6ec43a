#include "viewer/desk.h"

#include "common/answers.h"

#include <ftw.h>
#include <string.h>
#include <unistd.h>

const char sheet_obj[] =
    "# a sheet\n"
    "v 50 350 0\nv 50 250 0\nv 150 250 0\nv 150 350 0\nv 250 250 0\nv 250 350 0\n"
    "v 50 200 0\nv 50 100 0\nv 150 100 0\n"
    "v 200 200 0\nv 200 120 0\nv 250 100 0\nv 300 120 0\nv 300 200 0\n"
    "v 80 320 -20\nv 80 280 -20\nv 120 280 -20\nv 120 320 -20\n"
    "g plate\nf 1 2 3 4\nf 4 3 5 6\n"
    "g fin\nf 7 8 9\nf 10 11 12 13 14\n"
    "g under\nf 15 16 17 18\n";

void write_file(const char *name, const char *content) {
    FILE *file = fopen(name, "wb");
    assert_that(file && fputs(content, file) >= 0 && fclose(file) == 0, "cannot write %s", name);
}

const char *read_file(desk *d, const char *name) {
    FILE *file = fopen(name, "rb");
    if (!file)
        return NULL;
    gp_text_clear(&d->scratch);
    char block[4096];
    for (size_t count; (count = fread(block, 1, sizeof block, file));)
        gp_text_add_bytes(&d->scratch, block, count);
    fclose(file);
    return gp_text_string(&d->scratch);
}

static void keep_clipboard(void *context, const char *content) {
    desk *d = context;
    gp_text_clear(&d->clipboard);
    gp_text_add(&d->clipboard, content);
}

bool try_open(desk *d, const char *file, viewer_options options, glpick_error *error) {
    if (d->open)
        editor_close(&d->ed);
    options.files = &file;
    options.file_count = file != NULL;
    options.camera = &d->lens;
    d->open = true;
    return editor_open(&d->ed, &options,
                       &(editor_host){d->loader, d->hits, NULL, keep_clipboard, d}, error);
}

void open_file(desk *d, const char *file) {
    glpick_error error;
    assert_that(try_open(d, file, (viewer_options){0}, &error), "%s", error.message);
}

int desk_setup(void **state) {
    desk *d = *state = test_allocate(1, sizeof *d);
    snprintf(d->folder, sizeof d->folder, "desk-XXXXXX");
    assert_that(mkdtemp(d->folder) && chdir(d->folder) == 0, "cannot make a folder");
    d->hits = open_memstream(&d->hit_lines, &d->hit_size);
    d->lens = (camera){.given = CAMERA_SIZE | CAMERA_EYE | CAMERA_TARGET | CAMERA_ORTHO,
                       .size = {400, 400},
                       .eye = {200, 200, 500},
                       .target = {200, 200, 0},
                       .ortho_height = 400};
    write_file("sheet.obj", sheet_obj);
    open_file(d, "sheet.obj");
    return 0;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
    (void)status;
    (void)kind;
    (void)walk;
    return remove(path);
}

int desk_teardown(void **state) {
    desk *d = *state;
    editor_close(&d->ed);
    fclose(d->hits);
    free(d->hit_lines);
    gp_text_free(&d->clipboard);
    gp_text_free(&d->scratch);
    const int failed = chdir("..") || nftw(d->folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    free(d);
    return failed;
}

void hover(desk *d, double x, double y) {
    input_move(&d->ed, x, y);
    editor_update(&d->ed);
}

void press_and_move(desk *d, input_button button, unsigned modifiers, double x0, double y0,
                    double x1, double y1) {
    input_modifiers(&d->ed, modifiers);
    input_move(&d->ed, x0, y0);
    input_press(&d->ed, button);
    hover(d, (x0 + x1) / 2, (y0 + y1) / 2);
    hover(d, x1, y1);
}

void release(desk *d) {
    input_release(&d->ed, (input_button)d->ed.held.button);
    input_modifiers(&d->ed, 0);
    editor_update(&d->ed);
}

void drag(desk *d, unsigned modifiers, double x0, double y0, double x1, double y1) {
    press_and_move(d, BUTTON_LEFT, modifiers, x0, y0, x1, y1);
    release(d);
}

void click(desk *d, double x, double y, unsigned modifiers) {
    drag(d, modifiers, x, y, x, y);
}

void key(desk *d, int pressed, unsigned modifiers) {
    input_modifiers(&d->ed, modifiers);
    input_key(&d->ed, pressed, false);
    input_modifiers(&d->ed, 0);
    editor_update(&d->ed);
}

void enter(desk *d, const char *typed) {
    input_text(&d->ed, typed);
    key(d, KEY_ENTER, 0);
}

const char *selected(desk *d) {
    glpick_selection *selection = d->ed.work.state.selection;
    const glpick_element_kind kind = glpick_selection_kind(selection);
    glpick_element element;
    gp_text_clear(&d->scratch);
    gp_text_add(&d->scratch, glpick_selection_count(selection) ? element_kind_name(kind) : "none");
    for (size_t i = 0; glpick_selection_get(selection, i, &element); i++) {
        const char *group =
            kind == GLPICK_ELEMENT_GROUP
                ? document_group_name(d->ed.work.doc, element.object.index, element.number)
                : NULL;
        if (group)
            gp_text_printf(&d->scratch, " %s", group);
        else
            gp_text_printf(&d->scratch, " %u",
                           kind == GLPICK_ELEMENT_OBJECT ? element.object.index : element.number);
        if (kind == GLPICK_ELEMENT_EDGE)
            gp_text_printf(&d->scratch, "-%u", element.other);
    }
    return gp_text_string(&d->scratch);
}

const char *said(desk *d, void (*readout)(gp_text *, const editor *)) {
    gp_text_clear(&d->scratch);
    readout(&d->scratch, &d->ed);
    return gp_text_string(&d->scratch);
}

const char *last_hit(desk *d) {
    assert_that(d->hit_size > 0 && d->hit_lines[d->hit_size - 1] == '\n', "no line was flushed");
    size_t start = d->hit_size - 1;
    while (start > 0 && d->hit_lines[start - 1] != '\n')
        start--;
    return &d->hit_lines[start];
}

const double *position_of(desk *d, uint32_t vertex) {
    static double xyz[3];
    const document *doc = d->ed.work.doc;
    assert_ok(glpick_object_get_positions(doc->scene, doc->objects[0].handle, vertex, 1, xyz));
    return xyz;
}
