if '-DGV_HAVE_OPENCL' not in engine_args
  subdir_done()
endif

if gmm_tiles_dep.found()
  tiles = executable('import-tiles', 'tiles.c', link_with: rig,
    include_directories: include_directories('..'),
    dependencies: [test_dep, gmm_tiles_dep])
  bed_tests += {'program': tiles, 'beds': ['oclgrind']}
  bed_tests += {
    'program': tiles,
    'env': {'GST_CHECKS': 'test_frames_move'},
    'beds': ['pocl', 'opencl-discrete'],
  }
endif

importing_beds = ['opencl-integrated']
if 'standin' in beds
  importing_beds += 'standin'
endif
dmabufs = executable('import-dmabufs', 'dmabufs.c', 'camera.c', 'copies.c',
  'lifetimes.c',
  dependencies: test_dep)
bed_tests += {'program': dmabufs, 'beds': importing_beds}

bed_tests += {
  'program': executable('import-traits', 'traits.c', dependencies: test_dep),
  'beds': ['cpu'],
}
