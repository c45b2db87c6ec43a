# The viewer. glpick_editor is all of it but the window, so tests and benchmarks need no display.
# Each folder uses only those that are listed before it.
glpick_require(glfw HEADER GLFW/glfw3.h LIBRARY glfw glfw3 PACKAGE libglfw3-dev)
glpick_require_font()

add_library(glpick_editor STATIC
  # What is open, and undo
  model/edit_state.c model/edits.c model/elements.c model/history.c model/landmark.c model/navigation.c
  model/notice.c model/workspace.c
  # What is read and written
  files/clipboard.c files/outputs.c files/selection_file.c
  # What the user does to the model; a tool that lasts for a gesture has a state of its own
  tools/dragging.c tools/find.c tools/hover.c tools/landmarking.c tools/picking.c tools/regions.c
  tools/selecting.c
  # The editor, which owns all of the above, and what each key and button does to it
  input/commands.c input/dialogs.c input/editor.c input/pointer.c input/toolbar.c
  # What is drawn
  display/display.c display/font.c display/id_map.c display/labels.c display/overlay_help.c
  display/overlay_panels.c display/overlay_scene.c display/painter.c display/readout.c)
target_link_libraries(glpick_editor PUBLIC glpick_render PRIVATE glpick_render_gl_headers glpick_stb)
glpick_warnings(glpick_editor STRICT)
glpick_embed(glpick_editor ${font} ${PROJECT_SOURCE_DIR}/assets/demo.json
             ${PROJECT_SOURCE_DIR}/shaders/viewer_overlay.vert
             ${PROJECT_SOURCE_DIR}/shaders/viewer_overlay.frag)

add_library(glpick_viewer STATIC glfw_context.c window.c)
target_link_libraries(glpick_viewer PUBLIC glpick_editor PRIVATE glpick_dep::glfw)
glpick_warnings(glpick_viewer STRICT)

if(GLPICK_BENCH)
  add_executable(glpick-frames ${PROJECT_SOURCE_DIR}/tools/benchmark/frames.c)
  target_link_libraries(glpick-frames PRIVATE glpick_editor glpick_render_gl_headers glpick::headless_static)
  target_compile_definitions(glpick-frames PRIVATE _XOPEN_SOURCE=700)
  glpick_warnings(glpick-frames STRICT)
endif()
