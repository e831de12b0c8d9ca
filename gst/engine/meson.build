engine_sources += files(
  'array.c',
  'diskcache.c',
  'error.c',
  'layout.c',
  'log.c',
  'steps.c',
  'types.c',
)

subdir('files')
subdir('generator')
