engine_sources += files(
  'cells.c',
  'files.c',
  'npy.c',
  'raw.c',
  'table.c',
  'text.c',
)
