package io.bifocal.workers.activity;

/** See docs/configuration.md. */
@ConfigurationProperties("bifocal")
public record WorkerProperties(@DefaultValue Worker worker, @DefaultValue Ready ready) {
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
