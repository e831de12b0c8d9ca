engine_sources += files(
  'check.c',
  'entry.c',
  'grammar.c',
  'spirv.c',
)
