# cmake --install, the CMake package, pkg-config files and CPack's .deb.
include(CMakePackageConfigHelpers)

get_property(libraries GLOBAL PROPERTY GLPICK_LIBRARIES)
foreach(name IN LISTS libraries)
  install(TARGETS ${name}_shared ${name}_static EXPORT glpick)
  # A program's own run path does not reach the core that these libraries need.
  if(NOT name STREQUAL glpick)
    set_target_properties(${name}_shared PROPERTIES INSTALL_RPATH $<IF:$<PLATFORM_ID:Darwin>,@loader_path,$ORIGIN>)
  endif()
endforeach()

set(left_out "")
if(NOT GLPICK_FORMATS)
  list(APPEND left_out PATTERN formats.h EXCLUDE)
endif()
if(NOT GLPICK_HEADLESS)
  list(APPEND left_out PATTERN headless.h EXCLUDE)
endif()
install(DIRECTORY ${PROJECT_SOURCE_DIR}/src/include/glpick TYPE INCLUDE ${left_out})
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE TYPE DOC RENAME copyright)
install(FILES ${PROJECT_SOURCE_DIR}/README.md TYPE DOC)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs ${PROJECT_SOURCE_DIR}/examples TYPE DOC
        USE_SOURCE_PERMISSIONS PATTERN CMakeLists.txt EXCLUDE)

if(GLPICK_CLI)
  install(TARGETS glpick_cli)
  configure_file(glpick.1.in glpick.1 @ONLY)
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/glpick.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
  install(DIRECTORY ${PROJECT_SOURCE_DIR}/assets/ DESTINATION ${CMAKE_INSTALL_DATADIR}/glpick
          PATTERN *.png EXCLUDE)
endif()

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/glpick)
install(EXPORT glpick NAMESPACE glpick:: FILE glpick-targets.cmake DESTINATION ${package_folder})
write_basic_package_version_file(glpick-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES glpick-config.cmake ${CMAKE_CURRENT_BINARY_DIR}/glpick-config-version.cmake
        DESTINATION ${package_folder})

# The paths start from the file's own folder, so an installation can be moved.
function(glpick_install_pkg_config library)
  cmake_parse_arguments(pc "" "DESCRIPTION;REQUIRES;PRIVATE_LIBS" "" ${ARGN})
  string(REPLACE _ - pc_NAME ${library})
  file(RELATIVE_PATH pc_TO_INCLUDE ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
  configure_file(library.pc.in ${pc_NAME}.pc @ONLY)
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/${pc_NAME}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endfunction()

glpick_install_pkg_config(glpick DESCRIPTION "${PROJECT_DESCRIPTION}" PRIVATE_LIBS -lm)
if(GLPICK_FORMATS)
  set(needed ${codec_libraries} jansson m)
  if(TARGET glpick_jansson)
    list(REMOVE_ITEM needed jansson)
  endif()
  list(JOIN needed " -l" needed)
  glpick_install_pkg_config(glpick_formats DESCRIPTION "Reads and saves mesh files for glpick"
                            REQUIRES glpick PRIVATE_LIBS "-l${needed}")
endif()
if(GLPICK_HEADLESS)
  set(system_libraries -ldl)
  if(WIN32)
    set(system_libraries "-lgdi32 -luser32")
  endif()
  glpick_install_pkg_config(glpick_headless DESCRIPTION "An OpenGL context with no window"
                            REQUIRES glpick PRIVATE_LIBS ${system_libraries})
endif()

if(top_level)
  set(CPACK_GENERATOR DEB)
  set(CPACK_PACKAGE_CONTACT "The glpick authors")
  set(CPACK_PACKAGE_DESCRIPTION "The glpick program, its C libraries and their headers.")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
  set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY >=)
  # These are opened at run time, so dpkg-shlibdeps cannot see them.
  if(GLPICK_HEADLESS)
    set(CPACK_DEBIAN_PACKAGE_DEPENDS "libegl1 | libosmesa6")
    set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libegl-mesa0, libgl1-mesa-dri, libgl1")
  endif()
  include(CPack)
endif()
