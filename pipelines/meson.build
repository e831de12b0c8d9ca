embed_example = executable('embed', 'embed/embed.c',
  dependencies: [gst_deps, gst_app_dep])
