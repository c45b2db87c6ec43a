# Each library gets its own private copy of these.
glpick_add_objects(glpick_base base/error.c base/memory.c)

glpick_generate_glad(glpick_glad MX MERGE API gl:core=3.3,gles2=3.0
                     EXTENSIONS GL_ARB_clip_control GL_ARB_viewport_array GL_ARB_base_instance
                                GL_ARB_gpu_shader_fp64 GL_ARB_program_interface_query
                                GL_ARB_shader_storage_buffer_object GL_ARB_tessellation_shader
                                GL_ARB_transform_feedback2)

glpick_add_objects(glpick_core
  version.c base/workers.c drag/drag.c
  geometry/camera.c geometry/curve.c geometry/draw_modes.c geometry/probe.c geometry/shapes.c
  geometry/sighting.c geometry/slivers.c geometry/sort.c geometry/tree_build.c
  geometry/tree_refit.c geometry/tree_visit.c
  geometry/triangulate.c geometry/vector.c geometry/view.c
  scene/assemble.c scene/layout.c scene/material.c scene/mesh.c scene/mesh_move.c
  scene/mesh_shape.c scene/object_edit.c scene/object_read.c scene/scene.c scene/sight.c
  gl/batch_build.c gl/batch_gather.c gl/batch_shapes.c gl/context.c gl/coverage.c gl/guard.c
  gl/id_pass.c gl/pages.c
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
target_link_libraries(glpick_core PRIVATE glpick_glad)
set_source_files_properties(base/memory.c base/workers.c PROPERTIES COMPILE_DEFINITIONS _GNU_SOURCE)
glpick_embed(glpick_core ${PROJECT_SOURCE_DIR}/shaders/id_pass.vert
                         ${PROJECT_SOURCE_DIR}/shaders/id_pass.frag
                         ${PROJECT_SOURCE_DIR}/shaders/host_pass.geom
                         ${PROJECT_SOURCE_DIR}/shaders/host_pass.frag)
# Fused multiply-adds would round an edge's two sides apart, and let rays through.
target_compile_options(glpick_core PRIVATE -ffp-contract=off -fno-math-errno)

glpick_add_library(glpick glpick OBJECTS glpick_core glpick_glad glpick_base LINK m)
