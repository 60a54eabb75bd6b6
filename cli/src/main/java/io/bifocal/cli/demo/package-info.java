/** Both models through every stage, on generated scenes. */
@NullMarked
package io.bifocal.cli.demo;

import org.jspecify.annotations.NullMarked;
