/* The classic GL_SELECT program, ported line for line: three rectangles in a 400 x 300 window. The
 * comments show the OpenGL calls that each line replaces.
 *
 *     select_mode [X Y]    clicks there, in pixels from the bottom left; the default is 145 145 */
#include <glpick/select_mode.h>

#include <stdio.h>
#include <stdlib.h>

static void check(const glpick_selector *selector, glpick_status status) {
    if (status < 0) {
        (void)fprintf(stderr, "select_mode: %s\n", glpick_selector_error(selector));
        exit(EXIT_FAILURE);
    }
}

/* glpick_end also reports a vertex that failed, so it alone needs checking. */
static void rectangle(glpick_selector *s, float x0, float y0, float x1, float y1) {
    glpick_begin(s, GLPICK_QUADS); /* glBegin(GL_QUADS); */
    glpick_vertex(s, x0, y0, 0);   /* glVertex2f(x0, y0); */
    glpick_vertex(s, x1, y0, 0);
    glpick_vertex(s, x1, y1, 0);
    glpick_vertex(s, x0, y1, 0);
    check(s, glpick_end(s)); /* glEnd(); */
}

static void draw(glpick_selector *selector) {
    check(selector, glpick_push_name(selector, 1)); /* glPushName(1); */
    rectangle(selector, 60, 50, 150, 150);          /* red */
    check(selector, glpick_push_name(selector, 2));
    rectangle(selector, 230, 50, 330, 150); /* green */
    check(selector, glpick_push_name(selector, 3));
    rectangle(selector, 140, 140, 240, 240); /* blue */
}

static int32_t click(glpick_selector *s, double x, double y, uint32_t buffer[64]) {
    /* glViewport(0, 0, 400, 300); gluOrtho2D(0, 400, 0, 300); */
    const glpick_view view = {
        GLPICK_SIZED(glpick_view), .viewport = {0, 0, 400, 300},
        .view = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1},
        .projection = {2.0 / 400, 0, 0, 0, 0, 2.0 / 300, 0, 0, 0, 0, -1, 0, -1, -1, 0, 1}};
    int32_t hits = 0;
    check(s, glpick_select_buffer(s, 64, buffer));        /* glSelectBuffer(64, buffer); */
    check(s, glpick_render_mode(s, GLPICK_SELECT, NULL)); /* glRenderMode(GL_SELECT); */
    check(s, glpick_init_names(s));                       /* glInitNames(); */
    check(s, glpick_pick_matrix(s, x, y, 10, 10)); /* gluPickMatrix(x, y, 10, 10, viewport); */
    check(s, glpick_selector_set_view(s, &view));
    draw(s);
    check(s, glpick_render_mode(s, GLPICK_RENDER, &hits)); /* hits = glRenderMode(GL_RENDER); */
    return hits;
}

static double coordinate(const char *text) {
    char *end;
    const double number = strtod(text, &end);
    if (end == text || *end) {
        (void)fprintf(stderr, "select_mode: X and Y must be numbers\n");
        exit(2);
    }
    return number;
}

int main(int argc, char **argv) {
    if (argc != 1 && argc != 3) {
        (void)fprintf(stderr, "usage: select_mode [X Y]\n");
        return 2;
    }
    const double x = argc == 3 ? coordinate(argv[1]) : 145,
                 y = argc == 3 ? coordinate(argv[2]) : 145;
    uint32_t buffer[64];
    glpick_selector *selector = glpick_selector_create(NULL);
    if (!selector)
        return EXIT_FAILURE;
    printf("%d hits:", (int)click(selector, x, y, buffer));

    glpick_select_record record;
    for (size_t place = 0; glpick_selector_next_record(selector, &place, &record);) {
        printf(" [");
        for (size_t i = 0; i < record.name_count; i++)
            printf("%s%u", i ? "," : "", (unsigned)record.names[i]);
        printf("]");
    }
    printf("\n");
    glpick_selector_destroy(selector);
    return EXIT_SUCCESS;
}
