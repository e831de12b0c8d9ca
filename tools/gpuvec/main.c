#include "commands.h"

#include <locale.h>
#include <stdio.h>
#include <stdlib.h>

static const struct {
  const gchar *name;
  int (*run) (int argc, char **argv);
  const gchar *summary;
} commands[] = {
    {"devices", gpuvec_devices, "List back ends and devices"},
    {"explain", gpuvec_explain, "Show the stages and kernels of a chain"},
    {"check", gpuvec_check, "Test every device against the reference"},
    {"bench", gpuvec_bench, "Measure each device beside its own limits"},
};

static void
print_usage (FILE *stream)
{
  fputs ("Usage: gpuvec COMMAND [OPTION...]\n\n", stream);
  for (gsize i = 0; i < G_N_ELEMENTS (commands); i++)
    fprintf (stream, "  %-9s%s\n", commands[i].name, commands[i].summary);
  fputs ("\n'gpuvec COMMAND --help' lists a command's options.\n", stream);
}

gboolean
gpuvec_parse_options (
    int argc, char **argv, const gchar *summary, const GOptionEntry *entries)
{
  g_autoptr (GOptionContext) context = g_option_context_new (NULL);
  g_autoptr (GError) error = NULL;

  g_option_context_set_summary (context, summary);
  g_option_context_add_main_entries (context, entries, NULL);
  if (!g_option_context_parse (context, &argc, &argv, &error)) {
    g_printerr ("%s: %s\n", g_get_prgname (), error->message);
    return FALSE;
  }
  if (argc > 1) {
    g_printerr ("%s: unexpected argument '%s'\n", g_get_prgname (), argv[1]);
    return FALSE;
  }
  return TRUE;
}

static int
dispatch (int argc, char **argv)
{
  if (g_str_equal (argv[0], "--help") || g_str_equal (argv[0], "-h")) {
    print_usage (stdout);
    return EXIT_SUCCESS;
  }
  if (g_str_equal (argv[0], "--version")) {
    puts ("gpuvec " GV_VERSION);
    return EXIT_SUCCESS;
  }
  for (gsize i = 0; i < G_N_ELEMENTS (commands); i++) {
    if (g_str_equal (argv[0], commands[i].name)) {
      g_autofree gchar *name = g_strconcat ("gpuvec ", argv[0], NULL);

      g_set_prgname (name);
      return commands[i].run (argc, argv);
    }
  }
  g_printerr ("gpuvec: no command is called '%s'\n\n", argv[0]);
  print_usage (stderr);
  return GPUVEC_EXIT_USAGE;
}

int
main (int argc, char **argv)
{
  /* Only the character set: numbers keep their decimal point. */
  setlocale (LC_CTYPE, "");
  if (argc < 2) {
    print_usage (stderr);
    return GPUVEC_EXIT_USAGE;
  }

  int status = dispatch (argc - 1, argv + 1);

  if (fflush (stdout) != 0 || ferror (stdout)) {
    g_printerr ("gpuvec: the output could not be written\n");
    return EXIT_FAILURE;
  }
  return status;
}
