/* The public calls that go inside a recording, and what its ends share. */
#include "pick/picker.h"

static gp_recorder *recorder_of(glpick_picker *picker) {
    return picker && picker->recorder.active ? &picker->recorder : NULL;
}

void glpick_record_name(glpick_picker *picker, uint64_t value) {
    if (recorder_of(picker))
        picker->recorder.name = value;
}

uint64_t glpick_record_get_name(const glpick_picker *picker, uint32_t draw) {
    return picker && draw < picker->recorder.names.count ? picker->recorder.names.items[draw] : 0;
}

void glpick_record_set(glpick_picker *picker, glpick_record_option option, bool on) {
    gp_recorder *recorder = recorder_of(picker);
    if (!recorder)
        return;
    const uint32_t bits = (uint32_t)option;
    gp_recorder_note(recorder, gp_check_flags(bits,
                                              GLPICK_RECORD_SKIP | GLPICK_RECORD_OFF_SCREEN |
                                                  GLPICK_RECORD_UNPICKABLE | GLPICK_RECORD_BLENDED,
                                              "a recording", &picker->error));
    recorder->options = on ? recorder->options | bits : recorder->options & ~bits;
}

void glpick_record_bounds(glpick_picker *picker, const float least[3], const float greatest[3]) {
    gp_recorder *recorder = recorder_of(picker);
    if (!recorder)
        return;
    double bounds[6];
    bool valid = least && greatest;
    for (int i = 0; valid && i < 3; i++) {
        bounds[i] = (double)least[i];
        bounds[3 + i] = (double)greatest[i];
        valid = least[i] <= greatest[i] && isfinite(bounds[3 + i] - bounds[i]);
    }
    recorder->has_bounds = valid;
    if (valid)
        recorder->bounds = (gp_aabb){gp_vec3_load(bounds), gp_vec3_load(bounds + 3)};
    else
        gp_recorder_note(recorder,
                         GP_FAIL_ARGUMENT(&picker->error,
                                          "host draw %zu: the bounds are NULL, NaN, infinite or "
                                          "out of order",
                                          recorder->names.count));
}

void glpick_record_draw(glpick_picker *picker, const glpick_draw_call *call) {
    gp_recorder *recorder = recorder_of(picker);
    glpick_draw_call read;
    if (!recorder)
        return;
    const glpick_status status = GP_STRUCT_READ(glpick_draw_call, &read, call, &picker->error);
    gp_recorder_note(recorder, status);
    gp_recorder_draw(recorder, status < 0 ? NULL : &read);
}

void glpick_record_arrays(glpick_picker *picker, uint32_t mode, int32_t first, int32_t count,
                          int32_t instance_count) {
    glpick_record_draw(picker,
                       &(glpick_draw_call){GLPICK_SIZED(glpick_draw_call), .mode = mode,
                                           .first = first, .count = instance_count ? count : 0,
                                           .instance_count = instance_count});
}

void glpick_record_elements(glpick_picker *picker, uint32_t mode, int32_t count,
                            uint32_t index_type, const void *indices, int32_t instance_count) {
    glpick_record_draw(picker, &(glpick_draw_call){GLPICK_SIZED(glpick_draw_call), .mode = mode,
                                                   .index_type = index_type, .offset = indices,
                                                   .count = instance_count ? count : 0,
                                                   .instance_count = instance_count});
}

glpick_status gp_end_recording(glpick_picker *picker, bool is_region, glpick_status checked,
                               gp_host_pass **pass) {
    gp_recorder *recorder = recorder_of(picker);
    if (!recorder)
        return GP_FAIL(picker ? &picker->error : NULL,
                       picker ? GLPICK_ERROR_STATE : GLPICK_ERROR_ARGUMENT,
                       "no recording has begun");
    gp_recorder_note(recorder, checked);
    if (is_region != picker->recorded.is_region)
        gp_recorder_note(recorder, GP_FAIL(&picker->error, GLPICK_ERROR_STATE,
                                           "glpick_record_begin_select and "
                                           "glpick_record_end_select only go together"));
    return gp_recorder_end(recorder, pass);
}
