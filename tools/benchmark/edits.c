/* Times long runs of edits and other small calls at a count and at a tenth of it, and prints the
 * CPU times and their ratio. A ratio of 10 is in step with the count, and one of 100 is quadratic.
 *
 * Usage: bench_edits [COUNT [WORD]]        (100000; only the cases whose titles have the word) */
#include <glpick/glpick.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define TAU 6.283185307179586
enum { VIEW_SIDE = 1000, CHUNKS = 100, PICKS = 200 };

/* One run of one case. Everything lies within -1 and 1, and is seen from above. */
typedef struct bench {
    uint32_t count;
    glpick_scene *scene;
    glpick_picker *picker;
    glpick_selection *selection;
    glpick_view view;
    glpick_object object;
    float (*positions)[3];
    uint32_t vertex_count;
    uint32_t *numbers, *order; /* scratch, and the numbers below `count` shuffled */
    uint64_t random;
    double start;
} bench;

static void require(bool success, const char *what) {
    if (success)
        return;
    (void)fprintf(stderr, "benchmark failed: %s\n", what);
    exit(1);
}

#define MUST(call) require((call) == GLPICK_OK, #call)
#define MESH(...) (&(glpick_mesh_desc){GLPICK_SIZED(glpick_mesh_desc), __VA_ARGS__})

static void *allocate(size_t count, size_t size) {
    void *block = calloc(count, size);
    require(block, "out of memory");
    return block;
}

static double cpu_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

/* What a case did before this is not timed. */
static void start(bench *run) {
    run->start = cpu_seconds();
}

/* From -1 to 1. */
static double next_random(bench *run) {
    run->random = run->random * 6364136223846793005u + 1442695040888963407u;
    return (double)(run->random >> 11) / 4503599627370496.0 - 1;
}

static void add_vertex(bench *run, double x, double y) {
    float *position = run->positions[run->vertex_count++];
    position[0] = (float)x;
    position[1] = (float)y;
}

static void add_mesh(bench *run, glpick_mesh_desc *mesh) {
    mesh->positions = run->positions;
    mesh->vertex_count = run->vertex_count;
    MUST(glpick_scene_add(run->scene, mesh, &run->object));
}

static void move(bench *run, uint32_t first, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        run->numbers[i] = first + i;
    const glpick_move_desc desc = {GLPICK_SIZED(glpick_move_desc),
                                   .positions = run->positions[first], .vertices = run->numbers,
                                   .count = count};
    MUST(glpick_object_move_vertices(run->scene, run->object, &desc));
}

static glpick_query query_at(double x, double y, uint32_t mode) {
    return (glpick_query){GLPICK_SIZED(glpick_query), .mode = mode, .x = (1 + x) * VIEW_SIDE / 2,
                          .y = (1 - y) * VIEW_SIDE / 2};
}

/* With no radius, the work does not grow with what is around. */
static void pick(bench *run, double x, double y) {
    glpick_query query = query_at(x, y, GLPICK_PICK_PRIMITIVE);
    glpick_hit hit = {GLPICK_SIZED(glpick_hit)};
    query.radius_px = GLPICK_RADIUS_ZERO;
    MUST(glpick_pick(run->picker, &run->view, &query, &hit));
}

/* Meshes that are made at the origin. `corners` is that of each primitive. */

static void add_heap(bench *run, uint32_t corners) {
    static const glpick_draw_mode MODES[] = {GLPICK_POINTS, GLPICK_LINES, GLPICK_TRIANGLES,
                                             GLPICK_QUADS};
    run->vertex_count = run->count * corners;
    add_mesh(run, MESH(.mode = MODES[corners - 1]));
    run->vertex_count = 0;
    const double size = 1 / sqrt(run->count);
    for (uint32_t i = 0; i < run->count; i++) {
        const double x = next_random(run), y = next_random(run);
        for (uint32_t k = 0; k < corners; k++)
            add_vertex(run, x + size * (k == 1 || k == 2), y + size * (k >= 2));
    }
    start(run);
}

static void spread_in_chunks(bench *run, uint32_t corners) {
    add_heap(run, corners);
    const uint32_t size = run->count / CHUNKS * corners;
    for (uint32_t i = 0; i < CHUNKS; i++)
        move(run, i * size, size);
    pick(run, 0, 0);
}

static void spread_singly(bench *run, uint32_t corners) {
    add_heap(run, corners);
    for (uint32_t i = 0; i < run->count; i++)
        move(run, i * corners, corners);
    pick(run, 0, 0);
}

static void spread_and_pick(bench *run, uint32_t corners) {
    add_heap(run, corners);
    for (uint32_t i = 0; i < run->count; i++) {
        const uint32_t first = run->order[i] * corners;
        move(run, first, corners);
        pick(run, run->positions[first][0], run->positions[first][1]);
    }
}

/* Grids and fans. */

/* With holes, a tenth of the vertices are at the origin. */
static void add_scan(bench *run, bool holes) {
    const uint32_t side = (uint32_t)sqrt(run->count / 2.0) + 2;
    uint32_t used = 0;
    for (uint32_t column = 0; column < side; column++)
        for (uint32_t row = 0; row < side; row++) {
            const uint32_t i = run->vertex_count;
            const double scale = holes && column >= side - side / 10 ? 0 : 1;
            add_vertex(run, scale * (2.0 * column / side - 1), scale * (2.0 * row / side - 1));
            const uint32_t corners[6] = {i, i + side, i + side + 1, i, i + side + 1, i + 1};
            for (int k = 0; k < 6 && column + 1 < side && row + 1 < side; k++)
                run->numbers[used++] = corners[k];
        }
    add_mesh(run, MESH(.mode = GLPICK_TRIANGLES, .indices = run->numbers, .index_count = used));
}

/* Each triangle is a group. */
static void add_fan(bench *run) {
    add_vertex(run, 0, 0);
    for (uint32_t i = 0; i <= run->count; i++)
        add_vertex(run, cos(TAU * i / run->count), sin(TAU * i / run->count));
    add_mesh(run, MESH(.mode = GLPICK_TRIANGLE_FAN, .face_tags = run->order));
}

static void nudge(bench *run, uint32_t vertex) {
    run->positions[vertex][0] += (float)(next_random(run) / run->count);
    move(run, vertex, 1);
}

/* Reading the object makes the library do any work that it has put off. */
static void nudge_and_read(bench *run, uint32_t vertex) {
    glpick_object_info info = {GLPICK_SIZED(glpick_object_info)};
    nudge(run, vertex);
    MUST(glpick_object_get_info(run->scene, run->object, &info));
}

static void nudge_scan(bench *run, uint32_t holes) {
    add_scan(run, holes);
    start(run);
    for (uint32_t vertex = 0; vertex < run->vertex_count; vertex++)
        nudge_and_read(run, vertex);
}

static void nudge_rim(bench *run, uint32_t unused) {
    (void)unused;
    add_fan(run);
    start(run);
    for (uint32_t i = 1; i <= run->count; i++)
        nudge_and_read(run, i);
}

static void drag_hub(bench *run, uint32_t steps) {
    add_fan(run);
    start(run);
    for (uint32_t i = 0; i < steps; i++) {
        run->positions[0][0] += 0.01f;
        nudge_and_read(run, 0);
    }
}

static void drag_faces(bench *run, uint32_t unused) {
    (void)unused;
    add_scan(run, false);
    start(run);
    for (uint32_t i = 0; i < run->count / 10; i++) {
        const glpick_hit hit = {GLPICK_SIZED(glpick_hit), .kind = GLPICK_KIND_TRIANGLE,
                                .object = run->object, .primitive = run->order[i]};
        glpick_drag *drag = glpick_drag_create(run->scene, &run->view, &hit, 0, 0, NULL, NULL);
        MUST(glpick_drag_move(drag, 0.1, 0.1, NULL, NULL));
        glpick_drag_destroy(drag);
    }
}

/* Objects and instances. */

typedef struct matrix {
    double m[16];
} matrix;

static matrix placed(const bench *run, double x, double y) {
    const double size = 1 / sqrt(run->count);
    return (matrix){{size, 0, 0, 0, 0, size, 0, 0, 0, 0, size, 0, x, y, 0, 1}};
}

static const float TRIANGLE[] = {-0.5f, -0.5f, 0, 0.5f, -0.5f, 0, 0, 0.5f, 0};

/* They share the mesh of the one before. */
static void add_object(bench *run, double x, double y) {
    const matrix transform = placed(run, x, y);
    MUST(glpick_scene_add(run->scene,
                          MESH(.mode = GLPICK_TRIANGLES, .positions = TRIANGLE, .vertex_count = 3,
                               .transform = transform.m, .share_mesh = run->object),
                          &run->object));
}

static void add_objects(bench *run, double spread) {
    for (uint32_t i = 0; i < run->count; i++) {
        const double x = next_random(run);
        add_object(run, spread * x, spread * next_random(run));
    }
    pick(run, 0.9, 0.9);
}

static void add_and_pick(bench *run, uint32_t in_rows) {
    const double side = sqrt(run->count);
    for (uint32_t i = 0; i < run->count; i++) {
        const double x = in_rows ? 2 * fmod(i, side) / side - 1 : next_random(run);
        const double y = in_rows ? 2 * floor(i / side) / side - 1 : next_random(run);
        add_object(run, x, y);
        pick(run, x, y);
    }
}

static void place_and_pick(bench *run, uint32_t as_instances) {
    matrix *instances = allocate(run->count, sizeof *instances);
    for (uint32_t i = 0; i < run->count; i++)
        instances[i] = placed(run, 0, 0);
    if (as_instances)
        MUST(glpick_scene_add(run->scene,
                              MESH(.mode = GLPICK_TRIANGLES, .positions = TRIANGLE,
                                   .vertex_count = 3, .instances = instances->m,
                                   .instance_count = run->count),
                              &run->object));
    else
        add_objects(run, 0);
    free(instances);
    start(run);
    for (uint32_t i = 0; i < run->count; i++) {
        const double x = next_random(run), y = next_random(run);
        const matrix to = placed(run, x, y);
        MUST(as_instances ? glpick_object_set_instance(run->scene, run->object, i, to.m)
                          : glpick_object_set_transform(run->scene,
                                                        glpick_scene_object(run->scene, i), to.m));
        pick(run, x, y);
    }
}

static void set_width(bench *run, uint32_t object, double width_px) {
    const glpick_style style = {GLPICK_SIZED(glpick_style), .line_width_px = width_px};
    MUST(glpick_object_set_style(run->scene, glpick_scene_object(run->scene, object), &style));
}

static void narrow_and_pick(bench *run, uint32_t unused) {
    (void)unused;
    add_objects(run, 1);
    for (uint32_t i = 0; i < run->count; i++)
        set_width(run, i, 3 - 1.0 * i / run->count);
    start(run);
    for (uint32_t i = 0; i < run->count; i++) {
        set_width(run, i, 1);
        pick(run, 2.0 * i / run->count - 1, 0.5);
    }
}

static void replace_and_frame(bench *run, uint32_t unused) {
    (void)unused;
    add_objects(run, 1);
    run->object = glpick_scene_object(run->scene, 1);
    start(run);
    for (uint32_t i = 0; i < run->count / 4; i++) {
        double min[3], max[3];
        const glpick_object kept = run->object;
        MUST(glpick_scene_remove(run->scene, glpick_scene_object(run->scene, 0)));
        MUST(glpick_scene_remove(run->scene, glpick_scene_object(run->scene, run->count - 1)));
        add_object(run, 0, 0);
        add_object(run, 0, 0);
        run->object = kept;
        require(glpick_scene_bounds(run->scene, min, max), "the bounds");
    }
}

/* Selections. */

static void create_selection(bench *run, uint32_t kind) {
    run->selection = glpick_selection_create(run->scene, (glpick_element_kind)kind);
    require(run->selection, "the selection");
}

static void remove_selected(bench *run, uint32_t from_the_end) {
    add_objects(run, 1);
    create_selection(run, GLPICK_ELEMENT_OBJECT);
    MUST(glpick_selection_invert(run->selection));
    start(run);
    glpick_element element;
    while (glpick_selection_get(
        run->selection, from_the_end ? glpick_scene_object_count(run->scene) - 1 : 0, &element))
        MUST(glpick_scene_remove(run->scene, element.object));
}

/* Of the fan: a vertex, a spoke, a face or a group. */
static glpick_element fan_element(const bench *run, uint32_t kind, uint32_t i) {
    const bool edge = kind == GLPICK_ELEMENT_EDGE;
    return (glpick_element){run->object, 0, edge ? 0 : run->order[i], edge ? run->order[i] + 1 : 0};
}

static void select_at_once(bench *run, uint32_t kind) {
    add_fan(run);
    create_selection(run, kind);
    glpick_element *elements = allocate(run->count, sizeof *elements);
    for (uint32_t i = 0; i < run->count; i++)
        elements[i] = fan_element(run, kind, i);
    start(run);
    MUST(glpick_selection_edit(run->selection, GLPICK_ADD, elements, run->count));
    free(elements);
}

static void toggle_singly(bench *run, uint32_t kind) {
    add_fan(run);
    create_selection(run, kind);
    start(run);
    for (int on = 1; on >= 0; on--)
        for (uint32_t i = 0; i < run->count; i++) {
            const glpick_element element = fan_element(run, kind, i);
            MUST(glpick_selection_edit(run->selection, GLPICK_TOGGLE, &element, 1));
            require(glpick_selection_contains(run->selection, &element) == on, "a toggle");
        }
}

static void grow_from(bench *run, uint32_t vertex) {
    MUST(glpick_selection_edit(run->selection, GLPICK_REPLACE,
                               &(glpick_element){run->object, 0, vertex, 0}, 1));
    MUST(glpick_selection_grow(run->selection));
    MUST(glpick_selection_shrink(run->selection));
}

static void grow_on_grid(bench *run, uint32_t unused) {
    (void)unused;
    add_scan(run, false);
    create_selection(run, GLPICK_ELEMENT_VERTEX);
    start(run);
    for (uint32_t i = 0; i < run->count / 100; i++)
        grow_from(run, run->order[i] / 2);
}

static void grow_at_hub(bench *run, uint32_t unused) {
    (void)unused;
    add_fan(run);
    create_selection(run, GLPICK_ELEMENT_VERTEX);
    start(run);
    grow_from(run, 0);
    MUST(glpick_selection_convert(run->selection, GLPICK_ELEMENT_FACE, true));
    MUST(glpick_selection_connected(run->selection));
}

/* Requests and lists. */

static void poll_tickets(bench *run, uint32_t shuffled) {
    add_object(run, 0, 0);
    const glpick_query query = query_at(0, 0, GLPICK_PICK_FACE);
    glpick_hit hit = {GLPICK_SIZED(glpick_hit)};
    uint64_t *tickets = allocate(run->count, sizeof *tickets);
    for (uint32_t i = 0; i < run->count; i += 10)
        MUST(glpick_pick_request(run->picker, &run->view, &query, &tickets[i]));
    start(run);
    for (uint32_t i = 0; i < run->count; i++)
        if (tickets[shuffled ? run->order[i] : i])
            MUST(glpick_pick_poll(run->picker, tickets[shuffled ? run->order[i] : i], &hit));
    free(tickets);
}

static void list_stack(bench *run, uint32_t mode) {
    for (uint32_t i = 0; i < run->count / 100; i++)
        add_object(run, 0, 0);
    const glpick_query query = query_at(0, 0, mode);
    glpick_hit hit = {GLPICK_SIZED(glpick_hit)};
    size_t count;
    start(run);
    MUST(glpick_pick_all(run->picker, &run->view, &query, &count));
    for (size_t i = 0; i < count; i++)
        MUST(glpick_picker_get_hit(run->picker, i, &hit));
}

/* Polygons. */

enum { DISC, STAR, RAGGED_STAR, COMB, SPIRAL, NOTCHED_SQUARE };

static void add_corner(bench *run, uint32_t outline, uint32_t i) {
    static const double NOTCHED[][2] = {{-1, -1}, {1, -1}, {1, 1}, {0, 0}, {-1, 1}, {-1, -1}};
    const double share = (double)i / run->count;
    double radius = outline == STAR && i % 2 ? 0.5 : 1, angle = TAU * share;
    if (outline == COMB) {
        const uint32_t step = (i + 1) / 2;
        add_vertex(run, 1 - 4.0 * step / run->count,
                   i == 0 || i + 1 == run->count ? -1 : (i / 2 % 2 ? -0.8 : 1));
        return;
    }
    if (outline == NOTCHED_SQUARE) {
        const double *from = NOTCHED[(int)(5 * share)], *to = NOTCHED[(int)(5 * share) + 1];
        const double t = fmod(5 * share, 1);
        add_vertex(run, from[0] + t * (to[0] - from[0]), from[1] + t * (to[1] - from[1]));
        return;
    }
    if (outline == SPIRAL) {
        const double turn = 40 * (0.5 - fabs(share - 0.5));
        radius = (1 + turn + (share < 0.5 ? 0.5 : 0)) / 22;
        angle = TAU * turn;
    } else if (outline == RAGGED_STAR) {
        radius = 0.6 + 0.4 * next_random(run);
    }
    add_vertex(run, radius * cos(angle), radius * sin(angle));
}

static void add_polygon(bench *run, uint32_t outline) {
    for (uint32_t i = 0; i < run->count; i++)
        add_corner(run, outline, i);
    start(run);
    add_mesh(run, MESH(.mode = GLPICK_POLYGON));
}

static void move_corner(bench *run, uint32_t outline) {
    add_polygon(run, outline);
    start(run);
    nudge_and_read(run, run->count / 3);
}

static void move_corners(bench *run, uint32_t outline) {
    add_polygon(run, outline);
    start(run);
    for (uint32_t i = 1; i < run->count; i++)
        nudge(run, i);
    nudge_and_read(run, 0);
}

static void pick_polygon(bench *run, uint32_t outline) {
    add_polygon(run, outline);
    start(run);
    for (int i = 0; i < PICKS; i++) {
        const double x = next_random(run);
        const glpick_query query = query_at(x, next_random(run), GLPICK_PICK_AUTO);
        glpick_hit hit = {GLPICK_SIZED(glpick_hit)};
        MUST(glpick_pick(run->picker, &run->view, &query, &hit));
    }
}

typedef struct edit_case {
    const char *title;
    void (*run)(bench *run, uint32_t variant);
    uint32_t variant;
} edit_case;

static const edit_case CASES[] = {
    {"n points at the origin, moved in 100 chunks", spread_in_chunks, 1},
    {"n lines at the origin, moved in 100 chunks", spread_in_chunks, 2},
    {"n triangles at the origin, moved in 100 chunks", spread_in_chunks, 3},
    {"n quads at the origin, moved in 100 chunks", spread_in_chunks, 4},
    {"n points at the origin, moved singly", spread_singly, 1},
    {"n triangles at the origin, moved singly", spread_singly, 3},
    {"n points at the origin, each moved and picked", spread_and_pick, 1},
    {"n instances at the origin, each moved and picked", place_and_pick, true},
    {"n objects at the origin, each moved and picked", place_and_pick, false},
    {"Move each vertex of a grid of n triangles", nudge_scan, false},
    {"Move each vertex of a scan with 10% at the origin", nudge_scan, true},
    {"Move each rim vertex of a fan of n triangles", nudge_rim, 0},
    {"Move the fan's hub 10 times", drag_hub, 10},
    {"Drag n / 10 faces of the grid in turn", drag_faces, 0},
    {"Add an object and pick, n times, at random", add_and_pick, false},
    {"Add an object and pick, n times, in rows", add_and_pick, true},
    {"Narrow the widest line and pick, n times", narrow_and_pick, 0},
    {"Replace two objects and read the bounds, n / 4 times", replace_and_frame, 0},
    {"Remove the first selected object, n times", remove_selected, false},
    {"Remove the last selected object, n times", remove_selected, true},
    {"Select n groups in one edit", select_at_once, GLPICK_ELEMENT_GROUP},
    {"Select the fan's n spokes in one edit", select_at_once, GLPICK_ELEMENT_EDGE},
    {"Toggle n faces on and off singly", toggle_singly, GLPICK_ELEMENT_FACE},
    {"Toggle n groups on and off singly", toggle_singly, GLPICK_ELEMENT_GROUP},
    {"Grow and shrink from n / 100 vertices of the grid in turn", grow_on_grid, 0},
    {"Grow, shrink, convert and connect from the fan's hub", grow_at_hub, 0},
    {"Poll n / 10 tickets, oldest first", poll_tickets, false},
    {"Poll n / 10 tickets, shuffled", poll_tickets, true},
    {"List the faces of n / 100 stacked copies", list_stack, GLPICK_PICK_FACE},
    {"List the vertices of n / 100 stacked copies", list_stack, GLPICK_PICK_POINT},
    {"Add a polygon of n corners: a disc", add_polygon, DISC},
    {"Add a polygon: a star", add_polygon, STAR},
    {"Add a polygon: a ragged star", add_polygon, RAGGED_STAR},
    {"Add a polygon: a comb", add_polygon, COMB},
    {"Add a polygon: a spiral", add_polygon, SPIRAL},
    {"Add a polygon: five collinear runs", add_polygon, NOTCHED_SQUARE},
    {"Move a corner of the polygon disc", move_corner, DISC},
    {"Move a corner of the polygon star", move_corner, STAR},
    {"Move a corner of the polygon comb", move_corner, COMB},
    {"Move all corners of the polygon comb singly", move_corners, COMB},
    {"200 auto picks on the polygon disc", pick_polygon, DISC},
    {"200 auto picks on the polygon star", pick_polygon, STAR},
    {"200 auto picks on the polygon ragged star", pick_polygon, RAGGED_STAR},
    {"200 auto picks on the polygon comb", pick_polygon, COMB},
    {"200 auto picks on the polygon spiral", pick_polygon, SPIRAL},
    {"200 auto picks on the polygon of runs", pick_polygon, NOTCHED_SQUARE}};

static double run_once(const edit_case *chosen, uint32_t count) {
    bench run = {.count = count,
                 .scene = glpick_scene_create(
                     &(glpick_scene_desc){GLPICK_SIZED(glpick_scene_desc), .max_threads = 1}),
                 .view = {GLPICK_SIZED(glpick_view), .viewport = {0, 0, VIEW_SIDE, VIEW_SIDE}},
                 .positions = allocate(count, sizeof(float[4][3])),
                 .numbers = allocate(count, sizeof(uint32_t[4])),
                 .order = allocate(count, sizeof(uint32_t))};
    run.picker = glpick_picker_create(run.scene, NULL, NULL);
    require(run.picker, "the picker");
    MUST(glpick_view_look_at(&run.view, (const double[]){0, 0, 3}, (const double[]){0, 0, 0},
                             (const double[]){0, 1, 0}, NULL));
    MUST(glpick_view_orthographic(&run.view, 2, 1, 5, NULL));
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t other = (uint32_t)((next_random(&run) + 1) / 2 * (i + 1));
        run.order[i] = run.order[other];
        run.order[other] = i;
    }
    start(&run);
    chosen->run(&run, chosen->variant);
    const double seconds = cpu_seconds() - run.start;
    glpick_selection_destroy(run.selection);
    glpick_picker_destroy(run.picker);
    glpick_scene_destroy(run.scene);
    free(run.positions);
    free(run.numbers);
    free(run.order);
    return seconds;
}

/* The small count runs ten times, on both sides of the large one, so that the two meet the same
 * noise. */
static void time_case(const edit_case *chosen, uint32_t tenth) {
    double small = 0, large = 0;
    for (int i = 0; i < 10; i++) {
        large += i == 5 ? run_once(chosen, 10 * tenth) : 0;
        small += run_once(chosen, tenth) / 10;
    }
    printf("| %s | %.1f | %.1f | %.1fx |\n", chosen->title, 1e3 * small, 1e3 * large,
           large / small);
    (void)fflush(stdout);
}

int main(int argc, char **argv) {
    const double wanted = argc > 1 ? strtod(argv[1], NULL) : 1e5;
    if (!(wanted >= 1e4 && wanted <= 1e7)) {
        (void)fprintf(stderr, "usage: %s [COUNT [WORD]], with a count from 1e4 to 1e7\n", argv[0]);
        return 2;
    }
    const uint32_t tenth = (uint32_t)(wanted / 1000) * 100;
    printf("CPU time on one thread, with the ray engine\n\n"
           "| Calls | n = %u, ms | n = %u, ms | Ratio |\n|---|---|---|---|\n",
           tenth, 10 * tenth);
    for (size_t i = 0; i < sizeof CASES / sizeof *CASES; i++)
        if (argc < 3 || strstr(CASES[i].title, argv[2]))
            time_case(&CASES[i], tenth);
    return 0;
}
