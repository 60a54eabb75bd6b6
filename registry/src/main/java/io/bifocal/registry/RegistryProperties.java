package io.bifocal.registry;

import java.net.URI;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.util.unit.DataSize;

/** See docs/configuration.md. */
@ConfigurationProperties("bifocal")
public record RegistryProperties(
        @DefaultValue Connection database,
        @Nullable String artifacts,
        @DefaultValue Mlflow mlflow,
        @DefaultValue S3 s3) {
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

    public record S3(
            @Nullable URI endpoint,
            @DefaultValue("us-east-1") String region,
            @DefaultValue("") String accessKey,
            @DefaultValue("") String secretKey,
            @DefaultValue Cache cache) {
        @Override
        public String toString() {
            return String.valueOf(endpoint);
        }
    }

    public record Cache(
            @Nullable String folder, @DefaultValue("20GB") DataSize size) {}
}
