engine_sources += files(
  'bindings.c',
  'chain.c',
  'expression.c',
  'likeness.c',
  'parser.c',
  'tokens.c',
)

subdir('files')
