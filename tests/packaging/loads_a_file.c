/* Links every reader of the formats library. Usage: loads_a_file MODEL */
#include <glpick/formats.h>

int main(int argc, char **argv) {
    glpick_model *model = NULL;
    const bool loaded = argc == 2 && glpick_model_load(argv[1], NULL, &model, NULL) == GLPICK_OK;
    glpick_model_destroy(model);
    return !loaded;
}
