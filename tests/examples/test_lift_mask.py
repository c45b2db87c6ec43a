"""The mask-lifting example, on a cube seen from two sides."""

import subprocess
import sys
import unittest

import numpy as np

from harness import ASSETS, ROOT, TIMEOUT, Case


class LiftMask(Case):
    def test_it_prints_the_faces_that_the_masks_cover(self):
        # From the first camera the front (face 0) fills the left half and the +X wall (face 3) the
        # right half. The second sees only the top (face 4).
        self.write("corner.json", {"eye": [5, 0, 5], "target": [0, 0, 0], "ortho": 4})
        self.write("top.json", {"version": 1, "eye": [0, 5, 0], "target": [0, 0, 0],
                                "up": [0, 0, -1], "fov": 45})
        mostly_left = np.zeros((40, 60), bool)
        mostly_left[:, :33] = True
        np.save(self.folder / "corner.npy", mostly_left)
        np.save(self.folder / "top.npy", np.full((30, 30), 255, np.uint8))
        output = subprocess.check_output(
            [sys.executable, ROOT / "examples/lift_mask.py", ASSETS / "cube.obj", "corner.json",
             "corner.npy", "top.json", "top.npy"], cwd=self.folder, text=True, timeout=TIMEOUT)
        self.assertEqual(output, "0 0 0\n0 0 4\n")

    def test_a_smaller_mask_covers_the_cameras_whole_image(self):
        # The front (face 0) is left of the image's middle, and the +X wall (face 3) right of it.
        self.write("view.json", {"size": [120, 80], "intrinsics": [100, 100, 59.5, 39.5],
                                 "eye": [5, 0, 5], "target": [0, 0, 0]})
        right = np.zeros((40, 60), bool)
        right[:, 30:] = True
        np.save(self.folder / "mask.npy", right)
        output = subprocess.check_output(
            [sys.executable, ROOT / "examples/lift_mask.py", ASSETS / "cube.obj", "view.json",
             "mask.npy"], cwd=self.folder, text=True, timeout=TIMEOUT)
        self.assertEqual(output, "0 0 3\n")


if __name__ == "__main__":
    unittest.main()
