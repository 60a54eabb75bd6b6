package io.bifocal.registry;

import java.net.URI;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/** See docs/configuration.md. */
@ConfigurationProperties("bifocal")
public record RegistryProperties(
        @DefaultValue Connection database,
        @Nullable String artifacts,
        @DefaultValue Mlflow mlflow) {
    public record Connection(
            @Nullable String url,
            @DefaultValue("bifocal") String user,
            @DefaultValue("") String password) {
        @Override
        public String toString() {
            return user + " at " + url;
        }
    }

    public record Mlflow(@Nullable URI url) {}
}
