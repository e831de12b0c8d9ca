worker_sources = files(
  'worker/elements.c',
  'worker/firfilters.c',
  'worker/library.c',
  'worker/main.c',
  'worker/openblas.c',
)
worker_args = []

worker_opencl_dep = dependency('OpenCL', required: false)
if worker_opencl_dep.found()
  worker_args += '-DGV_WORKER_HAS_OPENCL'
  worker_sources += files(
    'worker/clblast.c',
    'worker/opencl.c',
    'worker/rawlimits.c',
  )
endif

worker_loops = []
if host_machine.cpu_family() == 'x86_64'
  worker_args += ['-DGV_WORKER_HAS_LOOPS',
    '-DGV_WORKER_COMPILER="@0@ @1@"'.format(cc.get_id(), cc.version())]
  worker_sources += files('worker/fftw.c', 'worker/libyuv.c', 'worker/plainc.c')
  worker_loops = static_library('gvpeerloops', 'worker/loops.c',
    # A short loop that happens to cross a cache line can be far slower.
    c_args: ['-O3', '-mavx2', '-mfma', '-falign-loops=64'],
    dependencies: measure_dep.partial_dependency(
      compile_args: true, includes: true))
endif

benchmark_worker = executable('gpuvec-worker', worker_sources,
  c_args: worker_args,
  link_with: worker_loops,
  dependencies: [measure_dep, worker_opencl_dep])
benchmark_run = find_program('run')
