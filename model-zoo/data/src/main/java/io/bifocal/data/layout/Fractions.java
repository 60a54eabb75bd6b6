package io.bifocal.data.layout;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bifocal.data.BadInputException;
import io.bifocal.data.files.Sha256;
import io.bifocal.data.files.UserFiles;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Splits samples by a hash of their sequence. The side that a sample falls on depends on its own name alone, so adding
 * or removing others never moves it. Stored versions rely on that: the hash must never change.
 */
final class Fractions {
    private static final int DEFAULT_FRAMES = 25;
    private static final Pattern LAST_NUMBER = Pattern.compile("(?<!\\d)(\\d++)\\D*+$");

    /** Test comes first and train last, so that a new share for validation leaves the test set as it was. */
    private final SortedMap<String, Double> shares = new TreeMap<>(
            Comparator.<String>comparingInt(name -> name.equals("test") ? 0 : name.equals("train") ? 2 : 1)
                    .thenComparing(Comparator.naturalOrder()));

    private final List<FilePattern> sequences = new ArrayList<>();
    private final int frames;

    /** From those of the splits that are numbers. What they leave over is {@code train}. */
    Fractions(Keys description) {
        Keys splits = description.isSection("splits") ? description.section("splits") : Keys.NONE;
        splits.values().forEach((name, value) -> {
            if (isShare(value)) {
                String text = value.toString().replace(',', '.');
                double share = Double.parseDouble(text.replace("%", "")) / (text.endsWith("%") ? 100 : 1);
                shares.put(FolderName.plain(name), share);
            }
        });
        double sum = shares.values().stream().mapToDouble(Double::doubleValue).sum();
        if (sum > 1 + 1e-6 || (shares.containsKey("train") && sum < 1 - 1e-6)) {
            throw new BadInputException(
                    "%s: the fractions under splits must add up to 1, but are %s.".formatted(Description.FILE, shares));
        }
        boolean counted = Keys.isNumber(description.values().getOrDefault("sequence", ""));
        frames = counted ? Math.max(description.count("sequence", 1), 1) : 0;
        sequences.addAll(counted ? List.of() : FilePattern.parse(description.texts("sequence")));
        if (!sequences.stream().allMatch(pattern -> pattern.has("sequence"))) {
            throw Keys.wrong(
                    Description.FILE + ": sequence", "a number of frames, or a pattern with <sequence>", sequences);
        }
    }

    static boolean isShare(Object value) {
        return value instanceof String text && text.matches("(\\d++([.,]\\d++)?|\\.\\d++) ?%?");
    }

    List<String> names() {
        return shares.keySet().stream()
                .filter(name -> shares.getOrDefault(name, 0.0) > 0)
                .toList();
    }

    String splitOf(Draft draft) {
        String digest = Sha256.of(UserFiles.lower(sequence(draft)).getBytes(UTF_8));
        double position = Long.parseLong(digest.substring(0, 12), 16) / (double) (1L << 48);
        for (Map.Entry<String, Double> share : shares.entrySet()) {
            position -= share.getValue();
            if (position < 0) {
                return share.getKey();
            }
        }
        return "train";
    }

    /** As stated; or else its sequence folder; or else a run of frame numbers. A scene's folder is no sequence. */
    private String sequence(Draft draft) {
        String name = draft.name;
        for (FilePattern pattern : sequences) {
            Map<String, String> values = pattern.match(name);
            if (values != null) {
                return values.getOrDefault("sequence", name);
            }
        }
        if (!sequences.isEmpty()) {
            throw new BadInputException("%s: the name %s does not match the sequence %s."
                    .formatted(Description.FILE, UserFiles.quote(name), sequences));
        }
        String folder = name.substring(0, Math.max(name.lastIndexOf('/'), 0));
        if (frames == 0 && !folder.isEmpty() && !draft.sceneFolder.equals(folder)) {
            return folder;
        }
        Matcher number = LAST_NUMBER.matcher(name);
        return number.find()
                ? name.substring(0, number.start()) + "#"
                        + new BigInteger(number.group(1))
                                .divide(BigInteger.valueOf(frames == 0 ? DEFAULT_FRAMES : frames))
                : name;
    }
}
