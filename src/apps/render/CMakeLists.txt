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

add_library(glpick_render STATIC canvas.c draw.c gpu.c highlight.c image.c mesh_buffers.c
                                 primitive.c programs.c renderer.c textures.c)
target_link_libraries(glpick_render PUBLIC glpick_app_common
                      PRIVATE glpick_render_glad glpick_dep::cglm glpick_stb)
glpick_warnings(glpick_render STRICT)
set(shaders render_face.vert render_face.frag render_stroke.vert render_stroke.geom render_stroke.frag)
list(TRANSFORM shaders PREPEND ${PROJECT_SOURCE_DIR}/shaders/)
glpick_embed(glpick_render ${shaders} ${PROJECT_SOURCE_DIR}/assets/selected.png)
