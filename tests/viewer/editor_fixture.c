#include "viewer/editor_fixture.h"

#include "common/answers.h"

#include <ftw.h>
#include <stdlib.h>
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

const char *read_file(editor_fixture *f, const char *name) {
    FILE *file = fopen(name, "rb");
    if (!file)
        return NULL;
    gp_text_clear(&f->scratch);
    char block[4096];
    for (size_t count; (count = fread(block, 1, sizeof block, file));)
        gp_text_add_bytes(&f->scratch, block, count);
    fclose(file);
    return gp_text_string(&f->scratch);
}

static void keep_clipboard(void *context, const char *content) {
    editor_fixture *f = context;
    gp_text_clear(&f->clipboard);
    gp_text_add(&f->clipboard, content);
}

bool try_open(editor_fixture *f, const char *file, viewer_options options, glpick_error *error) {
    if (f->open)
        editor_close(&f->ed);
    options.files = &file;
    options.file_count = file != NULL;
    options.camera = &f->lens;
    f->open = true;
    return editor_open(&f->ed, &options,
                       &(editor_host){f->loader, f->hits, NULL, keep_clipboard, NULL, f, false},
                       error);
}

void open_file(editor_fixture *f, const char *file) {
    glpick_error error;
    assert_that(try_open(f, file, (viewer_options){0}, &error), "%s", error.message);
}

int editor_setup(void **state) {
    editor_fixture *f = *state = test_allocate(1, sizeof *f);
    snprintf(f->folder, sizeof f->folder, "editor-XXXXXX");
    assert_that(mkdtemp(f->folder) && chdir(f->folder) == 0, "cannot make a folder");
    f->hits = open_memstream(&f->hit_lines, &f->hit_size);
    f->lens = (camera){.given = CAMERA_SIZE | CAMERA_EYE | CAMERA_TARGET | CAMERA_ORTHO,
                       .size = {400, 400},
                       .eye = {200, 200, 500},
                       .target = {200, 200, 0},
                       .ortho_height = 400};
    write_file("sheet.obj", sheet_obj);
    open_file(f, "sheet.obj");
    return 0;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
    (void)status;
    (void)kind;
    (void)walk;
    return remove(path);
}

int editor_teardown(void **state) {
    editor_fixture *f = *state;
    editor_close(&f->ed);
    fclose(f->hits);
    free(f->hit_lines);
    gp_text_free(&f->clipboard);
    gp_text_free(&f->scratch);
    const int failed = chdir("..") || nftw(f->folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    free(f);
    return failed;
}

void hover(editor_fixture *f, double x, double y) {
    input_move(&f->ed, x, y);
    editor_update(&f->ed);
}

void press_and_move(editor_fixture *f, input_button button, unsigned modifiers, double x0,
                    double y0, double x1, double y1) {
    input_modifiers(&f->ed, modifiers);
    input_move(&f->ed, x0, y0);
    input_press(&f->ed, button);
    hover(f, (x0 + x1) / 2, (y0 + y1) / 2);
    hover(f, x1, y1);
}

void release(editor_fixture *f) {
    input_release(&f->ed, f->ed.held.button);
    input_modifiers(&f->ed, 0);
    editor_update(&f->ed);
}

void drag(editor_fixture *f, unsigned modifiers, double x0, double y0, double x1, double y1) {
    press_and_move(f, BUTTON_LEFT, modifiers, x0, y0, x1, y1);
    release(f);
}

void click(editor_fixture *f, double x, double y, unsigned modifiers) {
    drag(f, modifiers, x, y, x, y);
}

void double_click_at(editor_fixture *f, double x, double y, unsigned modifiers) {
    click(f, x, y, modifiers);
    input_modifiers(&f->ed, modifiers);
    input_press_again(&f->ed);
    release(f);
}

void drop(editor_fixture *f, const char *path) {
    input_open(&f->ed, &path, 1);
    editor_update(&f->ed);
}

const widget *find_widget(editor_fixture *f, const char *text) {
    editor_update(&f->ed);
    for (size_t i = f->ed.widgets.items.count; i-- > 0;)
        if (!strcmp(f->ed.widgets.items.items[i].text, text))
            return &f->ed.widgets.items.items[i];
    return NULL;
}

void hover_widget(editor_fixture *f, const char *text) {
    const widget *found = find_widget(f, text);
    assert_that(found, "there is no widget \"%s\"", text);
    hover(f, found->area.left + found->area.width / 3, found->area.top + found->area.height / 2);
}

void click_widget(editor_fixture *f, const char *text) {
    hover_widget(f, text);
    input_press(&f->ed, BUTTON_LEFT);
    release(f);
}

void key(editor_fixture *f, int pressed, unsigned modifiers) {
    input_modifiers(&f->ed, modifiers);
    input_key(&f->ed, pressed, false);
    input_modifiers(&f->ed, 0);
    editor_update(&f->ed);
}

void enter(editor_fixture *f, const char *typed) {
    input_text(&f->ed, typed);
    key(f, KEY_ENTER, 0);
}

const char *selected(editor_fixture *f) {
    glpick_selection *selection = f->ed.work.state.marked.selection;
    const glpick_element_kind kind = glpick_selection_kind(selection);
    glpick_element element;
    gp_text_clear(&f->scratch);
    gp_text_add(&f->scratch, glpick_selection_count(selection) ? element_kind_name(kind) : "none");
    for (size_t i = 0; glpick_selection_get(selection, i, &element); i++) {
        const char *group =
            kind == GLPICK_ELEMENT_GROUP
                ? document_group_name(f->ed.work.doc, element.object.index, element.number)
                : NULL;
        if (group)
            gp_text_printf(&f->scratch, " %s", group);
        else
            gp_text_printf(&f->scratch, " %u",
                           kind == GLPICK_ELEMENT_OBJECT ? element.object.index : element.number);
        if (kind == GLPICK_ELEMENT_EDGE)
            gp_text_printf(&f->scratch, "-%u", element.other);
    }
    return gp_text_string(&f->scratch);
}

const char *readout_text(editor_fixture *f, void (*readout)(gp_text *, const editor *)) {
    gp_text_clear(&f->scratch);
    readout(&f->scratch, &f->ed);
    return gp_text_string(&f->scratch);
}

const char *last_hit(editor_fixture *f) {
    assert_that(f->hit_size > 0 && f->hit_lines[f->hit_size - 1] == '\n', "no line was flushed");
    size_t start = f->hit_size - 1;
    while (start > 0 && f->hit_lines[start - 1] != '\n')
        start--;
    return &f->hit_lines[start];
}

const double *position_of(editor_fixture *f, uint32_t vertex) {
    static double xyz[3];
    const document *doc = f->ed.work.doc;
    assert_ok(glpick_object_get_positions(doc->scene, doc->objects[0].handle, vertex, 1, xyz));
    return xyz;
}
