package io.bifocal.data.layout;

import io.bifocal.data.BadInputException;
import io.bifocal.data.files.UserFiles;
import io.bifocal.data.files.YamlReader;
import io.bifocal.data.image.Calibration;
import io.bifocal.data.label.ClassNames;
import io.bifocal.data.label.Classes;
import io.bifocal.data.label.LabelRules;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The meaning of a dataset.yaml's keys. The published datasets are described in the same language. */
record Description(Keys keys) {
    static final String FILE = "dataset.yaml";

    private static final Pattern BRACES = Pattern.compile("(?m)^ *+[a-z]++: ++\\{[a-z]++}");
    private static final List<String> KEYS = List.of(
            "layout",
            "rgb",
            "aux",
            "depth",
            "masks",
            "labels",
            "skip",
            "splits",
            "sequence",
            "scenes",
            "classes",
            "rename",
            "drop",
            "ignore",
            "difficult",
            "reasonable",
            "clip",
            "scaleLabels",
            "format",
            "border",
            "borderedSize",
            "near",
            "range",
            "homography");

    /** A user's file. One that Ultralytics wrote under the same name gives its class names and nothing else. */
    static Description read(String text) {
        if (BRACES.matcher(text).find()) {
            throw new BadInputException(FILE + ": a value cannot start with {…}. Write placeholders as <name>.");
        }
        Keys keys = Keys.of(YamlReader.read(text, FILE), FILE);
        return UserFiles.in(FILE, () -> {
            Keys own = isUltralytics(keys)
                    ? keys.without("names", "nc", "path", "train", "val", "test", "download", "roboflow")
                            .with("classes", classes(keys, "names"))
                    : keys;
            return new Description(own.requireAmong(KEYS)).checked();
        });
    }

    static boolean isUltralytics(Keys keys) {
        return keys.has("names") && !keys.has("classes");
    }

    /** A list, or names by id. */
    static List<String> classes(Keys keys, String key) {
        if (!keys.isSection(key)) {
            return ClassNames.checked(keys.names(key));
        }
        Keys byId = keys.section(key);
        List<String> names = IntStream.range(0, byId.values().size())
                .mapToObj(id -> byId.text(Integer.toString(id)))
                .toList();
        if (names.contains("")) {
            throw Keys.wrong(key, "a list, or names for the ids from 0 on", byId.values());
        }
        return ClassNames.checked(names);
    }

    /** With what {@code base} says of all that this leaves open. Renames add to the base's. */
    Description over(Description base) {
        Keys inherited = keys.has("aux") || keys.has("depth") ? base.keys.without("aux", "depth") : base.keys;
        return new Description(keys.over(inherited)
                .with(
                        "rename",
                        keys.section("rename").over(base.keys.section("rename")).values()));
    }

    /** Only the roles that are stated. One that is stated as {@code none} has no patterns. */
    Map<Role, List<FilePattern>> patterns() {
        Map<Role, List<FilePattern>> patterns = new EnumMap<>(Role.class);
        for (Role role : Role.values()) {
            String key = role == Role.AUX && keys.has("depth") ? "depth" : role.key();
            if (keys.has(key)) {
                patterns.put(
                        role,
                        FilePattern.parse(keys.texts(key).stream()
                                .map(text -> withName(role, text))
                                .toList()));
            }
        }
        return patterns;
    }

    /** Each pattern names files, or a folder of them. */
    List<FilePattern> skip() {
        return FilePattern.parse(keys.texts("skip").stream()
                .flatMap(text -> Stream.of(text, text + "/*"))
                .toList());
    }

    boolean statesDepth() {
        return !keys.texts("depth").isEmpty() || keys.has("near");
    }

    Calibration calibration() {
        Calibration.Near near = switch (keys.choice("near", "bright", "dark")) {
            case "bright" -> Calibration.Near.BRIGHT;
            case "dark" -> Calibration.Near.DARK;
            default -> null;
        };
        return new Calibration(near, keys.numbers("range"), keys.numbers("homography"));
    }

    Reading.Border border() {
        List<Double> size = keys.numbers("borderedSize");
        if (size != null && size.size() != 2) {
            throw Keys.wrong("borderedSize", "a width and a height", size);
        }
        return new Reading.Border(
                keys.count("border", 0),
                size == null ? List.of() : size.stream().map(Double::intValue).toList());
    }

    /** With the classes that are stated here, if any. */
    LabelRules labelRules() {
        Keys renames = keys.section("rename");
        var rename = new TreeMap<String, String>();
        renames.values().keySet().forEach(from -> rename.put(UserFiles.lower(from), renames.text(from)));
        List<String> listed = classes(keys, "classes");
        Keys limits = keys.section("reasonable").requireAmong(List.of("height", "occlusion", "margin"));
        return new LabelRules(
                new Classes(List.of(), List.of(), rename, lowered("drop"), lowered("ignore")).listing(listed, listed),
                keys.choice("format", "vedai").equals("vedai"),
                keys.flag("clip"),
                keys.flag("scaleLabels"),
                keys.choice("difficult", "keep", "ignore").equals("keep"),
                limits.values().isEmpty()
                        ? null
                        : new LabelRules.Reasonable(
                                limits.count("height", 0), limits.count("occlusion", 2), limits.count("margin", 0)));
    }

    /** Reads each key once, so that a mistake is found even where the folder would never call for that key. */
    private Description checked() {
        if (keys.has("aux") && keys.has("depth")) {
            throw new BadInputException("aux and depth are both the second sensor. Keep one.");
        }
        if (!keys.texts("masks").isEmpty() && !keys.texts("labels").isEmpty()) {
            throw new BadInputException("A dataset has masks or labels, not both. Keep one.");
        }
        patterns();
        skip();
        calibration();
        border();
        labelRules();
        return this;
    }

    /** People write a folder, or {@code folder/*.png}, where they mean each sample's file in it. */
    private String withName(Role role, String text) {
        boolean shared = role == Role.BOXES && (text.matches("(?i).*\\.json") || keys.has("format"));
        if (shared || text.contains("<name>") || text.contains("{name}")) {
            return text;
        }
        int star = text.indexOf('*', text.lastIndexOf('/') + 1);
        if (star >= 0) {
            return text.substring(0, star) + "<name>" + text.substring(star + 1);
        }
        if (!Source.withoutExtension(text).equals(text)) {
            throw Keys.wrong(role.key(), "a folder, or a pattern with <name> for the sample's name", text);
        }
        return text + "/<name>";
    }

    private SortedSet<String> lowered(String key) {
        return new TreeSet<>(keys.names(key).stream().map(UserFiles::lower).toList());
    }
}
