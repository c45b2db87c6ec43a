# The optional libraries for compressed glTF. Each is used if it is installed, and is never fetched.
# This sets, for the formats library:
#   codec_targets      the imported targets of those that were found
#   codec_libraries    their names for a linker, with the C++ runtime if Draco is among them
#   codec_definitions  GP_WITH_DRACO and so on, each 1 or 0

set(codec_targets "")
set(codec_libraries "")
set(codec_definitions "")

macro(glpick_find_codec NAME library header package)
  option(GLPICK_${NAME} "Read compressed glTF with ${package}, if that is installed" ON)
  set(GLPICK_HAS_${NAME} 0)
  if(GLPICK_${NAME})
    find_path(GLPICK_${library}_INCLUDE_DIR ${header})
    find_library(GLPICK_${library}_LIBRARY ${library})
    if(GLPICK_${library}_INCLUDE_DIR AND GLPICK_${library}_LIBRARY AND NOT "${ARGN}" MATCHES NOTFOUND)
      set(GLPICK_HAS_${NAME} 1)
      glpick_require(${library} HEADER ${header} LIBRARY ${library} PACKAGE ${package})
      list(APPEND codec_targets glpick_dep::${library})
      list(APPEND codec_libraries ${library})
    else()
      message(STATUS "glpick will refuse the files that need ${package}")
    endif()
  endif()
  list(APPEND codec_definitions GP_WITH_${NAME}=${GLPICK_HAS_${NAME}})
endmacro()

glpick_find_codec(MESHOPT meshoptimizer meshoptimizer.h libmeshoptimizer-dev)
glpick_find_codec(WEBP webp webp/decode.h libwebp-dev)
include(CheckLanguage)
check_language(CXX)
glpick_find_codec(DRACO draco draco/compression/decode.h "libdraco-dev" ${CMAKE_CXX_COMPILER})

set(cxx_runtime "")
if(GLPICK_HAS_DRACO)
  enable_language(CXX)
  # Programs still link as C, as they must in a project that has no C++, so the runtime is named.
  set(CMAKE_CXX_LINKER_PREFERENCE_PROPAGATES OFF)
  set(cxx_runtime ${CMAKE_CXX_IMPLICIT_LINK_LIBRARIES})
  list(FILTER cxx_runtime INCLUDE REGEX "c[+][+]")
  list(APPEND codec_libraries ${cxx_runtime})
endif()
