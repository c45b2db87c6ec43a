/* An answer depends on what is in the scene, never on the edits that led there. */
#include "fixture.h"
#include "scene_data.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const uint32_t MODES[] = {GLPICK_PICK_POINT, GLPICK_PICK_LINE, GLPICK_PICK_FACE,
                                 GLPICK_PICK_PRIMITIVE, GLPICK_PICK_AUTO};
enum { CURSORS = 40 };

/* The maps and some picks of the fixture's view. Objects are numbered in draw order, since an
 * edited scene has gaps in its own numbers, and uses them again. */
typedef struct answers {
    size_t pixel_count;
    int32_t (*ids)[4];
    float *depths;
    glpick_hit hits[CURSORS];
} answers;

static uint32_t draw_order(const glpick_object *handles, uint32_t count, uint32_t index) {
    for (uint32_t i = 0; i < count; i++)
        if (handles[i].index == index)
            return i;
    test_fail("object %u answered, but is not in the scene", index);
}

static answers record_answers(const glpick_object *handles, uint32_t count) {
    const int32_t *size = fixture.view.viewport + 2;
    answers a = {.pixel_count = (size_t)size[0] * size[1]};
    a.ids = test_allocate(a.pixel_count, sizeof *a.ids);
    a.depths = test_allocate(a.pixel_count, sizeof *a.depths);
    test_random random = {1};
    for (size_t i = 0; i < CURSORS; i++) {
        double xy[2];
        for (int axis = 0; axis < 2; axis++)
            xy[axis] = size[axis] * random_between(&random, 0.15, 0.85);
        pixels_to_cursor(&fixture.view, xy, 2);
        a.hits[i] = PICK(xy[0], xy[1], MODES[i % COUNT_OF(MODES)]);
        if (a.hits[i].kind != GLPICK_MISS)
            a.hits[i].object.index = draw_order(handles, count, a.hits[i].object.index);
    }
    if (!fixture.loader) /* maps need GL */
        return a;
    assert_ok(glpick_render_maps(
        fixture.picker, &fixture.view,
        &(glpick_map_desc){GLPICK_SIZED(glpick_map_desc), .ids = *a.ids, .depths = a.depths}));
    for (size_t i = 0; i < a.pixel_count; i++)
        if (a.ids[i][0] >= 0)
            a.ids[i][0] = (int32_t)draw_order(handles, count, (uint32_t)a.ids[i][0]);
    return a;
}

static bool same_hit(const glpick_hit *a, const glpick_hit *b) {
    if (a->kind != b->kind || a->kind == GLPICK_MISS)
        return a->kind == b->kind;
    bool same = a->object.index == b->object.index && a->instance == b->instance &&
                a->primitive == b->primitive && a->vertex_count == b->vertex_count;
    for (uint32_t i = 0; i < a->vertex_count && i < COUNT_OF(a->vertices); i++)
        same &= a->vertices[i] == b->vertices[i];
    for (int i = 0; i < 3; i++)
        same &= a->position[i] == b->position[i];
    return same;
}

typedef struct comparison {
    size_t ids, depths, picks; /* how many differ */
    size_t hits;
} comparison;

/* Frees both. */
static comparison compare(answers a, answers b) {
    comparison c = {0};
    for (size_t i = 0; i < a.pixel_count; i++) {
        c.ids += memcmp(a.ids[i], b.ids[i], sizeof *a.ids) != 0;
        c.depths += a.depths[i] != b.depths[i];
    }
    for (size_t i = 0; i < CURSORS; i++) {
        c.picks += !same_hit(&a.hits[i], &b.hits[i]);
        c.hits += a.hits[i].kind != GLPICK_MISS;
    }
    free(a.ids);
    free(a.depths);
    free(b.ids);
    free(b.depths);
    return c;
}

/* The line runs behind the quad, just outside its right side. Its centre shows, but its width
 * reaches the quad's last column of pixels. */
static void a_wide_point_that_came_and_went_off_screen_leaves_no_trace(void **state) {
    (void)state;
    glpick_object handles[2];
    handles[0] = ADD(GLPICK_QUADS, XYZ(RECT(10, 10, 60, 90, 10)));
    handles[1] = ADD(GLPICK_LINES, XYZ(O_AT(60.2, 5, 20), O_AT(60.2, 95, 20)),
                     .style = STYLE(.line_width_px = 2));
    const answers before = record_answers(handles, 2);
    const glpick_object point =
        ADD(GLPICK_POINTS, XYZ(O(-500, -500)), .style = STYLE(.point_size_px = 5));
    assert_ok(glpick_scene_remove(fixture.scene, point));
    const comparison c = compare(before, record_answers(handles, 2));
    assert_true(c.hits > CURSORS / 4);
    assert_that(!c.ids && !c.depths && !c.picks, "%zu IDs, %zu depths and %zu picks changed", c.ids,
                c.depths, c.picks);
}

/* What the fixture's scene should hold, in draw order: the order of adding, which breaks ties. */
typedef struct history {
    test_random random;
    scene_data scene;
    glpick_object handles[MAX_OBJECTS];
    scene_data spares; /* objects to add; it also owns the arrays that edits make */
} history;

static void add_object(history *h) {
    const object_data object = h->spares.objects[random_below(&h->random, h->spares.object_count)];
    h->handles[h->scene.object_count] = load_object(&object);
    h->scene.objects[h->scene.object_count++] = object;
}

static void remove_object(history *h, uint32_t i) {
    assert_ok(glpick_scene_remove(fixture.scene, h->handles[i]));
    for (h->scene.object_count--; i < h->scene.object_count; i++) {
        h->scene.objects[i] = h->scene.objects[i + 1];
        h->handles[i] = h->handles[i + 1];
    }
}

/* Sets a wide style, and often narrows it again, to catch anything that remembers the widest. */
static void restyle(history *h, uint32_t i) {
    glpick_style *style = &h->scene.objects[i].style;
    style->point_size_px = random_between(&h->random, 1, 20);
    style->line_width_px = random_between(&h->random, 1, 8);
    assert_ok(glpick_object_set_style(fixture.scene, h->handles[i], style));
    if (random_chance(&h->random, 0.6))
        style->point_size_px = style->line_width_px = 2;
    style->cull = (glpick_cull)random_below(&h->random, 3);
    assert_ok(glpick_object_set_style(fixture.scene, h->handles[i], style));
}

static void hide_or_show(history *h, uint32_t i) {
    uint32_t *flags = &h->scene.objects[i].style.flags;
    *flags ^= GLPICK_HIDDEN;
    assert_ok(glpick_object_set_flags(fixture.scene, h->handles[i], GLPICK_HIDDEN,
                                      *flags & GLPICK_HIDDEN));
}

static void move_object(history *h, uint32_t i) {
    double *matrix = scene_data_allocate(&h->spares, 16, sizeof *matrix);
    random_matrix(&h->random, matrix);
    h->scene.objects[i].mesh.transform = matrix;
    assert_ok(glpick_object_set_transform(fixture.scene, h->handles[i], matrix));
}

/* One matrix moves them all, so that flat faces stay flat. The type of the positions is kept. */
static void move_vertices(history *h, uint32_t i) {
    glpick_mesh_desc *mesh = &h->scene.objects[i].mesh;
    void *positions = scene_data_allocate(&h->spares, mesh->vertex_count, sizeof(double[3]));
    double matrix[16], p[3];
    random_matrix(&h->random, matrix);
    for (uint32_t v = 0; v < mesh->vertex_count; v++) {
        mesh_position(mesh, v, p);
        matrix_apply(matrix, p, p);
        for (size_t k = 0; k < 3; k++)
            if (mesh->position_type == GLPICK_DOUBLE)
                ((double(*)[3])positions)[v][k] = p[k];
            else
                ((float(*)[3])positions)[v][k] = (float)p[k];
    }
    mesh->positions = positions;
    mesh->position_stride = 0;
    assert_ok(glpick_object_move_vertices(
        fixture.scene, h->handles[i],
        &(glpick_move_desc){GLPICK_SIZED(glpick_move_desc), .position_type = mesh->position_type,
                            .positions = positions, .count = mesh->vertex_count}));
}

static void edit_at_random(history *h) {
    static void (*const edits[])(history *, uint32_t) = {remove_object, restyle, hide_or_show,
                                                         move_object, move_vertices};
    const uint32_t count = h->scene.object_count;
    if (count < 2 || (count < MAX_OBJECTS && random_chance(&h->random, 0.25))) {
        add_object(h);
        return;
    }
    const uint32_t object = random_below(&h->random, count);
    edits[random_below(&h->random, COUNT_OF(edits))](h, object);
}

static answers answers_of_a_new_scene(const scene_data *scene) {
    const struct fixture edited = fixture;
    glpick_object handles[MAX_OBJECTS];
    fixture_setup(NULL);
    fixture.view = edited.view;
    load_scene(scene, UNMOVED, handles);
    const answers a = record_answers(handles, scene->object_count);
    fixture_teardown(NULL);
    fixture = edited;
    return a;
}

/* The scene is queried between edits, so that its picker has caches to keep up to date. */
static void an_edited_scene_answers_exactly_as_a_new_one(void **state) {
    (void)state;
    enum { EDITS = 12, EDITS_PER_CHECK = 6 };
    size_t hits = 0, failures = 0;
    /* In these, edges come out from behind several occluders, or coplanar faces tie in depth. */
    static const uint32_t HARD_SEEDS[] = {309, 531, 2015};
    for (uint32_t round = 0; round < COUNT_OF(HARD_SEEDS) + fixture_rounds(2 * MODE_COUNT);
         round++) {
        const uint32_t seed = round < COUNT_OF(HARD_SEEDS) ? HARD_SEEDS[round]
                                                           : round - (uint32_t)COUNT_OF(HARD_SEEDS);
        history h = {.random = {seed}};
        h.scene = random_scene(&h.random, MODE_NUMBER(seed));
        h.spares = random_scene(&h.random, MODE_NUMBER(seed + 1));
        const camera cam = random_camera(&h.random);
        fixture.view = camera_view(&cam, UNMOVED);
        load_scene(&h.scene, UNMOVED, h.handles);
        for (int edit = 1; edit <= EDITS; edit++) {
            PICK(45, 45, GLPICK_PICK_AUTO);
            edit_at_random(&h);
            if (edit % EDITS_PER_CHECK)
                continue;
            const answers edited = record_answers(h.handles, h.scene.object_count);
            const comparison c = compare(edited, answers_of_a_new_scene(&h.scene));
            hits += c.hits;
            if ((c.ids || c.depths || c.picks) && failures++ < 12)
                printf("seed %u after %d edits: %zu IDs, %zu depths and %zu picks differ\n", seed,
                       edit, c.ids, c.depths, c.picks);
        }
        fixture_clear();
        scene_data_free(&h.scene);
        scene_data_free(&h.spares);
    }
    assert_true(hits > 200);
    assert_int_equal(failures, 0);
}

int main(int argc, char **argv) {
    (void)argv;
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(a_wide_point_that_came_and_went_off_screen_leaves_no_trace),
        FIXTURE_TEST(an_edited_scene_answers_exactly_as_a_new_one),
    };
    return RUN_ON_EITHER_ENGINE(tests, argc);
}
