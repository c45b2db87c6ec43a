"""glpick export: what the new file holds, and the map back to the original numbers."""

import os
import resource
import signal
import unittest

import numpy as np

from harness import ASSETS, Batch, Case, moved, strict_json
from mesh_files import gltf, ply_bytes, read_obj, read_ply, read_stl

CUBE = ASSETS / "cube.obj"
ENCODINGS = ("ascii", "binary_little_endian", "binary_big_endian")

SCAN = {
    "double x": [4500000.123456789 + i for i in range(6)],
    "double y": [0.1, 0.2, 1.3, 1.4, 2.5, 2.6],
    "double z": [0.0] * 6,
    "float intensity": [0.25 * i for i in range(6)],
    "ushort red": [1000 + i for i in range(6)],
    "ushort green": [65535] * 6,
    "ushort blue": [0] * 6,
    "list uchar short returns": [[], [-1], [2, 3], [], [4, -5, 6], [7]],
    "char classification": [-3, 2, 6, 9, -128, 127],
    "uint64 gps_time": [2 ** 63 + 1 + i for i in range(6)],
    "float t": [10.5 + i for i in range(6)],
    "float nx": [0.0, 0.0, 1.0, 0.0, 0.5, 0.0],
    "float ny": [1.0, 0.0, 0.0, 1.0, 0.5, 0.0],
    "float nz": [0.0, 1.0, 0.0, 0.0, 0.0, 2.0]}
SCAN_FACES = {
    "list uchar int vertex_indices": [[0, 1, 2], [2, 1, 3], [5, 4, 2, 3]],
    "short label": [7, -8, 9],
    "uchar red": [1, 2, 3], "uchar green": [4, 5, 6], "uchar blue": [7, 8, 9]}

# A roof whose two slopes share vertices 1 and 2, but neither normals nor UVs.
ROOF = """v 0 0 0 1 0 0\nv 1 0 1 0 1 0\nv 1 1 1 0 0 1\nv 0 1 0 1 1 1\nv 2 0 0 0 0 0\nv 9 9 9 0 0 0
vt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nvt 0.25 0.5\nvn -0.6 0 0.8\nvn 0.6 0 0.8
g west\nf 1/1/1 2/2/1 3/3/1 4/4/1\ng east\nf 2/5/2 5/2/2 3/4/2\nl 5 6\np 6\n"""

TRIANGLE = {"POSITION": [[0, 0, 0], [1, 0, 0], [0, 1, 0]], "NORMAL": [[0.6, 0, 0.8]] * 3}


def selection(kind, *entries):
    """Each entry is a list of elements of object 0, or an object, an instance and such a list."""
    entries = [entry if isinstance(entry, tuple) else (0, 0, entry) for entry in entries]
    return {"version": 1, "kind": kind,
            "selection": [dict(zip(("object", "instance", "elements"), e)) for e in entries]}


def rows(columns, numbers):
    return {column: [values[i] for i in numbers] for column, values in columns.items()}


def origins(noun, numbers):
    zeros = [0] * len(numbers)
    return {"int original_object": zeros, "int original_instance": zeros,
            f"int original_{noun}": numbers}


def vectors(columns, *names):
    by_name = {column.split()[-1]: values for column, values in columns.items()}
    return [list(row) for row in zip(*(by_name[name] for name in names))]


class Export(Case):
    def export(self, files, chosen, to):
        """The new file's path. The answer and the warnings are kept."""
        files = files if isinstance(files, list) else [files]
        result = self.run_glpick("export", *files, "--selection", self.write("s.json", chosen),
                                 "--to", to)
        self.result, self.warnings = strict_json(result.stdout), result.stderr
        return self.folder / to

    def scan(self, encoding="binary_little_endian"):
        return self.write("scan.ply", ply_bytes(encoding, vertex=SCAN, face=SCAN_FACES))

    def assert_near(self, actual, wanted):
        np.testing.assert_allclose(actual, wanted, rtol=0, atol=1e-6)


class Properties(Export):
    def test_faces_keep_every_property_with_its_name_type_and_value(self):
        for encoding in ENCODINGS:
            with self.subTest(encoding):
                source = self.scan(encoding)
                made = read_ply(self.export(source, selection("face", [2, 1]), "a.ply"))
                used = [1, 2, 3, 4, 5]
                self.assertEqual(list(made["vertex"].items()),
                                 list({**rows(SCAN, used), **origins("vertex", used)}.items()))
                self.assertEqual(made["face"], {
                    **rows(SCAN_FACES, [1, 2]), **origins("face", [1, 2]),
                    "list uchar int vertex_indices": [[1, 0, 2], [4, 3, 1, 2]]})
                self.assertEqual(self.result, {"ok": True, "vertices": 5, "faces": 2, "map": [
                    {"object": 0, "instance": 0, "vertices": used, "faces": [1, 2]}]})
                self.assertEqual(self.warnings, "")

    def test_vertices_give_a_cloud_and_edges_give_lines(self):
        made = read_ply(self.export(self.scan(), selection("point", [4, 0]), "a.ply"))
        self.assertEqual(made, {"vertex": {**rows(SCAN, [0, 4]), **origins("vertex", [0, 4])}})
        edges = selection("line", [[2, 1], [4, 5]])
        made = read_ply(self.export(self.scan("ascii"), edges, "a.ply"))
        self.assertEqual(made, {
            "vertex": {**rows(SCAN, [1, 2, 4, 5]), **origins("vertex", [1, 2, 4, 5])},
            "edge": {"int vertex1": [0, 2], "int vertex2": [1, 3]}})
        self.assertEqual(read_obj(self.export(self.scan(), edges, "a.obj"))["l"], [[1, 2], [3, 4]])

    def test_a_text_float_keeps_digits_that_a_float_cannot_hold(self):
        cloud = {"float x": [4500000.123], "float y": [0.1], "float z": [0.0]}
        source = self.write("a.ply", ply_bytes("ascii", vertex=cloud))
        made = read_ply(self.export(source, selection("point", [0]), "b.ply"))
        self.assertEqual(made["vertex"], {**cloud, **origins("vertex", [0])})

    def test_vertices_may_follow_plain_triangles_in_the_file(self):
        faces = {"list uchar int vertex_indices": [[0, 1, 2], [2, 4, 5]]}
        source = self.write("a.ply", ply_bytes("binary_big_endian", face=faces, vertex=SCAN))
        made = read_ply(self.export(source, selection("face", [1]), "b.ply"))
        self.assertEqual(made["vertex"], {**rows(SCAN, [2, 4, 5]), **origins("vertex", [2, 4, 5])})

    def test_each_export_of_an_export_keeps_the_earlier_maps(self):
        first = self.export(self.scan(), selection("face", [1, 2]), "a.ply")
        second = self.export(first, selection("face", [1]), "b.ply")
        faces = read_ply(second)["face"]
        self.assertEqual(vectors(faces, "original_face", "earlier_original_face"), [[1, 2]])
        third = read_ply(self.export(second, selection("point", [2]), "c.ply"))["vertex"]
        self.assertEqual(vectors(third, "original_vertex", "earlier_original_vertex",
                                 "earlier_earlier_original_vertex", "gps_time"),
                         [[2, 3, 4, SCAN["uint64 gps_time"][4]]])

    def test_the_properties_of_several_files_are_matched_by_name(self):
        other = {"float x": [1.0], "float y": [2.0], "float z": [3.0], "int label": [5],
                 "ushort intensity": [60000]}
        for encoding in ENCODINGS:
            files = [self.scan(), self.write("b.ply", ply_bytes(encoding, vertex=other))]
            chosen = selection("point", (0, 0, [4]), (1, 0, [0]))
            made = read_ply(self.export(files, chosen, "c.ply"))["vertex"]
            for column, values in {
                    "double x": [SCAN["double x"][4], 1], "double intensity": [1, 60000],
                    "int label": [0, 5], "list uchar short returns": [[4, -5, 6], []],
                    "uint64 gps_time": [2 ** 63 + 5, 0], "char classification": [-128, 0],
                    "float t": [14.5, 0], "uchar red": [4, 255], "float nx": [0.5, 0],
                    "int original_object": [0, 1]}.items():
                self.assertEqual(made[column], values, column)
            self.assertIn("get 0", self.warnings)

    def test_what_a_format_cannot_hold_is_named(self):
        for to, losses in (("a.obj", ["face colours", "other properties"]),
                           ("a.stl", ["polygons", "vertex colours", "vertex normals", "rounded"])):
            self.export(self.scan(), selection("face", [2]), to)
            for loss in losses:
                self.assertIn(loss, self.warnings)
        source = self.write("b.ply", ply_bytes("ascii", vertex=SCAN, camera={"float f": [1]}))
        self.export(source, selection("point", [0]), "c.ply")
        self.assertIn("other properties", self.warnings)

    def test_face_normals_are_kept_unless_they_would_be_wrong(self):
        faces = {"list uchar int vertex_indices": [[0, 1, 2]],
                 "float nx": [1], "float ny": [0], "float nz": [0]}
        self.write("a.ply", ply_bytes("ascii", vertex=SCAN, face=faces))
        scene = self.scene({"file": "a.ply", "instances": [moved(5), moved(scale=(-1, 1, 1))]})
        for instance, is_kept in ((0, True), (1, False)):
            made = read_ply(self.export(scene, selection("face", (0, instance, [0])), "b.ply"))
            self.assertEqual("float nx" in made["face"], is_kept)
            self.assertEqual("face normals" in self.warnings, not is_kept)


class Formats(Export):
    def test_obj_keeps_normals_and_uvs_by_corner_and_its_groups(self):
        source = self.write("roof.obj", ROOF)
        for faces in ([1], [0, 1]):
            made = read_obj(self.export(source, selection("face", faces), "a.obj"))
            self.assertEqual(made["f"], [read_obj(source)["f"][i] for i in faces])
            self.assertEqual(made["g"], [[["west"], ["east"]][i] for i in faces])
            self.assertEqual(self.warnings, "")

    def test_a_group_or_an_object_brings_its_lines_and_points(self):
        source = self.write("roof.obj", ROOF)
        made = read_obj(self.export(source, selection("group", [1]), "a.obj"))
        self.assertEqual((len(made["f"]), made["l"], made["p"]), (1, [[3, 4]], [[4]]))
        self.assertEqual(self.result["map"][0]["vertices"], [1, 2, 4, 5])
        self.assertEqual(read_obj(self.export(source, selection("object", []), "a.obj"))["f"],
                         read_obj(source)["f"])

    def test_in_ply_a_vertex_has_the_normal_of_its_selected_faces(self):
        source = self.write("roof.obj", ROOF)
        made = read_ply(self.export(source, selection("face", [1]), "a.ply"))
        self.assert_near(vectors(made["vertex"], "nx", "ny", "nz"), [[0.6, 0, 0.8]] * 3)
        self.assertEqual(made["face"]["list uchar float texcoord"], [[0.25, 0.5, 1, 0, 0, 1]])
        self.assertEqual(vectors(made["vertex"], "red", "green", "blue"),
                         [[0, 255, 0], [0, 0, 255], [0, 0, 0]])
        self.assertNotIn("hard edges", self.warnings)
        made = read_ply(self.export(source, selection("face", [0, 1]), "a.ply"))
        self.assert_near(vectors(made["vertex"], "nx", "nz")[:2], [[-0.6, 0.8], [0, 1]])
        self.assertIn("hard edges", self.warnings)

    def test_a_cloud_takes_normals_and_uvs_from_the_corners_of_faces(self):
        source = self.write("roof.obj", ROOF)
        made = read_ply(self.export(source, selection("point", [1, 3]), "a.ply"))
        self.assert_near(vectors(made["vertex"], "nx", "nz", "s", "t"),
                         [[0, 1, 1, 0], [-0.6, 0.8, 0, 1]])
        self.assertIn("texture seams", self.warnings)

    def test_a_clouds_normals_pass_through_obj_and_come_from_off(self):
        cloud = self.export(self.scan(), selection("point", [2, 4]), "a.obj")
        self.assertEqual(read_obj(cloud)["vn"], [[1, 0, 0], [0.5, 0.5, 0]])
        off = self.write("a.off", "NOFF\n2 0 0\n0 0 0 1 0 0\n1 1 1 0.5 0.5 0\n")
        for source in (cloud, off):
            made = read_ply(self.export(source, selection("point", [1]), "b.ply"))
            self.assertEqual(vectors(made["vertex"], "nx", "ny", "nz"), [[0.5, 0.5, 0]])

    def test_the_map_of_an_stl_follows_its_facets_and_merged_vertices(self):
        positions = [[0, 0, 0], [1, 0, 0], [1, 1, 0], [0, 1, 0], [2, 0, 0], [1, 0, 0]]
        scene = self.scene({"positions": positions, "faces": [[0, 1, 3], [4, 2, 5], [2, 3, 0, 1]]})
        facets = read_stl(self.export(scene, selection("face", [1, 2]), "a.stl"))
        entry, = self.result["map"]
        self.assertEqual((entry["faces"], len(facets)), ([1, 2, 2], 3))
        distinct = list(dict.fromkeys(tuple(corner) for facet in facets for corner in facet))
        self.assertEqual([tuple(positions[i]) for i in entry["vertices"]], distinct)
        self.assertEqual(entry["vertices"][:3], [4, 2, 5])


class Placement(Export):
    def test_gltf_parts_are_placed_with_their_normals_colours_and_uvs(self):
        nodes = [{"name": "lid", "translation": [0, 0, 5]}, {"name": "base", "scale": [-2, 1, 1]}]
        source = self.write("a.gltf", gltf(nodes, **TRIANGLE, COLOR_0=[[1, 0.2158605, 0]] * 3,
                                           TEXCOORD_0=[[0, 0], [1, 0.25], [0.5, 1]]))
        both = selection("face", (0, 0, [0]), (1, 0, [0]))
        made = read_ply(self.export(source, both, "a.ply"))
        vertices = made["vertex"]
        self.assertEqual(vectors(vertices, "x", "y", "z"),
                         [[0, 0, 5], [1, 0, 5], [0, 1, 5], [0, 0, 0], [-2, 0, 0], [0, 1, 0]])
        turned = np.array([0.6 / -2, 0, 0.8])
        self.assert_near(vectors(vertices, "nx", "ny", "nz"),
                         [[0.6, 0, 0.8]] * 3 + [turned / np.linalg.norm(turned)] * 3)
        self.assertEqual(vectors(vertices, "red", "green", "blue"), [[255, 128, 0]] * 6)
        self.assertEqual(vectors(vertices, "s", "t"), [[0, 1], [1, 0.75], [0.5, 0]] * 2)
        self.assertEqual(vectors(made["face"], "vertex_indices", "original_object"),
                         [[[0, 1, 2], 0], [[3, 5, 4], 1]])
        self.assertEqual(self.warnings, "")
        self.assertEqual(read_obj(self.export(source, both, "a.obj"))["g"], [["lid_0"], ["base_1"]])

    def test_gltf_data_that_is_left_out_is_named(self):
        source = self.write("a.gltf", gltf([{}], [1], **TRIANGLE, TANGENT=[[1, 0, 0, 1]] * 3))
        made = read_ply(self.export(source, selection("point", [1]), "a.ply"))
        self.assertEqual(made["vertex"], {"float x": [2], "float y": [0], "float z": [0],
                                          **origins("vertex", [1])})
        self.assertIn("normals of skinned or morphed", self.warnings)
        self.assertIn("other properties", self.warnings)

    def test_instances_are_in_world_space_and_keep_their_other_properties(self):
        self.scan()
        quarter_turn = [0, 1, 0, 0, -1, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1]
        scene = self.scene({"file": "scan.ply", "transform": moved(z=3),
                            "instances": [moved(), moved(y=1), quarter_turn]})
        made = read_ply(self.export(scene, selection("point", (0, 1, [0]), (0, 2, [2])), "a.ply"))
        x, y = SCAN["double x"], SCAN["double y"]
        self.assertEqual(vectors(made["vertex"], "x", "y", "z", "nx", "ny", "red"),
                         [[x[0], y[0] + 1, 3, 0, 1, 1000], [-y[2], x[2], 3, 0, 1, 1002]])
        self.assertEqual(made["vertex"]["int original_instance"], [1, 2])
        self.assertEqual([(entry["instance"], entry["vertices"]) for entry in self.result["map"]],
                         [(1, [0]), (2, [2])])

    def test_a_batch_exports_moved_vertices_and_takes_the_selection_itself(self):
        batch = Batch(self, [self.scan()])
        batch.do("move", vertices=[1], positions=[[7, 8, 9]])
        self.assertIn("error", batch.ask("export", selection=selection("point", [6]), to="a.ply"))
        batch.do("export", selection=selection("point", [1]), to="a.ply")
        self.assertEqual(read_ply(self.folder / "a.ply")["vertex"],
                         {**rows(SCAN, [1]), **origins("vertex", [1]),
                          "double x": [7], "double y": [8], "double z": [9]})


class Selections(Export):
    def test_what_select_prints_is_exported_without_gl(self):
        printed = self.answer("select", CUBE, "--box", "0,0,1280,720", "--mode", "face")
        printed["measure"] = {"area": 4}
        printed["selection"][0]["loops"] = [[0, 1, 2, 3, 0]]
        self.answer("export", CUBE, "--selection", self.write("s.json", printed), "--to", "a.STL",
                    env=self.without_gl())
        facets = read_stl(self.folder / "a.STL")
        self.assertEqual([corner[2] for facet in facets for corner in facet], [1] * 6)

    def test_the_viewers_files_are_exported(self):
        saved = {**selection("point", [1, 6]), "points": [{"object": 0, "vertex": 6}],
                 "landmarks": [{"name": "a", "face": 0, "weights": [1, 0, 0, 0]}]}
        table = ("kind,object,instance,number,other,x,y,z,click,name,weights,version\n"
                 "point,0,0,6,,1,1,-1,0,,,1\npoint,0,0,1,,1,-1,1,,,,1\n"
                 'landmark,0,0,0,,-1,-1,1,,"a",1 0 0 0,1\n')
        for path in (self.write("s.json", saved), self.write("s.csv", table)):
            answer = self.answer("export", CUBE, "--selection", path, "--to", "a.ply")
            self.assertEqual(answer["map"][0]["vertices"], [1, 6])

    def test_a_csv_as_people_type_it_gives_the_same_faces(self):
        table = "kind,number,object\nface,0,1\nface,3,1\n"
        for old, new in (("\n", "\r"), ("\n", "\r\n"), ("\n", "\n  \n"), (",", "\t"), (",", ", "),
                         (",", " ; "), (",object", ", object "), ("face", ' "face" ')):
            with self.subTest(new=new):
                path = self.write("s.csv", table.replace(old, new))
                (entry,) = self.answer("export", CUBE, CUBE, "--selection", path,
                                       "--to", "a.ply")["map"]
                self.assertEqual((entry["object"], entry["faces"]), (1, [0, 3]))

    def test_a_refused_export_leaves_the_old_file(self):
        for chosen, to, mention in (
                (selection("face", [0, 6]), "a.ply", "face 6"),
                (selection("point", [8]), "a.ply", "vertex 8"),
                (selection("line", [[0, 6]]), "a.ply", "edge"),
                (selection("face", (1, 0, [0])), "a.ply", "object 1"),
                (selection("face", (0, 1, [0])), "a.ply", "instance 1"),
                (selection("face"), "a.ply", "empty"), (selection("face", []), "a.obj", "empty"),
                (selection("point", [0]), "a.stl", "only faces"),
                (selection("line", [[0, 1]]), "a.stl", "only faces"),
                (selection("face", [0]), "a.glb", "OBJ, PLY, STL or XYZ")):
            with self.subTest(mention):
                old = self.write(to, "old")
                self.refused(1, ["export", CUBE, "--selection", self.write("s.json", chosen),
                                 "--to", to], mention)
                self.assertEqual(old.read_text(), "old")

    def test_a_write_that_fails_leaves_the_old_file_and_no_other(self):
        def limit_file_size():
            signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
            resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))
        old, chosen = self.write("a.ply", "old"), self.write("s.json", selection("face", [0]))
        self.refused(1, ["export", CUBE, "--selection", chosen, "--to", old], "cannot write",
                     preexec_fn=limit_file_size)
        self.assertEqual((old.read_text(), set(self.folder.iterdir())), ("old", {old, chosen}))

    def test_an_input_is_not_replaced_under_any_of_its_names(self):
        source, chosen = self.scan(), self.write("s.json", selection("face", [0]))
        before = source.read_bytes()
        os.symlink(source, self.folder / "link.ply")
        for opened, to in ((source, "./scan.ply"), (source, "link.ply"),
                           (self.scene({"file": "scan.ply"}), source)):
            self.refused(2, ["export", opened, "--selection", chosen, "--to", to], "input")
        self.assertEqual(source.read_bytes(), before)

    def test_both_options_are_required(self):
        self.refused(2, ["export", CUBE, "--to", "a.ply"], "--selection")
        self.refused(2, ["export", CUBE, "--selection", "s.json"], "--to")


if __name__ == "__main__":
    unittest.main()
