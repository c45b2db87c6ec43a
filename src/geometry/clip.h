/* Clipping of triangles and segments by half-spaces.
 *
 * Polygons are clipped by the Sutherland-Hodgman method, one plane at a time. Each corner carries
 * its barycentric weights along, so that a point of the result can be traced to the piece. A side
 * is always cut from its inner end towards its outer one, so two triangles that share an edge get
 * exactly the same point on it. */
#ifndef GP_GEOMETRY_CLIP_H
#define GP_GEOMETRY_CLIP_H

#include "geometry/bary_point.h"
#include "geometry/camera.h"

/* What clipping leaves of a piece. It gains at most one corner for each plane. */
enum { GP_POLYGON_CORNERS = 28 };
typedef struct gp_clipped_polygon {
    gp_bary_point corners[GP_POLYGON_CORNERS];
    int count;
} gp_clipped_polygon;

/* The part of a segment that is in view, parametrised evenly on screen from 0 to 1. */
typedef struct gp_screen_segment {
    gp_bary_point ends[2];
    gp_vec2 pixels[2];
    double length_px;
} gp_screen_segment;

/* Narrows a range to where a linear function is not negative, given its values at 0 and at 1. A
 * constant function leaves the range alone, even if it is negative. */
static inline void gp_keep_positive(double at_start, double at_end, double range[2]) {
    if (at_end > at_start)
        range[0] = gp_max(range[0], at_start / (at_start - at_end));
    else if (at_end < at_start)
        range[1] = gp_min(range[1], at_start / (at_start - at_end));
}

/* These two leave a count of 0 if nothing is inside all the half-spaces. */
void gp_clip_triangle(const gp_vec3 corners[3], const gp_plane *planes, int plane_count,
                      gp_clipped_polygon *polygon);
void gp_clip_polygon(gp_clipped_polygon *polygon, const gp_plane *planes, int plane_count);
/* False if nothing is left. The planes must keep w positive. */
bool gp_clip_segment(const gp_camera *camera, gp_bary_point from, gp_bary_point to,
                     const gp_plane *planes, int plane_count, gp_screen_segment *segment);
/* The point at a share of the segment's length on screen, with perspective correction. */
gp_bary_point gp_segment_point(const gp_camera *camera, const gp_screen_segment *segment,
                               double along);
/* The share of the way along at which the segment is nearest to a pixel. For a segment that is seen
 * end on, that is the end nearer to the eye. */
double gp_segment_nearest(const gp_screen_segment *segment, gp_vec2 pixel);

#endif
