/* The kinds of workload. */
#pragma once

#include "workload.h"

/* Sets the fields that differ by kind; @folder is set already. */
gboolean gv_workload_define (GvWorkload *self, const gchar *kind,
    const gsize sizes[GV_WORKLOAD_SIZES], GError **error);
