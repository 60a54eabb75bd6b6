# Where tools/libtorch puts PyTorch's wheel for NVIDIA GPUs.
channels:
  - conda-forge
dependencies:
  - python=3.12
  - pip
