"""Cameras, from the conventions of OpenGL, OpenCV and COLMAP."""

from __future__ import annotations

import os
from collections.abc import Sequence
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from . import _arrays, _colmap
from ._arrays import Doubles
from ._handle import Handle, Path, warn

Size = Sequence[int]


def _refuse_distortion(name: str, coefficients: ArrayLike | None) -> None:
    if coefficients is not None and _arrays.reals(name, coefficients).any():
        raise ValueError(f"{name}: lens distortion is not modelled; undistort the keypoints or "
                         "masks, and give the camera of the undistorted image")


class Camera:
    """A pose, a lens and a size in pixels. It never changes, and serves any scene.

    Its near and far planes are fitted to the scene at each call, unless they are given.

    Every call takes and gives pixel coordinates in the camera's own convention. If it was made from
    OpenCV's intrinsics, the first pixel's centre is (0, 0). Otherwise it is (0.5, 0.5).
    """

    def __init__(self, **keys: Any) -> None:
        """Takes the keys of a camera file. What they leave out is fitted to the scene."""
        self._adopt(Handle().json("camera", camera=keys))
        if "intrinsics" in self._keys and "size" in self._keys:
            center = np.array(self._keys["intrinsics"][2:])
            middle = np.divide(self._keys["size"], 2)
            if 4 * np.abs(center - middle[::-1]).max() < np.abs(center - middle).max() > 8:
                warn(f"size: {self._keys['size']} is taken as (width, height), but the intrinsics "
                     "suggest the reverse")

    def _adopt(self, checked: dict[str, Any], offset: float | None = None) -> Camera:
        self._keys: dict[str, Any] = checked["given"]
        self._size: tuple[int, int] = (checked["size"][0], checked["size"][1])
        # Added to the camera's own coordinates, it gives the library's.
        self._offset = 0.5 * ("intrinsics" in self._keys) if offset is None else offset
        return self

    @classmethod
    def _from_checked(cls, checked: dict[str, Any], offset: float | None = None) -> Camera:
        return cls.__new__(cls)._adopt(checked, offset)

    @classmethod
    def look_at(cls, eye: ArrayLike, target: ArrayLike, up: ArrayLike | None = None,
                fov: float = 45, size: Size = (640, 480), *, ortho: float | None = None,
                near: float | None = None, far: float | None = None) -> Camera:
        """`fov` is vertical, in degrees. `ortho` replaces it with a view of that height.

        `up` is +Y, unless the camera looks along that.
        """
        return cls(eye=_arrays.reals("eye", eye), target=_arrays.reals("target", target),
                   up=None if up is None else _arrays.reals("up", up),
                   fov=fov if ortho is None else None, ortho=ortho, size=size, near=near, far=far)

    @classmethod
    def from_opencv(cls, K: ArrayLike, world_to_camera: ArrayLike, size: Size, *,
                    distortion: ArrayLike | None = None, near: float | None = None,
                    far: float | None = None) -> Camera:
        """`K` is 3 x 3, and the pose 4 x 4 or [R | t], with x right, y down and z forward.

        `size` is (width, height). A `distortion` that is not all zero is refused.
        """
        _refuse_distortion("distortion", distortion)
        pose = _arrays.affine("world_to_camera", world_to_camera)
        return cls(intrinsics=_arrays.reals("K", K), world_to_camera=_arrays.by_columns(pose),
                   size=size, near=near, far=far)

    @classmethod
    def from_opengl(cls, view: ArrayLike, projection: ArrayLike, size: Size, *,
                    zero_to_one: bool = False, reversed_z: bool = False) -> Camera:
        """Clip coordinates are `projection @ view @ point`. The planes are the projection's."""
        return cls(view=_arrays.by_columns(_arrays.affine("view", view)),
                   projection=_arrays.rows("projection", projection, 4), size=size,
                   zero_to_one=bool(zero_to_one) or None, reversed_z=bool(reversed_z) or None)

    @classmethod
    def from_pose(cls, camera_to_world: ArrayLike, size: Size, *,
                  axes: Literal["opencv", "opengl"], K: ArrayLike | None = None,
                  fov: float | None = None, near: float | None = None,
                  far: float | None = None) -> Camera:
        """A camera's place in the world, with OpenCV's `K` or a vertical `fov` in degrees.

        With the `axes` "opencv" it looks along +z, with y down. With "opengl", as in pyrender,
        Blender and NeRF, it looks along -z, with y up.
        """
        if axes not in ("opencv", "opengl"):
            raise ValueError(f"axes: expected 'opencv' or 'opengl', not {axes!r}")
        if (K is None) == (fov is None):
            raise TypeError("give either K or fov")
        pose = _arrays.affine("camera_to_world", camera_to_world)
        if np.linalg.matrix_rank(pose[:3, :3]) < 3:
            raise ValueError("camera_to_world: the matrix has no inverse")
        inverse = _arrays.by_columns(_arrays.affine("camera_to_world", np.linalg.inv(pose)[:3]))
        return cls(view=inverse if axes == "opengl" else None,
                   world_to_camera=inverse if axes == "opencv" else None,
                   intrinsics=None if K is None else _arrays.reals("K", K), fov=fov, size=size,
                   near=near, far=far)

    @classmethod
    def from_colmap(cls, folder: Path) -> dict[str, Camera]:
        """The cameras of a text model's cameras.txt and images.txt, by the images' names.

        They keep COLMAP's convention, in which the first pixel's centre is (0.5, 0.5).
        """
        cameras = {}
        for image in _colmap.read(os.fsdecode(folder)):
            fx, fy, cx, cy = image.intrinsics
            with _colmap.errors_at(image.place):
                camera = cls(intrinsics=(fx, fy, cx - 0.5, cy - 0.5), size=image.size,
                             world_to_camera=_arrays.by_columns(image.world_to_camera))
            camera._offset = 0
            cameras[image.name] = camera
        return cameras

    @classmethod
    def load(cls, path: Path) -> Camera:
        """Reads a camera file, such as the viewer saves."""
        return cls._from_checked(Handle().json("camera", path=os.fsencode(path)))

    def save(self, path: Path) -> None:
        """Writes a camera file, which the command line takes as --camera.

        A COLMAP camera is saved with OpenCV's intrinsics, and loads in OpenCV's convention.
        """
        Handle().call("camera", camera=self._keys, save=os.fsencode(path))

    @property
    def size(self) -> tuple[int, int]:
        """The width and the height."""
        return self._size

    def scaled(self, size: Size | float) -> Camera:
        """The camera of the image once it is resized to (width, height), or by a factor."""
        wanted = _arrays.reals("size", size)
        if wanted.ndim == 0:
            wanted = np.rint(wanted * self._size)
        checked = Handle().json("camera", camera={**self._keys, "resize": wanted})
        return self._from_checked(checked, self._offset)

    def project(self, points: ArrayLike) -> Doubles:
        """World points (..., 3) as x, y and depth. x and y are NaN behind a perspective camera."""
        result = _arrays.rows("points", points, 3, many=True)
        self._transform(result, inverse=False)
        result[..., :2] -= self._offset
        return result

    def unproject(self, xy: ArrayLike, depth: ArrayLike) -> Doubles:
        """The world points at pixel coordinates (..., 2) and depths along the view axis."""
        pixels = self._to_library("xy", xy)
        result = np.empty(pixels.shape[:-1] + (3,))
        result[..., :2] = pixels
        result[..., 2] = _arrays.reals("depth", depth)
        self._transform(result, inverse=True)
        return result

    def _transform(self, points: Doubles, inverse: bool) -> None:
        if not self._keys.keys() & {"view", "world_to_camera"} and not (
                self._keys.keys() >= {"eye", "target"}):
            raise ValueError("this camera's pose depends on the scene: use scene.fit(camera)")
        Handle().call("project", {"points": points}, camera=self._keys, inverse=inverse)

    def _to_library(self, name: str, xy: ArrayLike) -> Doubles:
        pixels = _arrays.rows(name, xy, 2, many=True)
        pixels += self._offset
        return pixels

    def __repr__(self) -> str:
        keys = (f"{key}={value}" for key, value in self._keys.items() if key != "version")
        return f"Camera({', '.join(keys)})"


def checked(camera: object) -> Camera:
    if not isinstance(camera, Camera):
        raise TypeError(f"expected a glpick.Camera, not {type(camera).__name__}")
    return camera
