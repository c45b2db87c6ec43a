/* What the benchmark's parts share: the mesh, the views and clicks, timing and reporting. */
#ifndef BENCH_H
#define BENCH_H

#include <glpick/glpick.h>
#include <glpick/headless.h>

enum { WIDTH = 1920, HEIGHT = 1080, CLICKS = 2000, BOX_SIDE = 400, BOX_X = 300, BOX_Y = 340 };
enum { SELECT_WORDS = 4096, MANY_TURNS = 5 };
#define SELECT_WINDOW_PX (1.0 / 16)
#define BENCH_PI 3.14159265358979323846

typedef struct mesh {
    float *positions; /* with a spare float at the end, as Embree wants */
    uint32_t *indices;
    size_t vertex_count, triangle_count;
} mesh;

/* Each click is on the mesh in `still`, and has a view of its own in `moved`. */
typedef struct course {
    mesh torus;
    glpick_view still, moved[CLICKS];
    int clicks[CLICKS][2];
    uint32_t still_faces[CLICKS], moved_faces[CLICKS]; /* by glpick's rays */
} course;

/* Many rays. Those that glpick is given as pixels of the still view have `xy` too. */
typedef struct ray_set {
    const char *work;
    size_t count;
    double *xy, *origins, *directions;
    int32_t *faces; /* glpick's answers */
} ray_set;

/* Does the work once, and returns the face that it found, or a count. */
typedef uint32_t (*work_fn)(void *context, int turn);

typedef struct trial {
    const char *work, *who;
    work_fn run;
    void *context;
    int turns;        /* at most; a slow trial stops after some seconds */
    const mesh *mesh; /* with `expected`: the faces to compare the answers with */
    const uint32_t *expected;
} trial;

/* These print one line of JSON. */
void run_trial(const trial *plan);
void report_value(const char *work, const char *who, const char *unit, double value);
void report_agreement(const char *work, const char *who, size_t agreeing, size_t count);
/* Whether a piece of work was asked for: BENCH_ONLY in the environment lists the names. */
bool is_wanted(const char *work);

double seconds_now(void);
void sort_times(double *times, int count);
/* Ends the program if glpick or an allocation failed. */
void require(bool success, const char *what);
void *allocate(size_t count, size_t size);
/* From 0 to 1, the same in every run. */
double next_random(void);

/* A bumpy torus of about this many triangles. */
mesh make_torus(size_t triangles);
void free_mesh(mesh *shape);
glpick_mesh_desc describe(const mesh *shape);
/* A view that the torus fills, turned a little for each step. */
glpick_view torus_view(int step);
/* The view and the projection as one matrix. */
void view_projection(const glpick_view *view, float matrix[16]);
/* The vertex that a turn moves, and where to. */
uint32_t nudge(const course *plan, int turn, float position[3]);

/* In a selection buffer whose records have one name each. */
uint32_t nearest_name(const uint32_t *records, int32_t count);

void bench_glpick(course *plan, glpick_gl_loader loader);
void bench_after_pick(const course *plan, glpick_gl_loader loader);
void bench_shapes(size_t count, glpick_gl_loader loader);
/* The textbook colour pass and GL_SELECT, in a context of their own. */
void bench_plain_gl(const course *plan);
void bench_embree(course *plan);
/* Times glpick on each set of rays, and then Embree. */
void bench_many(const course *plan);
void bench_embree_rays(const mesh *torus, const ray_set *set);

#endif
