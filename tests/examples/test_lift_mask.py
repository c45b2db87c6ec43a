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


if __name__ == "__main__":
    unittest.main()
