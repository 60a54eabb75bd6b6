# libtorch for NVIDIA GPUs, with its CUDA libraries (6 GB). DJL's native library is built for this version alone.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - pip
  - pip:
      - torch==2.7.1
