# It has no include path into gst/, so it cannot share code with the engine.
reference_dep = declare_dependency(
  link_with: static_library('gvreference',
    # What a chain gives.
    'numbers.c', 'ops.c', 'stream.c', 'ranges.c', 'scalars.c', 'arithmetic.c',
    'formula.c', 'chain.c', 'values.c', 'taps.c', 'geometry.c', 'colour.c',
    'sums.c', 'ranking.c', 'reduce.c', 'smoothing.c', 'product.c', 'signals.c',
    'evaluate.c',
    # Random cases, and their runs through the element.
    'draw.c', 'files.c', 'operands.c', 'spelling.c', 'trees.c', 'layouts.c',
    'pictures.c', 'axes.c', 'refusals.c', 'builder.c', 'case.c', 'recipe.c',
    'groups.c', 'scenes.c', 'reductions.c', 'frames.c', 'media.c', 'mapping.c',
    'signal-steps.c', 'signal-recipes.c', 'compare.c', 'run.c',
    dependencies: glib_deps + gst_deps),
  include_directories: include_directories('..'),
  dependencies: glib_deps + gst_deps)
