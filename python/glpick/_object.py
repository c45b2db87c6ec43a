"""An object of a scene: reading its mesh, and editing it."""

from __future__ import annotations

import os
from collections.abc import Mapping
from types import MappingProxyType
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _arrays
from ._arrays import Arrays, Doubles, Integers
from ._handle import Handle, Path
from ._selection import Selection

POINT, LINE, FACE = range(3)

_STYLE_KEYS = ("name", "color", "hidden", "pickable", "overlay", "cull", "point_size", "line_width",
               "surface_tolerance", "solid_points", "points_occlude", "points_on_surfaces")


def checked_style(style: dict[str, Any]) -> dict[str, Any]:
    for key in style.keys() - _STYLE_KEYS:
        raise TypeError(f"unexpected argument {key!r}; a style has {', '.join(_STYLE_KEYS)}")
    return {key: value for key, value in style.items() if value is not None}


def mesh_arrays(vertices: ArrayLike, faces: Any, lines: ArrayLike | None, points: ArrayLike | None,
                tags: ArrayLike | None, uvs: ArrayLike | None) -> Arrays:
    if hasattr(vertices, "vertices") or isinstance(vertices, (str, os.PathLike)):
        raise TypeError("vertices: expected an array; give a mesh's own vertices and faces, or "
                        "load a file")
    arrays = _arrays.positions("vertices", vertices)
    if faces is not None:
        arrays.update(_arrays.faces(faces))
    if lines is not None and len(segments := _arrays.pairs("lines", lines)):
        arrays["lines"] = segments
    if points is not None:
        arrays["points"] = _arrays.chosen("points", points, lambda: len(np.asarray(vertices)))
    if tags is not None:
        arrays["tags"] = _arrays.numbers("tags", tags, least=-1)
    if uvs is not None:
        arrays["uvs"] = _arrays.rows("uvs", uvs, 2).astype(np.float32)
    return arrays


class Object:
    """A mesh, with its place in the scene. It is equal to its number, which hits give.

    The arrays that it gives are read-only copies.
    """

    __slots__ = ("_handle", "_number")

    def __init__(self, handle: Handle, number: int) -> None:
        self._handle = handle
        self._number = number

    @property
    def number(self) -> int:
        return self._number

    def __index__(self) -> int:
        return self._number

    def __eq__(self, other: object) -> bool:
        if isinstance(other, Object):
            return self._handle is other._handle and self._number == other._number
        return self._number == other

    def __hash__(self) -> int:
        return hash(self._number)

    def __repr__(self) -> str:
        if self._number in self._handle.removed:
            return f"<glpick.Object {self._number}, removed>"
        return f"<glpick.Object {self._number} {self.name!r}>"

    def _live(self) -> int:
        if self._number in self._handle.removed:
            raise ValueError(f"object {self._number} was removed")
        return self._number

    def _read(self, dtype: type, operation: str, *shape: int, **keys: Any) -> NDArray[Any]:
        array = self._handle.array(dtype, operation, object=self._live(), **keys)
        return _frozen(array.reshape(-1, *shape))

    def _edit(self, operation: str, arrays: Arrays | None = None, **keys: Any) -> None:
        self._handle.call(operation, arrays, object=self._live(), **keys)
        if operation in ("move", "set_mesh", "set_colors"):
            self._handle.reshaped.add(self._number)

    def _describe(self) -> Any:
        return self._handle.json("describe", object=self._live())

    def _chosen(self, name: str, value: Any, kind: str) -> Integers:
        """Some of its vertices or faces, from numbers, a mask or a selection."""
        if isinstance(value, Selection):
            if value.kind != kind or value._handle is not self._handle:
                raise ValueError(f"{name}: expected a selection of {kind}s in this object's scene")
            return np.unique(value.in_object(self).numbers)
        counted = "faces" if kind == "face" else "vertices"
        return _arrays.chosen(name, value, lambda: int(self._describe()[counted]))

    def _primitives(self, dimension: int) -> tuple[Integers, Integers, Integers]:
        """All of their vertex numbers, and the size and the tag of each."""
        numbers = self._read(np.int32, "primitives", dimension=dimension)
        count = int(numbers[-1])
        end = len(numbers) - 1 - 2 * count
        return numbers[:end], numbers[end:end + count], numbers[end + count:-1]

    @property
    def name(self) -> str:
        return str(self._describe()["name"])

    @property
    def groups(self) -> list[str]:
        """The tags' names, such as an OBJ file's groups."""
        return list(self._describe().get("groups", ()))

    @property
    def vertices(self) -> Doubles:
        """(N, 3), in the mesh's own space."""
        return self._read(np.float64, "positions", 3)

    @property
    def faces(self) -> NDArray[Any]:
        """(N, corners), or if the faces differ in size, an array of N arrays."""
        corners, sizes, _ = self._primitives(FACE)
        if not len(sizes) or sizes.min() == sizes.max():
            return corners.reshape(-1, sizes[0] if len(sizes) else 3)
        return _frozen(np.fromiter(np.split(corners, np.cumsum(sizes[:-1])), object, len(sizes)))

    @property
    def lines(self) -> Integers:
        """(N, 2): the line segments, which do not include the faces' edges."""
        return self._primitives(LINE)[0].reshape(-1, 2)

    @property
    def points(self) -> Integers:
        """The vertex of each point primitive."""
        return self._primitives(POINT)[0]

    @property
    def tags(self) -> Integers:
        """The tag of each face, or without faces, of each line or point. It is -1 for none."""
        counts = self._describe()
        return self._primitives(FACE if counts["faces"] else LINE if counts["lines"] else POINT)[2]

    @property
    def colors(self) -> NDArray[np.uint8] | None:
        """RGBA for each vertex. Set it to RGB or RGBA, as integers to 255 or as fractions."""
        return self._get_colors(of_faces=False)

    @colors.setter
    def colors(self, value: ArrayLike) -> None:
        self._edit("set_colors", {"colors": _arrays.colors("colors", value)})

    @property
    def face_colors(self) -> NDArray[np.uint8] | None:
        """The same for each face. Setting either kind drops the other."""
        return self._get_colors(of_faces=True)

    @face_colors.setter
    def face_colors(self, value: ArrayLike) -> None:
        self._edit("set_colors", {"colors": _arrays.colors("face_colors", value)}, of_faces=True)

    def _get_colors(self, of_faces: bool) -> NDArray[np.uint8] | None:
        rgba = self._read(np.uint8, "colors", 4, of_faces=of_faces)
        return rgba if len(rgba) else None

    @property
    def transform(self) -> Doubles:
        """From the mesh's space to the world, after each instance's own matrix."""
        return _frozen(_arrays.by_rows(np.array(self._describe()["transform"], np.float64)))

    @transform.setter
    def transform(self, value: ArrayLike) -> None:
        matrix = _arrays.by_columns(_arrays.affine("transform", value))
        self._edit("set_transform", {"transform": matrix})

    @property
    def matrices(self) -> Doubles:
        """(instances, 4, 4): each instance's whole matrix, from the mesh's space to the world."""
        return _frozen(_arrays.by_rows(self._read(np.float64, "matrices", 16)))

    def set_instances(self, matrices: ArrayLike) -> None:
        """Places a copy of the mesh by each of these matrices, and then by the transform."""
        flat = _arrays.by_columns(_arrays.affine("instances", matrices, many=True))
        self._edit("set_instances", {"instances": flat})

    @property
    def style(self) -> Mapping[str, Any]:
        """The keys that set_style takes."""
        return MappingProxyType(self._describe()["style"])

    def set_style(self, **style: Any) -> None:
        """Changes name, color, hidden, pickable, overlay, cull, point_size, line_width,
        surface_tolerance, solid_points, points_occlude or points_on_surfaces, as in a scene file.
        """
        self._edit("set_style", style=checked_style(style))

    def move(self, positions: ArrayLike, vertices: ArrayLike | None = None) -> None:
        """Gives new positions, in the mesh's own space, to these vertices or to all.

        A mesh that was made of 32-bit floats rounds them to floats.
        """
        numbers = None if vertices is None else self._chosen("vertices", vertices, "point")
        arrays = _arrays.positions("positions", np.atleast_2d(positions) if np.size(positions)
                                   else positions)
        count = self._describe()["vertices"] if numbers is None else len(numbers)
        for array in arrays.values():
            if array is not None and len(array) != count:
                raise ValueError(f"positions: expected {count}, one for each vertex, "
                                 f"not {len(array)}")
        self._edit("move", {**arrays, "vertices": numbers})

    @property
    def hidden_faces(self) -> Integers:
        return self._read(np.int32, "hidden_faces")

    def hide(self, faces: ArrayLike | None = None) -> None:
        """These faces, or the whole object, then neither answer nor hide. Numbers stay."""
        self._set_hidden(faces, True)

    def show(self, faces: ArrayLike | None = None) -> None:
        """Undoes hide. With no faces, it shows the object and all of its faces."""
        self._set_hidden(faces, False)

    def _set_hidden(self, faces: ArrayLike | None, hidden: bool) -> None:
        numbers = None if faces is None else self._chosen("faces", faces, "face")
        self._edit("hide", {"faces": numbers}, hidden=hidden)

    def replace(self, vertices: ArrayLike, faces: Any = None, *, lines: ArrayLike | None = None,
                points: ArrayLike | None = None, tags: ArrayLike | None = None,
                uvs: ArrayLike | None = None) -> None:
        """Gives it another mesh, as Scene.add takes one. Its colour arrays are dropped."""
        self._edit("set_mesh", mesh_arrays(vertices, faces, lines, points, tags, uvs))

    def append(self, vertices: ArrayLike, faces: Any = None, *, lines: ArrayLike | None = None,
               points: ArrayLike | None = None, tags: ArrayLike | None = None,
               uvs: ArrayLike | None = None) -> None:
        """Adds to its mesh. The new faces, lines and points count from the first new vertex.

        Its colour arrays and its file's materials are dropped, with a warning.
        """
        self._edit("set_mesh", mesh_arrays(vertices, faces, lines, points, tags, uvs), append=True)

    def remove(self) -> None:
        """Takes it out of the scene. Its number is not used again."""
        self._handle.call("set_mesh", mesh_arrays([], None, None, None, None, None),
                          object=self._live())
        self.hide()
        self._handle.removed.add(self._number)

    def save(self, path: Path) -> None:
        """Saves its file with the moved vertices, or its mesh as OBJ, PLY, STL or XYZ.

        The transform is not applied. All of a glTF file's objects are saved together.
        """
        self._handle.call("save", object=self._live(), path=os.fsencode(path))


def _frozen(array: NDArray[Any]) -> NDArray[Any]:
    """So that writing to a copy, which would change nothing in the scene, is an error."""
    array.flags.writeable = False
    return array
