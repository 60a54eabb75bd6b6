/** The model families and their presets. */
@NullMarked
package io.bifocal.web.family;

import org.jspecify.annotations.NullMarked;
