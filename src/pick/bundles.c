#include "pick/bundles.h"

#include "geometry/sort.h"
#include "pick/visibility.h"

enum { CHILDREN = 4, LEAF_SLIVERS = 8 };
/* Finding a core's doubt costs about one search of its node for this many slivers. */
enum { SLIVERS_PER_VISIT = 4 };
/* A bundle reaches this share of its first sliver's length beyond each end of that, and is at most
 * this share of its own length wide. */
#define OVERHANG 0.125
#define WIDEST 0.1
/* Slivers that are closer side by side than this leave no gap. It is far below a camera's slack. */
#define JOINED_PX 1e-8
/* A core starts this share of its nearness behind its slivers, so that it holds none of their
 * edges.
 */
#define CLEARLY_BEHIND 1e-10
/* Widths within this factor are alike. */
#define AS_WIDE 1.05
/* A step to a rail is at most this many times longer across the bundle than square to the rail. */
#define STEEPEST_RAIL 1.25

static double rail_at(gp_rail rail, double along) {
    return rail.start + (rail.end - rail.start) * along;
}

static gp_rail lower(gp_rail a, gp_rail b) {
    return (gp_rail){gp_min(a.start, b.start), gp_min(a.end, b.end)};
}

static gp_rail upper(gp_rail a, gp_rail b) {
    return (gp_rail){gp_max(a.start, b.start), gp_max(a.end, b.end)};
}

static gp_trapezoid join(gp_trapezoid a, gp_trapezoid b) {
    return (gp_trapezoid){lower(a.low, b.low), upper(a.high, b.high),
                          upper(a.nearness, b.nearness)};
}

static gp_trapezoid hull_of(const gp_sliver *sliver) {
    return (gp_trapezoid){sliver->low, sliver->high,
                          upper(sliver->nearness[0], sliver->nearness[1])};
}

static gp_vec3 in_bundle(const gp_bundle *bundle, gp_vec3 on_screen) {
    return (gp_vec3){gp_plane_at(bundle->along, on_screen), gp_plane_at(bundle->across, on_screen),
                     on_screen.z};
}

/* A sliver's rails are its longest side that runs forward, and its longest that runs back. False if
 * it does not lie along the bundle. */
static bool fit_sliver(const gp_bundle *bundle, const gp_outline *outline, gp_sliver *sliver,
                       gp_rail *span) {
    gp_vec3 corners[GP_POLYGON_CORNERS];
    for (int i = 0; i < outline->count; i++) {
        corners[i] = in_bundle(bundle, outline->corners[i]);
        if (!(corners[i].x >= 0 && corners[i].x <= 1))
            return false;
        *span = (gp_rail){gp_min(span->start, corners[i].x), gp_max(span->end, corners[i].x)};
    }
    gp_vec3 starts[2] = {{0, 0, 0}, {0, 0, 0}}, runs[2] = {{0, 0, 0}, {0, 0, 0}};
    for (int i = 0; i < outline->count; i++) {
        const gp_vec3 run = gp_sub(corners[i + 1 < outline->count ? i + 1 : 0], corners[i]);
        const int back = run.x < 0;
        if (fabs(run.x) > fabs(runs[back].x)) {
            starts[back] = corners[i];
            runs[back] = run;
        }
    }
    if (runs[0].x == 0 || runs[1].x == 0)
        return false;
    gp_rail across[2];
    for (int i = 0; i < 2; i++) {
        const gp_vec3 slope = gp_scale(runs[i], 1 / runs[i].x),
                      start = gp_add_scaled(starts[i], slope, -starts[i].x);
        across[i] = (gp_rail){start.y, start.y + slope.y};
        sliver->nearness[i] = (gp_rail){start.z, start.z + slope.z};
    }
    sliver->clockwise = gp_outline_area(outline) > 0;
    sliver->low = across[!sliver->clockwise];
    sliver->high = across[sliver->clockwise];
    sliver->from = gp_max(starts[0].x, starts[1].x + runs[1].x);
    sliver->to = gp_min(starts[0].x + runs[0].x, starts[1].x);
    return true;
}

/* An empty bundle along the line between a sliver's two farthest corners. */
static gp_bundle bundle_along(const gp_outline *outline) {
    gp_vec3 from = outline->corners[0], run = {0, 0, 0};
    for (int i = 0; i < outline->count; i++)
        for (int j = 0; j < i; j++) {
            const gp_vec3 apart = {outline->corners[i].x - outline->corners[j].x,
                                   outline->corners[i].y - outline->corners[j].y, 0};
            if (gp_dot(apart, apart) > gp_dot(run, run)) {
                from = outline->corners[j];
                run = apart;
            }
        }
    from = gp_add_scaled(from, run, -OVERHANG);
    const gp_vec3 along = gp_scale(run, 1 / ((1 + 2 * OVERHANG) * gp_dot(run, run))),
                  across = gp_unit((gp_vec3){-run.y, run.x, 0});
    return (gp_bundle){.along = {along, -gp_dot(along, from)},
                       .across = {across, -gp_dot(across, from)},
                       .span = {1, 0}};
}

static bool is_narrow(const gp_bundle *bundle, const gp_trapezoid *hull) {
    const double width = gp_max(hull->high.start - hull->low.start, hull->high.end - hull->low.end);
    return width * width * gp_dot(bundle->along.normal, bundle->along.normal) < WIDEST * WIDEST;
}

/* Widens a bundle by one more sliver, if that lies along it and leaves it narrow. */
static bool take_in(gp_bundle *bundle, const gp_outline *outline, gp_bounds bounds,
                    gp_sliver *fitted) {
    gp_rail span = bundle->span;
    if (!fit_sliver(bundle, outline, fitted, &span))
        return false;
    const gp_trapezoid hull = join(bundle->hull, hull_of(fitted));
    if (!is_narrow(bundle, &hull))
        return false;
    bundle->hull = hull;
    bundle->span = span;
    bundle->bounds = gp_bounds_join(bundle->bounds, bounds);
    bundle->count++;
    return true;
}

bool gp_bundles_add(gp_bundles *bundles, const gp_allocator *allocator, uint32_t piece) {
    const gp_projected_piece *sliver = &bundles->pieces[piece];
    gp_outline outline;
    gp_outline_of(&sliver->view, &outline);
    gp_sliver fitted = {.piece = piece};
    if (bundles->list.count &&
        take_in(&bundles->list.items[bundles->list.count - 1], &outline, sliver->bounds, &fitted))
        return GP_PUSH(allocator, bundles->slivers, fitted);
    gp_bundle fresh = bundle_along(&outline);
    /* Only a sliver with no length does not fit its own bundle, and that hides nothing. */
    if (!fit_sliver(&fresh, &outline, &fitted, &fresh.span))
        return true;
    fresh.hull = hull_of(&fitted);
    fresh.bounds = sliver->bounds;
    fresh.first = (uint32_t)bundles->slivers.count;
    fresh.count = 1;
    return GP_PUSH(allocator, bundles->list, fresh) && GP_PUSH(allocator, bundles->slivers, fitted);
}

static gp_rail part_of(gp_rail rail, gp_rail span) {
    return (gp_rail){rail_at(rail, span.start), rail_at(rail, span.end)};
}

/* Cuts off the overhang that no sliver took. A fan's rails cross there, and would fatten its hulls.
 */
static void trim(gp_bundles *bundles, gp_bundle *bundle) {
    const gp_rail span = bundle->span;
    const double scale = 1 / (span.end - span.start);
    bundle->along.offset -= span.start;
    bundle->along = gp_plane_scale(bundle->along, scale);
    for (uint32_t i = bundle->first; i < bundle->first + bundle->count; i++) {
        gp_sliver *sliver = &bundles->slivers.items[i];
        sliver->low = part_of(sliver->low, span);
        sliver->high = part_of(sliver->high, span);
        for (int rail = 0; rail < 2; rail++)
            sliver->nearness[rail] = part_of(sliver->nearness[rail], span);
        sliver->from = (sliver->from - span.start) * scale;
        sliver->to = (sliver->to - span.start) * scale;
    }
}

/* Sorts across the bundle, with the front of a pipe apart from its back. */
static bool sort_slivers(gp_bundles *bundles, const gp_allocator *allocator,
                         const gp_bundle *bundle) {
    const size_t count = bundle->count;
    if (!GP_RESERVE(allocator, bundles->order, 2 * count) ||
        !GP_RESERVE(allocator, bundles->spare, count))
        return false;
    gp_sliver *slivers = bundles->slivers.items + bundle->first;
    uint64_t *keys = bundles->order.items;
    const gp_trapezoid *hull = &bundle->hull;
    /* A few keys for each sliver keep their order, and fewer bits make a quicker sort. */
    const uint64_t steps = count < 256 ? 1 << 11 : 1 << 19;
    const double low = 2 * (hull->low.start + hull->low.end),
                 scale =
                     (double)steps / (2 * (hull->high.start + hull->high.end) - low + JOINED_PX);
    for (size_t i = 0; i < count; i++) {
        const gp_sliver *sliver = &slivers[i];
        const double across =
            sliver->low.start + sliver->low.end + sliver->high.start + sliver->high.end;
        const uint64_t step = (uint64_t)gp_clamp((across - low) * scale, 0, (double)steps - 1);
        keys[i] = (sliver->clockwise * steps + step) << 32 | i;
    }
    gp_sort_keys(keys, keys + count, count, 32);
    memcpy(bundles->spare.items, slivers, count * sizeof *slivers);
    for (size_t i = 0; i < count; i++)
        slivers[i] = bundles->spare.items[(uint32_t)keys[i]];
    return true;
}

static bool build_node(gp_bundles *bundles, const gp_allocator *allocator, uint32_t index,
                       uint32_t first, uint32_t count) {
    gp_bundle_node node = {hull_of(&bundles->slivers.items[first]), first, count, .children = 0};
    if (count > LEAF_SLIVERS) {
        node.children = (uint32_t)bundles->nodes.count;
        if (!GP_RESERVE(allocator, bundles->nodes, bundles->nodes.count + CHILDREN))
            return false;
        bundles->nodes.count += CHILDREN;
    }
    for (uint32_t i = 1; !node.children && i < count; i++)
        node.hull = join(node.hull, hull_of(&bundles->slivers.items[first + i]));
    for (uint32_t i = 0; node.children && i < CHILDREN; i++) {
        const uint32_t start = (uint32_t)gp_part_start(count, i, CHILDREN),
                       end = (uint32_t)gp_part_start(count, i + 1, CHILDREN);
        if (!build_node(bundles, allocator, node.children + i, first + start, end - start))
            return false;
        node.hull = join(node.hull, bundles->nodes.items[node.children + i].hull);
    }
    bundles->nodes.items[index] = node;
    return true;
}

bool gp_bundle_finish(gp_bundles *bundles, const gp_allocator *allocator, gp_bundle *bundle) {
    if (!GP_RESERVE(allocator, bundles->nodes, bundles->nodes.count + 1))
        return false;
    bundle->root = (uint32_t)bundles->nodes.count++;
    if (bundle->count > 1 && !sort_slivers(bundles, allocator, bundle))
        return false;
    trim(bundles, bundle);
    if (!build_node(bundles, allocator, bundle->root, bundle->first, bundle->count))
        return false;
    bundle->hull = bundles->nodes.items[bundle->root].hull;
    return true;
}

void gp_bundles_free(gp_bundles *bundles, const gp_allocator *allocator) {
    GP_RELEASE(allocator, bundles->list);
    GP_RELEASE(allocator, bundles->slivers);
    GP_RELEASE(allocator, bundles->nodes);
    GP_RELEASE(allocator, bundles->order);
    GP_RELEASE(allocator, bundles->spare);
}

/* The half-space in which a function of screen space is at most a rail. */
static gp_plane below(const gp_bundle *bundle, gp_plane function, gp_rail rail) {
    gp_plane plane =
        gp_plane_add(gp_plane_scale(function, -1), bundle->along, rail.end - rail.start);
    plane.offset += rail.start;
    return plane;
}

void gp_trapezoid_planes(const gp_bundle *bundle, const gp_trapezoid *trapezoid,
                         gp_plane planes[3]) {
    planes[0] = gp_plane_scale(below(bundle, bundle->across, trapezoid->low), -1);
    planes[1] = below(bundle, bundle->across, trapezoid->high);
    planes[2] = below(bundle, (gp_plane){{0, 0, 1}, 0}, trapezoid->nearness);
}

void gp_bundle_outline(const gp_bundle *bundle, double from, double to, gp_outline *outline) {
    const gp_plane along = bundle->along, across = bundle->across;
    outline->count = 4;
    for (int i = 0; i < 4; i++) {
        const double place = i == 0 || i == 3 ? from : to,
                     aside = rail_at(i < 2 ? bundle->hull.low : bundle->hull.high, place);
        outline->corners[i] = gp_add_scaled(
            gp_scale(along.normal, (place - along.offset) / gp_dot(along.normal, along.normal)),
            across.normal, aside - across.offset);
        outline->corners[i].z = rail_at(bundle->hull.nearness, place);
    }
}

static double width_of(const gp_core *core) {
    const double middle = (core->from + core->to) / 2;
    return core->from < core->to
               ? rail_at(core->covered.high, middle) - rail_at(core->covered.low, middle)
               : 0;
}

static gp_core core_of(const gp_sliver *sliver) {
    return (gp_core){{sliver->low, sliver->high, lower(sliver->nearness[0], sliver->nearness[1])},
                     sliver->from,
                     sliver->to,
                     HUGE_VAL};
}

/* Widens a core by the next one across, if that leaves no gap. Rails are straight, so what holds at
 * both ends of the stretch that the two share holds all along it. */
static bool fuse(gp_core *core, const gp_core *next) {
    const double from = gp_max(core->from, next->from), to = gp_min(core->to, next->to);
    const gp_rail gap = {next->covered.low.start - core->covered.high.start,
                         next->covered.low.end - core->covered.high.end};
    if (!(from < to && gp_max(rail_at(gap, from), rail_at(gap, to)) <= JOINED_PX))
        return false;
    const double middle = (from + to) / 2;
    if (rail_at(next->covered.high, middle) > rail_at(core->covered.high, middle))
        *core = (gp_core){{core->covered.low, next->covered.high,
                           lower(core->covered.nearness, next->covered.nearness)},
                          from,
                          to,
                          HUGE_VAL};
    return true;
}

/* A node's core is its widest run of slivers that fuse, or of two that are as wide, the nearer. */
static void find_core(const gp_sliver *slivers, gp_bundle_node *node) {
    gp_core *best = &node->core;
    *best = (gp_core){.from = 0};
    for (uint32_t i = 0; i < node->count;) {
        gp_core run = core_of(&slivers[i]);
        for (i++; i < node->count && slivers[i].clockwise == slivers[i - 1].clockwise; i++) {
            const gp_core next = core_of(&slivers[i]);
            if (!fuse(&run, &next))
                break;
        }
        const bool nearer =
            rail_at(run.covered.nearness, 0.5) > rail_at(best->covered.nearness, 0.5);
        if (width_of(&run) * (nearer ? AS_WIDE : 1 / AS_WIDE) > width_of(best))
            *best = run;
    }
    gp_rail *nearness = &best->covered.nearness;
    const double margin = CLEARLY_BEHIND * gp_max(fabs(nearness->start), fabs(nearness->end));
    *nearness = (gp_rail){nearness->start - margin, nearness->end - margin};
    node->has_core = true;
}

static void find_doubt(const gp_bundles *bundles, gp_bundle_node *node) {
    const gp_sliver *slivers = bundles->slivers.items + node->first;
    if (!node->has_core)
        find_core(slivers, node);
    const double nearness = gp_max(node->hull.nearness.start, node->hull.nearness.end);
    node->core.doubt = 0;
    for (uint32_t i = 0; i < node->count && node->core.doubt < HUGE_VAL; i++) {
        const gp_piece_view *face = &bundles->pieces[slivers[i].piece].view;
        const gp_camera *camera = &face->instance->ctx->camera;
        const gp_vec3 normal = gp_piece_normal(face);
        const double doubt = gp_widest_tolerance(face, normal) /
                             fabs(gp_facing(camera, normal, face->corners[0])) *
                             (camera->perspective ? nearness : 1);
        node->core.doubt = gp_max(doubt, node->core.doubt);
    }
    node->has_doubt = true;
}

static inline bool is_in_core(const gp_core *core, gp_vec3 point, double doubt) {
    return point.x > core->from && point.x < core->to &&
           rail_at(core->covered.low, point.x) <= point.y &&
           rail_at(core->covered.high, point.x) >= point.y &&
           rail_at(core->covered.nearness, point.x) - doubt >= point.z;
}

typedef struct point_search {
    gp_bundles *bundles;
    gp_vec3 point;
    double margin_along;
    gp_point_probe *probe;
} point_search;

static inline bool may_hide(const point_search *search, gp_trapezoid hull) {
    const gp_vec3 point = search->point;
    const double nearer = fabs(hull.nearness.end - hull.nearness.start) * search->margin_along;
    const double aside =
        gp_max(rail_at(hull.low, point.x) - point.y, point.y - rail_at(hull.high, point.x));
    gp_point_probe *probe = search->probe;
    const double lead = rail_at(hull.nearness, point.x) + nearer - point.z;
    if (lead < 0 ||
        aside > STEEPEST_RAIL *
                    gp_min(probe->margin_px, probe->least_px + lead * probe->margin_per_nearness))
        return false;
    probe->passed_near |= aside > 0;
    return aside <= 0 || probe->beside;
}

static uint32_t search_node(const point_search *search, gp_bundle_node *node) {
    gp_bundles *bundles = search->bundles;
    if (!node->has_doubt && ++node->visits > node->count / SLIVERS_PER_VISIT + 1)
        find_doubt(bundles, node);
    if (node->has_doubt && is_in_core(&node->core, search->point, node->core.doubt))
        return node->first;
    uint32_t found = GLPICK_NONE;
    for (uint32_t i = 0; node->children && i < CHILDREN && found == GLPICK_NONE; i++)
        if (may_hide(search, bundles->nodes.items[node->children + i].hull))
            found = search_node(search, &bundles->nodes.items[node->children + i]);
    for (uint32_t i = node->first; !node->children && i < node->first + node->count; i++)
        if (may_hide(search, hull_of(&bundles->slivers.items[i])) &&
            search->probe->hides(search->probe->data, bundles->slivers.items[i].piece))
            return i;
    return found;
}

uint32_t gp_bundle_search(gp_bundles *bundles, const gp_bundle *bundle, gp_point_probe *probe) {
    const gp_vec3 per_px = gp_abs(bundle->along.normal);
    const point_search search = {bundles, in_bundle(bundle, probe->point),
                                 probe->margin_px * (per_px.x + per_px.y), probe};
    return fabs(search.point.x - 0.5) <= 0.5 + search.margin_along &&
                   may_hide(&search, bundle->hull)
               ? search_node(&search, &bundles->nodes.items[bundle->root])
               : GLPICK_NONE;
}

bool gp_bundle_shadow(gp_bundles *bundles, const gp_bundle *bundle, uint32_t sliver, gp_vec3 point,
                      bool sure, gp_shadow *shadow) {
    gp_bundle_node *node = &bundles->nodes.items[bundle->root];
    point = in_bundle(bundle, point);
    for (;;) {
        if (!node->has_core)
            find_core(bundles->slivers.items + node->first, node);
        if (is_in_core(&node->core, point, sure ? node->core.doubt : 0))
            break;
        if (!node->children)
            return false;
        for (node = &bundles->nodes.items[node->children]; sliver >= node->first + node->count;)
            node++;
    }
    const double length = 1 / gp_length(bundle->along.normal);
    const gp_plane along = gp_plane_scale(bundle->along, length);
    gp_trapezoid_planes(bundle, &node->core.covered, shadow->planes);
    shadow->planes[2].offset -= sure ? node->core.doubt : 0;
    shadow->planes[4] = shadow->planes[2];
    shadow->planes[2] = (gp_plane){along.normal, along.offset - node->core.from * length};
    shadow->planes[3] =
        (gp_plane){gp_scale(along.normal, -1), node->core.to * length - along.offset};
    shadow->count = 5;
    return true;
}
