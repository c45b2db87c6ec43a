"""batch: what lasts between requests, bad requests, moving and saving."""

import decimal
import os
import random
import struct
import unittest

from harness import ASSETS, FLAT, Batch, Case, at, flags, rectangle

TRIANGLE = "# a comment\nv 10 10 -10\nv 90 10 -10\nv 10 90 -10\nf 1 2 3\n"


class Requests(Case):
    def test_view_keys_last_and_other_keys_do_not(self):
        glpick = self.batch({}, rectangle(10, 10, 90, 90))
        glpick.expect(11, 11, {"kind": "point"}, mode="point", **FLAT)
        glpick.expect(11, 11, {"kind": "quad", "position": at(11.5, 11.5)})
        glpick.expect(11, 11, None, fov=90, eye=[50, 50, 90], far=1000)
        glpick.expect(11, 11, {"kind": "quad"}, ortho=100)

    def test_a_resize_is_seen_at_once(self):
        glpick = self.batch(FLAT, rectangle(100, 80, 130, 100, 20), rectangle(100, 80, 130, 100))
        glpick.expect(90, 90, None)
        glpick.expect(290, 190, {"object": 1}, size=[300, 200])

    def test_a_bad_request_gets_its_cause_and_changes_nothing(self):
        glpick = self.batch(FLAT, rectangle(10, 10, 90, 90), rectangle(0, 0, 5, 5))
        before = glpick.do("info")
        for line, mention in (
                (b"", "bad JSON"), (b"pick", "bad JSON"), (b"[1]", "object"), (b"{}", "op"),
                (b'{"op":"pick","at":[NaN,1]}', "NaN"), (b'{"op":"\xff"}', "bad JSON"),
                (b'{"op":"pick","at":[1,1]}\0', "bad JSON"), (b"[" * 100000, "bad JSON"),
                (b'{"op":"view"}', "unknown op"), (b'{"op":"pick"}', "at"),
                (b'{"op":"pick","at":[1,1],"at":[2,2]}', "duplicate"),
                (b'{"op":"pick","at":"1,1"}', "array"),
                (b'{"op":"pick","at":[1,1],"all":1}', "true or false"),
                (b'{"op":"pick","at":[1,1],"\\u001b\\"":1}', '\x1b"'),
                (b'{"op":"pick","at":[1,1],"rule":"inside"}', "rule"),
                (b'{"op":"pick","at":[1,1],"size":[7,7],"mode":"side"}', "side"),
                (b'{"op":"pick","at":[1,1],"size":[7,7],"fov":-1}', "field of view"),
                (b'{"op":"render","size":[7,7],"ids":"no/such/folder.npy"}', "no/such"),
                (b'{"op":"select","lasso":[1,2,3,4],"mode":"face"}', "3 points"),
                (b'{"op":"move","vertices":[0],"positions":[[0,0,0]]}', "object is required"),
                (b'{"op":"move","object":2,"vertices":[],"positions":[]}', "no object 2"),
                (b'{"op":"move","object":0,"vertices":[0,1],"positions":[[0,0,0]]}', "positions"),
                (b'{"op":"move","object":0,"vertices":[0,4],"positions":[[-9,0,0],[0,0,0]]}', "4"),
                (b'{"op":"move","object":0,"vertices":[-1],"positions":[[0,0,0]]}', "-1"),
                (b'{"op":"save","object":0,"path":"mesh.fbx"}', "mesh.fbx")):
            with self.subTest(line=line[:80]):
                answer = glpick.send(line)
                self.assertEqual(list(answer), ["error"])
                self.assertIn(mention, answer["error"])
                self.assertEqual(glpick.do("info"), before)

    def test_requests_may_end_in_crlf_or_in_nothing(self):
        lines = '\ufeff{"op":"pick","at":[1,1]}\r\n{"op":"pick","at":[2,2]}'
        result = self.run_glpick("batch", self.scene(), "--engine", "ray", stdin=None, input=lines,
                                 env=self.without_gl())
        self.assertEqual(result.stdout, '{"hit":false}\n' * 2)

    def test_numbers_are_printed_so_that_they_read_back_exactly(self):
        chance = random.Random(4)
        values = [0.1, 1 / 3, -1e-7, 1e15, 999999999999999.9, 5e-324, 1e29, 123456.789]
        values += [round(chance.uniform(-1e3, 1e3), chance.randrange(16)) for _ in range(100)]
        values += [chance.uniform(-1, 1) * 10 ** chance.randrange(-25, 25) for _ in range(100)]
        glpick = self.batch({"eye": [0, 0, 1], "target": [0, 0, 0]})
        for value in values:
            printed = glpick.do("info", up=[value, 1, 0])["camera"]["up"][0]
            self.assertEqual(struct.pack("d", printed), struct.pack("d", value))


class Edits(Case):
    def test_a_move_is_seen_by_the_next_pick_and_saved(self):
        self.write("in.obj", TRIANGLE)
        glpick = Batch(self, ["in.obj", *flags(FLAT)])
        glpick.expect(80, 20, None)
        self.assertEqual(glpick.ask("save", object=0, path="same.obj"), {"ok": True})
        self.assertEqual(glpick.ask("move", object=0, vertices=[2], positions=[[90, 90, -10]]),
                         {"ok": True})
        glpick.expect(80, 20, {"primitive": 0})
        glpick.do("save", object=0, path="out.obj")
        self.assertEqual((self.folder / "same.obj").read_text(), TRIANGLE)
        self.assertEqual((self.folder / "in.obj").read_text(), TRIANGLE)
        self.assertEqual((self.folder / "out.obj").read_text(), TRIANGLE.replace("10 90", "90 90"))

    def test_a_file_that_is_opened_twice_is_edited_apart(self):
        self.write("in.obj", TRIANGLE)
        glpick = Batch(self, ["in.obj", "in.obj", *flags(FLAT)])
        glpick.do("move", object=1, vertices=[2], positions=[[90, 90, -10]])
        glpick.expect(20, 30, {"object": 0})
        glpick.expect(80, 20, {"object": 1})
        glpick.do("save", object=0, path="first.obj")
        self.assertEqual((self.folder / "first.obj").read_text(), TRIANGLE)

    def test_a_save_warns_if_a_move_was_rounded_to_floats(self):
        self.write("in.stl", bytes(80) + struct.pack("<I12fH", 1, *[0] * 6, 1, 0, 0, 0, 1, 0, 0))
        for x, warned in ((0.5, False), (16777217, True)):
            lines = (f'{{"op":"move","vertices":[0],"positions":[[{x},0,0]]}}\n'
                     '{"op":"save","path":"out.stl"}\n')
            result = self.run_glpick("batch", "in.stl", stdin=None, input=lines)
            self.assertEqual(result.stdout, '{"ok":true}\n' * 2)
            self.assertEqual("rounded, by up to 1," in result.stderr, warned)

    def test_a_warning_for_a_closed_stream_stays_out_of_the_saved_file(self):
        grid = ("ply\nformat ascii 1.0\nelement vertex 1\nproperty uchar x\nproperty uchar y\n"
                "property uchar z\nend_header\n")
        lines = ('{"op":"move","vertices":[0],"positions":[[7.25,2,3]]}\n'
                 '{"op":"save","path":"grid.ply"}\n')
        for close, warned in ((None, True), (lambda: os.close(2), False)):
            path = self.write("grid.ply", grid + "1 2 3\n")
            result = self.run_glpick("batch", path, stdin=None, input=lines, preexec_fn=close)
            self.assertEqual(result.stdout, '{"ok":true}\n' * 2)
            self.assertEqual("rounded" in result.stderr, warned)
            self.assertEqual(path.read_text(), grid + "7 2 3\n")

    def test_numbers_have_15_digits_or_else_17(self):
        self.write("point.obj", "v 0 0 0\n")
        choose = random.Random(5)
        values = [0.1, 0.1 + 0.2, 1e-5, 1e-7, 1e15, 1e15 - 0.25, 1e23]
        values += [choose.uniform(-1, 1) * 10 ** choose.uniform(-8, 13) for _ in range(300)]
        lines = "".join(f'{{"op":"move","vertices":[0],"positions":[[{x!r},0,0]]}}\n'
                        '{"op":"info"}\n' for x in values)
        answers = self.run_glpick("batch", "point.obj", stdin=None, input=lines).stdout.splitlines()
        self.assertEqual(len(answers), 2 * len(values))
        for x, info in zip(values, answers[1::2]):
            digits = f"{x:.15g}" if float(f"{x:.15g}") == x else f"{x:.17g}"
            if 1e-5 <= abs(x) < 1e-4:
                digits = f"{decimal.Decimal(digits):f}"
            self.assertIn(f'"min":[{digits},0,0]', info)

    def test_a_draw_and_a_model_can_be_saved_in_another_format(self):
        glpick = Batch(self, [self.scene(rectangle(0, 0, 5, 5)), ASSETS / "cube.obj"])
        for number, counts in ((0, (4, 1)), (1, (8, 6))):
            glpick.do("save", object=number, path="copy.ply")
            info = self.answer("info", "copy.ply")
            self.assertEqual((info["vertices"], info["faces"]), counts)


if __name__ == "__main__":
    unittest.main()
