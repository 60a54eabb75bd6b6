package io.bifocal.registry.artifact;

import static java.util.Objects.requireNonNull;

import io.bifocal.data.BadInputException;
import io.bifocal.registry.RegistryProperties;
import java.util.function.Supplier;
import org.springframework.util.function.SingletonSupplier;
import software.amazon.awssdk.auth.credentials.AnonymousCredentialsProvider;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.awscore.defaultsmode.DefaultsMode;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.core.checksums.ResponseChecksumValidation;
import software.amazon.awssdk.http.urlconnection.UrlConnectionHttpClient;
import software.amazon.awssdk.profiles.ProfileFile;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;

/** The one S3 server that the operator configured. */
public final class Buckets {
    private final Supplier<S3Client> client;

    public Buckets(RegistryProperties.S3 settings) {
        client = SingletonSupplier.of(() -> connect(settings));
    }

    public Bucket open(S3Address address) {
        return new Bucket(requireNonNull(client.get()), address);
    }

    /** States all that the SDK would otherwise look up in ~/.aws or ask a cloud's metadata address for. */
    private static S3Client connect(RegistryProperties.S3 settings) {
        if (settings.endpoint() == null) {
            throw new BadInputException("BIFOCAL_S3_ENDPOINT is not set, so this installation cannot use S3.");
        }
        return S3Client.builder()
                .endpointOverride(settings.endpoint())
                .forcePathStyle(true)
                .region(Region.of(settings.region()))
                .credentialsProvider(credentials(settings))
                .defaultsMode(DefaultsMode.STANDARD)
                .overrideConfiguration(
                        more -> more.defaultProfileFile(ProfileFile.aggregator().build()))
                // Not every server knows the newer checksums, and each file is checked against its SHA-256 when read.
                .requestChecksumCalculation(RequestChecksumCalculation.WHEN_REQUIRED)
                .responseChecksumValidation(ResponseChecksumValidation.WHEN_REQUIRED)
                .httpClientBuilder(UrlConnectionHttpClient.builder())
                .build();
    }

    private static AwsCredentialsProvider credentials(RegistryProperties.S3 settings) {
        if (settings.accessKey().isEmpty() != settings.secretKey().isEmpty()) {
            throw new BadInputException("Set both BIFOCAL_S3_ACCESS_KEY and BIFOCAL_S3_SECRET_KEY, or neither.");
        }
        return settings.accessKey().isEmpty()
                ? AnonymousCredentialsProvider.create()
                : StaticCredentialsProvider.create(
                        AwsBasicCredentials.create(settings.accessKey(), settings.secretKey()));
    }
}
