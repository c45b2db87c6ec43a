# How glpick's own targets are made.

# Warnings for all of our code; STRICT adds those that the product's source must also pass.
function(glpick_warnings target)
  target_compile_options(${target} PRIVATE -Wall -Wextra $<$<BOOL:${GLPICK_WERROR}>:-Werror>)
  if("STRICT" IN_LIST ARGN)
    target_compile_options(${target} PRIVATE -Wpedantic -Wconversion -Wshadow -Wstrict-prototypes
                                             -Wmissing-prototypes -Wvla)
  endif()
endfunction()

# Lets TARGET include "NAME.inc" for each file: its bytes and a closing 0, as an initialiser list.
function(glpick_embed target)
  set(folder ${CMAKE_CURRENT_BINARY_DIR}/embedded_${target})
  foreach(file IN LISTS ARGN)
    get_filename_component(name ${file} NAME)
    add_custom_command(
      OUTPUT ${folder}/${name}.inc
      COMMAND ${CMAKE_COMMAND} -DINPUT=${file} -DOUTPUT=${folder}/${name}.inc
              -P ${PROJECT_SOURCE_DIR}/cmake/Embed.cmake
      DEPENDS ${file} ${PROJECT_SOURCE_DIR}/cmake/Embed.cmake VERBATIM)
    target_sources(${target} PRIVATE ${folder}/${name}.inc)
  endforeach()
  target_include_directories(${target} PRIVATE ${folder})
endfunction()

# Compiles private code that goes into a library.
function(glpick_add_objects name)
  add_library(${name} OBJECT ${ARGN})
  target_include_directories(${name} PUBLIC ${PROJECT_SOURCE_DIR}/src/include ${PROJECT_SOURCE_DIR}/src)
  set_target_properties(${name} PROPERTIES POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden
                                           INTERPROCEDURAL_OPTIMIZATION OFF)
  glpick_warnings(${name} STRICT)
endfunction()

# Makes glpick::ALIAS (shared) and glpick::ALIAS_static, both named libNAME, from object libraries.
# USES names other glpick libraries by alias; LINK names system libraries.
function(glpick_add_library name alias)
  cmake_parse_arguments(arg "" "" "OBJECTS;USES;LINK" ${ARGN})
  set(objects "")
  foreach(part IN LISTS arg_OBJECTS)
    list(APPEND objects $<TARGET_OBJECTS:${part}>)
  endforeach()

  # Hidden visibility means nothing in an archive. Joining the objects and making their hidden
  # symbols local keeps our internals, glad and stb from meeting the host's.
  set(sealed ${CMAKE_CURRENT_BINARY_DIR}/${name}_sealed.o)
  add_custom_command(
    OUTPUT ${sealed}
    COMMAND ${CMAKE_LINKER} -r -o ${sealed} ${objects}
    COMMAND ${CMAKE_OBJCOPY} --localize-hidden ${sealed}
    DEPENDS ${arg_OBJECTS} ${objects} COMMAND_EXPAND_LISTS VERBATIM)

  add_library(${name}_shared SHARED ${objects})
  add_library(${name}_static STATIC ${sealed})
  set_target_properties(${name}_shared PROPERTIES EXPORT_NAME ${alias} VERSION ${PROJECT_VERSION}
                                                  SOVERSION ${PROJECT_VERSION_MAJOR})
  set_target_properties(${name}_static PROPERTIES EXPORT_NAME ${alias}_static)
  add_library(glpick::${alias} ALIAS ${name}_shared)
  add_library(glpick::${alias}_static ALIAS ${name}_static)
  foreach(target ${name}_shared ${name}_static)
    set_target_properties(${target} PROPERTIES OUTPUT_NAME ${name} LINKER_LANGUAGE C)
    target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/src/include>
                                                $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
    target_link_libraries(${target} PRIVATE ${arg_LINK})
  endforeach()
  foreach(used IN LISTS arg_USES)
    target_link_libraries(${name}_shared PUBLIC glpick::${used})
    target_link_libraries(${name}_static PUBLIC glpick::${used}_static)
  endforeach()
  set_property(GLOBAL APPEND PROPERTY GLPICK_LIBRARIES ${name})
endfunction()
