"""Seeded runs of calls, deletions and bad values, on shared scenes from several threads.

A call may raise one of the usual exceptions. Anything else ends the process.
"""

import collections
import gc
import os
import random
import threading
import warnings

import numpy as np

import glpick
from harness import ASSETS
from support import CUBE, CUBE_FACES, HALVES, SQUARE, torus, translation

USUAL = ValueError, TypeError, IndexError, OSError
KINDS = "point", "line", "face", "group", "object"
JUNK = [None, -1, 0, 2 ** 31, 2 ** 70, 1e300, -1e-300, float("nan"), float("inf"), "", "face",
        b"\0",
        [], [[]], {}, object(), np.zeros((0, 3)), np.ones((3, 3)), np.full((4, 4), 1e30), [2 ** 30]]


class Run:
    """One thread's calls. The lists of scenes, objects and selections are shared."""

    def __init__(self, seed, shared):
        self.random = random.Random(seed)
        self.scenes, self.objects, self.selections = shared
        self.path = f"scratch{seed}"

    def one(self, *choices):
        return self.random.choice(choices)

    def of(self, things):
        return self.one(*things)

    def spoil(self, value):
        """Mostly the value itself; sometimes junk, or the value with one number made extreme."""
        chance = self.random.random()
        if chance < 0.03:
            return self.of(JUNK)
        if chance < 0.08 and isinstance(value, np.ndarray) and value.size:
            value = value.astype(float)
            value.flat[self.random.randrange(value.size)] = self.one(np.nan, -1, 1e29, 1e-40, 9999)
        return value

    def numbers(self, *shape, below=8):
        return np.random.default_rng(self.random.getrandbits(32)).integers(0, below, shape)

    def points(self, *shape):
        return self.numbers(*shape, below=400) / 100 - 2

    def mesh(self):
        cloud = self.points(self.one(0, 1, 300), 3)
        return self.one(torus(12, 6), torus(8, 5, quads=True), (CUBE, CUBE_FACES), (cloud, None),
                        (SQUARE / 50, HALVES), (self.points(8, 3), self.numbers(9, 5)),
                        (self.points(8, 3), [[0, 1, 2], [2, 3, 4, 5], [7, 7, 7]]))

    def matrix(self):
        scales = [self.one(1, 1, 2, -1, 0) for _ in "xyz"]
        return translation(*self.points(3)) @ np.diag([*scales, 1])

    def camera(self):
        return glpick.Camera.look_at(self.points(3) * 3, (0, 0, 0), size=self.one((32, 24), (1, 1)),
                                     ortho=self.one(None, 5))

    def style(self):
        return self.one({}, {}, {"hidden": self.one(True, False)}, {"solid_points": True},
                        {"pickable": self.one(True, False)}, {"point_size": 9}, {"cull": "back"},
                        {"overlay": True}, {"name": "n"}, {"points_occlude": True})

    def calls(self):
        """Each is a function that gives a method, its arguments and its options."""
        def scene():
            return self.of(self.scenes)

        def mesh():
            return self.of(self.objects)

        def chosen():
            return self.of(self.selections)

        def file(*endings):
            return self.path + self.one(*endings)

        pixel = [self.random.uniform(0, 24) for _ in "xy"]
        kind = self.of(KINDS)
        return {
            "scene": lambda: (glpick.Scene, [], {}),
            "add": lambda: (scene().add, self.mesh(), {**self.style(), "transform": self.matrix()}),
            "wires": lambda: (scene().add, [self.points(8, 3)], {
                "lines": self.numbers(5, 2), "tags": self.numbers(5), "points": self.numbers(2),
                "colors": self.numbers(8, 3), "groups": ["a", "b"]}),
            "load": lambda: (scene().load, [ASSETS / self.one("cube.obj", "demo.json", "no.obj")],
                             {}),
            "clip": lambda: (setattr, [scene(), "clip_planes", self.points(self.one(0, 1), 4)], {}),
            "info": lambda: (scene().info, [], {"check": True}),
            "pick": lambda: (scene().pick, [self.camera(), *pixel, self.one(kind, "auto")],
                             {"engine": self.one("ray", "color"), "snap": self.one(None, "all")}),
            "pick_all": lambda: (scene().pick_all, [self.camera(), *pixel, kind], {"radius": 20}),
            "pick_many": lambda: (scene().pick_many, [self.camera(), self.points(99, 2) * 9, kind],
                                  {}),
            "cast_rays": lambda: (scene().cast_rays, [self.points(9, 3), self.points(9, 3)], {}),
            "visible": lambda: (scene().are_visible, [self.camera(), self.points(9, 3)], {}),
            "render": lambda: (scene().render, [self.camera()], {}),
            "picture": lambda: (scene().picture, [self.camera(), self.one(None, chosen())], {}),
            "region": lambda: (scene().select, [self.camera()],
                               {"mode": kind, "lasso": self.points(5, 2) * 20}),
            "numbers": lambda: (scene().select, [], {"mode": kind, "elements": self.numbers(1, 2)}),
            "read_file": lambda: (scene().load_selection, [file(".json", ".csv")], {}),
            "read": lambda: (getattr, [mesh(), self.one(
                "vertices", "faces", "lines", "tags", "matrices", "colors", "face_colors", "style",
                "hidden_faces")], {}),
            "move": lambda: (mesh().move, [self.points(2, 3), self.numbers(2)], {}),
            "transform": lambda: (setattr, [mesh(), "transform", self.matrix()], {}),
            "colors": lambda: (setattr, [mesh(), self.one("colors", "face_colors"),
                                         self.numbers(self.one(6, 8), 3)], {}),
            "instances": lambda: (mesh().set_instances,
                                  [np.array([self.matrix()] * self.one(0, 1, 3))], {}),
            "style": lambda: (mesh().set_style, [], self.style()),
            "hide": lambda: (self.one(mesh().hide, mesh().show), [self.one(None, self.numbers(2))],
                             {}),
            "replace": lambda: (self.one(mesh().replace, mesh().append), self.mesh(), {}),
            "remove": lambda: (mesh().remove if self.random.random() < 0.3 else gc.collect, [], {}),
            "save": lambda: (mesh().save, [file(".obj", ".ply", ".stl")], {}),
            "step": lambda: (getattr(chosen(), self.one(
                "grow", "shrink", "boundary", "loops", "measure", "__invert__")), [], {}),
            "extend": lambda: (chosen().extend, [self.one("surface", "loop", "connected")], {}),
            "convert": lambda: (self.one(chosen().convert, chosen().neighbors), [kind], {}),
            "combine": lambda: (chosen().__xor__, [chosen()], {}),
            "export": lambda: (chosen().export, [file(".obj", ".ply", ".stl")], {}),
            "save_file": lambda: (chosen().save, [file(".json", ".csv")], {})}

    def keep(self, result):
        """Storing a result deletes an earlier one, which another thread may be using."""
        for kind, things in ((glpick.Scene, self.scenes), (glpick.Object, self.objects),
                             (glpick.Selection, self.selections)):
            chance = 0.3 if kind is glpick.Scene else 1
            if isinstance(result, kind) and self.random.random() < chance:
                things[self.random.randrange(len(things))] = result
        if isinstance(result, list) and result:
            self.keep(self.of(result))

    def run(self, count, succeeded):
        for _ in range(count):
            name, make = self.of(list(self.calls().items()))
            try:
                call, arguments, options = make()
                # An attribute's owner and name stay, since Python itself would refuse others.
                fixed = 2 if call in (getattr, setattr) else 0
                self.keep(call(*arguments[:fixed], *map(self.spoil, arguments[fixed:]),
                               **{key: self.spoil(value) for key, value in options.items()}))
                succeeded[name] += 1
            except USUAL:
                pass


def main(seed, thread_count, count):
    """Prints the calls that never succeeded, which would then have tested nothing."""
    warnings.simplefilter("ignore")
    threading.excepthook = lambda fault: (threading.__excepthook__(fault), os._exit(1))
    scenes = [glpick.Scene() for _ in range(3)]
    shared = (scenes, [scene.add(CUBE, CUBE_FACES) for scene in scenes * 2],
              [scene.select(mode="face", elements=[1]) for scene in scenes])
    succeeded = collections.Counter()
    runs = [Run(100 * seed + number, shared) for number in range(thread_count)]
    threads = [threading.Thread(target=run.run, args=(count, succeeded)) for run in runs]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    print(sorted(runs[0].calls().keys() - succeeded.keys()))
