/** The local stack: a home folder and the processes that serve it. */
@NullMarked
package io.bifocal.cli.local;

import org.jspecify.annotations.NullMarked;
