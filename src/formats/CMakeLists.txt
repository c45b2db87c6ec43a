glpick_require(jansson HEADER jansson.h LIBRARY jansson PACKAGE libjansson-dev)
glpick_require(stb HEADER stb/stb_image.h PACKAGE libstb-dev)

set(jansson LINK glpick_dep::jansson)
if(TARGET glpick_jansson)
  set(jansson OBJECTS glpick_jansson)
endif()
glpick_add_library(glpick_formats formats USES glpick
  LINK ${codec_targets} ${cxx_runtime} ${math_library} ${jansson}
  NEEDS glpick_dep::jansson glpick_dep::stb ${codec_targets} DEFINE ${codec_definitions}
  SOURCES
  ../base/atomic_file.c ../base/number.c ../base/pool.c ../base/text.c ../base/utf8.c ../base/vector.c
  ../base/flat_matrix.c
  ../base/platform/c_locale.c ../base/platform/files_${system_kind}.c ../base/platform/paths.c
  job.c number.c lexer.c precision.c keys.c files.c output.c
  model.c builder.c image.c image_check.c stb.c load.c add.c
  obj.c mtl.c ply.c ply_header.c stl.c weld.c off.c triangles.c
  xyz.c xyz_cells.c xyz_layout.c xyz_survey.c xyz_write.c missing.c foreign.c
  gltf/json_text.c gltf/document.c gltf/uri.c gltf/accessor.c
  gltf/draco.c gltf/meshopt.c webp.c $<${GLPICK_HAS_DRACO}:gltf/draco_stream.cpp>
  gltf/lineage.c gltf/material.c gltf/primitive.c gltf/pose.c gltf/transform.c gltf/nodes.c
  save.c save_source.c save_patched.c patch.c convert.c flatten.c
  export.c export_sets.c details.c flatten_attributes.c ply_columns.c ply_write.c
  gltf/save_positions.c gltf/save_files.c)
# Programs link as C, which leaves out the part of the sanitizer's runtime that checks classes.
if(GLPICK_SANITIZE MATCHES undefined)
  set_source_files_properties(gltf/draco_stream.cpp PROPERTIES COMPILE_OPTIONS
                              -fno-sanitize=vptr$<$<CXX_COMPILER_ID:Clang>:$<COMMA>function>)
endif()
# A corrupt JPEG makes stb_image overflow and over-shift, which garbles texels and no more. As static
# functions, its code also draws warnings that a system header would be spared.
if(NOT MSVC)
  set_source_files_properties(stb.c PROPERTIES COMPILE_OPTIONS "-fwrapv;-fno-sanitize=shift;-w")
endif()

if(GLPICK_BENCH)
  find_path(GLPICK_assimp_INCLUDE_DIR assimp/cimport.h)
  find_library(GLPICK_assimp_LIBRARY assimp)
  if(GLPICK_assimp_INCLUDE_DIR AND GLPICK_assimp_LIBRARY)
    add_executable(bench_load ${PROJECT_SOURCE_DIR}/tools/benchmark/load.c)
    target_compile_definitions(bench_load PRIVATE _XOPEN_SOURCE=700)
    target_include_directories(bench_load SYSTEM PRIVATE ${GLPICK_assimp_INCLUDE_DIR})
    target_link_libraries(bench_load PRIVATE glpick::formats ${GLPICK_assimp_LIBRARY} m)
    glpick_warnings(bench_load)
  else()
    message(STATUS "The load benchmark is left out: it needs Assimp (libassimp-dev)")
  endif()
endif()
