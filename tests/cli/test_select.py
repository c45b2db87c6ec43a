"""Boxes, circles and lassos."""

import unittest

from harness import FLAT, WIDE, Case, cube, draw, flags, grid, moved, rectangle

EVERYWHERE = [0, 0, 100, 100]


class Select(Case):
    def test_the_answer_lists_each_instance_in_order(self):
        scene = self.scene(rectangle(0, 0, 10, 10, instances=[moved(0), moved(200), moved(40)]))
        answer = self.answer("select", scene, *flags(FLAT), "--box=0,0,45,100", "--mode=point")
        self.assertEqual(answer, {"version": 1, "kind": "point", "selection": [
            {"object": 0, "instance": 0, "elements": [0, 1, 2, 3]},
            {"object": 0, "instance": 2, "elements": [0, 1]}]})

    def test_a_quad_is_one_face_and_four_edges(self):
        glpick = self.batch(FLAT, rectangle(10, 10, 90, 90))
        self.assertEqual(glpick.elements(box=EVERYWHERE, mode="face"), {(0, 0): [0]})
        self.assertEqual(glpick.elements(box=EVERYWHERE, mode="line"),
                         {(0, 0): [[0, 1], [0, 3], [1, 2], [2, 3]]})
        self.assertEqual(glpick.elements(box=EVERYWHERE, mode="object"), {(0, 0): []})

    def test_a_box_may_be_swapped_or_leave_the_viewport(self):
        rows = [corner for y in range(100) for corner in ((0, y), (0, y + 1), (99, y + 1), (99, y))]
        glpick = self.batch(FLAT, draw("quads", rows))
        for box in ([0, 95, 100, 105], [100, 105, -50, 95]):
            self.assertEqual(glpick.elements(box=box, mode="face"), {(0, 0): [95, 96, 97, 98, 99]})
        self.assertEqual(glpick.elements(box=[200, 200, 300, 300], mode="face"), {})

    def test_only_through_takes_the_far_side(self):
        glpick = self.batch(WIDE, cube())
        self.assertEqual(glpick.elements(box=EVERYWHERE, mode="point"), {(0, 0): [0, 1, 2, 3]})
        self.assertEqual(glpick.elements(box=EVERYWHERE, mode="point", through=True),
                         {(0, 0): list(range(8))})

    def test_a_grazing_floor_is_visible_until_a_thin_cover_lies_on_it(self):
        floor = {"positions": [[x, -1, z] for z in (-5, -10, -20, -40) for x in range(-2, 3)],
                 "faces": [[v, v + 1, v + 6, v + 5] for v in range(15) if v % 5 < 4]}
        cover = {"mode": "quads", "positions": [[-3, -0.99, -4], [3, -0.99, -4], [3, -0.99, -41],
                                                [-3, -0.99, -41]]}
        self.assertEqual(self.batch(WIDE, floor).elements(box=EVERYWHERE, mode="point"),
                         {(0, 0): list(range(20))})
        covered = self.batch(WIDE, floor, cover).elements(box=EVERYWHERE, mode="point")
        self.assertEqual(covered, {(1, 0): [0, 1, 2, 3]})

    def test_elements_smaller_than_a_pixel_are_all_found(self):
        glpick = self.batch(FLAT, grid(100, 45, 45, 10))
        for mode, count in (("face", 20000), ("point", 10201)):
            self.assertEqual(glpick.elements(box=[40, 40, 60, 60], mode=mode),
                             {(0, 0): list(range(count))})

    def test_each_rule_asks_for_more(self):
        glpick = self.batch(FLAT, rectangle(10, 10, 20, 20), rectangle(40, 30, 55, 40),
                            rectangle(45, 50, 90, 60))
        for rule, count in (("touch", 3), ("center", 2), ("inside", 1)):
            self.assertEqual(list(glpick.elements(box=[0, 0, 50, 100], mode="face", rule=rule)),
                             [(number, 0) for number in range(count)])

    def test_circles_and_crossing_lassos(self):
        glpick = self.batch(FLAT, draw("points", [(20, 50), (80, 50), (50, 20), (50, 80)]))
        self.assertEqual(glpick.elements(circle=[30, 30, 25], mode="point"), {(0, 0): [0, 2]})
        for bow_tie in ([0, 0, 100, 100, 100, 0, 0, 100], [[0, 0], [100, 100], [100, 0], [0, 100]]):
            self.assertEqual(glpick.elements(lasso=bow_tie, mode="point"), {(0, 0): [0, 1]})

    def test_crease_keeps_the_outline_of_a_flat_mesh(self):
        glpick = self.batch(FLAT, grid(1, 10, 10, 80))
        self.assertEqual(glpick.elements(box=EVERYWHERE, mode="line", crease=10),
                         {(0, 0): [[0, 1], [0, 2], [1, 3], [2, 3]]})

    def test_groups_come_sorted_with_their_names(self):
        glpick = self.batch(WIDE, cube(tags=[1, 0, 7, 7, 7, 2 ** 32 - 1], groups=["back", "front"]))
        entry, = glpick.do("select", box=EVERYWHERE, mode="group", through=True)["selection"]
        self.assertEqual((entry["elements"], entry["groups"]),
                         ([-1, 0, 1, 7], [None, "back", "front", None]))
        self.assertEqual(glpick.elements(box=EVERYWHERE, mode="group"), {(0, 0): [1]})


if __name__ == "__main__":
    unittest.main()
