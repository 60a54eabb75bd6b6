/** Commands about models. */
@NullMarked
package io.bifocal.cli.model;

import org.jspecify.annotations.NullMarked;
