# How glpick's own targets are made.

include(CheckSymbolExists)
check_symbol_exists(__i386__ "" GLPICK_IS_X86_32)
get_property(has_shared_libraries GLOBAL PROPERTY TARGET_SUPPORTS_SHARED_LIBS)

# LLVM's clang.exe takes gcc's flags, but links as MSVC does.
set(links_as_msvc OFF)
if(MSVC OR CMAKE_C_SIMULATE_ID STREQUAL "MSVC")
  set(links_as_msvc ON)
endif()

# The C library has the maths functions in it on some systems. Link ${math_library}, not m.
set(math_library m)
if(links_as_msvc)
  set(math_library "")
endif()

# Ends the names of the source files that only this kind of system compiles.
set(system_kind posix)
if(WIN32)
  set(system_kind windows)
endif()

# stb_image's thread-local variables would make our binaries need a DLL of the compiler's.
if(MINGW AND CMAKE_C_COMPILER_ID STREQUAL GNU)
  add_link_options(-static-libgcc)
endif()

# MSVC is true for clang-cl too, which takes the same flags.
if(MSVC)
  # C4996 asks for Annex K, and C4324 reports the padding that _Alignas is there to make.
  set(usual_flags /utf-8 /W3 /wd4996 /wd4324 $<IF:$<C_COMPILER_ID:Clang>,/clang:-ffp-contract=off,/fp:precise>)
  set(error_flag /WX)
  set(include_flag /FI)
elseif(CMAKE_C_COMPILER_ID MATCHES "GNU|Clang|IntelLLVM")
  # A fused multiply-add, or the x87's extra precision, would round an edge's two sides apart and
  # let rays through.
  set(usual_flags -Wall -Wextra -ffp-contract=off -fno-math-errno
                  "$<$<BOOL:${GLPICK_IS_X86_32}>:-msse2$<SEMICOLON>-mfpmath=sse>"
                  $<$<C_COMPILER_ID:IntelLLVM>:-fp-model=precise>)
  set(strict_flags -Wpedantic -Wconversion -Wshadow -Wvla
                   "$<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes$<SEMICOLON>-Wmissing-prototypes>")
  if(MINGW)
    # Its own isnan and isfinite draw this warning.
    list(APPEND strict_flags -Wno-float-conversion)
  endif()
  if(links_as_msvc)
    list(APPEND usual_flags -D_CRT_SECURE_NO_WARNINGS)
  endif()
  set(error_flag -Werror)
  set(include_flag -include)
else()
  set(error_flag $<$<C_COMPILER_ID:TinyCC>:-Werror>)
  set(include_flag -include)
endif()

# The flags for all of our code. STRICT adds the warnings that the product's source must also pass.
function(glpick_warnings target)
  target_compile_options(${target} PRIVATE ${usual_flags} $<$<BOOL:${GLPICK_WERROR}>:${error_flag}>)
  if("STRICT" IN_LIST ARGN)
    target_compile_options(${target} PRIVATE ${strict_flags})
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

# Writes the header that keeps the internal symbols of the library NAME apart from a host's, and
# from those of our other libraries. The target NAME_link_names keeps it up to date.
function(glpick_add_link_names name header)
  file(GLOB_RECURSE headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/*.h)
  list(FILTER headers EXCLUDE REGEX "/src/(apps/[^/]*|apps/viewer/[^/]*|include/glpick)/[^/]*$")
  set(script ${PROJECT_SOURCE_DIR}/cmake/LinkNames.cmake)
  # The list goes by a file, since it is too long for a Windows command line.
  file(CONFIGURE OUTPUT ${header}.inputs CONTENT "@headers@" @ONLY)
  add_custom_command(
    OUTPUT ${header}.stamp BYPRODUCTS ${header}
    COMMAND ${CMAKE_COMMAND} -DINPUTS=${header}.inputs -DPREFIX=${name}_internal_ -DOUTPUT=${header} -P ${script}
    COMMAND ${CMAKE_COMMAND} -E touch ${header}.stamp
    DEPENDS ${headers} ${header}.inputs ${script} COMMENT "Naming the internal symbols of ${name}" VERBATIM)
  add_custom_target(${name}_link_names DEPENDS ${header}.stamp)
endfunction()

# Makes glpick::ALIAS (shared, where the system has shared libraries) and glpick::ALIAS_static.
#   SOURCES  its files; each library also gets its own copy of base's errors and memory
#   OBJECTS  an object library to take in as it is
#   EMBED    files for glpick_embed
#   DEFINE   definitions for the sources
#   NEEDS    targets whose headers the sources include
#   USES     other glpick libraries, by alias
#   LINK     system libraries
function(glpick_add_library name alias)
  cmake_parse_arguments(arg "" "" "SOURCES;OBJECTS;EMBED;DEFINE;NEEDS;USES;LINK" ${ARGN})
  set(base error.c memory.c platform/huge_pages.c)
  list(TRANSFORM base PREPEND ${PROJECT_SOURCE_DIR}/src/base/)
  set(link_names ${CMAKE_CURRENT_BINARY_DIR}/${name}_link_names.h)
  glpick_add_link_names(${name} ${link_names})

  # Both libraries take the same objects, except on Windows: there a static library with dllexport
  # in it would add to the exports of the host.
  set(static_objects ${name}_objects)
  set(shared_objects ${name}_objects)
  set(all_objects ${name}_objects)
  if(WIN32)
    set(shared_objects ${name}_dll_objects)
    list(APPEND all_objects ${shared_objects})
  endif()
  foreach(target IN LISTS all_objects)
    add_library(${target} OBJECT ${arg_SOURCES} ${base})
    add_dependencies(${target} ${name}_link_names)
    target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/src/include ${PROJECT_SOURCE_DIR}/src)
    target_compile_options(${target} PRIVATE "SHELL:${include_flag} \"${link_names}\"")
    target_compile_definitions(${target} PRIVATE ${arg_DEFINE})
    target_link_libraries(${target} PRIVATE ${arg_NEEDS})
    set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ${has_shared_libraries}
                                               C_VISIBILITY_PRESET hidden INTERPROCEDURAL_OPTIMIZATION OFF
                                               CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON
                                               CXX_STANDARD 17)
    glpick_embed(${target} ${arg_EMBED})
    glpick_warnings(${target} STRICT)
  endforeach()

  list(TRANSFORM arg_OBJECTS REPLACE ".+" "$<TARGET_OBJECTS:\\0>")
  if(XCODE)
    # It makes no library of object files alone.
    file(CONFIGURE OUTPUT ${name}_empty.c CONTENT "typedef int empty;\n")
    list(APPEND arg_OBJECTS ${CMAKE_CURRENT_BINARY_DIR}/${name}_empty.c)
  endif()
  add_library(${name}_static STATIC $<TARGET_OBJECTS:${static_objects}> ${arg_OBJECTS})
  set(binaries ${name}_static)
  if(has_shared_libraries)
    add_library(${name}_shared SHARED $<TARGET_OBJECTS:${shared_objects}> ${arg_OBJECTS})
    set_target_properties(${name}_shared PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
    list(APPEND binaries ${name}_shared)
    list(TRANSFORM arg_USES PREPEND glpick:: OUTPUT_VARIABLE used)
    target_link_libraries(${name}_shared PUBLIC ${used})
  else()
    add_library(${name}_shared INTERFACE)
    target_link_libraries(${name}_shared INTERFACE ${name}_static)
  endif()
  list(TRANSFORM arg_USES REPLACE ".+" glpick::\\0_static OUTPUT_VARIABLE used)
  target_link_libraries(${name}_static PUBLIC ${used})
  foreach(target IN LISTS binaries)
    set_target_properties(${target} PROPERTIES OUTPUT_NAME ${name} LINKER_LANGUAGE C)
    target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/src/include>
                                                $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
    target_link_libraries(${target} PRIVATE ${arg_LINK})
  endforeach()
  if(WIN32)
    target_compile_definitions(${shared_objects} PRIVATE GLPICK_BUILDING_DLL)
  endif()
  if(links_as_msvc)
    # The import library is glpick.lib, and glpick.pdb is the program's.
    set_target_properties(${name}_static PROPERTIES OUTPUT_NAME ${name}_static)
    set_target_properties(${name}_shared PROPERTIES PREFIX lib)
  endif()

  set_target_properties(${name}_shared PROPERTIES EXPORT_NAME ${alias})
  set_target_properties(${name}_static PROPERTIES EXPORT_NAME ${alias}_static)
  add_library(glpick::${alias} ALIAS ${name}_shared)
  add_library(glpick::${alias}_static ALIAS ${name}_static)
  set_property(GLOBAL APPEND PROPERTY GLPICK_LIBRARIES ${name})
endfunction()
