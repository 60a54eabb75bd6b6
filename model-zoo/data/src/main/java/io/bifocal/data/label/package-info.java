/** Label files in each format, and the rules that make boxes of them. */
@NullMarked
package io.bifocal.data.label;

import org.jspecify.annotations.NullMarked;
