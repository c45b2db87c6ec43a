# find_package(glpick [COMPONENTS formats headless]) gives glpick::glpick, glpick::formats and
# glpick::headless, and each of them again with _static.
include("${CMAKE_CURRENT_LIST_DIR}/glpick-targets.cmake")

# Only glpick::formats_static needs Jansson, so its absence is no reason to fail here.
if(TARGET glpick::formats_static AND NOT TARGET glpick_dep::jansson)
  find_library(GLPICK_jansson_LIBRARY jansson)
  add_library(glpick_dep::jansson INTERFACE IMPORTED)
  if(GLPICK_jansson_LIBRARY)
    target_link_libraries(glpick_dep::jansson INTERFACE "${GLPICK_jansson_LIBRARY}")
  else()
    target_link_libraries(glpick_dep::jansson INTERFACE jansson)
  endif()
endif()

foreach(glpick_component IN LISTS glpick_FIND_COMPONENTS)
  if(TARGET glpick::${glpick_component})
    set(glpick_${glpick_component}_FOUND TRUE)
  elseif(glpick_FIND_REQUIRED_${glpick_component})
    set(glpick_FOUND FALSE)
    set(glpick_NOT_FOUND_MESSAGE "this glpick has no component ${glpick_component}")
  endif()
endforeach()
