/** The GPU's kernels: CUDA source that NVRTC compiles and the driver launches. */
@NullMarked
package io.bifocal.runtime.cuda;

import org.jspecify.annotations.NullMarked;
