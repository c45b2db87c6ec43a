/* Stores moved vertices in a glTF file's buffers, unless that would change anything else. */
#include "formats/gltf/json_text.h"
#include "formats/gltf/saver.h"
#include "formats/patch.h"

#include <math.h>

typedef struct position_writer {
    gp_gltf_saver *saver;
    gp_job *job;
    gp_gltf *gltf;
    const glpick_model *model;
    /* For each accessor: NULL, or its new positions, with NaN for a vertex that has not moved. */
    double **targets;
    bool **moved;     /* for each of the model's meshes: NULL, or a flag for each vertex */
    uint32_t *owners; /* for each of the model's meshes: its first part, plus one */
    bool *in_scene;   /* for each of the file's meshes */
    gp_rounding rounding;
} position_writer;

static void *allocate(position_writer *writer, size_t count, size_t size) {
    return gp_model_allocate(writer->job, writer->gltf->model, count, size);
}

static glpick_status refuse_shared(position_writer *writer, uint32_t mesh, size_t vertex) {
    return GP_REFUSE(writer->job,
                     "vertex %zu of accessors[%u] is shared with part %u, where it has not moved "
                     "alike, and the file can hold only one position for it",
                     vertex, writer->model->meshes.items[mesh].position_accessor,
                     writer->owners[mesh] - 1);
}

static glpick_status note_move(position_writer *writer, uint32_t number, size_t vertex,
                               const double *to) {
    const gp_file_mesh *mesh = &writer->model->meshes.items[number];
    const size_t count = mesh->desc.vertex_count;
    if (mesh->posed_by)
        return GP_REFUSE(writer->job,
                         "vertex %zu of part %u is posed by %s, and glTF stores only its rest "
                         "position: save as OBJ or PLY to keep the edit",
                         vertex, writer->owners[number] - 1, mesh->posed_by);
    if (mesh->compressed_by)
        return GP_REFUSE(writer->job,
                         "vertex %zu of part %u is compressed with %s, and compressing it again "
                         "would change other vertices and their numbers: save as OBJ or PLY to "
                         "keep the edit",
                         vertex, writer->owners[number] - 1, mesh->compressed_by);
    double **targets = &writer->targets[mesh->position_accessor];
    if (!*targets) {
        *targets = allocate(writer, count, 3 * sizeof(double));
        for (size_t i = 0; *targets && i < count; i++)
            (*targets)[3 * i] = NAN;
    }
    if (!writer->moved[number])
        writer->moved[number] = allocate(writer, count, sizeof(bool));
    if (!*targets || !writer->moved[number])
        return GLPICK_ERROR_MEMORY;
    double *held = *targets + 3 * vertex;
    if (!isnan(held[0]) && !gp_equal(gp_vec3_load(held), gp_vec3_load(to)))
        return refuse_shared(writer, number, vertex);
    memcpy(held, to, 3 * sizeof *to);
    writer->moved[number][vertex] = true;
    return GLPICK_OK;
}

static glpick_status find_moves(position_writer *writer, uint32_t part) {
    const uint32_t number = writer->model->parts.items[part].mesh;
    const gp_file_mesh *mesh = &writer->model->meshes.items[number];
    writer->in_scene[writer->model->parts.items[part].gltf_mesh] = true;
    if (writer->owners[number])
        return GLPICK_OK;
    writer->owners[number] = part + 1;
    double *now;
    GP_TRY(gp_save_source_positions(writer->saver->from, part, &now));
    for (size_t i = 0; i < 3 * mesh->desc.vertex_count; i++)
        if (now[i] != gp_mesh_coordinate(mesh, i / 3, i % 3))
            GP_TRY(note_move(writer, number, i / 3, now + i / 3 * 3));
    gp_free(&writer->job->allocator, now);
    return GLPICK_OK;
}

/* Primitives often share an accessor and draw different vertices of it, which is no conflict. */
static glpick_status check_drawn_vertices(position_writer *writer, uint32_t number) {
    const gp_file_mesh *mesh = &writer->model->meshes.items[number];
    const double *targets =
        mesh->position_accessor == GLPICK_NONE ? NULL : writer->targets[mesh->position_accessor];
    const uint32_t *indices = mesh->desc.indices;
    const size_t count = indices ? mesh->desc.index_count : mesh->desc.vertex_count;
    for (size_t i = 0; targets && i < count; i++) {
        const size_t vertex = indices ? indices[i] : i;
        if (!isnan(targets[3 * vertex]) &&
            !(writer->moved[number] && writer->moved[number][vertex]))
            return refuse_shared(writer, number, vertex);
    }
    return GLPICK_OK;
}

/* `uses` is an object whose values are accessors. */
static glpick_status check_uses(position_writer *writer, gp_gltf_item uses, const char *allowed) {
    const char *key;
    json_t *value;
    json_object_foreach(uses.json, key, value) {
        const double index = json_is_number(value) ? json_number_value(value) : -1;
        if (index >= 0 && index < (double)gp_gltf_count(writer->gltf, "accessors") &&
            writer->targets[(size_t)index] && !(allowed && strcmp(key, allowed) == 0))
            return GP_REFUSE(writer->job,
                             "the moved positions, accessors[%zu], are also the %.40s of %s[%u], "
                             "which would change with them",
                             (size_t)index, key, uses.list, uses.index);
    }
    return GLPICK_OK;
}

static glpick_status check_each_use(position_writer *writer, gp_gltf_item array) {
    for (size_t i = 0; i < json_array_size(array.json); i++)
        GP_TRY(check_uses(writer, gp_gltf_element(array, i), NULL));
    return GLPICK_OK;
}

static glpick_status check_other_uses(position_writer *writer) {
    const gp_gltf *gltf = writer->gltf;
    for (size_t i = 0; i < gp_gltf_count(gltf, "meshes"); i++) {
        const gp_gltf_item list = gp_gltf_member(gp_gltf_entry(gltf, "meshes", i), "primitives");
        for (size_t j = 0; j < json_array_size(list.json); j++) {
            const gp_gltf_item primitive = gp_gltf_element(list, j);
            GP_TRY(check_uses(writer, gp_gltf_member(primitive, "attributes"),
                              writer->in_scene[i] ? "POSITION" : NULL));
            GP_TRY(check_each_use(writer, gp_gltf_member(primitive, "targets")));
        }
    }
    for (size_t i = 0; i < gp_gltf_count(gltf, "nodes"); i++) {
        const gp_gltf_item instancing =
            gp_gltf_extension(gp_gltf_entry(gltf, "nodes", i), "EXT_mesh_gpu_instancing");
        GP_TRY(check_uses(writer, gp_gltf_member(instancing, "attributes"), NULL));
    }
    for (size_t i = 0; i < gp_gltf_count(gltf, "animations"); i++)
        GP_TRY(check_each_use(writer,
                              gp_gltf_member(gp_gltf_entry(gltf, "animations", i), "samplers")));
    return GLPICK_OK;
}

/* Where a slice's first element is in the edited copy of its buffer, or NULL if there is none. */
static char *in_copy(const position_writer *writer, gp_gltf_slice slice) {
    char *copy =
        slice.first && slice.buffer != GLPICK_NONE ? writer->saver->changed[slice.buffer] : NULL;
    return copy ? copy + (slice.first - writer->gltf->model->buffers[slice.buffer].start) : NULL;
}

/* Replaces `position` with the numbers that were stored, in the accessor's own units. */
static glpick_status store_vertex(position_writer *writer, const gp_accessor *accessor,
                                  size_t vertex, double position[3]) {
    const gp_gltf_slice slice = gp_accessor_find(accessor, vertex);
    if (!slice.first)
        return GP_REFUSE(writer->job,
                         "vertex %zu of the sparse accessors[%u] has no bytes to hold a position",
                         vertex, accessor->item.index);
    const gp_span buffer = writer->gltf->model->buffers[slice.buffer];
    char **copy = &writer->saver->changed[slice.buffer];
    if (!*copy) {
        *copy = allocate(writer, buffer.size, 1);
        if (!*copy)
            return GLPICK_ERROR_MEMORY;
        memcpy(*copy, buffer.start, buffer.size);
    }
    const double unit = accessor->normalized ? gp_scalar_unit(accessor->type) : 1;
    for (size_t axis = 0; axis < 3; axis++) {
        double stored = position[axis] * unit;
        if (!gp_scalar_round(accessor->type, &stored) || (accessor->normalized && stored < -unit))
            return GP_REFUSE(
                writer->job,
                "vertex %zu: %.17g is outside the range of the quantised accessors[%u]", vertex,
                position[axis], accessor->item.index);
        gp_rounding_note(&writer->rounding, position[axis], stored / unit);
        gp_scalar_write(in_copy(writer, slice) + axis * gp_scalar_size(accessor->type),
                        accessor->type, false, stored);
        position[axis] = stored;
    }
    return GLPICK_OK;
}

static double stored_component(const position_writer *writer, const gp_accessor *accessor,
                               gp_gltf_slice slice, size_t axis) {
    const char *copy = in_copy(writer, slice), *at = copy ? copy : slice.first;
    return at ? gp_scalar_read(at + axis * gp_scalar_size(accessor->type), accessor->type, false)
              : 0;
}

/* Accessors may overlap, so this reads one back to check that only its moved vertices changed. */
static glpick_status check_bytes(position_writer *writer, const gp_accessor *accessor) {
    if (!in_copy(writer, accessor->dense) && !in_copy(writer, accessor->sparse_values))
        return GLPICK_OK;
    GP_TRY(gp_gltf_spend(writer->gltf, accessor->item, accessor->count, 1));
    const double *targets = writer->targets[accessor->item.index];
    for (size_t i = 0; i < accessor->count; i++) {
        const gp_gltf_slice slice = gp_accessor_find(accessor, i);
        const char *copy = in_copy(writer, slice);
        bool right = true;
        if (targets && !isnan(targets[3 * i]))
            for (size_t axis = 0; axis < 3; axis++)
                right &= stored_component(writer, accessor, slice, axis) == targets[3 * i + axis];
        else
            right = !copy || memcmp(copy, slice.first, accessor->element_size) == 0;
        if (!right)
            return GP_REFUSE(writer->job,
                             "a moved vertex shares its bytes with accessors[%u], which would "
                             "change with it",
                             accessor->item.index);
    }
    return GLPICK_OK;
}

static glpick_status edit_bounds(position_writer *writer, const gp_accessor *accessor,
                                 const char *text) {
    double bounds[2][3] = {{HUGE_VAL, HUGE_VAL, HUGE_VAL}, {-HUGE_VAL, -HUGE_VAL, -HUGE_VAL}};
    for (size_t i = 0; i < accessor->count; i++)
        for (size_t axis = 0; axis < 3; axis++) {
            const double value =
                stored_component(writer, accessor, gp_accessor_find(accessor, i), axis);
            bounds[0][axis] = fmin(bounds[0][axis], value);
            bounds[1][axis] = fmax(bounds[1][axis], value);
        }
    for (size_t end = 0; end < 2; end++) {
        const char *value = gp_json_member(text, end ? "max" : "min");
        if (!value)
            continue;
        char *array = allocate(writer, 4, GP_NUMBER_SIZE);
        if (!array)
            return GLPICK_ERROR_MEMORY;
        size_t size = 0;
        for (size_t axis = 0; axis < 3; axis++) {
            array[size++] = axis ? ',' : '[';
            size += gp_format_number(bounds[end][axis], GP_NUMBER_DOUBLE, array + size);
        }
        array[size++] = ']';
        GP_TRY(
            GP_JOB_PUSH(writer->job, writer->saver->edits, (gp_json_edit){value, {array, size}}));
    }
    return GLPICK_OK;
}

static glpick_status store_all(position_writer *writer) {
    gp_gltf *gltf = writer->gltf;
    const size_t count = gp_gltf_count(gltf, "accessors");
    gp_accessor accessor;
    bool any = false;
    for (size_t i = 0; i < count; i++) {
        if (!writer->targets[i])
            continue;
        any = true;
        GP_TRY(gp_accessor_open(gltf, gp_gltf_entry(gltf, "accessors", i), &accessor));
        for (size_t vertex = 0; vertex < accessor.count; vertex++)
            if (!isnan(writer->targets[i][3 * vertex]))
                GP_TRY(store_vertex(writer, &accessor, vertex, writer->targets[i] + 3 * vertex));
    }
    const char *text = gp_json_first(gp_json_member(gltf->root_text, "accessors"));
    for (size_t i = 0; any && i < count; i++, text = gp_json_next(text)) {
        GP_TRY(gp_accessor_open(gltf, gp_gltf_entry(gltf, "accessors", i), &accessor));
        GP_TRY(check_bytes(writer, &accessor));
        if (writer->targets[i])
            GP_TRY(edit_bounds(writer, &accessor, text));
    }
    gp_rounding_warn(writer->job, &writer->rounding);
    return GLPICK_OK;
}

glpick_status gp_gltf_store_positions(gp_gltf_saver *saver) {
    const glpick_model *model = saver->from->model;
    position_writer writer = {
        .saver = saver, .job = saver->job, .gltf = &saver->gltf, .model = model};
    writer.targets = allocate(&writer, gp_gltf_count(writer.gltf, "accessors"), sizeof(double *));
    writer.moved = allocate(&writer, model->meshes.count, sizeof(bool *));
    writer.owners = allocate(&writer, model->meshes.count, sizeof *writer.owners);
    writer.in_scene =
        allocate(&writer, gp_gltf_count(writer.gltf, "meshes"), sizeof *writer.in_scene);
    if (!writer.targets || !writer.moved || !writer.owners || !writer.in_scene)
        return GLPICK_ERROR_MEMORY;
    for (uint32_t part = 0; part < model->parts.count; part++)
        GP_TRY(find_moves(&writer, part));
    for (uint32_t mesh = 0; mesh < model->meshes.count; mesh++)
        GP_TRY(check_drawn_vertices(&writer, mesh));
    GP_TRY(check_other_uses(&writer));
    return store_all(&writer);
}
