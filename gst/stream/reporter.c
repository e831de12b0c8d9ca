#include "stream/reporter.h"

#include <string.h>

#include "stream/debug.h"

struct GstGpuvecReporter {
  GstElement *element;
  gint failed; /* atomic */

  /* Under the object lock. */
  GstGpuvecAllocator *allocator;
  GHashTable *warnings; /* the first lines of those that come only once */
  GError *refusal;
};

GstGpuvecReporter *
gst_gpuvec_reporter_new (GstElement *element)
{
  GstGpuvecReporter *self = g_new0 (GstGpuvecReporter, 1);

  self->element = element;
  self->warnings =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  return self;
}

void
gst_gpuvec_reporter_free (GstGpuvecReporter *self)
{
  gst_clear_object (&self->allocator);
  g_hash_table_unref (self->warnings);
  g_clear_error (&self->refusal);
  g_free (self);
}

void
gst_gpuvec_reporter_restart (GstGpuvecReporter *self)
{
  GST_OBJECT_LOCK (self->element);
  g_hash_table_remove_all (self->warnings);
  g_clear_error (&self->refusal);
  GST_OBJECT_UNLOCK (self->element);
  gst_gpuvec_reporter_forget_failure (self);
}

void
gst_gpuvec_reporter_set_device (
    GstGpuvecReporter *self, GstGpuvecAllocator *allocator)
{
  GST_OBJECT_LOCK (self->element);
  GstGpuvecAllocator *old = self->allocator;
  self->allocator = allocator ? gst_object_ref (allocator) : NULL;
  GST_OBJECT_UNLOCK (self->element);
  gst_clear_object (&old);
}

GstFlowReturn
gst_gpuvec_reporter_fail (GstGpuvecReporter *self, const GError *error)
{
  if (g_error_matches (error, GV_ERROR, GV_ERROR_INTERRUPTED))
    return GST_FLOW_FLUSHING;
  if (!g_atomic_int_compare_and_exchange (&self->failed, FALSE, TRUE))
    return GST_FLOW_ERROR;

  GST_OBJECT_LOCK (self->element);
  g_autoptr (GstGpuvecAllocator) allocator =
      self->allocator ? gst_object_ref (self->allocator) : NULL;
  GST_OBJECT_UNLOCK (self->element);

  if (allocator &&
      !gv_device_check (gst_gpuvec_allocator_device (allocator), NULL))
    gst_gpuvec_allocator_report (allocator, self->element, error);
  else
    gst_gpuvec_post (self->element, GST_MESSAGE_ERROR, error);
  return GST_FLOW_ERROR;
}

gboolean
gst_gpuvec_reporter_has_failed (const GstGpuvecReporter *self)
{
  return g_atomic_int_get (&self->failed);
}

void
gst_gpuvec_reporter_forget_failure (GstGpuvecReporter *self)
{
  g_atomic_int_set (&self->failed, FALSE);
}

void
gst_gpuvec_reporter_warn_once (
    GstGpuvecReporter *self, GvError code, const gchar *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_autoptr (GError) error =
      g_error_new_valist (GV_ERROR, (gint) code, format, arguments);
  va_end (arguments);

  GST_OBJECT_LOCK (self->element);
  const gboolean is_new = g_hash_table_add (self->warnings,
      g_strndup (error->message, strcspn (error->message, "\n")));
  GST_OBJECT_UNLOCK (self->element);

  if (is_new)
    gst_gpuvec_post (self->element, GST_MESSAGE_WARNING, error);
}

void
gst_gpuvec_reporter_refuse (GstGpuvecReporter *self, const gchar *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  GError *reason =
      g_error_new_valist (GV_ERROR, GV_ERROR_STREAM, format, arguments);
  va_end (arguments);

  gst_gpuvec_reporter_warn_once (self, GV_ERROR_STREAM, "%s", reason->message);
  GST_OBJECT_LOCK (self->element);
  g_clear_error (&self->refusal);
  self->refusal = reason;
  GST_OBJECT_UNLOCK (self->element);
}

gboolean
gst_gpuvec_reporter_has_refused (GstGpuvecReporter *self)
{
  GST_OBJECT_LOCK (self->element);
  const gboolean has_refused = self->refusal != NULL;
  GST_OBJECT_UNLOCK (self->element);
  return has_refused;
}

void
gst_gpuvec_reporter_fail_if_refused (GstGpuvecReporter *self)
{
  GST_OBJECT_LOCK (self->element);
  g_autoptr (GError) reason = g_steal_pointer (&self->refusal);
  GST_OBJECT_UNLOCK (self->element);

  if (reason)
    gst_gpuvec_reporter_fail (self, reason);
}
