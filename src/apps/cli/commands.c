#include "cli/commands.h"

#include <string.h>

const command commands[] = {
    {"view", VIEW, NULL, "[FILE...]", "hover, click, select and drag in a window",
     "  glpick view\n"
     "  glpick view scan.ply --up 0,0,1 --selection landmarks.json\n"
     "  glpick view skull01.ply --landmarks names.txt\n"},
    {"pick", PICK, answer_pick, "FILE... --at X,Y", "the vertex, edge or face at a pixel",
     "  glpick pick model.obj --at 640,360 --mode line\n"
     "  glpick pick model.glb --at 200,150 --size 400x300 --eye 0,1,4 --mode face --all\n"
     "  glpick pick part.stl --at 640,360 --mode line --crease 30 --engine ray\n"
     "  glpick pick part.stl --at 640,360 --snap vertex,midpoint,edge\n"},
    {"select", SELECT, answer_select,
     "FILE... (--box | --circle | --lasso | --at | --elements | --find) ... --mode MODE",
     "what is in a region; a surface or a loop; the faults of a mesh",
     "  glpick select model.obj --box 0,0,640,720 --mode face\n"
     "  glpick select scan.ply --lasso 500,200,800,250,640,560 --mode point --through\n"
     "  glpick select part.stl --at 640,360 --mode face --extend surface --measure\n"
     "  glpick select part.stl --find boundary --mode line --extend loop\n"},
    {"visible", VISIBLE, answer_visible, "FILE... --positions X,Y,Z...",
     "whether the camera sees some world points",
     "  glpick visible model.obj --eye 0,1,4 --positions 0,0,1,0,0,-1\n"},
    {"render", RENDER, answer_render, "FILE... [--image OUT.png] [--ids OUT.npy] [--depth OUT.npy]",
     "a picture, or maps of IDs, depths, weights, positions and normals",
     "  glpick render model.obj --image model.png\n"
     "  glpick render part.stl --selection part.selection.json --image report.png\n"
     "  glpick render scan.ply --camera view7.json --ids view7.npy --id-image view7.png\n"},
    {"export", EXPORT, answer_export, "FILE... --selection S.json --to OUT",
     "save a selection as a mesh or a cloud, with a map to the original numbers",
     "  glpick export scan.ply --selection roof.json --to roof.ply\n"
     "  glpick export part.stl --selection part.selection.json --to patches.stl\n"
     "  glpick export model.glb --selection handle.csv --to handle.obj >handle-map.json\n"},
    {"info", INFO, answer_info, "FILE...", "counts, objects and the fitted camera",
     "  glpick info model.obj\n"
     "  glpick info part.stl --check\n"},
    {"batch", BATCH, NULL, "FILE...", "load once, then answer each line of JSON on standard input",
     "  glpick batch model.obj <<END\n"
     "  {\"op\":\"pick\",\"at\":[320,200],\"mode\":\"point\",\"size\":[640,480],\"eye\":[0,1,4]}\n"
     "  {\"op\":\"select\",\"box\":[0,0,320,240],\"mode\":\"face\",\"through\":true}\n"
     "  {\"op\":\"render\",\"ids\":\"view7.npy\"}\n"
     "  {\"op\":\"move\",\"object\":0,\"vertices\":[5],\"positions\":[[0.5,0,1]]}\n"
     "  {\"op\":\"hide\",\"object\":0,\"faces\":[1,2]}\n"
     "  {\"op\":\"save\",\"object\":0,\"path\":\"edited.obj\"}\n"
     "  END\n"},
    {"doctor", DOCTOR, NULL, "", "name the OpenGL driver, list the GPUs and run a self-test",
     "  glpick doctor --gpu 1\n"
     "  glpick doctor --context osmesa\n"},
    {"move", MOVE, answer_move, NULL, NULL, NULL},
    {"hide", HIDE, answer_hide, NULL, NULL, NULL},
    {"show", HIDE, answer_show, NULL, NULL, NULL},
    {"replace", SET_MESH, answer_replace, NULL, NULL, NULL},
    {"append", SET_MESH, answer_append, NULL, NULL, NULL},
    {"save", SAVE, answer_save, NULL, NULL, NULL},
    {0}};

const command *command_find(const char *name) {
    for (const command *row = commands; row->name; row++)
        if (strcmp(row->name, name) == 0)
            return row;
    return NULL;
}

void command_names(bool ops, char names[COMMAND_NAMES_SIZE]) {
    const char *last = NULL;
    int length = 0;
    for (const command *row = commands; row->name; row++) {
        if (ops ? !row->answer : !row->usage)
            continue;
        if (last)
            length += snprintf(names + length, (size_t)(COMMAND_NAMES_SIZE - length), "%s%s",
                               length ? ", " : "", last);
        last = row->name;
    }
    (void)snprintf(names + length, (size_t)(COMMAND_NAMES_SIZE - length), " or %s",
                   last ? last : "");
}
