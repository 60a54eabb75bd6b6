/** The selective scan, the one operator that libtorch lacks. */
@NullMarked
package io.bifocal.runtime.scan;

import org.jspecify.annotations.NullMarked;
