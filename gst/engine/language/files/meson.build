engine_sources += files(
  'cells.c',
  'doubts.c',
  'files.c',
  'foreign.c',
  'index.c',
  'npy.c',
  'plain.c',
  'raw.c',
  'remarks.c',
  'survey.c',
  'table.c',
  'text.c',
)
