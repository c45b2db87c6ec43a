"""Single picks, and arrays of pixels and rays."""

import dataclasses
import pickle
import sys
import threading
import unittest

import numpy as np

import glpick
from harness import ASSETS
from support import (CUBE, CUBE_FACES, FLAT, HALVES, K, POSE, SIZE, SQUARE, Case, first_hits,
                     pixel_rays, project, scene_of, torus, translation)

CAMERA = glpick.Camera.from_opencv(K, POSE, SIZE)


def keypoints(count):
    return np.random.default_rng(5).uniform(0, np.subtract(SIZE, 1), (count, 2))


class OnePick(Case):
    def test_modes_radii_and_misses(self):
        scene = scene_of(SQUARE, HALVES)
        for engine in "ray", "color":
            def pick(*arguments, **options):
                hit = scene.pick(FLAT, *arguments, engine=engine, **options)
                return hit and (hit.kind, sorted(hit.vertices))

            self.assertEqual(pick(86, 12, mode="point"), ("point", [2]))
            self.assertEqual(pick(86, 12, mode="vertex", radius=2), None)
            self.assertEqual(pick(50, 87, mode="line"), ("line", [0, 1]))
            self.assertEqual(pick(52, 52, mode="edge", crease=10), None)
            self.assertEqual(pick(70, 70, mode=["point", "face"]), ("triangle", [0, 1, 2]))
            self.assertEqual([pick(95, 50), pick(-5, 50)], [None, None])
            self.assertEqual(pick(93, 50, mode="face", face_radius=5), ("triangle", [0, 1, 2]))

    def test_a_pixel_is_sampled_at_its_centre_unless_told(self):
        scene = scene_of(SQUARE, HALVES)
        self.close(scene.pick(FLAT, np.float32(70.25), np.int64(80)).position, (70.5, 19.5, 0))
        self.close(scene.pick(FLAT, 70.25, 80, subpixel=True).position, (70.25, 20, 0))
        ring = scene_of(*torus())
        self.close(project(ring.pick(CAMERA, 300.4, 329.6).position)[:2], (300, 330), 1e-6)

    def test_snaps(self):
        scene = scene_of(SQUARE, [[0, 1, 2, 3]])
        for snap, x, y, position in [("midpoint", 47, 88, (50, 10, 0)),
                                     ("all", 52, 52, (50, 50, 0)),
                                     (["vertex", "edge"], 30, 12, (30.5, 90, 0))]:
            self.close(scene.pick(FLAT, x, y, snap=snap).position, position)
        self.assertEqual(scene.pick(FLAT, 52, 52, snap="all").snap, "center")

    def test_all_hits_come_front_to_back(self):
        scene = scene_of(SQUARE, HALVES, instances=[translation(z=z) for z in (1, 3, 2)])
        self.assertEqual([hit.instance for hit in scene.pick_all(FLAT, 80, 80)], [1, 2, 0])
        self.assertEqual(scene.pick_all(FLAT, 1, 1), [])

    def test_a_hit_has_the_command_lines_keys_and_values(self):
        for name, mode in ("flange.obj", "face"), ("torus.ply", "line"):
            scene = glpick.load(ASSETS / name)
            camera = scene.fit(size=(200, 200))
            x, y = np.argwhere(scene.render(camera).primitive.T >= 0)[500].tolist()
            printed = self.answer("pick", ASSETS / name, "--size", "200x200", "--at", f"{x},{y}",
                                  "--mode", mode, "--engine", "ray")
            hit = dataclasses.asdict(scene.pick(camera, x, y, mode))
            self.assertEqual({key: np.asarray(value).tolist() for key, value in hit.items()
                              if value is not None}, printed)

    def test_bad_options_have_the_librarys_messages(self):
        pick = scene_of(SQUARE, HALVES).pick
        self.raises(ValueError, 'mode: unknown value "vert"', pick, FLAT, 1, 1, "vert")
        self.raises(ValueError, "x: nan is not a finite", pick, FLAT, float("nan"), 1)
        self.raises(ValueError, "radius: must be 0 or more", pick, FLAT, 1, 1, radius=-1)
        self.raises(ValueError, "needs the ray", pick, FLAT, 1, 1, engine="color", subpixel=True)
        self.raises(TypeError, "expected a glpick.Camera", pick, {}, 1, 1)
        self.raises(TypeError, "mode: cannot take", pick, FLAT, 1, 1, object())


class ManyPicks(Case):
    def test_keypoints_land_where_geometry_says(self):
        vertices, faces = torus()
        uv = keypoints(3000)
        hits = scene_of(vertices, faces).pick_many(CAMERA, uv)
        expected, depths, weights = first_hits(vertices, faces, *pixel_rays(uv))
        found = expected >= 0
        self.assertTrue(500 < found.sum() < 2500)
        self.same(hits.primitive, expected)
        self.same(hits.hit, found)
        self.close(hits.depth, depths)
        self.close(hits.weights[found], weights[found])
        self.same(hits.vertices[found, :3], faces[expected[found]])
        self.assertTrue(np.isnan(hits.position[~found]).all() and (hits.object[~found] == -1).all())

    def test_100000_keypoints_project_back_within_a_millionth_of_a_pixel(self):
        vertices, faces = torus(300, 150)
        uv = keypoints(100000)
        for dtype, offset in (np.float32, 0), (np.float64, 0), (np.float64, 1e4):
            pose = POSE @ translation(-offset, -offset)
            scene = scene_of((vertices + (offset, offset, 0)).astype(dtype), faces)
            hits = scene.pick_many(glpick.Camera.from_opencv(K, pose, SIZE), uv)
            self.assertGreater(hits.hit.sum(), 20000)
            self.close(project(hits.position[hits.hit], pose)[:, :2], uv[hits.hit], 1e-6)

    def test_weights_give_the_position_on_quads_too(self):
        vertices, quads = torus(quads=True)
        hits = scene_of(vertices, quads).pick_many(CAMERA, keypoints(2000))
        corners = np.take_along_axis(quads[hits.primitive], hits.weight_corners, 1)[hits.hit]
        self.close((vertices[corners] * hits.weights[hits.hit, :, None]).sum(1),
                   hits.position[hits.hit])

    def test_the_results_have_the_shape_of_the_input(self):
        scene = scene_of(SQUARE, HALVES)
        grid = np.stack(np.meshgrid([5, 80], [30, 70, 85]), -1)
        self.same(scene.pick_many(FLAT, grid).primitive, [[-1, 0]] * 3)
        self.assertEqual(scene.pick_many(FLAT, (80, 70)).position.shape, (3,))
        self.assertEqual(scene.pick_many(FLAT, []).normal.shape, (0, 3))
        self.assertEqual(scene.cast_rays(np.empty((0, 3)), (0, 0, 1)).depth.shape, (0,))

    def test_vertices_are_picked_in_bulk(self):
        hits = scene_of(SQUARE, HALVES).pick_many(FLAT, [(87, 14), (50, 50)], "point")
        self.same(hits.vertices[:, 0], [2, -1])
        self.close(hits.distance[0], 5)

    def test_only_the_named_arrays_are_filled(self):
        hits = scene_of(SQUARE, HALVES).pick_many(FLAT, [(80, 70)], only=["corners"])
        self.same(pickle.loads(pickle.dumps(hits)).corners[0, :3], SQUARE[:3])
        self.raises(AttributeError, "'depth' was not asked for", getattr, hits, "depth")
        self.raises(AttributeError, "'primitive' was not asked for", getattr, hits, "hit")
        self.raises(ValueError, "unknown value 'z'", glpick.Scene().pick_many, FLAT, [], only="z")

    def test_rays_broadcast_and_end(self):
        vertices, faces = torus()
        eye, directions = pixel_rays(keypoints(1000))
        expected, along, _ = first_hits(vertices, faces, eye, directions)
        distances = along * np.linalg.norm(directions, axis=1)
        scene = scene_of(vertices, faces)
        for origins in eye, np.tile(eye, (1000, 1)):
            hits = scene.cast_rays(origins, directions)
            self.same(hits.primitive, expected)
            self.close([hits.depth, hits.distance], [distances] * 2)
        self.same(scene.cast_rays(eye, directions, max_distance=3.5).hit, distances < 3.5)
        self.same(scene.cast_rays(eye, directions, max_distance=np.inf).primitive, expected)
        cube = scene_of(CUBE, CUBE_FACES)
        self.same(cube.cast_rays([[[0, 0, 0]], [[0, 0, 5]]], [[1, 0, 0], [0, 0, -1]]).primitive,
                  [[5, 0], [-1, 1]])
        self.raises(ValueError, "ray 1: ", cube.cast_rays, (0, 0, 0), [(1, 0, 0), (0, 0, 0)])
        self.raises(ValueError, "pixel 1 is NaN", cube.pick_many, CAMERA, [(1, 1), (np.nan, 1)])

    def test_visible_vertices_and_points(self):
        vertices, faces = torus()
        scene = scene_of(vertices, faces)
        eye = pixel_rays(np.zeros((1, 2)))[0]
        seen = first_hits(vertices, faces, eye, (vertices - eye))[1] > 1 - 1e-9
        self.assertTrue(50 < seen.sum() < 200)
        for camera in CAMERA, CAMERA.scaled((8, 6)):
            self.same(scene.visible_vertices(camera), np.flatnonzero(seen))
        self.same(scene.are_visible(CAMERA, vertices), seen)
        scene.add(vertices)
        self.raises(ValueError, "2 objects: say which", scene.visible_vertices, CAMERA)
        self.same(scene.visible_vertices(CAMERA, object=0), np.flatnonzero(seen))

    def test_points_far_outside_the_scene_can_be_visible(self):
        camera = glpick.Camera.look_at((50, 50, 300), (50, 50, 0))
        points = [(50, 50, 299), (2000, 50, -9000), (50, 50, -9000), (50, 50, 301), [np.nan] * 3]
        self.same(scene_of(SQUARE, HALVES).are_visible(camera, points), [1, 1, 0, 0, 0])

    def test_python_runs_during_a_long_call(self):
        """No thread is switched out, so the other can run only if the call lets go of the GIL."""
        handle = scene_of(*torus())._handle
        self.addCleanup(sys.setswitchinterval, sys.getswitchinterval())
        sys.setswitchinterval(1000)
        arrays = {"xy": keypoints(200000), "depth": np.zeros(200000)}
        go, seen = threading.Event(), []
        other = threading.Thread(target=lambda: go.wait() and seen.append(True))
        other.start()
        go.set()
        for _ in range(100):
            if not seen:
                handle.call("pick_many", arrays, camera=CAMERA._keys)
        self.assertTrue(seen)
        other.join()


if __name__ == "__main__":
    unittest.main()
