# What the command line and the viewer share: documents, cameras, JSON, selection files and
# output files.
glpick_require(jansson HEADER jansson.h LIBRARY jansson PACKAGE libjansson-dev)
glpick_require_stb_library()

add_library(glpick_app_common STATIC
            annotations.c camera.c camera_doubt.c camera_keys.c csv.c document.c elements.c export.c
            failure.c hit_json.c info_json.c json_input.c landmark.c loader.c main_part.c mesh_match.c
            name_list.c named_set.c object_style.c output_file.c png.c primitive.c progress.c
            query_words.c scene_file.c scene_file_draw.c selection_csv.c selection_file.c
            selection_json.c selection_steps.c selection_write.c text.c)
set(plumbing atomic_file.c error.c memory.c number.c pool.c text.c utf8.c vector.c platform/clock.c
             platform/files_${system_kind}.c platform/huge_pages.c platform/paths.c platform/process.c)
list(TRANSFORM plumbing PREPEND ${PROJECT_SOURCE_DIR}/src/base/)
target_sources(glpick_app_common PRIVATE ${plumbing})
target_include_directories(glpick_app_common PUBLIC ${PROJECT_SOURCE_DIR}/src/apps ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(glpick_app_common
                      PUBLIC glpick::formats_static glpick_dep::jansson ${math_library}
                      PRIVATE glpick_stb)
glpick_warnings(glpick_app_common STRICT)
