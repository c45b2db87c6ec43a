"""Picks by both engines, on scenes whose answers were worked out on paper."""

import base64
import io
import itertools
import random
import struct
import unittest

import numpy as np
from PIL import Image

from harness import (ASSETS, FLAT, MESHES, WIDE, Batch, Case, at, cube, draw, flags, grid, moved,
                     rectangle, sheet)


class Numbering(Case):
    def test_rows_count_from_the_top_and_outside_is_a_miss(self):
        rows = [corner for y in range(100) for corner in ((0, y), (0, y + 1), (99, y + 1), (99, y))]
        glpick = self.batch(FLAT, draw("quads", rows))
        for y, row in ((0, 0), (10.7, 10), (99, 99)):
            glpick.expect(50, y, {"primitive": row})
        for x, y in ((50, -0.5), (50, 100), (-0.5, 50), (100, 50)):
            glpick.expect(x, y, None)

    def test_the_background_is_not_object_zero(self):
        glpick = self.batch(FLAT, rectangle(0, 0, 50, 100))
        glpick.expect(75, 50, None)
        glpick.expect(25, 50, {"object": 0})
        glpick.expect(52, 50, None)
        glpick.expect(52, 50, {"object": 0}, radius=5)

    def test_high_object_and_point_numbers_are_exact(self):
        squares = [rectangle(i % 20 * 2, i // 20 * 2, i % 20 * 2 + 2, i // 20 * 2 + 2)
                   for i in range(300)]
        cloud = draw("points", [(i % 100, 50 + i % 7) for i in range(69999)] + [(80.5, 90.5)])
        glpick = self.batch(FLAT, *squares, cloud)
        glpick.expect(39, 29, {"object": 299})
        glpick.expect(80, 90, {"object": 300, "kind": "point", "vertices": [69999]})

    def test_a_vertex_goes_through_its_instance_and_then_the_transform(self):
        glpick = self.batch(FLAT, rectangle(0, 0, 10, 10, transform=moved(5, -5),
                                            instances=[moved(0), moved(20), moved(40)]))
        glpick.expect(50, 10, {"instance": 2, "position": at(50.5, 10.5),
                               "local_position": at(5.5, 5.5)})
        glpick.expect(20, 10, None)

    def test_every_triangle_of_a_culled_strip_and_fan_answers(self):
        strip = [(10, 10), (10, 50), (40, 10), (40, 50), (70, 10), (70, 50)]
        glpick = self.batch(FLAT, draw("triangle_strip", strip, cull="back"),
                            draw("triangle_fan", [(10, 10), (10, 90), (90, 90), (90, 10)], 20,
                                 cull="back"))
        glpick.expect(30, 36, {"object": 0, "primitive": 1, "vertices": {1, 2, 3}})
        glpick.expect(60, 36, {"object": 0, "primitive": 3, "vertices": {3, 4, 5}})
        glpick.expect(75, 30, {"object": 1, "primitive": 1, "vertices": [0, 2, 3]})

    def test_counting_goes_on_across_a_restart(self):
        corners = [(10, 10), (10, 50), (30, 10), (60, 10), (60, 50), (90, 10), (90, 50)]
        glpick = self.batch(FLAT, draw("triangle_strip", corners, restart=65535,
                                       indices=[0, 1, 2, 65535, 3, 4, 5, 6]))
        glpick.expect(80, 36, {"primitive": 2, "vertices": {4, 5, 6}})
        glpick.expect(45, 20, None)

    def test_the_range_and_base_vertex_choose_what_is_drawn(self):
        corners = [(10, 10), (10, 50), (40, 10), (60, 10), (60, 50), (90, 10)]
        glpick = self.batch(FLAT, draw("triangles", corners, indices=[0, 1, 2, 0, 1, 2], first=3,
                                       count=3, base_vertex=3),
                            draw("triangles", corners, count=0))
        glpick.expect(65, 15, {"object": 0, "primitive": 0, "vertices": [3, 4, 5]})
        glpick.expect(15, 15, None)

    def test_points_lines_and_faces_of_one_object_count_apart(self):
        corners = [(90, 90), (10, 70), (50, 70), (10, 90), (50, 90), (10, 10), (10, 50), (50, 10)]
        glpick = self.batch(FLAT, {"positions": [at(*corner) for corner in corners], "points": [0],
                                   "lines": [[1, 2], [3, 4]], "faces": [[5, 6, 7]]})
        glpick.expect(20, 20, {"kind": "triangle", "dimension": 2, "primitive": 0})
        glpick.expect(30, 70, {"kind": "line", "dimension": 1, "primitive": 0, "vertices": [1, 2]})
        glpick.expect(30, 90, {"kind": "line", "dimension": 1, "primitive": 1})
        glpick.expect(90, 90, {"kind": "point", "dimension": 0, "primitive": 0})

    def test_shuffled_faces_keep_their_numbers(self):
        mesh = grid(10, 0, 0, 100)
        faces = np.reshape(mesh["indices"], (-1, 3)).tolist()
        random.Random(1).shuffle(faces)
        glpick = self.batch(FLAT, {"positions": mesh["positions"], "faces": faces})
        for number, face in enumerate(faces):
            x, y, _ = np.mean([mesh["positions"][vertex] for vertex in face], axis=0)
            glpick.expect(x, 100 - y, {"primitive": number, "vertices": face})

    def test_an_obj_keeps_its_unused_vertex_and_names_its_group(self):
        self.write("part.obj", "v 9 9 9\nv 10 10 -10\nv 90 10 -10\nv 10 90 -10\n"
                               "vt 0 0\nvt 1 0\nvt 0 1\ng lid\nf 2/1 3/2 4/3\n")
        glpick = Batch(self, ["part.obj", *flags(FLAT)])
        glpick.expect(11, 11, {"kind": "point", "vertices": [3]}, mode="point")
        glpick.expect(29, 70, {"name": "part", "group": "lid", "vertices": [1, 2, 3]})
        self.assertAlmostEqual(glpick.pick(29, 70)[0]["uv"][0], 19.5 / 80, places=6)


class Modes(Case):
    def test_a_face_hit_has_every_member(self):
        glpick = self.batch(FLAT, draw("triangles", [(10, 10), (10, 90), (90, 10)], name="sail",
                                       tags=[1], groups=["unused", "cloth"]))
        glpick.expect(19, 69, {
            "kind": "triangle", "object": 0, "name": "sail", "instance": 0, "primitive": 0,
            "vertices": [0, 1, 2], "position": [19.5, 30.5, -10], "depth": 10,
            "local_position": [19.5, 30.5, -10], "window_depth": 9 / 99, "distance": 0, "tag": 1,
            "group": "cloth", "normal": [0, 0, 1], "nearest_vertex": 1, "nearest_edge": {1, 2},
            "weights": [11 / 80, 59.5 / 80, 9.5 / 80]})

    def test_corners_are_the_world_positions_of_all_the_vertices(self):
        ring = [(10, 20), (10, 40), (30, 50), (50, 40), (50, 20), (30, 10)]
        placed = {"transform": moved(5, -5), "instances": [moved(500), moved(20)]}
        world = [at(x + 25, y + 5) for x, y in ring]
        glpick = self.batch(FLAT, draw("polygon", ring, **placed))
        glpick.expect(55, 35, {"vertices": [0, 1, 2, 3, 4, 5], "corners": world})
        glpick.expect(55, 54, {"vertices": [2], "corners": [world[2]]}, mode="point")
        glpick.expect(35, 35, {"vertices": [0, 1], "corners": world[:2]}, mode="line")
        self.batch(FLAT, draw("quads", ring[:4], **placed)).expect(45, 42, {"corners": world[:4]})

    def test_a_quad_has_no_diagonal_and_is_no_triangle(self):
        glpick = self.batch(FLAT, rectangle(10, 10, 90, 90))
        glpick.expect(50, 50, None, mode="line", radius=5)
        for mode in ("primitive", "quad", "face", "auto", "object", "group", "triangle,quad"):
            glpick.expect(50, 50, {"kind": "quad", "primitive": 0}, mode=mode, radius=5)
        for mode in ("triangle", "polygon", ["point", "line"]):
            glpick.expect(50, 50, None, mode=mode)
        glpick.expect(12, 50, {"kind": "line", "vertices": {0, 1}, "distance": 2.5}, mode="line")
        glpick.expect(12, 50, None, mode="line", radius=0)
        glpick.expect(11, 11, {"kind": "point", "vertices": [0]}, mode="point,line")

    def test_a_concave_face_is_hollow_from_any_first_corner(self):
        ring = [(10, 10), (10, 90), (90, 90), (90, 10), (70, 10), (70, 70), (30, 70), (30, 10)]
        polygons = [ring[start:] + ring[:start] for start in range(8)] + [ring + ring[:1]]
        glpick = self.batch(FLAT, *(draw("polygon", polygon, 10 + i)
                                    for i, polygon in enumerate(polygons)))
        glpick.expect(50, 40, None)
        for answer in glpick.pick(20, 40, all=True, mode="face"):
            self.assertEqual([hit["object"] for hit in answer["hits"]], list(range(9)))
            for hit, polygon in zip(answer["hits"], polygons):
                corners = [polygon[vertex] for vertex in hit["vertices"]]
                np.testing.assert_allclose(np.dot(hit["weights"], corners), [20.5, 40.5])

    def test_the_nearest_on_screen_wins_and_a_short_edge_stays_pickable(self):
        glpick = self.batch(FLAT, draw("lines", [(50.5, 30), (50.5, 70)], 20),
                            draw("lines", [(54.5, 30), (54.5, 70)], 10),
                            draw("lines", [(10.5, 10.5), (18.5, 10.5)]))
        glpick.expect(51, 50, {"object": 0}, mode="line", radius=6)
        glpick.expect(14, 10, {"kind": "line", "object": 2}, mode="auto")
        glpick.expect(11, 10, {"kind": "point", "object": 2}, mode="auto")

    def test_reach_includes_the_drawn_size(self):
        glpick = self.batch(FLAT, draw("points", [(50.5, 50.5)], point_size=11),
                            draw("lines", [(10.5, 0), (10.5, 100)], line_width=7))
        glpick.expect(54, 50, {"object": 0}, radius=0)
        glpick.expect(57, 50, None, radius=0)
        glpick.expect(13, 50, {"object": 1}, radius=0)
        glpick.expect(15, 50, None, radius=0)

    def test_crease_drops_the_edges_of_a_flat_surface(self):
        glpick = self.batch(FLAT, grid(2, 10, 10, 80))
        glpick.expect(50, 30, {"vertices": {1, 4}}, mode="line")
        glpick.expect(50, 30, None, mode="line", crease=30)
        glpick.expect(30, 10, {"vertices": {0, 1}}, mode="line", crease=30)

    def test_subpixel_samples_where_it_is_told(self):
        glpick = self.batch(FLAT, rectangle(0, 0, 20.25, 100))
        glpick.expect(20.1, 50, None)
        hit = glpick.do("pick", at=[20.1, 50], engine="ray", subpixel=True)
        self.assert_hit(hit, {"position": at(20.1, 50)})

    def test_all_lists_a_thousand_sheets_front_to_back(self):
        order = random.Random(2).sample(range(1000), 1000)
        glpick = self.batch(WIDE, sheet(-2, instances=[moved(z=-i / 20) for i in order]))
        for answer in glpick.pick(50, 50, mode="face", all=True):
            self.assertEqual([order[hit["instance"]] for hit in answer["hits"]], list(range(1000)))
        self.assertEqual(glpick.pick(-1, 50, all=True), [{"hits": []}] * 2)

    def test_every_object_of_the_demo_scene_can_be_picked(self):
        glpick = Batch(self, [ASSETS / "demo.json", "--size", "320x180"])
        names = {hit["name"] for x, y in itertools.product(range(0, 320, 8), range(0, 180, 8))
                 if (hit := glpick.do("pick", at=[x, y], radius=4))["hit"]}
        objects = glpick.do("info")["objects"]
        self.assertEqual(names, {entry["name"] for entry in objects})
        self.assertEqual(len({entry["mode"] for entry in objects} - {"faces"}), 14)

    def test_an_edge_of_a_public_mesh_is_one_of_the_files_own(self):
        path = MESHES / "obj" / "spot_quadrangulated.obj"
        if not path.exists():
            self.skipTest(f"{path} is absent")
        faces = [[int(corner.split("/")[0]) - 1 for corner in line.split()[1:]]
                 for line in path.read_text().splitlines() if line.startswith("f ")]
        hit = self.answer("pick", path, "--at", "640,360", "--mode", "line")
        face = faces[hit["primitive"]]
        self.assertIn(set(hit["vertices"]), [{face[i - 1], face[i]} for i in range(4)])


class PixelsOnly(Case):
    """The thin triangle lies between two rows of pixel centres, so it does not come back."""
    OBJECTS = [draw("triangles", [(10, 19.8), (90, 20.1), (10, 20.2)]), rectangle(10, 24, 90, 90)]
    PICK = {"at": [50, 18], "mode": "line"}

    def test_the_option_leaves_out_what_owns_no_pixel(self):
        words = ["pick", self.scene(*self.OBJECTS), *flags({**FLAT, **self.PICK})]
        self.assert_hit(self.answer(*words), {"object": 0, "vertices": {0, 1}})
        self.assert_hit(self.answer(*words, "--pixels-only"), {"object": 1, "vertices": {0, 3}})

    def test_the_batch_key_holds_for_one_request(self):
        glpick = self.batch(FLAT, *self.OBJECTS)
        self.assert_hit(glpick.do("pick", **self.PICK, pixels_only=True), {"object": 1})
        self.assert_hit(glpick.do("pick", **self.PICK), {"object": 0})
        self.assert_hit(glpick.do("pick", **self.PICK, pixels_only=False), {"object": 0})
        hits = glpick.do("pick", **self.PICK, pixels_only=True, all=True)["hits"]
        self.assertEqual([hit["object"] for hit in hits], [1])

    def test_the_ray_engine_and_regions_refuse_it(self):
        scene = [self.scene(*self.OBJECTS), *flags(FLAT), "--pixels-only"]
        self.refused(2, ["pick", *scene, *flags(self.PICK), "--engine", "ray"], "ray engine")
        self.refused(2, ["select", *scene, "--box", "0,0,9,9"], "--pixels-only")
        glpick = self.batch(FLAT, *self.OBJECTS)
        self.assertIn("error", glpick.ask("pick", **self.PICK, pixels_only=True, engine="ray"))

    def test_without_gl_it_fails_and_does_not_answer_by_ray(self):
        words = ["pick", self.scene(*self.OBJECTS), *flags({**FLAT, **self.PICK}), "--pixels-only"]
        self.refused(1, words, "GL", env=self.without_gl())


class Visibility(Case):
    def test_a_rear_corner_is_hidden_but_listed_by_all(self):
        glpick = self.batch(WIDE, cube())
        glpick.expect(58, 41, None, mode="point", radius=3)
        glpick.expect(58, 41, {"kind": "quad", "primitive": 0}, mode="auto", radius=3)
        for answer in glpick.pick(58, 41, mode="point", radius=3, all=True):
            self.assertEqual([hit["vertices"] for hit in answer["hits"]], [[6]])

    def test_a_mirror_flips_the_front_side(self):
        glpick = self.batch(WIDE, cube(transform=moved(scale=(-1, 1, 1)), cull="back"))
        glpick.expect(50, 50, {"position": [0.04, -0.04, -4], "normal": [0, 0, 1]})

    def test_what_is_clipped_culled_or_hidden_neither_answers_nor_hides(self):
        glpick = self.batch(WIDE, sheet(-3), sheet(-4.2, cull="front"), sheet(-4.4, hidden=True),
                            sheet(-5), clip_planes=[[0, 0, -1, -4]])
        glpick.expect(50, 50, {"object": 3, "depth": 5})
        self.assertEqual(glpick.elements(box=[0, 0, 100, 100], mode="face", through=True),
                         {(3, 0): [0]})

    def test_an_unpickable_object_still_hides(self):
        glpick = self.batch(FLAT, rectangle(0, 0, 50, 100, pickable=False),
                            rectangle(0, 0, 100, 100, 20))
        glpick.expect(25, 50, None)
        glpick.expect(75, 50, {"object": 1})

    def test_surface_tolerance_brings_up_a_sunken_curve(self):
        glpick = self.batch(FLAT, rectangle(0, 0, 100, 100),
                            draw("lines", [(30, 30), (30, 70)], 10.1),
                            draw("lines", [(70, 30), (70, 70)], 10.1, surface_tolerance=0.2))
        glpick.expect(30, 50, None, mode="line")
        glpick.expect(70, 50, {"object": 2}, mode="line")

    def test_points_hide_only_when_asked_to(self):
        glpick = self.batch(FLAT, draw("points", [(23.5, 50.5)], point_size=9),
                            draw("points", [(73.5, 50.5)], point_size=9, points_occlude=True),
                            draw("points", [(20.5, 50.5), (70.5, 50.5)], 50))
        glpick.expect(20, 50, {"object": 2}, mode="point")
        glpick.expect(70, 50, {"object": 1}, mode="point")

    def test_the_points_of_a_sloping_scan_need_not_hide_each_other(self):
        slope = [at(x + 0.5, y + 0.5, x - 20) for y in range(40, 61) for x in range(40, 61)]
        scan = {"mode": "points", "positions": slope + [at(50.5, 50.5, 90)], "point_size": 5,
                "points_occlude": True}
        around_middle = {"box": [50, 50, 51, 51], "mode": "point"}
        self.assertEqual(self.batch(FLAT, scan).elements(**around_middle), {})
        glpick = self.batch(FLAT, {**scan, "points_on_surfaces": True})
        self.assertEqual(glpick.elements(**around_middle), {(0, 0): [220]})
        glpick.expect(50, 50, {"vertices": [220]}, mode="point")

    def test_no_ray_slips_through_a_shared_edge(self):
        corners = [[-3, 3, -7], [-3, -3, -7], [3, -3, -7], [3, 3, -7]]
        glpick = self.batch(WIDE, {"mode": "triangle_fan", "positions": corners})
        for k in range(30, 70):
            glpick.expect(k, k, {"depth": 7})

    def test_survey_coordinates_keep_their_detail(self):
        self.write("site.ply", "ply\nformat ascii 1.0\nelement vertex 2\nproperty double x\n"
                               "property double y\nproperty double z\nend_header\n"
                               "540000 5094171.0 0\n540000 5094171.1 0\n")
        glpick = Batch(self, ["site.ply", "--size", "100x100", "--ortho", "1"])
        glpick.expect(50, 55, {"position": [540000, 5094171.0, 0]}, radius=2)
        glpick.expect(50, 45, {"position": [540000, 5094171.1, 0]}, radius=2)

    def write_pane(self, material):
        """A glTF quad over all of FLAT, whose texture is clear on the left."""
        def uri(kind, data):
            return f"data:{kind};base64,{base64.b64encode(data).decode()}"
        png = io.BytesIO()
        Image.frombytes("RGBA", (2, 1), bytes([255, 255, 255, 0] + [255] * 4)).save(png, "PNG")
        data = b"".join(struct.pack("<5f", 100 * u, 100 * v, -5, u, v)
                        for u, v in ((0, 0), (1, 0), (1, 1), (0, 1)))
        accessor = {"bufferView": 0, "componentType": 5126, "count": 4}
        self.write("pane.gltf", {
            "asset": {"version": "2.0"}, "scenes": [{"nodes": [1]}], "materials": [material],
            "nodes": [{}, {"mesh": 0, "name": "window"}],
            "meshes": [{"name": "glass", "primitives": [
                {"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "mode": 6, "material": 0}]}],
            "accessors": [{**accessor, "type": "VEC3", "min": [0, 0, -5], "max": [100, 100, -5]},
                          {**accessor, "type": "VEC2", "byteOffset": 12}],
            "bufferViews": [{"buffer": 0, "byteLength": 80, "byteStride": 20}],
            "buffers": [{"byteLength": 80, "uri": uri("application/octet-stream", data)}],
            "textures": [{"source": 0}], "images": [{"uri": uri("image/png", png.getvalue())}]})
        return self.batch(FLAT, {"file": "pane.gltf"}, rectangle(0, 0, 100, 100))

    def test_a_hole_in_a_cut_out_lets_a_pick_through(self):
        glpick = self.write_pane({"alphaMode": "MASK",
                                  "pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}})
        glpick.expect(25, 50, {"object": 1})
        glpick.expect(75, 50, {"object": 0, "node": 1, "node_name": "window", "mesh": 0,
                               "mesh_name": "glass", "mesh_primitive": 0})

    def test_a_blended_surface_answers_unless_it_is_passed(self):
        glpick = self.write_pane({"alphaMode": "BLEND",
                                  "pbrMetallicRoughness": {"baseColorFactor": [1, 1, 1, 0.2]}})
        glpick.expect(50, 40, {"object": 0})
        glpick.expect(50, 40, {"object": 1}, pass_blended=True)
        self.assertEqual(glpick.elements(box=[0, 0, 100, 100], mode="face", pass_blended=True),
                         {(1, 0): [0]})
        glpick.do("render", ids="ids.npy", pass_blended=True)
        self.assertTrue((np.load(self.folder / "ids.npy")[..., 0] == 1).all())


if __name__ == "__main__":
    unittest.main()
