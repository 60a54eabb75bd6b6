package io.bifocal.registry.artifact;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bifocal.data.BadInputException;
import io.bifocal.fixture.S3Server;
import io.bifocal.fixture.Services;
import io.bifocal.registry.RegistryProperties;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.util.unit.DataSize;

class BucketStoreTest {
    private final S3Server server = Services.s3();
    private final S3Address address = S3Address.parse("s3://" + S3Server.BUCKET + "/" + UUID.randomUUID());
    private final Bucket bucket = open(server.secretKey(), address);

    @TempDir
    Path folder;

    @Test
    void whatOneMachineWritesAnotherReads() {
        BucketStore writer = store("writer", 1000);
        BucketStore reader = store("reader", 1000);

        Artifact file = writer.write(draft -> Files.writeString(draft, "abc"));

        assertThat(reader.has(file)).isTrue();
        assertThat(reader.path(file.sha256())).hasContent("abc");
        writer.delete(file);
        assertThat(reader.isSound(file)).isFalse();
        assertThat(writer.path(file.sha256())).doesNotExist();
    }

    @Test
    void aDamagedCopyIsNeverServedAndIsMended() throws IOException {
        BucketStore store = store("cache", 1000);
        Artifact file = store.write(draft -> Files.writeString(draft, "abc"));
        bucket.upload(FolderStore.name(file.sha256()), "abd".getBytes(UTF_8));
        assertThat(store.isSound(file)).isFalse();
        assertThat(store.path(file.sha256())).doesNotExist();

        store.put(file.sha256(), "abc".getBytes(UTF_8));
        Files.writeString(store.path(file.sha256()), "xyz");

        assertThat(store.isSound(file)).isTrue();
        assertThat(store.path(file.sha256())).hasContent("abc");
    }

    @Test
    void theCacheStaysWithinItsSizeAndKeepsWhatIsInUse() {
        BucketStore store = store("cache", 500);
        var cache = new FolderStore(folder.resolve("cache"));
        List<String> digests = IntStream.range(0, 12)
                .mapToObj(n -> store.write(draft -> Files.writeString(draft, "%100d".formatted(n)))
                        .sha256())
                .toList();

        for (String digest : digests) {
            store.path(digests.getFirst());
            store.path(digest);
            assertThat(cache.files().mapToLong(File::length).sum()).isBetween(100L, 500L);
            assertThat(cache.path(digests.getFirst())).exists();
            cache.files().forEach(file -> file.setLastModified(file.lastModified() - 60_000));
        }

        assertThat(cache.path(digests.get(1))).doesNotExist();
        assertThat(store.path(digests.get(1))).hasContent("%100d".formatted(1));
    }

    @Test
    void aWrongKeyOrBucketIsNamed() {
        assertThatThrownBy(() -> open("wrong", address).list(1))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining("refused access");
        assertThatThrownBy(() ->
                        open(server.secretKey(), S3Address.parse("s3://absent")).list(1))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining("no bucket absent");
    }

    private BucketStore store(String cache, long bytes) {
        return new BucketStore(bucket, folder.resolve(cache), bytes);
    }

    private Bucket open(String secretKey, S3Address where) {
        var unused = new RegistryProperties.Cache(null, DataSize.ofBytes(0));
        return new Buckets(new RegistryProperties.S3(
                        server.endpoint(), "us-east-1", server.accessKey(), secretKey, unused))
                .open(where);
    }
}
