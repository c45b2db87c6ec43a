"""What a selection file holds, and the viewer returns."""

from __future__ import annotations

from collections.abc import Mapping
from types import MappingProxyType
from typing import Any

import numpy as np

from ._arrays import Doubles, Integers
from ._handle import Handle, Path
from ._selection import Selection, from_content, save_content


def _column(entries: list[dict[str, Any]], key: str) -> Integers:
    return np.array([entry.get(key, -1) for entry in entries], np.int32)


class Landmarks:
    """Named points, as arrays with a row for each. `landmarks["nose"]` is that one's position."""

    def __init__(self, entries: list[dict[str, Any]]) -> None:
        self.names: list[str] = [entry["name"] for entry in entries]
        self.position: Doubles = np.array([entry["position"] for entry in entries],
                                          np.float64).reshape(-1, 3)
        self.object = _column(entries, "object")
        self.instance = _column(entries, "instance")
        # On a mesh it has a face, and on a cloud a vertex. The other is -1.
        self.face = _column(entries, "face")
        self.vertex = _column(entries, "vertex")
        # One for each corner of the face, and then zeros up to the width of the largest face.
        weights = [entry.get("weights", ()) for entry in entries]
        self.weights: Doubles = np.zeros((len(entries), max([3, *map(len, weights)])))
        for row, own in zip(self.weights, weights):
            row[:len(own)] = own

    def __len__(self) -> int:
        return len(self.names)

    def __contains__(self, name: str) -> bool:
        return name in self.names

    def __getitem__(self, name: str) -> Doubles:
        count = self.names.count(name)
        if count != 1:
            raise KeyError(f"{count or 'no'} landmarks are called {name!r}: {self.names}")
        return np.array(self.position[self.names.index(name)])

    # With __getitem__ alone, Python would try to iterate by number.
    __iter__ = None

    def __repr__(self) -> str:
        return f"<glpick.Landmarks {self.names}>"


class Annotations:
    """A selection, named sets and landmarks, in the scene's own numbering."""

    def __init__(self, handle: Handle, content: dict[str, Any]) -> None:
        self._handle, self._written = handle, content
        self._selection = from_content(handle, content)
        self._sets = {entry["name"]: from_content(handle, entry)
                      for entry in content.get("sets", ())}

    @property
    def selection(self) -> Selection:
        return self._selection

    @property
    def clicked(self) -> Integers:
        """The selected vertices that were clicked one by one, in that order."""
        return _column(self._written["points"], "vertex")

    @property
    def clicked_objects(self) -> Integers:
        """The object of each of those."""
        return _column(self._written["points"], "object")

    @property
    def sets(self) -> Mapping[str, Selection]:
        return MappingProxyType(self._sets)

    @property
    def landmarks(self) -> Landmarks:
        return Landmarks(self._written["landmarks"])

    def save(self, path: Path) -> None:
        """Writes a selection file, which is .json or .csv."""
        save_content(self._handle, self._written, path)

    def _content(self) -> dict[str, Any]:
        return self._written

    def __repr__(self) -> str:
        return (f"<glpick.Annotations: {len(self._selection)} of kind {self._selection.kind}, "
                f"sets {list(self._sets)}, landmarks {self.landmarks.names}>")


def content_of(marked: Selection | Annotations) -> dict[str, Any]:
    if not isinstance(marked, (Selection, Annotations)):
        raise TypeError(f"selection: expected a Selection or Annotations, "
                        f"not {type(marked).__name__}")
    return marked._content()
