"""Runs the benchmark's programs, checks that their answers agree, and prints the tables."""

import argparse
import importlib.util
import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any, Optional

Result = dict[str, Any]
Results = dict[tuple[int, str, str, str], Result]
HERE = Path(__file__).resolve().parent
LARGEST_FOR_VTK = 1_000_000

# Each row of the table: its title, our (work, who), and the peers' (work, who).
FULL_FRAME = ("face", "full frame")
COMPARISONS = [
    ("Face pick after a camera move", ("face", "glpick"),
     [FULL_FRAME, ("face", "scissor"), ("face", "GL_SELECT"), ("face", "VTK selector"),
      ("face", "floor")]),
    ("Vertex pick, radius 8", ("vertex", "glpick"), [FULL_FRAME, ("vertex", "VTK selector")]),
    ("The same, pixels only", ("vertex", "glpick pixels"), [FULL_FRAME]),
    ("Edge pick, radius 8", ("edge", "glpick"), [FULL_FRAME]),
    ("Face hover, cached", ("hover", "glpick"), [("ray", "Embree")]),
    ("Face pick, ray engine", ("ray", "glpick"), [("ray", "Embree"), ("ray", "VTK locator")]),
    *((title + threads, (work, "glpick" + threads), [(work, "Embree" + threads)])
      for title, work in (("500,000 random pixels in one call", "pixels"),
                          ("500,000 scattered rays in one call", "scattered"),
                          ("Every pixel in one call", "grid"),
                          ("Every pixel's world-space ray in one call", "camera"))
      for threads in ("", ", all cores")),
    ("Selection mode, a scene's object", ("names", "glpick"), [("face", "GL_SELECT")]),
    ("Selection mode, arrays", ("names", "glpick arrays"), [("face", "GL_SELECT")]),
    ("Move a vertex, then pick", ("move", "glpick"), [("move", "Embree"), ("move", "VTK locator")]),
    ("Arrays to first pick", ("build", "glpick"), [("build", "Embree")]),
    ("Visible faces in a box, by centre", ("box", "glpick"), [("box", "Embree")]),
    ("Visible faces in a box, by touch", ("box", "glpick touch"),
     [("box", "Embree"), ("box", "full frame"), ("box", "VTK selector")]),
    ("Full-frame ID map", ("map", "glpick"), [("map", "full frame")]),
]
BY_SIZE = [
    ("Face pick", "face", "glpick"), ("Vertex pick", "vertex", "glpick"),
    ("Edge pick", "edge", "glpick"), ("Ray pick", "ray", "glpick"),
    ("Arrays to first pick", "build", "glpick"), ("Box, by touch", "box", "glpick touch"),
    ("ID map", "map", "glpick"), ("Select all, visible", "everything", "glpick touch"),
    ("Select all, through", "everything", "glpick through"),
    ("Full frame (peer)", "face", "full frame"),
]
# Each row: its title, its trial, and the trial that it is held against.
AFTER_THE_PICK = [
    ("Vertex pick", "vertex pick", "vertex pick"),
    *((f"Snap to {kind}", kind, "vertex pick")
      for kind in ("vertex", "midpoint", "center", "crossing", "edge", "all")),
    ("Move a vertex, then pick", "move", "move"), ("Hide a face, then pick", "hide", "move"),
]
SHAPES = {
    "plain": "The torus, for comparison", "objects": "100,000 objects, one moving each frame",
    "instances": "1M instances", "cloud": "10M points that occlude",
    "slivers": "100,000 long thin triangles", "shuffled": "Shuffled face order",
    "layers": "1,000 layers", "tiny": "10M triangles inside the radius",
    "outlier": "One vertex 1e12 away", "deforming": "Every vertex moving each frame",
    "dragged": "After 10,000 drags",
}
# The tests' public meshes, where they are present.
CAD_PARTS = [HERE.parents[2] / "shared/meshes" / name for name in (
    "off/fandisk.off", "obj/wingnut.obj", "stl/featuretype.STL", "ply/octagonal_pocket.ply")]
GEOMETRY_WORK = {
    "add": "Adding", "colour": "Auto pick", "ray": "By rays", "middle": "At the middle",
    "crease": "Creases there", "faces": "Faces", "edges": "Edges", "vertices": "Vertices",
    "objects": "Objects", "map": "ID map"}
SHAPE_PICKS = ["face", "vertex", "edge", "ray", "vertex, pixels only"]


def collect(command: list[str], size: int, results: Results) -> str:
    """Adds a program's lines to the results, and returns the driver if it names one."""
    print("running", *command[-3:], file=sys.stderr)
    driver = ""
    output = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
    for line in output.splitlines():
        result = json.loads(line)
        if "driver" in result:
            driver = str(result["driver"])
        else:
            results[size, result["work"], result["who"], result["unit"]] = result
    return driver


def measure(program: Path, sizes: list[int], shapes: int, results: Results) -> str:
    with_vtk = importlib.util.find_spec("vtk") and shutil.which("xvfb-run")
    if not with_vtk:
        print("VTK is left out: it needs python3-vtk9, xvfb and xauth", file=sys.stderr)
    driver = ""
    for size in sizes:
        with tempfile.NamedTemporaryFile(prefix="glpick-bench-") as course:
            driver = collect([str(program), str(size), course.name], size, results)
            if with_vtk and size <= LARGEST_FOR_VTK:
                collect(["xvfb-run", "-a", sys.executable, str(HERE / "vtk_peer.py"), course.name],
                        size, results)
    if shapes:
        collect([str(program), "--shapes", str(shapes)], 0, results)
    return driver


def disagreements(results: Results) -> list[str]:
    """A click on a silhouette may fall either side of it, so one in 200 may differ."""
    found = [
        f"{who}, {work}, {size} triangles: {result['agreeing']} of {result['turns']} agree"
        for (size, work, who, _), result in results.items()
        if "agreeing" in result and result["agreeing"] < 0.995 * result["turns"]]
    for (size, work, who, unit), theirs in results.items():
        if (work, who) == ("box", "Embree"):
            ours = results[size, work, "glpick", unit]["answer"]
            if abs(ours - theirs["answer"]) > 0.001 * ours + 1:
                found.append(f"box, {size} triangles: {ours} faces, and Embree {theirs['answer']}")
    return found


def figure(value: float) -> str:
    return f"{float(f'{value:.3g}'):,.10g}"


def duration(microseconds: float) -> str:
    for limit, unit in ((1e6, "s"), (1e3, "ms")):
        if microseconds >= limit:
            return f"{figure(microseconds / limit)} {unit}"
    return f"{figure(microseconds)} µs"


def count_name(size: int) -> str:
    return f"{size / 1e6:g}M" if size >= 1e6 else f"{size / 1e3:g}k"


def print_table(header: list[str], rows: list[list[str]]) -> None:
    for row in [header, ["---"] * len(header), *rows]:
        print("|", " | ".join(row), "|")
    print()


def comparisons(results: Results, size: int) -> list[Result]:
    return [
        {"triangles": size, "work": title, "ours": results[(size, *ours, "us")],
         "peer": results[(size, *peer, "us")],
         "ratio": results[(size, *peer, "us")]["median"] / results[(size, *ours, "us")]["median"]}
        for title, ours, peers in COMPARISONS for peer in peers
        if (size, *ours, "us") in results and (size, *peer, "us") in results]


def print_comparisons(results: Results, size: int) -> None:
    rows = []
    previous = None
    for row in comparisons(results, size):
        ours, peer, ratio = row["ours"], row["peer"], row["ratio"]
        first = [row["work"], duration(ours["median"]), duration(ours["p99"])]
        verdict = f"{figure(ratio)}x faster" if ratio >= 1 else f"{figure(1 / ratio)}x slower"
        rows.append([*(first if row["work"] != previous else [""] * 3), peer["who"],
                     duration(peer["median"]), duration(peer["p99"]), verdict])
        previous = row["work"]
    print(f"At {count_name(size)} triangles:\n")
    print_table(["Work", "Median", "99th", "Peer", "Median", "99th", "glpick is"], rows)


def against(microseconds: float, base: float) -> str:
    return f"{duration(microseconds)} ({float(f'{microseconds / base:.2g}'):,g}x)"


def print_after_the_pick(results: Results, size: int) -> None:
    def median(work: str, who: str, unit: str = "us") -> float:
        return float(results[size, work, who, unit]["median"])

    print_table([f"At {count_name(size)} triangles", "Colour engine", "Ray engine"], [
        [title, *(against(median(work, who), median(work, base))
                  for work in ("editor, colour", "editor, ray"))]
        for title, who, base in AFTER_THE_PICK])
    print_table(["The vertices as points", "Arrays to first pick", "Point pick", "Bytes a point"], [
        [who.capitalize(), *(against(median(work, who), median(work, "plain"))
                             for work in ("first cloud pick", "cloud pick")),
         figure(median("cloud memory", who, "bytes"))] for who in ("plain", "solid")])
    print_table(["Topology", "Cost"], [
        *([title, against(median("topology", who), median("topology", "first pick"))]
          for title, who in (("Arrays to first pick", "first pick"),
                             ("A surface of all the triangles, at first", "first surface"),
                             ("The same, with the tables built", "surface"))),
        ["A face's neighbours", duration(median("topology", "neighbours"))],
        ["The tables, bytes a triangle", figure(median("topology", "tables", "bytes"))]])


def print_by_size(results: Results, sizes: list[int]) -> None:
    def row(title: str, work: str, who: str, unit: str, key: str = "median") -> list[str]:
        cells = [results.get((size, work, who, unit), {}).get(key) for size in sizes]
        show = duration if unit == "us" and key != "answer" else figure
        return [title, *("" if cell is None else f"{cell:,}" if key == "answer" else show(cell)
                         for cell in cells)]

    names = [count_name(size) for size in sizes]
    print_table(["Median time", *names], [
        *(row(title, work, who, "us") for title, work, who in BY_SIZE),
        row("Moving cursor, mean with cache misses", "hover", "glpick moving", "us", "mean")])
    print_table(["Faces found in the box", *names], [
        row(title, "box", who, "us", "answer") for title, who in (
            ("glpick, by touch", "glpick touch"), ("glpick, by centre", "glpick"),
            ("Embree, rays to centres", "Embree"), ("Textbook pass", "full frame"),
            ("VTK selector", "VTK selector"))])
    print_table(["Memory", *names], [
        row("Kept for picking, bytes a triangle", "memory", "glpick", "bytes"),
        row("The same for Embree", "memory", "Embree", "bytes"),
        *(row(f"{title}, peak MiB more", work, who, "MiB") for title, work, who in BY_SIZE[4:-1])])


def print_shapes(results: Results) -> None:
    def cell(result: Optional[Result]) -> str:
        return f"{duration(result['median'])} / {duration(result['p99'])}" if result else ""

    print_table(["Shape (median / 99th)", *(pick.capitalize() for pick in SHAPE_PICKS)], [
        [title, *(cell(results.get((0, shape, pick, "us"))) for pick in SHAPE_PICKS)]
        for shape, title in SHAPES.items()])


def measure_geometry(program: Path, count: int, files: list[Path]) -> dict[str, dict[str, Result]]:
    """Each shape's results, by its title and then by the work."""
    print("running", program.name, count, file=sys.stderr)
    output = subprocess.run([program, str(count), *files], check=True, stdout=subprocess.PIPE,
                            text=True).stdout
    shapes: dict[str, dict[str, Result]] = {}
    for result in map(json.loads, output.splitlines()):
        shapes.setdefault(result["title"], {})[result["work"]] = result
    return shapes


def print_geometry(shapes: dict[str, dict[str, Result]], smaller: dict[str, dict[str, Result]],
                   count: int) -> None:
    torus = next(iter(shapes.values()))
    pick = torus["colour"]["median"]
    box = max(torus[work]["median"] for work in ("faces", "edges", "vertices"))

    print(f"CPU time at {count_name(count)} triangles, against the torus's median pick:\n")
    print_table(["Auto pick", "Median", "99th", "By rays", "99th", "The pass saves",
                 "At the middle", "Creases there"], [
        [title, *(against(row[work][key], pick) for work in ("colour", "ray")
                  for key in ("median", "p99")),
         f"{row['ray']['median'] - row['colour']['median']:+,.0f} µs",
         *(duration(row[work]["median"]) for work in ("middle", "crease"))]
        for title, row in shapes.items()])
    print("Against the torus's slowest box:\n")
    print_table(["Box", "Faces", "Edges", "Vertices", "Objects", "ID map", "Bytes a triangle"], [
        [title, *(against(row[work]["median"], box) for work in ("faces", "edges", "vertices")),
         *(duration(row[work]["median"]) for work in ("objects", "map")),
         f"{row['bytes']['median']:.0f}" if "bytes" in row else ""]
        for title, row in shapes.items()])
    print_table([f"From {count_name(count // 10)} to {count_name(count)}",
                 *GEOMETRY_WORK.values()], [
        [title, *(f"{shapes[title][work]['median'] / row[work]['median']:.1f}x"
                  for work in GEOMETRY_WORK)] for title, row in smaller.items()])


def plot(results: Results, sizes: list[int], path: Path) -> None:
    from matplotlib.figure import Figure  # type: ignore[import]

    chart = Figure(figsize=(7.5, 4.2), layout="constrained")
    axes = chart.subplots()
    for label, work, who, style in (
            ("GL_SELECT", "face", "GL_SELECT", ":"), ("VTK selector", "face", "VTK selector", ":"),
            ("Textbook pass, full frame", "face", "full frame", "--"),
            ("Textbook pass, 1x1 scissor", "face", "scissor", "--"),
            ("glpick, colour engine", "face", "glpick", "-"),
            ("glpick, ray engine", "ray", "glpick", "-"), ("Embree", "ray", "Embree", ":")):
        known = [size for size in sizes if (size, work, who, "us") in results]
        axes.loglog(known, [results[size, work, who, "us"]["median"] for size in known],
                    linestyle=style, marker="o", label=label)
    axes.set(xlabel="Triangles", ylabel="Median face pick, µs")
    axes.grid(alpha=0.3)
    axes.legend(loc="center left", bbox_to_anchor=(1, 0.5), frameon=False)
    chart.savefig(path, dpi=110, metadata={"Software": None})


def main() -> int:
    parser = argparse.ArgumentParser(prog="tools/bench", description=__doc__)
    parser.add_argument("--programs", type=Path, required=True, help=argparse.SUPPRESS)
    parser.add_argument("--sizes", type=int, nargs="+", metavar="TRIANGLES",
                        default=[10_000, 100_000, 1_000_000, 10_000_000])
    parser.add_argument("--picks-only", action="store_true",
                        help="leave out all but the torus")
    parser.add_argument("--geometry", type=int, default=100_000, metavar="TRIANGLES",
                        help="the size of the pipes, fans, scans and the like")
    parser.add_argument("--meshes", type=Path, nargs="*", metavar="FILE",
                        default=[path for path in CAD_PARTS if path.exists()],
                        help="files of one part each, to time beside those")
    parser.add_argument("--json", type=Path, help="where to write it (bench.json, by the build)")
    parser.add_argument("--plot", type=Path, metavar="OUT.png", help="cost against mesh size")
    options = parser.parse_args()

    results: Results = {}
    driver = measure(options.programs / "bench_picks", options.sizes,
                     0 if options.picks_only else 1_000_000, results)
    print(f"{driver}; {os.cpu_count()} cores\n")
    sizes: list[int] = options.sizes
    main_size = min(sizes, key=lambda size: abs(size - 1_000_000))
    print_comparisons(results, main_size)
    print_after_the_pick(results, main_size)
    print_by_size(results, options.sizes)
    geometry = {}
    if not options.picks_only:
        print_shapes(results)
        program = options.programs / "bench_geometry"
        geometry = measure_geometry(program, options.geometry, options.meshes)
        print_geometry(geometry, measure_geometry(program, options.geometry // 10, []),
                       options.geometry)
        for name in ("bench_edits", "bench_record", "bench_load", "glpick-frames"):
            if (options.programs / name).exists():
                sys.stdout.flush()
                subprocess.run([options.programs / name], check=True)
                print()
    faults = disagreements(results)
    path = options.json or options.programs.parent / "bench.json"
    path.write_text(json.dumps({
        "driver": driver, "disagreements": faults, "geometry": geometry,
        "results": [{"triangles": key[0], **result} for key, result in results.items()],
        "comparisons": [row for size in options.sizes for row in comparisons(results, size)],
    }, indent=1))
    if options.plot:
        plot(results, options.sizes, options.plot)
    print("\n".join(f"DISAGREE: {fault}" for fault in faults) or "The answers agree.")
    print(f"As JSON: {path}")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
