/** The ONNX back end: a graph written with standard operators, and run in ONNX Runtime. */
@NullMarked
package io.bifocal.runtime.onnx;

import org.jspecify.annotations.NullMarked;
