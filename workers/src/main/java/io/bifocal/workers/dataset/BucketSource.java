package io.bifocal.workers.dataset;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.bifocal.data.BadInputException;
import io.bifocal.registry.artifact.Bucket;
import io.bifocal.registry.artifact.S3Address;
import io.bifocal.workers.activity.Pulse;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.springframework.util.FileSystemUtils;
import org.springframework.util.unit.DataSize;

/**
 * An S3 prefix, copied to a temporary folder. Each image there is an empty file except while it is being checked, so a
 * dataset of any size needs little disk, and an image that was checked before is not fetched.
 */
final class BucketSource implements Source {
    private static final int MOST_OBJECTS = 1_000_000;
    private static final DataSize LARGEST_OBJECT = DataSize.ofMegabytes(256);
    private static final DataSize MOST_TEXT = DataSize.ofGigabytes(4);

    /** Files that opening a dataset does not read. */
    private static final Pattern BINARY = Pattern.compile(
            "(?is).*\\.(png|jpe?g|bmp|tiff?|webp|gif|exr|mat|np[yz]|h5|pth?|onnx|zip|tar|t?gz|rar|7z|mp4|avi|seq|bag|pdf)");

    private static final String TEMPORARY = "bifocal-import-";
    private static final Duration ABANDONED = Duration.ofDays(2);

    private final Bucket bucket;
    private final S3Address address;
    private final Path folder;
    private final Map<Path, Bucket.Item> items = new HashMap<>();

    /** How many checks are reading each image. Splits may share one. */
    private final ConcurrentHashMap<Path, Integer> readers = new ConcurrentHashMap<>();

    private BucketSource(Bucket bucket, S3Address address) throws IOException {
        this.bucket = bucket;
        this.address = address;
        folder = Files.createTempDirectory(TEMPORARY).toRealPath();
    }

    static BucketSource open(Bucket bucket, S3Address address, Pulse pulse) throws IOException {
        var source = new BucketSource(bucket, address);
        try {
            source.removeAbandoned();
            source.copy(pulse);
            return source;
        } catch (IOException | RuntimeException e) {
            source.close();
            throw e;
        }
    }

    @Override
    public Path folder() {
        return folder;
    }

    @Override
    public String stamp(Path file) {
        return address + " " + items.get(file);
    }

    @Override
    public <T> T reading(List<Path> files, Supplier<T> work) {
        var held = new ArrayList<Path>();
        try {
            for (Path file : files.stream().filter(this::isImage).toList()) {
                readers.compute(file, (_, others) -> {
                    if (others == null) {
                        fetch(file);
                    }
                    return requireNonNullElse(others, 0) + 1;
                });
                held.add(file);
            }
            return work.get();
        } finally {
            held.forEach(file -> readers.computeIfPresent(file, (_, count) -> {
                if (count == 1) {
                    resize(file, 0);
                }
                return count == 1 ? null : count - 1;
            }));
        }
    }

    @Override
    public void close() throws IOException {
        FileSystemUtils.deleteRecursively(folder);
    }

    private void copy(Pulse pulse) throws IOException {
        List<Bucket.Item> listed = bucket.list(MOST_OBJECTS + 1);
        if (listed.isEmpty() || listed.size() > MOST_OBJECTS) {
            throw new BadInputException("%s holds %s objects. Name the dataset's own folder."
                    .formatted(address, listed.isEmpty() ? "no" : "more than " + MOST_OBJECTS));
        }
        for (Bucket.Item item : listed) {
            // Consoles make such objects to stand for folders.
            if (!item.name().isEmpty() && !item.name().endsWith("/")) {
                items.put(placeholder(item.name()), item);
            }
        }
        List<Path> texts =
                items.keySet().stream().filter(file -> !isImage(file)).toList();
        if (texts.stream()
                        .mapToLong(this::size)
                        .filter(bytes -> bytes <= LARGEST_OBJECT.toBytes())
                        .sum()
                > MOST_TEXT.toBytes()) {
            throw new BadInputException(
                    "%s holds more than %d GiB of files that are not images. Move out those that are no labels or lists."
                            .formatted(address, MOST_TEXT.toGigabytes()));
        }
        Threads.map(texts, file -> {
            pulse.throwIfStopping();
            fetch(file);
            return file;
        });
    }

    private Path placeholder(String name) throws IOException {
        String refusal = "%s%s has a name that no file under that folder can have. Rename it.".formatted(address, name);
        if (!S3Address.isPlain(name)) {
            throw new BadInputException(refusal);
        }
        try {
            Path file = folder.resolve(name);
            Files.createDirectories(requireNonNull(file.getParent()));
            return Files.createFile(file);
        } catch (InvalidPathException | FileSystemException e) {
            throw new BadInputException(refusal, e);
        }
    }

    private boolean isImage(Path file) {
        return items.containsKey(file) && BINARY.matcher(file.toString()).matches();
    }

    private long size(Path file) {
        return requireNonNull(items.get(file)).bytes();
    }

    private void fetch(Path file) {
        Bucket.Item item = requireNonNull(items.get(file));
        if (item.bytes() > LARGEST_OBJECT.toBytes()) {
            // A hole of that length, which whatever reads it refuses for its size.
            resize(file, item.bytes());
            return;
        }
        file.toFile().delete();
        if (!bucket.download(item.name(), item.etag(), file)) {
            throw new BadInputException(address + item.name()
                    + " changed while it was being added. Add the dataset again once nothing writes to it.");
        }
    }

    private static void resize(Path file, long bytes) {
        try (var open = new RandomAccessFile(file.toFile(), "rw")) {
            open.setLength(bytes);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Those that killed workers left. */
    private void removeAbandoned() throws IOException {
        long limit = Instant.now().minus(ABANDONED).toEpochMilli();
        try (DirectoryStream<Path> others =
                Files.newDirectoryStream(requireNonNull(folder.getParent()), TEMPORARY + "[0-9]*")) {
            for (Path other : others) {
                if (other.toFile().lastModified() < limit
                        && !Files.isSymbolicLink(other)
                        && Files.getOwner(other).equals(Files.getOwner(folder))) {
                    FileSystemUtils.deleteRecursively(other);
                }
            }
        }
    }
}
