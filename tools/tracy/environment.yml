# The client of the Tracy profiler. tools/tracy/install installs it into the user's cache.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - tracy-profiler-client=0.13.1
