add_executable(fuzz_seeds seeds.c)
target_link_libraries(fuzz_seeds PRIVATE test_samples)
target_include_directories(fuzz_seeds PRIVATE ${PROJECT_SOURCE_DIR}/tests)
glpick_warnings(fuzz_seeds)

# The targets need clang. Without it their source is only compiled, so that it stays in working order.
if(NOT GLPICK_SANITIZE MATCHES fuzzer-no-link)
  add_library(fuzz_target OBJECT target.c)
  target_compile_definitions(fuzz_target PRIVATE FUZZ_WRITES="input.obj" FUZZ_LOADS="input.obj")
  target_include_directories(fuzz_target PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_link_libraries(fuzz_target PRIVATE test_samples glpick::formats)
  glpick_warnings(fuzz_target)
  return()
endif()

set(corpus ${PROJECT_BINARY_DIR}/corpus)
file(MAKE_DIRECTORY ${corpus})
add_custom_target(fuzzers COMMAND fuzz_seeds WORKING_DIRECTORY ${corpus})

function(glpick_add_fuzzer name writes loads)
  add_executable(fuzz_${name} target.c)
  target_compile_definitions(fuzz_${name} PRIVATE FUZZ_WRITES="${writes}" FUZZ_LOADS="${loads}")
  target_include_directories(fuzz_${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_link_libraries(fuzz_${name} PRIVATE test_samples glpick::formats)
  target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
  glpick_warnings(fuzz_${name})
  add_dependencies(fuzzers fuzz_${name})
endfunction()

foreach(format obj ply stl off xyz gltf glb)
  glpick_add_fuzzer(${format} input.${format} input.${format})
endforeach()
glpick_add_fuzzer(mtl sample.mtl sample.obj)
glpick_add_fuzzer(image leaf.png little.ply)

# The encoders make the first inputs for compressed data.
glpick_add_fuzzer(draco draco.stream draco.gltf)
glpick_add_fuzzer(meshopt meshopt.stream meshopt.gltf)
glpick_add_fuzzer(webp leaf.png little.ply)
add_custom_command(TARGET fuzzers POST_BUILD WORKING_DIRECTORY ${corpus}
                   COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/compressed_seeds.py ${PROJECT_SOURCE_DIR}/assets)
