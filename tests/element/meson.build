element_dep = declare_dependency(
  link_with: static_library('gvelementtest', 'frames.c', 'support.c',
    dependencies: [test_dep, reference_dep]),
  dependencies: [test_dep, reference_dep])

# What every back end must do. Other folders run it on their own beds.
element_suite = executable('element',
  'element.c', 'bounds.c', 'chains.c', 'faults.c', 'kernels.c', 'memory.c',
  'messages.c', 'planes.c', 'signals.c', 'tables.c',
  dependencies: element_dep)
bed_tests += {'program': element_suite}

controller_dep = dependency('gstreamer-controller-1.0')
bed_tests += {
  'program': executable('following',
    'following.c', 'control.c', 'ramp.c', 'tape.c',
    dependencies: [element_dep, controller_dep]),
}

# What does not depend on the back end.
bed_tests += {
  'program': executable('behaviour',
    'behaviour.c', 'advice.c', 'buffers.c', 'caps.c', 'crop.c', 'encodings.c',
    'errors.c', 'formulas.c', 'geometry.c', 'live.c', 'numbers.c', 'origins.c',
    'pictures.c', 'properties.c', 'reference.c', 'refusals.c', 'shapes.c',
    'unit.c', 'untyped.c',
    dependencies: [element_dep, controller_dep]),
  'beds': ['cpu'],
}

bed_tests += {
  'name': 'check',
  'program': test_python.full_path(),
  'args': [files('check.py'), gpuvec],
  'beds': ['cpu'],
}
