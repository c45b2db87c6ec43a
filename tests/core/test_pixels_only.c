/* With GLPICK_PIXELS_ONLY the IDs that are read back decide a pick. These scenes' answers are
 * worked out on paper. test_random_pixels_only.c checks seeded scenes against the reference. */
#include "spy.h"

#include <math.h>
#include <string.h>

#define POINT GLPICK_PICK_POINT
#define LINE GLPICK_PICK_LINE
#define FACE GLPICK_PICK_FACE
#define ANY GLPICK_PICK_PRIMITIVE
#define NONE GLPICK_NONE

static glpick_status try_pick(const glpick_query *query, bool as_request, glpick_hit *hit) {
    uint64_t ticket;
    *hit = (glpick_hit){GLPICK_SIZED(glpick_hit)};
    if (!as_request)
        return glpick_pick(fixture.picker, &fixture.view, query, hit);
    const glpick_status status = glpick_pick_request(fixture.picker, &fixture.view, query, &ticket);
    if (status < 0)
        return status;
    glFinish();
    return glpick_pick_poll(fixture.picker, ticket, hit);
}

/* Picks with and without a request, and fails the test unless both agree. */
static glpick_hit pick_both_ways(const glpick_query *query) {
    glpick_hit now, later;
    assert_ok(try_pick(query, false, &now));
    assert_ok(try_pick(query, true, &later));
    assert_memory_equal(&now, &later, sizeof now);
    return now;
}

#define EXACT(...) pick_both_ways(QUERY(__VA_ARGS__))
#define BY_PIXELS(...) pick_both_ways(QUERY(__VA_ARGS__, .flags = GLPICK_PIXELS_ONLY))
#define LIST_BY_PIXELS(...) PICK_ALL(__VA_ARGS__, .flags = GLPICK_PIXELS_ONLY)

/* One pixel of the ID pass. The low half of `detail` holds the dimension, and for a vertex's dot,
 * its corner. The high half is the pass's stamp. */
typedef struct id {
    uint32_t object_plus_one, instance, piece, detail;
} id;
#define DOT(corner) (((corner) + 1) << 2)

static id paint;

static void repaint(uint32_t pixel[4]) {
    const id stamped = {paint.object_plus_one, paint.instance, paint.piece,
                        (pixel[3] & 0xffff0000) | paint.detail};
    memcpy(pixel, &stamped, sizeof stamped);
}

/* From now on every pixel reads back as this ID. The edit empties the hover cache. */
static void paint_everything(id with) {
    paint = with;
    spy.repaint = repaint;
    assert_ok(glpick_scene_remove(fixture.scene, ADD(GLPICK_TRIANGLES, XYZ(O(0, 0)))));
}

/* From the pixel (50, 50) the vertices in reach are 0, 3, 1 and 4, nearest first. The nearest edges
 * are 0-1 and 3-4. */
static void add_two_triangles(void) {
    ADD(GLPICK_TRIANGLES, XYZ(O(48, 49), O(48, 56), O(10, 50), O(54, 52), O(54, 44), O(90, 50)));
}

static void the_ids_that_are_read_decide_the_vertex_and_the_edge(void **state) {
    (void)state;
    static const struct {
        id paint;
        uint32_t vertex, edge[2];
    } cases[] = {{{1, 0, 0, GLPICK_DIMENSION_FACE}, 0, {0, 1}},
                 {{1, 0, 1, GLPICK_DIMENSION_FACE}, 3, {3, 4}},
                 {{1, 0, 0, GLPICK_DIMENSION_FACE | DOT(1)}, 1, {NONE}},
                 {{1, 0, 1, GLPICK_DIMENSION_FACE | DOT(0)}, 3, {NONE}},
                 {{1, 0, 1, GLPICK_DIMENSION_FACE | DOT(1)}, 4, {NONE}},
                 {{1, 0, 1, GLPICK_DIMENSION_FACE | DOT(2)}, NONE, {NONE}},
                 {{0}, NONE, {NONE}}};
    add_two_triangles();
    assert_vertex(BY_PIXELS(50, 50, POINT), 0);
    assert_edge(BY_PIXELS(50, 50, LINE), 0, 1);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        paint_everything(cases[i].paint);
        if (cases[i].vertex == NONE)
            assert_miss(BY_PIXELS(50, 50, POINT));
        else
            assert_vertex(BY_PIXELS(50, 50, POINT), cases[i].vertex);
        if (cases[i].edge[0] == NONE)
            assert_miss(BY_PIXELS(50, 50, LINE));
        else
            assert_edge(BY_PIXELS(50, 50, LINE), cases[i].edge[0], cases[i].edge[1]);
        assert_vertex(EXACT(50, 50, POINT), 0);
        assert_edge(EXACT(50, 50, LINE), 0, 1);
    }
}

static void the_ids_that_are_read_decide_a_list(void **state) {
    (void)state;
    add_two_triangles();
    assert_int_equal(LIST_BY_PIXELS(50, 50, POINT), 4);
    paint_everything((id){1, 0, 1, GLPICK_DIMENSION_FACE});
    assert_int_equal(LIST_BY_PIXELS(50, 50, POINT), 2);
    assert_vertex(fixture_listed(0), 3);
    assert_vertex(fixture_listed(1), 4);
    paint_everything((id){1, 0, 0, GLPICK_DIMENSION_FACE | DOT(1)});
    assert_int_equal(LIST_BY_PIXELS(50, 50, POINT | LINE), 1);
    assert_vertex(fixture_listed(0), 1);
    paint_everything((id){0});
    assert_int_equal(LIST_BY_PIXELS(50, 50, GLPICK_PICK_AUTO), 0);
    assert_int_equal(PICK_ALL(50, 50, POINT), 4);
}

static bool note_candidate(void *context, const glpick_hit *candidate) {
    uint32_t *first_primitive = context;
    if (*first_primitive == NONE)
        *first_primitive = candidate->primitive;
    return true;
}

static void an_exact_search_starts_with_what_was_read(void **state) {
    (void)state;
    add_two_triangles();
    for (uint32_t i = 0; i < 8; i++) {
        const uint32_t piece = i & 1, mode = i & 2 ? LINE : POINT;
        uint32_t first = NONE;
        glpick_hit hit;
        paint_everything((id){1, 0, piece, GLPICK_DIMENSION_FACE});
        assert_ok(try_pick(QUERY(50, 50, mode, .filter = note_candidate, .filter_context = &first),
                           i & 4, &hit));
        assert_int_equal(first, piece);
        assert_primitive(hit, 0, 0);
    }
}

static void ids_that_name_nothing_are_refused(void **state) {
    (void)state;
    enum { ON_FACE = GLPICK_DIMENSION_FACE, ON_LINE = GLPICK_DIMENSION_LINE };
    static const struct {
        uint32_t mode;
        id paint;
    } cases[] = {{POINT, {3, 0, 0, ON_FACE}},          /* a removed object */
                 {POINT, {1 << 30, 0, 0, ON_FACE}},    /* no such object */
                 {LINE, {1, 1, 0, ON_FACE}},           /* no such instance */
                 {LINE, {1, 0, 2, ON_FACE}},           /* no such triangle */
                 {POINT, {1, 0, 0, 3}},                /* no such dimension */
                 {POINT, {1, 0, 0, ON_LINE}},          /* the object has no lines */
                 {POINT, {2, 0, 0, ON_LINE | DOT(2)}}, /* a line has two corners */
                 {FACE, {2, 0, 0, ON_LINE}}};          /* a pass of faces draws no line */
    add_two_triangles();
    ADD(GLPICK_LINES, XYZ(O(0, 90), O(100, 90)));
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        for (int by_pixels = 0; by_pixels < 2; by_pixels++) {
            const glpick_query *query =
                QUERY(50, 50, cases[i].mode, .flags = by_pixels ? GLPICK_PIXELS_ONLY : 0);
            glpick_hit hit;
            size_t count;
            paint_everything(cases[i].paint);
            for (int as_request = 0; as_request < 2; as_request++) {
                assert_status(try_pick(query, as_request, &hit), GLPICK_ERROR_GL);
                assert_mentions(glpick_picker_error(fixture.picker), "ID");
                assert_miss(hit);
            }
            if (by_pixels)
                assert_status(glpick_pick_all(fixture.picker, &fixture.view, query, &count),
                              GLPICK_ERROR_GL);
        }
    spy.repaint = NULL;
    assert_vertex(BY_PIXELS(50, 50, POINT), 0);
}

/* Each lies between two rows of pixel centres. A vertex has its dot, whatever it belongs to. */
static void an_element_with_no_pixel_answers_only_without_the_flag(void **state) {
    (void)state;
    ADD(GLPICK_TRIANGLES, XYZ(O(10, 19.8), O(90, 20.1), O(10, 20.2)));
    ADD(GLPICK_LINES, XYZ(O(10, 50), O(90, 50)), .style = STYLE(.line_width_px = 0.5));
    ADD(GLPICK_POINTS, XYZ(O(50, 80)), .style = STYLE(.point_size_px = 0.5));
    assert_edge(EXACT(50, 17, LINE), 0, 1);
    assert_miss(BY_PIXELS(50, 17, LINE));
    assert_vertex(BY_PIXELS(88, 17, POINT), 1);
    assert_edge(EXACT(50, 47, ANY), 0, 1);
    assert_miss(BY_PIXELS(50, 47, ANY));
    assert_vertex(BY_PIXELS(88, 47, POINT), 1);
    assert_vertex(EXACT(50, 77, POINT), 0);
    assert_miss(BY_PIXELS(50, 77, POINT));
}

static void points_and_lines_come_back_at_their_drawn_size(void **state) {
    (void)state;
    ADD(GLPICK_QUADS, XYZ(RECT(0, 0, 50, 100, 5)));
    ADD(GLPICK_POINTS, XYZ(O(47, 20)), .style = STYLE(.point_size_px = 10));
    ADD(GLPICK_LINES, XYZ(O(47, 60), O(47, 90)), .style = STYLE(.line_width_px = 10));
    assert_int_equal(LIST_BY_PIXELS(51, 20, POINT, .radius_px = GLPICK_RADIUS_ZERO), 1);
    assert_primitive(fixture_listed(0), 1, 0);
    assert_int_equal(LIST_BY_PIXELS(51, 75, ANY, .radius_px = GLPICK_RADIUS_ZERO), 1);
    assert_primitive(fixture_listed(0), 2, 0);
    assert_miss(BY_PIXELS(51, 20, POINT));
    assert_miss(BY_PIXELS(51, 75, ANY));
}

static void points_and_lines_that_lie_on_a_face_come_back(void **state) {
    (void)state;
    ADD(GLPICK_QUADS, XYZ(O_AT(0, 0, 10), O_AT(0, 100, 10), O_AT(100, 100, 60), O_AT(100, 0, 60)));
    ADD(GLPICK_POINTS, XYZ(O_AT(20.8, 20.5, 20.4)));
    ADD(GLPICK_LINES, XYZ(O_AT(60.8, 10, 40.4), O_AT(60.8, 90, 40.4)));
    assert_primitive(BY_PIXELS(22, 22, ANY), 1, 0);
    assert_primitive(BY_PIXELS(62, 50, ANY), 2, 0);
}

static void points_and_lines_on_the_scenes_nearest_face_come_back(void **state) {
    (void)state;
    for (int perspective = 0; perspective < 2; perspective++) {
        fixture_clear();
        fixture.view = perspective ? camera_p() : camera_o();
        /* Under either camera, the pixel (50 + x, 50 - y) shows (x, y, -50). */
        const double shift[] = {TRANSLATION(perspective ? 0 : 50, perspective ? 0 : 50, 0)};
        ADD(GLPICK_QUADS, XYZ(SQUARE(40, -50), SQUARE(40, -90)), .transform = shift);
        const glpick_object point = ADD(GLPICK_POINTS, XYZ(-20.5, 20.5, -50), .transform = shift);
        const glpick_object line =
            ADD(GLPICK_LINES, XYZ(10.5, -30, -50, 10.5, 30, -50), .transform = shift);
        assert_primitive(BY_PIXELS(27, 27, ANY), point.index, 0);
        assert_primitive(BY_PIXELS(62, 50, ANY), line.index, 0);
    }
}

static void a_point_within_its_surface_tolerance_comes_back(void **state) {
    (void)state;
    ADD(GLPICK_QUADS, XYZ(RECT(0, 0, 100, 100, 20), RECT(0, 0, 5, 5, 2)));
    ADD(GLPICK_POINTS, XYZ(O_AT(20.5, 80.5, 29), O_AT(60.5, 80.5, 31)),
        .style = STYLE(.surface_tolerance = 10));
    assert_primitive(BY_PIXELS(22, 82, ANY), 1, 0);
    assert_primitive(BY_PIXELS(62, 82, ANY), 0, 0);
}

/* The edge 0-3 belongs to the thin triangle that the diagonal 0-2 cuts off. */
static void every_edge_of_a_face_that_came_back_may_answer(void **state) {
    (void)state;
    ADD(GLPICK_QUADS, XYZ(O(10, 20.2), O(50, 90), O(90, 20.2), O(50, 19.8)));
    assert_edge(EXACT(30, 17, LINE), 0, 3);
    assert_edge(BY_PIXELS(30, 17, LINE), 0, 3);
    assert_int_equal(LIST_BY_PIXELS(30, 17, LINE), 1);
}

static void a_list_holds_only_what_came_back(void **state) {
    (void)state;
    ADD(GLPICK_QUADS, XYZ(RECT(20, 20, 52, 52, 10), RECT(30, 30, 50, 50, 20)));
    ADD(GLPICK_QUADS, XYZ(RECT(0, 0, 100, 100, 30)));
    assert_int_equal(PICK_ALL(48, 48, FACE), 3);
    assert_int_equal(LIST_BY_PIXELS(40, 40, FACE), 1);
    assert_primitive(fixture_listed(0), 0, 0);
    assert_int_equal(LIST_BY_PIXELS(48, 48, FACE, .radius_px = 6), 2);
    assert_primitive(fixture_listed(1), 1, 0);
    assert_int_equal(PICK_ALL(48, 48, POINT), 2);
    assert_int_equal(LIST_BY_PIXELS(48, 48, POINT), 1);
    assert_vertex(fixture_listed(0), 2);
    assert_int_equal(PICK_ALL(48, 40, LINE), 2);
    assert_int_equal(LIST_BY_PIXELS(48, 40, LINE), 1);
    assert_edge(fixture_listed(0), 2, 3);
}

static void copies_that_share_a_piece_number_are_told_apart(void **state) {
    (void)state;
    const double shifts[] = {TRANSLATION(0, 0, 0), TRANSLATION(4, 0, 0)};
    for (int i = 0; i < 2; i++)
        ADD(GLPICK_POINTS, XYZ(O(48.5, 48.5 + 4 * i)), .instances = shifts, .instance_count = 2);
    assert_int_equal(LIST_BY_PIXELS(50, 50, POINT), 4);
}

/* Pages are 256 pixels square. The triangle is in each of nine in turn. */
static void a_wide_radius_reaches_every_page(void **state) {
    (void)state;
    fixture.view.viewport[2] = fixture.view.viewport[3] = 600;
    const double places[] = {35, 64, 93};
    for (int i = 0; i < 9; i += test_context_is_softpipe() ? 4 : 1) {
        const double x = places[i % 3], y = places[i / 3];
        const double dx = i % 3 ? 2 : -2, dy = i / 3 ? 2 : -2;
        fixture_clear();
        ADD(GLPICK_TRIANGLES, XYZ(O(x, y), O(x + dx, y), O(x, y + dy)));
        const double distance = hypot(6 * x - 370.5, 6 * y - 370.5);
        const glpick_hit vertex = BY_PIXELS(370, 370, POINT, .radius_px = 280);
        assert_vertex(vertex, 0);
        assert_near(vertex.distance_px, distance, 1e-6);
        const glpick_hit face = BY_PIXELS(370, 370, FACE, .radius_px = 280);
        assert_element(face, GLPICK_KIND_TRIANGLE, 0, 1, 2);
        assert_near(face.distance_px, distance + 0.5, 0.5);
    }
}

static void the_viewports_corners_answer_and_nothing_outside_does(void **state) {
    (void)state;
    static const int pixels[4][2] = {{0, 0}, {0, 99}, {99, 99}, {99, 0}};
    ADD(GLPICK_QUADS, XYZ(RECT(0, 0, 100, 100, 10)));
    for (uint32_t i = 0; i < 4; i++) {
        const int x = pixels[i][0], y = pixels[i][1];
        assert_vertex(BY_PIXELS(x, y, GLPICK_PICK_AUTO), i);
        assert_edge(BY_PIXELS(x, y ? 98 : 1, LINE), i, i ^ 1);
        assert_primitive(BY_PIXELS(x, y, FACE), 0, 0);
        assert_miss(BY_PIXELS(x ? 100 : -1, y, GLPICK_PICK_AUTO));
        assert_int_equal(LIST_BY_PIXELS(x, y ? 100 : -1, GLPICK_PICK_AUTO), 0);
    }
}

static void a_crease_angle_keeps_sharp_and_boundary_edges(void **state) {
    (void)state;
    /* Flat up to x = 50, then sloping at 45 degrees. */
    ADD(GLPICK_TRIANGLE_STRIP,
        XYZ(O(10, 10), O(10, 90), O(50, 10), O(50, 90), O_AT(90, 10, 50), O_AT(90, 90, 50)));
    assert_edge(BY_PIXELS(30, 50, LINE), 1, 2);
    assert_miss(BY_PIXELS(30, 50, LINE, .crease_degrees = 1));
    assert_edge(BY_PIXELS(52, 40, LINE, .crease_degrees = 45), 2, 3);
    assert_miss(BY_PIXELS(52, 40, LINE, .crease_degrees = 46));
    assert_edge(BY_PIXELS(8, 40, LINE, .crease_degrees = 90), 0, 1);
}

static void a_neighbour_with_no_pixel_does_not_make_an_edge_a_crease(void **state) {
    (void)state;
    fixture_add_grid(GLPICK_TRIANGLES, 70, 30, 70);
    assert_miss(BY_PIXELS(50, 50, LINE, .crease_degrees = 30));
}

static bool is_not_of_primitive_zero(void *context, const glpick_hit *candidate) {
    (void)context;
    return candidate->object.index != 0 || candidate->primitive != 0;
}

static void what_a_filter_refuses_gives_way_but_still_hides(void **state) {
    (void)state;
    add_two_triangles();
    ADD(GLPICK_POINTS, XYZ(O_AT(46.5, 51.5, 11)));
    assert_vertex(BY_PIXELS(47, 51, POINT, .filter = is_not_of_primitive_zero), 3);
    assert_edge(BY_PIXELS(50, 50, LINE, .filter = is_not_of_primitive_zero), 3, 4);
    assert_miss(BY_PIXELS(40, 51, FACE, .filter = is_not_of_primitive_zero));
    assert_int_equal(LIST_BY_PIXELS(51, 44, POINT, .filter = is_not_of_primitive_zero), 2);
}

static void a_cut_outs_hole_neither_answers_nor_hides(void **state) {
    (void)state;
    glpick_material *left_half_is_clear;
    assert_ok(glpick_material_create(fixture.scene,
                                     &(glpick_material_desc){GLPICK_SIZED(glpick_material_desc),
                                                             .width = 2, .height = 1,
                                                             .alpha = (uint8_t[]){0, 255}},
                                     &left_half_is_clear));
    ADD(GLPICK_QUADS, XYZ(RECT(10, 10, 90, 90, 10)),
        .uvs = (float[]){0.1f, 0.5f, 0.1f, 0.5f, 0.9f, 0.5f, 0.9f, 0.5f},
        .materials = &left_half_is_clear, .material_count = 1);
    glpick_material_release(left_half_is_clear);
    ADD(GLPICK_POINTS, XYZ(O_AT(47.5, 30.5, 11), O_AT(52.5, 30.5, 11)));
    assert_miss(BY_PIXELS(30, 50, FACE));
    assert_miss(BY_PIXELS(10, 10, POINT));
    assert_vertex(BY_PIXELS(88, 12, POINT), 3);
    assert_vertex(BY_PIXELS(52, 30, POINT), 0);
    assert_xyz(BY_PIXELS(46, 10, LINE).position, 50, 90, -10, 1e-3);
}

static void points_hide_what_is_behind_them_only_if_they_occlude(void **state) {
    (void)state;
    ADD(GLPICK_TRIANGLES, XYZ(O_AT(48, 50, 20), O_AT(90, 90, 20), O_AT(90, 10, 20)));
    const glpick_object disc = ADD(GLPICK_POINTS, XYZ(O(50.5, 50.5)),
                                   .style = STYLE(.point_size_px = 12, .flags = GLPICK_UNPICKABLE));
    assert_primitive(BY_PIXELS(53, 50, FACE), 0, 0);
    assert_vertex(BY_PIXELS(48, 50, POINT), 0);
    assert_ok(glpick_object_set_flags(fixture.scene, disc, GLPICK_POINTS_OCCLUDE, true));
    assert_miss(BY_PIXELS(53, 50, FACE));
    assert_miss(BY_PIXELS(48, 50, POINT));
    assert_primitive(BY_PIXELS(55, 55, FACE), 0, 0);
    assert_near(BY_PIXELS(50, 50, LINE).distance_px, 6, 1e-3);
}

static void what_a_clip_plane_cuts_off_neither_answers_nor_hides(void **state) {
    (void)state;
    ADD(GLPICK_QUADS, XYZ(RECT(10, 10, 54, 90, 10)));
    ADD(GLPICK_POINTS, XYZ(O_AT(52.5, 30.5, 30)));
    assert_vertex(BY_PIXELS(52, 10, POINT), 3);
    assert_miss(BY_PIXELS(52, 30, POINT));
    /* Keeps x <= 40 + depth. */
    assert_ok(glpick_scene_set_clip_planes(fixture.scene, (double[]){-1, 0, -1, 40}, 1));
    assert_miss(BY_PIXELS(52, 10, POINT));
    assert_miss(BY_PIXELS(52, 50, GLPICK_PICK_AUTO));
    assert_primitive(BY_PIXELS(52, 30, POINT), 1, 0);
    assert_xyz(BY_PIXELS(52, 10, LINE).position, 50, 90, -10, 1e-6);
}

/* The triangle owns pixels only from x = 52 on. */
static void the_thin_tip_of_a_face_hides_a_point_that_came_back(void **state) {
    (void)state;
    ADD(GLPICK_TRIANGLES, XYZ(O(48, 50), O(60, 48.5), O(60, 51.5)));
    ADD(GLPICK_POINTS, XYZ(O_AT(50.2, 50.1, 20)));
    assert_int_equal(LIST_BY_PIXELS(50, 50, ANY), 1);
    assert_miss(BY_PIXELS(50, 50, ANY));
}

/* Few of the cover's faces own a pixel, so a shadow ray among those alone would slip through. */
static void a_cover_finer_than_the_pixels_hides_a_line_that_came_back(void **state) {
    (void)state;
    fixture_add_grid(GLPICK_TRIANGLES, 70, 40, 60);
    ADD(GLPICK_LINES, XYZ(O_AT(56.1, 50.1, 11), O_AT(90, 50.1, 11)));
    assert_near(BY_PIXELS(54, 50, ANY).position[0], 60, 0.51);
}

/* The pleats are so steep that the plane of the face at one pixel centre may pass behind the line
 * at the next. */
static void a_pleated_cover_far_in_front_hides_a_line_that_came_back(void **state) {
    (void)state;
    double pleats[201][6];
    for (int i = 0; i <= 200; i++) {
        const double x = 40.03 + i * 0.1, depth = i % 2 ? 10 : 20;
        memcpy(pleats[i], (double[]){O_AT(x, 30, depth), O_AT(x, 70, depth)}, sizeof pleats[i]);
    }
    ADD(GLPICK_QUAD_STRIP, .position_type = GLPICK_DOUBLE, .positions = pleats,
        .vertex_count = 2 * COUNT_OF(pleats));
    ADD(GLPICK_LINES, XYZ(O_AT(56.1, 50.1, 40), O_AT(90, 50.1, 40)));
    assert_near(BY_PIXELS(54, 50, ANY).position[0], 60, 0.6);
}

/* The triangle owns pixels only from x = 60 on, which a wide line's reach would take in. */
static void an_object_that_is_gone_does_not_widen_the_search(void **state) {
    (void)state;
    ADD(GLPICK_TRIANGLES, XYZ(O(10, 20), O(90, 19.2), O(90, 20.8)));
    assert_miss(BY_PIXELS(20, 17, LINE));
    assert_ok(glpick_scene_remove(fixture.scene, ADD(GLPICK_LINES, XYZ(O(0, 90), O(9, 90)),
                                                     .style = STYLE(.line_width_px = 100))));
    assert_miss(BY_PIXELS(20, 17, LINE));
    assert_edge(BY_PIXELS(55, 17, LINE), 0, 1);
}

static void the_flag_is_refused_where_no_pixels_are_drawn(void **state) {
    (void)state;
    glpick_hit hit;
    add_two_triangles();
    for (int as_request = 0; as_request < 2; as_request++) {
        assert_status(
            try_pick(QUERY(50, 50, POINT, .engine = GLPICK_ENGINE_RAY, .flags = GLPICK_PIXELS_ONLY),
                     as_request, &hit),
            GLPICK_ERROR_ARGUMENT);
        assert_mentions(glpick_picker_error(fixture.picker), "ray engine");
    }
    fixture.selection = glpick_selection_create(fixture.scene, GLPICK_ELEMENT_VERTEX);
    assert_status(glpick_select(fixture.picker, &fixture.view,
                                REGION(EVERYWHERE, .flags = GLPICK_PIXELS_ONLY), GLPICK_REPLACE,
                                fixture.selection),
                  GLPICK_ERROR_ARGUMENT);
    assert_mentions(glpick_picker_error(fixture.picker), "flag");
    glpick_picker_destroy(fixture.picker);
    fixture.picker = glpick_picker_create(fixture.scene, NULL, NULL);
    for (int as_request = 0; as_request < 2; as_request++) {
        assert_status(try_pick(QUERY(50, 50, POINT, .flags = GLPICK_PIXELS_ONLY), as_request, &hit),
                      GLPICK_ERROR_UNSUPPORTED);
        assert_mentions(glpick_picker_error(fixture.picker), "GL context");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SPY_TEST(the_ids_that_are_read_decide_the_vertex_and_the_edge),
        SPY_TEST(the_ids_that_are_read_decide_a_list),
        SPY_TEST(an_exact_search_starts_with_what_was_read),
        SPY_TEST(ids_that_name_nothing_are_refused),
        SPY_TEST(an_element_with_no_pixel_answers_only_without_the_flag),
        SPY_TEST(points_and_lines_come_back_at_their_drawn_size),
        SPY_TEST(points_and_lines_that_lie_on_a_face_come_back),
        SPY_TEST(points_and_lines_on_the_scenes_nearest_face_come_back),
        SPY_TEST(a_point_within_its_surface_tolerance_comes_back),
        SPY_TEST(every_edge_of_a_face_that_came_back_may_answer),
        SPY_TEST(a_list_holds_only_what_came_back),
        SPY_TEST(copies_that_share_a_piece_number_are_told_apart),
        SPY_TEST(a_wide_radius_reaches_every_page),
        SPY_TEST(the_viewports_corners_answer_and_nothing_outside_does),
        SPY_TEST(a_crease_angle_keeps_sharp_and_boundary_edges),
        SPY_TEST(a_neighbour_with_no_pixel_does_not_make_an_edge_a_crease),
        SPY_TEST(what_a_filter_refuses_gives_way_but_still_hides),
        SPY_TEST(a_cut_outs_hole_neither_answers_nor_hides),
        SPY_TEST(points_hide_what_is_behind_them_only_if_they_occlude),
        SPY_TEST(what_a_clip_plane_cuts_off_neither_answers_nor_hides),
        SPY_TEST(the_thin_tip_of_a_face_hides_a_point_that_came_back),
        SPY_TEST(a_cover_finer_than_the_pixels_hides_a_line_that_came_back),
        SPY_TEST(a_pleated_cover_far_in_front_hides_a_line_that_came_back),
        SPY_TEST(an_object_that_is_gone_does_not_widen_the_search),
        SPY_TEST(the_flag_is_refused_where_no_pixels_are_drawn),
    };
    return RUN_WITH_GL(tests);
}
