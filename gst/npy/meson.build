# These two need no pads, so the fuzzer has them too.
npy_cutter_sources = files('cutter.c', 'positions.c')

npy_sources = npy_cutter_sources + files(
  'autoplug.c',
  'downstream.c',
  'gstnpyenc.c',
  'gstnpyparse.c',
  'packer.c',
  'puller.c',
  'upstream.c',
)
