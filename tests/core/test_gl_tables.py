"""The core's own GL declarations agree with the Khronos registry, which comes with glad."""

import re
import unittest
import xml.etree.ElementTree as ElementTree
from importlib import resources
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2] / "src"
REGISTRY = ElementTree.fromstring((resources.files("glad.files") / "gl.xml").read_bytes())
# From the WebGL 1.0 specification, which the registry leaves out.
WEBGL = {"GL_UNPACK_FLIP_Y_WEBGL": "0x9240", "GL_UNPACK_PREMULTIPLY_ALPHA_WEBGL": "0x9241"}
FUNCTIONS = re.findall(r"^GP_FUNCTION\((\w+), ([^,]+), (\w+),\s+\((.*)\)\)$",
                       (SOURCE / "gl/functions.h").read_text(), flags=re.M)


def plain(declaration):
    return declaration.replace("GLchar", "char").replace(" ", "")


def type_of(element):
    return "".join(element.itertext()).rsplit(element.findtext("name"), 1)[0]


def core_functions(api, version):
    names = set()
    for feature in REGISTRY.findall(f"feature[@api='{api}']"):
        if float(feature.get("number")) <= version:
            names |= {command.get("name") for command in feature.findall("require/command")}
            names -= {command.get("name") for command in feature.findall("remove/command")}
    return names


class Tables(unittest.TestCase):
    def test_constants_have_the_registry_values(self):
        values = {enum.get("name"): enum.get("value") for enum in REGISTRY.findall("enums/enum")}
        ours = re.findall(r"#define (GL_\w+) (\w+)", (SOURCE / "gl/constants.h").read_text())
        self.assertGreater(len(ours), 100)
        for name, value in ours:
            self.assertEqual(int(value, 0), int(WEBGL.get(name) or values[name], 0), name)

    def test_functions_have_the_registry_types(self):
        commands = {command.findtext("proto/name"): command
                    for command in REGISTRY.findall("commands/command")}
        self.assertGreater(len(FUNCTIONS), 100)
        for _, result, name, parameters in FUNCTIONS:
            command = next(commands[full] for suffix in ("", "OES", "EXT", "ARB", "NV")
                           if (full := f"gl{name}{suffix}") in commands)
            listed = ",".join(map(type_of, command.findall("param"))) or "void"
            self.assertEqual((plain(result), plain(parameters)),
                             (plain(type_of(command.find("proto"))), plain(listed)), name)

    def test_only_functions_of_the_oldest_versions_are_required(self):
        desktop, es = core_functions("gl", 3.3), core_functions("gles2", 3.0)
        has = {"ALWAYS": desktop & es, "NATIVE": desktop & es, "DESKTOP": desktop, "ES": es}
        for feature, _, name, _ in FUNCTIONS:
            if feature in has:
                self.assertIn("gl" + name, has[feature])

    def test_every_function_is_called(self):
        text = "".join(path.read_text()
                       for folder in ("base", "gl", "id_pass", "host", "record", "pick")
                       for path in (SOURCE / folder).glob("*.[ch]") if path.name != "functions.h")
        for _, _, name, _ in FUNCTIONS:
            # The setters of uniforms have their names put together by macros.
            if not re.fullmatch(r"Uniform(Matrix)?[\dx]+[dfiu]+(64)?v", name):
                self.assertRegex(text, rf"\b{name}\b", name)


if __name__ == "__main__":
    unittest.main()
