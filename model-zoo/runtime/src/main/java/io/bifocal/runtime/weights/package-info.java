/** Pretrained weights from safetensors and PyTorch files, read as data. */
@NullMarked
package io.bifocal.runtime.weights;

import org.jspecify.annotations.NullMarked;
