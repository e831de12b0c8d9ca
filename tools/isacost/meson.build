if '-DGV_HAVE_LEVEL_ZERO' in engine_args
  isacost_record = executable('isacost-record', 'record.c', 'recorder.c',
    dependencies: measure_dep)
  isacost_run = find_program('run')
endif
