"""Writes a scene as files that the viewer opens with the same numbering."""

import json
import os
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._handle import Handle, Load, file_version, warn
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
    if counts.get("textured"):
        warn("a file that has changed, or has moved vertices, is shown without its textures and "
             "their cut-outs")
    has_primitives = counts["faces"] or counts["lines"]
    plain_points = np.arange(0 if has_primitives else counts["vertices"])
    if counts["vertices"] and (tags < 0).all() and np.array_equal(points, plain_points):
        name = f"{mesh.number}.ply"
        _write_ply(os.path.join(folder, name), mesh)
        return {"file": os.path.join(os.pardir, name)}
    if mesh.colors is not None or mesh.face_colors is not None:
        warn(f"object {mesh.number} is shown without its colours, since it has tags or points")
    draw: dict[str, Any] = ({"faces": mesh.faces} if counts["faces"] else
                            {"mode": "points", "count": 0})
    return {**draw, "positions": mesh.vertices, "lines": mesh.lines, "points": points,
            "tags": tags.astype(np.uint32), "groups": mesh.groups}


def _state(handle: Handle, number: int, matrices_key: str) -> dict[str, Any]:
    """All that a scene file can say of an object, but for its mesh."""
    if number in handle.removed:
        return {"hidden": True}
    mesh = Object(handle, number)
    return {**mesh.style, matrices_key: mesh.matrices, "hidden_faces": mesh.hidden_faces}


def _own_entry(handle: Handle, number: int, folder: str) -> dict[str, Any]:
    geometry = ({"mode": "points", "positions": []} if number in handle.removed else
                _geometry(Object(handle, number), folder))
    return {**geometry, **_state(handle, number, "instances")}


def _can_be_repeated(handle: Handle, load: Load) -> bool:
    return (handle.reshaped.isdisjoint(load.objects) and load.version is not None and
            load.version == file_version(load.path))


def write(handle: Handle, folder: str) -> list[str]:
    """Returns the viewer's arguments.

    A file whose meshes are as they were loaded is opened again, so that it keeps its textures.
    """
    loads = {load.objects.start: load for load in handle.loads if _can_be_repeated(handle, load)}
    count = handle.json("object_count")
    entries: list[dict[str, Any]] = []
    number = 0
    while number < count:
        if load := loads.get(number):
            entries.append({"file": load.path,
                            "parts": [_state(handle, part, "matrices") for part in load.objects]})
        else:
            entries.append(_own_entry(handle, number, folder))
        number += len(load.objects) if load else 1
    # The window, and the files that it saves, are named after this one.
    name = os.path.splitext(os.path.basename(loads[0].path))[0] if 0 in loads else "scene"
    os.mkdir(os.path.join(folder, "scene"))
    path = os.path.join(folder, "scene", name + ".json")
    with open(path, "w", encoding="utf-8") as file:
        json.dump({"objects": entries, "clip_planes": handle.array(np.float64, "clip_planes")},
                  file, default=lambda array: array.tolist())
    return [path] + ["--outside-folder"] * any(load.outside_folder for load in loads.values())
