# Finding the system's packages. Each failure names the Debian package to install.

function(glpick_missing what package)
  message(FATAL_ERROR "glpick needs ${what}. On Debian or Ubuntu: apt install ${package}")
endfunction()

# Makes the imported target glpick_dep::NAME from a header and, if given, a library.
function(glpick_require name)
  cmake_parse_arguments(arg "" "HEADER;LIBRARY;PACKAGE" "" ${ARGN})
  if(TARGET glpick_dep::${name})
    return()
  endif()
  find_path(GLPICK_${name}_INCLUDE_DIR ${arg_HEADER})
  if(NOT GLPICK_${name}_INCLUDE_DIR)
    glpick_missing(${arg_HEADER} ${arg_PACKAGE})
  endif()
  add_library(glpick_dep::${name} INTERFACE IMPORTED GLOBAL)
  target_include_directories(glpick_dep::${name} INTERFACE ${GLPICK_${name}_INCLUDE_DIR})
  if(arg_LIBRARY)
    find_library(GLPICK_${name}_LIBRARY ${arg_LIBRARY})
    if(NOT GLPICK_${name}_LIBRARY)
      glpick_missing("the ${arg_LIBRARY} library" ${arg_PACKAGE})
    endif()
    target_link_libraries(glpick_dep::${name} INTERFACE ${GLPICK_${name}_LIBRARY})
  endif()
endfunction()

# Generates a glad 2 loader, <glad/gl.h>, as the object library NAME. With MX its functions are
# in a GladGLContext and not in globals. MERGE joins several APIs in that one header.
function(glpick_generate_glad name)
  cmake_parse_arguments(arg "MX;MERGE" "API" "EXTENSIONS" ${ARGN})
  find_program(GLPICK_GLAD glad)
  if(NOT GLPICK_GLAD)
    glpick_missing("the glad 2 generator" python3-glad)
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
    COMMAND ${GLPICK_GLAD} --quiet --reproducible --out-path ${out} --api ${arg_API} ${merge}
            --extensions=${extensions} c ${mx}
    COMMENT "Generating the GL loader ${name}" VERBATIM)
  add_library(${name} OBJECT ${out}/src/gl.c)
  target_include_directories(${name} SYSTEM PUBLIC ${out}/include)
  target_compile_options(${name} PRIVATE -O1)
  set_target_properties(${name} PROPERTIES POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden
                                           INTERPROCEDURAL_OPTIMIZATION OFF)
endfunction()
