/* Saves a selection: finds what it takes from each instance, and reports where that went. */
#include "formats/reader.h"
#include "formats/weld.h"
#include "formats/writer.h"

#include <stdlib.h>

typedef struct exporter {
    gp_job *job;
    glpick_scene *scene;
    const glpick_export_desc *what;
    gp_flat flat;
    /* By object number: one more than the place in `what->models` of the object's model, or 0. */
    size_t *owners;
    uint32_t *parts;
    gp_details **details; /* by place in `what->models`; NULL until the model is needed */
    size_t checked;       /* one more than the last object that was compared with its part, or 0 */
    gp_subset subset;
    gp_numbers tags, hidden_faces;
} exporter;

static glpick_status find_owners(exporter *save) {
    gp_job *job = save->job;
    const glpick_export_desc *what = save->what;
    const uint32_t count = glpick_scene_object_count(save->scene);
    save->owners = gp_allocate_zeroed(&job->allocator, count, sizeof *save->owners);
    save->parts = gp_allocate(&job->allocator, count, sizeof *save->parts);
    save->details = gp_allocate_zeroed(&job->allocator, what->model_count, sizeof(gp_details *));
    GP_TRY(GP_ALLOCATED(job, save->owners && save->parts && save->details));
    for (size_t i = 0; i < what->model_count; i++) {
        const glpick_placed_model *placed = &what->models[i];
        if (!placed->model || (!placed->objects && placed->model->parts.count))
            return GP_JOB_FAIL(job, GLPICK_ERROR_ARGUMENT, NULL,
                               "model %zu, or its objects in the scene, is NULL", i);
        for (uint32_t part = 0; part < placed->model->parts.count; part++) {
            const glpick_object object = placed->objects[part];
            /* The host may have removed some of a model's objects. */
            if (object.index >= count || !object.generation ||
                glpick_scene_object(save->scene, object.index).generation != object.generation)
                continue;
            save->owners[object.index] = i + 1;
            save->parts[object.index] = part;
        }
    }
    return GLPICK_OK;
}

/* A model that was added several times is read once. */
static glpick_status find_details(exporter *save, size_t place, const gp_details **found) {
    const glpick_placed_model *models = save->what->models;
    gp_details **details = save->details;
    for (size_t i = 0; !details[place] && i < save->what->model_count; i++)
        if (models[i].model == models[place].model)
            details[place] = details[i];
    if (!details[place]) {
        details[place] = gp_allocate_zeroed(&save->job->allocator, 1, sizeof(gp_details));
        GP_TRY(GP_ALLOCATED(save->job, details[place]));
        GP_TRY(gp_details_read(save->job, models[place].model, details[place]));
    }
    *found = details[place];
    return GLPICK_OK;
}

static glpick_status describe_instance(exporter *save, const glpick_element *element,
                                       gp_flat_instance *instance) {
    double matrix[16];
    GP_TRY(gp_job_check_scene(
        save->job, save->scene,
        glpick_object_get_matrix(save->scene, element->object, element->instance, matrix)));
    *instance = (gp_flat_instance){.object = element->object,
                                   .number = element->instance,
                                   .transform = gp_affine_load(matrix)};
    const size_t owner = save->owners[element->object.index];
    if (!owner)
        return GLPICK_OK;
    const glpick_placed_model *placed = &save->what->models[owner - 1];
    instance->model = placed->model;
    instance->part = save->parts[element->object.index];
    const gp_save_source from = {save->job, placed->model, save->scene, placed->objects};
    if (save->checked != (size_t)element->object.index + 1)
        GP_TRY(gp_save_source_check_part(&from, instance->part));
    save->checked = (size_t)element->object.index + 1;
    return find_details(save, owner - 1, &instance->details);
}

static bool has_number(const gp_numbers *sorted, uint32_t number) {
    return gp_find_number(sorted->items, sorted->count, number) < sorted->count;
}

static glpick_status read_hidden_faces(exporter *save, glpick_object object) {
    gp_numbers *faces = &save->hidden_faces;
    for (;;) {
        GP_TRY(gp_job_check_scene(save->job, save->scene,
                                  glpick_object_get_hidden_faces(save->scene, object, faces->items,
                                                                 faces->capacity, &faces->count)));
        if (faces->count <= faces->capacity)
            return GLPICK_OK;
        GP_TRY(GP_JOB_RESERVE(save->job, *faces, faces->count));
    }
}

/* Takes the primitives that have one of `tags`, or all if that is NULL, but no hidden face. */
static glpick_status take_primitives(exporter *save, glpick_object object, const gp_numbers *tags) {
    gp_job *job = save->job;
    glpick_scene *scene = save->scene;
    glpick_object_info info = {GLPICK_SIZED(glpick_object_info)};
    GP_TRY(gp_job_check_scene(job, scene, glpick_object_get_info(scene, object, &info)));
    GP_TRY(read_hidden_faces(save, object));
    for (size_t k = 0; k < GP_COUNT_OF(info.primitive_counts); k++) {
        const glpick_dimension dimension = (glpick_dimension)k;
        for (uint32_t i = 0; i < info.primitive_counts[k]; i++) {
            uint32_t tag;
            GP_TRY(gp_job_check_scene(job, scene,
                                      glpick_object_get_tag(scene, object, dimension, i, &tag)));
            if ((!tags || has_number(tags, tag)) &&
                !(dimension == GLPICK_DIMENSION_FACE && has_number(&save->hidden_faces, i)))
                GP_TRY(GP_JOB_PUSH(job, save->subset.primitives[k], i));
        }
    }
    return GLPICK_OK;
}

static glpick_status append(gp_job *job, gp_numbers *list, const gp_numbers *more) {
    for (size_t i = 0; i < more->count; i++)
        GP_TRY(GP_JOB_PUSH(job, *list, more->items[i]));
    return GLPICK_OK;
}

static glpick_status take_used_vertices(exporter *save, glpick_object object) {
    gp_subset *subset = &save->subset;
    gp_numbers *vertices = &subset->vertices;
    GP_TRY(append(save->job, vertices, &subset->edges));
    for (size_t k = 0; k < GP_COUNT_OF(subset->primitives); k++)
        for (size_t i = 0; i < subset->primitives[k].count; i++) {
            GP_TRY(gp_flat_read_primitive(&save->flat, object, (glpick_dimension)k,
                                          subset->primitives[k].items[i]));
            GP_TRY(append(save->job, vertices, &save->flat.face_vertices));
        }
    if (vertices->count)
        qsort(vertices->items, vertices->count, sizeof *vertices->items, gp_compare_uint32);
    size_t kept = 0;
    for (size_t i = 0; i < vertices->count; i++)
        if (!kept || vertices->items[i] != vertices->items[kept - 1])
            vertices->items[kept++] = vertices->items[i];
    vertices->count = kept;
    return GLPICK_OK;
}

/* Fills the subset from the elements of one instance, which start at `*next`, and moves past them.
 */
static glpick_status take_elements(exporter *save, glpick_selection *selection,
                                   const glpick_element *first, size_t *next) {
    const glpick_element_kind kind = glpick_selection_kind(selection);
    gp_subset *subset = &save->subset;
    gp_numbers *const lists[] = {[GLPICK_ELEMENT_VERTEX] = &subset->vertices,
                                 [GLPICK_ELEMENT_EDGE] = &subset->edges,
                                 [GLPICK_ELEMENT_FACE] = &subset->primitives[GLPICK_DIMENSION_FACE],
                                 [GLPICK_ELEMENT_GROUP] = &save->tags,
                                 [GLPICK_ELEMENT_OBJECT] = &save->tags};
    subset->vertices.count = subset->edges.count = save->tags.count = 0;
    for (size_t k = 0; k < GP_COUNT_OF(subset->primitives); k++)
        subset->primitives[k].count = 0;
    subset->is_cloud = kind == GLPICK_ELEMENT_VERTEX;
    glpick_element element;
    for (; glpick_selection_get(selection, *next, &element) &&
           element.object.index == first->object.index && element.instance == first->instance;
         ++*next) {
        GP_TRY(GP_JOB_PUSH(save->job, *lists[kind], element.number));
        if (kind == GLPICK_ELEMENT_EDGE)
            GP_TRY(GP_JOB_PUSH(save->job, subset->edges, element.other));
    }
    if (kind >= GLPICK_ELEMENT_GROUP)
        GP_TRY(take_primitives(save, first->object,
                               kind == GLPICK_ELEMENT_GROUP ? &save->tags : NULL));
    return subset->is_cloud ? GLPICK_OK : take_used_vertices(save, first->object);
}

static glpick_status add_selection(exporter *save, glpick_selection *selection) {
    glpick_element first;
    for (size_t next = 0; glpick_selection_get(selection, next, &first);) {
        gp_flat_instance instance;
        GP_TRY(describe_instance(save, &first, &instance));
        GP_TRY(take_elements(save, selection, &first, &next));
        if (save->subset.vertices.count)
            GP_TRY(gp_flat_add(&save->flat, instance, &save->subset));
    }
    return GLPICK_OK;
}

/* STL has no list of vertices. A reader numbers the distinct positions in order of first
 * appearance, so the map is rewritten in that order. Of merged vertices, it names the first. */
static glpick_status map_as_stl(gp_flat *flat) {
    const gp_builder *mesh = &flat->mesh;
    gp_builder distinct = {0};
    gp_welder welder = {.mesh = &distinct};
    gp_numbers originals = {0};
    for (size_t i = 0, corner = 0; i < flat->instances.count; i++) {
        for (; corner < flat->instances.items[i].corner_end; corner++) {
            const size_t vertex = mesh->corners.items[corner];
            double position[3];
            for (size_t axis = 0; axis < 3; axis++) {
                const double exact = mesh->doubles.items[3 * vertex + axis];
                position[axis] = flat->has_solids ? exact : (float)exact;
            }
            uint32_t welded = 0;
            GP_TRY(gp_weld(flat->job, &welder, position, 1, &welded));
            if (welded == originals.count)
                GP_TRY(GP_JOB_PUSH(flat->job, originals,
                                   flat->originals[GP_OF_VERTICES].items[vertex]));
        }
        flat->instances.items[i].vertex_end = originals.count;
    }
    flat->originals[GP_OF_VERTICES] = originals;
    return GLPICK_OK;
}

static void report_map(const exporter *save) {
    const gp_flat *flat = &save->flat;
    const gp_numbers *vertices = &flat->originals[GP_OF_VERTICES];
    const gp_numbers *faces = &flat->originals[GP_OF_FACES];
    const bool has_faces = faces->count && flat->format != GLPICK_FORMAT_XYZ;
    gp_c_locale_pause(&save->job->locale);
    for (size_t i = 0, vertex = 0, face = 0; i < flat->instances.count; i++) {
        const gp_flat_instance *instance = &flat->instances.items[i];
        const glpick_export_map map = {GLPICK_SIZED(glpick_export_map),
                                       .instance = instance->number,
                                       .object = instance->object,
                                       .vertices = vertices->items + vertex,
                                       .vertex_count = instance->vertex_end - vertex,
                                       .faces = has_faces ? faces->items + face : NULL,
                                       .face_count = has_faces ? instance->face_end - face : 0};
        save->what->map(save->what->context, &map);
        vertex = instance->vertex_end;
        face = instance->face_end;
    }
    gp_c_locale_resume(&save->job->locale);
}

glpick_status gp_save_selection(gp_job *job, glpick_scene *scene, const glpick_export_desc *what,
                                glpick_format format) {
    exporter save = {.job = job,
                     .scene = scene,
                     .what = what,
                     .flat = {.job = job, .scene = scene, .format = format, .is_export = true}};
    gp_flat *flat = &save.flat;
    if (what->set_count && (format == GLPICK_FORMAT_PLY || format == GLPICK_FORMAT_XYZ))
        return GP_REFUSE(job, "%s has no groups to hold named sets: save them as OBJ or STL",
                         gp_format_name(format));
    GP_TRY(find_owners(&save));
    GP_TRY(add_selection(&save, what->selection));
    if (!flat->mesh.vertex_count)
        return GP_JOB_FAIL(
            job, GLPICK_ERROR_ARGUMENT, NULL, "there is nothing to save: the selection %s",
            glpick_selection_count(what->selection) ? "has no primitive that is shown"
                                                    : "is empty");
    if (format == GLPICK_FORMAT_STL && !flat->mesh.face_count)
        return GP_REFUSE(job, "STL holds only faces, and the selection has none: save it as PLY "
                              "or OBJ");
    GP_TRY(gp_flat_gather_attributes(flat));
    if (what->set_count)
        GP_TRY(gp_flat_name_sets(flat, what->sets, what->set_count));
    if (what->set_count && format == GLPICK_FORMAT_STL)
        GP_TRY(gp_flat_sort_into_solids(flat));
    if (format == GLPICK_FORMAT_STL)
        GP_TRY(map_as_stl(flat));
    GP_TRY(gp_save_flat(flat));
    if (what->map)
        report_map(&save);
    return GLPICK_OK;
}
