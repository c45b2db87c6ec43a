"""Help, wrong usage, exit status, and machines that lack a driver or a display."""

import os
import re
import unittest

from harness import ASSETS, ROOT, Case, strict_json

CUBE = ASSETS / "cube.obj"
COMMANDS = ("view", "pick", "select", "visible", "render", "export", "info", "batch", "doctor")


class Usage(Case):
    def test_the_version_is_the_headers(self):
        header = (ROOT / "src/include/glpick/base.h").read_text()
        version = ".".join(re.findall(r"define GLPICK_VERSION_\w+ (\d+)", header))
        self.assertEqual(self.run_glpick("--version").stdout, f"glpick {version}\n")

    def test_every_command_has_examples_and_every_option_is_in_both_manuals(self):
        overview = self.run_glpick("--help").stdout
        manuals = [(ROOT / "docs/cli.md").read_text(),
                   (ROOT / "packaging/glpick.1.in").read_text().replace("\\-", "-")]
        for command in COMMANDS:
            self.assertIn(f"glpick {command}", overview)
            page = self.run_glpick(command, "--help").stdout
            self.assertIn(f"Examples:\n  glpick {command}", page)
            options = re.findall(r"^  (--[a-z-]+)", page, re.MULTILINE)
            self.assertLessEqual({"--context", "--gpu"}, set(options))
            for manual in manuals:
                self.assertEqual(set(options) - set(re.findall(r"--[a-z-]+", manual)), set())

    def test_wrong_usage_is_status_2_and_says_what_is_wrong(self):
        pick, select = ["pick", CUBE, "--at", "1,1"], ["select", CUBE, "--mode", "face"]
        for words, mention in (
                ([], "command"), (["pluck"], "pluck"), (["move", CUBE], "move"), (["info"], "file"),
                (["doctor", CUBE], "no files"), (["pick", CUBE], "--at"),
                (["pick", CUBE, "--at"], "needs a value"), (["pick", CUBE, "--at", "1"], "--at"),
                (["pick", CUBE, "--at", "1,"], "--at"), (["pick", CUBE, "--at", "nan,1"], "nan"),
                (["pick", CUBE, "--at", "1px,2"], "1px"), ([*pick, "--radius", "-1"], "--radius"),
                ([*pick, "--radius", "1,5"], "1,5"), ([*pick, "--mode", "side"], "side"),
                ([*pick, "--mode", "point,object"], "list"), ([*pick, "--mode", ""], "--mode"),
                ([*pick, "--engine", "gpu"], "color or ray"), ([*pick, "--subpixel"], "ray"),
                ([*pick, "--crease", "200"], "180"), ([*pick, "--all=no"], "no value"),
                ([*pick, "--boundary"], "--boundary"), ([*pick, "-x"], "-x"),
                ([*pick, "--size", "0x10"], "not 0"), ([*pick, "--size", "10.5x10"], "--size"),
                ([*pick, "--size", "10"], "--size"), ([*pick, "--context", "glx"], "glx"),
                (select, "--box"), (["select", CUBE, "--box", "0,0,1,1"], "--mode"),
                ([*select, "--lasso", "0,0,5,5"], "3 points"),
                ([*select, "--lasso", "0,0,5,5,9,0,1"], "--lasso"),
                ([*select, "--circle", "1,1,-1"], "radius"),
                ([*select, "--box", "0,0,1,1", "--circle", "1,1,1"], "only one"),
                (["render", CUBE], "--image"),
                (["render", CUBE, "--ids", "a", "--depth", "a"], "same path")):
            with self.subTest(words=words):
                self.refused(2, words, mention, "--help")

    def test_options_take_negative_numbers_and_an_equals_sign_in_any_place(self):
        self.write("-cube.obj", CUBE.read_text())
        hit = self.answer("pick", "--eye", "-5,0,0", "--at=50,50", "--size", "101x101",
                          "--engine=ray", "--", "-cube.obj")
        self.assert_hit(hit, {"position": [-1, 0, 0], "depth": 4})

    def test_vertex_and_edge_mean_point_and_line(self):
        for new, old in (("vertex", "point"), ("edge", "line")):
            for words in (["pick", "--at", "24,25", "--engine", "ray", "--mode"],
                          ["select", "--box", "0,0,50,99", "--mode"]):
                answers = [self.answer(*words, word, CUBE, "--size", "99x99", "--ortho", "4")
                           for word in (new, old)]
                self.assertEqual((answers[0], answers[0]["kind"]), (answers[1], old))
        self.write("s.json", {"kind": "vertex", "selection": [{"object": 0, "elements": [3]}]})
        self.write("s.csv", "kind,object,instance,number\nvertex,0,0,3\n")
        for name in ("s.json", "s.csv"):
            answer = self.answer("export", CUBE, "--selection", name, "--to", "out.ply")
            self.assertEqual(answer["map"][0]["vertices"], [3])

    def test_a_model_in_place_of_a_command_means_view(self):
        for name in ("a.obj", "b.GLB", "c.json"):
            self.refused(2, [name, "--at", "1,1"], "view has no option --at")
        self.refused(2, ["pik", CUBE], 'unknown command "pik"')

    def test_output_that_cannot_be_written_is_a_failure(self):
        with open(self.write("read-only", "")) as unwritable:
            self.refused(1, ["info", CUBE], "cannot write", stdout=unwritable)

    def test_view_without_a_display_points_to_pick(self):
        env = {key: value for key, value in os.environ.items() if not key.endswith("DISPLAY")}
        self.refused(1, ["view"], "pick", env=env)


class Drivers(Case):
    def test_rays_selections_and_info_need_no_gl_library(self):
        env = self.without_gl()
        pick = ["pick", CUBE, "--at", "640,360"]
        self.assert_hit(self.answer(*pick, "--engine", "ray", env=env), {"group": "front"})
        answer = self.answer("select", CUBE, "--box", "0,0,1280,720", "--mode", "face", env=env)
        self.assertEqual(answer["selection"][0]["elements"], [0])
        self.assertEqual(self.answer("info", CUBE, env=env)["faces"], 6)
        self.refused(1, pick, "libegl1", "libosmesa6", env=env)

    def test_a_backend_of_another_system_is_refused(self):
        self.refused(1, ["pick", CUBE, "--at", "1,1", "--context", "wgl"], "WGL: this operating")

    def test_doctor_names_the_driver_and_passes(self):
        env = {**os.environ, "GALLIUM_DRIVER": "softpipe", "LIBGL_ALWAYS_SOFTWARE": "1",
               "GLPICK_GPU": ""}
        report = self.answer("doctor", env=env)
        self.assertEqual((report["ok"], report["context"], report["renderer"]),
                         (True, "egl", "softpipe"))
        self.assertEqual(list(report["checks"].values()), [True] * 5)

    def test_doctor_fails_without_gl_and_says_that_rays_still_work(self):
        report = strict_json(self.run_glpick("doctor", status=1, env=self.without_gl()).stdout)
        self.assertEqual((report["ok"], report["checks"]),
                         (False, {"ray_faces": True, "ray_vertices_and_edges": True}))
        self.assertIn("apt install", report["error"])


if __name__ == "__main__":
    unittest.main()
