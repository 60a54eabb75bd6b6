package io.bifocal.data.layout;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.Objects.requireNonNull;

import io.bifocal.data.BadInputException;
import io.bifocal.data.Problem;
import io.bifocal.data.files.UserFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Every file under a folder, listed once. Patterns and lists choose among these and are never made into paths, so
 * nothing that they say can lead outside.
 *
 * @param top the folder that {@link Source#folder} starts from
 * @param folders those that hold files, in order of name
 */
record FileTree(Path top, Map<String, List<Source>> folders) {
    private static final int MAX_FILES = 2_000_000;
    private static final int MAX_DEPTH = 32;

    static FileTree of(Path root, Findings findings) {
        if (!Files.isDirectory(root)) {
            throw new BadInputException("%s is not a folder.".formatted(root));
        }
        try {
            var walk = new Walk(root.toRealPath(), findings);
            walk.visit(root, "", 0, false);
            return new FileTree(root, walk.folders);
        } catch (IOException e) {
            throw new BadInputException("Cannot list %s (%s). Check its permissions.".formatted(root, e), e);
        }
    }

    Stream<Source> files() {
        return folders.values().stream().flatMap(List::stream);
    }

    /** A file at the top, by its name in lower case. */
    Optional<Source> find(String... names) {
        return folders.getOrDefault("", List.of()).stream()
                .filter(file -> List.of(names).contains(UserFiles.lowerName(file.path())))
                .findFirst();
    }

    /** Without the folders that only wrap the data, as unpacking an archive leaves them. */
    FileTree unwrapped() {
        List<String> children = folders.keySet().stream()
                .filter(folder -> !folder.isEmpty())
                .map(folder -> folder.split("/", 2)[0])
                .distinct()
                .toList();
        boolean dataAtTop = folders.getOrDefault("", List.of()).stream()
                .anyMatch(file -> !file.isDescription()
                        && !file.stem().matches("(?i)readme.*|licen[cs]e.*")
                        && (file.isPicture()
                                || Source.LISTS.contains(file.extension())
                                || file.extension().matches("xml|ya?ml|names")));
        if (dataAtTop
                || children.size() != 1
                || FolderName.of(children.getFirst()).hasMeaning()) {
            return this;
        }
        String wrapper = children.getFirst();
        Map<String, List<Source>> inner = new LinkedHashMap<>();
        folders.forEach((folder, files) -> {
            if (!folder.isEmpty()) {
                String rest = folder.substring(Math.min(wrapper.length() + 1, folder.length()));
                inner.put(
                        rest,
                        files.stream()
                                .map(file -> new Source(file.path(), rest, file.stem(), file.extension()))
                                .toList());
            }
        });
        Path anyFile = inner.values().iterator().next().getFirst().path();
        return new FileTree(top.resolve(top.relativize(anyFile).getName(0)), inner).unwrapped();
    }

    private static final class Walk {
        private final Path realRoot;
        private final Findings findings;
        private final Map<String, List<Source>> folders = new LinkedHashMap<>();
        private int seen;

        Walk(Path realRoot, Findings findings) {
            this.realRoot = realRoot;
            this.findings = findings;
        }

        void visit(Path folder, String name, int depth, boolean linked) {
            List<Path> children = UserFiles.list(folder);
            // Asking what each file is takes longer than all the rest of opening a dataset.
            List<Boolean> plain = children.parallelStream()
                    .map(child -> Files.isRegularFile(child, NOFOLLOW_LINKS))
                    .toList();
            for (int i = 0; i < children.size(); i++) {
                Path child = children.get(i);
                if (++seen > MAX_FILES || depth == MAX_DEPTH) {
                    throw new BadInputException(
                            "%s has more than %s files, or folders %d deep. Name a folder inside it."
                                    .formatted(realRoot, UserFiles.count(MAX_FILES), MAX_DEPTH));
                }
                try {
                    BasicFileAttributes odd = plain.get(i)
                            ? null
                            : Files.readAttributes(child, BasicFileAttributes.class, NOFOLLOW_LINKS);
                    boolean link = odd != null && odd.isSymbolicLink();
                    if (link ? leadsToFolder(child, linked) : odd != null && odd.isDirectory()) {
                        visit(
                                child,
                                (name.isEmpty() ? "" : name + "/") + child.getFileName(),
                                depth + 1,
                                linked || link);
                    } else {
                        folders.computeIfAbsent(name, _ -> new ArrayList<>()).add(Source.of(child, name));
                    }
                } catch (IOException e) {
                    findings.problem(
                            child, Problem.Kind.UNREADABLE, "It cannot be read, or is a link that leads nowhere.");
                } catch (RefusedLink e) {
                    findings.problem(child, Problem.Kind.NOT_READ, String.valueOf(e.getMessage()));
                } catch (BadInputException e) {
                    if (!(e.getCause() instanceof IOException)) {
                        throw e;
                    }
                    findings.problem(
                            child, Problem.Kind.UNREADABLE, "This folder cannot be listed. Check its permissions.");
                }
            }
        }

        private boolean leadsToFolder(Path link, boolean linked) throws IOException, RefusedLink {
            Path target = link.toRealPath();
            if (!target.startsWith(realRoot)) {
                throw new RefusedLink(
                        "This link leads outside the dataset's folder, so it is not followed. Put the data"
                                + " itself here, or hard links to it (cp -rlL).");
            }
            boolean folder = Files.isDirectory(target);
            // Links within linked folders could multiply a few files into millions.
            if (folder
                    && (linked
                            || requireNonNull(link.toAbsolutePath().getParent())
                                    .toRealPath()
                                    .startsWith(target))) {
                throw new RefusedLink("This link leads in a circle or lies in a linked folder, so it is not followed.");
            }
            return folder;
        }
    }

    private static final class RefusedLink extends Exception {
        RefusedLink(String message) {
            super(message);
        }
    }
}
