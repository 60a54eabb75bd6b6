/** Generated street scenes, for the demo and for tests. */
@NullMarked
package io.bifocal.data.scene;

import org.jspecify.annotations.NullMarked;
