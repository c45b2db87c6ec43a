"""Shapes, and the geometry that gives the expected values. None of it uses glpick's."""

import os
import subprocess
import sys
import textwrap
import warnings

import numpy as np

import glpick
import harness

# A sanitizer's runtime is preloaded for Python alone. The glpick program has its own.
FOR_PYTHON = {"LD_PRELOAD": os.environ.pop("LD_PRELOAD", "")}

K = np.array([[500.0, 0, 310.25], [0, 520, 245.5], [0, 0, 1]])
SIZE = (640, 480)
# World (x, y) is at pixel (x, 100 - y).
FLAT = glpick.Camera.look_at((50, 50, 100), (50, 50, 0), ortho=100, size=(100, 100))
SQUARE = np.array([[10.0, 10, 0], [90, 10, 0], [90, 90, 0], [10, 90, 0]])
HALVES = np.array([[0, 1, 2], [0, 2, 3]])
CUBE = np.array([[x, y, z] for z in (-1, 1) for y in (-1, 1) for x in (-1, 1)], float)
# Their normals are -z, +z, -y, +y, -x and +x.
CUBE_FACES = np.array([[0, 2, 3, 1], [4, 5, 7, 6], [0, 1, 5, 4], [2, 6, 7, 3], [0, 4, 6, 2],
                       [1, 3, 7, 5]])


def torus(around=24, across=12, quads=False):
    i, j = np.divmod(np.arange(around * across), across)
    u, v = 2 * np.pi * i / around, 2 * np.pi * j / across
    ring = 1 + 0.4 * np.cos(v)
    vertices = np.stack([ring * np.cos(u), ring * np.sin(u), 0.4 * np.sin(v)], axis=1)
    a, b, c, d = ((i + di) % around * across + (j + dj) % across
                  for di, dj in ((0, 0), (1, 0), (1, 1), (0, 1)))
    return vertices, (np.stack([a, b, c, d], 1) if quads else
                      np.stack([a, b, c, a, c, d], 1).reshape(-1, 3))


def scene_of(*mesh, **options):
    scene = glpick.Scene()
    scene.add(*mesh, **options)
    return scene


def translation(x=0, y=0, z=0):
    matrix = np.eye(4)
    matrix[:3, 3] = x, y, z
    return matrix


def opencv_pose(eye, target=(0, 0, 0), up=(0, 0, 1)):
    """World to camera, with x right, y down and z forward."""
    forward = np.subtract(target, eye) / np.linalg.norm(np.subtract(target, eye))
    right = np.cross(forward, up) / np.linalg.norm(np.cross(forward, up))
    pose = np.eye(4)
    pose[:3, :3] = right, np.cross(forward, right), forward
    pose[:3, 3] = -pose[:3, :3] @ eye
    return pose


POSE = opencv_pose((2.1, -2.3, 1.9))


def project(points, pose=POSE, intrinsics=K):
    """OpenCV's u, v and depth."""
    seen = (points @ pose[:3, :3].T + pose[:3, 3]) @ intrinsics.T
    return np.concatenate([seen[..., :2] / seen[..., 2:], seen[..., 2:]], axis=-1)


def pixel_rays(uv, pose=POSE, intrinsics=K):
    """The eye, and directions whose parameter is the depth."""
    directions = np.c_[uv, np.ones(len(uv))] @ np.linalg.inv(intrinsics).T @ pose[:3, :3]
    return -pose[:3, :3].T @ pose[:3, 3], directions


def first_hits(vertices, faces, origin, directions):
    """Each ray's face or -1, its parameter and its weights, by solving for every triangle."""
    a, b, c = np.moveaxis(vertices[faces], 1, 0)
    normals, offsets = np.cross(b - a, c - a), origin - a
    with np.errstate(all="ignore"):
        scale = -1 / (directions @ normals.T)
        t = (offsets * normals).sum(1) * scale
        u = directions @ np.cross(c - a, offsets).T * scale
        v = directions @ np.cross(offsets, b - a).T * scale
        t = np.where((t > 0) & (u >= 0) & (v >= 0) & (u + v <= 1), t, np.inf)
    best = np.arange(len(t)), t.argmin(1)
    return (np.where(np.isinf(t[best]), -1, best[1]), t[best],
            np.stack([1 - u[best] - v[best], u[best], v[best]], 1))


class Case(harness.Case):
    """A warning that a test does not expect is a failure."""

    def setUp(self):
        super().setUp()
        self.enterContext(warnings.catch_warnings())
        warnings.simplefilter("error")

    def same(self, actual, expected):
        self.assertEqual(np.asarray(actual).tolist(), np.asarray(expected).tolist())

    def close(self, actual, expected, tolerance=1e-9):
        np.testing.assert_allclose(actual, expected, rtol=0, atol=tolerance)

    def raises(self, kind, pattern, call, *arguments, **options):
        with self.subTest(pattern), self.assertRaisesRegex(kind, pattern):
            call(*arguments, **options)

    def run_python(self, code, *arguments, env=None):
        """Runs a program that has all of this module's names. It must end well."""
        env = {**(env or os.environ), **FOR_PYTHON}
        env["PYTHONPATH"] = os.pathsep.join([os.path.dirname(__file__), env["PYTHONPATH"]])
        result = subprocess.run(
            [sys.executable, "-B", "-X", "faulthandler", "-c",
             "from support import *\n" + textwrap.dedent(code), *map(str, arguments)],
            env=env, cwd=self.folder, capture_output=True, text=True, timeout=4 * harness.TIMEOUT)
        self.assertEqual(result.returncode, 0, result.stdout[-2000:] + result.stderr[-6000:])
        return result.stdout.strip()
