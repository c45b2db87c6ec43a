/* Queries follow objects as they are added, changed and removed. */
#include "edit_runs.h"

#include <math.h>

/* One point, or with two instances, two that are a pixel apart. */
typedef struct marker {
    glpick_object handle; /* its generation is 0 in a free slot */
    double place[2];
    uint32_t instance_count, mesh;
    bool hidden;
} marker;

enum { SLOTS = 700, MESHES = 40 };

typedef struct markers {
    test_random random;
    marker slots[SLOTS];
    double shifts[MESHES]; /* of each mesh's vertex, in x */
} markers;

static void add_marker(markers *all, const double place[2]) {
    marker *added = all->slots;
    while (added < all->slots + SLOTS && added->handle.generation)
        added++;
    if (added == all->slots + SLOTS)
        return;
    *added = (marker){{0, 0}, {place[0], place[1]}, 1, random_below(&all->random, MESHES), false};
    glpick_object sharer = {0, 0};
    for (const marker *other = all->slots; other < all->slots + SLOTS; other++)
        if (other->handle.generation && other->mesh == added->mesh)
            sharer = other->handle;
    added->handle = ADD(GLPICK_POINTS, XYZ(O(all->shifts[added->mesh], 0)), .share_mesh = sharer,
                        .transform = (double[]){TRANSLATION(place[0], -place[1], 0)});
    assert_int_equal(added->handle.index, added - all->slots);
}

static void edit_marker(markers *all, marker *chosen, uint32_t manner) {
    glpick_scene *scene = fixture.scene;
    if (manner == 0) {
        scatter(&all->random, chosen->place);
        assert_ok(glpick_object_set_transform(
            scene, chosen->handle,
            (double[]){TRANSLATION(chosen->place[0], -chosen->place[1], 0)}));
    } else if (manner == 1) {
        chosen->instance_count = random_below(&all->random, 3);
        assert_ok(glpick_object_set_instances(scene, chosen->handle,
                                              (double[]){SCALING(1, 1, 1), TRANSLATION(1, 0, 0)},
                                              chosen->instance_count));
    } else if (manner == 2) {
        chosen->hidden = !chosen->hidden;
        assert_ok(glpick_object_set_flags(scene, chosen->handle, GLPICK_HIDDEN, chosen->hidden));
    } else if (manner == 3) {
        all->shifts[chosen->mesh] = random_between(&all->random, -3, 3);
        assert_ok(glpick_object_move_vertices(
            scene, chosen->handle,
            &(glpick_move_desc){GLPICK_SIZED(glpick_move_desc), .position_type = GLPICK_DOUBLE,
                                .positions = (double[]){O(all->shifts[chosen->mesh], 0)},
                                .count = 1}));
    } else {
        assert_ok(glpick_scene_remove(scene, chosen->handle));
        chosen->handle.generation = 0;
    }
}

static void check_markers(const markers *all, const double box[4], bool with_bounds) {
    size_t inside = 0, end = 0;
    double left = HUGE_VAL, right = -HUGE_VAL, min[3], max[3];
    for (size_t slot = 0; slot < SLOTS; slot++) {
        const marker *one = &all->slots[slot];
        end = one->handle.generation ? slot + 1 : end;
        for (uint32_t i = 0; one->handle.generation && !one->hidden && i < one->instance_count;
             i++) {
            const double place[2] = {one->place[0] + all->shifts[one->mesh] + i, one->place[1]};
            inside += is_in_box(place, box);
            left = fmin(left, place[0]);
            right = fmax(right, place[0]);
        }
    }
    assert_int_equal(glpick_scene_object_count(fixture.scene), end);
    if (!with_bounds) {
        glpick_hit hit = {GLPICK_SIZED(glpick_hit)};
        RAN_OUT(glpick_pick(fixture.picker, &fixture.view, QUERY(1, 1, GLPICK_PICK_POINT), &hit));
        assert_int_equal(select_through(GLPICK_ELEMENT_VERTEX, box), inside);
        return;
    }
    assert_int_equal(glpick_scene_bounds(fixture.scene, min, max), left <= right);
    if (left <= right) {
        assert_near(min[0], left, 1e-5);
        assert_near(max[0], right, 1e-5);
    }
}

/* The scene fills, along a line, in one place or at random, and then nearly empties. */
static void objects_are_found_however_they_come_and_go(void **state) {
    (void)state;
    for (uint32_t seed = 0; seed < fixture_rounds(3); seed++) {
        static markers all;
        all = (markers){.random = {seed}};
        for (int step = 0; step < 6000; step++) {
            double place[2] = {seed % 3 ? 5 + step * 0.015 : 50, 50};
            if (seed % 3 == 2)
                scatter(&all.random, place);
            marker *chosen = &all.slots[random_below(&all.random, SLOTS)];
            if (random_chance(&all.random, step < 2500 ? 0.4 : 0.02))
                add_marker(&all, place);
            else if (chosen->handle.generation)
                edit_marker(&all, chosen, random_below(&all.random, step < 2500 ? 5 : 12));
            const double x = chosen->place[0], y = chosen->place[1];
            if (step % 1000 < 700 && random_chance(&all.random, 0.5))
                check_markers(&all, (double[]){x - 3.14159, y - 2.71828, x + 4.6692, y + 1.41421},
                              step % 3 == 0);
        }
        fixture_clear();
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        EDIT_TEST(objects_are_found_however_they_come_and_go),
    };
    return RUN_WITHOUT_GL(tests);
}
