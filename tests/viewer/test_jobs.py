"""The viewer's five jobs, from start to end in the real window."""
import json
import math
import shutil
import unittest

import numpy as np
from PIL import Image

from harness import ASSETS, MESHES
from mesh_files import ply_bytes, read_ply, read_solids
from window_driver import WindowCase, main, run, set_screen_scale, start_display

# One millimetre of the flange is 4 pixels, and its axis is at (400, 300).
FROM_ABOVE = ["--size", "800x600", "--eye", "0,0,200", "--target", "0,0,0", "--ortho", "150"]
# The tool buttons' centres.
LASSO, MEASURE, CHECK, SAVE, NAME, CUT_OUT = [(44, y) for y in (75, 173, 196, 300, 323, 346)]


def setUpModule():
    start_display()


def polygon_area(radius, sides=96):
    return sides / 2 * radius ** 2 * math.sin(2 * math.pi / sides)


def area_of(facets):
    corners = np.array(facets)
    return np.linalg.norm(np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]),
                          axis=1).sum() / 2


class Jobs(WindowCase):
    def copy(self, source, name=None):
        return shutil.copyfile(source, self.folder / (name or source.name))

    def saved(self, name):
        return json.loads(self.written(name).read_text())

    def screenshot(self, stem):
        self.do("key", "F12")
        return np.array(Image.open(self.written(stem + ".screenshot.png"))).astype(int)

    def test_three_named_sets_are_saved_reloaded_and_exported_for_a_mesher(self):
        self.copy(ASSETS / "flange.obj")
        self.start("flange.obj", *FROM_ABOVE)
        self.double_click(400, 232)
        self.enter("g", "hub top")
        self.double_click(400, 412)
        self.press_button(*NAME)
        self.do("type", "plate")
        self.do("key", "Return")
        self.double_click(457, 302)
        self.enter("g", "rim")
        self.press_button(*SAVE)
        self.do("key", "ctrl+g")
        solids = read_solids(self.written("flange.sets.stl"))
        self.assertEqual(list(solids), ["hub_top", "plate", "unnamed"])
        self.assertAlmostEqual(area_of(solids["hub_top"]), polygon_area(20) - polygon_area(14), 2)
        self.assertEqual({z for facet in solids["plate"] for _, _, z in facet}, {8})
        self.assertEqual(sum(map(len, solids.values())), 2 * 1440)
        self.quit("q")

        self.start("flange.obj", *FROM_ABOVE)
        self.enter("ctrl+o", "flange.selection.json")
        self.press_button(640, 224)
        self.expect_title("96 edges selected")
        picture = self.screenshot("flange")
        self.assertEqual([picture[y, 403, :3].argmax() for y in (232, 412)], [2, 1])

    def test_the_angle_widens_a_surface_over_a_chamfer(self):
        self.copy(ASSETS / "flange.obj")
        self.start("flange.obj", *FROM_ABOVE)
        self.double_click(400, 232)
        self.expect_title("96 faces selected")
        self.do("key", *["bracketright"] * 4)
        self.expect_title("288 faces selected")

    @unittest.skipUnless(MESHES.is_dir(), "the public meshes are absent")
    def test_a_cad_parts_face_wall_and_rim_each_take_one_double_click(self):
        self.copy(MESHES / "stl/featuretype.STL")
        self.start("featuretype.STL", "--size", "800x600", "--up", "0,0,1",
                   "--eye", "-1.5,-5.5,5.5")
        for name, at in ("top", (350, 270)), ("wall", (305, 358)), ("rim", (305, 384)):
            self.double_click(*at)
            self.enter("g", name)
        self.do("key", "ctrl+e", "ctrl+g")
        solids = read_solids(self.written("featuretype.sets.stl"))
        # Only the square boss in the larger pocket is as high, and it is a surface of its own.
        highest = [facet for facets in solids.values() for facet in facets
                   if all(z == 1.375 for _, _, z in facet)]
        self.assertEqual(solids["top"], [facet for facet in highest
                                         if not all(0.13 < x < 0.4 and abs(y) < 0.14
                                                    for x, y, _ in facet)])
        # The counterbore is 7/16 wide, and its rim has 36 edges.
        wall = np.array(solids["wall"]).reshape(-1, 3)
        np.testing.assert_allclose(np.hypot(wall[:, 0] + 1.122, wall[:, 1] + 1), 7 / 32, atol=1e-3)
        rim = self.saved("featuretype.selection.json")["sets"][2]
        self.assertEqual(len(rim["selection"][0]["elements"]), 36)

    def test_landmarks_are_placed_fixed_and_saved_on_each_file(self):
        for name in "part9.obj", "part10.obj":
            self.copy(ASSETS / "flange.obj", name)
        (self.folder / "names.txt").write_text("hub\nplate\n")
        self.start("part9.obj", *FROM_ABOVE, "--landmarks", "names.txt")
        self.click(400, 232)
        self.click(400, 412)
        self.drag((400, 232), (331, 299))
        self.do("key", "Next")
        self.expect_title("part10.obj")
        first = self.saved("part9.selection.json")["landmarks"]
        self.assertEqual([point["name"] for point in first], ["hub", "plate"])
        np.testing.assert_allclose([point["position"] for point in first],
                                   [[-17, 0, 30], [0, -28, 8]], atol=0.2)
        self.do("key", "space")
        hit = self.click(400, 412)
        self.do("key", "Next")
        second = self.saved("part10.selection.json")["landmarks"]
        self.assertEqual([(point["name"], point["face"]) for point in second],
                         [("plate", hit["primitive"])])
        self.quit("q")

    def test_a_mesh_is_checked_stepped_through_and_taken_apart(self):
        lines = (ASSETS / "flange.obj").read_text().splitlines()
        first = next(i for i, line in enumerate(lines) if line.startswith("f "))
        lines[first + 40] = "f " + " ".join(reversed(lines[first + 40].split()[1:]))
        lines[first + 96] = "g hub\n" + lines[first + 96]
        lines[first + 576] = "g plate\n" + lines[first + 576]
        (self.folder / "broken.obj").write_text("\n".join(lines[:-1]) + "\n")
        self.start("broken.obj", *FROM_ABOVE)
        self.press_button(*CHECK)
        self.do("key", "space")
        self.expect_title("4 edges selected")
        self.do("key", "space", "6")
        self.expect_title("1 face selected")
        hit = self.click(400, 300)
        self.assertEqual((hit["primitive"], hit["back_facing"]), (40, True))
        self.enter("slash", "hub")
        self.expect_title("1 group selected")
        self.do("key", "shift+h", "6", "a")
        self.expect_title("480 faces selected")
        self.do("key", "alt+h", "a")
        self.expect_title("1439 faces selected")

    def test_measured_points_snap_at_both_scales(self):
        self.addCleanup(set_screen_scale, 1)
        for scale in 1, 2:
            set_screen_scale(scale)
            self.copy(ASSETS / "cube.obj", f"cube{scale}.obj")
            self.start(f"cube{scale}.obj", "--size", f"{640 * scale}x{480 * scale}", "--ortho", 4)
            self.press_button(*(scale * n for n in MEASURE))
            hits = [self.click(scale * x, scale * y) for x, y in ((206, 126), (434, 236))]
            self.assertEqual([(hit["snap"], hit["position"]) for hit in hits],
                             [("vertex", [-1, 1, 1]), ("midpoint", [1, 0, 1])])
            # The line between them passes (260, 150), and its label covers its middle.
            picture = self.screenshot(f"cube{scale}")
            self.assertGreater(picture[148 * scale:152 * scale, 260 * scale, :3].max(), 215)
            self.assertLess(picture[173 * scale, 320 * scale, :3].max(), 80)
            self.quit("q")

    def test_a_lasso_cuts_the_near_side_out_of_a_scan(self):
        points = np.random.default_rng(3).normal(size=(250000, 3))
        points = (50 * points / np.linalg.norm(points, axis=1, keepdims=True)).astype(np.float32)
        columns = {f"float {axis}": points[:, k].tolist() for k, axis in enumerate("xyz")}
        (self.folder / "scan.ply").write_bytes(ply_bytes("binary_little_endian", vertex=columns))
        self.start("scan.ply", *FROM_ABOVE)
        self.assertGreater(self.click(400, 300)["position"][2], 49)
        self.press_button(*LASSO)
        self.do(*self.to(300, 200), "mousedown", 1, *self.to(500, 200), *self.to(500, 400),
                *self.to(300, 400), "mouseup", 1)
        self.expect_title("vertices selected")
        self.press_button(*CUT_OUT)
        part = read_ply(self.written("scan.part.ply"))["vertex"]
        facing = np.flatnonzero((np.abs(points[:, :2]) < 25).all(axis=1) & (points[:, 2] > 0))
        self.assertEqual(part["int original_vertex"], facing.tolist())
        self.assertEqual(part["float z"], points[facing, 2].tolist())
        self.quit("q")

    def test_typed_symbols_count_on_french_and_german_keyboards(self):
        self.copy(ASSETS / "flange.obj")
        self.addCleanup(run, "setxkbmap", "us")
        # X keycodes, so that these are the keys that a user would press.
        layouts = {"fr": {"/": "shift+60", "-": 15, ".": "shift+59", "+": "shift+21"},
                   "de": {"/": "shift+16", "-": 61, ".": 60, "+": 35}}
        for layout, keys in layouts.items():
            with self.subTest(layout):
                self.assertEqual(run("setxkbmap", layout).returncode, 0)
                self.start("flange.obj", *FROM_ABOVE)
                self.do("key", "s", *[keys["."]] * 2)
                self.assertEqual(self.click(400, 412)["position"][2], 8)
                self.do("key", *[keys["."]] * 11)
                self.assertEqual(self.click(400, 412)["position"][2], 0)
                self.do("key", "s", keys["/"], "KP_5", "Return", keys["+"])
                self.expect_title("5 vertices selected")
                self.do("key", keys["-"])
                self.expect_title("Auto - 1 vertex selected")
                self.quit("ctrl+q")


if __name__ == "__main__":
    main()
