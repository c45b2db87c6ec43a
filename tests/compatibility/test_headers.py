"""Everything that a released header declares is still there, the same, in headers and libraries."""

import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

HERE = Path(__file__).resolve().parent
CURRENT = HERE.parents[1] / "src" / "include"


def text_of(folder):
    text = "".join(path.read_text() for path in sorted((folder / "glpick").glob("*.h")))
    return re.sub(r"/\*.*?\*/", "", text, flags=re.S)


def includes_of(folder):
    return "".join(f"#include <glpick/{path.name}>\n" for path in (folder / "glpick").glob("*.h"))


def facts_of(text):
    """C expressions whose values a compiled program depends on."""
    facts = []
    for body in re.findall(r"enum \w+ \{(.*?)\}", text, flags=re.S):
        facts += re.findall(r"(GLPICK_\w+) =", body)
    facts += [name for name in re.findall(r"#define (GLPICK_\w+) +[(\dU]", text)
              if "VERSION" not in name]
    for name, body in re.findall(r"typedef struct (\w+) \{(.*?)\}", text, flags=re.S):
        if "struct_size" not in body:
            facts.append(f"sizeof({name})")
        for declaration in body.split(";")[:-1]:
            pointer = re.search(r"\(\*(\w+)\)", declaration)
            fields = [pointer[1]] if pointer else [
                re.search(r"(\w+)(\[.*\])?\s*$", part)[1] for part in declaration.split(",")]
            for field in fields:
                facts += [f"offsetof({name}, {field})", f"sizeof((({name} *)0)->{field})"]
    return facts


def compile_and_run(source, include, *options):
    with tempfile.TemporaryDirectory() as work:
        program = Path(work) / "program"
        subprocess.run([os.environ["CC"], "-std=c11", "-Werror", *options, f"-I{include}", "-xc",
                        "-", "-o", program], input=source, text=True, check=True)
        return subprocess.run([program], check=True, text=True, capture_output=True).stdout


class ReleasedHeaders(unittest.TestCase):
    def setUp(self):
        self.releases = sorted((HERE / "released").iterdir())
        self.assertTrue(self.releases)

    def test_constants_and_layouts_stay(self):
        for release in self.releases:
            facts = facts_of(text_of(release))
            self.assertIn("offsetof(glpick_hit, nearest_edge)", facts)
            lines = "".join(f'printf("%s %.17g\\n", "{fact}", (double)({fact}));' for fact in facts)
            source = f"#include <stdio.h>\n{includes_of(release)}int main(void) {{ {lines} }}"
            self.assertEqual(compile_and_run(source, CURRENT).splitlines(),
                             compile_and_run(source, release).splitlines())

    def test_functions_keep_their_types_and_are_exported(self):
        libraries = Path(os.environ["LIBRARIES"]).glob("libglpick*.so.1")
        exported = subprocess.run(["nm", "-D", "--defined-only", *libraries], check=True, text=True,
                                  capture_output=True).stdout.split()
        for release in self.releases:
            text = text_of(release)
            functions = re.findall(r"^GLPICK_API ([^;]*;)", text, flags=re.M)
            callbacks = re.findall(r"^typedef [^;{]*\(\*[^;]*;", text, flags=re.M)
            self.assertGreater(len(functions), 50)
            # Declaring one again with another type does not compile.
            again = "\n".join(callbacks + functions)
            compile_and_run(f"{includes_of(release)}{again}\nint main(void) {{}}", CURRENT)
            for function in functions:
                self.assertIn(re.search(r"(glpick_\w+)\(", function)[1], exported)

    def test_no_struct_has_implicit_padding(self):
        compile_and_run(includes_of(CURRENT) + "int main(void) {}", CURRENT, "-Wpadded")


if __name__ == "__main__":
    unittest.main()
