/** Object detection: boxes with classes. */
@NullMarked
package io.bifocal.data.detection;

import org.jspecify.annotations.NullMarked;
