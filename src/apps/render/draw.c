/* The order in which a picture is drawn. */
#include "render/draw_pass.h"

static bool is_its_turn(const pass *drawing, const instance_draw *item) {
    return ((item->style.flags & GLPICK_OVERLAY) != 0) == drawing->overlays;
}

static void draw_each_instance(pass *drawing, void (*draw)(pass *, const instance_draw *)) {
    const document *doc = drawing->drawer->doc;
    for (uint32_t object = 0; object < doc->object_count; object++) {
        glpick_object_info info = {GLPICK_SIZED(glpick_object_info)};
        glpick_object_get_info(doc->scene, doc->objects[object].handle, &info);
        instance_draw item;
        for (uint32_t instance = 0; instance < info.instance_count; instance++)
            if (pass_prepare(drawing, object, instance, &item) && is_its_turn(drawing, &item))
                draw(drawing, &item);
    }
}

/* The sets come in their order, and then the selection. A selected object is left out, since it has
 * been drawn with the selection's pattern. */
static void draw_highlights(pass *drawing,
                            void (*draw)(pass *, const instance_draw *, const highlight_draw *)) {
    const renderer *drawer = drawing->drawer;
    for (size_t set = 0; set <= drawer->sets.count; set++) {
        const bool is_selection = set == drawer->sets.count;
        highlight_draw mark = {is_selection ? &drawer->selected : &drawer->sets.items[set], NULL,
                               is_selection ? (ink){SELECTED_RGB, 1} : set_ink(set), is_selection};
        for (size_t i = 0; i < mark.marked->instances.count; i++) {
            mark.ranges = &mark.marked->instances.items[i];
            instance_draw item;
            if (pass_prepare(drawing, mark.ranges->object, mark.ranges->instance, &item) &&
                is_its_turn(drawing, &item) && !item.selected)
                draw(drawing, &item, &mark);
        }
    }
}

static void draw_objects(pass *drawing) {
    const GladGLContext *gl = drawing->gl;
    gl->DepthMask(GL_TRUE);
    gl->DepthFunc(GL_LESS);
    gpu_blend(gl, false);
    drawing->blended = false;
    draw_each_instance(drawing, draw_faces);
    gpu_blend(gl, true);
    draw_each_instance(drawing, draw_lines_and_points);

    gl->DepthMask(GL_FALSE);
    gl->DepthFunc(drawing->settings->xray ? GL_ALWAYS : GL_LEQUAL);
    drawing->blended = true;
    draw_each_instance(drawing, draw_faces);
    draw_highlights(drawing, draw_highlighted_faces);
    draw_each_instance(drawing, draw_outline);
    if (drawing->settings->vertex_dots)
        draw_each_instance(drawing, draw_vertex_dots);
    draw_highlights(drawing, draw_highlighted_strokes);
}

static bool has_overlays(const document *doc) {
    glpick_style style = {GLPICK_SIZED(glpick_style)};
    for (size_t i = 0; i < doc->object_count && !(style.flags & GLPICK_OVERLAY); i++)
        glpick_object_get_style(doc->scene, doc->objects[i].handle, &style);
    return style.flags & GLPICK_OVERLAY;
}

/* Darkens the resolved picture by its own depths. */
static void draw_eye_dome(pass *drawing, const canvas *target) {
    const GladGLContext *gl = drawing->gl;
    const program *shader = pass_use_program(drawing, NULL, FEATURE_EYE_DOME);
    if (!shader)
        return;
    gl->BindFramebuffer(GL_FRAMEBUFFER, target->color_only);
    gl->Viewport(0, 0, target->width, target->height);
    gl->BindTexture(GL_TEXTURE_2D, target->resolved_depth);
    gl->Uniform1f(shader->width_px, (float)drawing->unlit_point_px);
    gl->Disable(GL_CULL_FACE);
    gl->DrawArrays(GL_TRIANGLES, 0, 3);
}

bool renderer_draw(renderer *drawer, const render_settings *settings, const canvas *target,
                   glpick_error *error) {
    const GladGLContext *gl = drawer->gl;
    for (size_t i = 0; i < drawer->mesh_count; i++)
        if (!mesh_buffers_catch_up(&drawer->meshes[i], gl, error))
            return false;
    /* A large cloud gains little from antialiasing, and a software rasteriser pays dearly for it.
     */
    const bool antialiased = !settings->draft && !renderer_has_large_cloud(drawer);
    pass drawing;
    canvas_begin(target, gl, antialiased);
    pass_begin(&drawing, drawer, settings, antialiased ? target->pixel_scale : 1, error);
    gl->DepthMask(GL_TRUE);
    gl->ClearColor(BACKGROUND_RGB, 1);
    gl->Clear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    gl->Enable(GL_DEPTH_TEST);
    draw_objects(&drawing);
    if (has_overlays(drawer->doc)) {
        gl->DepthMask(GL_TRUE);
        gl->Clear(GL_DEPTH_BUFFER_BIT);
        drawing.overlays = true;
        draw_objects(&drawing);
    }
    if (antialiased)
        canvas_finish(target, gl);
    if (drawing.unlit_point_px > 0)
        draw_eye_dome(&drawing, target);
    return pass_end(&drawing);
}
