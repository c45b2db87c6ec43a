"""The scene, and the questions that it answers."""

from __future__ import annotations

import operator
import os
from collections.abc import Iterable, Sequence
from typing import Any, Literal, SupportsIndex

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _arrays, _native
from ._annotations import Annotations, content_of
from ._arrays import Arrays, Doubles, Integers
from ._camera import Camera, Size, checked
from ._handle import Handle, Load, Path, file_version
from ._object import Object, checked_style, mesh_arrays
from ._results import Hit, Hits, Maps
from ._selection import Kind, Selection, rows_of, take_step

Words = str | Sequence[str]
Context = Literal["own", "current"]
Engine = Literal["ray", "color"]


def load(path: Path, *, outside_folder: bool = False, threads: int = 0, **options: Any) -> Scene:
    """A new scene with one file in it. The options are those of Scene.load."""
    scene = Scene(threads=threads)
    scene.load(path, outside_folder=outside_folder, **options)
    return scene


def _placement(transform: ArrayLike | None, instances: ArrayLike | None) -> Arrays:
    given = {"transform": transform, "instances": instances}
    return {name: _arrays.by_columns(_arrays.affine(name, value, many=name == "instances"))
            for name, value in given.items() if value is not None}


class Scene:
    """Meshes, lines and point clouds. Threads may share it, and their calls then take turns.

    `threads` limits how many threads share one large call; 0 is one for each core.
    """

    __slots__ = ("_handle", "__weakref__")

    def __init__(self, *, threads: int = 0) -> None:
        if not 0 <= operator.index(threads) < 2 ** 31:
            raise ValueError(f"threads: expected 0 or more, not {threads}")
        self._handle = Handle(threads)

    def load(self, path: Path, *, transform: ArrayLike | None = None,
             instances: ArrayLike | None = None, outside_folder: bool = False,
             **style: Any) -> list[Object]:
        """Adds a mesh file or a JSON scene file. A glTF or scene file may give many objects.

        With `outside_folder`, its textures and buffers may lie outside its own folder.
        """
        # The scene keeps the path, which must still lead to the file after a change of folder.
        name = os.fsdecode(path)
        name = name if os.path.isabs(name) else os.path.join(os.getcwd(), name)
        options = {**_placement(transform, instances), **checked_style(style)}
        if options and name.lower().endswith(".json"):
            raise ValueError("a scene file has its own transforms and styles")
        entry: dict[str, Any] = {"file": os.fsencode(name), **options}
        numbers = range(*self._handle.json("add", entry=entry,
                                           path=None if options else entry["file"],
                                           outside_folder=bool(outside_folder)))
        self._note_files(numbers, bool(outside_folder))
        return [Object(self._handle, number) for number in numbers]

    def _note_files(self, numbers: range, outside_folder: bool) -> None:
        while numbers:
            first = self._handle.json("describe", object=numbers[0])
            count = first.get("parts", 1)
            if path := first.get("file"):
                self._handle.loads.append(
                    Load(path, outside_folder, numbers[:count], file_version(path)))
            numbers = numbers[count:]

    def add(self, vertices: ArrayLike, faces: Any = None, *, lines: ArrayLike | None = None,
            points: ArrayLike | None = None, tags: ArrayLike | None = None,
            groups: Sequence[str] | None = None, uvs: ArrayLike | None = None,
            colors: ArrayLike | None = None, transform: ArrayLike | None = None,
            instances: ArrayLike | None = None, **style: Any) -> Object:
        """Adds a copy of a mesh. With no faces, lines or points, the vertices are a cloud.

        `faces` is (N, corners), or lists of any lengths. `lines` is (N, 2), and `points` lists
        vertices. `tags` gives each face a group, and `groups` names those. `uvs` and `colors` are
        for each vertex. For the style, see Object.set_style.
        """
        arrays = mesh_arrays(vertices, faces, lines, points, tags, uvs)
        arrays["colors"] = None if colors is None else _arrays.colors("colors", colors)
        placement = _placement(transform, instances)
        arrays["instances"] = placement.pop("instances", None)
        entry: dict[str, Any] = {**placement, **checked_style(style), "groups": groups}
        return Object(self._handle, self._handle.json("add", arrays, entry=entry)[0])

    @property
    def objects(self) -> list[Object]:
        """Those that have not been removed."""
        return [Object(self._handle, number) for number in range(self._handle.json("object_count"))
                if number not in self._handle.removed]

    def object(self, number: SupportsIndex) -> Object:
        """The object that has this number, as a hit gives it."""
        if isinstance(number, Object) and number._handle is not self._handle:
            raise ValueError("the object is of another scene")
        index, count = operator.index(number), self._handle.json("object_count")
        if not 0 <= index < count:
            raise IndexError(f"there is no object {index}; the scene has {count}")
        return Object(self._handle, index)

    def _only_object(self, remedy: str) -> Object:
        objects = self.objects
        if len(objects) != 1:
            raise ValueError(f"the scene has {len(objects)} objects: {remedy}")
        return objects[0]

    @property
    def vertices(self) -> Doubles:
        """Those of its only object."""
        return self._only_object("use scene.object(number).vertices").vertices

    @property
    def faces(self) -> NDArray[Any]:
        """Those of its only object."""
        return self._only_object("use scene.object(number).faces").faces

    @property
    def bounds(self) -> Doubles | None:
        """(2, 3): the lowest and the highest corner of what is shown, or None if nothing is."""
        corners = self._handle.array(np.float64, "bounds")
        return corners.reshape(2, 3) if len(corners) else None

    @property
    def clip_planes(self) -> Doubles:
        """(N, 4): a, b, c, d of planes that keep ax + by + cz + d >= 0. There are at most 8."""
        return self._handle.array(np.float64, "clip_planes").reshape(-1, 4)

    @clip_planes.setter
    def clip_planes(self, planes: ArrayLike) -> None:
        self._handle.call("set_clip_planes", {"planes": _arrays.rows("clip_planes", planes, 4)})

    def info(self, *, check: bool = False) -> dict[str, Any]:
        """The counts that `glpick info` prints. With `check`, "health" counts faults too."""
        info = dict(self._handle.json("info", check=bool(check)))
        info["objects"] = [entry for entry in info["objects"]
                           if entry["object"] not in self._handle.removed]
        return info

    def __repr__(self) -> str:
        count = len(self.objects)
        return f"<glpick.Scene of {count} object{'s' * (count != 1)}>"

    def fit(self, camera: Camera | None = None, *, size: Size | None = None) -> Camera:
        """The camera with all that it leaves out, fitted to the scene as it is now.

        With no camera, it is the one that the command line uses when it is given none. A camera
        that has a size of its own is scaled to `size`.
        """
        given = Camera() if camera is None else checked(camera)
        keys = given._keys
        if size is not None:
            keys = {**keys, "resize" if "size" in keys else "size": size}
        answer = self._handle.json("camera", camera=keys)
        # The planes stay free, so that the camera still serves after an edit.
        free = {"near", "far"} - keys.keys()
        answer["given"] = {key: value for key, value in answer["fitted"].items() if key not in free}
        return Camera._from_checked(answer, given._offset)

    def opengl_matrices(self, camera: Camera) -> tuple[Doubles, Doubles]:
        """The camera's view and projection, by rows, with its planes fitted to the scene."""
        answer = self._handle.json("camera", camera=checked(camera)._keys)
        view, projection = _arrays.by_rows(np.array([answer["view"], answer["projection"]], float))
        return view, projection

    def _pick(self, camera: Camera, x: float, y: float, **keys: Any) -> list[Hit]:
        offset = checked(camera)._offset
        hits = self._handle.json("pick", camera=camera._keys, x=x + offset, y=y + offset, **keys)
        return [Hit._from_json(hit) for hit in hits]

    def pick(self, camera: Camera, x: float, y: float, mode: Words = "primitive", *,
             snap: Words | None = None, radius: float | None = None,
             face_radius: float | None = None, crease: float | None = None, through: bool = False,
             pass_blended: bool = False, subpixel: bool = False, engine: Engine | None = None,
             context: Context | None = None, pixels_only: bool = False) -> Hit | None:
        """The best element at a pixel, or None. The options are those of `glpick pick`.

        It samples the centre of the pixel that holds (x, y), or with `subpixel`, that very place.
        It needs no OpenGL, unless `engine` is "color", or `context` or `pixels_only` is given. The
        `context` "current" is your program's, whose state is left as it was.
        """
        hits = self._pick(camera, x, y, mode=mode, snap=snap, radius=radius,
                          face_radius=face_radius, crease=crease, through=bool(through),
                          pass_blended=bool(pass_blended), subpixel=bool(subpixel), engine=engine,
                          context=context, pixels_only=bool(pixels_only))
        return hits[0] if hits else None

    def pick_all(self, camera: Camera, x: float, y: float, mode: Words = "primitive", *,
                 radius: float | None = None, face_radius: float | None = None,
                 crease: float | None = None, pass_blended: bool = False,
                 subpixel: bool = False) -> list[Hit]:
        """Each element within reach, hidden or not, from front to back."""
        return self._pick(camera, x, y, all=True, mode=mode, radius=radius, face_radius=face_radius,
                          crease=crease, pass_blended=bool(pass_blended), subpixel=bool(subpixel))

    def pick_many(self, camera: Camera, xy: ArrayLike, mode: Words = "primitive", *,
                  only: str | Iterable[str] | None = None, radius: float | None = None,
                  face_radius: float | None = None, crease: float | None = None,
                  through: bool = False, pass_blended: bool = False) -> Hits:
        """Picks at each of `xy`, (..., 2), exactly as given.

        The results have its shape, with their own last axis in place of its 2. `only` names the
        arrays of Hits to fill. By default that is all but "corners".
        """
        pixels = checked(camera)._to_library("xy", xy)
        results = Hits._allocate(Hits._wanted(only), pixels.shape[:-1])
        self._handle.call("pick_many", {"xy": pixels, **results}, camera=camera._keys, mode=mode,
                          radius=radius, face_radius=face_radius, crease=crease, subpixel=True,
                          through=bool(through), pass_blended=bool(pass_blended))
        return Hits._of(results)

    def cast_rays(self, origins: ArrayLike, directions: ArrayLike, *,
                  max_distance: ArrayLike | None = None, only: str | Iterable[str] | None = None,
                  pass_blended: bool = False) -> Hits:
        """The first face along each ray. The arrays are (..., 3), and broadcast together.

        A hit's `distance` and `depth` are the same, in world units, whatever the direction's
        length. `only` is as in pick_many.
        """
        rays: dict[str, Doubles] = {
            "origins": _arrays.rows("origins", origins, 3, many=True),
            "directions": _arrays.rows("directions", directions, 3, many=True)}
        shape = np.broadcast_shapes(*(array.shape for array in rays.values()))
        for name, array in rays.items():
            if array.size != 3 and array.shape != shape:
                rays[name] = np.array(np.broadcast_to(array, shape), order="C")
        if max_distance is not None:
            lengths = np.broadcast_to(_arrays.reals("max_distance", max_distance), shape[:-1])
            if not (lengths > 0).all():
                raise ValueError("max_distance: must be above 0")
            # To the library, a length of 0 is no end.
            rays["lengths"] = np.array(np.where(np.isinf(lengths), 0, lengths), order="C")
        names = Hits._wanted(only)
        results = Hits._allocate({"depth" if name == "distance" else name for name in names},
                                 shape[:-1])
        self._handle.call("cast_rays", {**rays, **results}, pass_blended=bool(pass_blended))
        if "distance" in names:
            results["distance"] = results["depth"]
        return Hits._of(results)

    def render(self, camera: Camera, only: str | Iterable[str] | None = None, *,
               pass_blended: bool = False, context: Context = "own") -> Maps:
        """What is at each pixel's centre. It needs OpenGL, but no display and no GPU.

        `only` names the maps to fill, and the others cost nothing. By default it is all but
        "picture".
        """
        return self._render(camera, Maps._wanted(only), pass_blended=bool(pass_blended),
                            context=context)

    def picture(self, camera: Camera,
                selection: Selection | Annotations | None = None) -> NDArray[np.uint8]:
        """The shaded picture, (height, width, 4), with a selection, sets and landmarks in it."""
        content = None if selection is None else content_of(selection)
        return self._render(camera, ["picture"], selection=content).picture

    def _render(self, camera: Camera, names: list[str], **keys: Any) -> Maps:
        width, height = checked(camera).size
        if width * height > _native.MAX_MAP_PIXELS:
            raise ValueError(f"the size {width}x{height} is past the limit of "
                             f"{_native.MAX_MAP_PIXELS} pixels")
        maps = Maps._allocate((name for name in names if name not in Maps._IDS), (height, width))
        ids = np.empty((height, width, 4), np.int32) if set(names) & set(Maps._IDS) else None
        self._handle.call("render", {"ids": ids, **maps}, camera=camera._keys, **keys)
        if ids is not None:
            maps.update({name: ids[..., channel] for channel, name in enumerate(Maps._IDS)})
        return Maps._of(maps)

    def are_visible(self, camera: Camera, points: ArrayLike, *,
                    pass_blended: bool = False) -> NDArray[np.bool_]:
        """Whether each world point, (..., 3), is in view with nothing in front of it.

        A NaN, as a miss has, is not.
        """
        places = _arrays.rows("points", points, 3, many=True)
        visible = np.asarray(~np.isnan(places).any(axis=-1))
        seen = np.empty(np.count_nonzero(visible), bool)
        self._handle.call("visible", {"points": places[visible], "visible": seen},
                          camera=checked(camera)._keys, pass_blended=bool(pass_blended))
        visible[visible.copy()] = seen
        return visible

    def visible_vertices(self, camera: Camera, object: SupportsIndex | None = None, *,
                         pass_blended: bool = False) -> Integers:
        """The numbers of an object's vertices that the camera sees, in any of its instances.

        It is exact, whatever the camera's size, and needs no OpenGL.
        """
        which = self._only_object("say which") if object is None else self.object(object)
        seen = take_step(self._handle, "point",
                         {"region": np.array([0, 0, *checked(camera).size], np.float64)},
                         step="region", camera=camera._keys, pass_blended=bool(pass_blended))
        return np.unique(seen.in_object(which).numbers)

    def select(self, camera: Camera | None = None, *, mode: Kind, box: ArrayLike | None = None,
               circle: ArrayLike | None = None, lasso: ArrayLike | None = None,
               at: ArrayLike | None = None, elements: Any = None, find: str | None = None,
               object: SupportsIndex | None = None, instance: int = 0,
               rule: Literal["touch", "center", "inside"] = "touch", radius: float | None = None,
               crease: float | None = None, through: bool = False,
               pass_blended: bool = False) -> Selection:
        """Elements of one kind. The options are those of `glpick select`. Give one of these:

        - a `box` (x0, y0, x1, y1), a `circle` (x, y, radius), a `lasso` (N, 2), or a pixel `at`;
        - `elements`: numbers or a mask in `object` and `instance`, or for edges, pairs of vertices;
        - `find`: "boundary" or "non-manifold" edges; "flipped", "duplicate" or "degenerate" faces;
          or "loose" points.
        """
        starts = {"box": box, "circle": circle, "lasso": lasso, "at": at, "elements": elements,
                  "find": find}
        given = [name for name, value in starts.items() if value is not None]
        if len(given) != 1:
            raise TypeError(f"give exactly one of {', '.join(starts)}")
        if elements is None and (object is not None or instance):
            raise TypeError("object and instance go with elements; see Selection.in_object")
        if find is not None:
            return take_step(self._handle, mode, {}, step="find", find=find)
        if elements is not None:
            return self._select_numbers(mode, elements, object, instance)
        if camera is None:
            raise TypeError(f"{given[0]} is in pixels, so it needs a Camera")
        keys = {"camera": checked(camera)._keys, "crease": crease, "through": bool(through),
                "pass_blended": bool(pass_blended)}
        place = _coordinates(given[0], starts[given[0]], camera)
        if at is not None:
            return take_step(self._handle, mode, {}, step="pixel", x=place[0], y=place[1],
                             radius=radius, **keys)
        return take_step(self._handle, mode, {"region": place}, step="region", shape=given[0],
                         rule=rule, **keys)

    def _select_numbers(self, mode: Kind, elements: Any, object: SupportsIndex | None,
                        instance: int) -> Selection:
        number = 0 if object is None else self.object(object).number
        if mode in ("line", "edge"):
            numbers = _arrays.pairs("elements", np.atleast_2d(elements) if len(elements) else [])
        elif mode in ("point", "vertex", "face"):
            kind = "face" if mode == "face" else "point"
            numbers = Object(self._handle, number)._chosen("elements", elements, kind)
        else:
            numbers = _arrays.chosen("elements", elements, least=-1 if mode == "group" else 0)
        rows = rows_of(mode, numbers, number, int(_arrays.numbers("instance", instance)))
        return take_step(self._handle, mode, {"elements": rows})

    def load_selection(self, path: Path) -> Annotations:
        """Reads a selection file, JSON or CSV. It warns if that was saved on another mesh."""
        return Annotations(self._handle,
                           self._handle.json("selection_file", path=os.fsencode(path)))


def _coordinates(name: str, value: Any, camera: Camera) -> Doubles:
    """A region or a pixel, as the library's flat coordinates."""
    array = _arrays.reals(name, value)
    if name == "lasso" and array.ndim > 1:
        array = _arrays.rows(name, array, 2, many=True)
    count = {"box": 4, "circle": 3, "at": 2}.get(name, array.size)
    if array.size != count:
        raise ValueError(f"{name}: expected {count} numbers, not {array.size}")
    flat = array.ravel()
    flat[:2 if name == "circle" else None] += camera._offset
    return flat
