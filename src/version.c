#include <glpick/base.h>

#define TEXT(value) #value
#define VERSION_TEXT(major, minor, patch) TEXT(major) "." TEXT(minor) "." TEXT(patch)

const char *glpick_version(void) {
    return VERSION_TEXT(GLPICK_VERSION_MAJOR, GLPICK_VERSION_MINOR, GLPICK_VERSION_PATCH);
}
