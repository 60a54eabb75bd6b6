/** Salient object detection: a mask per pair. */
@NullMarked
package io.bifocal.data.saliency;

import org.jspecify.annotations.NullMarked;
