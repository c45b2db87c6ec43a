glpick_require_stb_library()

add_library(test_samples STATIC bytes.c samples.c scratch_${system_kind}.c)
target_compile_definitions(test_samples PUBLIC _XOPEN_SOURCE=700 _FILE_OFFSET_BITS=64)
target_link_libraries(test_samples PUBLIC glpick_stb)
add_library(test_fixture STATIC fixture.c)
target_link_libraries(test_fixture PUBLIC test_samples test_support glpick::formats)
glpick_warnings(test_samples)
glpick_warnings(test_fixture)

foreach(name obj ply stl_off gltf save save_gltf export paths precision bad_files public_meshes
    xyz sloppy_files)
  glpick_add_test(formats_${name} SOURCES ${name}.c LINK test_fixture)
endforeach()
glpick_add_test(formats_picking GL SOURCES picking.c LINK test_fixture)

# A locale with a decimal comma, which few machines have installed. Without it, that test skips.
set(locales ${CMAKE_CURRENT_BINARY_DIR}/locales)
if(NOT EXISTS ${locales}/de_DE/LC_NUMERIC)
  file(MAKE_DIRECTORY ${locales})
  execute_process(COMMAND localedef -i de_DE -f ISO-8859-1 ${locales}/de_DE OUTPUT_QUIET ERROR_QUIET)
endif()
set_property(TEST formats_save APPEND PROPERTY ENVIRONMENT LOCPATH=${locales})

if(UNIX)
  add_subdirectory(../fuzz ../fuzz)
endif()
