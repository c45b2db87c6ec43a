#include "formats/foreign.h"

#include "base/ascii.h"
#include "formats/files.h"

/* A signature is the start of the file. It and the later extensions may be NULL. */
static const struct {
    const char *name, *signature, *extensions[4];
} FOREIGN[] = {{"3MF", NULL, {".3mf"}},
               {"3DS", NULL, {".3ds"}},
               {"AMF", NULL, {".amf"}},
               {"Alembic", "Ogawa", {".abc"}},
               {"Blender", "BLENDER", {".blend"}},
               {"COLLADA (DAE)", NULL, {".dae"}},
               {"Draco (DRC)", "DRACO", {".drc"}},
               {"DWG or DXF", "AC10", {".dwg", ".dxf"}},
               {"E57", "ASTM-E57", {".e57"}},
               {"FBX", "Kaydara FBX", {".fbx"}},
               {"FBX", "; FBX", {NULL}},
               {"Gaussian splat", NULL, {".splat", ".ksplat", ".spz", ".sog"}},
               {"Gmsh (MSH)", "$MeshFormat", {".msh"}},
               {"IFC", NULL, {".ifc"}},
               {"IGES", NULL, {".iges", ".igs"}},
               {"LAS or LAZ", "LASF", {".las", ".laz"}},
               {"PCD", "# .PCD", {".pcd"}},
               {"PTX", NULL, {".ptx"}},
               {"Rhino (3DM)", "3D Geometry File Format", {".3dm"}},
               {"SketchUp", NULL, {".skp"}},
               {"STEP", "ISO-10303-21", {".step", ".stp"}},
               {"USD", "PXR-USDC", {".usd", ".usda", ".usdc", ".usdz"}},
               {"USD", "#usda", {NULL}},
               {"VRML or X3D", "#VRML", {".wrl", ".vrml", ".x3d"}},
               {"VTK", "# vtk DataFile", {".vtk", ".vtp", ".vtu"}}};

/* The other kinds of file that often have a mesh's extension. */
static const struct {
    const char *start, *problem;
} NOT_MESHES[] = {
    {"\x1F\x8B\x08", "the file is compressed with gzip: unpack it first"},
    {"PK\x03\x04", "the file is a ZIP archive: unpack it first"},
    {"version https://git-lfs", "the file is a Git LFS pointer: fetch it with git lfs pull"},
    {"<!DOCTYPE", "the file is a web page, not a mesh"},
    {"\xFF\xFE", "the file is UTF-16 text: save it as UTF-8"},
    {"\xFE\xFF", "the file is UTF-16 text: save it as UTF-8"}};

/* Formats that start as any ZIP or XML file does. An archive lists its members at its end. */
static const struct {
    const char *name, *start, *content;
    bool at_end;
} CONTAINED[] = {{"3MF", "PK\x03\x04", "3D/3dmodel.model", true},
                 {"COLLADA (DAE)", "<", "<COLLADA", false},
                 {"VTK", "<", "<VTKFile", false}};

static bool contains(gp_span file, const char *text, bool at_end) {
    enum { SEARCHED = 4096 };
    const size_t size = file.size < SEARCHED ? file.size : SEARCHED;
    const char *start = file.start + (at_end ? file.size - size : 0);
    for (size_t i = 0; i < size; i++)
        if (gp_ascii_starts_with(start + i, text))
            return true;
    return false;
}

static const char *name_by_extension(const char *path) {
    for (size_t i = 0; i < GP_COUNT_OF(FOREIGN); i++)
        for (size_t k = 0; k < GP_COUNT_OF(FOREIGN[i].extensions) && FOREIGN[i].extensions[k]; k++)
            if (gp_ascii_equal(gp_path_extension(path), FOREIGN[i].extensions[k]))
                return FOREIGN[i].name;
    return NULL;
}

/* A signature of one word belongs to a binary format. In text it is a label, such as AC101. */
static bool has_signature(gp_span file, const char *signature) {
    return signature && strncmp(file.start, signature, strlen(signature)) == 0 &&
           (strpbrk(signature, " #$-") || memchr(file.start, 0, file.size));
}

static const char *name_by_content(gp_span file) {
    for (size_t i = 0; i < GP_COUNT_OF(FOREIGN); i++)
        if (has_signature(file, FOREIGN[i].signature))
            return FOREIGN[i].name;
    for (size_t i = 0; i < GP_COUNT_OF(CONTAINED); i++)
        if (gp_ascii_starts_with(file.start, CONTAINED[i].start) &&
            contains(file, CONTAINED[i].content, CONTAINED[i].at_end))
            return CONTAINED[i].name;
    return NULL;
}

glpick_status gp_refuse_foreign(gp_job *job, bool by_extension) {
    if (!job->source.size)
        return GP_CORRUPT(job, NULL, "byte 0: the file is empty");
    const char *name = by_extension ? name_by_extension(job->path) : NULL;
    name = name ? name : name_by_content(job->source);
    if (name)
        return GP_REFUSE(job, "%s files are not read: " GP_USE_PYTHON, name);
    for (size_t i = 0; i < GP_COUNT_OF(NOT_MESHES); i++)
        if (gp_ascii_starts_with(job->source.start, NOT_MESHES[i].start))
            return GP_REFUSE(job, "%s", NOT_MESHES[i].problem);
    return GLPICK_OK;
}
