"""Shaded images, ID maps and depth maps, as numpy and Pillow read them."""

import itertools
import os
import resource
import stat
import unittest

import numpy as np
from PIL import Image

from harness import ASSETS, FLAT, Batch, Case, draw, flags, moved, rectangle

CUBE = ASSETS / "cube.obj"


def check_maps(test, context):
    scene = test.scene(rectangle(10, 0, 30, 20, 30, instances=[moved(0), moved(40)]),
                       rectangle(20, 10, 40, 40))
    ids = np.full((100, 120, 4), -1, np.int32)
    depth = np.full((100, 120), np.inf, np.float32)
    # The view is 20 pixels wider than FLAT, so everything is 10 to the right.
    for area, value, distance in ((np.s_[0:20, 20:40], [0, 0, 0, 2], 30),
                                  (np.s_[0:20, 60:80], [0, 1, 0, 2], 30),
                                  (np.s_[10:40, 30:50], [1, 0, 0, 2], 10)):
        ids[area], depth[area] = value, distance
    answer = test.answer("render", scene, *flags({**FLAT, "size": [120, 100]}), "--ids",
                         "ids.npy", "--depth", "depth.npy", "--id-image", "ids.png",
                         "--context", context)
    test.assertEqual(answer, {"ok": True})
    np.testing.assert_array_equal(np.load(test.folder / "ids.npy"), ids, strict=True)
    test.assertEqual(np.load(test.folder / "depth.npy").dtype, np.float32)
    np.testing.assert_allclose(np.load(test.folder / "depth.npy"), depth, rtol=1e-5)
    with Image.open(test.folder / "ids.png") as image:
        colors = np.array(image)
    np.testing.assert_array_equal(colors.any(axis=2), ids[..., 0] >= 0)
    test.assertEqual(len(np.unique(colors.reshape(-1, 3), axis=0)), 4)


class Maps(Case):
    def test_the_maps_hold_what_was_drawn_with_the_top_row_first(self):
        check_maps(self, "egl")

    def test_every_pixel_is_what_a_face_pick_says(self):
        glpick = Batch(self, [ASSETS / "torus.ply", "--size", "48x36", "--eye", "1,1.5,1.2"])
        glpick.do("render", ids="ids.npy", depth="depth.npy")
        ids, depth = np.load(self.folder / "ids.npy"), np.load(self.folder / "depth.npy")
        self.assertGreater(len(np.unique(ids[..., 2])), 40)
        for y, x in itertools.product(range(36), range(48)):
            hit = glpick.do("pick", at=[x, y], mode="face")
            self.assertEqual(ids[y, x, 2], hit.get("primitive", -1))
            np.testing.assert_allclose(depth[y, x], hit.get("depth", np.inf), rtol=2e-3)

    def test_lines_and_points_show_at_their_drawn_size(self):
        glpick = self.batch(FLAT, draw("lines", [(20.5, 0), (20.5, 100)], line_width=5),
                            draw("points", [(70.5, 50.5)], point_size=7))
        glpick.do("render", ids="ids.npy")
        dimensions = np.load(self.folder / "ids.npy")[50, :, 3]
        self.assertEqual(np.flatnonzero(dimensions == 1).tolist(), list(range(18, 23)))
        self.assertEqual(np.flatnonzero(dimensions == 0).tolist(), list(range(67, 74)))

    def test_a_map_wider_than_a_framebuffer_is_whole(self):
        glpick = self.batch({**FLAT, "size": [40000, 2], "ortho": 2},
                            rectangle(-19000, 0, 19000, 100))
        glpick.do("render", ids="ids.npy")
        covered = np.flatnonzero(np.load(self.folder / "ids.npy")[1, :, 0] == 0)
        self.assertEqual(covered.tolist(), list(range(950, 38950)))

    def test_the_picture_shows_an_object_in_its_colour_and_place(self):
        glpick = self.batch(FLAT, rectangle(0, 0, 50, 30, color=[1, 0, 0]))
        glpick.do("render", image="image.png")
        with Image.open(self.folder / "image.png") as image:
            pixels = np.array(image.convert("RGB"), int)
        self.assertEqual(pixels.shape, (100, 100, 3))
        red = pixels[..., 0] > pixels[..., 1] + 60
        self.assertTrue(red[2:28, 2:48].all())
        self.assertFalse(red[32:].any() or red[:, 52:].any())


class Files(Case):
    def test_a_size_past_the_limit_is_refused(self):
        self.refused(2, ["render", CUBE, "--size", "20000x20000", "--ids", "ids.npy"], "268435456")
        self.assertEqual(os.listdir(self.folder), [])

    def test_a_failed_write_keeps_the_old_files_and_leaves_no_others(self):
        def limit_file_size():
            resource.setrlimit(resource.RLIMIT_FSIZE, (100000, 100000))
        for name in ("ids.npy", "depth.npy"):
            self.write(name, "old")
        words = ["render", CUBE, "--size", "100x100", "--depth", "depth.npy", "--ids", "ids.npy"]
        self.refused(1, words, "ids.npy", "too large", preexec_fn=limit_file_size)
        self.refused(1, [*words, "--image", "absent/image.png"], "absent/image.png")
        self.refused(1, words, "apt install", env=self.without_gl())
        files = {path.name: path.read_text() for path in self.folder.iterdir() if path.is_file()}
        self.assertEqual(files, {"ids.npy": "old", "depth.npy": "old"})

    def test_a_replaced_file_keeps_its_permissions_and_its_link(self):
        target = self.write("maps/real.npy", "old")
        target.chmod(0o640)
        (self.folder / "link.npy").symlink_to(target)
        self.answer("render", CUBE, "--size", "8x4", "--depth", "link.npy")
        self.assertTrue((self.folder / "link.npy").is_symlink())
        self.assertEqual((np.load(target).shape, stat.S_IMODE(target.stat().st_mode)),
                         ((4, 8), 0o640))

    def test_no_output_replaces_an_input(self):
        inputs = [self.write("own.obj", CUBE.read_text()), self.write("part.obj", CUBE.read_text()),
                  self.write("scene.json", {"objects": [{"file": "part.obj"}]}),
                  self.write("camera.json", {"size": [8, 8]}),
                  self.write("chosen.json", {"kind": "face", "selection": [
                      {"object": 0, "instance": 0, "elements": [0]}]})]
        given = ["own.obj", "scene.json", "--camera", "camera.json", "--selection", "chosen.json"]
        for path in inputs:
            before = path.read_bytes()
            link, twin = (self.folder / f"{kind}-{path.stem}.ply" for kind in ("link", "twin"))
            link.symlink_to(path)
            os.link(path, twin)
            for words in (["render", "--image", path.name], ["render", "--image", twin],
                          ["render", "--image", "new.png", "--normals", link],
                          ["export", "--to", link]):
                with self.subTest(words=words):
                    self.refused(2, [*words, *given], "would replace the input", path.name)
                    self.assertEqual(path.read_bytes(), before)
        glpick = Batch(self, given[:4])
        self.assertIn("would replace", glpick.ask("render", ids="./camera.json")["error"])

    def test_no_output_replaces_a_file_that_a_model_refers_to(self):
        Image.new("RGB", (2, 2)).save(self.folder / "skin.png")
        self.write("paint.mtl", "newmtl paint\nmap_Kd skin.png\n")
        self.write("tri.obj", "mtllib paint.mtl\nusemtl paint\nv 0 0 0\nv 1 0 0\nv 0 1 0\n"
                              "vt 0 0\nf 1/1 2/1 3/1\n")
        self.write("tri.bin", np.eye(3, dtype="<f4").tobytes())
        self.write("tri.gltf", {
            "asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
            "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
            "bufferViews": [{"buffer": 0, "byteLength": 36}],
            "buffers": [{"uri": "tri.bin", "byteLength": 36}]})
        for name in ("skin.png", "paint.mtl", "tri.bin"):
            self.refused(2, ["render", "tri.obj", "tri.gltf", "--image", name], "would replace")

    def test_an_extension_of_another_format_is_warned_of(self):
        for option, name, warns in (("--ids", "x.png", True), ("--image", "x.npy", True),
                                    ("--id-image", "x.jpg", True), ("--normals", "x.exr", True),
                                    ("--ids", "x.NPY", False), ("--image", "x.png", False),
                                    ("--depth", "./x", False)):
            result = self.run_glpick("render", CUBE, "--size", "8x4", option, name)
            with self.subTest(option=option, name=name):
                self.assertEqual(result.stdout, '{"ok":true}\n')
                self.assertEqual(f"warning: {name} holds" in result.stderr, warns)

    def test_a_pipe_is_written_and_not_replaced(self):
        os.mkfifo(self.folder / "pipe")
        reader = os.open(self.folder / "pipe", os.O_RDONLY | os.O_NONBLOCK)
        self.addCleanup(os.close, reader)
        self.answer("render", CUBE, "--size", "8x4", "--depth", "pipe")
        self.assertEqual(len(os.read(reader, 1000)), 128 + 8 * 4 * 4)

    def test_two_outputs_may_not_be_one_file_under_any_spelling(self):
        scene = self.scene({"mode": "points", "positions": [[0, 0, 0]]})
        (self.folder / "sub").mkdir()
        (self.folder / "link").symlink_to(".")
        words = "render", scene, "--size", "8,8", "--ids", "a.npy", "--depth"
        for other in "./a.npy", "sub/../a.npy", "link/a.npy", self.folder / "a.npy":
            with self.subTest(other):
                self.refused(2, [*words, other], "same path")
        self.assertFalse((self.folder / "a.npy").exists())
        self.answer(*words, "sub/a.npy")
        (self.folder / "b.npy").symlink_to("a.npy")
        self.refused(2, [*words, "b.npy"], "same path")


if __name__ == "__main__":
    unittest.main()
