kernel_sources = custom_target('kernels',
  input: files(
    'fp64.cl',
    'map.cl',
    'numbers.cl',
    'product.cl',
    'product_blocks.cl',
    'product_finish.cl',
    'product_reduce.cl',
    'product_tiles.cl',
    'words.cl',
  ),
  output: 'kernels.c',
  command: [find_program('embed.py'), '@OUTPUT@', '@INPUT@'])
