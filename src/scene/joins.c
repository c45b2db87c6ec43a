/* The edges are found by sorting the sides: a counting sort by their lower vertex, and then a sort
 * of each vertex's few by the higher one. They depend only on which vertices are twins, so they
 * outlast any move that neither tears a seam nor makes one. */
#include "scene/joins.h"

#include "geometry/sort.h"
#include "scene/facing.h"
#include "scene/twins.h"

/* A sliver is at most this share of its length wide, however coarse the positions are. Otherwise
 * every face of a fine mesh far from the origin would be one. */
#define WIDEST_SLIVER 0.01
/* Three points on a line are at most 2 * sqrt(3) times a coordinate's error off one after
 * rounding. */
#define SLIVER_ERRORS 4

static void free_chains(const gp_allocator *allocator, gp_twin_chains *chains) {
    gp_free(allocator, chains->first);
    gp_free(allocator, chains->next);
    *chains = (gp_twin_chains){0};
}

static void free_edges(const gp_allocator *allocator, gp_edge_table *table) {
    void *const arrays[] = {table->keys,         table->side_starts,    table->sides,
                            table->spoke_starts, table->spokes,         table->side_edges,
                            table->side_faces,   table->largest_pieces, table->shapes};
    for (size_t i = 0; i < GP_COUNT_OF(arrays); i++)
        gp_free(allocator, arrays[i]);
    free_chains(allocator, &table->faces);
    *table = (gp_edge_table){0};
}

void gp_joins_free(const gp_allocator *allocator, gp_joins *joins) {
    if (!joins)
        return;
    free_chains(allocator, &joins->vertices);
    free_edges(allocator, &joins->edges);
    gp_free(allocator, joins);
}

static uint32_t *new_numbers(const gp_allocator *allocator, size_t count) {
    return gp_allocate_zeroed(allocator, count, sizeof(uint32_t));
}

static bool find_chains(const gp_allocator *allocator, const gp_mesh *mesh,
                        glpick_dimension dimension, uint32_t count, gp_twin_chains *chains) {
    uint32_t *first = gp_first_twins(allocator, mesh, dimension, NULL, count);
    uint32_t *next = first ? gp_allocate(allocator, count, sizeof *next) : NULL;
    if (!next) {
        gp_free(allocator, first);
        return false;
    }
    for (uint32_t i = 0; i < count; i++)
        next[i] = GLPICK_NONE;
    for (uint32_t i = count; i-- > 0;)
        if (first[i] != i) {
            next[i] = next[first[i]];
            next[first[i]] = i;
        }
    *chains = (gp_twin_chains){first, next};
    return true;
}

static bool join_vertices(const gp_allocator *allocator, const gp_mesh *mesh, gp_joins *joins) {
    gp_twin_chains found;
    if (joins->vertices.first && joins->revision == mesh->revision)
        return true;
    if (!find_chains(allocator, mesh, GLPICK_DIMENSION_POINT, mesh->vertex_count, &found))
        return false;
    if (joins->vertices.first &&
        memcmp(found.first, joins->vertices.first, mesh->vertex_count * sizeof(uint32_t)) != 0)
        free_edges(allocator, &joins->edges);
    free_chains(allocator, &joins->vertices);
    joins->vertices = found;
    joins->revision = mesh->revision;
    return true;
}

typedef struct side_sort {
    const gp_mesh *mesh;
    const gp_joins *joins;
    uint32_t *ends;    /* of each lower vertex's entries. They are counts at first */
    uint64_t *entries; /* a side's higher vertex above its number; NULL while counting */
} side_sort;

static void place_side(const side_sort *sort, gp_side side, uint32_t number) {
    const uint32_t *first = sort->joins->vertices.first;
    const uint64_t key = gp_edge_key(first[side.from], first[side.to]);
    const uint32_t place = sort->ends[key >> 32]++;
    if (sort->entries)
        sort->entries[place] = key << 32 | number;
}

/* Each face comes straight before its copies, and the sort keeps that order. */
static void place_sides(const side_sort *sort) {
    const gp_mesh *mesh = sort->mesh;
    const gp_primitives *faces = &mesh->primitives[GLPICK_DIMENSION_FACE];
    const gp_twin_chains *copies = &sort->joins->edges.faces;
    for (uint32_t first = 0; first < faces->count; first++)
        for (uint32_t face = first; copies->first[first] == first && face != GLPICK_NONE;
             face = copies->next[face])
            for (uint32_t corner = 0; corner < gp_corner_count(faces, face); corner++)
                place_side(sort, gp_face_side(faces, face, corner),
                           gp_first_corner(faces, face) + corner);
    for (uint32_t i = 0; i < mesh->primitives[GLPICK_DIMENSION_LINE].count; i++)
        place_side(sort, gp_segment_side(mesh, i), gp_face_side_count(mesh) + i);
}

static bool starts_edge(const uint64_t *entries, uint32_t place, uint32_t vertex_start) {
    return place == vertex_start || entries[place] >> 32 != entries[place - 1] >> 32;
}

/* Fills in `entries`, and counts the edges. */
static bool sort_sides(const gp_allocator *allocator, side_sort *sort, uint32_t *edge_count) {
    const uint32_t vertex_count = sort->mesh->vertex_count;
    uint32_t total = 0, most = 0;
    place_sides(sort);
    for (uint32_t vertex = 0; vertex < vertex_count; vertex++) {
        const uint32_t count = sort->ends[vertex];
        sort->ends[vertex] = total;
        total += count;
        most = count > most ? count : most;
    }
    sort->entries = gp_allocate(allocator, total, sizeof(uint64_t));
    uint64_t *spare = sort->entries ? gp_allocate(allocator, most, sizeof *spare) : NULL;
    if (!spare)
        return false;
    place_sides(sort);
    for (uint32_t vertex = 0, start = 0; vertex < vertex_count; start = sort->ends[vertex++]) {
        gp_sort_keys(sort->entries + start, spare, sort->ends[vertex] - start, 32);
        for (uint32_t place = start; place < sort->ends[vertex]; place++)
            *edge_count += starts_edge(sort->entries, place, start);
    }
    gp_free(allocator, spare);
    return true;
}

static void fill_edges(const side_sort *sort, gp_edge_table *table) {
    uint32_t count = 0, place = 0;
    for (uint32_t vertex = 0; vertex < sort->mesh->vertex_count; vertex++)
        for (const uint32_t start = place; place < sort->ends[vertex]; place++) {
            if (starts_edge(sort->entries, place, start)) {
                table->keys[count] = gp_edge_key(vertex, sort->entries[place] >> 32);
                table->side_starts[count++] = place;
            }
            table->sides[place] = (uint32_t)sort->entries[place];
            table->side_edges[table->sides[place]] = count - 1;
        }
    assert(count == table->count);
    table->side_starts[count] = place;
}

/* A counting sort of the edges' ends by vertex. */
static void fill_spokes(gp_edge_table *table, uint32_t vertex_count) {
    for (uint32_t edge = 0; edge < table->count; edge++) {
        table->spoke_starts[table->keys[edge] >> 32]++;
        table->spoke_starts[(uint32_t)table->keys[edge]]++;
    }
    for (uint32_t vertex = 0; vertex < vertex_count; vertex++)
        table->spoke_starts[vertex + 1] += table->spoke_starts[vertex];
    for (uint32_t edge = table->count; edge-- > 0;) {
        table->spokes[--table->spoke_starts[table->keys[edge] >> 32]] = edge;
        table->spokes[--table->spoke_starts[(uint32_t)table->keys[edge]]] = edge;
    }
}

static bool allocate_edges(const gp_allocator *allocator, const gp_mesh *mesh, size_t side_count,
                           gp_edge_table *table) {
    const gp_primitives *faces = &mesh->primitives[GLPICK_DIMENSION_FACE];
    table->keys = gp_allocate(allocator, table->count, sizeof(uint64_t));
    table->side_starts = new_numbers(allocator, (size_t)table->count + 1);
    table->sides = new_numbers(allocator, side_count);
    table->spoke_starts = new_numbers(allocator, (size_t)mesh->vertex_count + 1);
    table->spokes = new_numbers(allocator, 2 * (size_t)table->count);
    table->side_edges = new_numbers(allocator, side_count);
    table->side_faces = new_numbers(allocator, faces->size ? 0 : gp_face_side_count(mesh));
    table->largest_pieces = new_numbers(allocator, faces->size ? 0 : faces->count);
    table->shapes = gp_allocate(allocator, faces->count, 1);
    return table->keys && table->side_starts && table->sides && table->spoke_starts &&
           table->spokes && table->side_edges && table->side_faces && table->largest_pieces &&
           table->shapes;
}

static bool find_edges(const gp_allocator *allocator, const gp_mesh *mesh, gp_joins *joins) {
    const gp_primitives *faces = &mesh->primitives[GLPICK_DIMENSION_FACE];
    const uint64_t side_count =
        (uint64_t)gp_face_side_count(mesh) + mesh->primitives[GLPICK_DIMENSION_LINE].count;
    gp_edge_table *table = &joins->edges;
    side_sort sort = {mesh, joins, new_numbers(allocator, mesh->vertex_count), NULL};
    const bool done =
        sort.ends && side_count <= GLPICK_MAX_COUNT &&
        find_chains(allocator, mesh, GLPICK_DIMENSION_FACE, faces->count, &table->faces) &&
        sort_sides(allocator, &sort, &table->count) &&
        allocate_edges(allocator, mesh, (size_t)side_count, table);
    if (done) {
        fill_edges(&sort, table);
        fill_spokes(table, mesh->vertex_count);
        for (uint32_t face = 0, side = 0; !faces->size && face < faces->count; face++)
            while (side < gp_first_corner(faces, face + 1))
                table->side_faces[side++] = face;
    } else {
        free_edges(allocator, table);
    }
    gp_free(allocator, sort.ends);
    gp_free(allocator, sort.entries);
    return done;
}

/* A thin face's length is taken as that of its AABB, and its width follows from its area. */
static gp_face_shape shape_of(const gp_mesh *mesh, uint32_t face, uint32_t *largest_piece) {
    const gp_primitives *faces = &mesh->primitives[GLPICK_DIMENSION_FACE];
    gp_aabb box = gp_aabb_empty();
    double twice_area = 0, largest = -1;
    for (uint32_t piece = gp_first_piece(faces, face); piece < gp_first_piece(faces, face + 1);
         piece++) {
        gp_vec3 corners[3];
        gp_triangle_corners(mesh, piece, corners);
        for (int i = 0; i < 3; i++)
            box = gp_aabb_with(box, corners[i]);
        const double size = gp_length(gp_triangle_normal(corners[0], corners[1], corners[2]));
        twice_area += size;
        if (size > largest) {
            largest = size;
            *largest_piece = piece;
        }
    }
    const double length = gp_aabb_diagonal(box), width = length > 0 ? twice_area / length : 0;
    if (width > WIDEST_SLIVER * length)
        return GP_SOUND;
    if (gp_face_is_pinched(mesh, face))
        return GP_PINCHED;
    if (width <= GP_SLIVER_SINE * length)
        return GP_DEGENERATE;
    /* Doubles count as they do in rounding.c. */
    double size = gp_max(gp_largest(box.min), gp_largest(box.max));
    if (mesh->position_type == GLPICK_DOUBLE)
        size = gp_min(size, gp_aabb_diagonal(mesh->aabb));
    const double error = GP_FLOAT_ROUNDING / 2 * size + mesh->precision.most;
    return width <= SLIVER_ERRORS * error ? GP_SLIVER : GP_SOUND;
}

static bool join_edges(const gp_allocator *allocator, const gp_mesh *mesh, gp_joins *joins) {
    const gp_primitives *faces = &mesh->primitives[GLPICK_DIMENSION_FACE];
    gp_edge_table *table = &joins->edges;
    if (table->keys && table->revision == mesh->revision)
        return true;
    if (!table->keys && !find_edges(allocator, mesh, joins))
        return false;
    for (uint32_t face = 0, unused; face < faces->count; face++)
        table->shapes[face] =
            (uint8_t)shape_of(mesh, face, faces->size ? &unused : &table->largest_pieces[face]);
    table->revision = mesh->revision;
    return true;
}

bool gp_mesh_join(glpick_scene *scene, gp_mesh *mesh, bool with_edges) {
    const gp_allocator *allocator = &scene->allocator;
    gp_lock_acquire(&scene->updating);
    if (!mesh->joins)
        mesh->joins = gp_allocate_zeroed(allocator, 1, sizeof *mesh->joins);
    const bool done = mesh->joins && join_vertices(allocator, mesh, mesh->joins) &&
                      (!with_edges || join_edges(allocator, mesh, mesh->joins));
    gp_lock_release(&scene->updating);
    return done;
}
