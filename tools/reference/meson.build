# It has no include path into gst/, so it cannot share code with the engine.
reference_dep = declare_dependency(
  link_with: static_library('gvreference',
    'numbers.c', 'ranges.c', 'chain.c', 'evaluate.c',
    'draw.c', 'files.c', 'operands.c', 'case.c', 'recipe.c',
    'media.c', 'run.c',
    dependencies: glib_deps + gst_deps),
  include_directories: include_directories('..'),
  dependencies: glib_deps + gst_deps)
