/* A VA driver for H.264 and NV12, whose surfaces are memfds with the pitches
 * and offsets of Intel's. It decodes to mock_picture (), and encodes a picture
 * to a line: the MD5, in hexadecimal, of its visible pixels as tight NV12.
 *
 * Each display reads its options, separated by commas, from GPUVEC_MOCK_VA:
 *
 *   layout=NAME   y (the default), 4, linear, x, compressed or unknown
 *   split         an object for each plane
 *   fourcc=nv21   holds NV21, and says so
 *   says=NAME     a lie: exports the modifier of that layout
 *   holds=nv21    a lie: holds NV21, and exports it as NV12
 *   overrun       a lie: the chroma plane ends beyond the object
 *   no-export     vaExportSurfaceHandle fails
 *
 * With the prefix "decoder-" one of those concerns only surfaces with the
 * decoder's usage hint, and with "encoder-" only the others. The driver's own
 * copies, decoding and encoding are right under any of them.
 *
 *   min-width=N   narrower surfaces have none of the options above
 *   black=N       the first N pictures after an IDR picture are black
 *   gray=N        the next N are noise without colour
 *   no-copy       has no vaCopy, unlike Intel's driver
 *   report        prints the counts at exit, if the driver was used
 */
#pragma once

#include <glib.h>

typedef struct {
  guint decoded, encoded;
  /* CPU copies, by vaGetImage and vaPutImage. Mapping to write makes two. */
  guint decoder_copies, encoder_copies;
  guint exports;
  /* Decoded pictures that had changed when the decoder next looked: to read a
   * reference, or to reuse or destroy the surface. */
  guint overwritten;
  guint surfaces; /* that exist now */
} MockCounts;

/* For the whole process. Find it with dlsym () in mock_drv_video.so. */
__attribute__ ((visibility ("default"))) void mock_get_counts (
    MockCounts *counts);

typedef enum {
  MOCK_BLACK,
  MOCK_GRAY,
  MOCK_COLOUR,
} MockContent;

/* Under the options black=@black and gray=@gray. */
MockContent mock_content (guint frame, guint black, guint gray);

/* Fills @nv12, which is tight and has even sides. A smaller picture is a corner
 * of a larger one. The decoder takes @qp from the picture parameter set, so
 * that streams can differ, and counts @frame in display order from each IDR
 * picture, so that a seek changes nothing. */
void mock_picture (guint8 *nv12, guint width, guint height, MockContent content,
    guint qp, guint frame);
