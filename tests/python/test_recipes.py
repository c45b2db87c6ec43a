"""Runs the manual's recipes as they are written, and checks what they compute."""

import contextlib
import io
import os
import re
import subprocess
import sys
import unittest

import numpy as np

from harness import ASSETS, ROOT
from mesh_files import read_ply
from support import FOR_PYTHON, K, POSE, Case, first_hits, pixel_rays, torus

VERTICES, FACES = torus()
# Quaternions and translations, and the same poses as matrices: from +z, and from -z.
IMAGES = {"a.jpg": ("0 1 0 0 .2 .3 4", [[1, 0, 0, .2], [0, -1, 0, .3], [0, 0, -1, 4]]),
          "b.jpg": ("1 0 0 0 .3 .1 5", [[1, 0, 0, .3], [0, 1, 0, .1], [0, 0, 1, 5]])}


def recipe(heading, page="docs/python.md"):
    """The first block of Python under a heading."""
    section = (ROOT / page).read_text().split(f"# {heading}\n")[1]
    return re.search(r"```python\n(.*?)```", section, re.S)[1]


def write_scan(path, vertices, faces):
    lines = ["ply", "format ascii 1.0", f"element vertex {len(vertices)}",
             *(f"property double {axis}" for axis in "xyz"), f"element face {len(faces)}",
             "property list uchar int vertex_indices", "end_header",
             *(" ".join(map(repr, vertex)) for vertex in vertices.tolist()),
             *(" ".join(map(str, [3, *face])) for face in faces)]
    path.write_text("\n".join(lines) + "\n")


class Recipes(Case):
    def setUp(self):
        super().setUp()
        (self.folder / "assets").symlink_to(ASSETS)
        write_scan(self.folder / "scan.ply", VERTICES, FACES)
        self.write("sparse/0/cameras.txt", "1 PINHOLE 640 480 500 520 310.25 245.5\n")
        self.write("sparse/0/images.txt", "".join(
            f"{number} {pose} 1 {name}\n\n"
            for number, (name, (pose, _)) in enumerate(IMAGES.items())))
        self.enterContext(contextlib.chdir(self.folder))

    def run_recipe(self, *where):
        names = {}
        with contextlib.redirect_stdout(io.StringIO()):
            exec(recipe(*where), names)
        return names

    def test_every_recipe_has_a_test(self):
        """That of the landmarks needs a window, so it is in test_view.py."""
        self.assertEqual((ROOT / "docs/python.md").read_text().count("```python"), 6)

    def test_the_first_steps(self):
        names = self.run_recipe("Python")
        self.close(names["hit"].position, names["scene"].vertices[names["hit"].vertices[0]])
        self.assertLess(names["hit"].distance, 8.5)
        self.assertLessEqual(set(names["maps"].primitive[:240, :320].ravel()) - {-1},
                             set(names["faces"]))

    def test_the_readme(self):
        names = self.run_recipe("From Python", "README.md")
        self.same(names["hits"].primitive, names["maps"].primitive[240, [390, 250]])
        self.assertTrue(names["hits"].hit.all())

    def test_keypoints(self):
        keypoints = np.random.default_rng(1).uniform(100, 400, (200, 2))
        np.savez("view.npz", K=K, world_to_camera=POSE, keypoints=keypoints)
        np.save("template.npy", 2 * VERTICES + 1)
        names = self.run_recipe("Keypoints to 3D")
        eye, directions = pixel_rays(keypoints)
        faces, depths, _ = first_hits(VERTICES, FACES, eye, directions)
        expected = (eye + directions * np.nan_to_num(depths, posinf=0)[:, None])[faces >= 0]
        self.close(names["points"], expected)
        self.close(names["on_template"], 2 * expected + 1)

    def test_masks(self):
        """The masks are of a quarter of the images' size, and mark a third of the ring."""
        os.mkdir("masks")
        centres = np.mgrid[2:480:4, 2:640:4].reshape(2, -1)[::-1].T
        expected = set()
        for name, (_, pose) in IMAGES.items():
            faces = first_hits(VERTICES, FACES, *pixel_rays(centres, np.array(pose)))[0]
            marked = (faces >= 0) & (faces < len(FACES) // 3)
            np.save(f"masks/{name}.npy", 255 * marked.reshape(120, 160).astype(np.uint8))
            expected |= set(faces[marked])
        found = set(self.run_recipe("Masks to faces, over many views")["marked"].numbers)
        self.assertGreater(len(expected), 150)
        self.assertLessEqual(len(found ^ expected), 2)
        saved = read_ply(self.folder / "marked.ply")["face"]
        self.assertEqual(set(saved["int original_face"]), found)

    def test_visible_vertices(self):
        expected = 0
        for _, pose in IMAGES.values():
            eye = pixel_rays(np.zeros((1, 2)), np.array(pose))[0]
            expected += first_hits(VERTICES, FACES, eye, VERTICES - eye)[1] > 1 - 1e-9
        self.same(self.run_recipe("Visible vertices")["times_seen"], expected)

    def test_the_regression_test_passes_without_gl_and_can_fail(self):
        code = recipe("A regression test for pytest")
        for status, text in (0, code), (1, code.replace("approx(28", "approx(29")):
            result = subprocess.run(
                [sys.executable, "-B", "-m", "pytest", "-q", self.write(f"test_{status}.py", text)],
                env={**self.without_gl(), **FOR_PYTHON}, capture_output=True, text=True)
            self.assertEqual(result.returncode, status, result.stdout + result.stderr)


if __name__ == "__main__":
    unittest.main()
