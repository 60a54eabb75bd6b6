/** Adding and listing datasets. */
@NullMarked
package io.bifocal.web.dataset;

import org.jspecify.annotations.NullMarked;
