"""Regions, surfaces, loops, measures and selection files."""

import contextlib
import math
import unittest

import numpy as np

import glpick
from harness import ASSETS
from mesh_files import read_ply
from support import (CUBE, CUBE_FACES, FLAT, HALVES, K, POSE, SIZE, SQUARE, Case, project,
                     scene_of, torus, translation)

CAMERA = glpick.Camera.from_opencv(K, POSE, SIZE)
FILE = {"version": 1, "kind": "point",
        "selection": [{"object": 0, "instance": 0, "elements": [1, 3]}],
        "points": [{"vertex": 3}, {"vertex": 1}],
        "landmarks": [{"name": "nose, tip", "face": 1, "weights": [0.5, 0.25, 0.25]},
                      {"name": "peg", "object": 1, "vertex": 2}],
        "sets": [{"name": "rim", "kind": "line",
                  "selection": [{"object": 0, "elements": [[1, 0]]}]},
                 {"name": "all", "kind": "object", "selection": [{"object": 1}]}]}


class Regions(Case):
    def test_shapes_take_the_vertices_that_project_into_them(self):
        vertices, faces = torus()
        scene = scene_of(vertices, faces)
        u, v, _ = project(vertices).T
        for region, inside in [
                ({"box": (200, 150, 330, 300)}, (u >= 200) & (u < 330) & (v >= 150) & (v < 300)),
                ({"circle": (300, 250, 110)}, np.hypot(u - 300, v - 250) < 110),
                ({"lasso": [(0, 0), (550, 0), (0, 550)]}, u + v < 550)]:
            chosen = scene.select(CAMERA, mode="point", through=True, **region)
            self.same(chosen.numbers, np.flatnonzero(inside))
            self.same(scene.select(CAMERA, mode="vertex", **region).numbers,
                      np.flatnonzero(inside & scene.are_visible(CAMERA, vertices)))

    def test_a_region_is_in_the_cameras_own_convention(self):
        scene = scene_of(*torus())
        u, v, _ = project(scene.vertices[5])
        for region in {"box": (u - 0.1, v - 0.1, u + 0.1, v + 0.1)}, {"circle": (u, v, 0.1)}:
            self.same(scene.select(CAMERA, mode="point", through=True, **region).numbers, [5])

    def test_rules_kinds_and_instances(self):
        scene = scene_of(SQUARE / 4, HALVES, tags=[4, -1],
                         instances=[translation(), translation(50)])
        box = (0, 0, 70, 100)
        faces = scene.select(FLAT, box=box, mode="face")
        self.assertEqual((faces.numbers.tolist(), faces.instances.tolist()),
                         ([0, 1, 0, 1], [0, 0, 1, 1]))
        self.assertEqual(scene.select(FLAT, box=box, mode="face", rule="inside"),
                         faces.in_object(0, instance=0))
        self.same(scene.select(FLAT, box=box, mode="group", rule="inside").numbers, [4, -1])
        self.same(scene.select(FLAT, at=(60, 97), mode="edge").numbers, [[0, 1]])
        self.same(scene.select(FLAT, at=(60, 90), mode="object").instances, [1])
        self.assertEqual(scene.select(FLAT, at=(40, 20), mode="line").numbers.shape, (0, 2))

    def test_bad_requests_are_named(self):
        select = scene_of(SQUARE, HALVES).select
        self.raises(TypeError, "exactly one of", select, FLAT, mode="face")
        self.raises(TypeError, "Camera", select, mode="face", box=(0, 0, 1, 1))
        self.raises(ValueError, "box: expected 4", select, FLAT, mode="face", box=(0, 0, 1))
        self.raises(ValueError, "lasso", select, FLAT, mode="face", lasso=[(0, 0), (1, 1)])
        self.raises(ValueError, "mode: unknown", select, mode="faces", elements=[0])
        self.raises(ValueError, "no face 2", select, mode="face", elements=[2])


class Steps(Case):
    def test_a_click_gives_a_cad_face_its_rims_and_their_diameters(self):
        scene = glpick.load(ASSETS / "flange.obj")
        above = glpick.Camera.look_at((0, 0, 200), (0, 0, 0), ortho=150, size=(800, 600))
        top = scene.select(above, at=(400, 232), mode="face").extend("surface")
        self.assertAlmostEqual(top.measure().area, 48 * (400 - 196) * math.sin(math.tau / 96), 2)
        diameters = []
        for loop in top.boundary().loops():
            self.assertEqual((len(loop), loop[0]), (97, loop[-1]))
            rim = scene.select(mode="line", elements=loop[:2]).extend("loop").measure()
            diameters.append(rim.diameter)
            self.close(rim.normal, (0, 0, 1))
        self.close(sorted(diameters), (28, 40), 1e-3)

    def test_selections_combine_as_sets(self):
        scene = scene_of(CUBE, CUBE_FACES)
        a = scene.select(mode="face", elements={2, 0, 1})
        b = scene.select(mode="face", elements=np.arange(6) % 2 == 0)
        for result, expected in [(a | b, [0, 1, 2, 4]), (a & b, [0, 2]), (a - b, [1]),
                                 (a ^ b, [1, 4]), (~a, [3, 4, 5])]:
            self.same(result.numbers, expected)
        self.same(CUBE_FACES[a - b], CUBE_FACES[[1]])
        self.raises(ValueError, "convert one", a.__or__, a.convert("point"))
        other = scene_of(CUBE, CUBE_FACES).select(mode="face", elements=[0])
        self.raises(ValueError, "different scenes", a.__or__, other)

    def test_neighbours_growing_and_converting(self):
        scene = scene_of(CUBE, CUBE_FACES)
        corner = scene.select(mode="point", elements=0)
        self.same(corner.grow().numbers, [0, 1, 2, 4])
        self.assertEqual(corner.grow().shrink(), corner)
        self.same(corner.neighbors("face").numbers, [0, 2, 4])
        self.assertEqual([len(corner.convert("face", touching=flag)) for flag in (False, True)],
                         [0, 3])
        self.assertEqual(len(corner.extend("connected")), 8)
        side = scene.select(mode="face", elements=[0])
        self.assertEqual([len(side.extend("surface", crease)) for crease in (None, 91)], [1, 6])
        self.raises(ValueError, "faces", corner.extend, "surface")

    def test_faults_are_found(self):
        faces = CUBE_FACES[1:].copy()
        faces[2] = faces[2, ::-1]
        scene = scene_of(CUBE, faces)
        self.same(scene.select(mode="face", find="flipped").numbers, [2])
        self.assertEqual(scene.select(mode="line", find="boundary").measure().length, 8)

    def test_numbers_that_an_edit_has_taken_away_are_an_error(self):
        scene = scene_of(CUBE, CUBE_FACES)
        last = scene.select(mode="face", elements=[5])
        scene.objects[0].replace(SQUARE, HALVES)
        self.raises(ValueError, "no face 5", last.measure)


class Files(Case):
    def setUp(self):
        super().setUp()
        self.both = scene_of(SQUARE, HALVES)
        self.both.add(SQUARE, transform=translation(z=7))

    def test_json_and_csv_load_as_arrays(self):
        first = self.both.load_selection(self.write("marks.json", FILE))
        first.save(self.folder / "marks.csv")
        for marks in first, self.both.load_selection(self.folder / "marks.csv"):
            self.assertEqual((marks.selection.numbers.tolist(), marks.clicked.tolist()),
                             ([1, 3], [3, 1]))
            self.assertEqual({name: part.numbers.tolist() for name, part in marks.sets.items()},
                             {"rim": [[0, 1]], "all": [1]})
            landmarks = marks.landmarks
            self.assertEqual(landmarks.names, ["nose, tip", "peg"])
            self.same(landmarks.position, [[30, 50, 0], [90, 90, 7]])
            self.same([landmarks.object, landmarks.face, landmarks.vertex],
                      [[0, 1], [1, -1], [-1, 2]])
            self.same(landmarks.weights[0], [0.5, 0.25, 0.25])
            self.same(landmarks["peg"], [90, 90, 7])
            self.raises(KeyError, "no landmarks are called 'ear'", landmarks.__getitem__, "ear")

    def test_each_kind_of_selection_is_saved_and_read_back(self):
        for kind in "point", "line", "face", "group", "object":
            for chosen in (self.both.select(FLAT, box=(0, 0, 100, 100), mode=kind),
                           self.both.select(mode=kind, elements=[])):
                chosen.save(self.folder / "chosen.json")
                self.assertEqual(self.both.load_selection(self.folder / "chosen.json").selection,
                                 chosen)

    def test_a_file_for_another_mesh_warns_or_is_refused(self):
        path = self.folder / "chosen.json"
        self.both.select(mode="face", elements=[1]).save(path)
        with self.assertWarnsRegex(UserWarning, "another topology"):
            scene_of(CUBE, CUBE_FACES).load_selection(path)
        self.raises(ValueError, "chosen.json", scene_of(SQUARE, HALVES[:1]).load_selection, path)

    def test_an_export_maps_back_to_the_original_numbers(self):
        entry, = self.both.select(mode="face", elements=[1]).export(self.folder / "part.ply")
        self.same(entry["faces"], [1])
        vertices = read_ply(self.folder / "part.ply")["vertex"]
        self.same(np.transpose([vertices[f"float {axis}"] for axis in "xyz"]),
                  SQUARE[entry["vertices"]])

    def test_no_output_replaces_an_input_even_from_another_folder(self):
        model = self.write("own.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
        scene_file = self.scene({"file": "own.obj"})
        with contextlib.chdir(self.folder):
            chosen = glpick.load(scene_file.name).select(mode="point", elements=[0])
        self.raises(ValueError, r"is \.json or \.csv", chosen.save, model)
        for write, path in (chosen.export, model), (chosen.save, scene_file):
            self.raises(ValueError, "would replace", write, path)


if __name__ == "__main__":
    unittest.main()
