#include "pick/shadow.h"

bool gp_face_shadow(const gp_piece_view *face, double tolerance, gp_shadow *shadow) {
    const gp_camera *camera = &face->instance->ctx->camera;
    const gp_vec3 normal = gp_piece_normal(face);
    const double winding = copysign(1, gp_facing(camera, normal, face->corners[0]));
    gp_outline outline;
    gp_outline_of(face, &outline);
    shadow->count = 0;
    for (int i = 0; i < outline.count; i++) {
        const gp_vec3 from = outline.corners[i],
                      to = outline.corners[i + 1 < outline.count ? i + 1 : 0];
        const double length = gp_pixel_distance(gp_pixel_of(from), gp_pixel_of(to));
        if (!(length > camera->slack_px))
            continue;
        const gp_vec3 inward =
            gp_scale((gp_vec3){from.y - to.y, to.x - from.x, 0}, winding / length);
        shadow->planes[shadow->count++] = (gp_plane){inward, -gp_dot(inward, from)};
    }
    const gp_vec3 away = gp_scale(normal, winding);
    const double margin = tolerance > 0 ? tolerance * gp_normal_length(camera, normal) : 0;
    shadow->planes[shadow->count++] =
        gp_plane_to_screen(camera, (gp_plane){away, -gp_dot(away, face->corners[0]) - margin});
    return shadow->count > 3;
}
