tensors_dep = declare_dependency(
  link_with: static_library('gvtensortest', 'wire.c',
    include_directories: '../element',
    dependencies: element_dep),
  include_directories: include_directories('../element'),
  dependencies: element_dep)

bed_tests += {
  'program': executable('tensor-lanes', 'lanes.c', dependencies: tensors_dep),
}

# What does not depend on the back end.
bed_tests += {
  'program': executable('tensors',
    'tensors.c', 'several.c', 'flexible.c', 'neighbours.c', 'standins.c',
    dependencies: tensors_dep),
  'beds': ['cpu'],
}
