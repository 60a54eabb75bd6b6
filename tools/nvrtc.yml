# Lets `./bifocal test` compile the CUDA kernel on a machine with no GPU.
channels:
  - conda-forge
dependencies:
  - cuda-nvrtc=12
