add_executable(glpick_cli arguments.c batch.c commands.c context.c doctor.c driver_report.c edits.c
                          export.c help.c info.c main.c options.c queries.c render_files.c request.c
                          select.c session.c speck_warning.c)
set_target_properties(glpick_cli PROPERTIES OUTPUT_NAME glpick)
target_link_libraries(glpick_cli PRIVATE glpick_render glpick_app_common glpick::headless_static
                                         $<TARGET_NAME_IF_EXISTS:glpick_viewer>)
target_compile_definitions(glpick_cli PRIVATE GLPICK_WITH_VIEWER=$<TARGET_EXISTS:glpick_viewer>)
glpick_warnings(glpick_cli STRICT)
