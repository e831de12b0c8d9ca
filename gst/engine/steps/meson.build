engine_sources += files(
  'arithmetic.c',
  'formula.c',
  'function.c',
  'kernel.c',
  'lookup.c',
  'operands.c',
  'product.c',
  'shapes.c',
  'step.c',
  'streams.c',
  'table.c',
  'video.c',
)
