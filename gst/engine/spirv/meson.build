engine_sources += files(
  'check.c',
  'entry.c',
  'grammar.c',
  'read.c',
  'spirv.c',
)
