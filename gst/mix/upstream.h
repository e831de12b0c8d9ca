/* The streaming threads that feed a pad, as far as it is linked now. */
#pragma once

#include <gst/gst.h>

/* Of GstTask, each with a reference. */
GPtrArray *gst_gpuvec_tasks_upstream (GstPad *pad);

/* Whether those that no other feeds have come to rest. */
gboolean gst_gpuvec_sources_are_idle (GstPad *pad);

/* Whether there are such, and each feeds @other too. */
gboolean gst_gpuvec_sources_all_feed (GstPad *pad, GstPad *other);

/* The appsrc that one of them belongs to, with a reference; else NULL. */
GstElement *gst_gpuvec_app_source (GstPad *pad);

/* The one among them that is calling, with a reference; else NULL. */
GstTask *gst_gpuvec_calling_task (GstPad *pad);

/* Whether they feed nothing else, so that a flush would disturb nothing. */
gboolean gst_gpuvec_has_own_sources (GstPad *pad);
