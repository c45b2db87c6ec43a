# Finding the dependencies: an installed one, or with GLPICK_FETCH_DEPENDENCIES a pinned release.

option(GLPICK_FETCH_DEPENDENCIES "Download pinned releases of the dependencies that are not installed" OFF)
if(GLPICK_FETCH_DEPENDENCIES)
  include(${CMAKE_CURRENT_LIST_DIR}/Fetch.cmake)
endif()

function(glpick_missing what package)
  message(FATAL_ERROR "glpick needs ${what}. On Debian or Ubuntu: apt install ${package}" ${ARGN})
endfunction()

# Sets `fetch` to whether the dependency NAME is to be fetched, and fails if it cannot be had.
# FOUND is what the search for an installed one gave. A folder that the user names wins over that.
function(glpick_choose_source name found what package)
  string(TOUPPER FETCHCONTENT_SOURCE_DIR_${name} named_folder)
  set(fetch OFF PARENT_SCOPE)
  if(GLPICK_FETCH_DEPENDENCIES AND (NOT found OR ${named_folder}))
    set(fetch ON PARENT_SCOPE)
  elseif(NOT found)
    glpick_missing("${what}" ${package} "\nOr let CMake download it: -DGLPICK_FETCH_DEPENDENCIES=ON")
  endif()
endfunction()

# The licence of a dependency that goes into our binaries is installed as copyright-NAME.
function(glpick_install_notice name file)
  if(GLPICK_INSTALL)
    install(FILES ${file} TYPE DOC RENAME copyright-${name})
  elseif(SKBUILD AND GLPICK_PYTHON_MODULE)
    install(FILES ${file} DESTINATION ${SKBUILD_METADATA_DIR}/licenses RENAME copyright-${name})
  endif()
endfunction()

# Makes the imported target glpick_dep::NAME from a header and, if given, a library.
function(glpick_require name)
  cmake_parse_arguments(arg "" "HEADER;PACKAGE" "LIBRARY" ${ARGN})
  if(TARGET glpick_dep::${name})
    return()
  endif()
  add_library(glpick_dep::${name} INTERFACE IMPORTED GLOBAL)
  find_path(GLPICK_${name}_INCLUDE_DIR ${arg_HEADER})
  set(found ${GLPICK_${name}_INCLUDE_DIR})
  set(what ${arg_HEADER})
  if(found AND arg_LIBRARY)
    find_library(GLPICK_${name}_LIBRARY NAMES ${arg_LIBRARY})
    set(found ${GLPICK_${name}_LIBRARY})
    set(what "the ${name} library")
  endif()
  glpick_choose_source(${name} ${found} ${what} ${arg_PACKAGE})
  if(fetch)
    glpick_download(${name})
    cmake_language(CALL glpick_fetch_${name} ${source})
  else()
    target_include_directories(glpick_dep::${name} INTERFACE ${GLPICK_${name}_INCLUDE_DIR})
    target_link_libraries(glpick_dep::${name} INTERFACE ${GLPICK_${name}_LIBRARY})
  endif()
endfunction()

# Compiles stb's headers, for the programs, into the static library glpick_stb.
function(glpick_require_stb_library)
  if(TARGET glpick_stb)
    return()
  endif()
  glpick_require(stb HEADER stb/stb_image.h PACKAGE libstb-dev)
  add_library(glpick_stb STATIC)
  foreach(part image image_write truetype)
    string(TOUPPER ${part} macro)
    set(file ${CMAKE_CURRENT_BINARY_DIR}/stb_${part}.c)
    file(CONFIGURE OUTPUT ${file} CONTENT "#define STB_${macro}_IMPLEMENTATION\n#include <stb/stb_${part}.h>\n")
    target_sources(glpick_stb PRIVATE ${file})
  endforeach()
  target_compile_definitions(glpick_stb PRIVATE STBI_ONLY_PNG)
  # Its JPEG writer shifts bits out of a signed number, on purpose.
  if(GLPICK_SANITIZE)
    target_compile_options(glpick_stb PRIVATE -fno-sanitize=undefined)
  endif()
  target_link_libraries(glpick_stb PUBLIC glpick_dep::stb $<$<BOOL:${UNIX}>:m>)
endfunction()

# Sets `font` to the file of the built-in font, whose licence asks for its notice to go along. Only the
# viewer must have it, so in a build without the viewer, `font` may be empty.
function(glpick_find_font)
  find_file(GLPICK_FONT DejaVuSans.ttf DOC "The font that is built into the program"
            PATH_SUFFIXES share/fonts/truetype/dejavu share/fonts/dejavu share/fonts/dejavu-sans-fonts
                          share/fonts/TTF share/fonts/truetype fonts)
  if(NOT GLPICK_FONT AND NOT GLPICK_VIEWER)
    set(font "" PARENT_SCOPE)
    return()
  endif()
  glpick_choose_source(dejavu ${GLPICK_FONT} "DejaVuSans.ttf (or -DGLPICK_VIEWER=OFF)" fonts-dejavu-core)
  if(fetch)
    glpick_download(dejavu)
    set(font ${source}/ttf/DejaVuSans.ttf PARENT_SCOPE)
    glpick_install_notice(dejavu ${source}/LICENSE)
    return()
  endif()
  set(font ${GLPICK_FONT} PARENT_SCOPE)
  find_file(GLPICK_FONT_NOTICE copyright PATH_SUFFIXES share/doc/fonts-dejavu-core NO_SYSTEM_ENVIRONMENT_PATH)
  if(GLPICK_FONT_NOTICE)
    glpick_install_notice(dejavu ${GLPICK_FONT_NOTICE})
  endif()
endfunction()

# Generates a glad 2 loader, <glad/gl.h>, as the object library NAME. With MX its functions are
# in a GladGLContext and not in globals. MERGE joins several APIs in that one header.
function(glpick_generate_glad name)
  cmake_parse_arguments(arg "MX;MERGE" "API" "EXTENSIONS" ${ARGN})
  find_program(GLPICK_GLAD glad)
  set(generator ${GLPICK_GLAD})
  glpick_choose_source(glad ${GLPICK_GLAD} "the glad 2 generator" python3-glad)
  if(fetch)
    glpick_fetch_glad()
  endif()
  set(out ${CMAKE_CURRENT_BINARY_DIR}/${name})
  list(JOIN arg_EXTENSIONS , extensions)
  set(mx "")
  if(arg_MX)
    set(mx --mx)
  endif()
  set(merge "")
  if(arg_MERGE)
    set(merge --merge)
  endif()
  add_custom_command(
    OUTPUT ${out}/src/gl.c ${out}/include/glad/gl.h
    COMMAND ${generator} --quiet --reproducible --out-path ${out} --api ${arg_API} ${merge}
            --extensions=${extensions} c ${mx}
    COMMENT "Generating the GL loader ${name}" VERBATIM)
  add_library(${name} OBJECT ${out}/src/gl.c)
  target_include_directories(${name} SYSTEM PUBLIC ${out}/include)
  # It compiles much sooner so. MSVC would refuse the flag in a debug build.
  if(NOT MSVC)
    target_compile_options(${name} PRIVATE -O1)
  endif()
  set_target_properties(${name} PROPERTIES POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden
                                           INTERPROCEDURAL_OPTIMIZATION OFF)
endfunction()
