package io.bifocal.runtime.torch;

import static org.assertj.core.api.Assertions.assertThat;

import io.bifocal.runtime.Device;
import org.junit.jupiter.api.Test;

class LibtorchTest {
    /** The build sets only the variable, so the properties here are the product's own doing. */
    @Test
    void startsWithReportingAndDownloadsOff() {
        assertThat(Libtorch.describe(Device.CPU)).startsWith("cpu, libtorch 2.");

        assertThat(System.getProperties())
                .containsEntry("OPT_OUT_TRACKING", "true")
                .containsEntry("ai.djl.offline", "true");
    }
}
