/* The product, and the limits that its back ends can measure. Each is a
 * GvContenderNew. */
#pragma once

#include "race.h"

/* Starts GStreamer, with the elements of this build. Call it first. */
gboolean gv_contenders_init (GError **error);

/* The element: one buffer in, and its result read on the host. */
GvContender *gv_element_call_new (
    const GvTrack *track, const GvWorkload *workload, GError **error);
/* The element on a stream of buffers, several in flight, all read. */
GvContender *gv_element_stream_new (
    const GvTrack *track, const GvWorkload *workload, GError **error);
/* The same two on the CPU back end with its default threads, whatever the track
 * is. */
GvContender *gv_cpu_call_new (
    const GvTrack *track, const GvWorkload *workload, GError **error);
GvContender *gv_cpu_stream_new (
    const GvTrack *track, const GvWorkload *workload, GError **error);
/* The element's program on data that stays on the device. */
GvContender *gv_resident_new (
    const GvTrack *track, const GvWorkload *workload, GError **error);

/* A copy on the device that reads and writes as many bytes as the workload. */
GvContender *gv_limit_copy_new (
    const GvTrack *track, const GvWorkload *workload, GError **error);
/* The input's bytes to the device, copied, and back, with several in flight. */
GvContender *gv_limit_bus_new (
    const GvTrack *track, const GvWorkload *workload, GError **error);
/* A kernel that writes one value, and the wait for it. Not on a host device. */
GvContender *gv_limit_launch_new (
    const GvTrack *track, const GvWorkload *workload, GError **error);
