package io.bifocal.orchestrator;

import io.bifocal.data.BadInputException;
import io.bifocal.registry.artifact.S3Address;
import java.io.IOException;
import java.nio.file.FileVisitOption;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.List;
import java.util.Set;
import org.springframework.stereotype.Component;

/** The folders and S3 prefixes under which users may name datasets. */
@Component
public class DataRoots {
    private final List<Path> roots;
    private final List<S3Address> prefixes;

    DataRoots(OrchestratorProperties properties) {
        prefixes = properties.data().roots().stream()
                .filter(S3Address::isOne)
                .map(S3Address::parse)
                .toList();
        roots = properties.data().roots().stream()
                .filter(root -> !S3Address.isOne(root))
                .map(Path::of)
                .map(DataRoots::real)
                .toList();
    }

    /**
     * The path with its links followed.
     *
     * @throws BadInputException if that lies under no root
     */
    public Path confine(Path path) {
        Path real = real(path);
        if (roots.stream().noneMatch(real::startsWith)) {
            throw new BadInputException(path + " leads outside the data roots " + roots
                    + ". Move the data under one, or add its folder to BIFOCAL_DATA_ROOTS.");
        }
        return real;
    }

    /** @throws BadInputException if it lies under no root */
    public S3Address confine(S3Address address) {
        if (prefixes.stream().noneMatch(root -> root.contains(address))) {
            throw new BadInputException(address + " lies outside the data roots " + prefixes
                    + ". Move the data under one, or add its prefix to BIFOCAL_DATA_ROOTS.");
        }
        return address;
    }

    /**
     * Refuses a folder in which any link leads out of the roots, before anything is read through it.
     *
     * @throws BadInputException naming the link
     */
    public void confineLinks(Path folder) throws IOException {
        confine(folder);
        if (roots.stream().anyMatch(root -> root.getParent() == null)) {
            return;
        }
        Files.walkFileTree(folder, Set.of(FileVisitOption.FOLLOW_LINKS), Integer.MAX_VALUE, new SimpleFileVisitor<>() {
            @Override
            public FileVisitResult preVisitDirectory(Path directory, BasicFileAttributes attributes) {
                return visitFile(directory, attributes);
            }

            @Override
            public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
                if (Files.isSymbolicLink(file)) {
                    confine(file);
                }
                return FileVisitResult.CONTINUE;
            }

            // What cannot be read gives nothing away, and is reported when the dataset is read.
            @Override
            public FileVisitResult visitFileFailed(Path file, IOException failure) {
                return FileVisitResult.CONTINUE;
            }
        });
    }

    /** Resolves as much as exists, so that the answer does not tell what exists outside the roots. */
    private static Path real(Path path) {
        Path absolute = path.toAbsolutePath();
        try {
            return absolute.toRealPath();
        } catch (IOException e) {
            Path parent = absolute.getParent();
            return parent == null
                    ? absolute
                    : real(parent).resolve(absolute.getFileName()).normalize();
        }
    }
}
