/* Settles the pixels of a batch of faces that a depth test cannot be trusted with.
 *
 * Snapped corners and float depths move a face by more than a thin gap, and move two coincident
 * faces differently. So where the front face has a rival that close, the two are compared in
 * doubles, by the rule that rays follow (scene/coincidence.h). The winner then gets a patch: a
 * triangle over those pixels that is in front of everything. Passes and readback need to know
 * nothing of this, and a pixel is settled the same way in any window. */
#ifndef GP_ID_PASS_CONTEST_H
#define GP_ID_PASS_CONTEST_H

#include "id_pass/batch.h"

/* One contested pixel. Triangles are named by their places in the batch. */
typedef struct gp_contest {
    double depth; /* this and the next are the nearest's */
    float nearness;
    float rivals_from; /* the least nearness at which the GPU might put another before it */
    uint32_t nearest;  /* GLPICK_NONE if there is none */
    uint32_t winner;   /* GLPICK_NONE if the nearest has no rival */
    bool may_have_rival;
} gp_contest;

/* False if memory runs out. */
bool gp_settle_contests(gp_batch *batch, const gp_query_context *ctx, gp_coverage *coverage);

#endif
