/* The command info. */
#include "cli/commands.h"
#include "common/answers.h"

bool answer_info(session *state, const request *wanted, gp_text *out, glpick_error *error) {
    const document *doc = state->doc;
    gp_text_add(out, "{");
    if (!document_add_info_members(out, doc, wanted->check, error))
        return false;
    text_member(out, "camera");
    camera_add_json(out, &state->current.fitted);
    gp_text_add(out, "}");
    return true;
}
