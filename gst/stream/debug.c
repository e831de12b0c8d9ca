#include "stream/debug.h"

#include "engine/error.h"
#include "engine/log.h"

GST_DEBUG_CATEGORY (gst_gpuvec_debug);
GST_DEBUG_CATEGORY (gst_gpuvec_debug_device);
GST_DEBUG_CATEGORY (gst_gpuvec_debug_plan);
GST_DEBUG_CATEGORY (gst_gpuvec_debug_memory);

static void
log_engine (GvLogArea area, const gchar *file, const gchar *function, gint line,
    const gchar *format, va_list arguments)
{
  GstDebugCategory *category = area == GV_LOG_DEVICE ? gst_gpuvec_debug_device
      : area == GV_LOG_PLAN                          ? gst_gpuvec_debug_plan
                                                     : gst_gpuvec_debug_memory;
  const GstDebugLevel level =
      area == GV_LOG_MEMORY ? GST_LEVEL_DEBUG : GST_LEVEL_INFO;

  gst_debug_log_valist (
      category, level, file, function, line, NULL, format, arguments);
}

void
gst_gpuvec_debug_init (void)
{
  GST_DEBUG_CATEGORY_INIT (
      gst_gpuvec_debug, "gpuvecop", 0, "caps, events and pairing");
  GST_DEBUG_CATEGORY_INIT (
      gst_gpuvec_debug_device, "gpuvec-device", 0, "the choice of device");
  GST_DEBUG_CATEGORY_INIT (
      gst_gpuvec_debug_plan, "gpuvec-plan", 0, "stages, builds and the cache");
  GST_DEBUG_CATEGORY_INIT (
      gst_gpuvec_debug_memory, "gpuvec-memory", 0, "each allocation and copy");
  gv_log_set_func (log_engine);
}

static void
classify (const GError *error, GQuark *domain, gint *code)
{
  *domain = GST_RESOURCE_ERROR;
  switch (error->domain == GV_ERROR ? error->code : GV_ERROR_DEVICE) {
    case GV_ERROR_SETTINGS:
    case GV_ERROR_BUILD:
      *code = GST_RESOURCE_ERROR_SETTINGS;
      break;
    case GV_ERROR_FILE:
      *code = GST_RESOURCE_ERROR_READ;
      break;
    case GV_ERROR_STREAM:
      *domain = GST_STREAM_ERROR;
      *code = GST_STREAM_ERROR_FORMAT;
      break;
    case GV_ERROR_DOUBT:
      *domain = GST_STREAM_ERROR;
      *code = GST_STREAM_ERROR_WRONG_TYPE;
      break;
    case GV_ERROR_NO_DEVICE:
      *code = GST_RESOURCE_ERROR_NOT_FOUND;
      break;
    case GV_ERROR_MEMORY:
      *code = GST_RESOURCE_ERROR_NO_SPACE_LEFT;
      break;
    default:
      *code = GST_RESOURCE_ERROR_FAILED;
  }
}

void
gst_gpuvec_post (GstElement *element, GstMessageType type, const GError *error)
{
  GQuark domain;
  gint code;

  classify (error, &domain, &code);
  GST_WARNING_OBJECT (element, "%s", error->message);
  gst_element_message_full (element, type, domain, code,
      g_utf8_make_valid (error->message, -1), NULL, __FILE__, GST_FUNCTION,
      __LINE__);
}

void
gst_gpuvec_warn (GstElement *element, const gchar *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_autoptr (GError) error =
      g_error_new_valist (GV_ERROR, GV_ERROR_STREAM, format, arguments);
  va_end (arguments);
  gst_gpuvec_post (element, GST_MESSAGE_WARNING, error);
}
