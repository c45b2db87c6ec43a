# The viewer. glpick_editor is all of it but the window, so tests and benchmarks need no display.
# Each folder uses only those that are listed before it.
glpick_require(glfw HEADER GLFW/glfw3.h LIBRARY glfw glfw3 PACKAGE libglfw3-dev)

add_library(glpick_editor STATIC
  # What is open, and undo
  model/edit_state.c model/edits.c model/hiding.c model/history.c model/navigation.c model/notice.c
  model/surface_fit.c model/workspace.c ${PROJECT_SOURCE_DIR}/src/base/platform/threads.c
  # What is read and written
  files/annotation_files.c files/clipboard.c files/outputs.c files/result_file.c files/siblings.c
  # What the user does to the model; a tool that lasts for a gesture has a state of its own
  tools/checking.c tools/dragging.c tools/extending.c tools/find.c tools/hiding.c tools/hover.c
  tools/landmarking.c tools/measuring.c tools/naming.c tools/picking.c tools/regions.c
  tools/selecting.c tools/showing.c
  # The editor, which owns all of the above, and what each key and button does to it
  input/command_table.c input/dialogs.c input/editor.c input/keys.c input/opening.c input/panel.c
  input/pointer.c input/toolbar.c input/view_commands.c
  # What is drawn
  display/display.c display/id_map.c display/labels.c display/overlay_help.c
  display/overlay_panels.c display/overlay_scene.c display/overlay_widgets.c display/readout.c
  display/readout_measures.c)
target_link_libraries(glpick_editor PUBLIC glpick_render
                      PRIVATE glpick_render_gl_headers)
target_compile_definitions(glpick_editor PUBLIC GP_PLAIN_C=$<BOOL:${GLPICK_PLAIN_C}>)
glpick_warnings(glpick_editor STRICT)
glpick_embed(glpick_editor ${PROJECT_SOURCE_DIR}/assets/demo.json)

add_library(glpick_viewer STATIC glfw_context.c window.c)
target_link_libraries(glpick_viewer PUBLIC glpick_editor PRIVATE glpick_dep::glfw)
glpick_warnings(glpick_viewer STRICT)

if(GLPICK_BENCH)
  add_executable(glpick-frames ${PROJECT_SOURCE_DIR}/tools/benchmark/frames.c)
  target_link_libraries(glpick-frames PRIVATE glpick_editor glpick_render_gl_headers glpick::headless_static)
  target_compile_definitions(glpick-frames PRIVATE _XOPEN_SOURCE=700)
  glpick_warnings(glpick-frames STRICT)
endif()
