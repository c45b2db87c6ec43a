"""Fitted cameras, camera files, matrices and OpenCV's convention."""

import itertools
import unittest

import numpy as np

from harness import ASSETS, WIDE, Batch, Case, cube, flags, moved, sheet

IDENTITY = moved()


def column_major(rows):
    return np.array(rows, float).T.ravel().tolist()


class Fitting(Case):
    def test_the_defaults_are_printed_and_give_the_same_pick_from_a_file(self):
        torus = ASSETS / "torus.ply"
        camera = self.answer("info", torus)["camera"]
        self.assertEqual([camera[key] for key in ("version", "size", "up", "fov")],
                         [1, [1280, 720], [0, 1, 0], 45])
        self.write("camera.json", camera)
        pick = ["pick", torus, "--at", "820,360", "--engine", "ray"]
        hit = self.answer(*pick)
        self.assertTrue(hit["hit"])
        self.assertEqual(self.answer(*pick, "--camera", "camera.json"), hit)

    def test_whatever_is_given_the_rest_shows_the_whole_scene(self):
        partials = [{}, {"size": [50, 900]}, {"fov": 5}, {"fov": 170}, {"up": [0, 0, 1]},
                    {"up": [1, 1, 1]}, {"intrinsics": [300, 900, 639.5, 359.5]}]
        for scale, partial in itertools.product((1e-6, 1, 1e6), partials):
            scene = self.scene(cube(transform=moved(3e3 * scale, scale=(scale, 3 * scale, scale))))
            answer = self.answer("select", scene, *flags(partial), "--box", "0,0,9999,9999",
                                 "--mode", "point", "--through")
            with self.subTest(scale=scale, **partial):
                self.assertEqual(answer["selection"][0]["elements"], list(range(8)))

    def test_a_flat_model_is_never_seen_edge_on(self):
        square = np.array([[0, -1, -1], [0, 1, -1], [0, 1, 1], [0, -1, 1]])
        for axis, up in itertools.product(range(3), ("1,0,0", "0,1,0", "0,-1,0", "0,0,1")):
            scene = self.scene({"mode": "quads", "positions": np.roll(square, axis, 1).tolist()})
            with self.subTest(axis=axis, up=up):
                hit = self.answer("pick", scene, "--up", up, "--at", "740,460", "--engine", "ray")
                self.assert_hit(hit, {"kind": "quad"})

    def test_a_lone_point_and_an_empty_scene_get_a_camera(self):
        for position in ([0, 0, 0], [1e7, -3, 0.1]):
            scene = self.scene({"mode": "points", "positions": [position]})
            hit = self.answer("pick", scene, "--at", "640,360", "--engine", "ray")
            self.assert_hit(hit, {"position": position})
        self.assertEqual(self.answer("pick", self.scene(), "--at", "1,1"), {"hit": False})

    def test_an_eye_inside_the_scene_sees_its_walls(self):
        glpick = self.batch({"eye": [0, 0, -5]}, cube())
        glpick.expect(640, 360, {"primitive": 1, "depth": 1})
        glpick.expect(640, 360, {"primitive": 1, "depth": 1}, ortho=1)

    def test_a_view_along_y_with_no_up_keeps_x_to_the_right(self):
        glpick = Batch(self, [ASSETS / "cube.obj", "--size", "100x100", "--ortho", "4"])
        glpick.expect(62, 32, {"position": [0.5, 1, -0.7]}, eye=[0, 10, 0])
        glpick.expect(62, 32, {"position": [0.5, -1, 0.7]}, eye=[0, -10, 0], target=[0, 0, 0])
        self.assertEqual(glpick.do("info", eye=[1e-6, 10, 0])["camera"]["up"], [0, 1, 0])

    def test_the_fit_is_to_the_scene_as_it_was_loaded(self):
        glpick = self.batch({}, cube())
        before = glpick.do("info")["camera"]
        glpick.do("move", vertices=[0], positions=[[100, 100, 100]])
        self.assertEqual(glpick.do("info", fov=45)["camera"], before)

    def test_options_override_a_camera_file_in_either_order(self):
        self.write("camera.json", {"ortho": 3, "size": [10, 20]})
        for words in (["--fov", "30", "--camera", "camera.json"],
                      ["--camera", "camera.json", "--fov", "30"]):
            camera = self.answer("info", ASSETS / "cube.obj", *words)["camera"]
            self.assertEqual((camera["size"], camera["fov"]), ([10, 20], 30))
            self.assertNotIn("ortho", camera)

    def test_a_bad_camera_file_is_named_with_its_fault(self):
        for content, mention in (({"version": 2}, "newer"), ({"eyes": [0, 0, 1]}, "eyes"),
                                 ({"eye": [1, 2]}, "eye"), ({"fov": 9, "ortho": 1}, "together"),
                                 ("{", "line 1")):
            self.write("camera.json", content)
            self.refused(1, ["info", ASSETS / "cube.obj", "--camera", "camera.json"],
                         "camera.json", mention)


class Resizing(Case):
    LENSES = ({"fov": 50}, {"ortho": 5}, {"intrinsics": [70, 90, 25.25, 17]},
              {"projection": column_major([[2, 0, 0.1, 0], [0, 2.5, -0.2, 0], [0, 0, -1, -0.2],
                                           [0, 0, -1, 0]])})

    def test_pixel_edges_go_to_pixel_edges_with_any_lens_and_aspect(self):
        glpick = self.batch({}, sheet(-6, 50))
        for lens in self.LENSES:
            maps = []
            for keys in ({}, {"resize": [30, 10]}, {"resize": [180, 40]}):
                glpick.do("render", positions="p.npy", eye=[0, 0, 0], target=[0, 0, -1],
                          size=[60, 40], **lens, **keys)
                maps.append(np.load(self.folder / "p.npy"))
            # The sheet faces the camera, so a block's mean is what its middle shows.
            whole, smaller, wider = maps
            with self.subTest(**lens):
                self.assertFalse(np.isnan(whole).any())
                np.testing.assert_allclose(whole.reshape(10, 4, 30, 2, 3).mean((1, 3)), smaller,
                                           atol=1e-9)
                np.testing.assert_allclose(wider.reshape(40, 60, 3, 3).mean(2), whole, atol=1e-9)

    def test_the_printed_camera_gives_the_same_pick(self):
        keys = flags({**WIDE, "resize": [20, 50]})
        scene = self.scene(sheet(-10))
        self.write("camera.json", self.answer("info", scene, *keys)["camera"])
        for words in (keys, ["--camera", "camera.json"]):
            self.assert_hit(self.answer("pick", scene, *words, "--at", "14,9", "--engine", "ray"),
                            {"position": [4.5, 6.2, -10]})

    def test_it_outlasts_camera_files_and_ends_with_a_new_size(self):
        glpick = self.batch({"resize": [8, 6]}, cube())
        for keys, shape in (({}, (6, 8)), ({"camera": {"size": [40, 40]}}, (6, 8)),
                            ({"size": [5, 4]}, (4, 5)), ({"camera": {"size": [3, 2]}}, (2, 3))):
            glpick.do("render", depth="depth.npy", **keys)
            self.assertEqual(np.load(self.folder / "depth.npy").shape, shape)

    def test_a_size_that_overrides_a_calibrated_camera_is_warned_of(self):
        for lens in self.LENSES:
            self.write("camera.json", {"size": [60, 40], **lens})
            calibrated = "intrinsics" in lens or "projection" in lens
            for keys, warns in (({"size": [30, 30]}, calibrated), ({"size": [60, 40]}, False),
                                ({"resize": [30, 30]}, False), ({"size": [9, 9], "fov": 9}, False)):
                result = self.run_glpick("info", ASSETS / "cube.obj", "--camera", "camera.json",
                                         *flags(keys))
                with self.subTest(**lens, keys=keys):
                    self.assertEqual("resize" in result.stderr, warns)


class Batches(Case):
    def test_a_camera_file_keeps_nothing_of_the_one_before(self):
        scene = self.scene(cube())
        self.write("first.json", {"size": [9, 9], "eye": [0, 0, 90], "up": [1, 0, 0], "ortho": 3,
                                  "near": 80, "far": 100, "reversed_z": True, "resize": [4, 4]})
        self.write("second.json", {"eye": [0, 0, 1]})
        alone = self.answer("info", scene, "--camera", "second.json")
        for words in ([], ["--camera", "first.json"]):
            glpick = Batch(self, [scene, *words])
            if not words:
                glpick.do("info", camera="first.json")
            self.assertEqual(glpick.do("info", camera="second.json"), alone)

    def test_keys_given_outside_files_fill_in_what_a_file_lacks(self):
        glpick = self.batch({"size": [64, 48]}, cube())
        glpick.do("info", fov=20)
        for content, wanted in (({"size": [9, 9], "fov": 70}, ([9, 9], 70)),
                                ({"eye": [0, 0, 1]}, ([64, 48], 20))):
            camera = glpick.do("info", camera=content)["camera"]
            self.assertEqual((camera["size"], camera["fov"]), wanted)


class Matrices(Case):
    def test_opengl_matrices_in_each_depth_convention(self):
        glpick = self.batch({"size": [100, 100], "view": moved(z=-1)}, sheet(-49, 100), sheet(-1))
        for depth_row, reverse, window_depth in (([-101 / 99, -200 / 99], False, 50 / 99),
                                                 ([-1, -2], False, 0.5),
                                                 ([1 / 99, 100 / 99], True, 49 / 99),
                                                 ([0, 1], True, 0.5)):
            projection = column_major([[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, *depth_row],
                                       [0, 0, -1, 0]])
            glpick.expect(50, 50, {"position": [0.02, -0.02, -1], "window_depth": window_depth},
                          projection=projection, reversed_z=reverse, zero_to_one=reverse)

    def test_a_pinhole_camera_projects_as_opencv_does(self):
        rotation, _ = np.linalg.qr(np.random.default_rng(3).normal(size=(3, 3)))
        rotation *= np.linalg.det(rotation)
        pose = np.block([[rotation, np.array([[0.3], [-0.2], [4]])], [0, 0, 0, 1]])
        fx, fy, cx, cy = 500, 450, 300.25, 260.75
        pixels = [(10, 20, 3), (600, 50, 4), (333, 444, 5)]
        seen = [[(u - cx) * z / fx, (v - cy) * z / fy, z, 1] for u, v, z in pixels]
        world = [np.linalg.solve(pose, point)[:3].tolist() for point in seen]
        glpick = self.batch({"size": [640, 480], "intrinsics": [fx, fy, cx, cy],
                             "world_to_camera": column_major(pose)},
                            {"mode": "points", "positions": world})
        for number, (u, v, z) in enumerate(pixels):
            glpick.expect(u, v, {"vertices": [number], "distance": 0, "depth": z})

    def test_nested_rows_mean_what_numpy_means(self):
        pose = np.array([[0, -1, 0, 0.5], [0.6, 0, -0.8, 1], [0.8, 0, 0.6, 6], [0, 0, 0, 1]])
        k = np.array([[100, 0, 30], [0, 120, 45], [0, 0, 1]])
        point = np.linalg.solve(pose, [*np.linalg.solve(k, [70, 20, 1]) * 5, 1])[:3].tolist()
        glpick = self.batch({"size": [100, 100]}, {"mode": "points", "positions": [point]})
        wanted = {"position": point, "distance": 0, "depth": 5}
        for rows in (pose, pose[:3], pose + 1e-17):
            glpick.expect(70, 20, wanted, intrinsics=k.tolist(), world_to_camera=rows.tolist())
        view = np.diag([1, -1, -1, 1]) @ pose
        projection = [[2, 0, 0.39, 0], [0, 2.4, -0.09, 0], [0, 0, -1, -1], [0, 0, -1, 0]]
        glpick.expect(70, 20, wanted, camera={"view": view[:3].tolist(), "projection": projection})

    def test_a_wrong_nested_matrix_is_named_with_its_fault(self):
        glpick = self.batch({}, cube())
        for key, rows, mention in (
                ("view", np.reshape(moved(1, 2, 3), (4, 4)), "last column"),
                ("view", np.diag([1, 1, 1, 2]), "last row"), ("view", np.eye(3), "row 0"),
                ("world_to_camera", np.eye(2, 4), "3 or 4 rows"),
                ("projection", np.eye(3, 4), "4 rows"), ("intrinsics", np.eye(4), "3 rows"),
                ("intrinsics", [[9, 0, 0], [0, 9, 0], [4, 4, 1]], "transposed"),
                ("intrinsics", [[9, 0.1, 4], [0, 9, 4], [0, 0, 1]], "skew"),
                ("intrinsics", [[9, 0, 4], [0, 9, 4], [0, 0, 2]], "last row")):
            with self.subTest(key=key, mention=mention):
                error = glpick.ask("info", **{key: np.array(rows).tolist()})["error"]
                self.assertRegex(error, f"{key}: .*{mention}")
                self.assertNotIn("column-major", error)

    def test_the_fitted_near_plane_keeps_the_floor_at_the_feet(self):
        floor = [[-5e4, 0, -5e4], [-5e4, 0, 5e4], [5e4, 0, 5e4], [5e4, 0, -5e4]]
        glpick = self.batch({"size": [100, 100], "fov": 90, "eye": [0, 1.7, 0],
                             "target": [0, 1.7, -1000]}, {"mode": "quads", "positions": floor})
        glpick.expect(50, 92, {"kind": "quad", "depth": 1.7 * 50 / 42.5})

    def test_a_later_pose_or_lens_replaces_an_earlier_one(self):
        glpick = Batch(self, [ASSETS / "cube.obj", *flags(WIDE)])

        def keys_after(**keys):
            return set(glpick.do("info", **keys)["camera"]) - {"version", "size"}
        self.assertEqual(keys_after(view=moved(z=-5)), {"view", "fov", "near", "far"})
        self.assertEqual(keys_after(projection=IDENTITY), {"view", "projection"})
        self.assertIn("near and far", glpick.ask("info", near=1)["error"])
        self.assertEqual(keys_after(ortho=2, eye=[0, 0, 5]),
                         {"eye", "target", "up", "ortho", "near", "far"})

    def test_an_impossible_camera_is_wrong_usage(self):
        row_major = [1, 0, 0, 5, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1]
        for keys, mention in (({"eye": [1, 1, 1], "target": [1, 1, 1]}, "target"),
                              ({"eye": [0, 5, 0], "target": [0, 0, 0], "up": [0, 1, 0]}, "up"),
                              ({"fov": 180}, "field of view"), ({"ortho": 0}, "height"),
                              ({"near": 5, "far": 1}, "far"), ({"near": 0}, "near"),
                              ({"projection": [0] * 16}, "projection"),
                              ({"view": moved(scale=(1, 0, 1))}, "view"),
                              ({"world_to_camera": row_major}, "column-major"),
                              ({"view": IDENTITY, "eye": [0, 0, 1]}, "together"),
                              ({"fov": 40, "ortho": 2}, "together")):
            with self.subTest(**keys):
                self.refused(2, ["info", ASSETS / "cube.obj", *flags(keys)], mention)


if __name__ == "__main__":
    unittest.main()
