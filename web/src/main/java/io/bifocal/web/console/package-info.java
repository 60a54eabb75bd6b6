/** What every page of the console shares. */
@NullMarked
package io.bifocal.web.console;

import org.jspecify.annotations.NullMarked;
