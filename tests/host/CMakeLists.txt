add_library(test_host_fixture STATIC host_fixture.c)
target_link_libraries(test_host_fixture PUBLIC test_reference test_waits)
glpick_warnings(test_host_fixture)

foreach(name deformed degenerate draws occlusion shaders)
  glpick_add_test(host_${name} GL SOURCES test_${name}.c LINK test_host_fixture)
endforeach()
add_library(test_record_fixture STATIC record_fixture.c)
target_link_libraries(test_record_fixture PUBLIC test_host_fixture)
glpick_warnings(test_record_fixture)
foreach(name calls matrix passes programs snaps)
  glpick_add_test(record_${name} GL SOURCES test_record_${name}.c LINK test_record_fixture)
endforeach()
glpick_add_test(record_frames GL SOURCES test_record_frames.c ../core/state_snapshot.c
                LINK test_record_fixture)
glpick_add_test(host_state_and_errors GL SOURCES test_state_and_errors.c ../core/hostile_state.c ../core/state_snapshot.c
                LINK test_host_fixture)
glpick_test_on_newest_es(host_state_and_errors)
