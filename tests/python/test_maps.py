"""Maps and pictures."""

import unittest

import numpy as np

import glpick
from support import (FLAT, HALVES, K, POSE, SIZE, SQUARE, Case, first_hits, pixel_rays, scene_of,
                     torus, translation)


class Maps(Case):
    def test_each_pixel_has_what_its_ray_meets(self):
        vertices, faces = torus()
        maps = scene_of(vertices, faces).render(glpick.Camera.from_opencv(K, POSE, SIZE))
        rows, columns = np.random.default_rng(2).integers(0, SIZE[::-1], (3000, 2)).T
        eye, directions = pixel_rays(np.c_[columns, rows])
        expected, depths, weights = first_hits(vertices, faces, eye, directions)
        # The rasteriser may differ within a sixteenth of a pixel of an edge.
        same = maps.primitive[rows, columns] == expected
        self.assertLess((~same).sum(), 10)
        on, off = same & (expected >= 0), same & (expected < 0)
        self.assertGreater(on.sum(), 500)
        a, b, c = np.moveaxis(vertices[faces[expected[on]]], 1, 0)
        normals = np.cross(b - a, c - a)
        pixels = rows[on], columns[on]
        self.close(maps.depth[pixels], depths[on], 1e-5)
        self.close(maps.weights[pixels], weights[on], 1e-5)
        self.close(maps.position[pixels], eye + directions[on] * depths[on, None], 1e-9)
        self.close(maps.normal[pixels], normals / np.linalg.norm(normals, axis=1)[:, None], 1e-6)
        pixels = rows[off], columns[off]
        self.assertTrue((maps.object[pixels] == -1).all() and np.isinf(maps.depth[pixels]).all())
        self.assertTrue(np.isnan(maps.position[pixels]).all())

    def test_objects_and_instances_and_edits_between_renders(self):
        scene = scene_of(SQUARE / 4, HALVES)
        second = scene.add(SQUARE / 4, HALVES, instances=[translation(30), translation(60)])
        maps = scene.render(FLAT)
        second.hide()
        self.same(maps.object[95, [15, 45, 75, 95]], [0, 1, 1, -1])
        self.same(maps.instance[95, [15, 45, 75, 95]], [0, 0, 1, -1])
        self.same(scene.render(FLAT).object[95, [15, 45]], [0, -1])

    def test_only_the_named_maps_are_made(self):
        scene = scene_of(SQUARE, HALVES)
        self.assertEqual(list(vars(scene.render(FLAT, "depth"))), ["depth"])
        maps = scene.render(FLAT, ["normal", "picture"])
        self.assertEqual((maps.normal.shape, maps.picture.shape), ((100, 100, 3), (100, 100, 4)))
        self.raises(AttributeError, "not asked for", getattr, maps, "primitive")
        self.raises(AttributeError, "not asked for", getattr, scene.render(FLAT), "picture")
        self.raises(ValueError, "past the limit", scene.render, FLAT.scaled((20000, 20000)))

    def test_the_picture_has_the_colours_and_the_selection(self):
        scene = scene_of(SQUARE, HALVES, colors=[[0, 1.0, 0]] * 4)
        self.assertEqual(scene.picture(FLAT)[80, 80, :3].argmax(), 1)
        scene.objects[0].face_colors = [[255, 0, 0], [0, 0, 255]]
        plain = scene.picture(FLAT)
        self.assertEqual([plain[80, 80, :3].argmax(), plain[20, 20, :3].argmax()], [0, 2])
        changed = (scene.picture(FLAT, scene.select(mode="face", elements=[1])) != plain).any(2)
        self.assertEqual([changed[80, 80], changed[20, 20]], [False, True])

    def test_an_empty_scene_is_all_background(self):
        maps = glpick.Scene().render(FLAT, ["primitive", "picture"])
        self.assertEqual(set(maps.primitive.ravel()), {-1})


if __name__ == "__main__":
    unittest.main()
