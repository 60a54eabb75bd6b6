package io.bifocal.data.layout;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bifocal.data.BadInputException;
import io.bifocal.data.files.UserFiles;
import io.bifocal.data.files.YamlReader;
import io.bifocal.data.label.LabelRules;
import io.bifocal.data.label.Mark;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** A published dataset, or one of its copies, as {@code published.yaml} describes it. */
record Published(String title, Description description) {
    static final Published NONE = new Published("folders", new Description(Keys.NONE));

    private static final List<Published> ALL = load();
    private static final int PROBED_FILES = 50;

    /** The one that {@code own} names, or else that the folder looks like. */
    static Published of(FileTree tree, String folderName, Description own) {
        String wanted = own.keys().text("layout");
        if (wanted.isEmpty()) {
            boolean ownPatterns = own.patterns().containsKey(Role.RGB);
            return ALL.stream()
                    .filter(one -> one.isNamed(folderName)
                            || one.isNamed(String.valueOf(tree.top().getFileName()))
                            || (!ownPatterns && one.hasItsFiles(tree) && one.hasItsClasses(tree, own)))
                    .min((one, other) -> Boolean.compare(
                            one.keys().has("named"), other.keys().has("named")))
                    .orElse(NONE);
        }
        List<Published> copies = Stream.concat(ALL.stream(), Stream.of(NONE))
                .filter(one -> one.title.equalsIgnoreCase(wanted))
                .toList();
        if (copies.isEmpty()) {
            String titles = String.join(
                    ", ", ALL.stream().map(Published::title).distinct().toList());
            throw Keys.wrong(Description.FILE + ": layout", "folders or one of " + titles, wanted);
        }
        return copies.stream().filter(one -> one.hasItsFiles(tree)).findFirst().orElse(copies.getFirst());
    }

    /** Without the lists that this copy lacks: a published dataset's are optional, unlike those that a user names. */
    Description present(FileTree tree, Description own, Findings findings) {
        Keys keys = keys();
        for (String key : List.of("splits", "scenes")) {
            List<String> missing = new ArrayList<>();
            Map<String, Object> kept = new LinkedHashMap<>();
            Keys sources = keys.isSection(key) ? keys.section(key) : Keys.NONE;
            for (String group : sources.values().keySet()) {
                List<String> texts = sources.texts(group);
                if (texts.stream().allMatch(text -> Groups.isAvailable(text, tree))) {
                    kept.put(group, texts);
                } else {
                    missing.addAll(texts);
                }
            }
            if (keys.isSection(key)) {
                keys = kept.isEmpty() ? keys.without(key) : keys.with(key, kept);
            } else if (keys.has(key)) {
                keys = keys.with(
                        key,
                        keys.texts(key).stream()
                                .filter(text -> Groups.isAvailable(text, tree))
                                .toList());
            }
            if (!missing.isEmpty() && !own.keys().has(key)) {
                findings.note(
                        "These lists of %s's %s are not here: %s.".formatted(title, key, String.join(", ", missing)));
            }
        }
        if (keys.has("note")) {
            findings.note(keys.text("note"));
        }
        return new Description(keys);
    }

    /** A name alone, such as that of a disk called ssd, does not make a detection dataset a saliency one. */
    boolean suits(Roles roles) {
        return !keys().has("named") || roles.has(Role.MASK);
    }

    /** How many samples the whole dataset has, if that is known. */
    Optional<String> sizeNote(int samples) {
        List<String> sizes = keys().texts("samples");
        return sizes.isEmpty() || sizes.contains(Integer.toString(samples))
                ? Optional.empty()
                : Optional.of("%s as published has %s samples; %s are paired here."
                        .formatted(title, UserFiles.count(Long.parseLong(sizes.getFirst())), UserFiles.count(samples)));
    }

    private Keys keys() {
        return description.keys();
    }

    private boolean isNamed(String folder) {
        return keys().has("named") && folder.matches("(?i)(" + keys().text("named") + ")([^a-z0-9].*)?");
    }

    private boolean hasItsFiles(FileTree tree) {
        return keys().has("recognise")
                && keys().texts("recognise").stream()
                        .allMatch(text -> FilePattern.parse(text).stream()
                                .anyMatch(pattern ->
                                        !pattern.find(tree, Source.IMAGES).isEmpty()));
    }

    /** People lay their own data out like a dataset whose code they use, and only the labels then tell them apart. */
    private boolean hasItsClasses(FileTree tree, Description own) {
        LabelRules rules = own.over(description).labelRules();
        List<FilePattern.Match> files = description.patterns().getOrDefault(Role.BOXES, List.of()).stream()
                .filter(pattern -> pattern.extension().equals("xml"))
                .flatMap(pattern -> pattern.find(tree, Set.of()).stream())
                .toList();
        int known = 0;
        int all = 0;
        for (int at = 0; at < files.size(); at += Math.ceilDiv(files.size(), PROBED_FILES)) {
            try {
                for (Mark mark : rules.read(files.get(at).file().path()).marks()) {
                    known += rules.classes().knows(mark.name()) ? 1 : 0;
                    all++;
                }
            } catch (BadInputException _) {
                // A broken file is reported when its sample is checked.
            }
        }
        return known >= 0.9 * all;
    }

    private static List<Published> load() {
        try (InputStream file = Objects.requireNonNull(Published.class.getResourceAsStream("published.yaml"))) {
            var entries = (List<?>) Objects.requireNonNull(YamlReader.read(new String(file.readAllBytes(), UTF_8), ""));
            Map<String, Keys> firstOfTitle = new HashMap<>();
            List<Published> all = new ArrayList<>();
            for (Object entry : entries) {
                Keys keys = Keys.of(entry, "");
                Keys first = firstOfTitle.computeIfAbsent(keys.text("title"), _ -> keys);
                all.add(new Published(keys.text("title"), new Description(keys.over(first.without("named", "note")))));
            }
            return List.copyOf(all);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
