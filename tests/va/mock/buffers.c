/* Buffers of parameters, of coded data and of images. */
#include "driver.h"

#include <string.h>

static void
free_buffer (gpointer buffer)
{
  g_free (((Buffer *) buffer)->data);
  g_free (buffer);
}

VABufferID
buffer_add (VADriverContextP va, VABufferType type, gsize size)
{
  Buffer *buffer = g_new (Buffer, 1);

  /* Mapping one gives a segment, and the data lies behind that. */
  if (type == VAEncCodedBufferType)
    size += sizeof (VACodedBufferSegment);
  *buffer = (Buffer){type, size, g_malloc0 (size)};
  return object_add (va, BUFFERS, buffer, free_buffer);
}

static VAStatus
create_buffer (VADriverContextP va, VAContextID context, VABufferType type,
    unsigned size, unsigned count, void *data, VABufferID *id)
{
  LOCKED;
  gsize total = (gsize) size * count;

  if (total == 0)
    return VA_STATUS_ERROR_INVALID_PARAMETER;
  *id = buffer_add (va, type, total);
  if (data)
    memcpy (((Buffer *) object_find (va, BUFFERS, *id))->data, data, total);
  return VA_STATUS_SUCCESS;
}

static VAStatus
map_buffer (VADriverContextP va, VABufferID id, void **data)
{
  LOCKED;
  const Buffer *buffer = object_find (va, BUFFERS, id);

  if (!buffer)
    return VA_STATUS_ERROR_INVALID_BUFFER;
  *data = buffer->data;
  return VA_STATUS_SUCCESS;
}

static VAStatus
unmap_buffer (VADriverContextP va, VABufferID id)
{
  LOCKED;

  return object_find (va, BUFFERS, id) ? VA_STATUS_SUCCESS
                                       : VA_STATUS_ERROR_INVALID_BUFFER;
}

static VAStatus
destroy_buffer (VADriverContextP va, VABufferID id)
{
  LOCKED;

  return object_remove (va, BUFFERS, id) ? VA_STATUS_SUCCESS
                                         : VA_STATUS_ERROR_INVALID_BUFFER;
}

void
add_buffer_functions (struct VADriverVTable *table)
{
  table->vaCreateBuffer = create_buffer;
  table->vaMapBuffer = map_buffer;
  table->vaUnmapBuffer = unmap_buffer;
  table->vaDestroyBuffer = destroy_buffer;
}
