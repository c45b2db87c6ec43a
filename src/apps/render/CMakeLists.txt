# The renderer, which draws a lit document for the command line and the viewer.
glpick_require(cglm HEADER cglm/cglm.h PACKAGE libcglm-dev)
glpick_require_stb_library()
glpick_generate_glad(glpick_render_glad MX API gl:core=3.3)
# For code that includes gpu.h. It is apart from glpick_render so that a program with a glad of its
# own can link that.
add_library(glpick_render_gl_headers INTERFACE)
target_include_directories(glpick_render_gl_headers SYSTEM INTERFACE
                           $<TARGET_PROPERTY:glpick_render_glad,INTERFACE_INCLUDE_DIRECTORIES>)
add_dependencies(glpick_render_gl_headers glpick_render_glad)

add_library(glpick_render STATIC canvas.c draw.c draw_faces.c draw_pass.c draw_strokes.c font.c gpu.c
                                 highlight.c image.c label_list.c mesh_buffers.c mesh_corners.c
                                 mesh_strokes.c painter.c programs.c renderer.c smoothing.c textures.c)
target_link_libraries(glpick_render PUBLIC glpick_app_common
                      PRIVATE glpick_render_glad glpick_dep::cglm glpick_stb)
glpick_warnings(glpick_render STRICT)
set(shaders render_cloud.vert render_cloud.frag render_eye_dome.vert render_eye_dome.frag
            render_face.vert render_face.frag render_overlay.vert render_overlay.frag
            render_stroke.vert render_stroke.geom render_stroke.frag)
list(TRANSFORM shaders PREPEND ${PROJECT_SOURCE_DIR}/shaders/)
glpick_find_font()
glpick_embed(glpick_render ${shaders} ${font} ${PROJECT_SOURCE_DIR}/assets/selected.png)
target_compile_definitions(glpick_render PRIVATE GLPICK_WITH_FONT=$<BOOL:${font}>)
