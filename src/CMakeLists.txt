set(thread_library "")
if(UNIX AND NOT EMSCRIPTEN AND NOT GLPICK_PLAIN_C)
  find_package(Threads REQUIRED)
  set(thread_library ${CMAKE_THREAD_LIBS_INIT})
endif()

set(shaders id_pass.vert id_pass.frag host_copy.vert host_emit.geom host_mask.frag
  host_pass.geom host_pass.frag host_relay.glsl)
list(TRANSFORM shaders PREPEND ${PROJECT_SOURCE_DIR}/shaders/)

glpick_add_library(glpick glpick EMBED ${shaders} LINK ${math_library} ${thread_library}
  DEFINE GP_PLAIN_C=$<BOOL:${GLPICK_PLAIN_C}> SOURCES
  version.c base/platform/system_gl.c base/platform/threads.c base/text.c base/vector.c
  base/flat_matrix.c base/pool.c base/workers.c
  geometry/bvh_build.c geometry/bvh_edit.c geometry/bvh_refit.c geometry/bvh_visit.c
  geometry/camera.c geometry/clip.c geometry/draw_modes.c geometry/intersect.c geometry/morton.c
  geometry/oriented_nodes.c geometry/ray_walk.c geometry/screen_bounds.c geometry/sort.c
  geometry/traversal.c geometry/triangulate.c geometry/view.c
  scene/adjacency.c scene/assemble.c scene/facing.c scene/large_faces.c scene/material.c
  scene/hidden_faces.c scene/mesh_append.c scene/nearest_points.c scene/surfels.c
  scene/mesh.c scene/mesh_build.c scene/mesh_move.c scene/object_edit.c scene/object_read.c
  scene/query_context.c scene/reshape.c scene/rounding.c scene/scene.c scene/summary.c
  scene/placement.c scene/top_level.c scene/traverse.c scene/triangle_filter.c
  gl/binding.c gl/context.c gl/draw_buffers.c gl/guard.c gl/load.c
  id_pass/batch_order.c id_pass/cache.c id_pass/contest.c id_pass/copies.c id_pass/coverage.c
  id_pass/cull.c id_pass/decode.c id_pass/draw.c id_pass/encode.c id_pass/id_buffer.c
  id_pass/pages.c id_pass/readback.c
  host/calls.c host/capture.c host/decode.c host/glsl.c host/host.c host/list.c host/pass.c host/program.c
  host/records.c host/replay.c host/route.c host/shield.c host/sources.c host/stages.c
  host/targets.c host/uniforms.c
  record/follow.c record/loader.c record/recorder.c record/stand_ins.c
  pick/bundles.c pick/crease.c pick/edge_visibility.c pick/element.c pick/hit.c pick/hit_arrays.c
  pick/hit_list.c pick/many.c pick/maps.c pick/occluder_grid.c pick/pick.c pick/picker.c
  pick/pixel_visibility.c pick/point_visibility.c pick/projection.c pick/query.c pick/ray_batch.c
  pick/ray_cast.c pick/recording.c pick/request.c
  pick/search.c pick/search_best.c pick/search_face.c pick/search_nearest.c
  pick/search_crossing.c pick/solid_points.c pick/visible_points.c
  pick/search_owner.c pick/shadow.c pick/shadow_ray.c pick/source.c pick/tile_order.c
  pick/visibility.c pick/window_scan.c
  selection/element_check.c selection/key_set.c selection/key_tree.c selection/selection.c
  selection/extend_find.c selection/hit_element.c selection/inspect_mesh.c
  selection/loops_measures.c selection/store.c selection/topology.c
  topology/chains.c topology/creases.c topology/edge_loops.c topology/edges.c topology/marks.c
  topology/measure.c topology/neighbours.c topology/surfaces.c topology/traits.c
  region/groups.c region/overlap.c region/select.c region/shape.c region/tile_decide.c
  region/tile_depth.c region/tiling.c region/visible_part.c
  select_mode/draw.c select_mode/immediate.c select_mode/names.c select_mode/selector.c
  select_mode/volume.c
  drag/drag.c
  scene/bend.c scene/coincidence.c scene/edge_faces.c scene/joins.c scene/twins.c
)
if(EMSCRIPTEN)
  target_link_options(glpick_static INTERFACE -sMAX_WEBGL_VERSION=2)
endif()
