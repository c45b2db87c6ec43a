"""Small writers and readers of mesh files, which share nothing with glpick."""

import base64
import struct

CODES = {"char": "b", "uchar": "B", "short": "h", "ushort": "H", "int": "i", "uint": "I",
         "int64": "q", "uint64": "Q", "float": "f", "double": "d"}
ORDERS = {"binary_little_endian": "<", "binary_big_endian": ">"}


def ply_bytes(encoding, **elements):
    """Each element maps "TYPE NAME" or "list COUNT_TYPE TYPE NAME" to a value for each row."""
    header, body = f"ply\nformat {encoding} 1.0\n", b""
    for name, columns in elements.items():
        rows = list(zip(*columns.values()))
        header += f"element {name} {len(rows)}\n" + "".join(f"property {c}\n" for c in columns)
        for row in rows:
            fields = []
            for words, value in zip(map(str.split, columns), row):
                if words[0] == "list":
                    fields += [(words[1], len(value))] + [(words[2], item) for item in value]
                else:
                    fields.append((words[0], value))
            if encoding == "ascii":
                body += " ".join(str(value) for _, value in fields).encode() + b"\n"
            else:
                body += b"".join(struct.pack(ORDERS[encoding] + CODES[kind], value)
                                 for kind, value in fields)
    return (header + "end_header\n").encode() + body


def read_ply(path):
    """The elements, as ply_bytes takes them. Numbers in text are not rounded to their type."""
    header, body = path.read_bytes().split(b"end_header\n", 1)
    lines = header.decode().splitlines()
    encoding = lines[1].split()[1]
    words, at = body.split(), 0

    def take(kind):
        nonlocal at
        if encoding == "ascii":
            at += 1
            return (float if CODES[kind] in "fd" else int)(words[at - 1])
        code = ORDERS[encoding] + CODES[kind]
        at += struct.calcsize(code)
        return struct.unpack_from(code, body, at - struct.calcsize(code))[0]

    elements, counts = {}, {}
    for keyword, rest in (line.split(" ", 1) for line in lines[2:]):
        if keyword == "element":
            name, count = rest.split()
            columns = elements[name] = {}
            counts[name] = int(count)
        else:
            assert rest.split()[-1] not in [column.split()[-1] for column in columns], rest
            columns[rest] = []
    for name, columns in elements.items():
        for _ in range(counts[name]):
            for column, values in columns.items():
                kinds = column.split()
                values.append([take(kinds[2]) for _ in range(take(kinds[1]))]
                              if kinds[0] == "list" else take(kinds[0]))
    assert at == len(words if encoding == "ascii" else body)
    return elements


def read_obj(path):
    """The words after each keyword. A corner of `f` becomes its position, UV and normal."""
    found = {keyword: [] for keyword in ("v", "vt", "vn", "f", "l", "p", "g")}
    for keyword, *words in map(str.split, path.read_text(encoding="utf-8").splitlines()):
        if keyword == "f":
            words = [[found[kind][int(number) - 1] if number else None
                      for kind, number in zip(("v", "vt", "vn"), word.split("/"))]
                     for word in words]
        elif keyword != "g":
            words = list(map(float, words))
        found[keyword].append(words)
    return found


def read_stl(path):
    """Each facet's three corners."""
    data = path.read_bytes()
    facets = list(struct.iter_unpack("<12fH", data[84:]))
    assert len(facets) == struct.unpack_from("<I", data, 80)[0]
    return [[list(facet[i:i + 3]) for i in (3, 6, 9)] for facet in facets]


def read_solids(path):
    """The facets of each solid of a text STL file, by its name."""
    solids = {}
    for keyword, *words in map(str.split, path.read_text(encoding="utf-8").splitlines()):
        if keyword == "solid":
            name, = words
            assert name not in solids
            facets = solids[name] = []
        elif keyword == "facet":
            facets.append([])
        elif keyword == "vertex":
            facets[-1].append(list(map(float, words)))
        elif keyword == "endsolid":
            assert words == [name]
    return solids


def gltf(nodes, targets=(), **attributes):
    """One mesh of triangles with float attributes. A morph target moves each vertex by itself."""
    data, views, accessors = b"", [], []
    for rows in attributes.values():
        values = [value for row in rows for value in row]
        accessors.append({"bufferView": len(views), "componentType": 5126, "count": len(rows),
                          "type": f"VEC{len(rows[0])}"})
        views.append({"buffer": 0, "byteOffset": len(data), "byteLength": 4 * len(values)})
        data += struct.pack(f"<{len(values)}f", *values)
    primitive = {"attributes": {name: i for i, name in enumerate(attributes)},
                 "targets": [{"POSITION": 0} for _ in targets]}
    uri = "data:application/octet-stream;base64," + base64.b64encode(data).decode()
    return {"asset": {"version": "2.0"}, "nodes": [{"mesh": 0, **node} for node in nodes],
            "meshes": [{"primitives": [primitive], "weights": list(targets)}],
            "accessors": accessors, "bufferViews": views,
            "buffers": [{"uri": uri, "byteLength": len(data)}]}
