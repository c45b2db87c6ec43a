#!/usr/bin/python3
"""Finds the faces of a mesh that 2D masks cover. It loads the mesh once for all of the views.

Usage: lift_mask.py MESH CAMERA.json MASK.npy [CAMERA.json MASK.npy]...

A mask has shape (height, width), top row first, and is nonzero on what it marks. It covers its
camera's whole image, at any resolution. A camera with no size has its mask's. A face is printed,
as "object instance face", if most of the pixels that show it are in the masks.
"""

import json
import os
import subprocess
import sys
import tempfile
from collections import Counter

import numpy as np

FACE = 2  # in an ID map's last channel, where a point is 0 and a line is 1


def lift(mesh: str, views: list[tuple[str, str]]) -> list[tuple[int, ...]]:
    votes: Counter[tuple[int, ...]] = Counter()
    command = [os.environ.get("GLPICK", "glpick"), "batch", mesh]
    with tempfile.TemporaryDirectory() as folder, subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as glpick:
        assert glpick.stdin and glpick.stdout
        ids_path = os.path.join(folder, "ids.npy")
        for camera_path, mask_path in views:
            mask = np.load(mask_path) != 0
            height, width = mask.shape
            with open(camera_path, encoding="utf-8-sig") as file:
                camera = {"size": [width, height], **json.load(file)}
            request = {"op": "render", "camera": camera, "resize": [width, height],
                       "ids": ids_path}
            print(json.dumps(request), file=glpick.stdin, flush=True)
            answer = json.loads(glpick.stdout.readline() or '{"error": "glpick stopped"}')
            if "error" in answer:
                sys.exit(answer["error"])
            ids = np.load(ids_path)
            for pixels, vote in ((ids[mask], 1), (ids[~mask], -1)):
                faces, counts = np.unique(pixels[pixels[:, 3] == FACE, :3], axis=0,
                                          return_counts=True)
                votes.update(dict(zip(map(tuple, faces.tolist()), (vote * counts).tolist())))
    return sorted(face for face, total in votes.items() if total > 0)


if __name__ == "__main__":
    if len(sys.argv) < 4 or len(sys.argv) % 2:
        sys.exit(__doc__)
    for lifted in lift(sys.argv[1], list(zip(sys.argv[2::2], sys.argv[3::2]))):
        print(*lifted)
