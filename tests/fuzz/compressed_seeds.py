#!/usr/bin/python3
"""Writes the first inputs for compressed data into the working folder.

Usage: compressed_seeds.py ASSETS
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

from PIL import Image

MODES = ["ATTRIBUTES", "TRIANGLES", "INDICES"]
FILTERS = ["NONE", "OCTAHEDRAL", "QUATERNION", "EXPONENTIAL"]
# A pyramid with normals and UVs, and a line, whose indices meshopt packs in its third mode.
PYRAMID = """v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nv .5 .5 1\nvt 0 0\nvt 1 0\nvt 0 1
vn 0 0 1\nvn 1 0 0
f 1/1/1 2/2/1 5/3/1\nf 2/1/2 3/2/2 5/3/1\nf 3/2/2 4/1/2 5/3/1\nf 4/1/1 1/2/1 5/3/2\nl 1 3
"""


def encode(tool, source, target, *options):
    subprocess.run([tool, "-i", source, "-o", target, *options], check=True, capture_output=True)


def write_meshopt(source, scratch):
    encode("gltfpack", source, scratch / "packed.gltf", "-cc")
    data = (scratch / "packed.bin").read_bytes()
    for number, view in enumerate(json.loads((scratch / "packed.gltf").read_text())["bufferViews"]):
        stream = view["extensions"]["EXT_meshopt_compression"]
        choices = [MODES.index(stream["mode"]), FILTERS.index(stream.get("filter", "NONE")),
                   stream["byteStride"], stream["count"]]
        Path(f"meshopt/{source.stem}{number}").write_bytes(
            bytes(choices) + data[stream["byteOffset"]:][:stream["byteLength"]])


def main(assets, scratch):
    for folder in "draco", "meshopt", "webp":
        Path(folder).mkdir(exist_ok=True)
    pyramid = scratch / "pyramid.obj"
    pyramid.write_text(PYRAMID)
    for source in pyramid, assets / "torus.ply":
        for level in "0", "4", "7", "10":
            encode("draco_encoder", source, f"draco/{source.stem}{level}", "-cl", level)
            encode("draco_encoder", source, f"draco/{source.stem}{level}-points", "-cl", level,
                   "-point_cloud")
    for source in pyramid, assets / "cube.obj":
        write_meshopt(source, scratch)
        encode("gltfpack", source, f"glb/{source.stem}-meshopt.glb", "-cc")
        encode("gltfpack", source, scratch / "plain.glb", "-noq")
    encode("draco_transcoder", scratch / "plain.glb", "glb/draco.glb")
    image = Image.effect_mandelbrot((24, 16), (-2, -1, 1, 1), 9).convert("RGB")
    image.putalpha(image.getchannel("R"))
    image.save("webp/lossless.webp", lossless=True)
    image.save("webp/lossy.webp")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(sys.argv[1]), Path(folder))
