/* Turns a work into commands on a list. */
#pragma once

#include "backends/levelzero/session.h"

/* Appends all of @work but the barrier that ends it. With @marks,
 * each launch and copy signals one. */
gboolean gv_ze_record (GvZeSession *self, ze_command_list_handle_t list,
    const GvWork *work, GvZeMarks *marks, GError **error);
