/** Checks and times Bifocal on a real GPU. The script e2e/gpu/run starts these programs. */
@NullMarked
package io.bifocal.gpu;

import org.jspecify.annotations.NullMarked;
