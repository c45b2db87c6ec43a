"""Times the Python package beside Open3D's RaycastingScene and moderngl, and prints a table.

Usage: tools/bench python [TRIANGLES]

GLPICK_PYTHON names the Python that has the peers, and one that it lacks is left out. It fails if a
peer's answers disagree with glpick's, as those of Debian 12's Open3D do: it never hits anything.
"""

import importlib
import statistics
import sys
import time
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

import glpick

Array = NDArray[Any]
# Each row's work, which gives the face or the visibility of each pixel, ray or vertex.
Jobs = dict[str, Callable[[], Any]]

WIDTH, HEIGHT = 1920, 1080
FOCAL, NEAR, FAR = 1500.0, 0.5, 10.0
K = np.array([[FOCAL, 0, (WIDTH - 1) / 2], [0, FOCAL, (HEIGHT - 1) / 2], [0, 0, 1]])
POSE = np.array([[1, 0, 0, 0], [0, -0.8, -0.6, 0], [0, 0.6, -0.8, 3.2], [0, 0, 0, 1]])
EYE = -POSE[:3, :3].T @ POSE[:3, 3]
TRIAL_SECONDS = 2.0
# Floats, rasterisers and tolerances differ at edges and silhouettes.
LEAST_AGREEMENT = 0.98

BUILD, ONE_PICK, VISIBLE = "Build from arrays", "One pick", "Visible vertices"
KEYPOINTS, RAYS = "100,000 keypoints to 3D", "100,000 scattered rays"
ID_MAP, ALL_MAPS = "Map of faces", "Maps of faces, depth, position and normal"

RANDOM = np.random.default_rng(1)
UV = RANDOM.uniform((0.25 * WIDTH, 0.2 * HEIGHT), (0.75 * WIDTH, 0.8 * HEIGHT), (100_000, 2))
ORIGINS = RANDOM.normal(0, 2, (100_000, 3)).astype(np.float32)
DIRECTIONS = RANDOM.normal(0, 0.5, (100_000, 3)).astype(np.float32) - ORIGINS

VERTEX_SHADER = """#version 330
uniform mat4 to_clip;
in vec3 position;
out vec3 world;
void main() { world = position; gl_Position = to_clip * vec4(position, 1); }"""
ID_SHADER = """#version 330
layout(location = 0) out int face;
void main() { face = gl_PrimitiveID + 1; }"""
MAPS_SHADER = """#version 330
in vec3 world;
layout(location = 0) out int face;
layout(location = 1) out vec4 position_and_depth;
layout(location = 2) out vec4 normal;
void main() {
    face = gl_PrimitiveID + 1;
    position_and_depth = vec4(world, 1 / gl_FragCoord.w);
    normal = vec4(normalize(cross(dFdx(world), dFdy(world))), 0);
}"""


def bumpy_torus(triangles: int) -> tuple[Array, Array]:
    across = round((triangles / 4) ** 0.5)
    i, j = np.divmod(np.arange(2 * across * across), across)
    u, v = np.pi * i / across, 2 * np.pi * j / across
    tube = 0.4 + 0.02 * np.sin(23 * u) * np.sin(11 * v)
    ring = 1 + tube * np.cos(v)
    a, b, c, d = ((i + di) % (2 * across) * across + (j + dj) % across
                  for di, dj in ((0, 0), (1, 0), (1, 1), (0, 1)))
    return (np.stack([ring * np.cos(u), ring * np.sin(u), tube * np.sin(v)], 1).astype(np.float32),
            np.stack([a, b, c, a, c, d], 1).reshape(-1, 3).astype(np.uint32))


def project(points: Array) -> Any:
    seen = (points @ POSE[:3, :3].T + POSE[:3, 3]) @ K.T
    return seen[:, :2] / seen[:, 2:]


def report_error(name: str, points: Array) -> None:
    print(f"{name}'s keypoints project back within {np.nanmax(abs(project(points) - UV)):.1g} px.")


def glpick_jobs(vertices: Array, faces: Array) -> Jobs:
    camera = glpick.Camera.from_opencv(K, POSE, (WIDTH, HEIGHT))

    def build() -> glpick.Scene:
        built = glpick.Scene()
        built.add(vertices, faces)
        built.pick(camera, 0, 0)
        return built

    scene = build()
    report_error("glpick", scene.pick_many(camera, UV).position)
    return {
        BUILD: lambda: not build(),
        ONE_PICK: lambda: getattr(scene.pick(camera, 500, 540), "primitive"),
        KEYPOINTS: lambda: scene.pick_many(camera, UV).primitive,
        RAYS: lambda: scene.cast_rays(ORIGINS, DIRECTIONS).primitive,
        VISIBLE: lambda: np.bincount(scene.visible_vertices(camera), minlength=len(vertices)) > 0,
        ID_MAP: lambda: scene.render(camera, "primitive").primitive,
        ALL_MAPS: lambda: scene.render(camera, "primitive,depth,position,normal").primitive}


def open3d_jobs(open3d: Any, vertices: Array, faces: Array) -> Jobs:
    def tensor(origins: Array, directions: Array) -> Any:
        rays = np.empty((len(directions), 6), np.float32)
        rays[:, :3], rays[:, 3:] = origins, directions
        return open3d.core.Tensor.from_numpy(rays)

    def through(uv: Array) -> Any:
        return tensor(EYE, ((uv - K[:2, 2]) / FOCAL) @ POSE[:2, :3] + POSE[2, :3])

    def build() -> Any:
        built = open3d.t.geometry.RaycastingScene()
        built.add_triangles(open3d.core.Tensor(vertices), open3d.core.Tensor(faces))
        built.cast_rays(through(UV[:1]))
        return built

    def cast(rays: Any) -> Any:
        return scene.cast_rays(rays)["primitive_ids"].numpy().view(np.int32)

    def locate(rays: Any) -> tuple[Array, Array]:
        answer, given = scene.cast_rays(rays), rays.numpy()
        distances = answer["t_hit"].numpy()[..., None]
        return (answer["primitive_ids"].numpy().view(np.int32),
                given[..., :3] + np.where(np.isinf(distances), np.nan, distances) * given[..., 3:])

    def visible() -> Any:
        in_view = (abs(project(vertices) - K[:2, 2]) < (WIDTH / 2, HEIGHT / 2)).all(1)
        return in_view & ~scene.test_occlusions(tensor(EYE, vertices - EYE), 0, 1 - 1e-4).numpy()

    def pixels() -> Any:
        # Its pixel centres are at halves.
        return scene.create_rays_pinhole(K + [[0, 0, 0.5], [0, 0, 0.5], [0, 0, 0]], POSE, WIDTH,
                                         HEIGHT)

    scene = build()
    report_error("Open3D", locate(through(UV))[1])
    return {
        BUILD: lambda: not build(),
        ONE_PICK: lambda: cast(through(np.array([[500, 540]])))[0],
        KEYPOINTS: lambda: locate(through(UV))[0],
        RAYS: lambda: locate(tensor(ORIGINS, DIRECTIONS))[0],
        VISIBLE: visible,
        ID_MAP: lambda: cast(pixels()),
        ALL_MAPS: lambda: locate(pixels())[0]}


def moderngl_jobs(moderngl: Any, vertices: Array, faces: Array) -> Jobs:
    gl = moderngl.create_context(standalone=True, backend="egl")
    gl.enable(moderngl.DEPTH_TEST)
    corners, indices = gl.buffer(vertices), gl.buffer(faces)
    # With OpenCV's y down, the first row that is read is the top one.
    to_clip = np.array([[2 * FOCAL / WIDTH, 0, 0, 0], [0, 2 * FOCAL / HEIGHT, 0, 0],
                        [0, 0, (FAR + NEAR) / (FAR - NEAR), -2 * FAR * NEAR / (FAR - NEAR)],
                        [0, 0, 1, 0]]) @ POSE

    def drawing(shader: str, layers: list[tuple[int, str]]) -> Callable[[], Any]:
        program = gl.program(vertex_shader=VERTEX_SHADER, fragment_shader=shader)
        program["to_clip"].write(to_clip.T.astype(np.float32).tobytes())
        mesh = gl.vertex_array(program, [(corners, "3f", "position")], indices)
        target = gl.framebuffer(
            [gl.renderbuffer((WIDTH, HEIGHT), count, dtype=dtype) for count, dtype in layers],
            gl.depth_renderbuffer((WIDTH, HEIGHT)))

        def draw() -> Any:
            target.use()
            target.clear()
            mesh.render()
            maps = [np.empty((HEIGHT, WIDTH, count), dtype) for count, dtype in layers]
            for number, (count, dtype) in enumerate(layers):
                target.read_into(maps[number], components=count, attachment=number, dtype=dtype)
            return maps[0][..., 0] - 1
        return draw

    return {ID_MAP: drawing(ID_SHADER, [(1, "i4")]),
            ALL_MAPS: drawing(MAPS_SHADER, [(1, "i4"), (4, "f4"), (4, "f4")])}


def median_seconds(job: Callable[[], Any]) -> float:
    times: list[float] = []
    while len(times) < 5 or sum(times) < TRIAL_SECONDS:
        start = time.perf_counter()
        job()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def shown(seconds: float) -> str:
    return f"{seconds * 1e6:.3g} µs" if seconds < 1e-3 else f"{seconds * 1e3:.3g} ms"


def main() -> None:
    mesh = bumpy_torus(int(float(sys.argv[1])) if len(sys.argv) > 1 else 1_000_000)
    ours, peers = glpick_jobs(*mesh), {}
    for name, make_jobs in ("open3d", open3d_jobs), ("moderngl", moderngl_jobs):
        try:
            module = importlib.import_module(name)
        except ImportError:
            print(f"{name} is not installed, so it is left out.")
            continue
        peers[f"{name} {module.__version__.split('+')[0]}"] = make_jobs(module, *mesh)
    print(f"\n| Work, on {len(mesh[1]):,} triangles | glpick | Peer | Its time | glpick is |")
    print("|---|---|---|---|---|")
    for work, job in ours.items():
        answer, seconds = job(), median_seconds(job)
        cells = f"{work} | {shown(seconds)}"
        rivals = [name for name in peers if work in peers[name]]
        for name in rivals:
            agreement = np.mean(peers[name][work]() == answer)
            if agreement < LEAST_AGREEMENT:
                sys.exit(f"{work}: {name} agrees with only {agreement:.1%} of glpick's answers")
            ratio = median_seconds(peers[name][work]) / seconds
            verdict = f"{ratio:.1f}x faster" if ratio >= 1 else f"{1 / ratio:.1f}x slower"
            print(f"| {cells} | {name} | {shown(ratio * seconds)} | {verdict} |")
            cells = " | "
        if not rivals:
            print(f"| {cells} | | | |")


if __name__ == "__main__":
    main()
