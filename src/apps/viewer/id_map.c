#include "viewer/id_map.h"

#include "viewer/elements.h"

#include <string.h>

enum id_channel { ID_OBJECT, ID_INSTANCE, ID_PRIMITIVE, ID_DIMENSION };
enum mask_level { MASK_INSIDE = 56, MASK_EDGE = 255 };

static bool same_view(const glpick_view *a, const glpick_view *b) {
    for (int i = 0; i < 16; i++)
        if (a->view[i] != b->view[i] || a->projection[i] != b->projection[i])
            return false;
    return !memcmp(a->viewport, b->viewport, sizeof a->viewport);
}

static bool refresh(id_map *map, editor *ed) {
    const uint64_t revision = glpick_scene_revision(ed->work.doc->scene);
    if (map->filled && map->scene_revision == revision && same_view(&map->view, &ed->view))
        return true;
    const size_t count = 4 * (size_t)ed->view.viewport[2] * (size_t)ed->view.viewport[3];
    map->view = ed->view;
    map->scene_revision = revision;
    map->masked_kind = GLPICK_ELEMENT_VERTEX;
    map->filled =
        editor_memory_ok(ed, GP_RESERVE(NULL, map->ids, count) &&
                                 GP_RESERVE(NULL, map->pixels, count)) &&
        editor_picker_ok(ed, glpick_render_maps(
                                 ed->work.picker, &ed->view,
                                 &(glpick_map_desc){
                                     GLPICK_SIZED(glpick_map_desc), .ids = map->ids.items,
                                     .flags = ed->options.pass_blended ? GLPICK_PASS_BLENDED : 0}));
    return map->filled;
}

static uint32_t tag_of(const editor *ed, const int32_t id[4]) {
    const document *doc = ed->work.doc;
    uint32_t tag = GLPICK_NONE;
    glpick_object_get_tag(doc->scene, doc->objects[id[ID_OBJECT]].handle,
                          (glpick_dimension)id[ID_DIMENSION], (uint32_t)id[ID_PRIMITIVE], &tag);
    return tag;
}

/* Neighbouring numbers get unlike colours, none of them as dark as the background. */
static void false_color(const editor *ed, const int32_t id[4], uint8_t rgba[4]) {
    memcpy(rgba, (uint8_t[]){0, 0, 0, 255}, 4);
    if (id[ID_OBJECT] < 0)
        return;
    const uint32_t parts[] = {(uint32_t)id[ID_OBJECT], (uint32_t)id[ID_INSTANCE],
                              ed->mode == MODE_OBJECT ? 0
                              : ed->mode == MODE_GROUP
                                  ? tag_of(ed, id)
                                  : 3 * (uint32_t)id[ID_PRIMITIVE] + (uint32_t)id[ID_DIMENSION]};
    uint32_t hash = 1;
    for (size_t i = 0; i < GP_COUNT_OF(parts); i++) {
        hash = (hash + parts[i]) * 2654435761u;
        hash = (hash ^ hash >> 15) * 2246822519u;
        hash ^= hash >> 13;
    }
    for (int k = 0; k < 3; k++)
        rgba[k] = (uint8_t)(56 + (hash >> 8 * k & 255) * 200 / 256);
}

bool id_map_upload_colors(id_map *map, const GladGLContext *gl, editor *ed) {
    if (!refresh(map, ed))
        return false;
    const size_t width = (size_t)ed->view.viewport[2], height = (size_t)ed->view.viewport[3];
    for (size_t y = 0; y < height; y++) {
        const int32_t *id = &map->ids.items[4 * width * y];
        uint8_t *rgba = &map->pixels.items[4 * width * (height - 1 - y)];
        for (size_t x = 0; x < width; x++, id += 4, rgba += 4) {
            if (x && !memcmp(id, id - 4, 4 * sizeof *id))
                memcpy(rgba, rgba - 4, 4);
            else
                false_color(ed, id, rgba);
        }
    }
    gl->TexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, (GLsizei)width, (GLsizei)height, GL_RGBA,
                      GL_UNSIGNED_BYTE, map->pixels.items);
    return true;
}

/* Marks the element's pixels in `inside`, and gives the box round them: left, top, right, bottom.
 */
static void find_pixels(const id_map *map, const editor *ed, uint8_t *inside, int box[4]) {
    const int width = ed->view.viewport[2], height = ed->view.viewport[3];
    const int32_t *id = map->ids.items;
    memcpy(box, (int[]){width, height, 0, 0}, 4 * sizeof *box);
    for (int y = 0; y < height; y++) {
        for (int x = 0; x < width; x++, id += 4, inside++) {
            *inside = id[ID_OBJECT] == (int32_t)map->masked.object.index &&
                      id[ID_INSTANCE] == (int32_t)map->masked.instance;
            if (*inside && map->masked_kind == GLPICK_ELEMENT_GROUP)
                *inside = x && !memcmp(id, id - 4, 4 * sizeof *id)
                              ? inside[-1]
                              : tag_of(ed, id) == map->masked.number;
            if (!*inside)
                continue;
            box[0] = x < box[0] ? x : box[0];
            box[1] = y < box[1] ? y : box[1];
            box[2] = x >= box[2] ? x + 1 : box[2];
            box[3] = y + 1;
        }
    }
}

bool id_map_mask(id_map *map, const GladGLContext *gl, editor *ed, glpick_element_kind kind,
                 const glpick_element *element) {
    if (!refresh(map, ed))
        return false;
    const bool hollow = editor_has_selected(ed, kind, element);
    if (map->masked_kind == kind && same_element(&map->masked, element) &&
        map->mask_is_hollow == hollow)
        return true;
    map->mask_is_hollow = hollow;
    map->masked_kind = kind;
    map->masked = *element;
    const ptrdiff_t width = ed->view.viewport[2], height = ed->view.viewport[3];
    const ptrdiff_t rim = lround(2 * ed->ui_scale);
    uint8_t *inside = map->pixels.items, *mask = inside + width * height, *out = mask;
    int box[4];
    find_pixels(map, ed, inside, box);
    for (ptrdiff_t y = box[1]; y < box[3]; y++) {
        for (ptrdiff_t x = box[0]; x < box[2]; x++) {
            const uint8_t *at = &inside[y * width + x];
            const bool deep = (x < rim || at[-rim]) && (x + rim >= width || at[rim]) &&
                              (y < rim || at[-rim * width]) &&
                              (y + rim >= height || at[rim * width]);
            *out++ = !*at || (deep && hollow) ? 0 : deep ? MASK_INSIDE : MASK_EDGE;
        }
    }
    map->mask_area =
        (rectangle){box[0], box[1], fmax(0, box[2] - box[0]), fmax(0, box[3] - box[1])};
    if (!map->mask)
        map->mask = gpu_texture(gl, GL_NEAREST, GL_NEAREST);
    gl->BindTexture(GL_TEXTURE_2D, map->mask);
    gl->PixelStorei(GL_UNPACK_ALIGNMENT, 1);
    gl->TexImage2D(GL_TEXTURE_2D, 0, GL_R8, (GLsizei)map->mask_area.width,
                   (GLsizei)map->mask_area.height, 0, GL_RED, GL_UNSIGNED_BYTE, mask);
    return true;
}

void id_map_release(id_map *map, const GladGLContext *gl) {
    gl->DeleteTextures(1, &map->mask);
    GP_RELEASE(NULL, map->ids);
    GP_RELEASE(NULL, map->pixels);
    *map = (id_map){0};
}
