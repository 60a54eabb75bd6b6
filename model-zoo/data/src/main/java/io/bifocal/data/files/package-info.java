/** Listing and reading, within limits, the files that users bring. */
@NullMarked
package io.bifocal.data.files;

import org.jspecify.annotations.NullMarked;
