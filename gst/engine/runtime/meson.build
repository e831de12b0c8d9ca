engine_sources += files(
  'batch.c',
  'block.c',
  'device.c',
  'diskcache.c',
  'history.c',
  'import.c',
  'launch.c',
  'module.c',
  'move.c',
  'pool.c',
  'program.c',
  'selection.c',
)
