"""Named sets and landmarks on the command line: export and render."""

import json
import unittest

import numpy as np
from PIL import Image

from harness import ASSETS, FLAT, ROOT, Case, cube, flags, moved, rectangle
from mesh_files import read_ply, read_solids

STORED = ROOT / "tests/compatibility/stored/1.0"
STRIP = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 1 1 0\nv 0 2 0.1\nf 1 2 3\nf 3 2 4\nf 3 4 5\n"


def named(name, kind, elements, **place):
    return {"name": name, "kind": kind, "selection": [{"object": 0, "elements": elements, **place}]}


class Export(Case):
    def export(self, model, sets, to, *words, **keys):
        file = self.write("s.json", {"sets": sets, **keys})
        return self.run_glpick("export", model, "--selection", file, "--to", to, *words)

    def test_obj_keeps_the_numbering_and_gets_a_group_for_each_set(self):
        self.export(self.write("a.obj", STRIP),
                    [named("far end", "face", [0, 2]), named("seam", "line", [[2, 1]]),
                     named("#pin", "point", [4])], "b.obj")
        self.assertEqual((self.folder / "b.obj").read_text(),
                         STRIP[:STRIP.index("f")] + "g far_end\nf 1 2 3\ng unnamed\nf 3 2 4\n"
                         "g far_end\nf 3 4 5\ng seam\nl 2 3\ng _pin\np 5\n")

    def test_stl_has_each_face_in_one_solid_and_the_map_follows_the_file(self):
        scene = self.scene(cube(instances=[moved(0), moved(0.1 + 5)]))
        result = self.export(scene, [named("a", "face", [5, 1], instance=1),
                                     named("b", "face", [0]), named("pin", "point", [0])], "b.stl")
        self.assertIn('"pin" is left out', result.stderr)
        solids = read_solids(self.folder / "b.stl")
        self.assertEqual({name: len(facets) for name, facets in solids.items()},
                         {"a": 4, "b": 2, "unnamed": 18})
        self.assertEqual({z for facet in solids["b"] for _, _, z in facet}, {-4})
        self.assertEqual({x for facet in solids["a"][2:] for x, _, _ in facet}, {-1 + 5.1})
        runs = json.loads(result.stdout)["map"]
        self.assertEqual([(run["instance"], run["faces"][::2]) for run in runs],
                         [(1, [1, 5]), (0, [0]), (0, [1, 2, 3, 4, 5]), (1, [0, 2, 3, 4])])
        info = self.answer("info", "b.stl", "--check")
        self.assertEqual((info["vertices"], sum(info["health"].values())), (16, 0))
        self.assertEqual(sum(len(run["vertices"]) for run in runs), 16)

    def test_a_files_own_groups_stay_and_the_last_set_wins_an_overlap(self):
        result = self.export(ASSETS / "cube.obj",
                             [named("sides", "group", [2]), named("floor", "face", [2])], "b.stl")
        self.assertIn("overlap on 1 faces", result.stderr)
        solids = read_solids(self.folder / "b.stl")
        self.assertEqual({name: len(facets) for name, facets in solids.items()},
                         {"front": 2, "back": 2, "sides": 6, "floor": 2})

    def test_names_that_would_merge_are_told_apart(self):
        sets = [named(name, "face", [face])
                for name, face in (("a b", 2), ("a_b", 3), ("front", 4), ("a_b_3", 5))]
        result = self.export(ASSETS / "cube.obj", sets, "b.stl")
        self.assertEqual(list(read_solids(self.folder / "b.stl")),
                         ["front_2", "back", "a_b", "a_b_4", "front", "a_b_3"])
        self.assertIn('saved as "front_2"', result.stderr)
        self.export(self.write("a.obj", STRIP), [named("unnamed", "face", [0])], "c.stl")
        self.assertEqual(list(read_solids(self.folder / "c.stl")), ["unnamed", "unnamed_2"])

    def test_one_set_is_exported_alone(self):
        model = self.write("a.obj", STRIP)
        sets = [named("a", "face", [0]), named("b", "point", [4])]
        self.export(model, sets, "b.ply", "--set", "b")
        self.assertEqual(read_ply(self.folder / "b.ply")["vertex"]["int original_vertex"], [4])
        words = ["export", model, "--selection", "s.json", "--to", "c.ply"]
        self.refused(1, words, "PLY has no groups", "--set")
        self.refused(1, [*words[:-1], "c.xyz"], "XYZ has no groups", "--set")
        self.refused(1, [*words, "--set", "c"], 'no set "c"')

    def test_a_faulty_set_is_named(self):
        words = ["export", self.write("a.obj", STRIP), "--to", "b.obj", "--selection"]
        for sets, mention in ([named("a", "face", [3])], "sets[0]"), \
                             ([named("", "face", [0])], "needs a name"), \
                             ([named("a", "face", [0])] * 2, 'also called "a"'):
            self.refused(1, [*words, self.write("s.json", {"sets": sets})], mention)
        for rows, mention in ("face_set,0,\n", "line 2: name"), \
                             ("face_set,0,a\npoint_set,0,a\n", "line 3: a set has one kind"), \
                             ("face_set,9,a\n", 'the set "a"'):
            self.refused(1, [*words, self.write("s.csv", "kind,number,name\n" + rows)], mention)

    def test_files_of_release_1_0_export_and_warn_on_another_mesh(self):
        for name in "cube.selection.json", "cube.selection.csv":
            words = "--selection", STORED / name, "--to", "b.ply"
            result = self.run_glpick("export", STORED / "cube.obj", *words)
            self.assertEqual(json.loads(result.stdout)["map"][0]["vertices"], [0, 2, 3])
            self.assertNotIn("topology", result.stderr)
            result = self.run_glpick("export", ASSETS / "torus.ply", *words)
            self.assertIn("another topology", result.stderr)


class Render(Case):
    def test_sets_the_selection_and_landmarks_are_drawn(self):
        scene = self.scene(*(rectangle(10 + 28 * i, 60, 35 + 28 * i, 95) for i in range(3)))
        self.write("s.json", {
            "kind": "face", "selection": [{"object": 2, "elements": [0]}],
            "sets": [named("a", "face", [0]), {**named("b", "object", []),
                                               "selection": [{"object": 1}]}],
            "landmarks": [{"name": "tip", "face": 0, "weights": [1, 0, 0, 0]}]})
        self.answer("render", scene, *flags(FLAT), "--selection", "s.json", "--image", "a.png")
        picture = np.array(Image.open(self.folder / "a.png"))[..., :3].astype(int)
        blue, green, orange = picture[80, [22, 50, 78]]
        self.assertGreater(blue[2], blue[0] + 100)
        self.assertGreater(green[1], green[2] + 70)
        self.assertGreater(orange[0], orange[2] + 100)
        np.testing.assert_allclose(picture[60, 10], [255, 89, 191], atol=2)
        # The legend's swatches, and the landmark's name.
        self.assertEqual([picture[y, 18].argmax() for y in (18, 38)], [2, 1])
        self.assertGreater(picture[50:56, 20:38].max(), 200)

    def test_a_selection_needs_an_image_and_a_bad_one_writes_nothing(self):
        words = ["render", ASSETS / "cube.obj", "--selection", self.write("s.json", "{}")]
        self.refused(2, [*words, "--ids", "a.npy"], "needs --image")
        self.refused(1, [*words, "--image", "a.png"], "s.json")
        self.assertFalse((self.folder / "a.png").exists())


class Release11(Case):
    def test_its_files_open_whole(self):
        stored = STORED.with_name("1.1")
        camera = "--camera", stored / "scene.camera.json"
        hit = self.answer("pick", stored / "scene.json", *camera, "--at", "25,25", "--engine",
                          "ray")
        self.assert_hit(hit, {"name": "lid", "primitive": 1, "position": [0.04, -0.04, -1]})
        for name in "scene.selection.json", "scene.selection.csv":
            words = "--selection", stored / name, "--to", "sets.obj"
            result = self.run_glpick("export", stored / "scene.json", *words, "--set", "sides")
            self.assertEqual((json.loads(result.stdout)["map"][0]["faces"],
                              result.stderr.count("mesh")),
                             ([2, 3], 0))


if __name__ == "__main__":
    unittest.main()
