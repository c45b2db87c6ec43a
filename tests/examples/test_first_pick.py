"""The GLFW example, clicked in a real window on an X server of the test's own."""

import os
import subprocess
import unittest

from harness import TIMEOUT


class FirstPick(unittest.TestCase):
    def start(self, *command, **options):
        process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True, **options)
        self.addCleanup(process.communicate, timeout=TIMEOUT)
        self.addCleanup(process.terminate)
        return process

    def test_clicks_name_a_vertex_an_edge_a_triangle_and_nothing(self):
        server = self.start("Xvfb", "-displayfd", "1", "-screen", "0", "800x600x24", "-nolisten",
                            "tcp", "-noreset", stderr=subprocess.DEVNULL)
        env = {**os.environ, "DISPLAY": f":{int(server.stdout.readline())}"}
        # GLFW unloads the GLX driver, whose memory then looks leaked and has no name to suppress.
        env["LSAN_OPTIONS"] = "detect_leaks=0"
        example = self.start(os.environ["FIRST_PICK"], env=env)
        self.assertIn("Click", example.stdout.readline())

        def xdotool(*words):
            return subprocess.check_output(["xdotool", *map(str, words)], env=env, text=True,
                                           timeout=TIMEOUT)
        window = xdotool("search", "--sync", "--onlyvisible", "--name", "first pick").split()[0]
        # The strip's columns are at x = 50, 250 and 450, and its rows at y = 80 and 320.
        for x, y, answers in ((252, 82, ["vertex 2"]), (251, 200, ["edge 2 3", "edge 3 2"]),
                              (400, 260, ["triangle 3"]), (10, 10, ["nothing"])):
            xdotool("mousemove", "--window", window, x, y, "click", 1)
            self.assertIn(example.stdout.readline().strip(), answers)
        xdotool("windowfocus", "--sync", window, "keydown", "Escape")
        self.assertEqual(example.wait(TIMEOUT), 0)


if __name__ == "__main__":
    unittest.main()
