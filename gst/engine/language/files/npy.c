#include "engine/language/files/npy.h"

#include <string.h>

#include "engine/language/files/magic.h"
#include "engine/language/files/raw.h"

/* NumPy needs more only for structured types. */
#define MAX_HEADER_SIZE 65535

typedef struct {
  GvType type;
  gboolean is_bool;
  gint byte_order;
  gboolean fortran_order;
  guint rank;
  gsize shape[GV_MAX_RANK];
} Header;

typedef struct {
  const gchar *start, *at;
} Scanner;

static gboolean
take (Scanner *scanner, const gchar *token)
{
  while (g_ascii_isspace (*scanner->at))
    scanner->at++;
  if (!g_str_has_prefix (scanner->at, token))
    return FALSE;
  scanner->at += strlen (token);
  return TRUE;
}

static gboolean
fail_expecting (const Scanner *scanner, const gchar *what, GError **error)
{
  return gv_fail (error, GV_ERROR_FILE,
      "its .npy header is corrupt: expected %s at column %td; save it again "
      "with numpy.save()",
      what, scanner->at - scanner->start + 1);
}

static gchar *
scan_string (Scanner *scanner)
{
  if (!take (scanner, "'") && !take (scanner, "\""))
    return NULL;

  const gchar *start = scanner->at;
  const gchar *end = strchr (start, start[-1]);
  if (!end)
    return NULL;
  scanner->at = end + 1;
  return g_strndup (start, end - start);
}

static gboolean
scan_type (Scanner *scanner, Header *header, GError **error)
{
  if (take (scanner, "["))
    return gv_fail (error, GV_ERROR_FILE,
        "it has a structured dtype; save a plain array of numbers");

  g_autofree gchar *descr = scan_string (scanner);
  if (!descr || !descr[0] || !strchr ("<>|=", descr[0]))
    return fail_expecting (scanner, "a dtype such as '<f4'", error);

  header->is_bool = g_str_equal (descr + 1, "b1");
  header->type = header->is_bool ? GV_TYPE_U8 : GV_TYPE_NONE;
  for (GvType type = GV_TYPE_I8; type < GV_N_TYPES; type++) {
    const gchar code[] = {
        gv_types[type].name[0], (gchar) ('0' + gv_types[type].size), '\0'};

    if (g_str_equal (descr + 1, code))
      header->type = type;
  }
  if (descr[1] == 'c')
    return gv_fail (error, GV_ERROR_FILE,
        "its dtype '%.20s' is complex; save the part that you need, such as "
        "a.real, a.imag or abs(a), or save both parts along a last axis with "
        "`numpy.save('out.npy', numpy.stack([a.real, a.imag], -1))`",
        descr);
  if (header->type == GV_TYPE_NONE)
    return gv_fail (error, GV_ERROR_FILE,
        "its dtype '%.20s' is not supported; convert the array with "
        "astype('float32') or astype('int64')",
        descr);
  if (gv_types[header->type].size > 1 && !strchr ("<>", descr[0]))
    return fail_expecting (scanner, "a dtype with a byte order", error);
  header->byte_order = descr[0] == '>' ? G_BIG_ENDIAN : G_LITTLE_ENDIAN;
  return TRUE;
}

static gboolean
scan_order (Scanner *scanner, Header *header, GError **error)
{
  header->fortran_order = take (scanner, "True");
  return header->fortran_order || take (scanner, "False") ||
      fail_expecting (scanner, "True or False", error);
}

static gboolean
scan_shape (Scanner *scanner, Header *header, GError **error)
{
  if (!take (scanner, "("))
    return fail_expecting (scanner, "a shape", error);

  while (!take (scanner, ")")) {
    gchar *end;

    if (!g_ascii_isdigit (*scanner->at))
      return fail_expecting (scanner, "a size", error);
    if (header->rank == GV_MAX_RANK)
      return gv_fail (error, GV_ERROR_FILE,
          "it has more than %d axes; reshape the array", GV_MAX_RANK);

    const guint64 size = g_ascii_strtoull (scanner->at, &end, 10);
    header->shape[header->rank++] = MIN (size, G_MAXSIZE);
    scanner->at = end;
    /* Python 2 marked long integers. */
    take (scanner, "L");
    if (!take (scanner, ",") && *scanner->at != ')')
      return fail_expecting (scanner, "a comma", error);
  }
  return TRUE;
}

static gboolean
parse_header (const gchar *text, gsize size, Header *header, GError **error)
{
  static const struct {
    const gchar *name;
    gboolean (*scan) (Scanner *scanner, Header *header, GError **error);
  } keys[] = {
      {"descr", scan_type},
      {"fortran_order", scan_order},
      {"shape", scan_shape},
  };
  gboolean seen[G_N_ELEMENTS (keys)] = {FALSE};
  Scanner scanner = {text, text};

  if (!take (&scanner, "{"))
    return fail_expecting (&scanner, "{", error);

  for (guint count = 0; count < G_N_ELEMENTS (keys); count++) {
    if (count > 0 && !take (&scanner, ","))
      return fail_expecting (&scanner, "a comma and another key", error);

    g_autofree gchar *name = scan_string (&scanner);
    guint key = 0;
    while (key < G_N_ELEMENTS (keys) && g_strcmp0 (name, keys[key].name) != 0)
      key++;
    if (key == G_N_ELEMENTS (keys) || seen[key] || !take (&scanner, ":"))
      return fail_expecting (
          &scanner, "descr, fortran_order and shape, once each", error);
    seen[key] = TRUE;
    if (!keys[key].scan (&scanner, header, error))
      return FALSE;
  }

  take (&scanner, ",");
  if (!take (&scanner, "}"))
    return fail_expecting (&scanner, "}", error);
  return (take (&scanner, "") && scanner.at == text + size) ||
      fail_expecting (&scanner, "the header's end", error);
}

/* Takes the bytes that it reads off @remaining. */
static gboolean
read_header (FILE *stream, gsize *remaining, Header *header, GError **error)
{
  guint8 start[GV_NPY_MAGIC_SIZE + 2] = {0};
  guint32 size = 0;

  if (!gv_read_bytes (stream, start, MIN (sizeof start, *remaining), error))
    return FALSE;
  if (memcmp (start, GV_NPY_MAGIC, GV_NPY_MAGIC_SIZE) != 0)
    return gv_fail (error, GV_ERROR_FILE,
        "it is not in the .npy format; save one array with numpy.save()");

  const guint major = start[GV_NPY_MAGIC_SIZE];
  const guint minor = start[GV_NPY_MAGIC_SIZE + 1];
  const gsize size_bytes = major == 1 ? 2 : 4;
  if (!gv_read_bytes (stream, &size, size_bytes, error))
    return FALSE;
  size = GUINT32_FROM_LE (size);
  if (major < 1 || major > 3 || minor != 0)
    return gv_fail (error, GV_ERROR_FILE,
        "it has .npy version %u.%u; save it in version 1, 2 or 3", major,
        minor);
  if (size > MAX_HEADER_SIZE)
    return gv_fail (error, GV_ERROR_FILE,
        "its .npy header of %u bytes is too long; save a plain array of "
        "numbers",
        size);

  g_autofree gchar *text = g_malloc0 (size + 1);
  *remaining -= MIN (*remaining, sizeof start + size_bytes + size);
  return gv_read_bytes (stream, text, size, error) &&
      parse_header (text, size, header, error);
}

/* G_MAXSIZE if there are too many to count. */
static gsize
count_values (const Header *header)
{
  gsize count = 1;

  for (guint axis = 0; axis < header->rank; axis++) {
    if (!g_size_checked_mul (&count, count, header->shape[axis]))
      count = G_MAXSIZE;
  }
  return count;
}

static GvArray *
from_fortran_order (const GvArray *source, GError **error)
{
  GvArray *array =
      gv_array_new (source->type, source->rank, source->shape, error);
  const gsize size = gv_types[source->type].size;

  for (gsize from = 0; array && from < source->count; from++) {
    gsize to = 0;
    gsize rest = from;

    for (guint axis = 0; axis < source->rank; axis++) {
      to = to * source->shape[axis] + rest % source->shape[axis];
      rest /= source->shape[axis];
    }
    memcpy ((guint8 *) array->data + to * size,
        (const guint8 *) source->data + from * size, size);
  }
  return array;
}

GvArray *
gv_npy_read (FILE *stream, gsize size, gsize max_values, GError **error)
{
  Header header = {0};
  gsize needed;

  if (!read_header (stream, &size, &header, error))
    return NULL;

  const gsize count = count_values (&header);
  if (!gv_check_value_count (count, max_values, error))
    return NULL;
  if (!g_size_checked_mul (&needed, count, gv_types[header.type].size))
    needed = G_MAXSIZE;
  if (size != needed) {
    gv_fail (error, GV_ERROR_FILE,
        "it %s: its shape needs %zu bytes of values and it has %zu; save it "
        "again",
        size < needed ? "is truncated" : "holds more than one array", needed,
        size);
    return NULL;
  }

  g_autoptr (GvArray) array =
      gv_array_new (header.type, header.rank, header.shape, error);
  if (!array || !gv_read_values (stream, array, header.byte_order, error))
    return NULL;
  for (gsize i = 0; header.is_bool && i < count; i++)
    ((guint8 *) array->data)[i] = ((guint8 *) array->data)[i] != 0;
  if (header.fortran_order && header.rank > 1)
    return from_fortran_order (array, error);
  return g_steal_pointer (&array);
}
