"""Selections, as values: each step gives a new one."""

from __future__ import annotations

import operator
import os
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal, SupportsIndex

import numpy as np
from numpy.typing import DTypeLike, NDArray

from ._arrays import Arrays, Doubles, Integers
from ._handle import Handle, Path

Kind = Literal["point", "vertex", "line", "edge", "face", "group", "object"]

# The columns of a selection's rows.
OBJECT, INSTANCE, NUMBER, OTHER = range(4)


@dataclass(kw_only=True, eq=False)
class Measures:
    """In world space. What does not apply is None."""

    count: int
    length: float | None = None
    area: float | None = None
    centroid: Doubles | None = None
    # The circle that best fits one closed loop.
    diameter: float | None = None
    center: Doubles | None = None
    normal: Doubles | None = None
    circle_error: float | None = None


def take_step(handle: Handle, kind: str, arrays: Arrays, **keys: Any) -> Selection:
    answer = handle.array(np.int32, "select", arrays, kind=kind, **keys).reshape(-1, 4)
    return Selection(handle, answer[-1].tobytes().decode().strip(), answer[:-1])


def _runs(keys: Integers) -> list[slice]:
    """The stretches of equal rows."""
    starts = [0, *(np.flatnonzero((keys[1:] != keys[:-1]).any(axis=1)) + 1).tolist(), len(keys)]
    return [slice(start, end) for start, end in zip(starts, starts[1:]) if end > start]


class Selection:
    """Elements of one kind, in order of object, instance and number. Scene.select makes one.

    Selections of one scene combine with |, &, - and ^, and ~ inverts.
    """

    def __init__(self, handle: Handle, kind: str, rows: Integers) -> None:
        rows.flags.writeable = False
        self._handle, self._kind, self._rows = handle, kind, rows

    @property
    def kind(self) -> str:
        """One of "point", "line", "face", "group" and "object"."""
        return self._kind

    @property
    def numbers(self) -> Integers:
        """The vertices, faces, tags or objects. For edges, it is (N, 2), of their vertices."""
        if self._kind == "line":
            return self._rows[:, NUMBER:].copy()
        return self._rows[:, OBJECT if self._kind == "object" else NUMBER].copy()

    @property
    def objects(self) -> Integers:
        """The object of each element."""
        return self._rows[:, OBJECT].copy()

    @property
    def instances(self) -> Integers:
        return self._rows[:, INSTANCE].copy()

    def in_object(self, object: SupportsIndex, instance: int | None = None) -> Selection:
        """The part that is in one object, or in one of its instances."""
        kept = self._rows[:, OBJECT] == operator.index(object)
        if instance is not None:
            kept &= self._rows[:, INSTANCE] == instance
        return Selection(self._handle, self._kind, self._rows[kept])

    def __len__(self) -> int:
        return len(self._rows)

    def __iter__(self) -> Iterator[Any]:
        return iter(self.numbers.tolist())

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        return self.numbers if dtype is None else self.numbers.astype(dtype)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Selection):
            return NotImplemented
        return self._kind == other._kind and np.array_equal(self._rows, other._rows)

    def __repr__(self) -> str:
        return f"<glpick.Selection of {len(self)} {self._kind}{'s' * (len(self) != 1)}>"

    def _elements(self) -> Arrays:
        return {"elements": self._rows.copy()}

    def _step(self, step: str, **keys: Any) -> Selection:
        return take_step(self._handle, self._kind, self._elements(), step=step, **keys)

    def _combine(self, symbol: str, other: Selection) -> Selection:
        if not isinstance(other, Selection):
            raise TypeError(f"a selection combines with another, not with {type(other).__name__}")
        if other._handle is not self._handle:
            raise ValueError("the selections are of different scenes")
        if other._kind != self._kind:
            raise ValueError(f"cannot combine {self._kind}s with {other._kind}s: convert one")
        return take_step(self._handle, self._kind,
                         {**self._elements(), "others": other._rows.copy()}, step="combine",
                         operator=symbol)

    def __or__(self, other: Selection) -> Selection:
        return self._combine("|", other)

    def __and__(self, other: Selection) -> Selection:
        return self._combine("&", other)

    def __sub__(self, other: Selection) -> Selection:
        return self._combine("-", other)

    def __xor__(self, other: Selection) -> Selection:
        return self._combine("^", other)

    def __invert__(self) -> Selection:
        return self._step("invert")

    def grow(self) -> Selection:
        """With one more ring of neighbours. Vertices at one position count as one."""
        return self._step("grow")

    def shrink(self) -> Selection:
        return self._step("shrink")

    def extend(self, how: Literal["surface", "loop", "connected"],
               crease: float | None = None) -> Selection:
        """Goes on over the faces' surfaces, along the edges' loops, or over the connected pieces.

        Surfaces and loops end at edges that bend by `crease` degrees, which is 30 if not given.
        """
        return self._step("extend", extend=str(how), crease=crease)

    def boundary(self) -> Selection:
        """The edges that have exactly one of these faces."""
        return self._step("extend")

    def convert(self, mode: Kind, *, touching: bool = False) -> Selection:
        """As another kind. A larger element must be wholly selected, or with `touching`, partly."""
        return self._step("convert", to=mode, touching=bool(touching))

    def neighbors(self, mode: Kind) -> Selection:
        """The vertices, edges or faces that are next to these elements."""
        return self._step("neighbors", to=mode)

    def loops(self) -> list[Integers]:
        """The edges as vertices in walking order. A closed loop ends with its first again."""
        rows = self._handle.array(np.int32, "loops", self._elements(), kind=self._kind)
        rows = rows.reshape(-1, 4)
        return [rows[run, NUMBER].copy() for run in _runs(rows[:, [OBJECT, INSTANCE, OTHER]])]

    def measure(self) -> Measures:
        keys = self._handle.json("measure", self._elements(), kind=self._kind)
        for key in keys.keys() & {"centroid", "center", "normal"}:
            keys[key] = np.array(keys[key], np.float64)
        return Measures(**keys)

    def export(self, path: Path) -> list[dict[str, Any]]:
        """Saves these elements, in world space, as a new OBJ, PLY, STL or XYZ file.

        It returns the original "vertices" and "faces" of each "object" and "instance" in the file.
        """
        entries = self._handle.json("export", self._elements(), kind=self._kind,
                                    path=os.fsencode(path))
        return [{**entry, **{key: np.array(entry[key], np.int32) for key in ("vertices", "faces")}}
                for entry in entries]

    def save(self, path: Path) -> None:
        """Writes a selection file, which is .json or .csv."""
        save_content(self._handle, self._content(), path)

    def _content(self) -> dict[str, Any]:
        """As in a selection file."""
        numbers = self.numbers
        return {"kind": self._kind, "selection": [
            {"object": int(self._rows[run.start, OBJECT]),
             "instance": int(self._rows[run.start, INSTANCE]), "elements": numbers[run]}
            for run in _runs(self._rows[:, :NUMBER])]}


def save_content(handle: Handle, content: dict[str, Any], path: Path) -> None:
    if not os.fsdecode(path).lower().endswith((".json", ".csv")):
        raise ValueError(f"{os.fsdecode(path)!r}: a selection file is .json or .csv; "
                         "Selection.export writes a mesh")
    handle.call("selection_file", content=content, save=os.fsencode(path))


def rows_of(kind: str, numbers: Integers, object: int, instance: int) -> Integers:
    """Edges have two numbers each. For the kind "object", the numbers are those of objects."""
    rows = np.zeros((len(numbers), 4), np.int32)
    rows[:, :NUMBER] = object, instance
    if numbers.ndim == 2:
        rows[:, NUMBER:] = numbers
    else:
        rows[:, OBJECT if kind == "object" else NUMBER] = numbers
    return rows


def from_content(handle: Handle, content: dict[str, Any]) -> Selection:
    """The inverse of Selection._content, for what the library has written."""
    kind = content["kind"]
    parts = [rows_of(kind, np.array(entry["elements"] or [entry["object"]], np.int32),
                     entry["object"], entry["instance"]) for entry in content["selection"]]
    rows = np.concatenate([np.zeros((0, 4), np.int32), *parts])
    return take_step(handle, kind, {"elements": rows})
