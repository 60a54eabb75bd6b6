/** How the files of a folder make samples: descriptions, pairing, splits and scenes. */
@NullMarked
package io.bifocal.data.layout;

import org.jspecify.annotations.NullMarked;
