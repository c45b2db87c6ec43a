#include "common/query_words.h"

#include <glpick/selection.h>
#include <glpick/topology.h>

const named_value pick_mode_names[] = {{"primitive", GLPICK_PICK_PRIMITIVE},
                                       {"point", GLPICK_PICK_POINT},
                                       {"vertex", GLPICK_PICK_POINT},
                                       {"line", GLPICK_PICK_LINE},
                                       {"edge", GLPICK_PICK_LINE},
                                       {"triangle", GLPICK_PICK_TRIANGLE},
                                       {"quad", GLPICK_PICK_QUAD},
                                       {"polygon", GLPICK_PICK_POLYGON},
                                       {"face", GLPICK_PICK_FACE},
                                       {"object", GLPICK_PICK_OBJECT},
                                       {"group", GLPICK_PICK_GROUP},
                                       {"auto", GLPICK_PICK_AUTO},
                                       {NULL, 0}};
const named_value element_kind_names[] = {
    {"point", GLPICK_ELEMENT_VERTEX},  {"vertex", GLPICK_ELEMENT_VERTEX},
    {"line", GLPICK_ELEMENT_EDGE},     {"edge", GLPICK_ELEMENT_EDGE},
    {"face", GLPICK_ELEMENT_FACE},     {"group", GLPICK_ELEMENT_GROUP},
    {"object", GLPICK_ELEMENT_OBJECT}, {NULL, 0}};
const named_value engine_names[] = {
    {"color", GLPICK_ENGINE_COLOR}, {"ray", GLPICK_ENGINE_RAY}, {NULL, 0}};
const named_value shape_names[] = {
    {"box", GLPICK_BOX}, {"circle", GLPICK_CIRCLE}, {"lasso", GLPICK_LASSO}, {NULL, 0}};
const named_value rule_names[] = {
    {"touch", GLPICK_TOUCH}, {"center", GLPICK_CENTER}, {"inside", GLPICK_INSIDE}, {NULL, 0}};
const named_value trait_names[] = {{"boundary", GLPICK_BOUNDARY_EDGES},
                                   {"non-manifold", GLPICK_NON_MANIFOLD_EDGES},
                                   {"flipped", GLPICK_FLIPPED_FACES},
                                   {"duplicate", GLPICK_DUPLICATE_FACES},
                                   {"degenerate", GLPICK_DEGENERATE_FACES},
                                   {"loose", GLPICK_LOOSE_VERTICES},
                                   {NULL, 0}};
const named_value extent_names[] = {{"surface", GLPICK_EXTEND_SURFACE},
                                    {"loop", GLPICK_EXTEND_LOOP},
                                    {"connected", EXTEND_CONNECTED},
                                    {NULL, 0}};
const named_value snap_names[] = {{"vertex", GLPICK_SNAP_VERTEX},
                                  {"midpoint", GLPICK_SNAP_MIDPOINT},
                                  {"center", GLPICK_SNAP_CENTER},
                                  {"crossing", GLPICK_SNAP_CROSSING},
                                  {"edge", GLPICK_SNAP_EDGE},
                                  {"all", GLPICK_SNAP_ALL},
                                  {NULL, 0}};

/* The choices of an option that combine with |. */
typedef struct choice_set {
    uint32_t bits;
    size_t count;
    bool has_whole_mode; /* one of them, taken as a pick mode, names no kind of element */
} choice_set;

/* Adds a list such as "point,line". */
static bool add_choices(const named_value *table, const json_t *value, choice_set *set,
                        glpick_error *error) {
    const char *list;
    if (!json_read_string(value, &list, error))
        return false;
    do {
        list += strspn(list, " ");
        const size_t length = strcspn(list, ",");
        char name[32] = "";
        memcpy(name, list, length < sizeof name ? length : sizeof name - 1);
        uint32_t bits;
        if (!named_value_find(table, name, &bits, error))
            return false;
        set->bits |= bits;
        set->count++;
        set->has_whole_mode |= !(bits & GLPICK_PICK_AUTO);
        list += length;
    } while (*list++ == ',');
    return true;
}

bool json_read_choices(const json_t *value, const named_value *table, uint32_t *result,
                       glpick_error *error) {
    choice_set set = {0};
    if (!json_is_array(value) && !add_choices(table, value, &set, error))
        return false;
    for (size_t i = 0; i < json_array_size(value); i++)
        if (!add_choices(table, json_array_get(value, i), &set, error))
            return false;
    if (table == pick_mode_names && set.count > 1 && set.has_whole_mode)
        return FAIL_ARGUMENT(error, "primitive, object and group cannot be part of a list");
    *result = set.bits;
    return set.count > 0 || FAIL_ARGUMENT(error, "the list is empty");
}

bool json_read_radius(const json_t *value, double *radius, glpick_error *error) {
    if (!json_read_number(value, radius, error))
        return false;
    if (*radius < 0)
        return FAIL_ARGUMENT(error, "must be 0 or more");
    if (*radius == 0)
        *radius = GLPICK_RADIUS_ZERO;
    return true;
}

bool json_read_crease(const json_t *value, double *degrees, glpick_error *error) {
    return json_read_number(value, degrees, error) &&
           ((*degrees >= 0 && *degrees <= 180) ||
            FAIL_ARGUMENT(error, "must be from 0 to 180 degrees"));
}
