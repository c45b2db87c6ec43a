/* Fits a host's fragment shader in behind our geometry shader.
 *
 * That shader must hand on every input, under a new name, and GL cannot list them. So their
 * declarations are read from the text. Every directive is copied along with them, and each copying
 * statement is a macro that is defined beside its declaration, so that the preprocessor keeps just
 * the ones that the host's #ifs keep. */
#include "host/stages.h"

#include <string.h>

#define QUALIFIERS "flat smooth noperspective centroid sample invariant precise lowp mediump highp "
#define INPUTS "in varying "
#define PRELUDE "highp vec4 glpick_color, glpick_colors[8]; highp float glpick_frag_depth;"

typedef struct wrapping {
    const char *source;
    gp_text *fragment, *geometry;
    int copies;
    bool after_directive;
} wrapping;

/* A global declaration, up to the name of its type or block. */
typedef struct declaration {
    gp_token start, storage, type;
} declaration;

/* The token after the bracket that closes the one given. */
static gp_token after_brackets(gp_token token) {
    int depth = 0;
    do {
        depth += gp_token_is_one_of(token, "( [ { ") - gp_token_is_one_of(token, ") ] } ");
        token = gp_token_after(token);
    } while (depth > 0 && token.length);
    return token;
}

/* Its `storage` is empty unless it is an input or an output. */
static declaration read_declaration(gp_token token) {
    declaration read = {token, {"", 0}, token};
    for (;; read.type = token) {
        if (gp_token_is_one_of(token, INPUTS "out "))
            read.storage = token;
        else if (!gp_token_is_one_of(token, QUALIFIERS "layout "))
            return read;
        const gp_token next = gp_token_after(token);
        token = gp_token_is(token, "layout") ? after_brackets(next) : next;
    }
}

/* Adds the tokens before `end`, with `storage` in place of an input's keyword. */
static void add_tokens(gp_text *text, gp_token token, gp_token end, const char *storage) {
    for (; token.text < end.text; token = gp_token_after(token))
        if (gp_token_is_one_of(token, INPUTS))
            gp_text_printf(text, "%s ", storage);
        else
            gp_text_token(text, token);
    gp_text_printf(text, " ");
}

/* The same declaration's start, as that of a plain variable. */
static void add_precision(gp_text *text, const declaration *read) {
    for (gp_token token = read->start; token.text < read->type.text; token = gp_token_after(token))
        if (gp_token_is_one_of(token, "lowp mediump highp "))
            gp_text_token(text, token);
}

static gp_token after_sizes(gp_token token) {
    while (gp_token_is(token, "["))
        token = after_brackets(token);
    return token;
}

/* The host's code goes on using `name`, which becomes a variable that we fill. */
static void forward_variable(wrapping *work, const declaration *read, gp_token type_end,
                             gp_token name) {
    const gp_token sizes = gp_token_after(name), end = after_sizes(sizes);
    const int length = (int)name.length;
    add_tokens(work->fragment, read->type, type_end, "");
    add_tokens(work->fragment, name, end, "");
    gp_text_printf(work->fragment, ";");
    /* The vertex shader need not have an input that is never read. */
    if (gp_glsl_count(work->source, name) == 1)
        return;
    const int copy = work->copies++;
    add_tokens(work->geometry, read->start, type_end, "in");
    gp_text_printf(work->geometry, "%.*s[]", length, name.text);
    add_tokens(work->geometry, sizes, end, "");
    gp_text_printf(work->geometry, ";");
    for (int i = 0; i < 2; i++) {
        gp_text *text = i ? work->geometry : work->fragment;
        add_tokens(text, read->start, type_end, i ? "out" : "in");
        gp_text_printf(text, "glpick_input%d", copy);
        add_tokens(text, sizes, end, "");
        gp_text_printf(text, ";\n#define GLPICK_COPY%d ", copy);
    }
    gp_text_printf(work->fragment, "%.*s = glpick_input%d;\n", length, name.text, copy);
    gp_text_printf(work->geometry, "glpick_input%d = %.*s[glpick_from];\n", copy, length,
                   name.text);
}

/* Returns the token after the last name. */
static gp_token forward_variables(wrapping *work, const declaration *read) {
    const gp_token type_end = after_sizes(gp_token_after(read->type));
    for (gp_token name = type_end;;) {
        forward_variable(work, read, type_end, name);
        const gp_token end = after_sizes(gp_token_after(name));
        if (!gp_token_is(end, ","))
            return end;
        name = gp_token_after(end);
    }
}

/* Blocks are matched by their own name, not their instance's, so the host's stays as it is. */
static gp_token forward_block(wrapping *work, const declaration *read) {
    const gp_token open = gp_token_after(read->type), end = after_brackets(open);
    const int block = work->copies;
    add_tokens(work->fragment, read->start, end, "in");
    add_tokens(work->geometry, read->start, end, "in");
    gp_text_printf(work->geometry, "glpick_in%d[];\n", block);
    add_tokens(work->geometry, read->start, open, "out");
    for (gp_token token = open, next; token.text < end.text; token = next) {
        next = gp_token_is_one_of(token, "( [ ") ? after_brackets(token) : gp_token_after(token);
        if (gp_token_is_word(token) && gp_token_is_one_of(after_sizes(next), "; , "))
            gp_text_printf(
                work->geometry,
                "\n#define GLPICK_COPY%d glpick_out%d.%.*s = glpick_in%d[glpick_from].%.*s;\n",
                work->copies++, block, (int)token.length, token.text, block, (int)token.length,
                token.text);
        add_tokens(work->geometry, token, next, "out");
    }
    gp_text_printf(work->geometry, "glpick_out%d;\n", block);
    return end;
}

/* Returns the first token that is still to be copied. */
static gp_token rewrite_declaration(wrapping *work, gp_token start) {
    const declaration read = read_declaration(start);
    const gp_token after_type = gp_token_after(read.type);
    if (!read.storage.length || strncmp(after_type.text, "gl_", 3) == 0)
        return start;
    gp_copy_token(work->fragment, (gp_token){"", 0}, PRELUDE, &work->after_directive);
    /* Early fragment tests would keep the depth of what is discarded. */
    if (gp_token_is(read.type, ";"))
        return after_type;
    if (gp_token_is(read.storage, "out")) {
        add_precision(work->fragment, &read);
        return read.type;
    }
    if (!work->geometry)
        return start;
    if (gp_token_is(after_type, "{"))
        return forward_block(work, &read);
    const gp_token end = forward_variables(work, &read);
    return gp_token_is(end, ";") ? gp_token_after(end) : end;
}

static void add_copies(const wrapping *work, gp_text *text) {
    for (int i = 0; i < work->copies; i++)
        gp_text_printf(text, "#ifdef GLPICK_COPY%d\nGLPICK_COPY%d\n#endif\n", i, i);
}

void gp_wrap_fragment(const char *source, gp_text *fragment, gp_text *geometry) {
    wrapping work = {source, fragment, geometry, 0, true};
    gp_text_printf(fragment, "#define main glpick_host_main\n#define gl_FragColor glpick_color\n"
                             "#define gl_FragData glpick_colors\n"
                             "#define gl_FragDepth glpick_frag_depth\n");
    /* Outside parentheses, `in` and `out` can only be those of a global declaration. */
    int parentheses = 0;
    for (gp_token token = gp_token_at(source); token.length;) {
        const gp_token rest = parentheses > 0 ? token : rewrite_declaration(&work, token);
        if (rest.text != token.text) {
            token = rest;
            continue;
        }
        gp_copy_token(fragment, token, PRELUDE, &work.after_directive);
        if (geometry && work.after_directive && !gp_token_is_directive(token, "version") &&
            !gp_token_is_directive(token, "extension"))
            gp_text_token(geometry, token);
        parentheses += gp_token_is(token, "(") - gp_token_is(token, ")");
        parentheses = gp_token_is_one_of(token, "{ } ") ? 0 : parentheses;
        token = gp_token_after(token);
    }
    gp_text_printf(fragment, "\n#undef main\nvoid glpick_run_host() {\n");
    add_copies(&work, fragment);
    gp_text_printf(fragment, "glpick_host_main();\n}\n");
    if (!geometry)
        return;
    gp_text_printf(
        geometry, "\nvoid glpick_forward(int glpick_from) {\n%s",
        gp_glsl_mentions(source, "gl_PrimitiveID") ? "gl_PrimitiveID = gl_PrimitiveIDIn;\n" : "");
    add_copies(&work, geometry);
    gp_text_printf(geometry, "}\n");
}
