"""Files that would give an empty or black picture: far outliers, no opacity, and no colour."""

import json
import struct
import unittest

import numpy as np
from PIL import Image

from harness import ASSETS, ENGINES, Case, cube, moved

FAR = [300000, 0, 5000000]
SIZE = "--size", "200,200"


def cloud(points):
    return {"mode": "points", "positions": np.asarray(points).tolist()}


def ball(count):
    points = np.random.default_rng(1).normal(size=(count, 3))
    return points / np.linalg.norm(points, axis=1)[:, None]


def terrain(side=80):
    """The corners and triangles of a unit square, with more faces than the sample takes."""
    y, x = np.mgrid[:side, :side].reshape(2, -1) / (side - 1)
    starts = (np.arange(side - 1)[:, None] * side + np.arange(side - 1)).ravel()
    faces = np.r_[np.c_[starts, starts + 1, starts + side],
                  np.c_[starts + 1, starts + side + 1, starts + side]]
    return np.c_[x, y, 0.1 * np.sin(9 * x)], faces.tolist()


def mesh(points, faces, **keys):
    return {"positions": np.asarray(points).tolist(), "faces": faces, **keys}


def joined(*parts):
    """One mesh of several (points, faces)."""
    points, faces = [], []
    for own_points, own_faces in parts:
        faces += [[len(points) + corner for corner in face] for face in own_faces]
        points += np.asarray(own_points).tolist()
    return mesh(points, faces)


def box(half, center):
    return (np.array(cube()["positions"]) + [0, 0, 5]) * half + center, cube()["faces"]


class Outliers(Case):
    def warning(self, scene, *words):
        return self.run_glpick("pick", scene, "--at", "0,0", "--engine", "ray", *words).stderr

    def picture(self, scene, *words):
        result = self.run_glpick("render", scene, *SIZE, "--image", "a.png", *words)
        self.assertEqual(result.stderr, "")
        return np.asarray(Image.open(self.folder / "a.png"), int)

    def advice(self, scene):
        warning = self.warning(scene, *SIZE)
        self.assertEqual(warning.count("\n"), 1, warning)
        self.assertIn("far from it", warning)
        return warning[warning.index("--eye"):].split()

    def test_the_advice_is_the_camera_that_the_model_alone_would_get(self):
        points, faces = terrain()
        spiked = points.copy()
        spiked[3240] = FAR
        scan, model = ball(9000), box(10, FAR)
        strays = np.random.default_rng(2).normal(size=(40, 3)) * 1e5
        for name, alone, objects in (
                ("marker", joined(model), [joined(box(0.5, 0), model)]),
                ("marker object", joined(model), [joined(model), cube()]),
                ("one stray", cloud(scan), [cloud([*scan, FAR])]),
                ("few points", cloud(scan[:20]), [cloud([FAR, *scan[:20]])]),
                ("many strays", cloud(scan), [cloud([*strays, *scan])]),
                ("two scales", cloud(scan), [cloud([*scan, [1e20, 0, 0], [0, 900, 0]])]),
                ("spike", mesh(points, faces), [mesh(spiked, faces)])):
            with self.subTest(name):
                wanted = self.answer("info", self.scene(alone), *SIZE)["camera"]
                words = self.advice(self.scene(*objects))
                distance = np.linalg.norm(np.subtract(wanted["eye"], wanted["target"]))
                for key, given in ("eye", words[1]), ("target", words[3]):
                    np.testing.assert_allclose(json.loads(f"[{given}]"), wanted[key], rtol=0,
                                               atol=1e-3 * distance)

    def test_the_advised_camera_draws_and_picks_the_model_as_if_it_were_alone(self):
        points, faces = terrain()
        model = points + FAR, faces
        scene, alone = self.scene(joined(model, box(0.01, 0))), self.scene(joined(model))
        words = self.advice(scene)
        difference = abs(self.picture(scene, *words) - self.picture(alone, *words))
        self.assertLess(difference.mean(), 0.1)
        for engine in ENGINES:
            hits = [self.answer("pick", file, *SIZE, *words, "--at", "77,91", "--engine", engine)
                    for file in (scene, alone)]
            self.assertEqual(hits[0]["vertices"], hits[1]["vertices"])

    def test_the_fitted_camera_still_holds_everything(self):
        scene = self.scene(joined(box(10, FAR), box(10, 0)))
        np.testing.assert_allclose(self.answer("info", scene)["camera"]["target"],
                                   np.divide(FAR, 2), atol=1)

    def test_only_a_fitted_camera_that_is_used_gets_the_warning_and_only_once(self):
        scene = self.scene(cloud([*ball(100), FAR]))
        self.assertEqual(self.run_glpick("info", scene).stderr, "")
        self.assertEqual(self.warning(scene, "--eye", "0,0,9000", "--target", "0,0,0"), "")
        self.assertEqual(self.warning(scene, "--ortho", "3", "--target", "0,0,0"), "")
        self.assertIn("--eye", self.warning(scene, "--target", "0,0,0"))
        lines = "".join(json.dumps({"op": "pick", "at": [1, 1], "engine": "ray", "fov": fov}) + "\n"
                        for fov in (30, 40))
        result = self.run_glpick("batch", scene, stdin=None, input=lines)
        self.assertEqual(result.stderr.count("warning"), 1)

    def test_ordinary_scenes_get_no_warning(self):
        detail = terrain()
        ground = box([1000, 0, 1000], 0)[0][[0, 1, 5, 4]], [[0, 1, 2, 3]]
        axis = {"mode": "lines", "positions": [[0, 0, 0], [1000, 0, 0]]}
        row = [moved(100 * i) for i in range(5)]
        for name, objects in (
                ("side by side", [cube(), cube(transform=moved(10))]),
                ("long and thin", [joined(box([1000, 1, 1], 0))]),
                ("needle", [mesh([[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 900]],
                                 [[0, 2, 1], [0, 1, 3], [1, 2, 3], [2, 0, 3]])]),
                ("pole with a head", [joined(detail, box([1000, 0.1, 0.1], [1000, 0, 0]))]),
                ("ground in the mesh", [joined(detail, ground)]),
                ("ground as an object", [joined(detail), joined(ground)]),
                ("axis", [joined(detail), axis]),
                ("equal markers", [cube(transform=place) for place in row]),
                ("landmarks", [cloud([[0, 0, 0], [1, 0, 0], [500, 0, 0]])]),
                ("wide scan round a dense one", [cloud([*ball(9000), *ball(400) * 500])])):
            with self.subTest(name):
                self.assertEqual(self.warning(self.scene(*objects)), "")
        self.assertEqual(self.warning(ASSETS / "demo.json"), "")


class Colors(Case):
    def assert_drawn_like(self, path, sound, mention):
        pictures = []
        for file in sound, path:
            result = self.run_glpick("render", file, *SIZE, "--image", "a.png")
            self.assertEqual(mention in result.stderr, file == path, result.stderr)
            pictures.append(np.asarray(Image.open(self.folder / "a.png")))
        self.assertTrue((pictures[0] != pictures[0][0, 0]).any())
        np.testing.assert_array_equal(*pictures)

    def ply(self, name, color, element):
        channels = "red", "green", "blue", "alpha"
        header = "".join(f"property uchar {channel}\n" for channel in channels[:len(color)])
        body = "".join(" ".join(map(str, [*point, *color])) + "\n"
                       for point in ([0, 0, 0], [1, 0, 0], [0, 1, 0]))
        more, row = {"face": ("element face 1\nproperty list uchar int vertex_indices\n",
                              "3 0 1 2\n"), "vertex": ("", "")}[element]
        return self.write(name, "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\n"
                          f"property float y\nproperty float z\n{header}{more}end_header\n"
                          f"{body}{row}")

    def test_a_material_without_opacity_is_drawn(self):
        def model(d):
            self.write(f"{d}.mtl", f"newmtl a\nKd 1 0 0\nd {d}\n")
            return self.write(f"{d}.obj", f"mtllib {d}.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\n"
                              "usemtl a\nf 1 2 3\n")
        self.assert_drawn_like(model(0), model(1), "d 0")

    def test_an_stl_of_black_words_is_drawn_like_a_plain_one(self):
        def model(word):
            facet = struct.pack("<I12fH", 1, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, word)
            return self.write(f"{word}.stl", bytes(80) + facet)
        self.assert_drawn_like(model(0x8000), model(0), "black")

    def test_a_ply_without_alpha_or_without_colour_is_drawn(self):
        for element in "face", "vertex":
            with self.subTest(element):
                self.assert_drawn_like(self.ply("a.ply", [200, 0, 0, 0], element),
                                       self.ply("b.ply", [200, 0, 0, 255], element), "alpha is 0")
                self.assert_drawn_like(self.ply("a.ply", [0, 0, 0], element),
                                       self.ply("b.ply", [], element), "black")


if __name__ == "__main__":
    unittest.main()
