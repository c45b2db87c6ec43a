#include "cameras.h"

glpick_view camera_o(void) {
    return (glpick_view){
        GLPICK_SIZED(glpick_view), .view = {TRANSLATION(0, 0, 0)},
        .projection = {0.02, 0, 0, 0, 0, 0.02, 0, 0, 0, 0, -2.0 / 99, 0, -1, -1, -101.0 / 99, 1},
        .viewport = {0, 0, 100, 100}};
}

glpick_view camera_p(void) {
    return (glpick_view){
        GLPICK_SIZED(glpick_view), .view = {TRANSLATION(0, 0, 0)},
        .projection = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, -101.0 / 99, -1, 0, 0, -200.0 / 99, 0},
        .viewport = {0, 0, 100, 100}};
}
