/* The decoder's pictures. Tests link this too. */
#include "mock.h"

#include <string.h>

#define BLACK_LUMA 16
#define NO_CHROMA 128

/* SplitMix64, which unlike GRand costs nothing to seed for each row. */
static guint64
next_noise (guint64 *state)
{
  guint64 value = *state += 0x9e3779b97f4a7c15;

  value = (value ^ value >> 30) * 0xbf58476d1ce4e5b9;
  value = (value ^ value >> 27) * 0x94d049bb133111eb;
  return value ^ value >> 31;
}

static void
fill_with_noise (guint8 *plane, guint width, guint height, guint64 seed)
{
  for (gsize y = 0; y < height; y++) {
    guint64 state = seed << 16 | y;

    for (guint x = 0; x < width; x += sizeof state) {
      guint64 noise = next_noise (&state);

      memcpy (plane + y * width + x, &noise, MIN (sizeof noise, width - x));
    }
  }
}

MockContent
mock_content (guint frame, guint black, guint gray)
{
  if (frame < black)
    return MOCK_BLACK;
  return frame < black + gray ? MOCK_GRAY : MOCK_COLOUR;
}

void
mock_picture (guint8 *nv12, guint width, guint height, MockContent content,
    guint qp, guint frame)
{
  gsize luma = (gsize) width * height;
  guint64 seed = ((guint64) frame << 8 | qp) << 1;

  if (content == MOCK_BLACK)
    memset (nv12, BLACK_LUMA, luma);
  else
    fill_with_noise (nv12, width, height, seed);

  if (content == MOCK_COLOUR)
    fill_with_noise (nv12 + luma, width, height / 2, seed | 1);
  else
    memset (nv12 + luma, NO_CHROMA, luma / 2);
}
