/** What every route shares: limits, errors and probes. */
@NullMarked
package io.bifocal.web.http;

import org.jspecify.annotations.NullMarked;
