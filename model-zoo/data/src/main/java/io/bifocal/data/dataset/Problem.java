package io.bifocal.data.dataset;

import java.nio.file.Path;

/** Why a file, named relative to its dataset folder, is left out. */
public record Problem(String file, String message) {
    static Problem at(Path root, Path file, String message) {
        return new Problem(file.equals(root) ? "." : root.relativize(file).toString(), message);
    }
}
