/* A tile's depth buffer. It proposes where a face may show, and never decides. */
#include "pick/region_tile.h"

/* Linear on screen, and greater for what is nearer. */
static double nearness_of(const gp_camera *camera, double depth) {
    return camera->perspective ? 1 / depth : -depth;
}

/* The grid's first and last place whose pixel centre is in a range. */
static int32_t first_center(double from, int32_t origin, int32_t size) {
    return size - (int32_t)gp_clamp(size - (from - 0.5 - origin), 0, size);
}

static int32_t last_center(double to, int32_t origin, int32_t size) {
    return (int32_t)gp_clamp(to + 0.5 - origin, 0, size) - 1;
}

/* Gives the face's nearness at a pixel centre, or minus infinity, whatever clips or cuts it. */
static double exact_nearness(const gp_tile *tile, const gp_tile_piece *face, gp_vec2 pixel) {
    const gp_sight *sight = tile->query->sight;
    gp_spot spot;
    if (!gp_meet_triangle(&sight->camera, pixel, face->corners, &spot) ||
        !gp_is_inside(sight->planes, sight->depth_plane_count, spot.at) ||
        gp_spot_is_cut(&tile->sites.items[face->site], GLPICK_DIMENSION_FACE, face->number, &spot))
        return -HUGE_VAL;
    return nearness_of(&sight->camera, spot.at.z);
}

static void draw_face(gp_tile *tile, uint32_t number) {
    const gp_camera *camera = &tile->query->sight->camera;
    const gp_tile_piece *face = &tile->pieces.items[number];
    const int32_t left = first_center(face->bounds.min.x, tile->grid_x, tile->grid_width);
    const int32_t right = last_center(face->bounds.max.x, tile->grid_x, tile->grid_width);
    const int32_t top = first_center(face->bounds.min.y, tile->grid_y, tile->grid_height);
    const int32_t bottom = last_center(face->bounds.max.y, tile->grid_y, tile->grid_height);
    if (left > right || top > bottom)
        return;
    const bool plain = !face->clipped && !tile->sites.items[face->site].mesh->has_holes;
    const gp_vec2 *at = face->pixels;
    const gp_vec2 b = {at[1].x - at[0].x, at[1].y - at[0].y},
                  c = {at[2].x - at[0].x, at[2].y - at[0].y};
    const double scale = 1 / gp_cross2(b, c), start = nearness_of(camera, face->corners[0].z);
    const double to_b = nearness_of(camera, face->corners[1].z) - start,
                 to_c = nearness_of(camera, face->corners[2].z) - start;
    for (int32_t y = top; y <= bottom; y++)
        for (int32_t x = left; x <= right; x++) {
            const gp_vec2 pixel = {tile->grid_x + x + 0.5, tile->grid_y + y + 0.5};
            const gp_vec2 offset = {pixel.x - at[0].x, pixel.y - at[0].y};
            const double u = gp_cross2(offset, c) * scale, v = gp_cross2(b, offset) * scale;
            const bool covered = !plain || ((u >= -1e-9) & (v >= -1e-9) & (u + v <= 1 + 1e-9));
            const double nearness =
                plain ? start + u * to_b + v * to_c : exact_nearness(tile, face, pixel);
            const int32_t place = y * GP_TILE_GRID + x;
            const bool wins = covered & (nearness > tile->nearness[place]);
            tile->nearness[place] = wins ? nearness : tile->nearness[place];
            tile->owners[place] = wins ? number : tile->owners[place];
        }
}

void gp_tile_draw(gp_tile *tile) {
    const double apron = tile->has_apron;
    tile->grid_x = (int32_t)ceil(tile->bounds.min.x - 0.5 - apron);
    tile->grid_y = (int32_t)ceil(tile->bounds.min.y - 0.5 - apron);
    tile->grid_width = (int32_t)ceil(tile->bounds.max.x - 0.5 + apron) - tile->grid_x;
    tile->grid_height = (int32_t)ceil(tile->bounds.max.y - 0.5 + apron) - tile->grid_y;
    for (int32_t y = 0; y < tile->grid_height; y++)
        for (int32_t x = 0; x < tile->grid_width; x++) {
            tile->nearness[y * GP_TILE_GRID + x] = -HUGE_VAL;
            tile->owners[y * GP_TILE_GRID + x] = GLPICK_NONE;
        }
    for (uint32_t i = 0; i < tile->pieces.count; i++)
        if (tile->pieces.items[i].dimension == GLPICK_DIMENSION_FACE &&
            tile->pieces.items[i].overlaps)
            draw_face(tile, i);
}

bool gp_tile_may_show(const gp_tile *tile, gp_bounds bounds, double depth) {
    if (!tile->has_apron)
        return true;
    const gp_sight *sight = tile->query->sight;
    const double lifted = depth - 1e-6 * fabs(depth);
    const double nearness = nearness_of(&sight->camera, gp_max(lifted, sight->min_depth));
    const int32_t right = last_center(bounds.max.x + 1, tile->grid_x, tile->grid_width);
    const int32_t bottom = last_center(bounds.max.y + 1, tile->grid_y, tile->grid_height);
    bool shows = sight->scene->traits.surface_tolerance > 0;
    for (int32_t y = first_center(bounds.min.y - 1, tile->grid_y, tile->grid_height);
         y <= bottom && !shows; y++)
        for (int32_t x = first_center(bounds.min.x - 1, tile->grid_x, tile->grid_width); x <= right;
             x++)
            shows |= tile->nearness[y * GP_TILE_GRID + x] <= nearness;
    return shows;
}
