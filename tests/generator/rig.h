/* Runs plans through the engine, on the bed's device disguised as another kind,
 * so that every kernel that the generator can choose runs on any bed. */
#pragma once

#include "engine/runtime/program.h"

#define assert_ok(result, error) \
  ck_assert_msg (result, "%s", (error) ? (error)->message : "")

typedef enum {
  PROFILE_CPU,
  PROFILE_INTEGRATED,
  PROFILE_DISCRETE,
  N_PROFILES,
} Profile;

/* One input stream: video if @format is set, such as "BGRx" or "GRAY". */
typedef struct {
  GvType type;
  gsize shape[3]; /* a vector if only the first is set */
  const gchar *format;
} Stream;

#define VECTORS(type, length) \
  { \
    GV_TYPE_##type, \
    { \
      length \
    } \
  }
#define TENSOR(type, ...) \
  { \
    GV_TYPE_##type, \
    { \
      __VA_ARGS__ \
    } \
  }
#define GRAY(type, height, width) \
  { \
    GV_TYPE_##type, {height, width, 1}, "GRAY" \
  }
#define COLOUR(format, height, width) \
  { \
    GV_TYPE_U8, {height, width, 3}, format \
  }

/* In @op, {TYPE 3,4 N} stands for a file of that type and shape, with random
 * integers from -N to N, or from 0. sink_1 is like the first input. */
GvPlan *rig_plan (const Stream *stream, const gchar *op, gboolean wrap);

/* The bed's device as it is, and in the bed's modes. A test may alter @info. */
GvDeviceInfo rig_bed_device (void);
GvDevice *rig_open_device (const GvDeviceInfo *info);
GvProgram *rig_program (GvDevice *device, GvPlan *plan, GvCounters *counters);

/* A small device of that kind, which small jobs fill. */
void rig_disguise (GvDeviceInfo *info, Profile profile);
GvDevice *rig_open (Profile profile);
/* Kernels that were compiled since rig_open () and have not run. */
guint rig_idle_kernels (void);

/* Runs @items of random data, @offset elements into their blocks and with as
 * many more in each row, and compares with the CPU back end bit for bit; or
 * if the chain ends in rfft, within its bound. */
void rig_compare (
    GvDevice *device, GvProgram *program, gsize items, gsize offset);
