# The peers that benchmarks are timed against. bench/install installs it into the user's cache.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - ffmpeg=9.0=gpl*
  - lua=5.5
  - mesa-lavapipe=26.2 # The CPU driver that Ghostlight bundles.
  - nodejs=22
  - numpy=2.5
  - python=3.13
