/* The peers that run inside the worker. Each is a GvContenderNew. */
#pragma once

#include "measure/race.h"

#define GV_DECLARE_PEER(name) \
  GvContender *name ( \
      const GvTrack *track, const GvWorkload *workload, GError **error)

/* GStreamer's stock elements. */
GV_DECLARE_PEER (gv_audiomixmatrix_new);
GV_DECLARE_PEER (gv_audioconvert_new);
GV_DECLARE_PEER (gv_volume_new);
GV_DECLARE_PEER (gv_audiomixer_new);

GV_DECLARE_PEER (gv_openblas_new);
/* A C loop, which for some workloads calls libmvec. Only on x86-64. */
GV_DECLARE_PEER (gv_plain_c_new);

/* The rest call OpenCL directly, on the track's device. */

GV_DECLARE_PEER (gv_clblast_new);
/* A copy on the device that reads and writes as many bytes as the workload. */
GV_DECLARE_PEER (gv_raw_copy_new);
/* An upload for each input and a download, pinned, both directions at once. */
GV_DECLARE_PEER (gv_raw_bus_new);
/* addinc as a write, a launch and a read: from ordinary or pinned memory. */
GV_DECLARE_PEER (gv_raw_plain_new);
GV_DECLARE_PEER (gv_raw_pinned_new);

/* Looks in a library that is loaded for good; fails with GV_ERROR_NO_DEVICE. */
gboolean gv_peer_symbol (
    const gchar *library, const gchar *name, gpointer function, GError **error);
