"""Runs the viewer. It is a process of its own, so it cannot disturb a program's windows, its
contexts or its scene, and Ctrl+C ends it."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from typing import Any

from numpy.typing import ArrayLike

from . import _snapshot
from ._annotations import Annotations, content_of
from ._camera import Camera, checked
from ._handle import Path
from ._scene import Scene, load
from ._selection import Selection, save_content

_PROGRAM = os.path.join(os.path.dirname(__file__), "bin", "glpick")
_WRONG_USAGE = 2
# A photograph's camera is scaled down to this.
_LARGEST_WINDOW = (1920, 1080)


def _scene_of(source: Any, faces: Any, options: dict[str, Any]) -> Scene:
    if isinstance(source, Scene):
        if faces is not None or options:
            raise TypeError(f"unexpected argument {next(iter(options), 'faces')!r} for a scene")
        return source
    if isinstance(source, (str, bytes, os.PathLike)):
        if faces is not None:
            raise TypeError("unexpected argument 'faces' for a file")
        return load(source, **options)
    scene = Scene()
    scene.add(source, faces, **options)
    return scene


def _write_names(path: str, names: Sequence[str]) -> None:
    for name in names:
        if not isinstance(name, str) or name.splitlines() != [name.strip()]:
            raise ValueError(f"landmarks: {name!r} is not a name on one line, without outer spaces")
    with open(path, "w", encoding="utf-8") as file:
        file.writelines(name + "\n" for name in names)


def view(source: Scene | Path | ArrayLike, faces: Any = None, *, mode: str | None = None,
         camera: Camera | None = None, landmarks: Sequence[str] | None = None,
         selection: Selection | Annotations | None = None, title: str | None = None,
         **options: Any) -> Annotations:
    """Opens the viewer, and returns what was selected, named and placed once it is closed.

    `source` is a scene, a file, or vertices with `faces` and the other options of Scene.add.
    The viewer starts in `mode`, such as "point" or "face", and with `selection`. If `landmarks`
    lists names, each click places the next. `title` can tell the user what to pick.
    """
    if isinstance(landmarks, str):
        raise TypeError("landmarks: expected a list of names")
    scene = _scene_of(source, faces, options)
    with tempfile.TemporaryDirectory(prefix="glpick-") as folder:
        def option(name: str, file: str) -> str:
            command.extend([f"--{name}", os.path.join(folder, file)])
            return command[-1]

        command = [_PROGRAM, "view", *_snapshot.write(scene._handle, folder)]
        if title is None and scene._handle.loads:
            title = os.path.basename(scene._handle.loads[0].path)
        words = {"mode": mode, "title": title}
        command.extend(f"--{name}={word}" for name, word in words.items() if word is not None)
        if camera is not None:
            scale = min(most / side for most, side in zip(_LARGEST_WINDOW, checked(camera).size))
            (camera if scale >= 1 else camera.scaled(scale)).save(option("camera", "camera.json"))
        if landmarks is not None and len(landmarks):
            _write_names(option("landmarks", "names.txt"), landmarks)
        if selection is not None:
            save_content(scene._handle, content_of(selection), option("selection", "start.json"))
        names = os.path.join(folder, "names.txt")
        result = option("result", "result.json")
        ended = subprocess.run(command, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL,
                               stderr=subprocess.PIPE, encoding="utf-8", errors="replace")
        if ended.returncode == _WRONG_USAGE or (ended.returncode and names in ended.stderr):
            cause = ended.stderr.removesuffix("See 'glpick view --help'.\n").splitlines()[-1]
            raise ValueError(cause.removeprefix("glpick: ").replace(names, "landmarks"))
        if ended.returncode:
            raise RuntimeError(ended.stderr.strip().removeprefix("glpick: ") or
                               f"the viewer ended with the status {ended.returncode}")
        # It has the warnings, and the names of the files that were saved.
        print(ended.stderr, end="", file=sys.stderr)
        return scene.load_selection(result)
