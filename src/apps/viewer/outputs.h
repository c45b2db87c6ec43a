/* What leaves the viewer. Files go beside the first one opened, or into the working folder if that
 * one is read-only, under names that replace nothing from an earlier run. Each call tells the user
 * what it wrote, or why it could not. */
#ifndef APP_VIEWER_OUTPUTS_H
#define APP_VIEWER_OUTPUTS_H

#include "viewer/editor.h"

void output_copy_numbers(editor *ed);
bool output_selection(editor *ed, bool as_csv);
bool output_camera(editor *ed);
/* The pixels are of the view's size, top row first. */
bool output_screenshot(editor *ed, const uint8_t *rgba);
/* Saves each file that has been edited. */
bool output_meshes(editor *ed, bool overwrite);

#endif
