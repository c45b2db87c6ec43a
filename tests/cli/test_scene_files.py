"""Loading: scene files, several files at once, references, names and progress."""

import os
import pty
import subprocess
import sys
import time
import unittest

from harness import ASSETS, FLAT, GLPICK, ROOT, TIMEOUT, Case, cube, draw, flags, moved, rectangle

TRIANGLE = draw("triangles", [(10, 10), (10, 90), (90, 10)])
TRIANGLE_OBJ = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"


class Loading(Case):
    def test_info_numbers_objects_in_order_and_counts_every_instance(self):
        self.write("parts/tri.obj", TRIANGLE_OBJ)
        self.write("parts/all.JSON", {"objects": [
            {"file": "tri.obj", "name": "bolts", "instances": [moved(0), moved(2), moved(4)]},
            draw("line_loop", [(0, 0), (1, 0), (1, 1)]), draw("points", [(0, 0)], instances=[])]})
        info = self.answer("info", ASSETS / "cube.obj", "parts/all.JSON")
        self.assertEqual([info[key] for key in ("vertices", "faces", "lines", "points")],
                         [8 + 9 + 3, 6 + 3, 3, 0])
        self.assertEqual([(o["object"], o["name"], o["instances"]) for o in info["objects"]],
                         [(0, "cube", 1), (1, "bolts", 3), (2, "line_loop", 1), (3, "points", 0)])
        self.assertEqual(info["objects"][0]["groups"], ["front", "back", "wall"])

    def test_a_placed_file_answers_in_both_spaces(self):
        self.write("tri.obj", TRIANGLE_OBJ)
        glpick = self.batch(FLAT, {"file": "tri.obj", "transform": moved(0, 0, -10, (10, 10, 1)),
                                   "instances": [moved(0), moved(5, 5)]})
        glpick.expect(52, 47, {"name": "tri", "instance": 1, "position": [52.5, 52.5, -10],
                               "local_position": [0.25, 0.25, 0]})

    def test_a_scale_of_nothing_hides_and_a_flat_one_does_not(self):
        self.write("tri.obj", TRIANGLE_OBJ)
        shown = moved(0, 0, -10, (50, 50, 0))
        hidden = [moved(70, 70, -5, (0, 0, 0)), moved(0, 10, -5, (90, 0, 0)), [0] * 16]
        glpick = self.batch(FLAT, {"file": "tri.obj", "instances": [*hidden, shown]})
        glpick.expect(10, 89, {"instance": 3, "position": [10.5, 10.5, -10]}, mode="auto")
        glpick.expect(70, 30, None, mode="auto")
        for name, instances in ("with.png", [*hidden, shown]), ("without.png", [shown]):
            self.run_glpick("render", self.scene({"file": "tri.obj", "instances": instances}),
                            "--size", "64x64", "--image", name)
        self.assertEqual(*((self.folder / name).read_bytes()
                           for name in ("with.png", "without.png")))

    def test_a_stated_precision_shows_a_point_that_rounding_sank_into_a_slope(self):
        slope = draw("triangles", [], positions=[[10, 10, -10], [90, 10, -30], [10, 90, -10]])
        for precision, name in (({}, "triangles"), ({"position_step": 0.1}, "points"),
                                ({"position_digits": 3}, "points")):
            point = draw("points", [], positions=[[30.3, 30.5, -15.1]], **precision)
            self.batch(FLAT, slope, point).expect(30, 69, {"name": name})

    def test_matrices_may_be_nested_rows(self):
        turn = [[0, -10, 0, 50], [10, 0, 0, 20], [0, 0, 1, -10]]
        shifts = [[[1, 0, 0, 2], [0, 1, 0, 0], [0, 0, 1, 0], [0, 0, 0, 1]], moved(4),
                  [[1, 0, 0, 0], [0, 1, 0, 3], [0, 0, 1, 0]]]
        glpick = self.batch(FLAT, {"mode": "points", "positions": [[1, 0, 0]], "transform": turn,
                                   "instances": shifts})
        for instance, (x, y) in enumerate(((50, 50), (50, 70), (20, 30))):
            glpick.expect(x, 100 - y, {"instance": instance, "position": [x, y, -10]})

    def test_a_fault_is_named_with_its_place(self):
        for change, *mentions in (
                ({"mode": "triangel"}, "mode", "triangel", "triangle_strip"),
                ({"colour": [1, 1, 1]}, "colour"), ({"color": [255, 0, 0]}, "color"),
                ({"indices": [0, 1, 7]}, "7"), ({"indices": [0, 1, -2]}, "indices", "item 2"),
                ({"indices": [0, 1, 1.5]}, "1.5"), ({"indices": [0, 1, 2], "base_vertex": 1}, "3"),
                ({"first": 4}, "first"), ({"first": 1, "count": 3}, "count"),
                ({"positions": [[0, 0, 0], [1, 0]]}, "positions", "item 1"),
                ({"positions": [[0, 0, "1"]]}, "positions", "string"),
                ({"positions": [[0, 0, 1e300]]}, "position 0"),
                ({"transform": moved(scale=(1, 1e300, 1))}, "transform"),
                ({"transform": [[1, 0, 0, 0]] * 4}, "transform", "last column"),
                ({"instances": [[1, 0, 0, 0]] * 4}, "instances", "array of matrices"),
                ({"instances": [moved(), [[1, 0, 0]] * 3]}, "instances: item 1: row 0"),
                ({"instances": [moved(), [1] * 16]}, "instance"), ({"cull": "both"}, "cull"),
                ({"point_size": 0}, "point_size"), ({"hidden": "yes"}, "hidden"),
                ({"tags": [1, 2]}, "tags"), ({"groups": [1]}, "groups"), ({"name": 5}, "name"),
                ({"faces": [[0, 1, 2]]}, "together"), ({"lines": [[0, 1, 2]]}, "lines"),
                ({"file": "tri.obj"}, "file")):
            with self.subTest(**change):
                scene = self.scene(cube(), {**TRIANGLE, **change})
                self.refused(1, ["info", scene.name], scene.name, "objects[1]", *mentions)

    def test_a_fault_outside_the_objects_is_named_too(self):
        for content, *mentions in (
                ("", "line 1"), ('{"objects": [\n{"mode": NaN}]}', "line 2", "NaN"),
                ("[]", "object"), ({}, "objects"), ({"objects": [3]}, "objects[0]"),
                ({"objects": [{}]}, "positions"), ({"version": 2, "novel": 1}, "newer"),
                ({"objects": [], "camera": {}}, "camera"),
                ({"objects": [], "clip_planes": [[0, 0, 1, 0]] * 9}, "clip_planes", "8"),
                ({"objects": [{"file": "absent.obj"}]}, "objects[0]", "absent.obj"),
                ({"objects": [{"file": "bad.json"}]}, "objects[0]")):
            with self.subTest(content=content):
                self.write("bad.json", content)
                self.refused(1, ["info", "bad.json"], "bad.json", *mentions)

    def test_one_bad_file_fails_the_whole_command(self):
        self.write("cut.obj", TRIANGLE_OBJ + "f 1 2 9\n")
        (self.folder / "folder.json").mkdir()
        for name in ("cut.obj", "absent.ply", "absent.json", "folder.json"):
            self.refused(1, ["info", ASSETS / "cube.obj", name], name)

    def test_a_reference_outside_the_folder_needs_the_switch(self):
        self.write("common.mtl", "newmtl paint\nKd 1 0 0\n")
        self.write("model/tri.obj", "mtllib ../common.mtl\nusemtl paint\n" + TRIANGLE_OBJ)
        self.assertRegex(self.run_glpick("info", "model/tri.obj").stderr,
                         "warning.*common.mtl.*--outside-folder")
        self.assertEqual(self.run_glpick("info", "model/tri.obj", "--outside-folder").stderr, "")

    def test_names_stay_text_in_json_and_on_the_terminal(self):
        name = 'a "b" \\ \x1b[31m\n\x9b\u202e é 😀'
        result = self.run_glpick("info", self.scene({**TRIANGLE, "name": name}))
        self.assertTrue(result.stdout[:-1].isprintable(), result.stdout)
        scene = self.scene(rectangle(0, 0, 9, 9, name=name))
        hit = self.answer("pick", scene, *flags(FLAT), "--at", "1,1", "--engine", "ray")
        self.assertEqual(hit["name"], name)

        latin = os.fsdecode(b"caf\xe9 \x1b[2J.obj")
        self.write(latin, TRIANGLE_OBJ)
        self.assertEqual(self.answer("info", latin)["objects"][0]["file"], "café \x1b[2J.obj")
        for missing in (latin + ".json", latin + ".ply"):
            self.assertTrue(self.run_glpick("info", missing, status=1).stderr[:-1].isprintable())

    def slow_load(self, stderr):
        """A scene file that comes down a pipe makes the load as long as the test likes."""
        os.mkfifo(self.folder / "slow.json")
        with subprocess.Popen([GLPICK, "info", "slow.json", ASSETS / "torus.ply"], cwd=self.folder,
                              stdout=subprocess.DEVNULL, stderr=stderr) as process:
            with open(self.folder / "slow.json", "w") as pipe:
                time.sleep(0.5)
                pipe.write('{"objects": []}')
            self.assertEqual(process.wait(TIMEOUT), 0)

    def test_a_long_load_shows_progress_on_a_terminal_and_erases_it(self):
        reader, terminal = pty.openpty()
        self.addCleanup(os.close, reader)
        self.slow_load(terminal)
        os.close(terminal)
        self.assertRegex(os.read(reader, 10000), rb"Loading torus.ply: \d+%.*\r\x1b\[K\Z")

    def test_progress_stays_out_of_a_log(self):
        with open(self.folder / "log", "w") as log:
            self.slow_load(log)
        self.assertEqual((self.folder / "log").read_text(), "")

    def test_the_assets_are_what_their_generator_writes(self):
        subprocess.run([sys.executable, ROOT / "tools/generate-assets", self.folder], check=True)
        written = {path.name: path.read_bytes() for path in self.folder.iterdir()}
        self.assertIn("demo.json", written)
        self.assertEqual(written, {name: (ASSETS / name).read_bytes() for name in written})


class Parts(Case):
    def test_a_files_objects_take_their_own_keys(self):
        self.write("two.obj", "v 0 0 0\nv 9 0 0\nv 0 9 0\nv 9 9 0\nf 1 2 3\nf 2 4 3\n")
        part = {"name": "lid", "hidden_faces": [0], "matrices": [moved(50, 50, -9)]}
        batch = self.batch(FLAT, {"file": "two.obj", "transform": moved(7), "parts": [part]},
                           rectangle(0, 0, 9, 9, hidden_faces=[0]))
        batch.expect(57, 42, {"name": "lid", "primitive": 1})
        batch.expect(51, 48, None)
        batch.expect(4, 4, None)
        for parts, mention in ([{}, {}], "has only 1"), ([{"file": "x"}], 'parts[0]: unknown key'):
            self.refused(1, ["info", self.scene({"file": "two.obj", "parts": parts})], mention)


if __name__ == "__main__":
    unittest.main()
