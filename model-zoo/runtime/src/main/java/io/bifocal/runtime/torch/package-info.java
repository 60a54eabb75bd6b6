/** The PyTorch back end: a graph printed as TorchScript and run through DJL. */
@NullMarked
package io.bifocal.runtime.torch;

import org.jspecify.annotations.NullMarked;
