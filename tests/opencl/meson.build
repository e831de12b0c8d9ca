if '-DGV_HAVE_OPENCL' not in engine_args
  subdir_done()
endif

subdir('shim')
subdir('noloader')

# Stock plugins that link the real loader would be blacklisted for all tests.
registry = {'GST_REGISTRY': test_state / 'registry-without-opencl.bin'}

beds += {
  'opencl-discrete': beds['pocl'] + registry + {
    'LD_LIBRARY_PATH': opencl_shim_folder,
    'GPUVEC_SHIM': 'discrete',
  },
  'opencl-integrated': beds['pocl'] + registry + {
    'LD_LIBRARY_PATH': opencl_shim_folder,
    'GPUVEC_SHIM': 'integrated,usm',
  },
  'no-loader': registry + {
    'LD_LIBRARY_PATH': no_loader_folder,
    'GPUVEC_TEST_PLUGIN': plugin.full_path(),
  },
}
bed_depends += {
  'opencl-discrete': [opencl_shim],
  'opencl-integrated': [opencl_shim],
  'no-loader': [plugin],
}
common_beds += 'opencl-discrete'

foreach name, its_beds : {
  'devices': ['opencl-discrete'],
  'diskcache': ['pocl'],
  'faults': ['opencl-discrete'],
  'imports': ['opencl-integrated'],
  'kills': ['opencl-discrete'],
  'messages': ['opencl-discrete'],
  'noloader': ['no-loader'],
  'signals': ['pocl', 'intel-cpu-buffer'],
  'works': ['opencl-discrete'],
}
  bed_tests += {
    'program': executable('opencl-' + name, name + '.c', dependencies: rig_dep),
    'beds': its_beds,
  }
endforeach
