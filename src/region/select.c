/* The public calls that select by a region, in a scene alone or with host draws. */
#include "host/list.h"
#include "pick/picker.h"
#include "region/region.h"
#include "selection/selection.h"

/* Checks a caller's region, and makes its query. On success, `shape` needs freeing. */
static glpick_status begin(glpick_picker *picker, const glpick_view *view,
                           const glpick_region *region, glpick_set_op op,
                           glpick_selection *selection, gp_region_shape *shape,
                           gp_region_query *query) {
    glpick_error *error = &picker->error;
    glpick_region read;
    GP_TRY(gp_selection_check(selection, picker->scene, op, error));
    GP_TRY(GP_STRUCT_READ(glpick_region, &read, region, error));
    GP_CHECK_ENUM(read.rule, GLPICK_INSIDE, "rule", error);
    GP_TRY(gp_check_flags(read.flags, GLPICK_THROUGH | GLPICK_PASS_BLENDED, "a region", error));
    GP_TRY(gp_check_crease(read.crease_degrees, error));
    GP_TRY(gp_picker_look(picker, view, read.layers, read.flags));
    *query =
        (gp_region_query){.ctx = &picker->ctx,
                          .shape = shape,
                          .kind = glpick_selection_kind(selection),
                          .rule = read.rule,
                          .through = read.flags & GLPICK_THROUGH,
                          .conditions = {read.crease_degrees, read.filter, read.filter_context}};
    return gp_shape_create(shape, picker->allocator, &picker->ctx.camera, &read, error);
}

static bool find(const gp_region_query *query, gp_key_set *found) {
    return (query->kind > GLPICK_ELEMENT_FACE ? gp_select_groups : gp_select_elements)(query,
                                                                                       found);
}

glpick_status glpick_select(glpick_picker *picker, const glpick_view *view,
                            const glpick_region *region, glpick_set_op op,
                            glpick_selection *selection) {
    if (!picker)
        return GLPICK_ERROR_ARGUMENT;
    gp_region_shape shape;
    gp_region_query query;
    GP_TRY(begin(picker, view, region, op, selection, &shape, &query));
    gp_key_set found = {0};
    const bool done = find(&query, &found);
    gp_shape_free(&shape, picker->allocator);
    return gp_selection_take(selection, op, &found, done, &picker->error);
}

static gp_rectangle pixels_around(const gp_camera *camera, gp_bounds bounds) {
    const int32_t x = (int32_t)bounds.min.x - GP_PIXEL_MARGIN_PX,
                  y = (int32_t)bounds.min.y - GP_PIXEL_MARGIN_PX;
    return gp_rectangle_within((gp_rectangle){x, y,
                                              (int32_t)bounds.max.x + GP_PIXEL_MARGIN_PX + 1 - x,
                                              (int32_t)bounds.max.y + GP_PIXEL_MARGIN_PX + 1 - y},
                               gp_viewport(camera));
}

/* Checks a caller's region, and gives what it needs of host draws. */
static glpick_status plan_host_pass(glpick_picker *picker, const glpick_view *view,
                                    const glpick_region *region, glpick_set_op op,
                                    glpick_selection *selection, gp_host_plan *plan) {
    if (!selection)
        return GP_FAIL_ARGUMENT(&picker->error, "the selection is NULL");
    gp_region_shape shape;
    gp_region_query query;
    GP_TRY(begin(picker, view, region, op, selection, &shape, &query));
    const bool groups = query.kind > GLPICK_ELEMENT_FACE;
    *plan = (gp_host_plan){.dimensions = GP_ALL_DIMENSIONS & ~0u << (groups ? 0 : query.kind),
                           .needs_numbers = !groups || query.through,
                           .pass_blended = picker->ctx.pass_blended,
                           .captures = true,
                           .whole = groups && query.rule != GLPICK_TOUCH,
                           .through = query.through};
    if (shape.bounds.min.x < shape.bounds.max.x)
        plan->area = pixels_around(&picker->ctx.camera, shape.bounds);
    gp_shape_free(&shape, picker->allocator);
    return GLPICK_OK;
}

static glpick_status add_host_source(gp_host_pass *pass, const gp_region_query *query,
                                     gp_query_context *ctx) {
    if (!pass->draws.list.count)
        return GLPICK_OK;
    GP_TRY(gp_host_pass_add_source(pass, ctx));
    bool pixels_hide = false;
    for (size_t i = 0; i < pass->draws.list.count; i++)
        pixels_hide |= pass->draws.list.items[i].has_pixels && !query->through;
    if (!pixels_hide)
        ctx->sources[GP_HOST_SOURCE].ids = NULL;
    /* Fragments have no numbers to be selected by. */
    for (size_t i = 0; query->kind <= GLPICK_ELEMENT_FACE && i < pass->objects.count; i++)
        if (pass->objects.items[i].fragments)
            pass->scene->objects.items[i].style.flags |= GLPICK_UNPICKABLE;
    return GLPICK_OK;
}

/* Turns a key of a decoded mesh into the host's own numbers. A face's key becomes a pair: its
 * primitive number and its range. */
static uint64_t host_key(const gp_object *object, glpick_element_kind kind, uint64_t key) {
    const uint32_t *vertices = object->decoded->vertex_numbers;
    if (kind == GLPICK_ELEMENT_VERTEX)
        return vertices[key];
    if (kind == GLPICK_ELEMENT_EDGE)
        return gp_edge_key(vertices[key >> 32], vertices[(uint32_t)key]);
    if (kind != GLPICK_ELEMENT_FACE)
        return key;
    const uint32_t range =
        gp_primitive_tag(&object->mesh->primitives[GLPICK_DIMENSION_FACE], (uint32_t)key);
    return (uint64_t)object->decoded->primitives[key].number << 32 |
           (range == GLPICK_NONE ? 0 : range);
}

/* Moves the host's elements from the end of the set to the picker. False if memory runs out. */
static bool list_host_elements(glpick_picker *picker, const gp_region_query *query,
                               gp_key_set *found) {
    const gp_allocator *allocator = picker->allocator;
    size_t scene_runs = 0, scene_keys = 0;
    gp_key_set renumbered = {0};
    bool done = true;
    for (size_t i = 0; i < found->runs.count; i++) {
        const gp_key_run *run = &found->runs.items[i];
        const gp_object *object = gp_found_object(query->ctx, run->object);
        scene_runs += !object->decoded;
        scene_keys += object->decoded ? 0 : run->count;
        for (size_t j = run->first; done && object->decoded && j < run->first + run->count; j++)
            done = gp_set_push(allocator, &renumbered, object->decoded->draw,
                               object->decoded->instance,
                               host_key(object, query->kind, found->keys.items[j]));
    }
    found->runs.count = scene_runs;
    found->keys.count = scene_keys;
    done = done && gp_set_sort(allocator, &renumbered) &&
           GP_RESERVE(allocator, picker->host_elements, renumbered.keys.count);
    const bool pairs = query->kind == GLPICK_ELEMENT_EDGE || query->kind == GLPICK_ELEMENT_FACE;
    for (size_t i = 0; done && i < renumbered.runs.count; i++) {
        const gp_key_run *run = &renumbered.runs.items[i];
        for (size_t j = run->first; j < run->first + run->count; j++)
            picker->host_elements.items[picker->host_elements.count++] = gp_element_of_key(
                (glpick_object){run->object, 0}, run->instance, renumbered.keys.items[j], pairs);
    }
    gp_set_free(allocator, &renumbered);
    return done;
}

static glpick_status clear_elements(glpick_picker *picker, const glpick_element **elements,
                                    size_t *element_count) {
    if (!picker || !elements || !element_count)
        return GP_FAIL_ARGUMENT(picker ? &picker->error : NULL,
                                "the place for the elements is NULL");
    *elements = NULL;
    *element_count = picker->host_elements.count = 0;
    return GLPICK_OK;
}

/* Selects from the scene and a pass that has been read. */
static glpick_status select_with(glpick_picker *picker, gp_host_pass *pass,
                                 const glpick_region *region, glpick_set_op op,
                                 glpick_selection *selection) {
    gp_region_shape shape;
    gp_region_query query;
    GP_TRY(begin(picker, &pass->view, region, op, selection, &shape, &query));
    gp_query_context ctx = picker->ctx;
    query.ctx = &ctx;
    glpick_status status = add_host_source(pass, &query, &ctx);
    if (status == GLPICK_OK) {
        gp_key_set found = {0};
        const bool done = find(&query, &found) && list_host_elements(picker, &query, &found);
        status = gp_selection_take(selection, op, &found, done, &picker->error);
    }
    gp_shape_free(&shape, picker->allocator);
    return status;
}

static glpick_status give_elements(glpick_picker *picker, gp_host_pass *pass, glpick_status status,
                                   const glpick_element **elements, size_t *element_count) {
    gp_host_pass_destroy(pass, true);
    GP_TRY(status);
    *elements = picker->host_elements.items;
    *element_count = picker->host_elements.count;
    return GLPICK_OK;
}

static glpick_status replay_list(glpick_picker *picker, gp_host_plan plan,
                                 const glpick_host_draw *given, size_t count, gp_draw_descs *draws,
                                 gp_host_pass **pass) {
    GP_TRY(gp_list_read(draws, &picker->host, &picker->ctx, given, count));
    if (plan.needs_numbers)
        GP_TRY(gp_list_check_narrowing(draws, &picker->host));
    GP_TRY(gp_host_pass_create(&picker->host, &picker->view, plan, pass));
    return gp_list_replay(draws, *pass);
}

glpick_status glpick_host_select(glpick_picker *picker, const glpick_view *view,
                                 const glpick_region *region, const glpick_host_draw *draws,
                                 size_t draw_count, glpick_set_op op, glpick_selection *selection,
                                 const glpick_element **elements, size_t *element_count) {
    gp_host_plan plan;
    GP_TRY(gp_picker_check_list(picker));
    GP_TRY(clear_elements(picker, elements, element_count));
    GP_TRY(plan_host_pass(picker, view, region, op, selection, &plan));
    gp_draw_descs descs = {0};
    gp_host_pass *pass = NULL;
    glpick_status status = replay_list(picker, plan, draws, draw_count, &descs, &pass);
    gp_list_free(&descs, &picker->host);
    if (status == GLPICK_OK)
        status = select_with(picker, pass, region, op, selection);
    return give_elements(picker, pass, status, elements, element_count);
}

static glpick_status plan_recording(glpick_picker *picker, const glpick_view *view,
                                    const glpick_region *region, gp_host_pass **pass) {
    gp_recorded_query *recorded = &picker->recorded;
    gp_host_plan plan;
    GP_TRY(gp_picker_check_host(picker));
    GP_TRY(plan_host_pass(picker, view, region, recorded->op, recorded->selection, &plan));
    GP_TRY(GP_STRUCT_READ(glpick_region, &recorded->region, region, &picker->error));
    return gp_host_pass_create(&picker->host, &picker->view, plan, pass);
}

glpick_status glpick_record_begin_select(glpick_picker *picker, const glpick_view *view,
                                         const glpick_region *region, glpick_set_op op,
                                         glpick_selection *selection) {
    if (!picker)
        return GLPICK_ERROR_ARGUMENT;
    gp_host_pass *pass = NULL;
    gp_recorder_begin(&picker->recorder, &picker->host);
    picker->recorded = (gp_recorded_query){.is_region = true, .op = op, .selection = selection};
    const glpick_status status = plan_recording(picker, view, region, &pass);
    return gp_recorder_start(&picker->recorder, pass, status);
}

glpick_status glpick_record_end_select(glpick_picker *picker, const glpick_element **elements,
                                       size_t *element_count) {
    gp_host_pass *pass;
    GP_TRY(gp_end_recording(picker, true, clear_elements(picker, elements, element_count), &pass));
    const gp_recorded_query *recorded = &picker->recorded;
    return give_elements(
        picker, pass,
        select_with(picker, pass, &recorded->region, recorded->op, recorded->selection), elements,
        element_count);
}
