/** What a dataset holds and what is wrong with it. */
@NullMarked
package io.bifocal.data.report;

import org.jspecify.annotations.NullMarked;
