"""Each convention of camera, against its own formulas."""

import pickle
import unittest

import numpy as np

from glpick import Camera
from support import (HALVES, K, POSE, SIZE, SQUARE, Case, opencv_pose, project, scene_of, torus,
                     translation)

POINTS = np.random.default_rng(3).uniform(-1, 1, (50, 3))
FLIP = np.diag([1, -1, -1, 1])
# gluPerspective(60, 4 / 3, 1, 9)
PERSPECTIVE = np.array([[0.75 * 3 ** 0.5, 0, 0, 0], [0, 3 ** 0.5, 0, 0], [0, 0, -1.25, -2.25],
                        [0, 0, -1, 0]])
# The same lens, with the first pixel's centre at (0.5, 0.5).
PERSPECTIVE_K = np.array([[240 * 3 ** 0.5, 0, 320], [0, 240 * 3 ** 0.5, 240], [0, 0, 1]])

CAMERAS = """# Camera list with one line of data per camera:
1 PINHOLE 640 480 500 520 310.25 245.5
2 SIMPLE_RADIAL 320 200 400 160 100 0
3 OPENCV_FISHEYE 640 480 500 500 320 240 0 0 0 0
"""
# A quarter turn about z, and none.
IMAGES = """# Image list with two lines of data per image:
7 0.7071067811865476 0 0 0.7071067811865476 0.1 0.2 4 1 left/IMG 01.jpg

2 1 0 0 0 0 0 5 2 002
10.5 20.5 -1 30.5 40.5 17
"""
TURNED = np.array([[0, -1, 0, 0.1], [1, 0, 0, 0.2], [0, 0, 1, 4], [0, 0, 0, 1]])


class Conventions(Case):
    def check(self, camera, expected):
        """Points project as expected, unproject again, and are hit by picks there."""
        self.close(camera.project(POINTS), expected)
        self.close(camera.unproject(expected[:, :2], expected[:, 2]), POINTS)
        hits = scene_of(POINTS).pick_many(camera, expected[:, :2], radius=0)
        inside = ((expected[:, :2] > 1) & (expected[:, :2] < np.subtract(camera.size, 1))).all(1)
        self.assertGreater(inside.sum(), 20)
        self.close(hits.distance[inside], 0, 1e-6)

    def test_opencv(self):
        for pose in POSE, POSE[:3], POSE.tolist():
            self.check(Camera.from_opencv(K, pose, SIZE, distortion=np.zeros(5)), project(POINTS))

    def test_opengl_and_look_at(self):
        expected = project(POINTS, intrinsics=PERSPECTIVE_K)
        self.check(Camera.from_opengl(FLIP @ POSE, PERSPECTIVE, SIZE), expected)
        self.check(Camera.look_at((2.1, -2.3, 1.9), (0, 0, 0), (0, 0, 1), 60, SIZE), expected)

    def test_a_camera_to_world_pose_in_either_axes(self):
        inverse = np.linalg.inv(POSE)
        self.check(Camera.from_pose(inverse, SIZE, axes="opencv", K=K), project(POINTS))
        self.check(Camera.from_pose(inverse @ FLIP, SIZE, axes="opengl", fov=60),
                   project(POINTS, intrinsics=PERSPECTIVE_K))

    def test_scaling_maps_pixel_edges_to_pixel_edges(self):
        for size in (320, 240), (100, 333):
            factors = np.append(np.divide(size, SIZE), 1)
            half = np.array([0.5, 0.5, 0])
            self.check(Camera.from_opencv(K, POSE, SIZE).scaled(7).scaled(size),
                       (project(POINTS) + half) * factors - half)
            self.check(Camera.from_opengl(FLIP @ POSE, PERSPECTIVE, SIZE).scaled(size),
                       project(POINTS, intrinsics=PERSPECTIVE_K) * factors)
        self.assertEqual(Camera(size=(641, 480)).scaled(0.25).scaled(2).size, (320, 240))

    def test_a_view_from_above_needs_no_up(self):
        camera = Camera.look_at((0, 10, 0), (0, 0, 0))
        self.close(camera.project((0, 0, 0)), (320, 240, 10))

    def test_files_and_pickles_keep_a_camera(self):
        camera = Camera.from_opencv(K, POSE, SIZE)
        camera.save(self.folder / "camera.json")
        self.check(Camera.load(self.folder / "camera.json"), project(POINTS))
        self.check(pickle.loads(pickle.dumps(camera)), project(POINTS))

    def test_what_has_no_place_projects_to_nan(self):
        camera = Camera.look_at((0, 0, 5), (0, 0, 0))
        self.assertTrue(np.isnan(camera.project([(np.nan, 0, 0), (0, 0, 9)])[:, :2]).all())
        self.assertTrue(np.isnan(camera.unproject((1, 1), np.inf)).all())

    def test_bad_cameras_are_refused_by_name(self):
        skewed = K + [[0, 1, 0], [0, 0, 0], [0, 0, 0]]
        self.raises(ValueError, "lens distortion", Camera.from_opencv, K, POSE, SIZE,
                    distortion=[0.1, 0, 0, 0])
        self.raises(ValueError, "skew", Camera.from_opencv, skewed, POSE, SIZE)
        self.raises(ValueError, "transpose", Camera.from_opencv, K.T, POSE, SIZE)
        self.raises(ValueError, "transpose", Camera.from_opencv, K, POSE.T, SIZE)
        self.raises(ValueError, "size", Camera.from_opencv, K, POSE, (0, 480))
        self.raises(ValueError, "no inverse", Camera.from_pose, np.diag([1, 1, 0, 1]), SIZE,
                    axes="opencv", K=K)
        self.raises(ValueError, "eye", Camera.look_at, (1, 1, 1), (1, 1, 1))
        self.raises(ValueError, r"scene\.fit", Camera().project, POINTS)

    def test_a_doubtful_camera_warns_and_explicit_planes_hold(self):
        scene = scene_of(*torus())
        with self.assertWarnsRegex(UserWarning, "transposed"):
            scene.pick(Camera.from_opengl(FLIP @ POSE, PERSPECTIVE.T, SIZE), 1, 1)
        with self.assertWarnsRegex(UserWarning, "axes"):
            scene.pick(Camera.from_opencv(K, FLIP @ POSE, SIZE), 1, 1)
        with self.assertWarnsRegex(UserWarning, r"\(width, height\)"):
            Camera.from_opencv(K, POSE, SIZE[::-1])
        pose = opencv_pose((0, -5, 0))
        depths = [scene.pick(Camera.from_opencv(K, pose, SIZE, near=near), 310, 245).depth
                  for near in (None, 5)]
        self.close(depths, (3.6, 5.6), 0.02)

    def test_a_posed_camera_inside_a_vast_scene_sees_what_is_near(self):
        scene = scene_of(SQUARE - 50, HALVES, instances=[translation(z=z) for z in (51, 56, 3050)])
        scene.add([(0, 0, -3000)])
        camera = Camera.from_opencv(K, np.eye(4), SIZE)
        self.close(scene.pick_many(camera, (300, 200)).depth, 1)
        self.close(scene.render(camera, "depth").depth[200, 300], 1, 1e-6)

    def test_a_camera_gives_opengls_matrices(self):
        camera = Camera.look_at((2.1, -2.3, 1.9), (0, 0, 0), (0, 0, 1), 60, SIZE, near=1, far=9)
        self.close(scene_of(POINTS).opengl_matrices(camera), [FLIP @ POSE, PERSPECTIVE])

    def test_fitting_keeps_a_given_view_and_scales_it(self):
        camera = scene_of(*torus()).fit(Camera.from_opencv(K, POSE, SIZE).scaled(3),
                                        size=(320, 240))
        self.close(camera.project(POINTS)[:, :2], (project(POINTS)[:, :2] + 0.5) / 2 - 0.5)


class Colmap(Case):
    def read(self, cameras=CAMERAS, images=IMAGES, encoding="utf-8"):
        self.write("cameras.txt", cameras.encode(encoding))
        self.write("images.txt", images.encode(encoding))
        return Camera.from_colmap(self.folder)

    def test_pixel_centres_are_at_halves(self):
        cameras = self.read()
        self.assertEqual({name: camera.size for name, camera in cameras.items()},
                         {"left/IMG 01.jpg": (640, 480), "002": (320, 200)})
        camera = cameras["left/IMG 01.jpg"]
        self.close(camera.project(POINTS), project(POINTS, TURNED))
        self.close(camera.scaled(0.5).project(POINTS), project(POINTS, TURNED) * (0.5, 0.5, 1))
        self.close(cameras["002"].project((1, 0.5, 0)), (240, 140, 5))
        position = scene_of(*torus()).render(camera).position
        row, column = np.argwhere(~np.isnan(position[..., 0]))[1000]
        self.close(project(position[row, column], TURNED)[:2], (column + 0.5, row + 0.5), 1e-6)

    def test_files_as_people_save_them_give_the_same_cameras(self):
        clean = repr(self.read())
        without_points = "".join(IMAGES.splitlines(True)[1::2])
        for images in (IMAGES.replace("\n", "\r\n"), IMAGES.replace("\n", "\r"), IMAGES.rstrip(),
                       IMAGES.replace("\n", " \n\n"), without_points):
            self.assertEqual(repr(self.read(CAMERAS.replace(" ", "\t"), images, "utf-8-sig")),
                             clean)

    def test_faults_name_the_line(self):
        for pattern, cameras, images in [
                ("cameras.txt: line 3: .*SIMPLE_RADIAL.*distortion",
                 CAMERAS.replace("100 0", "100 0.02"), IMAGES),
                ("line 4: .*FISHEYE.*distortion", CAMERAS, IMAGES.replace("5 2 002", "5 3 002")),
                ("images.txt: line 4: .*no camera '9'", CAMERAS, IMAGES.replace("5 2 0", "5 9 0")),
                ("line 2: .*0,1", CAMERAS, IMAGES.replace("0.1", "0,1")),
                ("line 2: expected IMAGE_ID", CAMERAS, IMAGES[:90]),
                ("line 4: .*rotation", CAMERAS, IMAGES.replace("2 1 0", "2 0 0"))]:
            self.raises(ValueError, pattern, self.read, cameras, images)
        self.raises(ValueError, "UTF-16", self.read, encoding="utf-16")

    def test_a_binary_model_is_told_from_a_missing_one(self):
        self.raises(FileNotFoundError, "cameras.txt", Camera.from_colmap, self.folder)
        self.write("cameras.bin", b"")
        self.raises(ValueError, "model_converter", Camera.from_colmap, self.folder)


if __name__ == "__main__":
    unittest.main()
