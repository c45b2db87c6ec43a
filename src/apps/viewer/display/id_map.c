#include "viewer/display/id_map.h"

#include <string.h>

enum id_channel { ID_OBJECT, ID_INSTANCE, ID_PRIMITIVE, ID_DIMENSION };
enum mask_level { MASK_INSIDE = 56, MASK_EDGE = 255 };

static bool refresh(id_map *map, const picking *pick, const workspace *work) {
    if (map->view_version == work->view_version)
        return true;
    const size_t count = 4 * (size_t)work->view.viewport[2] * (size_t)work->view.viewport[3];
    map->view_version = 0;
    map->masked_kind = GLPICK_ELEMENT_VERTEX;
    if (!workspace_memory_ok(work, GP_RESERVE(NULL, map->ids, count) &&
                                       GP_RESERVE(NULL, map->pixels, count)))
        return false;
    const glpick_map_desc desc = {GLPICK_SIZED(glpick_map_desc), .flags = picking_flags(pick),
                                  .ids = map->ids.items};
    if (workspace_picker_ok(work, glpick_render_maps(work->picker, &work->view, &desc)))
        map->view_version = work->view_version;
    return map->view_version != 0;
}

static uint32_t tag_of(const document *doc, const int32_t id[4]) {
    uint32_t tag = GLPICK_NONE;
    glpick_object_get_tag(doc->scene, doc->objects[id[ID_OBJECT]].handle,
                          (glpick_dimension)id[ID_DIMENSION], (uint32_t)id[ID_PRIMITIVE], &tag);
    return tag;
}

/* Hashes the IDs, so that neighbouring numbers get different colours. None is near to black, which
 * is the background. */
static void false_color(const workspace *work, pick_mode mode, const int32_t id[4],
                        uint8_t rgba[4]) {
    memcpy(rgba, (uint8_t[]){0, 0, 0, 255}, 4);
    if (id[ID_OBJECT] < 0)
        return;
    const uint32_t keys[] = {(uint32_t)id[ID_OBJECT], (uint32_t)id[ID_INSTANCE],
                             mode == MODE_OBJECT ? 0
                             : mode == MODE_GROUP
                                 ? tag_of(work->doc, id)
                                 : 3 * (uint32_t)id[ID_PRIMITIVE] + (uint32_t)id[ID_DIMENSION]};
    uint32_t hash = 1;
    for (size_t i = 0; i < GP_COUNT_OF(keys); i++) {
        hash = (hash + keys[i]) * 2654435761u;
        hash = (hash ^ hash >> 15) * 2246822519u;
        hash ^= hash >> 13;
    }
    for (int k = 0; k < 3; k++)
        rgba[k] = (uint8_t)(56 + (hash >> 8 * k & 255) * 200 / 256);
}

bool id_map_upload_colors(id_map *map, const GladGLContext *gl, const picking *pick,
                          const workspace *work) {
    if (!refresh(map, pick, work))
        return false;
    const size_t width = (size_t)work->view.viewport[2], height = (size_t)work->view.viewport[3];
    for (size_t y = 0; y < height; y++) {
        const int32_t *id = &map->ids.items[4 * width * y];
        uint8_t *rgba = &map->pixels.items[4 * width * (height - 1 - y)];
        for (size_t x = 0; x < width; x++, id += 4, rgba += 4) {
            if (x && !memcmp(id, id - 4, 4 * sizeof *id))
                memcpy(rgba, rgba - 4, 4);
            else
                false_color(work, pick->mode, id, rgba);
        }
    }
    gl->TexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, (GLsizei)width, (GLsizei)height, GL_RGBA,
                      GL_UNSIGNED_BYTE, map->pixels.items);
    return true;
}

/* Sets `inside` at the element's pixels, and gives their bounds: left, top, right and bottom. */
static void find_pixels(const id_map *map, const workspace *work, uint8_t *inside, int box[4]) {
    const int width = work->view.viewport[2], height = work->view.viewport[3];
    const int32_t *id = map->ids.items;
    memcpy(box, (int[]){width, height, 0, 0}, 4 * sizeof *box);
    for (int y = 0; y < height; y++) {
        for (int x = 0; x < width; x++, id += 4, inside++) {
            *inside = id[ID_OBJECT] == (int32_t)map->masked.object.index &&
                      id[ID_INSTANCE] == (int32_t)map->masked.instance;
            if (*inside && map->masked_kind == GLPICK_ELEMENT_GROUP)
                *inside = x && !memcmp(id, id - 4, 4 * sizeof *id)
                              ? inside[-1]
                              : tag_of(work->doc, id) == map->masked.number;
            if (!*inside)
                continue;
            box[0] = x < box[0] ? x : box[0];
            box[1] = y < box[1] ? y : box[1];
            box[2] = x >= box[2] ? x + 1 : box[2];
            box[3] = y + 1;
        }
    }
}

bool id_map_mask(id_map *map, const GladGLContext *gl, const picking *pick, const workspace *work,
                 glpick_element_kind kind, const glpick_element *element) {
    if (!refresh(map, pick, work))
        return false;
    const bool hollow = workspace_has_selected(work, kind, element);
    if (map->masked_kind == kind && same_element(&map->masked, element) &&
        map->mask_is_hollow == hollow)
        return true;
    map->mask_is_hollow = hollow;
    map->masked_kind = kind;
    map->masked = *element;
    const ptrdiff_t width = work->view.viewport[2], height = work->view.viewport[3];
    const ptrdiff_t rim = lround(2 * work->ui_scale);
    uint8_t *inside = map->pixels.items, *mask = inside + width * height, *out = mask;
    int box[4];
    find_pixels(map, work, inside, box);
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
