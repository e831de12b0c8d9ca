engine_sources += kernel_sources
engine_sources += files(
  'batch.c',
  'body.c',
  'constant.c',
  'generator.c',
  'geometry.c',
  'map.c',
  'operand.c',
  'product.c',
  'ranges.c',
  'routine.c',
  'signature.c',
  'user.c',
)
