/* How the samples of an input frame stand for colours. */
#pragma once

#include <glib.h>

/* In a step, the first of each of these two leaves it to the caps. */
typedef enum {
  REF_MATRIX_OF_CAPS,
  REF_BT601,
  REF_BT709,
  REF_BT2020,
  REF_FCC,
  REF_SMPTE240M,
} RefMatrix;

typedef enum {
  REF_LEVELS_OF_CAPS,
  REF_LIMITED,
  REF_FULL,
} RefLevels;

typedef struct {
  RefMatrix matrix;
  RefLevels levels;
} RefColorimetry;

typedef struct {
  gboolean halved, cosited;
} RefChromaAxis;

/* A YUV frame is held as (H, W, 3). Chroma planes that are smaller lie in its
 * top left corner. */
typedef struct {
  gboolean yuv;
  RefColorimetry colorimetry;
  RefChromaAxis across, down;
  guint32 interlaced; /* a bit for each frame, over and over */
  const gchar *pattern; /* of Bayer caps, while it holds */
} RefCoding;

#define REF_PATTERNS 4
extern const gchar *const ref_patterns[REF_PATTERNS];

static inline gboolean
ref_coding_has_fields (const RefCoding *coding, gsize frame)
{
  return (coding->interlaced >> frame % 32) % 2 == 1;
}
