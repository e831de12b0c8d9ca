engine_sources += files(
  'batch.c',
  'block.c',
  'device.c',
  'diskcache.c',
  'launch.c',
  'module.c',
  'pool.c',
  'program.c',
  'selection.c',
)
