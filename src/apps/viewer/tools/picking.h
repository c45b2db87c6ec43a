/* The modes, and how the viewer turns its mode and switches into queries of the library. */
#ifndef APP_VIEWER_PICKING_H
#define APP_VIEWER_PICKING_H

#include "viewer/model/workspace.h"

/* Each value is the digit that chooses the mode. */
typedef enum pick_mode {
    MODE_AUTO,
    MODE_POINT,
    MODE_LINE,
    MODE_TRIANGLE,
    MODE_QUAD,
    MODE_POLYGON,
    MODE_FACE,
    MODE_OBJECT,
    MODE_GROUP,
    MODE_COUNT
} pick_mode;

typedef struct mode_info {
    const char *name;
    uint32_t query_mode;
    glpick_element_kind selects;
    glpick_kind only_kind; /* the one kind of face that it takes, or GLPICK_MISS for no limit */
} mode_info;

extern const mode_info mode_table[MODE_COUNT];

/* In the order that the E key steps through them. */
typedef enum pick_engine { ENGINE_COLOR, ENGINE_PIXELS_ONLY, ENGINE_RAY, ENGINE_COUNT } pick_engine;

enum modifier_keys { SHIFT = 1, CTRL = 2, ALT = 4 };

typedef enum click_tool { CLICK_SELECTS, CLICK_PLACES, CLICK_MEASURES } click_tool;

#define DEFAULT_CREASE_DEGREES 30

/* Where the cursor is, and what a pick there looks for. */
typedef struct picking {
    double cursor[2];
    bool cursor_inside;
    unsigned modifiers; /* modifier_keys */
    pick_mode mode;
    pick_engine engine;
    click_tool tool;
    double crease_degrees; /* for surfaces, loops and `creases_only` */
    bool creases_only, xray, pass_blended;
} picking;

/* The mode that picks every element of a kind. */
pick_mode mode_for_kind(glpick_element_kind kind);
/* Changes the mode if it does not select the kind of element that is now selected. */
void picking_follow_selection(picking *pick, const workspace *work);
/* The mode in force. While Shift or Ctrl is held, Auto keeps to the kind that is selected. */
pick_mode picking_mode(const picking *pick, const workspace *work);
/* The kind of element that a click on this hit would select. */
glpick_element_kind picking_kind(const picking *pick, const workspace *work, const glpick_hit *hit);
/* The crease limit in degrees, or 0 for none. */
double picking_crease_degrees(const picking *pick, pick_mode mode);

static inline uint32_t picking_flags(const picking *pick) {
    return pick->pass_blended ? GLPICK_PASS_BLENDED : 0;
}

glpick_query picking_query(const picking *pick, const workspace *work, pick_mode mode,
                           pick_engine engine);
/* False for a miss. In x-ray, a point or a line also answers from behind a face. */
bool picking_run(const picking *pick, const workspace *work, const glpick_query *query,
                 glpick_hit *hit);
/* The nearest of the library's snaps. `filter` may be NULL. */
bool picking_snap(const picking *pick, const workspace *work, glpick_filter_fn filter,
                  void *context, glpick_hit *hit);
/* Where a landmark or a measured point would go: a snap if `snaps` and there is one, and otherwise
 * the point of a face or of a cloud at the cursor. */
bool picking_point(const picking *pick, const workspace *work, bool snaps, glpick_hit *hit);
/* The next element behind `front`. After the last one it starts again with the first. */
glpick_hit picking_behind(const picking *pick, const workspace *work, const glpick_hit *front);
/* Whether a vertex, an edge or a face is visible at one of its points. The library decides: this
 * selects a tiny circle there by `rule`, and looks for the element in the result. */
bool picking_sees(const picking *pick, const workspace *work, glpick_element_kind kind,
                  const glpick_element *element, gp_vec3 point, glpick_rule rule);

#endif
