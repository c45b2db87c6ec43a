# The brute-force reference, which is the oracle of the core and host tests.
add_library(test_reference STATIC
  reference/assembly.c reference/hits.c reference/matrices.c reference/model.c reference/picks.c
  reference/polygons.c reference/regions.c reference/surfaces.c reference/visibility.c)
target_link_libraries(test_reference PUBLIC test_support)
glpick_warnings(test_reference)

# The fixture and the seeded scenes that the core tests share.
add_library(test_core_fixture STATIC
  awkward_shapes.c edit_runs.c fixture.c mesh_scenes.c random_scenes.c scene_data.c)
target_link_libraries(test_core_fixture PUBLIC test_reference)
target_compile_definitions(test_core_fixture PRIVATE TEST_MESHES="${GLPICK_TEST_MESHES}")
glpick_warnings(test_core_fixture)

# These need no GL.
foreach(name bad_input index_types many object_edits random_regions random_topology rays select_mode
        selection_edits selections tickets topology triangulation vertex_moves)
  glpick_add_test(${name} SOURCES test_${name}.c LINK test_core_fixture)
endforeach()

# These run on each driver, and once more on the ray engine with no GL.
foreach(name alignments coincident history invariance matrices memory mesh_edits overlays picks
        random_picks scenes snaps solid_points visibility)
  glpick_add_test(${name} GL SOURCES test_${name}.c LINK test_core_fixture)
  add_test(NAME ${name}.ray COMMAND test_${name} ray)
endforeach()

glpick_add_test(drivers GL SOURCES test_drivers.c mesa_leak.c LINK test_core_fixture)
glpick_add_test(gl_state GL SOURCES test_gl_state.c hostile_state.c state_snapshot.c spy.c LINK test_core_fixture)
glpick_test_on_newest_es(gl_state)
glpick_add_test(id_pass GL SOURCES test_id_pass.c spy.c LINK test_core_fixture)
glpick_add_test(pixels_only GL SOURCES test_pixels_only.c spy.c LINK test_core_fixture)
glpick_add_test(random_pixels_only GL SOURCES test_random_pixels_only.c LINK test_core_fixture)
glpick_add_test(maps GL SOURCES test_maps.c LINK test_core_fixture)
glpick_add_test(large DRIVERS egl wgl webgl SOURCES test_large.c LINK test_core_fixture)
foreach(name coincident gl_state id_pass memory pixels_only random_pixels_only)
  target_link_libraries(test_${name} PRIVATE test_waits)
endforeach()
if(GLPICK_CLI AND NOT CMAKE_CROSSCOMPILING)
  glpick_add_python_test(gl_tables ${CMAKE_CURRENT_SOURCE_DIR}/test_gl_tables.py)
endif()

# The web has neither threads nor a compatibility profile.
if(EMSCRIPTEN)
  add_test(NAME picks.webgl_without_extensions COMMAND test_picks)
  set_tests_properties(picks.webgl_without_extensions PROPERTIES
                       ENVIRONMENT "GLPICK_TEST_CONTEXT=webgl;GLPICK_TEST_NO_EXTENSIONS=1")
  return()
endif()
glpick_add_test(against_driver DRIVERS egl wgl SOURCES test_against_driver.c mesa_leak.c LINK test_core_fixture)
find_package(Threads REQUIRED)
glpick_add_test(threads GL SOURCES test_threads.c LINK test_core_fixture Threads::Threads)
glpick_add_test(workers DRIVERS egl wgl SOURCES test_workers.c LINK test_core_fixture Threads::Threads)
add_test(NAME workers.ray COMMAND test_workers ray)
target_compile_definitions(test_workers PRIVATE _GNU_SOURCE STARTS_THREADS=$<NOT:$<BOOL:${GLPICK_PLAIN_C}>>)

# A sanitizer's shared runtime must see the options that these give it.
set_target_properties(test_threads test_workers test_against_driver test_drivers PROPERTIES ENABLE_EXPORTS ON)
