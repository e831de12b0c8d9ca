engine_sources += files(
  'bindings.c',
  'chain.c',
  'expression.c',
  'parser.c',
  'tokens.c',
)

subdir('files')
