# The Python package's extension module. The build tree's folder `python` gets the whole package.
set(package ${PROJECT_BINARY_DIR}/python/glpick)
set(suffix .abi3.so)
if(WIN32)
  set(suffix .pyd)
endif()

add_library(glpick_python MODULE call.c contexts.c edits.c module.c queries.c reads.c selections.c)
set(plumbing c_locale.c library.c threads.c)
list(TRANSFORM plumbing PREPEND ${PROJECT_SOURCE_DIR}/src/base/platform/)
target_sources(glpick_python PRIVATE ${plumbing})
# The stable ABI has had the buffer protocol since Python 3.11.
target_compile_definitions(glpick_python PRIVATE Py_LIMITED_API=0x030B0000 GP_PLAIN_C=0)
target_link_libraries(glpick_python PRIVATE glpick_render glpick::headless_static
                      $<IF:$<TARGET_EXISTS:Python::SABIModule>,Python::SABIModule,Python::Module>)
set_target_properties(glpick_python PROPERTIES PREFIX "" OUTPUT_NAME _native C_VISIBILITY_PRESET hidden
                      SUFFIX ${suffix} LIBRARY_OUTPUT_DIRECTORY ${package})
set_target_properties(glpick_app_common glpick_render glpick_stb PROPERTIES POSITION_INDEPENDENT_CODE ON)
if(CMAKE_SYSTEM_NAME STREQUAL Linux)
  # Another module may have its own glpick, stb or glad.
  target_link_options(glpick_python PRIVATE LINKER:--exclude-libs,ALL)
endif()
glpick_warnings(glpick_python STRICT)

file(GLOB sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/python/glpick/*.*)
# glpick.view starts the package's own copy of the program, so it needs no search for one.
add_custom_target(glpick_python_package ALL
                  COMMAND ${CMAKE_COMMAND} -E make_directory ${package}/bin
                  COMMAND ${CMAKE_COMMAND} -E copy_if_different ${sources} ${package}
                  COMMAND ${CMAKE_COMMAND} -E copy_if_different $<TARGET_FILE:glpick_cli> ${package}/bin
                  VERBATIM)

if(SKBUILD)
  install(TARGETS glpick_python LIBRARY DESTINATION glpick)
  install(TARGETS glpick_cli RUNTIME DESTINATION glpick/bin)
  install(TARGETS glpick_cli RUNTIME DESTINATION ${SKBUILD_SCRIPTS_DIR})
endif()
