/* Reads the base colour, the alpha mode and the sidedness of glTF's materials. */
#include "formats/gltf/loader.h"
#include "formats/gltf/uri.h"

#include <math.h>
#include <stdio.h>

double gp_linear_to_srgb(double value) {
    value = gp_clamp_unit(value);
    return value == 1           ? 1
           : value <= 0.0031308 ? 12.92 * value
                                : 1.055 * pow(value, 1 / 2.4) - 0.055;
}

static glpick_status read_image(gp_gltf_loader *loader, gp_gltf_item item, gp_image *image) {
    gp_gltf *gltf = &loader->gltf;
    gp_job *job = gltf->job;
    char label[32], path[GP_PATH_SIZE];
    gp_span name = {label, (size_t)snprintf(label, sizeof label, "images[%u]", item.index)};
    const gp_span uri = gp_gltf_string(item, "uri");
    const char *why = "it has neither a uri nor a bufferView";
    gp_gltf_item view;
    GP_TRY(gp_gltf_resolve_member(gltf, item, "bufferView", "bufferViews", &view));
    if (view.json) {
        gp_span bytes;
        uint32_t buffer;
        GP_TRY(gp_gltf_view(gltf, view, &bytes, &buffer));
        GP_TRY(gp_gltf_spend(gltf, item, bytes.size, 16));
        /* Views may overlap, so only their buffer's size counts towards the budget. */
        if (buffer != GLPICK_NONE &&
            gltf->model->buffers[buffer].size > loader->decoder.encoded_size)
            loader->decoder.encoded_size = gltf->model->buffers[buffer].size;
        return gp_images_decode(&loader->decoder, bytes, name, image);
    }
    if (gp_uri_is_data(uri)) {
        gp_bytes bytes;
        glpick_status status = gp_uri_decode_data(job, uri, &bytes, &why);
        loader->decoder.encoded_size += bytes.size;
        if (status >= 0)
            status =
                gp_images_decode(&loader->decoder, (gp_span){bytes.start, bytes.size}, name, image);
        gp_free(&job->allocator, bytes.start);
        if (status != GLPICK_ERROR_FORMAT)
            return status;
    } else if (uri.start) {
        name = uri;
        why = gp_uri_find(&gltf->model->folder, uri, path);
        if (!why)
            return gp_images_read_found(&loader->decoder, path, name, image);
    }
    return gp_images_skip(&loader->decoder, name, why);
}

static glpick_wrap wrap_of(gp_gltf_item sampler, const char *key) {
    static const double GL_CLAMP_TO_EDGE = 33071, GL_MIRRORED_REPEAT = 33648;
    const double code = json_number_value(json_object_get(sampler.json, key));
    return code == GL_CLAMP_TO_EDGE     ? GLPICK_WRAP_CLAMP
           : code == GL_MIRRORED_REPEAT ? GLPICK_WRAP_MIRROR
                                        : GLPICK_WRAP_REPEAT;
}

static glpick_status read_uv_choice(gp_gltf *gltf, gp_gltf_item texture_info,
                                    gp_gltf_material *cached) {
    GP_TRY(gp_gltf_integer(gltf, texture_info, "texCoord", 0, &cached->uv_set));
    const gp_gltf_item transform = gp_gltf_extension(texture_info, "KHR_texture_transform");
    if (!transform.json)
        return GLPICK_OK;
    double offset[2] = {0, 0}, scale[2] = {1, 1};
    GP_TRY(gp_gltf_integer(gltf, transform, "texCoord", cached->uv_set, &cached->uv_set));
    GP_TRY(gp_gltf_numbers(gltf, transform, "offset", offset, 2));
    GP_TRY(gp_gltf_numbers(gltf, transform, "scale", scale, 2));
    const double angle = json_number_value(json_object_get(transform.json, "rotation"));
    const double rows[2][3] = {{cos(angle) * scale[0], sin(angle) * scale[1], offset[0]},
                               {-sin(angle) * scale[0], cos(angle) * scale[1], offset[1]}};
    memcpy(cached->uv_transform, rows, sizeof rows);
    cached->has_uv_transform = true;
    return GLPICK_OK;
}

/* What names a texture's image: the texture itself, or failing that an extension, WebP's first. */
static gp_gltf_item source_holder(gp_gltf_item texture) {
    const gp_gltf_item webp = gp_gltf_extension(texture, "EXT_texture_webp");
    if (gp_gltf_member(texture, "source").json || webp.json)
        return gp_gltf_member(texture, "source").json ? texture : webp;
    const char *name;
    json_t *extension;
    json_object_foreach(gp_gltf_member(texture, "extensions").json, name, extension) {
        if (json_is_number(json_object_get(extension, "source")))
            return gp_gltf_extension(texture, name);
    }
    return texture;
}

static glpick_status read_texture(gp_gltf_loader *loader, gp_gltf_item texture_info,
                                  gp_file_material *material) {
    gp_gltf *gltf = &loader->gltf;
    gp_gltf_item texture, sampler, source;
    GP_TRY(gp_gltf_resolve(gltf, gp_gltf_member(texture_info, "index"), "index", "textures",
                           &texture));
    GP_TRY(gp_gltf_resolve_member(gltf, texture, "sampler", "samplers", &sampler));
    GP_TRY(gp_gltf_resolve_member(gltf, source_holder(texture), "source", "images", &source));
    material->info.wrap_u = wrap_of(sampler, "wrapS");
    material->info.wrap_v = wrap_of(sampler, "wrapT");
    if (!source.json) {
        gp_job_warn(gltf->job, NULL, "textures[%u] is left out: it has no source", texture.index);
        return GLPICK_OK;
    }
    gp_gltf_image *cached = &loader->images[source.index];
    if (!cached->read)
        GP_TRY(read_image(loader, source, &cached->image));
    cached->read = true;
    gp_material_set_image(material, cached->image);
    return GLPICK_OK;
}

static glpick_status read_alpha(gp_gltf *gltf, gp_gltf_item item, gp_file_material *material) {
    glpick_model_material *info = &material->info;
    const char *mode = gp_gltf_string(item, "alphaMode").start;
    const json_t *cutoff = json_object_get(item.json, "alphaCutoff");
    if (json_is_number(cutoff))
        info->alpha_cutoff = fmax(json_number_value(cutoff), 0);
    if (!mode || strcmp(mode, "OPAQUE") == 0)
        return GLPICK_OK;
    if (strcmp(mode, "BLEND") == 0) {
        info->alpha_mode = GLPICK_ALPHA_BLEND;
    } else if (strcmp(mode, "MASK") == 0) {
        info->alpha_mode = GLPICK_ALPHA_MASK;
        if (info->alpha_cutoff > 0)
            material->texel_cutoff =
                info->color[3] > 0 ? info->alpha_cutoff / info->color[3] : HUGE_VAL;
    } else {
        return GP_GLTF_CORRUPT(gltf, item, "alphaMode \"%.40s\" is unknown", mode);
    }
    return GLPICK_OK;
}

glpick_status gp_gltf_read_material(gp_gltf_loader *loader, gp_gltf_item material) {
    gp_gltf *gltf = &loader->gltf;
    gp_gltf_material *cached = &loader->materials[material.index];
    if (cached->read)
        return GLPICK_OK;
    cached->read = true;
    cached->double_sided = json_is_true(json_object_get(material.json, "doubleSided"));
    gp_file_material *made = &gltf->model->materials.items[material.index];
    const gp_gltf_item glossy = gp_gltf_extension(material, "KHR_materials_pbrSpecularGlossiness");
    const gp_gltf_item pbr =
        glossy.json ? glossy : gp_gltf_member(material, "pbrMetallicRoughness");
    double *color = made->info.color;
    GP_TRY(gp_gltf_numbers(gltf, pbr, glossy.json ? "diffuseFactor" : "baseColorFactor", color, 4));
    for (size_t i = 0; i < 4; i++)
        color[i] = i < 3 ? gp_linear_to_srgb(color[i]) : gp_clamp_unit(color[i]);
    const gp_gltf_item texture_info =
        gp_gltf_member(pbr, glossy.json ? "diffuseTexture" : "baseColorTexture");
    if (texture_info.json) {
        GP_TRY(read_uv_choice(gltf, texture_info, cached));
        GP_TRY(read_texture(loader, texture_info, made));
    }
    GP_TRY(read_alpha(gltf, material, made));
    if (texture_info.json && !made->info.texels && made->texel_cutoff > 0 &&
        made->texel_cutoff <= 1)
        gp_images_lose_cut_out(&loader->decoder, material.index);
    return GLPICK_OK;
}
