"""The one way into the C library, and the exceptions and warnings that come out of it."""

import errno
import json
import os
import sys
import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from . import _native

Path = str | bytes | os.PathLike[str] | os.PathLike[bytes]

_IO_STATUS = -8
# By glpick_status. The rest are faults in what was given, and so are a ValueError.
_EXCEPTIONS = {-2: MemoryError, -5: RuntimeError, -7: RuntimeError}

if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_native.forked)


def _exception(status: int, message: str) -> Exception:
    if status != _IO_STATUS:
        return _EXCEPTIONS.get(status, ValueError)(message)
    # The library gives the system's reason in words. Its number selects FileNotFoundError and kin.
    code = next((code for code in errno.errorcode if message.endswith(os.strerror(code))), None)
    return OSError(code, message) if code else OSError(message)


def warn(message: str) -> None:
    """Warns at the user's line that called into the package."""
    level, frame = 1, sys._getframe()
    while frame.f_back and frame.f_globals.get("__package__") == __package__:
        level, frame = level + 1, frame.f_back
    warnings.warn(message, stacklevel=level)


@dataclass(frozen=True)
class Load:
    """One use of a mesh file, as the viewer can repeat it."""

    path: str
    outside_folder: bool
    objects: range
    version: tuple[int, int] | None


def file_version(path: str) -> tuple[int, int] | None:
    """What changes when the file does."""
    try:
        status = os.stat(path)
    except (OSError, ValueError):
        return None
    return status.st_size, status.st_mtime_ns


class Handle:
    """A scene of the C library's. A Scene, its objects and its selections share one."""

    def __init__(self, threads: int = 0) -> None:
        self._scene = _native.create(threads)
        self.loads: list[Load] = []
        self.reshaped: set[int] = set()  # the objects whose mesh or colours are not their file's
        self.removed: set[int] = set()

    def __reduce__(self) -> str:
        raise TypeError("a scene, with its objects and selections, cannot be copied or pickled: "
                        "load it in each process, and pass on arrays such as `numbers`")

    def call(self, operation: str, arrays: dict[str, NDArray[Any] | None] | None = None,
             **keys: Any) -> bytearray:
        """Runs an operation of src/apps/python. Keys and arrays that are None are left out."""
        given = tuple(pair for pair in arrays.items() if pair[1] is not None) if arrays else ()
        status, answer, notes = _native.call(self._scene, operation, keys, given)
        for note in notes.splitlines():
            warn(note.decode(errors="replace"))
        if status < 0:
            raise _exception(status, answer.decode(errors="replace"))
        return answer

    def json(self, operation: str, arrays: dict[str, NDArray[Any] | None] | None = None,
             **keys: Any) -> Any:
        return json.loads(self.call(operation, arrays, **keys).decode())

    def array(self, dtype: DTypeLike, operation: str,
              arrays: dict[str, NDArray[Any] | None] | None = None, **keys: Any) -> NDArray[Any]:
        return np.frombuffer(self.call(operation, arrays, **keys), dtype)
