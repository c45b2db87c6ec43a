"""Compressed glTF, as the real encoders write it, against the uncompressed original; and
glTF's textures and node names."""

import base64
import io
import json
import os
import random
import shutil
import struct
import subprocess
import unittest

import numpy as np
from PIL import Image

from harness import GLPICK, Batch, Case, flags
from mesh_files import read_ply

CAMERA = {"size": [120, 90], "eye": [1.1, 2.2, 5.3], "target": [0.4, 0.4, 0]}
BUILT_WITH = os.environ.get("CODECS", "").split()
DRACO, MESHOPT = "KHR_draco_mesh_compression", "EXT_meshopt_compression"


def needs(library, tool=None):
    return unittest.skipUnless(library in BUILT_WITH and (not tool or shutil.which(tool)),
                               f"this needs a build with {library}, and {tool or 'no tool'}")


def data_uri(data):
    return "data:application/octet-stream;base64," + base64.b64encode(data).decode()


def hills(side=12):
    """Positions, normals, UVs, colours and triangles."""
    u, v = np.mgrid[0:1:side * 1j, 0:1:side * 1j].reshape(2, -1)
    z = 0.1 * np.sin(7 * u) * np.cos(5 * v)
    normals = np.c_[-0.7 * np.cos(7 * u) * np.cos(5 * v), 0.5 * np.sin(7 * u) * np.sin(5 * v),
                    1 + 0 * u]
    corner = np.arange(side * side).reshape(side, side)[:-1, :-1].ravel()
    return (np.c_[u, v, z], normals / np.linalg.norm(normals, axis=1)[:, None], np.c_[u, v],
            np.c_[u, v, 0 * u], (corner[:, None] + [0, side, 1, 1, side, side + 1]).reshape(-1, 3))


POSITIONS, NORMALS, UVS, COLORS, TRIANGLES = hills()


def png_or_webp(kind, **options):
    """Its left half is a hole."""
    texels = np.full((16, 16, 4), 255, np.uint8)
    texels[:, :8, 3] = 0
    encoded = io.BytesIO()
    Image.fromarray(texels).save(encoded, kind, **options)
    return encoded.getvalue()


def original():
    """Two nodes share a mesh with a cut-out."""
    arrays = [array.astype("<f4") for array in (POSITIONS, NORMALS, UVS, COLORS)]
    arrays.append(TRIANGLES.astype("<u4").reshape(-1, 1))
    starts = np.cumsum([0] + [array.nbytes for array in arrays]).tolist()
    accessors = [{"bufferView": i, "count": len(array), "componentType": 5125 + (i < 4),
                  "type": f"VEC{array.shape[1]}" if i < 4 else "SCALAR",
                  "min": array.min(0).tolist(), "max": array.max(0).tolist()}
                 for i, array in enumerate(arrays)]
    return {
        "asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0, 1]}],
        "nodes": [{"mesh": 0, "name": "a"},
                  {"mesh": 0, "name": "b", "translation": [0.6, 0.2, -1]}],
        "meshes": [{"primitives": [{"indices": 4, "material": 0, "attributes": {
            "POSITION": 0, "NORMAL": 1, "TEXCOORD_0": 2, "COLOR_0": 3}}]}],
        "materials": [{"name": "leaf", "alphaMode": "MASK",
                       "pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}],
        "textures": [{"source": 0}], "accessors": accessors,
        "images": [{"uri": "leaf.png"}],
        "bufferViews": [{"buffer": 0, "byteOffset": start, "byteLength": array.nbytes}
                        for start, array in zip(starts, arrays)],
        "buffers": [{"byteLength": starts[-1],
                     "uri": data_uri(b"".join(array.tobytes() for array in arrays))}]}


def around_draco(stream, points=len(POSITIONS), corners=TRIANGLES.size, mode=4):
    return {"asset": {"version": "2.0"}, "extensionsRequired": [DRACO], "nodes": [{"mesh": 0}],
            "meshes": [{"primitives": [{
                "mode": mode, "attributes": {"POSITION": 0}, "indices": 1 if corners else None,
                "extensions": {DRACO: {"bufferView": 0, "attributes": {"POSITION": 0}}}}]}],
            "accessors": [{"componentType": 5126, "type": "VEC3", "count": points},
                          {"componentType": 5125, "type": "SCALAR", "count": corners}],
            "bufferViews": [{"buffer": 0, "byteLength": len(stream)}],
            "buffers": [{"byteLength": len(stream), "uri": data_uri(stream)}]}


class Compressed(Case):
    def setUp(self):
        super().setUp()
        self.write("leaf.png", png_or_webp("PNG"))

    def encode(self, tool, name, *options, source=None):
        source = source or self.write("original.gltf", original())
        subprocess.run([tool, "-i", source, "-o", name, *options], cwd=self.folder, check=True,
                       capture_output=True)
        return name

    def with_image(self, extension, image, **material):
        content = original()
        content["extensionsRequired"] = [extension]
        content["textures"] = [{"extensions": {extension: {"source": 0}}}]
        content["images"] = [{"uri": data_uri(image)}]
        content["materials"][0].update(material)
        return self.write("textured.gltf", content)

    def picks(self, name):
        batch = Batch(self, [name, *flags(CAMERA), "--engine", "ray"])
        draw = random.Random(1)
        return [batch.do("pick", at=[draw.uniform(45, 80), draw.uniform(25, 60)], subpixel=True)
                for _ in range(150)]

    def assert_picks_as_original(self, name):
        """Encoders renumber and quantise, so a face is known by its corners."""
        self.assertEqual(self.run_glpick("info", name).stderr, "")
        pairs = list(zip(self.picks(name), self.picks(self.write("original.gltf", original()))))
        self.assertEqual([ours["hit"] for ours, _ in pairs], [plain["hit"] for _, plain in pairs])
        pairs = [pair for pair in pairs if pair[0]["hit"]]
        self.assertEqual({plain["name"] for _, plain in pairs}, {"a", "b"})
        others = 0
        for ours, plain in pairs:
            self.assertEqual(ours["node_path"], plain["node_path"])
            for key in "position", "uv":
                np.testing.assert_allclose(ours[key], plain[key], atol=2e-3)
            others += not any(np.allclose(np.roll(ours["corners"], turn, 0), plain["corners"], 0,
                                          2e-3)
                              for turn in range(3))
        # Quantising may move an edge past a pixel.
        self.assertLessEqual(others, 1)

    def assert_attributes_are_exported(self, name):
        chosen = self.write("first.json", {"kind": "object", "selection": [{"object": 0}]})
        self.answer("export", name, "--selection", chosen, "--to", "part.ply")
        columns = {key.split()[-1]: np.array(values)
                   for key, values in read_ply(self.folder / "part.ply")["vertex"].items()}
        grid = np.rint(11 * np.c_[columns["x"], columns["y"]]) @ [12, 1]
        same = grid.astype(int)
        np.testing.assert_allclose(np.c_[columns["nx"], columns["ny"], columns["nz"]],
                                   NORMALS[same],
                                   atol=0.03)
        srgb = np.where(COLORS < 0.0031308, 12.92 * COLORS, 1.055 * COLORS ** (1 / 2.4) - 0.055)
        np.testing.assert_allclose(columns["red"], 255 * srgb[same, 0], atol=3)

    def assert_an_edit_is_saved_only_as_obj_or_ply(self, name, codec):
        ending = os.path.splitext(name)[1]
        batch = Batch(self, [name])
        batch.do("save", object=0, path="same" + ending)
        self.assertEqual((self.folder / ("same" + ending)).read_bytes(),
                         (self.folder / name).read_bytes())
        batch.do("move", object=0, vertices=[0], positions=[[0, 0, 7]])
        self.assertRegex(batch.ask("save", object=0, path="edited" + ending)["error"],
                         f"compressed with {codec}.*OBJ or PLY")
        self.assertFalse((self.folder / ("edited" + ending)).exists())
        batch.do("save", object=0, path="edited.ply")
        np.testing.assert_allclose(list(self.answer("info", "edited.ply")["bounds"].values()),
                                   list(batch.do("info")["bounds"].values()), atol=1e-5)

    def assert_refused_in_little_memory(self, content, *mentions):
        process = subprocess.Popen([GLPICK, "info", self.write("bomb.gltf", content)], text=True,
                                   stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
        with process.stderr:
            message = process.stderr.read()
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        self.assertEqual(process.returncode, 1, message)
        self.assertLess(usage.ru_maxrss, 200 << 10)
        for mention in mentions:
            self.assertIn(mention, message)


@needs("draco", "draco_transcoder")
class Draco(Compressed):
    def stream(self, *options):
        lines = [*("v %r %r %r" % tuple(row) for row in POSITIONS.tolist()),
                 *("f %d %d %d" % tuple(row) for row in TRIANGLES + 1)]
        source = self.write("plain.obj", "\n".join(lines) + "\n")
        name = self.encode("draco_encoder", "out.drc", "-qp", "16", *options, source=source)
        return (self.folder / name).read_bytes()

    def test_picks_attributes_and_saving(self):
        for name in "draco.gltf", "draco.glb":
            self.encode("draco_transcoder", name, "-qp", "14", "-qt", "14", "-qn", "12")
            self.assertIn(DRACO.encode(), (self.folder / name).read_bytes())
            self.assert_picks_as_original(name)
            self.assert_attributes_are_exported(name)
            self.assert_an_edit_is_saved_only_as_obj_or_ply(name, "Draco")

    def test_numbers_are_those_that_dracos_own_decoder_gives(self):
        for level in "0", "3", "10":
            name = self.write("model.gltf", around_draco(self.stream("-cl", level)))
            theirs = read_ply(self.folder / self.encode("draco_decoder", "theirs.ply",
                                                        source="out.drc"))
            Batch(self, [name]).do("save", path="ours.ply")
            ours = read_ply(self.folder / "ours.ply")
            self.assertEqual([list(ours[part].values()) for part in ("vertex", "face")],
                             [list(theirs[part].values()) for part in ("vertex", "face")])

    def test_point_clouds(self):
        for level in "0", "7":
            content = around_draco(self.stream("-point_cloud", "-cl", level), corners=0, mode=0)
            info = self.answer("info", self.write("cloud.gltf", content))
            self.assertEqual(info["points"], len(POSITIONS))
            np.testing.assert_allclose(info["bounds"]["max"], POSITIONS.max(0), atol=1e-4)
        content["meshes"][0]["primitives"][0]["mode"] = 4
        self.refused(1, ["info", self.write("cloud.gltf", content)], "only points")

    def test_stale_counts_are_a_warning(self):
        result = self.run_glpick("info",
                                 self.write("model.gltf", around_draco(self.stream(), 9, 9)))
        self.assertEqual(json.loads(result.stdout)["faces"], len(TRIANGLES))
        self.assertRegex(result.stderr, "count of 9, but its Draco stream has 144")

    def test_plain_data_beside_a_stream_is_read_as_before(self):
        content = original()
        content["meshes"][0]["primitives"][0]["extensions"] = {
            DRACO: {"bufferView": 0, "attributes": {"POSITION": 0}}}
        self.assertEqual(self.picks(self.write("both.gltf", content)),
                         self.picks(self.write("plain.gltf", original())))

    def test_every_cut_is_refused(self):
        for options in ["-cl", "0"], ["-cl", "7"], ["-point_cloud"]:
            stream = self.stream(*options)
            for size in [*range(0, 24), *range(24, len(stream), len(stream) // 12),
                         len(stream) - 1]:
                self.refused(1,
                             ["info", self.write("cut.gltf", around_draco(stream[:size], mode=0))],
                             "cut or corrupt")

    def test_huge_claims_are_refused_in_little_memory(self):
        many = bytes([0x80, 0x80, 0x80, 0x80, 0x01])
        self.assert_refused_in_little_memory(around_draco(self.stream(), points=2 ** 31 - 1),
                                             "limit")
        edgebreaker = b"DRACO\2\2\1\1\0\0" + b"\0" + many + many + b"\0" + many + bytes(99)
        self.assert_refused_in_little_memory(around_draco(edgebreaker), "limit")
        cloud = self.stream("-point_cloud", "-cl", "0")
        for points, components in (2 ** 31 - 1, 3), (2 ** 21, 255):
            claim = cloud[:11] + struct.pack("<I", points) + cloud[15:19] + bytes([components])
            self.assert_refused_in_little_memory(around_draco(claim + cloud[20:], mode=0), "limit")


@needs("meshoptimizer", "gltfpack")
class Meshopt(Compressed):
    def pack(self, name, *options):
        return self.encode("gltfpack", name, "-kn", "-vt", "14", *options)

    def test_picks_attributes_and_saving(self):
        for name, *options in ["c.gltf", "-c"], ["cc.glb", "-cc"], ["floats.glb", "-cc", "-noq"]:
            self.pack(name, *options)
            self.assertIn(MESHOPT.encode(), (self.folder / name).read_bytes())
            self.assert_picks_as_original(name)
            self.assert_attributes_are_exported(name)
            self.assert_an_edit_is_saved_only_as_obj_or_ply(name, "meshopt")

    def test_numbers_are_those_of_the_fallback_which_may_be_missing(self):
        self.pack("both.gltf", "-cf")
        expected = self.picks("both.gltf")
        self.assert_an_edit_is_saved_only_as_obj_or_ply("both.gltf", "meshopt")
        (self.folder / "both.fallback.bin").unlink()
        for ours, plain in zip(self.picks("both.gltf"), expected):
            self.assertEqual(ours.get("primitive"), plain.get("primitive"))
            self.assertCountEqual(ours.get("vertices", []), plain.get("vertices", []))

    def test_faults_are_named(self):
        text = (self.folder / self.pack("c.gltf", "-c")).read_text()
        for mode, change, mention in [
                ("ATTRIBUTES", {"count": 2 ** 31}, "limit"),
                ("TRIANGLES", {"count": 3 << 40}, "limit"),
                ("ATTRIBUTES", {"count": 200}, "cut or corrupt"),
                ("TRIANGLES", {"count": 4}, "4 elements"),
                ("ATTRIBUTES", {"byteLength": 40}, "cut or corrupt"),
                ("TRIANGLES", {"byteLength": 40}, "cut or corrupt"),
                ("ATTRIBUTES", {"byteStride": 6}, "6 bytes"),
                ("TRIANGLES", {"mode": "ZIP"}, "mode"),
                ("TRIANGLES", {"filter": "QUATERNION"}, "QUATERNION"),
                ("ATTRIBUTES", {"filter": "BLUR"}, "BLUR")]:
            content = json.loads(text)
            for view in content["bufferViews"]:
                stream = view.get("extensions", {}).get(MESHOPT, {})
                stream.update(change if stream.get("mode") == mode else {})
            self.assert_refused_in_little_memory(content, mention)


class Textures(Compressed):
    @needs("webp")
    def test_a_webp_cut_out_picks_as_a_png_does(self):
        for options in {"lossless": True}, {"quality": 90}:
            self.assert_picks_as_original(self.with_image("EXT_texture_webp",
                                                          png_or_webp("WEBP", **options)))

    @needs("webp")
    def test_a_cut_or_vast_webp_is_left_out(self):
        small = png_or_webp("WEBP", lossless=True)
        vast = small[:21] + struct.pack("<I", 0x0FFFFFFF) + small[25:]
        for image, why in (small[:-9], "cut or corrupt"), (small[:14], "cut"), (vast,
                                                                                "too much memory"):
            self.assertIn(why, self.run_glpick("info",
                                               self.with_image("EXT_texture_webp", image)).stderr)

    def test_a_texture_that_cannot_be_decoded_is_a_warning_that_names_a_lost_cut_out(self):
        ktx2 = b"\xabKTX 20\xbb\r\n\x1a\n" + bytes(80)
        for mode in "MASK", "OPAQUE":
            result = self.run_glpick("info",
                                     self.with_image("KHR_texture_basisu", ktx2, alphaMode=mode))
            self.assertEqual(json.loads(result.stdout)["faces"], 2 * len(TRIANGLES))
            self.assertIn("KTX2", result.stderr)
            self.assertEqual('"leaf", loses its cut-out' in result.stderr, mode == "MASK")
        self.write("mask.ktx2", ktx2)
        self.write("leaf.mtl", "newmtl leaf\nmap_d mask.ktx2\n")
        leaf = self.write("leaf.obj",
                          "mtllib leaf.mtl\nusemtl leaf\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
        self.assertIn("loses its cut-out", self.run_glpick("info", leaf).stderr)


class Lineage(Compressed):
    def test_a_hit_has_its_path_and_its_extras_as_json(self):
        content = original()
        extras = {"tag": "P-7 \u009b\"\\", "serial": 2 ** 70}
        content["nodes"].append({"name": "Pump 7", "extras": extras, "children": [0]})
        content["scenes"][0]["nodes"] = [2]
        name = self.write("pump.gltf", json.dumps(content, indent=1, ensure_ascii=False))
        printed = self.run_glpick("pick", name, "--at", "700,360", "--engine", "ray").stdout
        self.assertTrue(printed.isascii())
        self.assertNotIn("serial", self.run_glpick("info", name).stdout)
        self.assertEqual([json.loads(printed)[key] for key in ("node_path", "extras")],
                         [["Pump 7", "a"], extras])


@unittest.skipIf(BUILT_WITH, "this is for a build without the libraries")
class WithoutLibraries(Compressed):
    def test_the_packages_are_named(self):
        self.refused(1, ["info", self.write("draco.gltf", around_draco(b"DRACO"))], "libdraco-dev")
        self.refused(1, ["info", self.encode("gltfpack", "c.glb", "-c")], "libmeshoptimizer-dev")
        webp = self.with_image("EXT_texture_webp", png_or_webp("WEBP"))
        self.assertIn("libwebp-dev", self.run_glpick("info", webp).stderr)


if __name__ == "__main__":
    unittest.main()
