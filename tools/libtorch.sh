# shellcheck shell=bash
# Points DJL at a libtorch for NVIDIA GPUs, and installs one unless PYTORCH_LIBRARY_PATH already names it.

use_gpu_libtorch() {
  local prefix
  if [[ -z ${PYTORCH_LIBRARY_PATH:-} ]]; then
    prefix=$("$root/tools/install" "$root/tools/libtorch.yml" "Python") || exit
    if [[ ! -e $prefix/.torch ]]; then
      need_space "$cache" 10000 "installing libtorch for the GPU"
      echo "Installing libtorch for the GPU from PyPI (once)..." >&2
      # DJL's native library is built for this version alone.
      flock "$cache/lock" "$prefix/bin/python" -I -m pip install --quiet --no-compile --no-cache-dir \
        --root-user-action=ignore torch==2.7.1 >&2 ||
        fail "could not install libtorch for the GPU. docs/gpu.md says how to bring your own."
      touch "$prefix/.torch"
    fi
    PYTORCH_LIBRARY_PATH=$prefix/lib/python3.12/site-packages/torch/lib
  fi
  # The flavour picks DJL's native library. Its only one for CUDA also links to this wheel, which has CUDA 12.6.
  export PYTORCH_LIBRARY_PATH PYTORCH_FLAVOR=${PYTORCH_FLAVOR:-cu128}
}
