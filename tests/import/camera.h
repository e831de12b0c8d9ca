/* Frames in dma-bufs, which are memfds here, through an element on the bed and
 * through one on the CPU, whose results must agree. */
#pragma once

#include <gst/allocators/allocators.h>
#include <gst/video/video.h>

#include "gvtest.h"

#define VIDEO(format, width, height) \
  "video/x-raw,framerate=25/1,format=" #format ",width=" #width \
  ",height=" #height

/* Most tests share this, since each kernel has to be compiled. */
#define SMALL VIDEO (NV12, 32, 16)
#define TO_RGB "op=rgb"

typedef struct {
  GstHarness *tested, *reference;
  GstVideoInfo info;
} Camera;

Camera camera_new (const gchar *caps, const gchar *op, const gchar *properties);
void camera_set_caps (Camera *camera, const gchar *caps);
void camera_clear (Camera *camera);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Camera, camera_clear)

/* How the planes lie. */
typedef struct {
  gsize lead; /* bytes of a dma-buf before its memory starts */
  gsize padding; /* of each row */
  gboolean apart; /* a dma-buf for each */
} Planes;

/* What the process lists each of them as. */
#define FRAME_FILE "/memfd:frame"
gint new_file (gsize size);
/* Takes @fd. */
GstMemory *wrap_file (gint fd, gsize size);
/* Noise. */
GstBuffer *camera_frame (const Camera *camera, Planes planes);
/* New noise in the same memories, written past GStreamer as a device would. */
void refill (GstBuffer *frame);

/* These borrow @frame. */
void camera_expect_right (const Camera *camera, GstBuffer *frame);
/* The element refuses it with an error that has @word. */
void camera_expect_error (
    const Camera *camera, GstBuffer *frame, const gchar *word);

guint64 camera_stat (const Camera *camera, const gchar *name);

/* The bed's driver. Its flags or poses must be set before a device opens. */
gboolean driver_is_standin (void);
void driver_behave (const gchar *as_standin, const gchar *as_shim);
guint driver_count_imports (void);
/* Makes the @nth call from now fail, or with 0 none. */
void driver_fail_call (guint nth);
/* Since then. */
gboolean driver_has_failed_a_call (void);
/* Work that is submitted from now on does not finish, until the resume. */
void driver_hang (void);
void driver_resume (void);

void add_copy_tests (Suite *suite);
void add_lifetime_tests (Suite *suite);
