#include "cli/speck_warning.h"

#include <float.h>

/* The model is shown well enough if it spans this share of the picture's shorter side. */
#define MIN_SPAN_SHARE 0.1
/* A suggested position is rounded to this share of the model's size, or finer. */
#define POSITION_RESOLUTION 1e-3

/* The box counts as shown if it reaches behind the eye, since the eye is then beside it. */
static bool shows_well(const glpick_view *view, gp_aabb box) {
    gp_aabb pixels = gp_aabb_empty();
    int behind = 0;
    for (int corner = 0; corner < 8; corner++) {
        double world[3], pixel[3];
        gp_vec3_store(world, gp_aabb_corner(box, corner));
        if (glpick_project(view, world, pixel, NULL) == GLPICK_OK)
            pixels = gp_aabb_with(pixels, gp_vec3_load(pixel));
        else
            behind++;
    }
    if (behind)
        return behind < 8;
    const double width = view->viewport[2], height = view->viewport[3];
    const double across = fmin(pixels.max.x, width) - fmax(pixels.min.x, 0),
                 down = fmin(pixels.max.y, height) - fmax(pixels.min.y, 0);
    return fmin(across, down) >= 0 && fmax(across, down) >= MIN_SPAN_SHARE * fmin(width, height);
}

static void add_position(gp_text *out, const char *lead, gp_vec3 position, double size) {
    const double step = pow(10, floor(log10(POSITION_RESOLUTION * size)));
    for (int k = 0; k < 3; k++) {
        const double rounded = round(gp_component(position, k) / step) * step;
        gp_text_printf(out, "%s%.*g", k ? "," : lead, DBL_DIG, rounded == 0 ? 0 : rounded);
    }
}

bool speck_warning_add(gp_text *out, const document *doc, const camera *given,
                       const glpick_view *view) {
    const main_part *part = &doc->main;
    if (!part->found || !camera_pose_is_open(given) || shows_well(view, part->box))
        return false;
    camera open = *given;
    open.given &= ~(uint32_t)(CAMERA_EYE | CAMERA_TARGET);
    const camera better = camera_fit(&open, part->box);
    const double size = document_scale(doc);
    gp_text_printf(out,
                   "the model is a speck or out of view, because the camera is also fitted to "
                   "stray points or a small part far from it, which make the scene %.3g across "
                   "where the model is %.3g; to frame the model, give",
                   gp_aabb_diagonal(doc->box), size);
    add_position(out, " --eye ", gp_vec3_load(better.eye), size);
    add_position(out, " --target ", gp_vec3_load(better.target), size);
    return true;
}
