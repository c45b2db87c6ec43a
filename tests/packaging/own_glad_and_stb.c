/* A consumer that has its own glad and stb_image, and checks that glpick's copies are apart from
 * them. It writes a textured model into the current folder and picks it. */
#include <glad/gl.h>

#include <glpick/formats.h>
#include <glpick/glpick.h>
#include <glpick/headless.h>
#include <stb/stb_image.h>
#include <stb/stb_image_write.h>
#include <stdio.h>
#include <stdlib.h>

static void require(bool holds, const char *complaint) {
    if (holds)
        return;
    fprintf(stderr, "%s\n", complaint);
    exit(1);
}

static void write_file(const char *path, const char *content) {
    FILE *file = fopen(path, "w");
    require(file && fputs(content, file) >= 0 && fclose(file) == 0, path);
}

/* The red of the texel that glpick puts first. */
static int load(glpick_model **model) {
    glpick_error error;
    glpick_model_material material = {GLPICK_SIZED(glpick_model_material)};
    require(glpick_model_load("tile.obj", NULL, model, &error) == GLPICK_OK &&
                glpick_model_get_material(*model, 0, &material, &error) == GLPICK_OK,
            error.message);
    require(material.texels, "glpick did not read the texture");
    return material.texels[0];
}

int main(void) {
    const unsigned char rows[] = {10, 0, 0, 200, 0, 0};
    require(stbi_write_png("tile.png", 1, 2, 3, rows, 3), "cannot write tile.png");
    write_file("tile.mtl", "newmtl paint\nmap_Kd tile.png\n");
    write_file("tile.obj", "mtllib tile.mtl\nusemtl paint\nv -1 1 0\nv -1 -1 0\nv 1 1 0\nv 1 -1 0\n"
                           "vt 0 0\nf 1/1 2/1 3/1\nf 3/1 2/1 4/1\n");
    glpick_model *model;
    const int first_texel = load(&model);
    glpick_model_destroy(model);
    stbi_set_flip_vertically_on_load(1);
    require(load(&model) == first_texel, "our stb_image's setting reached glpick's");
    int width, height;
    unsigned char *ours = stbi_load("tile.png", &width, &height, NULL, 3);
    require(ours && ours[0] == 200, "our stb_image lost its setting");
    stbi_image_free(ours);

    glpick_error error;
    glpick_headless *context = glpick_headless_create(NULL, &error);
    require(context, error.message);
    glpick_scene *scene = glpick_scene_create(NULL);
    require(glpick_model_add(model, scene, NULL, NULL, &error) == GLPICK_OK, error.message);
    glpick_picker *picker = glpick_picker_create(scene, glpick_headless_loader(context), &error);
    require(picker, error.message);
    require(!glad_glGetError, "glpick loaded our glad");
    require(gladLoadGL(glpick_headless_loader(context)), "our glad does not load");

    const float identity[16] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1};
    glpick_view view = {GLPICK_SIZED(glpick_view), .viewport = {0, 0, 100, 100}};
    glpick_view_set_matrices(&view, identity, identity);
    const glpick_query query = {GLPICK_SIZED(glpick_query), .x = 80, .y = 70,
                                .engine = GLPICK_ENGINE_COLOR};
    glpick_hit hit = {GLPICK_SIZED(glpick_hit)};
    if (glpick_pick(picker, &view, &query, &hit) == GLPICK_OK && hit.kind == GLPICK_KIND_TRIANGLE)
        printf("triangle %u\n", hit.primitive);
    require(glad_glGetError && glGetError() == GL_NO_ERROR, "glpick raised a GL error");
    glpick_picker_destroy(picker);
    glpick_scene_destroy(scene);
    glpick_model_destroy(model);
    glpick_headless_destroy(context);
    return 0;
}
