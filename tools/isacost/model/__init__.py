"""A model of what the element's kernels cost an N100. See docs/n100.md."""
