/* Compiled programs in $XDG_CACHE_HOME/gpuvecop. Safe between threads and
 * processes. It never fails: what cannot be read is a miss, and what cannot be
 * written is dropped. */
#pragma once

#include <glib.h>

/* @key is a SHA-256 in hex of all that decides the binary. */
GBytes *gv_disk_cache_load (const gchar *key);
void gv_disk_cache_store (const gchar *key, GBytes *binary);
