# ranges.c runs one set of kernels, as source on some beds and as SPIR-V on others.
has_opencl = '-DGV_HAVE_OPENCL' in engine_args
spirv_folder = {'GPUVEC_TEST_SPIRV': meson.current_build_dir()}
ranges = executable('kernel-ranges', 'ranges.c', dependencies: element_dep)
if has_opencl
  bed_tests += {
    'program': ranges,
    'env': {'GPUVEC_TEST_KERNELS': meson.current_source_dir() / 'kernels.cl'},
    'beds': ['pocl', 'oclgrind'],
  }
endif

# The stand-in needs libocloc, which comes with the program.
if 'standin' not in beds
  subdir_done()
endif
ocloc = find_program('ocloc', required: in_ci)
if not ocloc.found()
  subdir_done()
endif

modules = []
foreach name, recipe : {
  'kernels': ['kernels.cl', '-device', 'adln'],
  'double': ['kernels.cl', '-device', 'skl', '-options', '-DWITH_DOUBLE'],
  'small': ['kernels.cl', '-device', 'adln', '-32'],
  'unusual': ['unusual.cl', '-device', 'adln', '-options', '-cl-std=CL2.0'],
  'debug': ['unusual.cl', '-device', 'adln',
    '-options', '-cl-std=CL3.0 -g -cl-opt-disable'],
}
  arguments = []
  foreach argument : recipe
    arguments += argument.endswith('.cl') ? ['-file', '@INPUT@'] : argument
  endforeach
  modules += custom_target(input: recipe[0], output: name + '.spv',
    command: [ocloc, 'compile', '-q', '-spv_only', arguments,
      '-out_dir', '@OUTDIR@', '-output', name, '-output_no_suffix'],
    build_by_default: true)
endforeach

modules_dep = declare_dependency(
  link_with: static_library('gvmodules', 'modules.c', dependencies: element_dep),
  dependencies: element_dep)
loaders = ['standin-queue-shared', 'standin-immediate-device']
choosers = ['standin', 'standin-no-ocloc'] + capture_beds
if has_opencl
  loaders += ['intel-cpu-buffer', 'intel-cpu-shared']
  choosers += 'intel-cpu-buffer'
endif

bed_tests += {
  'program': ranges,
  'env': {'GPUVEC_TEST_KERNELS': meson.current_build_dir() / 'kernels.spv'},
  'depends': modules,
  'beds': loaders,
}
foreach name, its_beds : {'reading': ['cpu'], 'devices': choosers}
  bed_tests += {
    'program': executable('spirv-' + name, name + '.c', link_with: control,
      dependencies: modules_dep),
    'env': spirv_folder,
    'depends': modules,
    'beds': its_beds,
  }
endforeach
bed_tests += {
  'name': 'spirv-tool',
  'program': test_python.full_path(),
  'args': ['-B', files('test_tool.py')],
  'env': spirv_folder + {'GPUVEC_TEST_COMMAND': gpuvec.full_path()},
  'depends': [modules, gpuvec],
  'beds': has_opencl ? ['standin-no-ocloc'] : [],
}
