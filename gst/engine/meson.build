engine_sources += files(
  'array.c',
  'error.c',
  'forecast.c',
  'layout.c',
  'log.c',
  'planner.c',
  'types.c',
)

subdir('generator')
subdir('language')
subdir('plan')
subdir('runtime')
subdir('spirv')
subdir('steps')
