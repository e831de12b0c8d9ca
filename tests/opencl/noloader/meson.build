# With this folder first on the library path, neither loader can be opened.
foreach loader : ['libOpenCL.so.1', 'libze_loader.so.1']
  configure_file(output: loader, configuration: {})
endforeach
no_loader_folder = meson.current_build_dir()
