"""Drives the real window under Xvfb with xdotool. GLPICK names the program.

The X server delivers input in order, so each check waits for its effect and never for a time.
"""
import ctypes
import json
import os
import queue
import shutil
import subprocess
import sys
import tempfile
import threading
import time
import unittest
from pathlib import Path

from xvfb import start_xvfb

PATIENCE_SECONDS = 60
SKIPPED = 77

program = os.path.abspath(os.environ["GLPICK"])
environment = dict(os.environ)


def start_display():
    """Call this from setUpModule."""
    environment["DISPLAY"] = start_xvfb()
    environment.pop("WAYLAND_DISPLAY", None)


def run(*command, **options):
    return subprocess.run([str(word) for word in command], env=environment, capture_output=True,
                          text=True, timeout=PATIENCE_SECONDS, **options)


def set_screen_scale(scale):
    """Sets the root window's Xft.dpi, as a desktop does for a HiDPI screen."""
    resource_manager, string, replace = 23, 31, 0
    x11 = ctypes.CDLL("libX11.so.6")
    x11.XOpenDisplay.restype = ctypes.c_void_p
    x11.XDefaultRootWindow.restype = ctypes.c_ulong
    display = ctypes.c_void_p(x11.XOpenDisplay(environment["DISPLAY"].encode()))
    value = f"Xft.dpi: {96 * scale}\n".encode()
    x11.XChangeProperty(display, ctypes.c_ulong(x11.XDefaultRootWindow(display)),
                        ctypes.c_ulong(resource_manager), ctypes.c_ulong(string), 8, replace,
                        value, len(value))
    x11.XCloseDisplay(display)


def main():
    needed = "Xvfb", "xdotool", "xclip", "setxkbmap"
    missing = [tool for tool in needed if not shutil.which(tool)]
    if missing:
        print("skipped: these tests need " + ", ".join(missing))
        sys.exit(SKIPPED)
    unittest.main()


class WindowCase(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def wait_for(self, what, condition):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not (result := condition()):
            self.assertIsNone(self.viewer.poll(), f"the viewer ended before {what}")
            self.assertLess(time.monotonic(), deadline, f"timed out waiting for {what}")
            time.sleep(0.02)
        return result

    def start(self, *arguments, **options):
        self.launch(*arguments, **options)
        self.find_window()

    def launch(self, *arguments, **options):
        viewer = self.viewer = subprocess.Popen(
            [program, "view", *map(str, arguments)], env=environment, cwd=self.folder,
            stdout=subprocess.PIPE, text=True, **options)
        lines = self.lines = queue.Queue()
        reader = threading.Thread(target=lambda: [lines.put(line) for line in viewer.stdout])
        reader.start()
        for step in viewer.stdout.close, reader.join, viewer.wait, viewer.kill:
            self.addCleanup(step)

    def find_window(self):
        self.window = self.wait_for("a window", lambda: run(
            "xdotool", "search", "--all", "--onlyvisible", "--pid", self.viewer.pid, "--name",
            "^glpick").stdout.strip())
        self.do(*self.to(3, 200))

    def to(self, x, y):
        return "mousemove", "--window", self.window, x, y

    def do(self, *words):
        result = run("xdotool", *words)
        self.assertEqual(result.returncode, 0, result.stderr)

    def click(self, x, y, modifier=None):
        words = *self.to(x, y), "click", "--delay", 0, 1
        self.do(*(("keydown", modifier, *words, "keyup", modifier) if modifier else words))
        return json.loads(self.lines.get(timeout=PATIENCE_SECONDS))

    def double_click(self, x, y, modifier=None):
        words = *self.to(x, y), "click", "--repeat", 2, "--delay", 1, 1
        self.do(*(("keydown", modifier, *words, "keyup", modifier) if modifier else words))
        return [json.loads(self.lines.get(timeout=PATIENCE_SECONDS)) for _ in range(2)][1]

    def press_button(self, x, y):
        """A click on a widget prints nothing."""
        self.do(*self.to(x, y), "click", "--delay", 0, 1)

    def enter(self, key, text):
        """Opens a prompt with a key, and answers it."""
        self.do("key", key)
        self.do("type", "--", text)
        self.do("key", "Return")

    def drag(self, start, end, *meanwhile):
        middle = [(a + b) // 2 for a, b in zip(start, end)]
        self.do(*self.to(*start), "mousedown", 1, *self.to(*middle), *self.to(*end), *meanwhile)
        self.do("mouseup", 1)

    def expect_title(self, text):
        self.wait_for(f"'{text}' in the title",
                      lambda: text in run("xdotool", "getwindowname", self.window).stdout)

    def written(self, name):
        path = self.folder / name
        self.wait_for(name, path.exists)
        return path

    def quit(self, *keys):
        self.do("key", *keys)
        self.assertEqual(self.viewer.wait(PATIENCE_SECONDS), 0)
