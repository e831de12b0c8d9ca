/* A driver library that is opened at run time, so that the plugin loads on a
 * machine without it. */
#pragma once

#include "engine/error.h"

typedef struct {
  const gchar *name;
  gsize offset; /* of its function pointer in the table */
  gboolean optional; /* stays NULL if the library lacks it */
} GvSymbol;

/* A static variable, with @loaded and @file left at zero. */
typedef struct {
  const gchar *const *files; /* NULL-terminated; the first that opens is used */
  const gchar *advice; /* ends each error, such as "install the package x" */
  const GvSymbol *symbols;
  guint n_symbols;
  gpointer table;
  gboolean loaded;
  const gchar *file; /* the one that opened */
} GvLibrary;

/* Opens the library and fills its table, unless that has been done. It is never
 * unloaded. A failure is GV_ERROR_NO_DEVICE, names the missing file or symbol,
 * and is tried again by the next call. Safe from any thread. */
gboolean gv_library_load (GvLibrary *library, GError **error);

/* Appends to @text what tells one build of the library from the next, if it can
 * be loaded: a compiler's version cannot always be asked for. */
void gv_library_append_build (GvLibrary *library, gchar *text, gsize room);
/* Likewise for Intel's graphics compiler, which is packaged apart from the
 * drivers that load it. */
void gv_append_igc_build (gchar *text, gsize room);
