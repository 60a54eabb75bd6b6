/** What every device's kernels have in common. */
@NullMarked
package io.bifocal.runtime.kernel;

import org.jspecify.annotations.NullMarked;
