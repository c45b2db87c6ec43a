glpick_generate_glad(test_glad MERGE API gl:compatibility=4.6,gles2=3.0
                     EXTENSIONS GL_ANGLE_pack_reverse_row_order GL_ARB_clip_control GL_ARB_draw_buffers_blend
                                GL_ARB_gpu_shader_int64 GL_ARB_indirect_parameters GL_ARB_shader_draw_parameters
                                GL_ARB_query_buffer_object GL_ARB_tessellation_shader GL_ARB_viewport_array
                                GL_EXT_blend_func_extended GL_EXT_clip_control GL_EXT_depth_clamp
                                GL_EXT_window_rectangles GL_KHR_blend_equation_advanced GL_MESA_pack_invert
                                GL_NV_clip_space_w_scaling GL_NV_conservative_raster GL_NV_depth_buffer_float
                                GL_NV_representative_fragment_test GL_NV_shading_rate_image
                                GL_OES_draw_buffers_indexed GL_OES_viewport_array)

# Assertions, cameras, a seeded generator and the GL context: include "support/NAME.h".
add_library(test_support STATIC cameras.c check.c context.c disguise.c program.c random.c)
target_include_directories(test_support PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(test_support PUBLIC test_glad glpick::glpick glpick_dep::cmocka m
                                          $<TARGET_NAME_IF_EXISTS:glpick::headless>)
target_compile_definitions(test_support PRIVATE
                           TEST_DEFAULT_CONTEXT="$<IF:$<PLATFORM_ID:Windows>,wgl,egl>")
glpick_warnings(test_support)

# A test that waits for a fence links this too. On the web it takes Asyncify, which is slow to link.
add_library(test_waits INTERFACE)

if(EMSCRIPTEN)
  target_sources(test_support PRIVATE ../web/canvas.c)
  # Linking with more optimisation takes minutes.
  target_link_options(test_support INTERFACE -O0 -sEXIT_RUNTIME -sALLOW_MEMORY_GROWTH -sMAXIMUM_MEMORY=2GB)
  target_link_options(test_waits INTERFACE -sASYNCIFY -sASYNCIFY_STACK_SIZE=1000000)
endif()

if(osmesa IN_LIST test_drivers)
  add_executable(with_osmesa with_osmesa.c)
  target_link_libraries(with_osmesa PRIVATE ${CMAKE_DL_LIBS})
  set_target_properties(with_osmesa PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
  add_dependencies(test_support with_osmesa)
  glpick_warnings(with_osmesa)
endif()
