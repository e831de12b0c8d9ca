engine_sources += files(
  'array.c',
  'error.c',
  'language/chain.c',
  'language/parser.c',
  'language/tokens.c',
  'layout.c',
  'log.c',
  'plan.c',
  'planner.c',
  'reach.c',
  'runtime/block.c',
  'runtime/device.c',
  'runtime/diskcache.c',
  'runtime/module.c',
  'runtime/pool.c',
  'runtime/program.c',
  'runtime/selection.c',
  'sources.c',
  'stager.c',
  'steps.c',
  'traits.c',
  'types.c',
)

subdir('language/files')
subdir('generator')
