# These need the devices of a virtual machine; see `run`.
libdrm = dependency('libdrm', required: false)
if not libdrm.found()
  subdir_done()
endif

foreach name : ['cameras', 'warm']
  executable('vm-' + name, name + '.c', 'rig.c',
    dependencies: test_dep,
    build_by_default: false)
endforeach
executable('vm-fences', 'fences.c', 'polls.c', 'rig.c', 'vgem.c',
  dependencies: [test_dep, libdrm.partial_dependency(compile_args: true)],
  link_args: '-Wl,--wrap=poll',
  build_by_default: false)
