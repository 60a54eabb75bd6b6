/** LDFE: object detection from RGB with infrared. */
@NullMarked
package io.bifocal.models.ldfe;

import org.jspecify.annotations.NullMarked;
