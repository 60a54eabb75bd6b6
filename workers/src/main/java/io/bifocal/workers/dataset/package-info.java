/** Spring Batch jobs that store and verify datasets. */
@NullMarked
package io.bifocal.workers.dataset;

import org.jspecify.annotations.NullMarked;
