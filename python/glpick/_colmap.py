"""Reads the cameras of COLMAP's text model."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

import numpy as np

from ._arrays import Doubles

# The models that are a pinhole camera when their remaining parameters are zero, and how many focal
# lengths each has before cx and cy. The fisheye models never are.
_FOCAL_LENGTHS = {"SIMPLE_PINHOLE": 1, "PINHOLE": 2, "SIMPLE_RADIAL": 1, "RADIAL": 1, "OPENCV": 2,
                  "FULL_OPENCV": 2, "FOV": 2}


class Image(NamedTuple):
    name: str
    place: str  # its file and line
    size: tuple[int, int]
    intrinsics: tuple[float, ...]  # fx, fy, cx, cy
    world_to_camera: Doubles


@contextmanager
def errors_at(place: str) -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        raise ValueError(f"{place}: {error}") from None


def _lines(folder: str, name: str) -> Iterator[tuple[str, str]]:
    """The place and the text of each line that is neither blank nor a comment."""
    path = os.path.join(folder, name + ".txt")
    if not os.path.exists(path) and os.path.exists(os.path.join(folder, name + ".bin")):
        raise ValueError(f"{folder} has a binary model; write it as text with "
                         "colmap model_converter --output_type TXT")
    with open(path, encoding="utf-8-sig", errors="surrogateescape") as file:
        for number, line in enumerate(file, 1):
            if "\0" in line:
                raise ValueError(f"{path}: expected text in UTF-8, not UTF-16 or binary data")
            if (text := line.strip()) and not text.startswith("#"):
                yield f"{path}: line {number}", text


def _lens(fields: list[str]) -> tuple[tuple[int, int], tuple[float, ...]]:
    if len(fields) < 7:
        raise ValueError("expected CAMERA_ID MODEL WIDTH HEIGHT PARAMS")
    model, parameters = fields[1], [float(field) for field in fields[4:]]
    count = _FOCAL_LENGTHS.get(model)
    if count is None or any(parameters[count + 2:]):
        raise ValueError(f"camera {fields[0]} is {model!r}, whose lens distortion is not modelled; "
                         "use the model that colmap image_undistorter writes")
    if len(parameters) < count + 2:
        raise ValueError(f"{model} needs {count + 2} parameters")
    return ((int(fields[2]), int(fields[3])),
            (parameters[0], parameters[count - 1], *parameters[count:count + 2]))


def _pose(fields: list[str]) -> Doubles:
    """From a quaternion w, x, y, z and a translation."""
    values = np.array([float(field) for field in fields])
    length = np.linalg.norm(values[:4])
    if not (np.isfinite(values).all() and length > 0):
        raise ValueError("the pose is not a rotation and a translation")
    w, x, y, z = values[:4] / length
    cross = np.array([[0, -z, y], [z, 0, -x], [-y, x, 0]])
    pose = np.eye(4)
    pose[:3, :3] += 2 * w * cross + 2 * cross @ cross
    pose[:3, 3] = values[4:]
    return pose


def _lists_points(line: str) -> bool:
    """Whether this is an image's second line, of X Y POINT3D_ID. Tools may leave those out."""
    fields = line.split()
    return len(fields) % 3 == 0 and all(_is_number(field) for field in fields[:12])


def _is_number(field: str) -> bool:
    try:
        float(field)
    except ValueError:
        return False
    return True


def read(folder: str) -> list[Image]:
    # A lens is checked only if an image has it, since a model may keep cameras that it never uses.
    lenses = {line.split()[0]: (place, line.split()) for place, line in _lines(folder, "cameras")}
    images: dict[str, Image] = {}
    points_may_follow = False
    for place, line in _lines(folder, "images"):
        if points_may_follow and _lists_points(line):
            points_may_follow = False
            continue
        points_may_follow = True
        fields = line.split(maxsplit=9)
        with errors_at(place):
            if len(fields) < 10:
                raise ValueError("expected IMAGE_ID QW QX QY QZ TX TY TZ CAMERA_ID NAME")
            if fields[8] not in lenses:
                raise ValueError(f"cameras.txt has no camera {fields[8]!r}")
            if fields[9] in images:
                raise ValueError(f"an earlier image is also called {fields[9]!r}")
            pose = _pose(fields[1:8])
        lens_place, lens = lenses[fields[8]]
        with errors_at(lens_place):
            images[fields[9]] = Image(fields[9], place, *_lens(lens), pose)
    return list(images.values())
