"""Users' arrays, of any type and stride, as the packed ones that the library takes.

Every result is a copy, so no other thread can change it while the library reads it.
"""

from collections.abc import Callable
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from ._handle import warn

Doubles = NDArray[np.float64]
Integers = NDArray[np.int32]
Arrays = dict[str, NDArray[Any] | None]

_MOST = np.iinfo(np.int32).max
_MOST_USUAL_CORNERS = 32


def _numeric(name: str, value: ArrayLike) -> NDArray[Any]:
    try:
        array = np.asarray(value)
        if array.dtype == object:
            array = np.array(array.tolist())
    except ValueError:
        raise ValueError(f"{name}: the rows differ in length") from None
    if array.dtype.kind not in "biuf":
        raise TypeError(f"{name}: expected real numbers, not {array.dtype}")
    return array


def _shaped(name: str, array: NDArray[Any], *widths: int, many: bool = False) -> NDArray[Any]:
    """Checks for the shape (N, width), or with `many`, (..., width). An empty list has no rows."""
    if array.shape == (0,):
        return array.reshape(0, widths[0])
    if not (array.ndim >= 1 if many else array.ndim == 2) or array.shape[-1] not in widths:
        wanted = " or ".join(f"({'...' if many else 'N'}, {width})" for width in widths)
        raise ValueError(f"{name}: expected the shape {wanted}, not {array.shape}")
    return array


def reals(name: str, value: ArrayLike, dtype: DTypeLike = np.float64) -> NDArray[Any]:
    return np.array(_numeric(name, value), dtype, order="C")


def rows(name: str, value: ArrayLike, width: int, *, many: bool = False) -> Doubles:
    return _shaped(name, reals(name, value), width, many=many)


def positions(name: str, value: ArrayLike) -> Arrays:
    """Floats stay floats, which halves their memory and tells the library their precision."""
    array = _shaped(name, _numeric(name, value), 3)
    if array.dtype.kind == "f" and array.itemsize <= 4:
        return {"floats": reals(name, array, np.float32)}
    return {"doubles": reals(name, array)}


def numbers(name: str, value: ArrayLike, least: int = 0) -> Integers:
    array = _numeric(name, value)
    if array.dtype == bool:
        raise TypeError(f"{name}: expected whole numbers, not bool")
    # NaN differs from its own floor.
    if array.dtype.kind == "f" and (fractional := array != np.floor(array)).any():
        raise ValueError(f"{name}: {array[fractional][0]} is not a whole number")
    if array.size and not least <= array.min().item() <= array.max().item() <= _MOST:
        wrong = array.min() if array.min().item() < least else array.max()
        raise ValueError(f"{name}: {wrong} is out of range; numbers go from 0 to {_MOST}")
    return np.array(array, np.int32, order="C")


def chosen(name: str, value: Any, count: Callable[[], int] | None = None,
           least: int = 0) -> Integers:
    """Numbers as a flat array. If there is a `count` of all elements, a mask of them will do."""
    array = _numeric(name, sorted(value) if isinstance(value, (set, frozenset)) else value)
    if array.dtype == bool and count:
        if array.shape != (count(),):
            raise ValueError(f"{name}: a mask must have the shape ({count()},), not {array.shape}")
        array = np.flatnonzero(array)
    return numbers(name, array, least).ravel()


def pairs(name: str, value: ArrayLike) -> Integers:
    return _shaped(name, numbers(name, value), 2)


def faces(value: Any) -> Arrays:
    """An (N, corners) array, or lists of any lengths."""
    try:
        table = _numeric("faces", value)
    except ValueError:
        sizes = np.array([len(face) for face in value], np.int32)
        corners = numbers("faces", list(chain.from_iterable(value)))
        if corners.ndim != 1:
            raise ValueError("faces: expected a list of vertex numbers for each face") from None
        return {"faces": corners, "face_sizes": sizes}
    if table.ndim >= 1 and len(table) == 0:
        return {}
    if table.ndim != 2:
        raise ValueError(f"faces: expected a row for each face, not the shape {table.shape}; "
                         "reshape a flat array, and drop the sizes from PyVista's")
    count, size = table.shape
    if count == 3 and size > _MOST_USUAL_CORNERS:
        warn(f"faces: these are 3 polygons of {size} corners; triangles have the shape (N, 3)")
    return {"faces": numbers("faces", table),
            "face_sizes": None if size == 3 else np.full(count, size, np.int32)}


def colors(name: str, value: ArrayLike) -> NDArray[np.uint8]:
    """RGB or RGBA, as integers up to 255 or as fractions, to RGBA bytes."""
    array = _shaped(name, _numeric(name, value), 3, 4)
    most = 255 if array.dtype.kind in "iu" else 1
    if array.size and not 0 <= array.min().item() <= array.max().item() <= most:
        raise ValueError(f"{name}: colours of {array.dtype} go from 0 to {most}")
    rgba = np.full((len(array), 4), 255, np.uint8)
    rgba[:, :array.shape[1]] = array if most == 255 else np.rint(array * 255.0)
    return rgba


def affine(name: str, value: ArrayLike, *, many: bool = False) -> Doubles:
    """A 4 x 4 or 3 x 4 matrix, or with `many` a stack of them, as 4 x 4."""
    array = reals(name, value)
    if many and array.shape == (0,):
        array = array.reshape(0, 4, 4)
    if array.ndim != 2 + many or array.shape[-2:] not in ((4, 4), (3, 4)):
        stack = "N, " if many else ""
        raise ValueError(f"{name}: expected the shape ({stack}4, 4) or ({stack}3, 4), "
                         f"not {array.shape}")
    if not np.isfinite(array).all():
        raise ValueError(f"{name}: a matrix has NaN or infinity")
    # Inverting a matrix in floats leaves rounding in its last row.
    if not np.allclose(array[..., 3:, :], (0, 0, 0, 1), rtol=0, atol=1e-5):
        raise ValueError(f"{name}: the last row must be 0, 0, 0, 1; if the translation is there, "
                         "transpose the matrix")
    whole = np.zeros(array.shape[:-2] + (4, 4))
    whole[..., :3, :] = array[..., :3, :]
    whole[..., 3, 3] = 1
    return whole


def by_columns(matrices: Doubles) -> Doubles:
    """4 x 4 matrices as the library's 16 numbers each."""
    return np.array(matrices.swapaxes(-1, -2), order="C").reshape(matrices.shape[:-2] + (16,))


def by_rows(flat: Doubles) -> Doubles:
    """The inverse of by_columns."""
    return np.array(flat.reshape(flat.shape[:-1] + (4, 4)).swapaxes(-1, -2), order="C")
