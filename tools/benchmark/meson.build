worker_sources = files(
  'worker/elements.c',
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

benchmark_worker = executable('gpuvec-worker', worker_sources,
  c_args: worker_args,
  dependencies: [measure_dep, worker_opencl_dep])
benchmark_run = find_program('run')
