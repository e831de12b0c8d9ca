test('tool-measure',
  executable('tool-measure', 'measure.c', dependencies: measure_dep),
  env: test_env,
  timeout: 300)

test('tool-clip',
  executable('tool-clip', 'clip.c', clip_source,
    dependencies: [measure_dep, gst_check_dep]),
  env: test_env,
  timeout: 300)

tool_beds = ['cpu']
benchmark_jobs = ['cpu', 'cpu-video', 'cpu-reduce', 'cpu-audio',
  'cpu-threads', 'soak/long-*-cpu', 'soak/scaling-cpu', 'soak/pixels-cpu']
# gst-launch cannot load a sanitized plugin.
if get_option('b_sanitize') == 'none'
  benchmark_jobs += ['soak/footprint-cpu', 'soak/letterbox-memory-cpu',
    'soak/start-up-cpu']
endif
if '-DGV_HAVE_OPENCL' in engine_args
  tool_beds += 'pocl'
  benchmark_jobs += ['device/addinc-1GiB', 'device/gamma-1920x1080',
    'bus/*-4MiB', 'bus/*-4KiB', 'sgemv/sgemv-1024x1024x1', 'sweep/addinc-4KiB',
    'video/nv12-1920x1080', 'reduce/autorange-*', 'audio']
endif
bed_tests += {
  'name': 'tool-benchmark',
  'program': test_python.full_path(),
  'args': [files('benchmark.py'), benchmark_run.full_path(), benchmark_worker,
    benchmark_jobs],
  'depends': [plugin],
  'beds': [tool_beds[-1]],
}

if 'standin' in beds
  tool_beds += ['standin', 'capture-level-zero']
endif
bed_tests += {
  'name': 'tool-commands',
  'program': test_python.full_path(),
  'args': [files('commands.py'), gpuvec],
  'beds': tool_beds,
}

if 'va-standin' in beds
  stale_driver = custom_target(output: 'stale_drv_video.so',
    input: static_library('stale-va', 'stale.c',
      c_args: '-DMOCK_DRIVER="@0@"'.format(
        va_env['GPUVEC_TEST_VA'] / 'mock_drv_video.so'),
      dependencies: va_headers,
      kwargs: plain),
    command: [cc.cmd_array(), '-shared', '-o', '@OUTPUT@',
      '-Wl,--whole-archive', '@INPUT@', '-Wl,--no-whole-archive'],
    build_by_default: true)
  bed_tests += {
    'name': 'tool-imports',
    'program': on_va.full_path(),
    'args': ['mock', test_python.full_path(), files('imports.py'), gpuvec,
      stale_driver],
    'beds': ['va-standin'],
  }
endif
