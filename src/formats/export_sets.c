/* Turns an export's named sets into groups of its flattened mesh. */
#include "formats/flatten.h"

#include <stdio.h>
#include <stdlib.h>

#define UNNAMED_GROUP "unnamed"

typedef struct namer {
    gp_flat *flat;
    uint32_t first_set; /* the group of the first set; those before it are the files' own */
    size_t shared_faces;
} namer;

/* In OBJ, a space separates the names of several groups, and meshers end a solid's name at one. */
static glpick_status add_group(gp_flat *flat, const char *name) {
    char *word = gp_duplicate(&flat->job->allocator, name, strlen(name) + 1, 1);
    GP_TRY(GP_ALLOCATED(flat->job, word));
    for (char *at = word; (at = strchr(at, ' ')) != NULL;)
        *at = '_';
    return GP_JOB_PUSH(flat->job, flat->groups, (gp_flat_group){word, GLPICK_NONE});
}

static int compare_to_instance(const void *key, const void *item) {
    const glpick_element *element = key;
    const gp_flat_instance *instance = item;
    return 2 * GP_COMPARE(element->object.index, instance->object.index) +
           GP_COMPARE(element->instance, instance->number);
}

/* The place in the mesh of an instance's vertex, or of the first piece of its face. It is `*end` if
 * that was not saved. `of` is GP_OF_VERTICES or GP_OF_FACES. */
static size_t find_place(const gp_flat *flat, const gp_flat_instance *instance, int of,
                         uint32_t number, size_t *end) {
    const gp_flat_instance before =
        instance > flat->instances.items ? instance[-1] : (gp_flat_instance){0};
    const size_t first = of == GP_OF_FACES ? before.face_end : before.vertex_end;
    *end = of == GP_OF_FACES ? instance->face_end : instance->vertex_end;
    return first == *end
               ? first
               : first + gp_find_number(flat->originals[of].items + first, *end - first, number);
}

static glpick_status name_element(namer *naming, glpick_element_kind kind,
                                  const glpick_element *element, uint32_t group, bool *saved) {
    gp_flat *flat = naming->flat;
    const gp_flat_instance *instance =
        bsearch(element, flat->instances.items, flat->instances.count, sizeof *instance,
                compare_to_instance);
    if (!instance)
        return GLPICK_OK;
    const int of = kind == GLPICK_ELEMENT_FACE ? GP_OF_FACES : GP_OF_VERTICES;
    size_t end, place = find_place(flat, instance, of, element->number, &end);
    const size_t other =
        kind == GLPICK_ELEMENT_EDGE ? find_place(flat, instance, of, element->other, &end) : place;
    if (place == end || other == end)
        return GLPICK_OK;
    *saved = true;
    if (kind == GLPICK_ELEMENT_VERTEX)
        return gp_builder_point(flat->job, &flat->mesh, (uint32_t)place, group);
    if (kind == GLPICK_ELEMENT_EDGE)
        return gp_builder_line(flat->job, &flat->mesh, (uint32_t)place, (uint32_t)other, group);
    uint32_t *tags = flat->mesh.tags[GLPICK_DIMENSION_FACE].items;
    naming->shared_faces += tags[place] != GLPICK_NONE && tags[place] >= naming->first_set;
    for (; place < end && flat->originals[of].items[place] == element->number; place++)
        tags[place] = group;
    return GLPICK_OK;
}

static glpick_status name_elements(namer *naming, glpick_selection *selection, const char *name) {
    gp_flat *flat = naming->flat;
    const glpick_element_kind kind = glpick_selection_kind(selection);
    const bool fits = kind == GLPICK_ELEMENT_FACE || flat->format == GLPICK_FORMAT_OBJ;
    const uint32_t group = (uint32_t)flat->groups.count;
    GP_TRY(add_group(flat, name));
    bool saved = false;
    glpick_element element;
    for (size_t i = 0; fits && glpick_selection_get(selection, i, &element); i++)
        GP_TRY(name_element(naming, kind, &element, group, &saved));
    if (!saved)
        gp_job_warn(flat->job, NULL, "the set \"%.120s\" is left out: %s", name,
                    fits ? "the file holds none of it" : "STL holds only faces");
    return GLPICK_OK;
}

/* Groups and objects stand for their faces. */
static glpick_status name_set(namer *naming, const glpick_named_set *set) {
    const glpick_element_kind kind = glpick_selection_kind(set->selection);
    if (kind <= GLPICK_ELEMENT_FACE)
        return name_elements(naming, set->selection, set->name);
    gp_job *job = naming->flat->job;
    glpick_selection *faces = glpick_selection_create(naming->flat->scene, kind);
    GP_TRY(GP_ALLOCATED(job, faces));
    glpick_status status = glpick_selection_combine(faces, GLPICK_REPLACE, set->selection);
    if (status >= 0)
        status = glpick_selection_convert(faces, GLPICK_ELEMENT_FACE, false);
    status = status < 0 ? GP_JOB_FAIL(job, status, NULL, "%s", glpick_selection_error(faces))
                        : name_elements(naming, faces, set->name);
    glpick_selection_destroy(faces);
    return status;
}

/* Whether a group is written under a plain name. */
static bool is_called(const gp_flat_group *group, const char *name) {
    char ending[16] = "";
    const size_t length = strlen(group->name);
    if (group->number != GLPICK_NONE)
        snprintf(ending, sizeof ending, "_%u", group->number);
    return !strncmp(name, group->name, length) && !strcmp(name + length, ending);
}

/* Whether a set before the group `end` has this group's name. */
static bool is_taken(const namer *naming, const gp_flat_group *group, size_t end) {
    for (size_t set = naming->first_set; set < end; set++)
        if (naming->flat->groups.items[set].number == GLPICK_NONE &&
            is_called(group, naming->flat->groups.items[set].name))
            return true;
    return false;
}

/* Readers merge groups of one name. So the first set keeps it, and the others get numbers. */
static glpick_status tell_names_apart(const namer *naming) {
    gp_flat *flat = naming->flat;
    const size_t count = flat->groups.count, set_end = count - 1;
    bool *used = gp_allocate(&flat->job->allocator, count, sizeof *used);
    GP_TRY(GP_ALLOCATED(flat->job, used));
    memset(used, 0, count * sizeof *used);
    for (const gp_numbers *tags = flat->mesh.tags; tags < flat->mesh.tags + 3; tags++)
        for (size_t i = 0; i < tags->count; i++)
            if (tags->items[i] != GLPICK_NONE)
                used[tags->items[i]] = true;
    uint32_t number = 2;
    for (size_t i = 0; i < count; i++) {
        gp_flat_group *group = &flat->groups.items[i];
        if (!used[i] || !is_taken(naming, group, i < naming->first_set ? set_end : i))
            continue;
        do
            group->number = number++;
        while (is_taken(naming, group, set_end));
        gp_job_warn(flat->job, NULL,
                    "a set has the name of the %s \"%.80s\", which is saved as \"%.80s_%u\"",
                    i < naming->first_set || i == set_end ? "group" : "set", group->name,
                    group->name, group->number);
    }
    return GLPICK_OK;
}

glpick_status gp_flat_name_sets(gp_flat *flat, const glpick_named_set *sets, size_t count) {
    gp_job *job = flat->job;
    gp_numbers *tags = &flat->mesh.tags[GLPICK_DIMENSION_FACE];
    while (tags->count < flat->mesh.face_count)
        GP_TRY(GP_JOB_PUSH(job, *tags, GLPICK_NONE));
    namer naming = {flat, (uint32_t)flat->groups.count, 0};
    for (size_t i = 0; i < count; i++)
        GP_TRY(name_set(&naming, &sets[i]));
    for (size_t face = 0; face < tags->count; face++)
        if (tags->items[face] == GLPICK_NONE)
            tags->items[face] = (uint32_t)flat->groups.count;
    GP_TRY(add_group(flat, UNNAMED_GROUP));
    GP_TRY(tell_names_apart(&naming));
    if (naming.shared_faces)
        gp_job_warn(job, NULL,
                    "the sets overlap on %zu faces; each face is saved in the last set that has it",
                    naming.shared_faces);
    return gp_builder_complete(job, &flat->mesh);
}

typedef struct sorted_triangle {
    uint32_t group, place, instance, original, corners[3];
} sorted_triangle;

static int compare_triangles(const void *left, const void *right) {
    const sorted_triangle *a = left, *b = right;
    return 2 * GP_COMPARE(a->group, b->group) + GP_COMPARE(a->place, b->place);
}

glpick_status gp_flat_sort_into_solids(gp_flat *flat) {
    gp_builder *mesh = &flat->mesh;
    const gp_allocator *allocator = &flat->job->allocator;
    uint32_t *groups = mesh->tags[GLPICK_DIMENSION_FACE].items;
    uint32_t *originals = flat->originals[GP_OF_FACES].items;
    sorted_triangle *sorted = gp_allocate(allocator, mesh->face_count, sizeof *sorted);
    const gp_flat_instance *instances =
        gp_duplicate(allocator, flat->instances.items, flat->instances.count, sizeof *instances);
    GP_TRY(GP_ALLOCATED(flat->job, sorted && instances));
    for (uint32_t face = 0, instance = 0; face < mesh->face_count; face++) {
        while (face >= instances[instance].face_end)
            instance++;
        const uint32_t *corners = mesh->corners.items + 3 * (size_t)face;
        sorted[face] = (sorted_triangle){
            groups[face], face, instance, originals[face], {corners[0], corners[1], corners[2]}};
    }
    qsort(sorted, mesh->face_count, sizeof *sorted, compare_triangles);
    flat->instances.count = 0;
    for (size_t face = 0; face < mesh->face_count; face++) {
        const sorted_triangle *next = &sorted[face];
        groups[face] = next->group;
        originals[face] = next->original;
        memcpy(mesh->corners.items + 3 * face, next->corners, sizeof next->corners);
        if (face + 1 < mesh->face_count && next[1].group == next->group &&
            next[1].instance == next->instance)
            continue;
        gp_flat_instance run = instances[next->instance];
        run.face_end = face + 1;
        run.corner_end = 3 * run.face_end;
        GP_TRY(GP_JOB_PUSH(flat->job, flat->instances, run));
    }
    flat->has_solids = true;
    return GLPICK_OK;
}
