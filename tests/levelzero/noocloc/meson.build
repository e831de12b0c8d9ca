# With this folder first on the library path, libocloc cannot be opened.
foreach library : ['libocloc.so', 'libocloc_legacy1.so']
  configure_file(output: library, configuration: {})
endforeach
no_ocloc_folder = meson.current_build_dir()
