"""The C snippets of the README and of the manual are programs that answer rightly."""

import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
# The host: a parallel view from z = 5 that spans 4 units each way, with depths from 0 to 10.
BEFORE = """
#include <glpick/glpick.h>
#include <glpick/headless.h>
#include <stdio.h>
void draw_next_frame(void) {}
void draw_scene(void) {}
void gladLoadGL(glpick_gl_loader loader) { (void)loader; }
int main(void) {
    glpick_headless *context = glpick_headless_create(NULL, NULL);
    const glpick_gl_loader glfwGetProcAddress = glpick_headless_loader(context);
    const float view_matrix[16] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, -5, 1};
    const float projection[16] = {0.5f, 0, 0, 0, 0, 0.5f, 0, 0, 0, 0, -0.2f, 0, 0, 0, -1, 1};
"""
AFTER = "glpick_headless_destroy(context);\n}\n"
STRIP = "const float strip[] = {-1, 1, 0, -1, -1, 0, 1, 1, 0, 1, -1, 0};\n"
CLEAN_UP = "glpick_picker_destroy(picker);\nglpick_scene_destroy(scene);\n"


class Snippets(unittest.TestCase):
    def run_page(self, page, before="", after=""):
        snippets = re.findall(r"```c\n(.*?)```", (ROOT / page).read_text(), flags=re.S)
        source = BEFORE + before + "".join(snippets) + after + AFTER
        libraries, sanitizers = os.environ["LIBRARIES"], os.environ["SANITIZE"]
        with tempfile.TemporaryDirectory() as work:
            program = Path(work) / "guide"
            subprocess.run([os.environ["CC"], "-std=c99", "-Wall", "-Werror", "-xc", "-",
                            *([f"-fsanitize={sanitizers}"] if sanitizers else []),
                            f"-I{ROOT}/src/include", f"-L{libraries}", f"-Wl,-rpath,{libraries}",
                            "-lglpick_headless", "-lglpick", "-o", program],
                           input=source, text=True, check=True)
            output = subprocess.run([program], check=True, text=True, capture_output=True).stdout
        return output.splitlines()

    def test_the_readme_runs(self):
        self.assertEqual(self.run_page("README.md", STRIP, CLEAN_UP), ["primitive 0"])

    def test_the_embedding_guide_runs(self):
        # The cursor is just right of the strip's diagonal, which is the first triangle's edge.
        self.assertEqual(self.run_page("docs/embedding.md"), [
            "primitive 0", "midway between 2 and 0", "face 1 at depth 5.5", "the ray goes 3.5",
            "the pixels see 0, 1 and -1", "the beams go 3.4, 3.8 and inf", "selected face 0",
            "later, face 1"])

    def test_the_topology_recipe_runs(self):
        first_pick = re.search(r"```c\n(.*?)```", (ROOT / "docs/embedding.md").read_text(), re.S)[1]
        _, summary, *outline = self.run_page("docs/topology.md", first_pick, CLEAN_UP)
        self.assertEqual(summary, "2 faces, area 4.0")
        self.assertEqual(outline, [f"vertex {number}" for number in (0, 1, 3, 2, 0)])


if __name__ == "__main__":
    unittest.main()
