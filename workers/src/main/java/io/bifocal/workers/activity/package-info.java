/** What every activity does: beat, report progress, stop when asked and explain failure. */
@NullMarked
package io.bifocal.workers.activity;

import org.jspecify.annotations.NullMarked;
