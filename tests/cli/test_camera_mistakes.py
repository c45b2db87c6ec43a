"""Warnings about cameras that are valid, but probably not what was meant."""

import json
import unittest

import numpy as np

from harness import ASSETS, Case, flags

CUBE = ASSETS / "cube.obj"
FLIP = np.diag([1.0, -1, -1, 1])


def flat(rows):
    return np.array(rows, float).T.ravel().tolist()


def look_at(eye, target):
    """OpenGL's view matrix."""
    back = np.subtract(eye, target) / np.linalg.norm(np.subtract(eye, target))
    right = np.cross([0, 1, 0], back) / np.hypot(back[0], back[2])
    rotation = np.array([right, np.cross(back, right), back])
    return np.block([[rotation, -rotation @ np.c_[eye]], [0, 0, 0, 1]])


def perspective(depth_row, shift=0):
    return np.array([[2, 0, shift, 0], [0, 2, 0, 0], depth_row, [0, 0, -1, 0]], float)


def orthographic(near, far):
    return np.array([[0.5, 0, 0, 0], [0, 0.5, 0, 0],
                     [0, 0, -2 / (far - near), -(far + near) / (far - near)], [0, 0, 0, 1]])


class Warnings(Case):
    def warning(self, scene=CUBE, **keys):
        return self.run_glpick("info", scene, *flags(keys)).stderr

    def batch_warnings(self, requests):
        lines = "".join(json.dumps(request) + "\n" for request in requests)
        result = self.run_glpick("batch", CUBE, stdin=None, input=lines)
        self.assertNotIn("error", result.stdout)
        return result.stderr.splitlines()

    def test_a_row_major_projection_is_named(self):
        for rows in (perspective([0, 0, -1.002, -0.2002]), perspective([0, 0, -1, -2], 0.1),
                     perspective([0, 0, 0, 0.1]), orthographic(0, 20), orthographic(1, 9)):
            with self.subTest(rows=rows):
                self.assertEqual(self.warning(eye=[0, 0, 5], projection=flat(rows)), "")
                self.assertIn("transposed", self.warning(eye=[0, 0, 5], projection=flat(rows.T)))

    def test_a_pose_that_sees_nothing_gets_its_likely_cause(self):
        middle = [40, 10, -20]
        scene = self.scene({"file": str(CUBE), "transform": flat(
            np.block([[np.eye(3), np.c_[middle]], [0, 0, 0, 1]]))})
        view = look_at([46, 14, -17], middle)
        inverse = np.linalg.inv
        for key, right, axes in (("view", view, "have OpenCV's"),
                                 ("world_to_camera", FLIP @ view, "have OpenGL's")):
            self.assertEqual(self.warning(scene, **{key: flat(right)}), "")
            for wrong, inverted, flipped in ((inverse(right), True, False),
                                             (FLIP @ right, False, True),
                                             (inverse(FLIP @ right), True, True)):
                warning = self.warning(scene, fov=20, **{key: flat(wrong)})
                with self.subTest(key=key, warning=warning):
                    self.assertEqual(("camera-to-world" in warning, axes in warning),
                                     (inverted, flipped))

    def test_other_cameras_that_see_nothing_say_where_the_scene_is(self):
        for keys, mention in (({"near": 7}, "near and far"), ({"far": 3}, "near and far"),
                              ({"ortho": 4, "far": 3}, "near and far"),
                              ({"target": [0, 0, 9]}, "behind"),
                              ({"target": [0, 0, 9], "ortho": 4}, "behind"),
                              ({"target": [9, 0, 4]}, "outside its field of view")):
            with self.subTest(**keys):
                self.assertIn(mention, self.warning(eye=[0, 0, 5], **keys))

    def test_a_camera_that_sees_any_of_the_scene_gets_none(self):
        chance = np.random.default_rng(1)
        lenses = [(perspective([0, 0, -1.02, -0.202]), False), (orthographic(-2, 2), False),
                  (perspective([0, 0, -1, -0.2], 0.8), False), (perspective([0, 0, 0, 0.1]), True),
                  (perspective([0.3, 0.2, -1.1, -1]), False), (-orthographic(0, 3), False),
                  (3 * perspective([0, 0, 1, 0.2]), False)]
        points = np.c_[chance.uniform(-1, 1, (3000, 3)), np.ones(3000)]
        requests = []
        for projection, zero_to_one in lenses * 150:
            view = look_at(chance.normal(size=3) * chance.choice([0.3, 3]), chance.normal(size=3))
            clip = points @ (projection @ view).T * (-1 if projection[3, 3] < 0 else 1)
            inside = (np.abs(clip[:, :3]) < clip[:, 3:]).all(1)
            if (inside & (clip[:, 2] > 0) if zero_to_one else inside).any():
                requests.append({"op": "info", "view": flat(view), "projection": flat(projection),
                                 "zero_to_one": zero_to_one, "reversed_z": zero_to_one})
        self.assertGreater(len(requests), 500)
        self.assertEqual(self.batch_warnings(requests), [])

    def test_a_batch_warns_when_the_camera_changes_and_not_for_ever(self):
        away = [{"op": "info", "eye": [0, 0, 5], "target": [0, 0, 6], "fov": 20 + i}
                for i in range(100)]
        self.assertEqual(len(self.batch_warnings([away[0], away[0], {"op": "info"}, away[1]])), 2)
        self.assertIn("left out", self.batch_warnings(away)[-1])

    def test_a_vertex_that_was_moved_into_view_counts(self):
        move = {"op": "move", "vertices": [0], "positions": [[0, 0, 8]]}
        self.assertEqual(self.batch_warnings(
            [move, {"op": "info", "eye": [0, 0, 5], "target": [0, 0, 6]}]), [])


if __name__ == "__main__":
    unittest.main()
