#include "viewer/model/landmark.h"

gp_vec3 landmark_position(const document *doc, const landmark *point) {
    number_list vertices = {0};
    gp_vec3 position = {0};
    if (element_vertices(doc, GLPICK_ELEMENT_FACE, &point->face, &vertices)) {
        /* The corners are blended as offsets from the first. Otherwise, rounding in the weights
         * would be multiplied by the distance from the origin. */
        const gp_vec3 origin = position =
            vertex_world_position(doc, &point->face, vertices.items[0]);
        for (size_t i = 0; i < LANDMARK_CORNERS; i++) {
            const gp_vec3 corner =
                vertex_world_position(doc, &point->face, vertices.items[point->corners[i]]);
            position = gp_add_scaled(position, gp_sub(corner, origin), point->weights[i]);
        }
    }
    GP_RELEASE(NULL, vertices);
    return position;
}

void landmark_add_weights(gp_text *out, const document *doc, const landmark *point,
                          const char *separator) {
    for (size_t corner = 0, count = face_corner_count(doc, &point->face); corner < count;
         corner++) {
        double weight = 0;
        for (size_t i = 0; i < LANDMARK_CORNERS; i++)
            weight += point->corners[i] == corner ? point->weights[i] : 0;
        gp_text_add(out, corner ? separator : "");
        text_add_number(out, weight);
    }
}
