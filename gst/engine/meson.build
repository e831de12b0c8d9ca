engine_sources += files(
  'array.c',
  'block.c',
  'chain.c',
  'device.c',
  'diskcache.c',
  'error.c',
  'layout.c',
  'log.c',
  'module.c',
  'parser.c',
  'plan.c',
  'planner.c',
  'pool.c',
  'program.c',
  'reach.c',
  'selection.c',
  'sources.c',
  'stager.c',
  'steps.c',
  'tokens.c',
  'traits.c',
  'types.c',
)

subdir('files')
subdir('generator')
