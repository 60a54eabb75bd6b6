package io.bifocal.registry.artifact;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ArtifactStoreTest {
    /** FIPS 180-2's first example. */
    private static final String DIGEST_OF_ABC = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";

    @TempDir
    Path folder;

    @Test
    void aFileIsNamedByItsContent() {
        var store = new FolderStore(folder);

        assertThat(store.write(file -> Files.writeString(file, "abc"))).isEqualTo(new Artifact(DIGEST_OF_ABC, 3));
        assertThat(store.path(DIGEST_OF_ABC)).hasContent("abc");
    }

    @Test
    void aWriteThatFailsLeavesNothing() throws IOException {
        var store = new FolderStore(folder);

        assertThatThrownBy(() -> store.write(file -> {
                    Files.writeString(file, "ab");
                    throw new IOException("No space left on device");
                }))
                .hasMessageContaining("No space left on device");
        try (Stream<Path> paths = Files.walk(folder)) {
            assertThat(paths.filter(Files::isRegularFile)).isEmpty();
        }
    }

    @Test
    void copyingAgainWritesNothingUnlessTheStoredCopyIsDamaged() throws IOException {
        var store = new FolderStore(folder.resolve("store"));
        Path source = Files.writeString(folder.resolve("source"), "abc");
        Artifact artifact = store.copy(source);
        Path stored = store.path(artifact.sha256());
        Path first = Files.createLink(folder.resolve("first"), stored);

        store.copy(source);
        assertThat(Files.isSameFile(first, stored)).isTrue();

        Files.writeString(stored, "abd");
        assertThat(store.isSound(artifact)).isFalse();
        store.copy(source);
        assertThat(store.isSound(artifact)).isTrue();
    }

    @Test
    void puttingAgainWritesNothingUnlessTheStoredCopyIsDamaged() throws IOException {
        var store = new FolderStore(folder.resolve("store"));
        Path stored = store.path(store.put(DIGEST_OF_ABC, "abc".getBytes(UTF_8)).sha256());
        store.flush();
        Path first = Files.createLink(folder.resolve("first"), stored);

        store.put(DIGEST_OF_ABC, "abc".getBytes(UTF_8));
        assertThat(Files.isSameFile(first, stored)).isTrue();

        Files.writeString(stored, "abd");
        store.put(DIGEST_OF_ABC, "abc".getBytes(UTF_8));
        assertThat(stored).hasContent("abc");
    }

    @Test
    void onlyDigestsNameFiles() {
        assertThatThrownBy(() -> new FolderStore(folder).path("../../secret"))
                .isInstanceOf(IllegalArgumentException.class);
    }
}
