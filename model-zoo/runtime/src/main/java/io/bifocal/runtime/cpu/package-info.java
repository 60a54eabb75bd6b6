/** Kernels for the CPU, on the Vector API. They work on libtorch's memory and its threads. */
@NullMarked
package io.bifocal.runtime.cpu;

import org.jspecify.annotations.NullMarked;
