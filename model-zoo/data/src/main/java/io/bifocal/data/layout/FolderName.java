package io.bifocal.data.layout;

import io.bifocal.data.files.UserFiles;
import java.text.Normalizer;
import java.util.Collection;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the words of a folder's name say, as in {@code train_masks} or {@code images_rgb_test}.
 *
 * @param role null if they name none, or several
 * @param generic whether they say only that it holds images, which are then colour ones unless something says otherwise
 * @param splitWord as it is written, or null
 * @param unknown how many words say nothing
 */
record FolderName(
        String text,
        @Nullable Role role,
        boolean generic,
        @Nullable String splitWord,
        int unknown) {
    static final Map<Role, List<String>> WORDS = Map.of(
            Role.RGB, List.of("rgb", "vi", "vis", "visible", "color", "colour"),
            Role.AUX, List.of("ir", "infrared", "t", "thermal", "tir", "lwir", "nir", "depth", "depths", "aux"),
            Role.MASK, List.of("gt", "gts", "mask", "masks", "groundtruth", "truth"),
            Role.BOXES, List.of("labels", "label", "annotations", "annotation", "boxes"));
    static final List<String> GENERIC = List.of("images", "image", "img", "imgs", "jpegimages");

    private static final Pattern BREAK = Pattern.compile("[^\\p{L}\\p{N}]+|(?<=\\p{Ll})(?=\\p{Lu})");
    private static final Pattern SPLIT =
            Pattern.compile("(?i)(train|val|test)(id|idation|ing)?(set|data|dataset)?\\d*+");
    private static final Pattern SEQUENCE = Pattern.compile(
            "(?i)(seq|sequence|video|vid|v|clip|scene|set|run|drive|flight|session|take|rec)?[_ -]?\\d[\\d_. t-]*+");
    private static final Pattern FORMAT = Pattern.compile("(?i)data|raw|png|jpe?g|tiff?|xmls?|txt|voc|yolo");

    static FolderName of(String text) {
        Set<Role> roles = EnumSet.noneOf(Role.class);
        boolean generic = false;
        String splitWord = null;
        int unknown = 0;
        for (String word : BREAK.splitAsStream(text).toList()) {
            Role role = roleOfWord(word);
            if (role != null) {
                roles.add(role);
            } else if (GENERIC.contains(UserFiles.lower(word))) {
                generic = true;
            } else if (splitWord == null && SPLIT.matcher(word).matches()) {
                splitWord = word;
            } else {
                unknown++;
            }
        }
        // In labels_ir, the sensor only says whose labels they are.
        if (roles.size() == 2 && roles.contains(Role.BOXES)) {
            return new FolderName(text, Role.BOXES, false, splitWord, unknown + 1);
        }
        Role role = roles.size() == 1 ? roles.iterator().next() : null;
        return new FolderName(text, role, generic && roles.isEmpty(), splitWord, unknown);
    }

    static @Nullable Role roleOfWord(String word) {
        String lower = UserFiles.lower(word);
        for (Role role : Role.values()) {
            if (WORDS.getOrDefault(role, List.of()).contains(lower)) {
                return role;
            }
        }
        return null;
    }

    /** train, val or test, if the text has a word for one. */
    static @Nullable String splitIn(String text) {
        String word = of(text).splitWord;
        return word == null ? null : UserFiles.lower(SPLIT.matcher(word).replaceFirst("$1"));
    }

    /** What each folder's split is called: train, val or test, unless two folders would then be one. */
    static Map<String, String> splitNames(Collection<String> folders) {
        Map<String, Set<String>> sharing = folders.stream()
                .collect(Collectors.groupingBy(
                        FolderName::shortName, Collectors.mapping(FolderName::plain, Collectors.toSet())));
        Map<String, String> names = new HashMap<>();
        folders.forEach(folder -> names.put(
                folder,
                sharing.getOrDefault(shortName(folder), Set.of()).size() > 1 ? plain(folder) : shortName(folder)));
        return names;
    }

    /** A split's or a scene's name as experiment files write it. */
    static String plain(String text) {
        return UserFiles.lower(Normalizer.normalize(text, Normalizer.Form.NFKC))
                .replaceAll("[^\\p{L}\\p{M}\\p{N}_.]+", "-")
                .replaceAll("^[.-](?=.)|(?<=.)[.-]$", "");
    }

    static String expected() {
        return ("A dataset needs colour images (in a folder such as %s), or a second sensor's (%s), or both; and masks"
                        + " (%s), YOLO or VOC labels (%s), or a COCO file.")
                .formatted(Stream.of(Role.values())
                        .map(role -> String.join(
                                ", ", WORDS.getOrDefault(role, List.of()).subList(0, 4)))
                        .toArray());
    }

    boolean saysRole() {
        return role != null || generic;
    }

    boolean isSequence() {
        return SEQUENCE.matcher(text).matches();
    }

    boolean isFormat() {
        return FORMAT.matcher(text).matches();
    }

    boolean hasMeaning() {
        return (saysRole() && unknown == 0) || (splitWord != null && unknown <= 2) || isSequence();
    }

    private static String shortName(String folder) {
        String split = splitIn(folder);
        return split == null ? plain(folder) : split;
    }
}
