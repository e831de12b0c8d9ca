#include "engine/plan/pace.h"

guint64
gv_window_count_frames (
    const GvWindow *window, guint64 items, gboolean has_ended)
{
  const guint64 padded = items + window->pad * (has_ended ? 2 : 1);

  /* The first padding mirrors the items after the first. */
  if (items <= (has_ended ? 0 : window->pad) || padded < window->length)
    return 0;
  return (padded - window->length) / window->hop + 1;
}

gboolean
gv_pace_add (GvPace *pace, const GvWindow *window)
{
  const gint64 unpadded = (gint64) (window->length - 2 * window->pad);

  if (MAX (window->hop, window->length) > GV_MAX_PACE / pace->hop)
    return FALSE;
  pace->lag += (unpadded - (gint64) window->hop) * (gint64) pace->hop;
  pace->wait += (window->pad ? window->pad : window->length - 1) * pace->hop;
  pace->hop *= window->hop;
  return TRUE;
}
