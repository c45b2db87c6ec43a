set(thread_library "")
if(UNIX AND NOT EMSCRIPTEN AND NOT GLPICK_PLAIN_C)
  find_package(Threads REQUIRED)
  set(thread_library ${CMAKE_THREAD_LIBS_INIT})
endif()

set(shaders id_pass.vert id_pass.frag host_pass.geom host_pass.frag)
list(TRANSFORM shaders PREPEND ${PROJECT_SOURCE_DIR}/shaders/)

glpick_add_library(glpick glpick EMBED ${shaders} LINK ${math_library} ${thread_library}
  DEFINE GP_PLAIN_C=$<BOOL:${GLPICK_PLAIN_C}> SOURCES
  version.c base/text.c base/workers.c base/platform/system_gl.c base/platform/threads.c drag/drag.c
  geometry/camera.c geometry/curve.c geometry/draw_modes.c geometry/probe.c geometry/shapes.c
  geometry/sighting.c geometry/slivers.c geometry/sort.c geometry/tree_build.c
  geometry/tree_refit.c geometry/tree_visit.c
  geometry/triangulate.c base/vector.c geometry/view.c
  scene/assemble.c scene/layout.c scene/material.c scene/mesh.c scene/mesh_move.c
  scene/mesh_shape.c scene/object_edit.c scene/object_read.c scene/scene.c scene/sight.c
  gl/batch_build.c gl/batch_gather.c gl/batch_shapes.c gl/context.c gl/coverage.c
  gl/draw_buffers.c gl/guard.c gl/id_pass.c gl/load.c gl/pages.c
  pick/crease.c pick/edge_visibility.c pick/element.c pick/hit.c pick/hit_list.c pick/id_cache.c
  pick/maps.c pick/picker.c pick/ray_cast.c pick/request.c pick/search_best.c pick/search_face.c
  pick/search_nearest.c pick/search_owner.c pick/visibility.c
  geometry/area_shape.c pick/key_set.c pick/region_decide.c pick/region_overlap.c
  pick/region_parts.c pick/region_pixels.c pick/region_samples.c pick/region_wholes.c
  pick/selection.c pick/topology.c
  select_mode/draw.c select_mode/names.c select_mode/selector.c select_mode/volume.c
  host/draws.c host/glsl.c host/host.c host/issue.c host/parts_hit.c host/parts_visibility.c
  host/picture.c host/picture_capture.c host/picture_draw.c host/program.c host/region.c
  host/search.c host/solids.c host/stages.c host/uniforms.c host/varyings.c
)
if(EMSCRIPTEN)
  target_link_options(glpick_static INTERFACE -sMAX_WEBGL_VERSION=2)
endif()
