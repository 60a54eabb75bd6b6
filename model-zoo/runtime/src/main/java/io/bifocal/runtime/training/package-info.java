/** Training that can stop after any update and resume to the very same weights. */
@NullMarked
package io.bifocal.runtime.training;

import org.jspecify.annotations.NullMarked;
