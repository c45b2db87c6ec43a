"""What picks, rays and renders give."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar, Self

import numpy as np
from numpy.typing import DTypeLike, NDArray

from ._arrays import Arrays, Doubles, Integers

_VECTORS = ("corners", "position", "local_position", "normal", "weights", "uv")


@dataclass(kw_only=True, eq=False)
class Hit:
    """An element at a pixel. The attributes are the keys that `glpick pick` prints.

    One that does not apply is None.
    """

    hit: bool
    kind: str  # "point", "line", "triangle", "quad" or "polygon"
    object: int
    name: str
    instance: int
    primitive: int  # the face, segment or point that the element is, or belongs to
    dimension: int  # of the primitive
    vertices: list[int]
    corners: Doubles  # the world position of each of the vertices
    position: Doubles
    local_position: Doubles
    depth: float
    window_depth: float
    distance: float  # from the cursor, in pixels
    snap: str | None = None
    tag: int | None = None
    group: str | None = None
    # For faces.
    normal: Doubles | None = None
    back_facing: bool | None = None
    nearest_vertex: int | None = None
    nearest_edge: list[int] | None = None
    weights: Doubles | None = None  # one for each of the vertices
    uv: Doubles | None = None
    # For glTF files.
    node: int | None = None
    node_name: str | None = None
    mesh: int | None = None
    mesh_name: str | None = None
    mesh_primitive: int | None = None
    node_path: list[str] | None = None
    extras: Any = None

    @classmethod
    def _from_json(cls, keys: dict[str, Any]) -> Hit:
        for key in _VECTORS:
            if key in keys:
                keys[key] = np.array(keys[key], np.float64)
        return cls(**keys)

    def __repr__(self) -> str:
        return (f"Hit(kind={self.kind!r}, object={self.object}, primitive={self.primitive}, "
                f"vertices={self.vertices}, position={self.position.tolist()})")


class _ArrayResult:
    """Holds only the arrays that were asked for."""

    # Each array's type, and the shape of one item of it.
    _LAYOUT: ClassVar[dict[str, tuple[DTypeLike, tuple[int, ...]]]]
    _BY_REQUEST: ClassVar[str]

    primitive: Integers

    @classmethod
    def _wanted(cls, only: str | Iterable[str] | None) -> list[str]:
        if only is None:
            return [name for name in cls._LAYOUT if name != cls._BY_REQUEST]
        names = [name.strip() for name in only.split(",")] if isinstance(only, str) else list(only)
        for name in names:
            if name not in cls._LAYOUT:
                raise ValueError(f"only: unknown value {name!r}; expected {', '.join(cls._LAYOUT)}")
        return names

    @classmethod
    def _allocate(cls, names: Iterable[str], shape: tuple[int, ...]) -> Arrays:
        return {name: np.empty(shape + cls._LAYOUT[name][1], cls._LAYOUT[name][0])
                for name in names}

    @classmethod
    def _of(cls, arrays: Arrays) -> Self:
        result = cls()
        vars(result).update(arrays)
        return result

    @property
    def hit(self) -> NDArray[np.bool_]:
        """False for each miss."""
        return self.primitive >= 0

    if not TYPE_CHECKING:
        def __getattr__(self, name):
            name = "primitive" if name == "hit" else name
            if name in self._LAYOUT:
                raise AttributeError(f"{name!r} was not asked for: name it in `only`")
            raise AttributeError(f"{type(self).__name__} has no {name!r}")

    def __repr__(self) -> str:
        arrays = ", ".join(f"{name}{list(array.shape)}" for name, array in vars(self).items())
        return f"{type(self).__name__}({arrays})"


class Hits(_ArrayResult):
    """An item for each pixel or ray. A miss has -1 for numbers, an infinite depth, and NaN.

    object, instance, primitive, dimension, tag   as in a Hit; `hit` is False for a miss
    position, normal (3), uv (2)                  as in a Hit, with zeros where that has None
    depth, distance          along the view axis, and in pixels; for a ray, both are along it
    weights (3)              for the places in the face that `weight_corners` (3) gives, which on
                             a triangle are 0, 1, 2
    vertices (4)             -1 after the element's last; of a larger face only the first four,
                             so read Object.faces for those
    corners (4, 3)           the world positions of those vertices
    """

    object: Integers
    instance: Integers
    primitive: Integers
    dimension: Integers
    tag: Integers
    vertices: Integers
    position: Doubles
    depth: Doubles
    distance: Doubles
    normal: Doubles
    uv: Doubles
    weights: Doubles
    weight_corners: Integers
    corners: Doubles

    _LAYOUT = {
        "object": (np.int32, ()), "instance": (np.int32, ()), "primitive": (np.int32, ()),
        "dimension": (np.int32, ()), "tag": (np.int32, ()), "vertices": (np.int32, (4,)),
        "position": (np.float64, (3,)), "depth": (np.float64, ()), "distance": (np.float64, ()),
        "normal": (np.float64, (3,)), "uv": (np.float64, (2,)), "weights": (np.float64, (3,)),
        "weight_corners": (np.int32, (3,)), "corners": (np.float64, (4, 3))}
    _BY_REQUEST = "corners"


class Maps(_ArrayResult):
    """Arrays of the shape (height, width, ...), top row first.

    object, instance, primitive, dimension, depth, weights, weight_corners, position, normal and
    hit are as in Hits, and the background is as a miss. `picture` is shaded, in RGBA.
    """

    object: Integers
    instance: Integers
    primitive: Integers
    dimension: Integers
    depth: NDArray[np.float32]
    weights: NDArray[np.float32]
    weight_corners: Integers
    position: Doubles
    normal: NDArray[np.float32]
    picture: NDArray[np.uint8]

    # The library fills these four as the channels of one array.
    _IDS = ("object", "instance", "primitive", "dimension")
    _LAYOUT = {
        **{name: (np.int32, ()) for name in _IDS}, "depth": (np.float32, ()),
        "weights": (np.float32, (3,)), "weight_corners": (np.int32, (3,)),
        "position": (np.float64, (3,)), "normal": (np.float32, (3,)), "picture": (np.uint8, (4,))}
    _BY_REQUEST = "picture"
