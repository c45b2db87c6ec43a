"""What follows a pick in an editor: snaps, surfaces, loops, measures, faults, hiding, new meshes,
overlays and solid points. Expected values follow from how each scene is built."""

import math
import unittest

import numpy as np
from PIL import Image

from harness import FLAT, WIDE, Batch, Case, at, cube, draw, flags, grid, moved, rectangle

SIDES = 24
ALL = [0, 0, 100, 100]


def tube(radius=2, height=3, **keys):
    """An open tube round the z axis, as a soup: its side k is triangles 2k and 2k + 1."""
    def corner(k, z):
        turn = 2 * math.pi * (k % SIDES) / SIDES
        return [radius * math.cos(turn), radius * math.sin(turn), z]
    return {"mode": "triangles", **keys,
            "positions": [corner(k + dk, z) for k in range(SIDES) for dk, z in
                          ((0, 0), (1, 0), (1, height), (0, 0), (1, height), (0, height))]}


def wall(depth, side, count=60):
    """A square of points in front of WIDE."""
    steps = np.linspace(-side / 2, side / 2, count)
    return [[x, y, -depth] for y in steps for x in steps]


def cloud_file(points):
    header = f"ply\nformat ascii 1.0\nelement vertex {len(points)}\n"
    header += "".join(f"property double {axis}\n" for axis in "xyz") + "end_header\n"
    return header + "".join(f"{x} {y} {z}\n" for x, y, z in points)


class Snaps(Case):
    def test_each_kind_gives_its_own_point(self):
        glpick = self.batch(FLAT, rectangle(20, 20, 80, 60), draw("lines", [(30, 5), (30, 30)], 5))
        for x, y, kind, point in ((22, 61, "vertex", at(20, 60)), (52, 58, "midpoint", at(50, 60)),
                                  (47, 42, "center", at(50, 40)),
                                  (31, 22, "crossing", at(30, 20, 5)),
                                  (65, 62, "edge", at(65.5, 60))):
            for snap in (kind, "all"):
                glpick.expect(x, y, {"snap": kind, "position": point}, snap=snap, radius=5)
        glpick.expect(65, 62, None, snap="vertex,midpoint,center,crossing")

    def test_a_hidden_point_answers_only_through(self):
        glpick = self.batch(FLAT, rectangle(10, 10, 90, 90), rectangle(40, 40, 60, 60, 20))
        glpick.expect(50, 41, None, snap="midpoint")
        glpick.expect(50, 41, {"object": 1, "position": at(50, 40, 20)}, snap="midpoint",
                      through=True)
        glpick.expect(41, 41, None, mode="point")
        glpick.expect(41, 41, {"object": 1, "vertices": [0]}, mode="point", through=True)

    def test_wrong_usage_is_named(self):
        pick = ["pick", self.scene(cube()), "--at", "1,1"]
        self.refused(2, [*pick, "--snap", "corner"], "corner", "midpoint")
        self.refused(2, [*pick, "--snap", "vertex", "--all"], "snap")


class Picks(Case):
    def test_a_face_says_which_side_is_seen(self):
        hits = self.batch(WIDE, cube()).do("pick", at=[50, 50], mode="face", all=True)["hits"]
        self.assertEqual([(hit["primitive"], hit["back_facing"]) for hit in hits],
                         [(0, False), (1, True)])

    def test_faces_have_a_radius_of_their_own(self):
        glpick = self.batch(FLAT, rectangle(10, 10, 50, 90), draw("points", [(66, 20)]))
        reach = {"mode": "point,face", "radius": 12}
        glpick.expect(55, 50, {"kind": "quad"}, **reach)
        glpick.expect(55, 50, None, face_radius=0, **reach)
        glpick.expect(55, 20, {"object": 1}, face_radius=0, **reach)

    def test_an_overlay_wins_and_is_drawn_on_top(self):
        glpick = self.batch(FLAT, rectangle(10, 10, 90, 90, color=[0, 0, 1]),
                            rectangle(40, 40, 60, 60, 20, overlay=True, color=[1, 0, 0]))
        glpick.expect(50, 50, {"object": 1})
        glpick.expect(30, 50, {"object": 0})
        glpick.do("render", image="top.png")
        pixels = np.asarray(Image.open(self.folder / "top.png").convert("RGB"))
        self.assertEqual([pixels[50, x].argmax() for x in (50, 30)], [0, 2])

    def test_visible_points(self):
        points = [[0, 0, -3], [0, 0, -4], [0, 0, -5], [1, 1, -6], [3, 0, -5], [9, 0, -5], [0, 0, 5]]
        self.assertEqual(self.batch(WIDE, cube()).do("visible", positions=points),
                         {"visible": [True, True, False, False, True, False, False]})


class Topology(Case):
    def test_a_surface_ends_at_its_creases(self):
        glpick = self.batch(WIDE, cube(), tube())
        seed = {"mode": "face", "extend": "surface"}
        self.assertEqual(glpick.elements(at=[50, 50], **seed), {(0, 0): [0]})
        self.assertEqual(glpick.elements(at=[50, 50], crease=91, **seed), {(0, 0): [*range(6)]})
        self.assertEqual(glpick.elements(at=[1, 1], **seed), {})
        seed.update(object=1, elements=[5])
        self.assertEqual(glpick.elements(**seed), {(1, 0): [*range(2 * SIDES)]})
        self.assertEqual(glpick.elements(crease=14, **seed), {(1, 0): [4, 5]})

    def test_connected_crosses_the_seams_of_a_soup(self):
        self.assertEqual(self.batch(WIDE, tube()).elements(elements=[0], mode="face",
                                                           extend="connected"),
                         {(0, 0): [*range(2 * SIDES)]})

    def test_a_rim_is_walked_in_order_and_measured_in_world_space(self):
        shape = tube(transform=moved(5, 6, 7, scale=(3, 3, 3)))
        answer = self.batch(WIDE, shape).do("select", elements=[0, 1], mode="line", extend="loop",
                                            measure=True)
        (loop,) = answer["selection"][0]["loops"]
        self.assertEqual((len(loop), loop[0]), (SIDES + 1, loop[-1]))
        corners = np.array(shape["positions"])[loop]
        np.testing.assert_allclose(np.cross(corners[:-1], corners[1:]),
                                   [[0, 0, 4 * math.sin(2 * math.pi / SIDES)]] * SIDES, atol=1e-12)
        wanted = {"count": SIDES, "length": SIDES * 12 * math.sin(math.pi / SIDES), "diameter": 12,
                  "center": [5, 6, 7], "centroid": [5, 6, 7], "normal": [0, 0, 1],
                  "circle_error": 0}
        self.assertCountEqual(answer["measure"], wanted)
        for key, value in wanted.items():
            np.testing.assert_allclose(answer["measure"][key], value, atol=1e-9, err_msg=key)

    def test_the_boundary_and_the_area_of_faces(self):
        glpick = self.batch(FLAT, grid(2, 10, 10, 40))
        cell = {"elements": [0, 1], "mode": "face", "measure": True}
        self.assertEqual(glpick.do("select", **cell)["measure"],
                         {"count": 2, "area": 400, "centroid": at(20, 20)})
        answer = glpick.do("select", boundary=True, **cell)
        self.assertEqual((answer["kind"], answer["measure"]["length"]), ("line", 80))
        (entry,) = answer["selection"]
        self.assertEqual(entry["elements"], [[0, 1], [0, 3], [1, 4], [3, 4]])
        (loop,) = entry["loops"]
        self.assertEqual({*zip(loop, loop[1:])}, {(0, 3), (3, 4), (4, 1), (1, 0)})

    def test_neighbors(self):
        glpick = self.batch(WIDE, cube())
        for mode, seed, wanted, found in (("point", [0], "face", [0, 2, 5]),
                                          ("point", [0], "line", [[0, 1], [0, 3], [0, 4]]),
                                          ("line", [[1, 0]], "face", [0, 2]),
                                          ("face", [0], "face", [2, 3, 4, 5])):
            self.assertEqual(glpick.elements(mode=mode, elements=seed, neighbors=wanted),
                             {(0, 0): found})

    def test_faults_are_found_and_counted(self):
        shape = cube()
        shape["positions"] += [[0, 3, -4], [9, 9, -9], [5, 0, -4], [6, 0, -4]]
        shape["faces"][1].reverse()
        shape["faces"] += [[2, 3, 0, 1], [2, 3, 8], [10, 11, 11]]
        path = self.scene(shape, cube())
        glpick = Batch(self, [path])
        for trait, mode, found in (("flipped", "face", [1]), ("duplicate", "face", [6]),
                                   ("degenerate", "face", [8]), ("loose", "point", [9]),
                                   ("non-manifold", "line", [[2, 3]]),
                                   ("boundary", "line", [[2, 8], [3, 8]])):
            self.assertEqual(glpick.elements(find=trait, mode=mode), {(0, 0): found}, trait)
        info = self.answer("info", path, "--check")
        keys = ("boundary_loops", "non_manifold_edges", "flipped_faces", "duplicate_faces",
                "degenerate_faces", "loose_vertices")
        self.assertEqual([part["health"] for part in (info, *info["objects"])],
                         [dict.fromkeys(keys, count) for count in (1, 1, 0)])
        self.assertNotIn("health", self.answer("info", path))

    def test_what_select_prints_can_be_exported(self):
        path = self.scene(tube())
        self.write("rims.json", self.answer("select", path, "--find", "boundary", "--mode", "line",
                                            "--extend", "loop", "--measure"))
        self.answer("export", path, "--selection", "rims.json", "--to", "rims.obj")
        self.assertEqual(self.answer("info", "rims.obj")["lines"], 2 * SIDES)

    def test_a_missing_element_or_a_wrong_seed_is_named(self):
        select = ["select", self.scene(cube())]
        for words, mention in (("--mode face --elements 6", "face 6"),
                               ("--mode point --elements 8", "vertex 8"),
                               ("--mode line --elements 0,2", "edge"),
                               ("--mode line --elements 0,1,2", "a pair"),
                               ("--mode face --elements 0 --object 1", "object 1"),
                               ("--mode face --elements 0 --instance 1", "instance 1"),
                               ("--mode face --elements 0 --extend loop", "edges"),
                               ("--mode point --elements 0 --extend surface", "faces"),
                               ("--mode line --elements 0,1 --boundary", "faces"),
                               ("--mode face --find boundary", "edges"),
                               ("--mode face --elements 0 --at 1,1", "one of")):
            with self.subTest(words):
                self.refused(2, [*select, *words.split()], mention)


class Edits(Case):
    def test_hidden_faces_neither_answer_nor_hide(self):
        glpick = self.batch(WIDE, cube())
        glpick.do("render", image="whole.png")
        glpick.do("hide", faces=[0])
        glpick.expect(50, 50, {"primitive": 1, "depth": 6}, mode="face")
        self.assertEqual(glpick.elements(box=ALL, mode="face", through=True),
                         {(0, 0): [1, 2, 3, 4, 5]})
        self.assertEqual(glpick.do("info", check=True)["health"]["boundary_loops"], 1)
        glpick.do("hide", faces=[1])
        glpick.do("render", image="open.png", ids="open.npy")
        self.assertEqual({*np.load(self.folder / "open.npy")[:, :, 2].flat}, {-1, 2, 3, 4, 5})
        glpick.do("show", faces=[1])
        glpick.expect(50, 50, {"primitive": 1}, mode="face")
        glpick.do("hide")
        glpick.expect(50, 50, None, mode="face")
        glpick.do("show")
        glpick.do("render", image="again.png")
        whole, opened, again = (np.asarray(Image.open(self.folder / f"{name}.png"), int)
                                for name in ("whole", "open", "again"))
        np.testing.assert_array_equal(again, whole)
        np.testing.assert_allclose(opened[50, 50], opened[50, 2], atol=2)
        self.assertGreater(abs(whole[50, 50] - whole[50, 2]).max(), 20)

    def test_a_new_mesh_keeps_the_objects_name_and_instances(self):
        glpick = self.batch(FLAT, rectangle(10, 10, 30, 30, name="tile",
                                            instances=[moved(), moved(50)]))
        glpick.do("append", mesh=draw("triangles", [(10, 50), (10, 90), (40, 90)]))
        glpick.expect(70, 20, {"primitive": 0, "instance": 1})
        glpick.expect(65, 85, {"name": "tile", "instance": 1, "primitive": 1,
                               "vertices": [4, 5, 6]})
        glpick.do("replace", mesh=rectangle(10, 60, 40, 90))
        glpick.expect(70, 20, None)
        glpick.expect(65, 85, {"name": "tile", "instance": 1, "primitive": 0, "kind": "quad"})
        self.assertEqual(glpick.do("info")["faces"], 2)

    def test_a_files_new_mesh_is_drawn_saved_and_exported(self):
        self.write("old.obj", "v 10 10 -10 1 0 0\nv 30 10 -10 1 0 0\nv 10 30 -10 1 0 0\nf 1 2 3\n")
        glpick = Batch(self, ["old.obj", *flags(FLAT)])
        glpick.do("render", image="old.png")
        glpick.do("append", mesh=rectangle(50, 10, 90, 50))
        glpick.do("render", image="new.png")
        old, new = (Image.open(self.folder / name) for name in ("old.png", "new.png"))
        self.assertNotEqual(old.getpixel((70, 30)), new.getpixel((70, 30)))
        glpick.do("save", path="new.obj")
        glpick.do("export", selection=glpick.do("select", elements=[1], mode="face"), to="new.ply")
        self.assertEqual([self.answer("info", name)["vertices"] for name in ("new.obj", "new.ply")],
                         [7, 4])

    def test_a_gltf_file_with_a_replaced_part_is_not_saved_as_if_it_were_moved(self):
        corners = np.array([[0, 0, 0], [1, 0, 0], [0, 1, 0]], "<f4").tobytes()
        self.write("corners.bin", corners)
        self.write("two.gltf", {
            "asset": {"version": "2.0"}, "scenes": [{"nodes": [0, 1]}],
            "nodes": [{"mesh": 0}, {"mesh": 0, "translation": [2, 0, 0]}],
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
            "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
            "bufferViews": [{"buffer": 0, "byteLength": 36}],
            "buffers": [{"uri": "corners.bin", "byteLength": 36}]})
        glpick = Batch(self, ["two.gltf"])
        glpick.do("replace", object=0, mesh=draw("line_strip", [(0, 0), (5, 5), (9, 0)]))
        self.assertIn("object 0 has a new mesh",
                      glpick.ask("save", object=1, path="new.gltf")["error"])
        both = glpick.do("select", elements=[0, 1], mode="object")
        glpick.do("export", selection=both, to="new.obj")
        info = self.answer("info", "new.obj")
        self.assertEqual((info["lines"], info["faces"]), (2, 1))

    def test_a_bad_edit_changes_nothing(self):
        glpick = self.batch(WIDE, cube())
        for op, keys, mention in (("hide", {"faces": [0, 6]}, "face 6"),
                                  ("show", {"object": 1}, "object 1"), ("replace", {}, "mesh"),
                                  ("replace", {"mesh": {**cube(), "faces": [[0, 1, 8]]}}, "8"),
                                  ("append", {"mesh": cube(transform=moved(1))}, "transform")):
            with self.subTest(op=op, mention=mention):
                self.assertIn(mention, glpick.ask(op, **keys)["error"])
                glpick.expect(50, 50, {"primitive": 0}, mode="face")
                self.assertEqual(glpick.do("info")["faces"], 6)


class SolidPoints(Case):
    def test_a_near_wall_hides_a_far_one(self):
        near = wall(5, 8)
        path = self.write("walls.ply", cloud_file(near + wall(10, 12, 150)))
        clicks = [(x, y) for x in range(210, 800, 71) for y in range(210, 800, 71)]
        camera = flags({**WIDE, "size": [1000, 1000]})

        def on_far_wall(glpick, **keys):
            return sum(hit["vertices"][0] >= len(near) for x, y in clicks
                       for hit in glpick.pick(x, y, mode="point", radius=12, **keys))

        glpick = Batch(self, [path, "--solid-points", *camera])
        self.assertEqual(on_far_wall(glpick), 0)
        self.assertGreater(on_far_wall(glpick, solid_points=False), len(clicks))
        self.assertEqual(glpick.elements(box=[0, 0, 1000, 1000], mode="point"),
                         {(0, 0): [*range(len(near))]})
        glpick.do("render", ids="ids.npy")
        self.assertEqual({*np.load(self.folder / "ids.npy")[:, :, 2].flat}, {*range(-1, len(near))})
        in_scene = self.scene({"file": path.name, "solid_points": True})
        self.assertEqual(on_far_wall(Batch(self, [in_scene, *camera])), 0)


if __name__ == "__main__":
    unittest.main()
