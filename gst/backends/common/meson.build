engine_sources += files('library.c', 'signals.c')
engine_deps += dependency('dl')
