/** Who may use the API and the console. */
@NullMarked
package io.bifocal.web.access;

import org.jspecify.annotations.NullMarked;
