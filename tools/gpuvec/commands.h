/* The commands of gpuvec. Each gets its own name as argv[0], and returns the
 * exit status. */
#pragma once

#include <glib.h>
#include <string.h>

#define GPUVEC_EXIT_USAGE 2

int gpuvec_devices (int argc, char **argv);
int gpuvec_explain (int argc, char **argv);
int gpuvec_check (int argc, char **argv);
int gpuvec_bench (int argc, char **argv);

/* For a command that takes only options. Handles --help; on a mistake it prints
 * what is wrong and returns FALSE. */
gboolean gpuvec_parse_options (
    int argc, char **argv, const gchar *summary, const GOptionEntry *entries);

/* Whether --only, whose value is @only or which is absent, leaves @name in. */
static inline gboolean
gpuvec_is_chosen (const gchar *name, const gchar *only)
{
  return !only || strstr (name, only);
}
