"""glpick.view, in a real window."""

import json
import os
import signal
import subprocess
import sys
import textwrap
from unittest import mock

import numpy as np
from PIL import Image

import glpick
import support
from support import HALVES, SQUARE
from test_recipes import recipe, write_scan
from window_driver import PATIENCE_SECONDS, WindowCase, environment, main, run, start_display

START = """
    import json
    from support import *
    # World (x, y) is at pixel (100 + 6x, 600 - 6y).
    WINDOW = glpick.Camera.look_at((50, 50, 100), (50, 50, 0), ortho=100, size=(800, 600))
    def tell(*values):
        print(json.dumps(values, default=lambda array: array.tolist()))
    """


def setUpModule():
    start_display()


class View(WindowCase):
    def start(self, code):
        (self.folder / "temporary").mkdir()
        search = os.pathsep.join([os.path.dirname(__file__), environment["PYTHONPATH"]])
        program = textwrap.dedent(START) + textwrap.dedent(code)
        self.viewer = subprocess.Popen(
            [sys.executable, "-B", "-W", "error", "-c", program], cwd=self.folder, text=True,
            env={**environment, **support.FOR_PYTHON, "TMPDIR": str(self.folder / "temporary"),
                 "PYTHONPATH": search}, stdout=subprocess.PIPE)
        for step in self.viewer.communicate, self.viewer.kill:
            self.addCleanup(step)
        self.window = self.wait_for("a window", lambda: run(
            "xdotool", "search", "--onlyvisible", "--name", "^glpick").stdout.strip())
        self.do(*self.to(3, 200))

    def click(self, x, y, modifier="shift"):
        self.do("keydown", modifier)
        self.press_button(100 + 6 * x, 600 - 6 * y)
        self.do("keyup", modifier)

    def finish(self):
        self.quit("q")
        self.assertEqual(list((self.folder / "temporary").iterdir()), [])
        return self.viewer.stdout.read()

    def test_clicks_on_arrays_come_back_in_their_order(self):
        self.start("""
            picked = glpick.view(SQUARE, HALVES, mode="vertex", camera=WINDOW, title="Two corners")
            tell(picked.selection.kind, picked.selection.numbers, picked.clicked)
            """)
        self.expect_title("Two corners")
        self.click(90, 90)
        self.click(10, 10)
        self.assertEqual(json.loads(self.finish()), ["point", [0, 2], [2, 0]])

    def test_an_edited_scene_keeps_its_numbering(self):
        (self.folder / "far.obj").write_text("v 0 0 -9\nv 100 0 -9\nv 0 100 -9\nf 1 2 3\n")
        self.start("""
            scene = glpick.load("far.obj")
            scene.add(SQUARE, HALVES).remove()
            tiles = scene.add(SQUARE / 4, [[0, 1, 2], [0, 1, 2, 3]], tags=[5, 2],
                              instances=[translation(20, 20), translation(50, 50)])
            tiles.hide([0])
            green = scene.add(SQUARE / 4, HALVES, transform=translation(60, 10))
            green.face_colors = [[0, 255, 0]] * 2
            picked = glpick.view(scene, mode="face", camera=WINDOW,
                                 selection=scene.select(mode="face", elements=[0]))
            chosen = picked.sets["my set"]
            tell(chosen.objects, chosen.instances, chosen.numbers)
            """)
        self.do("key", "F12")
        picture = np.array(Image.open(self.written("far.screenshot.png")))
        self.assertEqual(picture[600 - 6 * 15, 100 + 6 * 75, :3].argmax(), 1)
        self.click(70, 55)
        self.click(65, 30)
        self.enter("g", "my set")
        self.assertEqual(json.loads(self.finish()), [[0, 2, 3], [0, 1, 0], [0, 1, 1]])

    def test_a_file_keeps_its_cut_outs_when_it_is_placed_and_partly_hidden(self):
        Image.fromarray(np.uint8([[[0, 0, 0, 0], [9, 9, 9, 255]]])).save(self.folder / "half.png")
        (self.folder / "leaf.mtl").write_text("newmtl leaf\nmap_Kd half.png\n")
        (self.folder / "leaf.obj").write_text(
            "mtllib leaf.mtl\nusemtl leaf\nv 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nvt 0 0\nvt 1 0\n"
            "f 1/1 2/2 3/2 4/1\nf 1/1 2/2 3/2 4/1\n")
        self.start("""
            scene = glpick.load("leaf.obj")
            scene.objects[0].transform = np.diag([100, 100, 1, 1])
            scene.objects[0].hide([0])
            scene.add(SQUARE - (0, 0, 5), HALVES)
            chosen = glpick.view(scene, mode="face", camera=WINDOW).selection
            tell(chosen.objects, chosen.numbers)
            """)
        self.click(30, 70)
        self.click(70, 30)
        self.do("key", "ctrl+e")
        self.written("leaf.selection.json")
        self.assertEqual(json.loads(self.finish()), [[0, 1], [1, 1]])

    def test_a_coloured_cloud_gives_its_points_numbers(self):
        self.start("""
            cloud = np.mgrid[:100:2, :100:2, :1].reshape(3, -1).T
            tell(glpick.view(cloud, colors=np.tile([0.0, 0, 1], (2500, 1)), camera=WINDOW).clicked)
            """)
        self.do("key", "F12")
        picture = np.array(Image.open(self.written("scene.screenshot.png"))).astype(int)
        self.assertGreater(picture[600 - 6 * 40, 100 + 6 * 60, 2], 60 + picture[360, 460, 0])
        self.wait_for("the click", lambda: self.click(60, 40) or "1 vertex selected" in run(
            "xdotool", "getwindowname", self.window).stdout)
        self.assertEqual(json.loads(self.finish()), [[30 * 50 + 20]])

    def test_the_manuals_recipe_for_landmarks(self):
        write_scan(self.folder / "scan.ply", SQUARE, HALVES)
        self.start(recipe("Landmarks to numpy") + "tell(landmarks.face, landmarks.position)")
        self.expect_title("scan.ply")
        self.press_button(700, 500)
        self.press_button(600, 200)
        faces, (nose, chin) = json.loads(self.finish().splitlines()[-1])
        self.assertEqual(faces, [0, 1])
        self.assertTrue(nose[0] > 50 > chin[0] and nose[1] < 50 < chin[1])

    def test_an_interrupt_closes_the_window(self):
        self.start("""
            import signal
            signal.signal(signal.SIGINT, signal.default_int_handler)
            try:
                glpick.view(SQUARE, HALVES)
            except KeyboardInterrupt:
                tell("stopped")
            """)
        self.viewer.send_signal(signal.SIGINT)
        self.assertEqual(self.viewer.wait(PATIENCE_SECONDS), 0)
        self.assertEqual(json.loads(self.viewer.stdout.read()), ["stopped"])


class Failures(support.Case):
    def test_they_are_raised_with_the_viewers_message(self):
        self.raises(ValueError, "--mode: unknown value", glpick.view, SQUARE, HALVES, mode="no")
        self.raises(ValueError, "one line", glpick.view, SQUARE, landmarks=["a\nb"])
        self.enterContext(mock.patch.dict(os.environ, DISPLAY=environment["DISPLAY"]))
        self.raises(ValueError, "^landmarks: line 1", glpick.view, SQUARE, landmarks=["n" * 200],
                    color=None)
        self.assertRegex(self.run_python("""
            try:
                glpick.view(SQUARE)
            except RuntimeError as error:
                print(error)
            """, env=self.without_gl()), "^there is no display")


if __name__ == "__main__":
    main()
