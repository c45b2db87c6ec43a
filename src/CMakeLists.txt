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
  geometry/camera.c geometry/morton.c geometry/draw_modes.c geometry/traversal.c geometry/ray_tests.c
  geometry/clip.c geometry/oriented_nodes.c geometry/sort.c geometry/bvh_build.c
  geometry/bvh_refit.c geometry/bvh_visit.c
  geometry/triangulate.c base/vector.c geometry/view.c
  scene/assemble.c scene/top_level.c scene/material.c scene/mesh.c scene/mesh_move.c
  scene/mesh_build.c scene/object_edit.c scene/object_read.c scene/scene.c scene/query_context.c
  id_pass/batch_order.c id_pass/cull.c id_pass/encode.c gl/context.c id_pass/coverage.c
  gl/draw_buffers.c gl/guard.c id_pass/draw.c gl/load.c id_pass/pages.c
  pick/crease.c pick/edge_visibility.c pick/element.c pick/hit.c pick/hit_list.c pick/id_cache.c
  pick/maps.c pick/picker.c pick/ray_cast.c pick/request.c pick/search_best.c pick/search_face.c
  pick/search_nearest.c pick/search_owner.c pick/visibility.c
  region/shape.c selection/key_set.c region/tile_decide.c region/overlap.c
  region/tiling.c region/tile_depth.c region/tile_samples.c region/groups.c
  selection/selection.c selection/topology.c
  select_mode/draw.c select_mode/names.c select_mode/selector.c select_mode/volume.c
  host/draws.c host/glsl.c host/host.c host/issue.c host/parts_hit.c host/parts_visibility.c
  host/picture.c host/picture_capture.c host/picture_draw.c host/program.c host/region.c
  host/search.c host/solids.c host/stages.c host/uniforms.c host/varyings.c
)
if(EMSCRIPTEN)
  target_link_options(glpick_static INTERFACE -sMAX_WEBGL_VERSION=2)
endif()
