/* Pipelines from the mock's decoder, through an element called "it", to an
 * appsink called "out". */
#pragma once

#include "clips.h"
#include "mock/mock.h"

#define N_FRAMES 8
#define QP 30

typedef enum {
  TO_TENSOR,
  TO_ENCODER,
  N_JOBS,
} Job;

typedef struct {
  GstElement *pipeline;
  GString *sums;
  gchar *expected;
} Rig;

/* Sets GPUVEC_MOCK_VA. Call it first. */
void mock_options (const gchar *format, ...) G_GNUC_PRINTF (1, 2);
MockCounts mock_counts (void);
/* How many of the process's mappings have @name in their file's. */
guint count_mappings (const gchar *name);
#define MOCK_SURFACE "mock-va-surface"

/* The element's op property, and what follows the element. */
const gchar *job_op (Job job);
const gchar *job_ending (Job job);
/* From the CPU back end, for the recomputed pictures. */
gchar *job_sums (Job job, const Clip *clip);

/* Takes @pipeline and @expected. */
Rig rig_around (GstElement *pipeline, gchar *expected);
Rig rig_new (Job job, const Clip *clip, const gchar *properties);
Rig rig_for_row (Job job, const Clip *clips, guint count);
/* To the end, and every frame must be right. */
void rig_play (Rig *rig);
void rig_preroll (const Rig *rig);
/* Seeks to @frame of @clip, and then as rig_play (). */
void rig_play_from (Rig *rig, const Clip *clip, guint frame);
/* Also asserts that no warning is left, that no decoded picture was written to,
 * and that nothing holds a surface. */
void rig_finish (Rig *rig);

#define assert_stat(rig, name, value) \
  fail_unless_equals_uint64 (stat_of ((rig)->pipeline, name), (value))
/* All @n_frames were used in place, but for @n_checks mappings on each side. */
void assert_zero_copy (const Rig *rig, Job job, guint n_frames, guint n_checks);
