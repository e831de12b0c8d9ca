engine_sources += kernel_sources
engine_sources += files(
  'address.c',
  'body.c',
  'constant.c',
  'fir.c',
  'fourier.c',
  'generator.c',
  'geometry.c',
  'map.c',
  'ops.c',
  'product.c',
  'routine.c',
  'scan.c',
  'signature.c',
  'team.c',
  'user.c',
)
