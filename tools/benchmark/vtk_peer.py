"""Times VTK's pickers on the mesh and clicks that bench_picks wrote. It needs a display.

Usage: vtk_peer.py FILE
"""

import json
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import numpy.typing as npt
import vtk  # type: ignore[import]
from vtk.util import numpy_support  # type: ignore[import]

Array = npt.NDArray[Any]
TRIAL_SECONDS = 2.5


@dataclass
class Course:
    positions: Array
    triangles: Array
    clicks: Array
    still_faces: Array
    moved_faces: Array
    views: Array  # the still one first
    size: tuple[int, int]
    box: tuple[int, int, int]


def read_course(path: str) -> Course:
    with open(path, "rb") as file:
        header = [int(value) for value in np.fromfile(file, np.uint32, 8)]
        vertices, triangles, clicks = header[:3]
        return Course(
            np.fromfile(file, np.float32, 3 * vertices).reshape(-1, 3),
            np.fromfile(file, np.uint32, 3 * triangles).reshape(-1, 3),
            np.fromfile(file, np.int32, 2 * clicks).reshape(-1, 2),
            np.fromfile(file, np.uint32, clicks),
            np.fromfile(file, np.uint32, clicks),
            np.fromfile(file, np.float64, 16 * (clicks + 1)).reshape(-1, 4, 4),
            (header[3], header[4]),
            (header[5], header[6], header[7]),
        )


class Peer:
    def __init__(self, course: Course) -> None:
        self.course = course
        points = vtk.vtkPoints()
        points.SetData(numpy_support.numpy_to_vtk(course.positions))
        cells = vtk.vtkCellArray()
        indices = course.triangles.astype(np.int64).ravel()
        cells.SetData(3, numpy_support.numpy_to_vtkIdTypeArray(indices, deep=True))
        self.mesh = vtk.vtkPolyData()
        self.mesh.SetPoints(points)
        self.mesh.SetPolys(cells)
        mapper = vtk.vtkPolyDataMapper()
        mapper.SetInputData(self.mesh)
        actor = vtk.vtkActor()
        actor.SetMapper(mapper)
        self.renderer = vtk.vtkRenderer()
        self.renderer.AddActor(actor)
        self.window = vtk.vtkRenderWindow()
        self.window.SetOffScreenRendering(True)
        self.window.SetMultiSamples(0)
        self.window.SetSize(*course.size)
        self.window.AddRenderer(self.renderer)
        self.look(0)
        self.window.Render()
        self.locator = vtk.vtkStaticCellLocator()
        self.locator.SetDataSet(self.mesh)
        self.locator.BuildLocator()
        self.picker = vtk.vtkCellPicker()
        self.picker.SetTolerance(1e-9)
        self.picker.AddLocator(self.locator)

    def look(self, view: int) -> None:
        to_world = np.linalg.inv(self.course.views[view].T)
        camera = self.renderer.GetActiveCamera()
        camera.SetPosition(*to_world[:3, 3])
        camera.SetFocalPoint(*(to_world[:3, 3] - to_world[:3, 2]))
        camera.SetViewUp(*to_world[:3, 1])
        camera.SetViewAngle(45)
        camera.SetClippingRange(0.5, 20)

    def click(self, turn: int) -> tuple[int, int]:
        x, y = self.course.clicks[turn]
        return int(x), self.course.size[1] - 1 - int(y)

    def select(self, field: int, area: tuple[int, int, int, int]) -> Array:
        selector = vtk.vtkHardwareSelector()
        selector.SetRenderer(self.renderer)
        selector.SetFieldAssociation(field)
        selector.SetArea(*(max(side, 0) for side in area))
        found = selector.Select()
        if not found or not found.GetNumberOfNodes():
            return np.array([], np.int64)
        return np.array(numpy_support.vtk_to_numpy(found.GetNode(0).GetSelectionList()))

    def select_face(self, turn: int) -> int:
        self.look(turn + 1)
        x, y = self.click(turn)
        faces = self.select(vtk.vtkDataObject.FIELD_ASSOCIATION_CELLS, (x, y, x, y))
        return int(faces[0]) if len(faces) else -1

    def select_vertices(self, turn: int) -> int:
        self.look(turn + 1)
        x, y = self.click(turn)
        area = (x - 8, y - 8, x + 8, y + 8)
        return len(self.select(vtk.vtkDataObject.FIELD_ASSOCIATION_POINTS, area))

    def select_box(self, _turn: int) -> int:
        self.look(0)
        left, top, side = self.course.box
        bottom = self.course.size[1] - top - side
        area = (left, bottom, left + side - 1, bottom + side - 1)
        return len(self.select(vtk.vtkDataObject.FIELD_ASSOCIATION_CELLS, area))

    def pick_face(self, turn: int) -> int:
        x, y = self.click(turn)
        self.picker.Pick(x + 0.5, y + 0.5, 0, self.renderer)
        return int(self.picker.GetCellId())

    def move_and_pick(self, turn: int) -> int:
        vertex = self.course.triangles[self.course.still_faces[turn], 0]
        self.course.positions[vertex] += 1e-5
        self.mesh.GetPoints().Modified()
        self.locator.Modified()
        self.locator.BuildLocator()
        return self.pick_face(turn)


def run_trial(course: Course, work: str, who: str, run: Callable[[int], int],
              expected: Array | None) -> None:
    times: list[float] = []
    answers: list[int] = []
    run(len(course.clicks) - 1)
    while len(times) < 3 or (sum(times) < TRIAL_SECONDS * 1e6 and len(times) < len(course.clicks)):
        start = time.perf_counter()
        answers.append(run(len(times)))
        times.append((time.perf_counter() - start) * 1e6)
    times.sort()
    result = {"work": work, "who": who, "unit": "us", "median": times[len(times) // 2],
              "p99": times[len(times) * 99 // 100], "mean": sum(times) / len(times),
              "turns": len(times)}
    if expected is None:
        result["answer"] = answers[0]
    else:
        pairs = list(zip(answers, expected))
        result["equal"] = sum(int(a == b) for a, b in pairs)
        result["agreeing"] = sum(
            a >= 0 and bool(set(course.triangles[a]) & set(course.triangles[b])) for a, b in pairs)
    print(json.dumps(result), flush=True)


def main() -> None:
    course = read_course(sys.argv[1])
    peer = Peer(course)
    run_trial(course, "ray", "VTK locator", peer.pick_face, course.still_faces)
    run_trial(course, "face", "VTK selector", peer.select_face, course.moved_faces)
    run_trial(course, "vertex", "VTK selector", peer.select_vertices, None)
    run_trial(course, "box", "VTK selector", peer.select_box, None)
    run_trial(course, "move", "VTK locator", peer.move_and_pick, course.still_faces)


if __name__ == "__main__":
    main()
