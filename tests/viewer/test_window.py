"""The real window's basics. The camera shows world (x, y) at pixel (x, 400 - y)."""
import json
import os
import struct
import time
from pathlib import Path

from PIL import ImageGrab

from window_driver import (PATIENCE_SECONDS, WindowCase, environment, main, program, run,
                           start_display)

CAMERA = ["--size", "400x400", "--eye", "200,200,500", "--target", "200,200,0", "--ortho", "400"]
SHEET = """# two quads, a triangle and a pentagon, and a quad behind the first
v 50 350 0
v 50 250 0
v 150 250 0
v 150 350 0
v 250 250 0
v 250 350 0
v 50 200 0
v 50 100 0
v 150 100 0
v 200 200 0
v 200 120 0
v 250 100 0
v 300 120 0
v 300 200 0
v 80 320 -20
v 80 280 -20
v 120 280 -20
v 120 320 -20
g plate
f 1 2 3 4
f 4 3 5 6
g fin
f 7 8 9
f 10 11 12 13 14
g under
f 15 16 17 18
"""


def setUpModule():
    start_display()


class WindowTest(WindowCase):
    def setUp(self):
        super().setUp()
        self.model = self.folder / "sheet.obj"
        self.model.write_text(SHEET)

    def test_quitting_returns_the_selection_to_a_script(self):
        self.start(self.model, *CAMERA, "--resize", "800x600", "--mode", "vertex", "--title",
                   "Corners", "--result", "out.json")
        self.expect_title("Corners - Point")
        self.click(600, 300)
        self.click(500, 75, "shift")
        self.quit("q")
        result = json.loads((self.folder / "out.json").read_text())
        self.assertEqual(result["selection"][0]["elements"], [5, 13])

    def test_giving_up_on_the_result_is_a_failure(self):
        (self.folder / "gone").mkdir()
        self.start(self.model, *CAMERA, "--result", "gone/out.json")
        (self.folder / "gone").rmdir()
        self.do("key", "q", "q", "d")
        self.assertEqual(self.viewer.wait(PATIENCE_SECONDS), 1)

    def test_each_mode_prints_what_pick_prints(self):
        self.start(self.model, *CAMERA)
        for key, mode, x, y, kind, vertices in [
                ("1", "point", 253, 52, "point", [5]),
                ("2", "line", 153, 100, "line", [2, 3]),
                ("3", "triangle", 70, 280, "triangle", [6, 7, 8]),
                ("3", "triangle", 200, 100, None, []),
                ("4", "quad", 200, 100, "quad", [2, 3, 4, 5]),
                ("5", "polygon", 250, 240, "polygon", [9, 10, 11, 12, 13]),
                ("6", "face", 100, 100, "quad", [0, 1, 2, 3]),
                ("7", "object", 70, 280, "triangle", [6, 7, 8]),
                ("8", "group", 200, 100, "quad", [2, 3, 4, 5]),
                ("0", "auto", 52, 148, "point", [1])]:
            with self.subTest(mode=mode):
                self.do("key", key)
                hit = self.click(x, y)
                self.assertEqual((hit.get("kind"), sorted(hit.get("vertices", []))),
                                 (kind, vertices))
                picked = run(program, "pick", self.model, *CAMERA, "--mode", mode, "--at",
                             f"{x},{y}")
                self.assertEqual(hit, json.loads(picked.stdout))
                self.expect_title(mode.capitalize())
        self.quit("q")

    def test_pixels_only_misses_an_edge_that_owns_no_pixel(self):
        self.model.write_text("v 100.1 299.9 0\nv 100.1 299.7 0\nv 100.3 299.7 0\nf 1 2 3\n")
        self.start(self.model, *CAMERA, "--pixels-only")
        self.do("key", "2")
        self.assertEqual(self.click(97, 100), {"hit": False})
        self.do("key", "e")
        self.assertEqual(self.click(97, 100)["kind"], "line")
        self.quit("q")

    def test_box_and_clicks_are_copied_exported_and_reloaded(self):
        self.start(self.model, *CAMERA)
        self.do("key", "1", "b")
        self.drag((20, 20), (160, 160))
        self.expect_title("4 vertices selected")
        self.click(300, 200, "shift")
        self.click(50, 50, "ctrl")
        self.do(*self.to(230, 260), "key", "m", "r")
        self.do("type", "Nose 1")
        self.do("key", "Return", "ctrl+c", "ctrl+e")
        exported = json.loads(self.written("sheet.selection.json").read_text())
        self.assertEqual(exported["selection"][0]["elements"], [1, 2, 3, 13])
        self.assertEqual([(point["name"], point["face"]) for point in exported["landmarks"]],
                         [("Nose 1", 3)])
        self.assertEqual(run("xclip", "-o", "-selection", "clipboard").stdout, "13, 1, 2, 3")
        self.quit("ctrl+q")
        self.start(self.model, "--selection", "sheet.selection.json")
        self.expect_title("4 vertices selected")

    def test_drag_undo_and_save(self):
        self.start(self.model, *CAMERA)
        self.do("key", "1")
        self.drag((252, 51), (292, 21))
        self.drag((50, 50), (20, 90), "key", "x")
        self.drag((300, 200), (350, 250), "key", "Escape")
        self.drag((50, 200), (20, 220))
        self.do("key", "ctrl+z")
        self.expect_title("sheet.obj*")
        self.do("key", "ctrl+s")
        self.assertEqual(self.written("sheet.edited.obj").read_text(),
                         SHEET.replace("v 250 350", "v 290 380").replace("v 50 350", "v 20 350"))
        self.assertEqual(self.model.read_text(), SHEET)

        self.do("key", "ctrl+y", "q", "Escape")
        self.assertEqual(self.click(20, 220)["vertices"], [6])
        self.quit("q", "d")

    def test_messages_for_a_closed_stream_reach_neither_a_file_nor_the_display(self):
        self.start(self.model, *CAMERA, preexec_fn=lambda: os.close(2))
        self.do("key", "1")
        self.drag((252, 51), (292, 21))
        self.do("key", "ctrl+s")
        self.assertEqual(self.written("sheet.edited.obj").read_text(),
                         SHEET.replace("v 250 350", "v 290 380"))
        self.assertEqual(self.click(290, 20)["vertices"], [5])
        self.quit("q")

    def test_picks_and_screenshots_follow_a_resize(self):
        self.start(self.model, *CAMERA)
        self.do("windowsize", "--sync", self.window, 1000, 800)
        self.do("key", "1")
        self.assertEqual(self.click(700, 400)["vertices"], [13])
        self.assertEqual(self.click(200, 100, "alt")["vertices"], [0])
        self.do("key", "F12")
        header = self.written("sheet.screenshot.png").read_bytes()[16:24]
        self.assertEqual(struct.unpack(">II", header), (1000, 800))

    def test_saved_camera_reproduces_a_click_after_an_orbit_and_a_zoom(self):
        self.start(self.model, "--size", "400x400")
        self.do(*self.to(200, 100), "mousedown", 3, *self.to(230, 120), "mouseup", 3,
                *self.to(200, 100), "click", "--delay", 0, 4, "key", "6", "ctrl+k")
        camera = self.written("sheet.camera.json")
        self.assertLess(json.loads(camera.read_text())["eye"][0], 150)
        hit = self.click(200, 100)
        picked = run(program, "pick", self.model, "--camera", camera, "--mode", "face", "--at",
                     "200,100")
        self.assertEqual(hit["primitive"], 1)
        self.assertEqual(hit, json.loads(picked.stdout))

    def test_demo_opens_and_sleeps_when_idle(self):
        self.start()
        self.expect_title("demo")
        self.do("key", "slash")
        self.do("type", "f 4:1")
        self.do("key", "Return")
        self.expect_title("1 face selected")

        def activity():
            status = Path(f"/proc/{self.viewer.pid}/status").read_text().splitlines()
            return [line for line in status if line.startswith("State") or "ctxt" in line]

        def asleep_throughout():
            before = activity()
            time.sleep(0.5)
            return "sleeping" in before[0] and activity() == before

        self.wait_for("half a second without waking", asleep_throughout)

    def test_a_slow_load_shows_its_progress_in_the_window(self):
        # A scene file that comes down a pipe makes the load as long as the test likes.
        for name in "before.json", "after.json":
            os.mkfifo(self.folder / name)
        self.launch("before.json", self.model, "after.json", *CAMERA)
        with open(self.folder / "before.json", "w") as pipe:
            time.sleep(0.5)
            pipe.write('{"objects": []}')

        def shows_a_blue_bar():
            screen = ImageGrab.grab((50, 200, 60, 201), xdisplay=environment["DISPLAY"])
            red, _, blue = screen.getpixel((1, 0))
            return blue > red + 100

        self.wait_for("a progress bar", shows_a_blue_bar)
        (self.folder / "after.json").write_text('{"objects": []}')
        self.find_window()
        self.assertEqual(self.click(200, 100)["primitive"], 1)

    def test_bad_file_fails_before_a_window_shows(self):
        result = run(program, "view", self.folder / "absent.obj")
        self.assertEqual(result.returncode, 1)
        self.assertIn("absent.obj", result.stderr)

    def test_no_display_points_to_pick(self):
        result = run("env", "-u", "DISPLAY", program, "view", self.model)
        self.assertEqual((result.returncode, result.stdout), (1, ""))
        self.assertIn("no display", result.stderr)
        self.assertIn("glpick pick", result.stderr)


if __name__ == "__main__":
    main()
