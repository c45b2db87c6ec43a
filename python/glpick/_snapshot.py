"""Writes a scene as files that the viewer opens with the same numbering."""

import json
import os
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._handle import Handle, Load, file_version
from ._object import FACE, Object


def _rgba(colors: NDArray[np.uint8] | None) -> str:
    channels = () if colors is None else ("red", "green", "blue", "alpha")
    return "".join(f"property uchar {channel}\n" for channel in channels)


def _write_ply(path: str, mesh: Object) -> None:
    """Object.save would do, but the colours that were given as arrays are not the library's."""
    vertices, lines, colors, face_colors = mesh.vertices, mesh.lines, mesh.colors, mesh.face_colors
    corners, sizes, _ = mesh._primitives(FACE)
    # The type tells the viewer the positions' precision.
    is_float = np.array_equal(vertices, vertices.astype(np.float32))
    rows = vertices.astype("<f4" if is_float else "<f8").view(np.uint8)
    if colors is not None:
        rows = np.hstack([rows, colors])
    starts = np.cumsum(sizes) - sizes
    # A face is its size, its corners and its colour, all in words of four bytes.
    faces = np.insert(corners, starts, sizes).astype("<i4")
    if face_colors is not None:
        faces = np.insert(faces, np.cumsum(sizes + 1), face_colors.view("<i4")[:, 0])
    real = "float" if is_float else "double"
    header = (f"ply\nformat binary_little_endian 1.0\nelement vertex {len(vertices)}\n"
              f"property {real} x\nproperty {real} y\nproperty {real} z\n{_rgba(colors)}"
              f"element face {len(sizes)}\nproperty list int int vertex_indices\n"
              f"{_rgba(face_colors)}element edge {len(lines)}\n"
              "property int vertex1\nproperty int vertex2\nend_header\n")
    with open(path, "wb") as file:
        file.write(header.encode())
        for table in rows, faces, lines.astype("<i4"):
            file.write(table.tobytes())


def _geometry(mesh: Object, folder: str) -> dict[str, Any]:
    """PLY is quick and has colours, but only a scene file's own arrays keep tags and points."""
    counts, tags, points = mesh._describe(), mesh.tags, mesh.points
    has_primitives = counts["faces"] or counts["lines"]
    plain_points = np.arange(0 if has_primitives else counts["vertices"])
    if counts["vertices"] and (tags < 0).all() and np.array_equal(points, plain_points):
        name = f"{mesh.number}.ply"
        _write_ply(os.path.join(folder, name), mesh)
        return {"file": name}
    draw: dict[str, Any] = ({"faces": mesh.faces} if counts["faces"] else
                            {"mode": "points", "count": 0})
    return {**draw, "positions": mesh.vertices, "lines": mesh.lines, "points": points,
            "tags": tags.astype(np.uint32), "groups": mesh.groups}


def _entry(handle: Handle, number: int, folder: str) -> dict[str, Any]:
    if number in handle.removed:
        return {"mode": "points", "positions": [], "hidden": True}
    mesh = Object(handle, number)
    return {**_geometry(mesh, folder), **mesh.style, "instances": mesh.matrices,
            "hidden_faces": mesh.hidden_faces}


def _can_be_repeated(handle: Handle, load: Load) -> bool:
    """A scene file cannot name another, and the files that one names may have changed."""
    return (not load.path.lower().endswith(".json") and handle.edited.isdisjoint(load.objects) and
            load.version is not None and load.version == file_version(load.path))


def write(handle: Handle, folder: str) -> list[str]:
    """Returns the viewer's arguments.

    A mesh file that is as it was loaded is opened again, so that it keeps its textures.
    """
    loads = {load.objects.start: load for load in handle.loads
             if load.objects and _can_be_repeated(handle, load)}
    count = handle.json("object_count")
    entries, number = [], 0
    while number < count:
        load = loads.get(number)
        entries.append({"file": load.path, **load.options} if load else
                       _entry(handle, number, folder))
        number = load.objects.stop if load else number + 1
    planes = handle.array(np.float64, "clip_planes")
    flags = ["--outside-folder"] * any(load.outside_folder for load in loads.values())
    if len(entries) == 1 and loads and not loads[0].options and not len(planes):
        return [loads[0].path, *flags]
    path = os.path.join(folder, "scene.json")
    with open(path, "w", encoding="utf-8") as file:
        json.dump({"objects": entries, "clip_planes": planes}, file,
                  default=lambda array: array.tolist())
    return [path, *flags]
