/* How tests reach the stand-in driver, and small jobs to give it. */
#pragma once

#include "gvtest.h"
#include "standin/standin.h"

/* The driver that the bed names. Set its flags before the first device opens.
 */
Standin *gv_standin (void);

/* Pushes 0, 1, 2 and so on as @count elements of i32, and demands that each
 * comes back @increase higher. */
void gv_assert_increase (GstHarness *harness, gsize count, gint32 increase);
/* @device is part of the device's name. */
void gv_assert_runs_on (
    GstHarness *harness, const gchar *backend, const gchar *device);
/* A gpuvecop with @props posts an error that has @word. */
void gv_assert_refused (const gchar *props, const gchar *word);
/* Eight zero bytes through a gpuvecop named "op". */
GstElement *gv_zeros_pipeline (const gchar *props);
