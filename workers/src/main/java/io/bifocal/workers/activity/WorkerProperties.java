package io.bifocal.workers.activity;

import io.bifocal.orchestrator.spec.Names;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/** See docs/configuration.md. */
@ConfigurationProperties("bifocal")
public record WorkerProperties(
        @DefaultValue Worker worker, @DefaultValue Ready ready) {
    public record Worker(
            @DefaultValue("cpu") String pool,
            @DefaultValue("cpu") String device,
            @DefaultValue("60s") Duration checkpoint,
            @DefaultValue("90s") Duration grace) {
        public Worker {
            Names.require("BIFOCAL_WORKER_POOL", pool);
        }
    }

    public record Ready(@Nullable String file) {}
}
