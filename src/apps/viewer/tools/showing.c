#include "viewer/tools/showing.h"

#include "viewer/tools/selecting.h"

/* A ray towards a point stops at this share of the way, so that it misses the point's own faces. */
#define RAY_SHARE 0.9999
/* The view is about this many times as large as the element that it shows. */
#define SURROUNDINGS 3
/* The tangent of the angle between a face's normal and the line of sight. */
#define ASKEW 0.75

/* Finds a direction from which the point can be seen. It tries the 26 directions to a cube's
 * neighbours, and of those that are open, takes the one nearest to their mean. Returns zero if the
 * point is enclosed. */
static gp_vec3 open_direction(const workspace *work, gp_vec3 point) {
    const double reach = 2 * gp_aabb_diagonal(navigation_home(&work->nav));
    gp_vec3 open[27], mean = {0}, best = {0};
    size_t count = 0;
    for (int i = 0; i < 27; i++) {
        const int steps[3] = {i % 3 - 1, i / 3 % 3 - 1, i / 9 - 1};
        const gp_vec3 direction = gp_unit((gp_vec3){steps[0], steps[1], steps[2]});
        /* Cast towards the point, since a culled face stops a ray from one side only. */
        glpick_ray ray = {.length = RAY_SHARE * reach};
        gp_vec3_store(ray.origin, gp_add_scaled(point, direction, reach));
        gp_vec3_store(ray.direction, gp_scale(direction, -1));
        glpick_hit hit = {GLPICK_SIZED(glpick_hit)};
        if (gp_length(direction) > 0 &&
            glpick_cast_ray(work->picker, &ray, NULL, &hit) == GLPICK_OK &&
            hit.kind == GLPICK_MISS) {
            open[count++] = direction;
            mean = gp_add(mean, direction);
        }
    }
    for (size_t i = 0; i < count; i++)
        if (i == 0 || gp_dot(open[i], mean) > gp_dot(best, mean))
            best = open[i];
    return best;
}

/* The view stays within the scene's own, and above a size at which floats would show. */
static void frame_with_surroundings(workspace *work, gp_vec3 center, double size) {
    const double scene = gp_aabb_diagonal(navigation_home(&work->nav));
    const double half = gp_clamp(SURROUNDINGS * size, 1e-4 * scene, fmax(size, 0.8 * scene)) / 4;
    const gp_vec3 reach = {half, half, half};
    navigation_frame(&work->nav, (gp_aabb){gp_sub(center, reach), gp_add(center, reach)});
}

/* A direction near the normal. It leans towards the viewer's lower left, so that the normal points
 * up and to the right on screen. */
static gp_vec3 askew_from(const workspace *work, gp_vec3 normal) {
    gp_vec3 across = gp_cross(work->nav.up_axis, normal);
    if (gp_length(across) < 0.1)
        across = gp_axis(gp_dominant_axis(normal) == 0 ? 1 : 0);
    across = gp_unit(gp_cross(gp_cross(normal, across), normal));
    const gp_vec3 lean = gp_unit(gp_add_scaled(across, gp_cross(normal, across), 0.5));
    return gp_unit(gp_add_scaled(normal, lean, -ASKEW));
}

typedef struct subject {
    glpick_element_kind kind;
    glpick_element element; /* it must be visible at `point` */
    gp_vec3 point, center, normal;
    double size;
} subject;

/* `direction` leads from the subject to the eye. Returns whether the subject is visible. */
static bool look_from(const picking *pick, workspace *work, const subject *shown,
                      gp_vec3 direction) {
    if (gp_length(direction) == 0)
        return false;
    navigation_aim(&work->nav, shown->center, gp_scale(direction, -1));
    if (shown->size > 0)
        frame_with_surroundings(work, shown->center, shown->size);
    workspace_view_changed(work);
    /* A face without area is never visible, so its place has to do. */
    bool visible = false;
    if (shown->kind == GLPICK_ELEMENT_FACE && gp_length(shown->normal) == 0)
        glpick_are_visible(work->picker, &work->view, NULL,
                           (double[]){shown->point.x, shown->point.y, shown->point.z}, 1, &visible);
    return visible || pick->xray ||
           picking_sees(pick, work, shown->kind, &shown->element, shown->point, GLPICK_CENTER);
}

/* The normal is tried from its more open side first, since a flipped face's points inward. */
static void show(picking *pick, workspace *work, const subject *shown) {
    const gp_vec3 back = gp_scale(navigation_axes(&work->nav).forward, -1);
    const gp_vec3 open = open_direction(work, shown->point);
    const double side = gp_dot(shown->normal, open) < -0.1 ? -1 : 1;
    const gp_vec3 normal = gp_scale(shown->normal, side);
    const gp_vec3 directions[] = {gp_length(normal) > 0 ? askew_from(work, normal) : back, normal,
                                  back, open};
    for (size_t i = 0; i < GP_COUNT_OF(directions); i++)
        if (look_from(pick, work, shown, directions[i]))
            return;
    pick->xray = true;
    look_from(pick, work, shown, directions[0]);
    notify(work->notice, NOTICE_INFO, "It is hidden, so x-ray is on. T turns it off.");
}

static subject subject_of(const document *doc, glpick_element_kind kind,
                          const glpick_element *element) {
    number_list vertices = {0};
    subject shown = {kind, *element, .point = element_center(doc, kind, element, &vertices)};
    shown.center = shown.point;
    for (size_t i = 0; kind != GLPICK_ELEMENT_VERTEX && i < vertices.count; i++)
        shown.size = fmax(
            shown.size,
            2 * gp_distance(shown.center, vertex_world_position(doc, element, vertices.items[i])));
    if (kind == GLPICK_ELEMENT_FACE)
        shown.normal = face_world_normal(doc, element, &vertices);
    GP_RELEASE(NULL, vertices);
    return shown;
}

void show_element(picking *pick, workspace *work, glpick_element_kind kind,
                  const glpick_element *element) {
    const subject shown = subject_of(work->doc, kind, element);
    show(pick, work, &shown);
}

void show_selection(picking *pick, workspace *work) {
    glpick_selection *selection = work->state.marked.selection;
    const glpick_element_kind kind = glpick_selection_kind(selection);
    const gp_aabb box = select_bounds(work);
    glpick_element first;
    if (gp_aabb_is_empty(box) || !glpick_selection_get(selection, 0, &first))
        return;
    if (kind > GLPICK_ELEMENT_FACE) {
        frame_with_surroundings(work, gp_aabb_center(box), gp_aabb_diagonal(box));
        workspace_view_changed(work);
        return;
    }
    subject shown = subject_of(work->doc, kind, &first);
    glpick_measures measures = {GLPICK_SIZED(glpick_measures)};
    if (glpick_selection_count(selection) > 1) {
        shown.center = gp_aabb_center(box);
        shown.size = gp_aabb_diagonal(box);
    }
    if (kind == GLPICK_ELEMENT_EDGE && glpick_selection_measure(selection, &measures) >= 0)
        shown.normal = gp_vec3_load(measures.normal);
    show(pick, work, &shown);
}
