"""Scenes from arrays and files, and their edits."""

import csv
import gc
import json
import os
import pickle
import subprocess
import unittest
import warnings

import numpy as np

import glpick
from harness import ASSETS, MESHES
from support import CUBE, CUBE_FACES, FLAT, HALVES, SQUARE, Case, scene_of, translation

TRIANGLE_OBJ = "v 0 0 0\nv 100 0 0\nv 0 100 0\nf 1 2 3\n"


def at(scene, x, y, **options):
    """The object, instance and primitive at a point of the world's plane, or None."""
    hit = scene.pick(FLAT, x, 100 - y, **options)
    return hit and (hit.object, hit.instance, hit.primitive)


class Arrays(Case):
    def test_any_type_and_stride_gives_the_same_mesh(self):
        def layouts(array):
            wide = np.zeros((2 * len(array), 7), array.dtype)
            wide[::2, 1::2] = array
            unaligned = np.frombuffer(b"x" + array.tobytes(), array.dtype, offset=1)
            return [array, np.asfortranarray(array), wide[::2, 1::2], array[::-1].copy()[::-1],
                    unaligned.reshape(array.shape), array.tolist()]

        for dtype in "f2 f4 f8 >f4 >f8 g i1 u1 >i2 i4 u4 i8 u8".split():
            for vertices, faces in zip(layouts(SQUARE.astype(dtype)),
                                       layouts(HALVES.astype(dtype))):
                scene = scene_of(vertices, faces)
                self.same(scene.vertices, SQUARE)
                self.same(scene.faces, HALVES)
                self.assertEqual([at(scene, 80, 20), at(scene, 20, 80)], [(0, 0, 0), (0, 0, 1)])

    def test_doubles_keep_their_precision_and_arrays_are_copied(self):
        vertices = SQUARE + (1e7 + 1e-4)
        scene, expected = scene_of(vertices, HALVES), vertices.copy()
        vertices[:] = 0
        self.same(scene.vertices, expected)
        with self.assertRaisesRegex(ValueError, "read-only"):
            scene.vertices[0] = 1

    def test_faces_of_mixed_sizes_keep_their_numbers(self):
        vertices = [[0, 0, 0], [30, 0, 0], [30, 30, 0], [0, 30, 0], [60, 0, 0], [70, 20, 0],
                    [50, 40, 0], [15, 60, 0]]
        faces = [[3, 2, 7], [0, 1, 2, 3], [1, 4, 5, 6, 2]]
        for given in faces, tuple(map(np.array, faces)), np.array(faces, object):
            scene = scene_of(vertices, given)
            hits = [scene.pick(FLAT, x, 100 - y) for x, y in ((15, 40), (15, 15), (50, 15))]
            self.assertEqual([(hit.primitive, hit.kind, hit.vertices) for hit in hits],
                             list(zip(range(3), ("triangle", "quad", "polygon"), faces)))
            self.assertEqual([face.tolist() for face in scene.faces], faces)

    def test_lines_and_clouds_number_their_own_primitives(self):
        lines = scene_of(SQUARE, lines=[[0, 1], [3, 2]], tags=[7, 1], groups=["a", "b"])
        hit = lines.pick(FLAT, 50, 10)
        self.assertEqual((hit.kind, hit.primitive, hit.vertices, hit.group),
                         ("line", 1, [3, 2], "b"))
        self.assertEqual(scene_of(SQUARE).pick(FLAT, 88, 12).vertices, [2])
        some = scene_of(SQUARE, points=[3, 2])
        self.assertEqual([at(some, 90, 90), at(some, 10, 10)], [(0, 0, 1), None])
        mixed = scene_of(SQUARE, HALVES[:1], lines=[[0, 3]], points=[3]).objects[0]
        self.assertEqual([mixed.faces.tolist(), mixed.lines.tolist(), mixed.points.tolist()],
                         [[[0, 1, 2]], [[0, 3]], [3]])

    def test_uvs_are_interpolated(self):
        hit = scene_of(SQUARE, HALVES, uvs=SQUARE[:, :2] / 100).pick(FLAT, 70, 80, subpixel=True)
        self.close(hit.uv, (0.7, 0.2), 1e-6)

    def test_bad_arrays_are_named_and_leave_the_scene_as_it_was(self):
        scene = scene_of(SQUARE, HALVES)
        for kind, pattern, mesh, options in [
                (ValueError, r"vertices: .*\(N, 3\), not \(3, 4\)", [SQUARE.T], {}),
                (TypeError, "vertices: expected real numbers", [SQUARE + 0j], {}),
                (TypeError, "vertices: expected real numbers", [None], {}),
                (ValueError, "vertices: the rows differ", [[[0, 0, 0], [1]]], {}),
                (ValueError, "position 0 is NaN", [SQUARE * np.nan], {}),
                (ValueError, "out of range", [SQUARE, HALVES + 1], {}),
                (ValueError, "faces: -1 is out of range", [SQUARE, HALVES - 1], {}),
                (ValueError, "faces: 4294967299 is out", [SQUARE, HALVES + 2 ** 32], {}),
                (ValueError, "faces: 0.5 is not a whole", [SQUARE, HALVES + 0.5], {}),
                (ValueError, "faces: expected a row for each face", [SQUARE, HALVES.ravel()], {}),
                (ValueError, "face 1 ", [SQUARE, [[0, 1, 2], [0, 1]]], {}),
                (ValueError, "tags: expected 2, not 1", [SQUARE, HALVES], {"tags": [0]}),
                (ValueError, "colors: expected 4, not 1", [SQUARE], {"colors": [[0, 0, 0]]}),
                (ValueError, "go from 0 to 1", [SQUARE], {"colors": SQUARE}),
                (ValueError, "transpose", [SQUARE], {"transform": translation(1).T}),
                (ValueError, "color: expected red", [SQUARE], {"color": (255, 0, 0)}),
                (ValueError, "cull: unknown value", [SQUARE], {"cull": "left"}),
                (TypeError, "unexpected argument 'colour'", [SQUARE], {"colour": (1, 0, 0)})]:
            self.raises(kind, pattern, scene.add, *mesh, **options)
        self.assertEqual(scene.add(SQUARE + (0, 0, 1), HALVES), 1)
        self.assertEqual(at(scene, 80, 20), (1, 0, 0))


class Files(Case):
    def test_a_file_keeps_its_numbering(self):
        rows = [line.split() for line in (ASSETS / "cube.obj").read_text().splitlines() if line]
        scene = glpick.load(ASSETS / "cube.obj")
        self.same(scene.vertices, [list(map(float, row[1:])) for row in rows if row[0] == "v"])
        self.same(scene.faces, [[int(n) - 1 for n in row[1:]] for row in rows if row[0] == "f"])

    def test_the_public_meshes_have_their_known_counts(self):
        if not MESHES.is_dir():
            self.skipTest("there is no folder of public meshes")
        warnings.simplefilter("ignore")
        with open(MESHES / "MANIFEST.tsv", encoding="utf-8") as manifest:
            rows = [row for row in csv.DictReader(manifest, delimiter="\t", quoting=csv.QUOTE_NONE)
                    if row["path"].endswith((".obj", ".ply", ".off"))]
        self.assertGreater(len(rows), 20)
        for row in rows:
            with self.subTest(row["path"]):
                scene = glpick.load(MESHES / row["path"])
                self.assertEqual((len(scene.vertices), len(scene.faces)),
                                 (int(row["vertices"]), int(row["faces"])))

    def test_a_file_is_read_again_and_takes_a_placement_and_a_style(self):
        path = self.write("part.obj", TRIANGLE_OBJ)
        scene = glpick.load(path, hidden=True)
        path.write_text(TRIANGLE_OBJ.replace("100", "10"))
        added, = scene.load(str(path), transform=translation(50), name="Zahnrad ü",
                            instances=[translation(), translation(y=50)])
        self.assertEqual([at(scene, 2, 2), at(scene, 52, 52), at(scene, 70, 2)],
                         [None, (1, 1, 0), None])
        self.assertEqual((added.name, scene.pick(FLAT, 52, 98).name), ("Zahnrad ü",) * 2)

    def test_a_file_that_is_used_twice_outlives_its_first_use(self):
        self.write("part.obj", "g lid\n" + TRIANGLE_OBJ)
        scene = glpick.load(self.scene(*[{"file": "part.obj"}] * 3))
        first, second, third = scene.objects
        first.remove()
        second.append([])
        third.replace(SQUARE - 100, HALVES)
        self.assertEqual(scene.pick(FLAT, 5, 95).group, "lid")
        scene.select(mode="object", elements=[1, 2]).export(self.folder / "both.obj")

    def test_a_path_need_not_be_text(self):
        path = os.path.join(os.fsencode(self.folder), b"caf\xe9.obj")
        with open(path, "w") as file:
            file.write(TRIANGLE_OBJ)
        for spelling in path, os.fsdecode(path):
            self.assertEqual(len(glpick.load(spelling).faces), 1)

    def test_failures_have_the_usual_exceptions_and_add_nothing(self):
        scene = scene_of(SQUARE, HALVES)
        self.write("good.obj", TRIANGLE_OBJ)
        half = self.scene({"file": "good.obj"}, {"file": "gone.obj"}, clip_planes=[[1, 0, 0, -99]])
        self.raises(FileNotFoundError, "gone.obj", scene.load, half)
        self.raises(FileNotFoundError, "none.ply", scene.load, self.folder / "none.ply")
        self.raises(ValueError, "bad.obj: line 1", scene.load, self.write("bad.obj", "f 1 2 3\n"))
        self.raises(ValueError, "null", scene.load, "a\0.obj")
        self.raises(TypeError, "int", scene.load, 7)
        self.assertEqual((scene.objects, len(scene.clip_planes)), ([0], 0))
        self.assertEqual(scene.load(self.folder / "good.obj"), [1])

    def test_a_loaders_warning_is_a_python_warning_at_the_callers_line(self):
        path = self.write("part.obj", "mtllib gone.mtl\n" + TRIANGLE_OBJ)
        with self.assertWarnsRegex(UserWarning, "gone.mtl") as caught:
            glpick.load(path)
        self.assertEqual(caught.filename, __file__)

    def test_moved_vertices_are_saved_in_the_file(self):
        mesh = glpick.load(self.write("part.obj", "# mine\n" + TRIANGLE_OBJ)).objects[0]
        mesh.move([7, 8, 9], 2)
        mesh.save(self.folder / "new.obj")
        self.assertEqual((self.folder / "new.obj").read_text(),
                         "# mine\n" + TRIANGLE_OBJ.replace("0 100 0", "7 8 9"))

    def test_numbers_do_not_depend_on_the_programs_locale(self):
        subprocess.run(["localedef", "-i", "de_DE", "-f", "UTF-8", self.folder / "de_DE.UTF-8"],
                       check=True)
        printed = self.run_python("""
            import locale
            locale.setlocale(locale.LC_ALL, "de_DE.UTF-8")
            assert locale.str(0.5) == "0,5"
            print(scene_of(SQUARE + (0, 0, 2.5e-9), HALVES).pick(FLAT, 20, 20).corners[0, 2])
            """, env={**os.environ, "LOCPATH": str(self.folder)})
        self.assertEqual(printed, "2.5e-09")


class Edits(Case):
    def setUp(self):
        super().setUp()
        self.both = glpick.Scene()
        self.back = self.both.add(SQUARE, HALVES)
        self.front = self.both.add(SQUARE, HALVES, transform=translation(z=1)[:3])

    def test_transforms_and_instances_are_by_rows(self):
        turn = np.array([[0, -0.1, 0, 20], [0.1, 0, 0, 0], [0, 0, 0.1, 5], [0, 0, 0, 1]])
        self.front.transform = turn
        self.front.set_instances([np.eye(4), translation(x=300)])
        self.close(self.front.transform, turn)
        self.close(self.front.matrices, [turn, turn @ translation(x=300)])
        # (380, 20) of the second instance is at (18, 38).
        self.assertEqual(at(self.both, 18, 38), (1, 1, 0))
        self.front.set_instances([])
        self.assertEqual(at(self.both, 18, 38)[0], 0)

    def test_a_camera_follows_the_scene_as_it_moves(self):
        camera = glpick.Camera.look_at((50, 50, 100), (50, 50, 0), size=(9, 9))
        self.assertAlmostEqual(self.both.pick(camera, 4, 4).depth, 99)
        self.back.remove()
        self.front.transform = translation(z=-1e6)
        self.assertAlmostEqual(self.both.pick(camera, 4, 4).depth, 1e6 + 100, 5)

    def test_moves_take_all_vertices_numbers_or_a_mask(self):
        self.back.move(SQUARE + (0, 0, 5))
        self.assertEqual(at(self.both, 80, 20), (0, 0, 0))
        self.back.move([[1, 2, 3]], [False, True, False, False])
        self.back.move(np.float32([[4, 5, 6], [7, 8, 9]]), [3, 0])
        self.same(self.back.vertices, [[7, 8, 9], [1, 2, 3], [90, 90, 5], [4, 5, 6]])
        self.raises(ValueError, "expected 4, one for each vertex", self.back.move, SQUARE[:3])
        self.raises(ValueError, "4 is out of range", self.back.move, [0, 0, 0], [4])

    def test_what_is_hidden_neither_answers_nor_hides(self):
        self.front.hide([0])
        self.assertEqual([at(self.both, 80, 20), at(self.both, 20, 80)], [(0, 0, 0), (1, 0, 1)])
        self.same(self.front.hidden_faces, [0])
        self.front.hide([])
        self.assertEqual(at(self.both, 20, 80), (1, 0, 1))
        self.front.hide()
        self.assertEqual(at(self.both, 20, 80), (0, 0, 1))
        self.front.show()
        self.assertEqual(at(self.both, 80, 20), (1, 0, 0))

    def test_masks_and_selections_must_fit_the_object(self):
        self.front.hide(self.both.select(mode="face", elements=[0]) |
                        self.both.select(mode="face", elements=[False, True], object=self.front))
        self.same(self.front.hidden_faces, [1])
        self.raises(ValueError, r"shape \(2,\), not \(4,\)", self.front.hide, np.ones(4, bool))
        self.raises(ValueError, "selection of faces", self.front.hide,
                    self.both.select(mode="point", elements=[0]))
        self.raises(ValueError, "another scene", scene_of(SQUARE).object, self.back)

    def test_there_is_a_warning_where_colours_are_dropped(self):
        self.front.colors = np.ones((4, 3))
        for write in self.front.save, self.both.select(mode="object", elements=[1]).export:
            with self.assertWarnsRegex(UserWarning, "not saved"):
                write(self.folder / "plain.ply")
        with self.assertWarnsRegex(UserWarning, "drops"):
            self.front.append(SQUARE, HALVES)

    def test_a_style_changes_only_what_is_given(self):
        self.front.set_style(pickable=False, name="lid")
        self.front.set_style(line_width=3)
        self.assertIsNone(at(self.both, 80, 20))
        self.front.set_style(cull="front")
        self.assertEqual(at(self.both, 80, 20), (0, 0, 0))
        self.raises(AttributeError, "hidden", setattr, self.front, "hidden", True)
        before = self.front.style
        self.assertEqual([before[key] for key in ("name", "line_width", "pickable")],
                         ["lid", 3, False])
        self.raises(ValueError, "color", self.front.set_style, cull="none", color=(2, 0, 0))
        self.assertEqual(self.front.style, before)

    def test_replacing_and_appending_keep_the_objects_place(self):
        self.front.replace(SQUARE / 4, [[0, 1, 2, 3]])
        self.front.append(SQUARE / 4 + (50, 50, 0), HALVES)
        self.assertEqual([face.tolist() for face in self.front.faces],
                         [[0, 1, 2, 3], [4, 5, 6], [4, 6, 7]])
        self.assertEqual([at(self.both, 15, 15), at(self.both, 55, 70), at(self.both, 80, 20)],
                         [(1, 0, 0), (1, 0, 2), (0, 0, 0)])

    def test_a_removed_object_leaves_the_others_their_numbers(self):
        self.back.remove()
        self.assertEqual((self.both.objects, self.both.add(CUBE, CUBE_FACES)), ([self.front], 2))
        self.same((~self.both.select(mode="object", elements=[])).numbers, [1, 2])
        self.raises(ValueError, "object 0 was removed", self.back.hide)
        self.raises(IndexError, "no object 3", self.both.object, 3)

    def test_clip_planes_cut_what_answers(self):
        self.both.clip_planes = [[0, 0, -1, 0.5]]
        self.assertEqual(at(self.both, 80, 20), (0, 0, 0))
        self.raises(ValueError, "limit is 8", setattr, self.both, "clip_planes", np.ones((9, 4)))
        self.same(self.both.clip_planes, [[0, 0, -1, 0.5]])

    def test_counts_bounds_and_faults(self):
        self.same(self.both.bounds, [[10, 10, 0], [90, 90, 1]])
        self.assertIsNone(glpick.Scene().bounds)
        info = json.loads(json.dumps(self.both.info(check=True)))
        self.assertEqual((info["faces"], info["health"]["boundary_loops"]), (4, 2))

    def test_objects_and_selections_outlive_their_scenes_name(self):
        chosen = self.both.select(mode="face", elements=[1])
        self.raises(TypeError, "load it in each process", pickle.dumps, self.both)
        del self.both, self.back
        gc.collect()
        self.same(self.front.faces, HALVES)
        self.assertEqual(chosen.measure().area, 3200)


if __name__ == "__main__":
    unittest.main()
