"""The maps of weights, corners, positions and normals, against geometry done in numpy."""

import unittest

import numpy as np

from harness import FLAT, WIDE, Case, at, draw, moved, rectangle, sheet

NAMES = ("ids", "depth", "weights", "weight_corners", "positions", "normals")
TRIANGLES = [[2, 0, 1], [3, 0, 2], [5, 6, 4]]
MIXED = [[1, 2, 3, 0], [6, 4, 5], [7, 8, 9, 10, 11]]
# The second part reaches behind the eye, so the near plane cuts it.
VERTICES = np.array([[0.5, 0, -4], [3, 0.2, -5], [3, 3, -6], [0.4, 2.5, -4.5],
                     [0.2, -0.6, 2], [4, -2, -7], [0.1, -2, -7],
                     [1, -1, -9], [5, -1, -9], [6, 0, -9], [3, -0.5, -9], [1, 0, -9]])
INSTANCES = [moved(), moved(-0.1, 0.2, -0.3, scale=(-1, 1.2, 1))]


class SurfaceMaps(Case):
    def render(self, glpick, names=NAMES, **keys):
        glpick.do("render", **{name: f"{name}.npy" for name in names}, **keys)
        return {name: np.load(self.folder / f"{name}.npy") for name in names}

    def check_faces(self, faces, camera):
        glpick = self.batch(camera, {"positions": VERTICES.tolist(), "faces": faces,
                                     "instances": INSTANCES})
        maps = self.render(glpick)
        height, width = maps["depth"].shape
        for instance, numbers in enumerate(INSTANCES):
            matrix = np.reshape(numbers, (4, 4)).T
            world = VERTICES @ matrix[:3, :3].T + matrix[:3, 3]
            for number, face in enumerate(faces):
                shown = (maps["ids"] == [0, instance, number, 2]).all(2)
                self.assertGreater(shown.sum(), 10)
                positions, weights = maps["positions"][shown], maps["weights"][shown]
                corners = world[np.array(face)[maps["weight_corners"][shown]]]
                if len(face) == 3:
                    np.testing.assert_array_equal(corners, np.broadcast_to(world[face],
                                                                           corners.shape))
                np.testing.assert_allclose(np.einsum("pc,pcx->px", weights, corners), positions,
                                           atol=1e-5)
                self.assertGreaterEqual(weights.min(), 0)
                np.testing.assert_allclose(-positions[:, 2], maps["depth"][shown], rtol=1e-6)
                half_height = camera["ortho"] / 2 if "ortho" in camera else -positions[:, 2:]
                pixels = positions[:, :2] * [1, -1] / half_height * height / 2
                errors = np.abs(pixels + [width / 2, height / 2] - np.argwhere(shown)[:, ::-1] - .5)
                self.assertLess(errors.max(), 1 / 16)
                self.assertLess(np.median(errors), 1e-9)
                normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
                normals *= np.sign(np.linalg.det(matrix)) / np.linalg.norm(normals, axis=1)[:, None]
                np.testing.assert_allclose(maps["normals"][shown], normals, atol=1e-6)
                y, x = np.argwhere(shown)[len(positions) // 2].tolist()
                for hit in glpick.pick(x, y, mode="face"):
                    np.testing.assert_allclose(np.dot(hit["weights"], world[face]),
                                               maps["positions"][y, x], atol=1e-9)
        return glpick, maps

    def test_weights_blend_a_faces_corners_into_the_point_at_the_pixels_centre(self):
        parallel = {key: value for key, value in WIDE.items() if key != "fov"}
        for faces in (TRIANGLES, MIXED, [MIXED[0]]):
            for camera in ({**WIDE, "size": [1100, 600]}, {**parallel, "ortho": 14}):
                with self.subTest(faces=faces, camera=camera):
                    self.check_faces(faces, camera)

    def test_each_map_is_the_same_alone_and_has_its_type(self):
        glpick, maps = self.check_faces(MIXED, {**WIDE, "size": [200, 200]})
        types = (np.int32, np.float32, np.float32, np.int32, np.float64, np.float32)
        for name, wanted in zip(NAMES, types):
            alone = self.render(glpick, [name])[name]
            self.assertEqual(alone.dtype, wanted)
            np.testing.assert_array_equal(alone, maps[name], strict=True)

    def assert_blank(self, maps, where):
        for name in ("weights", "positions", "normals"):
            np.testing.assert_array_equal(np.isnan(maps[name]), np.dstack([where] * 3))
        np.testing.assert_array_equal(maps["weight_corners"] == -1, np.dstack([where] * 3))

    def test_the_background_and_unpickable_objects_are_blank(self):
        maps = self.render(self.batch(
            FLAT, rectangle(10, 10, 60, 60), rectangle(40, 40, 90, 90, 5, pickable=False),
            draw("points", [(20.5, 20.5)], 5, pickable=False)))
        blank = np.ones((100, 100), bool)
        blank[10:60, 10:60] = False
        blank[40:, 40:] = True
        self.assert_blank(maps, blank)
        self.assertEqual(maps["depth"][50, 50], 5)

    def test_points_and_lines_have_a_position_and_zeros(self):
        maps = self.render(self.batch(
            FLAT, rectangle(0, 0, 100, 100, 50), draw("points", [(70.25, 50.5)], 7, point_size=5),
            {"mode": "lines", "positions": [at(20.5, 0, 10), at(20.5, 100, 30)], "line_width": 3}))
        for x, y, position in ((71, 51, at(70.25, 50.5, 7)), (21, 24, at(20.5, 24.5, 14.9))):
            np.testing.assert_allclose(maps["positions"][y, x], position)
            for name in ("weights", "weight_corners", "normals"):
                self.assertEqual(maps[name][y, x].tolist(), [0, 0, 0])

    def test_a_solid_cloud_blanks_the_faces_behind_it_and_leaves_the_rest(self):
        steps = np.linspace(-2, 2, 11)
        cloud = {"mode": "points", "positions": [[x, y, -5] for x in steps for y in steps]}
        glpick = self.batch(WIDE, sheet(-8), cloud)
        loose, solid = self.render(glpick), self.render(glpick, solid_points=True)
        hidden = solid["ids"][..., 0] < 0
        self.assertGreater(hidden.sum(), 1000)
        self.assertFalse(hidden[:20].any())
        self.assert_blank(solid, hidden)
        for name in NAMES:
            np.testing.assert_allclose(solid[name][~hidden], loose[name][~hidden], atol=1e-12)


if __name__ == "__main__":
    unittest.main()
