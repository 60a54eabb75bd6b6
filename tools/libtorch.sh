# shellcheck shell=bash
# Points DJL at a libtorch for NVIDIA GPUs, and installs one unless PYTORCH_LIBRARY_PATH already names it.

use_gpu_libtorch() {
  if [[ -z ${PYTORCH_LIBRARY_PATH:-} ]]; then
    PYTORCH_LIBRARY_PATH=$("$root/tools/install" "$root/tools/libtorch.yml" "libtorch for the GPU") || exit
    PYTORCH_LIBRARY_PATH+=/lib/python3.12/site-packages/torch/lib
  fi
  # The flavour picks DJL's native library. Its only one for CUDA also links to the wheel for CUDA 12.6.
  export PYTORCH_LIBRARY_PATH PYTORCH_FLAVOR=${PYTORCH_FLAVOR:-cu128}
}
