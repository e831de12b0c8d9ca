if '-DGV_HAVE_LEVEL_ZERO' not in engine_args
  subdir_done()
endif

# Without these the tests are left out, except in CI.
in_ci = run_command('sh', '-c', 'test "$CI" = true', check: false).returncode() == 0
llvm_spirv = find_program('llvm-spirv-15', required: in_ci)
opencl_loader = dependency('OpenCL', required: in_ci)
ze_loader = cc.find_library('ze_loader', required: in_ci)
foreach needed : [llvm_spirv, opencl_loader, ze_loader,
    cc.find_library('ocloc', required: in_ci)]
  if not needed.found()
    subdir_done()
  endif
endforeach

subdir('standin')
subdir('newloader')
subdir('noocloc')

validation = {
  'GPUVEC_TEST_PROPS': 'backend=level-zero',
  'ZE_ENABLE_VALIDATION_LAYER': '1',
  'ZE_ENABLE_PARAMETER_VALIDATION': '1',
}

# The stand-in's beds.
on_standin = validation + {
  'GPUVEC_TEST_DRIVER': 'pocl',
  'ZE_ENABLE_ALT_DRIVERS': standin.full_path(),
  # Else PoCL compiles again for each work-group size.
  'POCL_WORK_GROUP_SPECIALIZATION': '0',
}
standin_beds = {
  'standin': on_standin,
  'standin-new-loader': on_standin + {'LD_LIBRARY_PATH': new_loader_folder},
  'standin-no-ocloc': on_standin + {
    'LD_LIBRARY_PATH': no_ocloc_folder,
    # It refuses OpenCL C as a module format.
    'ZE_ENABLE_PARAMETER_VALIDATION': '0',
  },
}
mode_beds = []
foreach submit : ['queue', 'immediate']
  foreach memory : ['shared', 'host', 'device']
    name = 'standin-@0@-@1@'.format(submit, memory)
    props = 'backend=level-zero submit=@0@ memory=@1@'.format(submit, memory)
    standin_beds += {name: on_standin + {'GPUVEC_TEST_PROPS': props}}
    mode_beds += name
  endforeach
endforeach
beds += standin_beds
common_beds += mode_beds
foreach name : standin_beds.keys()
  bed_depends += {name: [standin]}
endforeach
bed_depends += {'standin-new-loader': [standin, new_loader]}

# Intel's driver as an N100. Receiver 1 writes to the file that is named, and
# executes nothing. Use no other: some open sockets.
in_capture = validation + {
  'NEOReadDebugKeys': '1',
  'SetCommandStreamReceiver': '1',
  'ProductFamilyOverride': 'adln',
  'HardwareInfoOverride': '1x2x16',
  'AUBDumpCaptureFileName': '/dev/null',
  'UseAubStream': '0',
  'NEO_CACHE_PERSISTENT': '0',
}
beds += {
  'capture-level-zero': in_capture + {'ZE_ENABLE_ALT_DRIVERS': ''},
  'capture-opencl': in_capture + {
    'GPUVEC_TEST_PROPS': 'backend=opencl',
    'OCL_ICD_VENDORS': '/etc/OpenCL/vendors/intel.icd',
  },
}
capture_beds = ['capture-level-zero']
if '-DGV_HAVE_OPENCL' in engine_args
  capture_beds += 'capture-opencl'
endif

control = static_library('control', 'control.c', dependencies: test_dep)
foreach name, its_beds : {
  'choice': ['standin'],
  'compiling': ['standin', 'capture-level-zero'],
  'failures': ['standin'],
  'fallbacks': ['standin-no-ocloc'],
  'hostility': ['standin'],
  'imports': ['standin'],
  'kills': ['standin'],
  'loading': ['standin', 'standin-new-loader'],
  'running': ['standin'],
}
  bed_tests += {
    'program': executable('levelzero-' + name, name + '.c',
      link_with: control, dependencies: rig_dep),
    'beds': its_beds,
  }
endforeach

compiler = shared_library('igc', 'compiler.c', soversion: '2')
bed_tests += {
  'program': executable('compiler-upgrade', 'upgrade.c', link_with: control,
    dependencies: test_dep),
  'env': {'GPUVEC_TEST_COMPILER': compiler.full_path()},
  'depends': [compiler],
  'beds': ['standin'] + capture_beds,
}

bed_tests += {
  'program': executable('capture', 'capture.c', 'spills.c', link_with: control,
    dependencies: [rig_dep, reference_dep, opencl_loader, ze_loader]),
  'beds': capture_beds,
}

foreach flags, reason : {'keeps-fds': [], 'no-import': ['does not import']}
  bed_tests += {
    'program': test_python.full_path(),
    'name': 'listing-with-' + flags,
    'args': [listing_test, gpuvec, reason],
    'env': {'GPUVEC_STANDIN': flags},
    'beds': ['standin'],
  }
endforeach

# Other folders' tests that concern this back end too: which checks, and where.
borrowed = {
  'mix-broadcast': ['*', ['standin']],
  'mix-jobs': ['*', mode_beds],
  'mix-stack': ['*', ['standin']],
  'stress-buffers': ['*', ['standin']],
  'stress-threads': ['eos_flush_and_ready_race', ['standin-immediate-device']],
}
if '-DGV_HAVE_OPENCL' in engine_args
  borrowed += {
    'opencl-diskcache': ['a_second_process_*', ['standin']],
    'opencl-signals': ['handlers_are_as_they_were',
      ['standin'] + capture_beds],
    'pieces': ['*', ['standin-queue-shared', 'standin-immediate-device']],
    'user-kernel-errors': ['test_error_*', ['standin']],
  }
endif
by_name = {}
foreach entry : bed_tests
  by_name += {'name' in entry ? entry['name'] : entry['program'].name(): entry}
endforeach
foreach name, use : borrowed
  bed_tests += by_name[name] + {'env': {'GST_CHECKS': use[0]}, 'beds': use[1]}
endforeach

# The suite notices a missing barrier or wait, by a wrong value.
must_fail = find_program('must-fail')
foreach flag, check : {
  'no-stage-barriers': 'test_unfused_steps_run_in_order',
  'no-work-barriers': 'test_no_copy_from_a_file_or_between_elements',
  'no-waits': 'test_reused_buffer_is_read_again',
}
  bed_tests += {
    'program': must_fail.full_path(),
    'name': 'element-fails-with-' + flag,
    'args': [':F:.*' + check + '.*byte', element_suite],
    'env': {'GPUVEC_STANDIN': flag, 'GST_CHECKS': check},
    'beds': ['standin-queue-shared', 'standin-immediate-device'],
  }
endforeach

bed_tests += {
  'program': must_fail.full_path(),
  'name': 'check-fails',
  'args': ['WRONG', gpuvec, 'check', '--device', '0'],
  'beds': capture_beds,
}
