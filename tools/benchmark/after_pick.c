/* Snaps, hiding, solid points and topology, each beside the plain work that it is held against. */
#include "subject.h"

typedef struct setup {
    subject ours;
    const course *plan;
    glpick_engine engine;
} setup;

static uint32_t pick_vertex(void *context, int turn) {
    setup *test = context;
    return pick_at(&test->ours, &test->plan->moved[turn], test->plan->clicks[turn],
                   GLPICK_PICK_POINT, test->engine);
}

static uint32_t pick_face(setup *test, int turn) {
    return pick_at(&test->ours, &test->plan->still, test->plan->clicks[turn], GLPICK_PICK_FACE,
                   test->engine);
}

static uint32_t move_and_pick(void *context, int turn) {
    setup *test = context;
    float position[3];
    const uint32_t vertex = nudge(test->plan, turn, position);
    move_vertices(&test->ours, &vertex, position, 1);
    return pick_face(test, turn);
}

/* It hides the face under the cursor, so the pick must find the one behind. */
static uint32_t hide_and_pick(void *context, int turn) {
    setup *test = context;
    const uint32_t face = test->plan->still_faces[turn];
    require(glpick_object_hide_faces(test->ours.scene, test->ours.object, &face, 1, true) ==
                GLPICK_OK,
            glpick_scene_error(test->ours.scene));
    const uint32_t found = pick_face(test, turn);
    require(found != face, "a hidden face was picked");
    return found;
}

static void time_work(setup *test, const char *work, const char *who, work_fn run) {
    run_trial(&(trial){work, who, run, test, .turns = CLICKS});
}

static void time_mesh(const course *plan, glpick_gl_loader loader, glpick_engine engine,
                      const char *work) {
    static const struct {
        const char *name;
        uint32_t snaps;
    } kinds[] = {{"vertex pick", 0},
                 {"vertex", GLPICK_SNAP_VERTEX},
                 {"midpoint", GLPICK_SNAP_MIDPOINT},
                 {"center", GLPICK_SNAP_CENTER},
                 {"crossing", GLPICK_SNAP_CROSSING},
                 {"edge", GLPICK_SNAP_EDGE},
                 {"all", GLPICK_SNAP_ALL}};
    const glpick_mesh_desc desc = describe(&plan->torus);
    setup test = {.plan = plan, .engine = engine};
    open_subject(&test.ours, loader);
    add_mesh(&test.ours, &desc);
    for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++) {
        test.ours.snaps = kinds[i].snaps;
        time_work(&test, work, kinds[i].name, pick_vertex);
    }
    test.ours.snaps = 0;
    time_work(&test, work, "move", move_and_pick);
    time_work(&test, work, "hide", hide_and_pick);
    close_subject(&test.ours);
}

/* The torus's vertices, as a cloud. */
static void time_cloud(const course *plan, const char *who, uint32_t flags) {
    const glpick_mesh_desc desc = {
        GLPICK_SIZED(glpick_mesh_desc), .mode = GLPICK_POINTS, .positions = plan->torus.positions,
        .vertex_count = plan->torus.vertex_count,
        .style = &(glpick_style){GLPICK_SIZED(glpick_style), .flags = flags}};
    setup test = {.plan = plan};
    open_subject(&test.ours, NULL);
    const double start = seconds_now();
    add_mesh(&test.ours, &desc);
    pick_vertex(&test, 0);
    report_value("first cloud pick", who, "us", 1e6 * (seconds_now() - start));
    report_value("cloud memory", who, "bytes", (double)test.ours.bytes / (double)desc.vertex_count);
    time_work(&test, "cloud pick", who, pick_vertex);
    close_subject(&test.ours);
}

static uint32_t list_neighbors(void *context, int turn) {
    const setup *test = context;
    const glpick_element face = {.object = test->ours.object,
                                 .number = test->plan->still_faces[turn]};
    glpick_element found[3];
    size_t count;
    require(glpick_scene_neighbors(test->ours.scene, GLPICK_ELEMENT_FACE, &face,
                                   GLPICK_ELEMENT_FACE, found, 3, &count, NULL) == GLPICK_OK &&
                count == 3,
            "a triangle of the torus must have three neighbours");
    return found[0].number;
}

static void time_surface(const subject *ours, size_t triangles, const char *who) {
    glpick_selection *surface = glpick_selection_create(ours->scene, GLPICK_ELEMENT_FACE);
    const double start = seconds_now();
    glpick_selection_edit(surface, GLPICK_ADD, &(glpick_element){.object = ours->object}, 1);
    glpick_selection_extend(surface, GLPICK_EXTEND_SURFACE, 0);
    report_value("topology", who, "us", 1e6 * (seconds_now() - start));
    require(glpick_selection_count(surface) == triangles, "the torus must be one surface");
    glpick_selection_destroy(surface);
}

static void time_topology(const course *plan) {
    const glpick_mesh_desc desc = describe(&plan->torus);
    const size_t triangles = desc.index_count / 3;
    setup test = {.plan = plan};
    open_subject(&test.ours, NULL);
    const double start = seconds_now();
    add_mesh(&test.ours, &desc);
    pick_face(&test, 0);
    report_value("topology", "first pick", "us", 1e6 * (seconds_now() - start));
    time_work(&test, "topology", "neighbours", list_neighbors);
    const size_t bytes_before = test.ours.bytes;
    time_surface(&test.ours, triangles, "first surface");
    time_surface(&test.ours, triangles, "surface");
    report_value("topology", "tables", "bytes",
                 (double)(test.ours.bytes - bytes_before) / (double)triangles);
    close_subject(&test.ours);
}

void bench_after_pick(const course *plan, glpick_gl_loader loader) {
    time_mesh(plan, loader, GLPICK_ENGINE_COLOR, "editor, colour");
    time_mesh(plan, loader, GLPICK_ENGINE_RAY, "editor, ray");
    time_cloud(plan, "plain", 0);
    time_cloud(plan, "solid", GLPICK_SOLID_POINTS);
    time_topology(plan);
}
