"""Tells which vertex, edge or face is at a pixel or along a ray, in your own numbering.

    scene = glpick.load("spot.obj")
    camera = glpick.Camera.look_at(eye=(0, 1, 4), target=(0, 0, 0), size=(640, 480))
    hit = scene.pick(camera, 320, 240, mode="point")

Matrices are numpy's, by rows, and multiply column vectors. Pixels count from the top left.
"""

from ._annotations import Annotations, Landmarks
from ._camera import Camera
from ._native import version as _version
from ._object import Object
from ._results import Hit, Hits, Maps
from ._scene import Scene, load
from ._selection import Measures, Selection
from ._viewer import view

__version__ = _version
__all__ = ["Annotations", "Camera", "Hit", "Hits", "Landmarks", "Maps", "Measures", "Object",
           "Scene", "Selection", "load", "view"]
