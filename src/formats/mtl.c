#include "formats/mtl.h"

#include "formats/lexer.h"

typedef struct library_reader {
    gp_job *job;
    glpick_model *model;
    const gp_keys *used;
    gp_uv_mapping *mappings;
    gp_images images;
    gp_keys read_paths;
    bool *defined;
    bool incomplete; /* a library was missing */
} library_reader;

/* One `newmtl` block. */
typedef struct definition {
    uint32_t material; /* GLPICK_NONE if no face uses it */
    gp_span color_map, alpha_map;
    bool has_dissolve;
} definition;

static size_t read_numbers(gp_lexer *lexer, double *values, size_t capacity) {
    size_t count = 0;
    double value;
    while (count < capacity && gp_lexer_more(lexer) && gp_lexer_real(lexer, &value))
        values[count++] = value;
    return count;
}

/* Reads a map's options, and returns its file's name. */
static gp_span read_map(gp_lexer *lexer, glpick_model_material *material, gp_uv_mapping *mapping) {
    static const char *const with_word[] = {"-blendu", "-blendv", "-cc",     "-imfchan",   "-type",
                                            "-bm",     "-boost",  "-texres", "-colorspace"};
    for (;;) {
        double values[3] = {0};
        bool known = true;
        if (gp_lexer_accept(lexer, "-s")) {
            values[0] = values[1] = 1;
            read_numbers(lexer, values, 3);
            memcpy(mapping->scale, values, sizeof mapping->scale);
        } else if (gp_lexer_accept(lexer, "-o")) {
            read_numbers(lexer, values, 3);
            memcpy(mapping->offset, values, sizeof mapping->offset);
        } else if (gp_lexer_accept(lexer, "-t") || gp_lexer_accept(lexer, "-mm")) {
            read_numbers(lexer, values, 3);
        } else if (gp_lexer_accept(lexer, "-clamp")) {
            if (gp_span_is(gp_lexer_word(lexer), "on"))
                material->wrap_u = material->wrap_v = GLPICK_WRAP_CLAMP;
        } else {
            known = false;
            for (size_t i = 0; i < GP_COUNT_OF(with_word) && !known; i++)
                known = gp_lexer_accept(lexer, with_word[i]) && gp_lexer_word(lexer).size;
        }
        if (!known)
            return gp_lexer_rest(lexer);
    }
}

/* False if the statement's numbers cannot be read. */
static bool read_statement(library_reader *reader, gp_lexer *lexer, gp_span keyword,
                           definition *block) {
    glpick_model_material *material = &reader->model->materials.items[block->material].info;
    double values[3];
    if (gp_span_is(keyword, "kd")) {
        const size_t count = read_numbers(lexer, values, 3);
        if (count != 1 && count != 3)
            return false;
        for (size_t i = 0; i < 3; i++)
            material->color[i] = gp_clamp_unit(values[i % count]);
    } else if (gp_span_is(keyword, "d")) {
        gp_lexer_accept(lexer, "-halo");
        if (!read_numbers(lexer, values, 1))
            return false;
        material->color[3] = gp_clamp_unit(values[0]);
        block->has_dissolve = true;
    } else if (gp_span_is(keyword, "tr") && !block->has_dissolve) {
        if (!read_numbers(lexer, values, 1))
            return false;
        /* Some exporters mean opaque by "Tr 1", and no exporter means invisible by it. */
        material->color[3] = values[0] < 1 ? gp_clamp_unit(1 - values[0]) : 1;
    } else if (gp_span_is(keyword, "map_kd")) {
        block->color_map = read_map(lexer, material, &reader->mappings[block->material]);
    } else if (gp_span_is(keyword, "map_d")) {
        block->alpha_map = read_map(lexer, material, &reader->mappings[block->material]);
    }
    return true;
}

static void set_alpha_mode(gp_file_material *material) {
    material->info.alpha_mode = material->info.color[3] < 1  ? GLPICK_ALPHA_BLEND
                                : material->texel_cutoff > 0 ? GLPICK_ALPHA_MASK
                                                             : GLPICK_ALPHA_OPAQUE;
}

static glpick_status finish(library_reader *reader, const definition *block, const char *base) {
    if (block->material == GLPICK_NONE)
        return GLPICK_OK;
    gp_image color = {0}, mask = {0}, image;
    if (block->color_map.size)
        GP_TRY(gp_images_read(&reader->images, base, block->color_map, &color));
    if (block->alpha_map.size)
        GP_TRY(gp_images_read(&reader->images, base, block->alpha_map, &mask));
    if (block->alpha_map.size && !mask.texels && !color.has_alpha)
        gp_images_lose_cut_out(&reader->images, block->material);
    GP_TRY(gp_images_combine(&reader->images, color, mask, &image));
    gp_file_material *material = &reader->model->materials.items[block->material];
    gp_material_set_image(material, image);
    double *rgba = material->info.color;
    /* Some exporters write a black colour to mean that the texture replaces it. */
    if (color.texels && rgba[0] + rgba[1] + rgba[2] == 0)
        rgba[0] = rgba[1] = rgba[2] = 1;
    material->texel_cutoff = image.has_alpha ? material->info.alpha_cutoff : 0;
    set_alpha_mode(material);
    return GLPICK_OK;
}

static glpick_status parse(library_reader *reader, const char *path, gp_span source) {
    char base[GP_PATH_SIZE];
    (void)gp_path_beside(path, "", base);
    gp_lexer lexer = gp_lexer_open(reader->job, source, GP_LEXER_COMMENTS | GP_LEXER_WRAPPING);
    definition block = {.material = GLPICK_NONE};
    for (; gp_lexer_next(&lexer); gp_lexer_skip_line(&lexer)) {
        const gp_span keyword = gp_lexer_word(&lexer);
        if (gp_span_is(keyword, "newmtl")) {
            GP_TRY(finish(reader, &block, base));
            const gp_span name = gp_lexer_rest(&lexer);
            const uint32_t material = gp_keys_find(reader->used, name.start, name.size);
            /* Only the first definition of a name counts. */
            const bool wanted = material != GLPICK_NONE && !reader->defined[material];
            block = (definition){.material = wanted ? material : GLPICK_NONE};
            if (wanted)
                reader->defined[material] = true;
        } else if (block.material != GLPICK_NONE &&
                   !read_statement(reader, &lexer, keyword, &block)) {
            gp_job_warn(reader->job, NULL, "%s: cannot read the numbers of %.*s in material \"%s\"",
                        gp_path_name(path), GP_QUOTE(keyword),
                        reader->model->materials.items[block.material].info.name);
        }
    }
    return finish(reader, &block, base);
}

static glpick_status read_library(library_reader *reader, gp_span name) {
    const gp_folder *folder = &reader->model->folder;
    char path[GP_PATH_SIZE];
    const char *why = gp_file_find(folder, folder->path, name, path);
    if (!why) {
        const size_t known = reader->read_paths.ends.count;
        uint32_t number;
        GP_TRY(gp_keys_add(reader->job, &reader->read_paths, path, strlen(path), &number));
        if (number < known)
            return GLPICK_OK;
        gp_bytes bytes;
        glpick_status status = gp_model_read_file(reader->job, reader->model, path, &bytes, &why);
        if (status >= 0)
            status = parse(reader, path, (gp_span){bytes.start, bytes.size});
        gp_free(&reader->job->allocator, bytes.start);
        if (status >= 0 || status == GLPICK_ERROR_MEMORY)
            return status;
    }
    reader->incomplete = true;
    gp_job_warn(reader->job, NULL, "material library \"%.*s\" is left out: %s", GP_QUOTE(name),
                why);
    return GLPICK_OK;
}

/* The names may have spaces, so a statement is split only after each ".mtl". */
static glpick_status read_libraries(library_reader *reader, gp_span names) {
    const char *start = names.start, *const end = start + names.size;
    for (const char *at = start; at < end; at++) {
        if (at == start && gp_is_blank(*at)) {
            start++;
        } else if (gp_is_blank(*at) && at - start > 4 && gp_span_is((gp_span){at - 4, 4}, ".mtl")) {
            GP_TRY(read_library(reader, (gp_span){start, (size_t)(at - start)}));
            start = at + 1;
        }
    }
    return read_library(reader, (gp_span){start, (size_t)(end - start)});
}

glpick_status gp_read_mtl(gp_job *job, glpick_model *model, const gp_keys *libraries,
                          const gp_keys *used, gp_uv_mapping *mappings) {
    const size_t count = model->materials.count;
    library_reader reader = {.job = job,
                             .model = model,
                             .used = used,
                             .mappings = mappings,
                             .images = {.job = job, .model = model, .bottom_row_first = true},
                             .defined = gp_allocate_zeroed(&job->allocator, count, sizeof(bool))};
    if (!reader.defined)
        return GP_NO_MEMORY(job);
    for (size_t i = 0; i < count; i++)
        mappings[i] = (gp_uv_mapping){.scale = {1, 1}};
    for (uint32_t i = 0; i < libraries->ends.count; i++)
        GP_TRY(read_libraries(&reader, gp_keys_get(libraries, i)));
    for (size_t i = 0; i < count && libraries->ends.count && !reader.incomplete; i++)
        if (!reader.defined[i])
            gp_job_warn(job, NULL, "material \"%s\" is in no material library",
                        model->materials.items[i].info.name);
    return GLPICK_OK;
}

void gp_mtl_reveal(gp_job *job, glpick_model *model, const uint32_t *face_materials,
                   size_t face_count) {
    gp_file_material *materials = model->materials.items;
    bool hides_all = face_count > 0;
    for (size_t i = 0; hides_all && i < face_count; i++)
        hides_all = face_materials[i] < model->materials.count &&
                    materials[face_materials[i]].info.color[3] == 0;
    if (hides_all)
        gp_job_warn(job, NULL, "every face's material has \"d 0\", which is read as opaque");
    for (size_t i = 0; i < model->materials.count; i++) {
        if (materials[i].info.color[3] > 0)
            continue;
        if (hides_all) {
            materials[i].info.color[3] = 1;
            set_alpha_mode(&materials[i]);
        } else {
            gp_job_warn(job, NULL, "material \"%s\" has \"d 0\", so its faces are invisible",
                        materials[i].info.name);
        }
    }
}
