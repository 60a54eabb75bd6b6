/** A model as a graph of operators on float32 tensors. Maps are batch × height × width × channels. */
@NullMarked
package io.bifocal.graph;

import org.jspecify.annotations.NullMarked;
