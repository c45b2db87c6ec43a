glpick_require(jansson HEADER jansson.h LIBRARY jansson PACKAGE libjansson-dev)
glpick_require(stb_image HEADER stb/stb_image.h PACKAGE libstb-dev)

glpick_add_objects(glpick_formats_objects
  job.c utf8.c number.c text.c keys.c matrix.c files.c output.c
  model.c builder.c image.c stb.c load.c add.c
  obj.c mtl.c ply.c ply_header.c stl.c off.c
  gltf/json_text.c gltf/document.c gltf/uri.c gltf/accessor.c
  gltf/material.c gltf/primitive.c gltf/pose.c gltf/nodes.c
  save.c patch.c flatten.c convert.c gltf/save_positions.c gltf/save_files.c)
target_compile_definitions(glpick_formats_objects PRIVATE _XOPEN_SOURCE=700 _FILE_OFFSET_BITS=64)
target_link_libraries(glpick_formats_objects PRIVATE glpick_dep::jansson glpick_dep::stb_image)
glpick_add_library(glpick_formats formats OBJECTS glpick_formats_objects glpick_base USES glpick
                   LINK glpick_dep::jansson m)
