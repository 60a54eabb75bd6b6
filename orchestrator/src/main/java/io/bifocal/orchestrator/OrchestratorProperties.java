package io.bifocal.orchestrator;

import java.util.List;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/** See docs/configuration.md. */
@ConfigurationProperties("bifocal")
public record OrchestratorProperties(
        @DefaultValue Temporal temporal,
        @DefaultValue Data data,
        @DefaultValue Pools pools) {
    public record Temporal(
            @DefaultValue("127.0.0.1:7233") String address,
            @DefaultValue("default") String namespace) {}

    /** @param roots the folders and S3 prefixes under which datasets may be read */
    public record Data(@DefaultValue List<String> roots) {}

    /** Where stages run unless the experiment says otherwise. */
    public record Pools(
            @DefaultValue("cpu") String train,
            @DefaultValue("cpu") String export) {}
}
