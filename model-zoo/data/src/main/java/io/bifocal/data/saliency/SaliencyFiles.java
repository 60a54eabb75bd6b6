package io.bifocal.data.saliency;

import static java.util.Objects.requireNonNull;

import io.bifocal.data.BadInputException;
import io.bifocal.data.ScoredFiles;
import io.bifocal.data.files.UserFiles;
import io.bifocal.data.image.ImageCodec;
import io.bifocal.data.image.Mask;
import java.nio.file.Files;
import java.nio.file.Path;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Scores a folder of saliency maps against a folder of masks, paired by name whatever their extensions. */
public final class SaliencyFiles {
    /** Formats that cannot be read are here too: such a mask must be refused, not passed over. */
    private static final Pattern IMAGE = Pattern.compile("(?is)(.+)\\.(png|jpe?g|bmp|tiff?|gif|webp|p[bgp]m|jp2|exr)");

    private record Scored(SaliencyScore score, boolean resized) {}

    private SaliencyFiles() {}

    public static ScoredFiles score(Path predictions, Path masks) {
        Map<String, Path> predicted = images(predictions);
        Map<String, Path> truths = images(masks);
        List<String> missing = truths.keySet().stream()
                .filter(name -> !predicted.containsKey(name))
                .toList();
        if (!missing.isEmpty()) {
            throw new BadInputException(
                    "%s has no prediction for %d of the %d masks in %s: %s. A prediction has its mask's name."
                            .formatted(predictions, missing.size(), truths.size(), masks, firstOf(missing)));
        }
        List<Scored> scored = List.copyOf(truths.keySet()).parallelStream()
                .map(name -> scorePair(requireNonNull(predicted.get(name)), requireNonNull(truths.get(name))))
                .toList();
        List<String> notes = new ArrayList<>();
        long resized = scored.stream().filter(Scored::resized).count();
        if (resized > 0) {
            notes.add("Predictions resized to their mask's size: %d.".formatted(resized));
        }
        List<String> spare = predicted.keySet().stream()
                .filter(name -> !truths.containsKey(name))
                .toList();
        if (!spare.isEmpty()) {
            notes.add("Predictions not scored, because they have no mask: %d (%s)."
                    .formatted(spare.size(), firstOf(spare)));
        }
        var summary = new SaliencySummary(scored.stream().map(Scored::score).toList());
        return new ScoredFiles(scored.size(), summary.assess(), notes);
    }

    private static Scored scorePair(Path predictionFile, Path maskFile) {
        Mask prediction = read(predictionFile, ImageCodec::grey);
        Mask truth = read(maskFile, ImageCodec::mask);
        return new Scored(
                SaliencyScore.of(prediction.resized(truth.width(), truth.height()), truth),
                prediction.width() != truth.width() || prediction.height() != truth.height());
    }

    private static Mask read(Path file, Function<byte[], Mask> decoder) {
        try {
            return decoder.apply(UserFiles.bytes(file, UserFiles.MAX_IMAGE_MEGABYTES));
        } catch (BadInputException e) {
            throw new BadInputException(file + ": " + e.getMessage(), e);
        }
    }

    private static Map<String, Path> images(Path folder) {
        if (!Files.isDirectory(folder)) {
            throw new BadInputException(folder + (Files.exists(folder) ? " is not a folder." : " does not exist."));
        }
        Map<String, Path> images = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        for (Path file : UserFiles.list(folder)) {
            Matcher name = IMAGE.matcher(Normalizer.normalize(file.getFileName().toString(), Normalizer.Form.NFC));
            Path twin = name.matches() ? images.put(name.group(1), file) : null;
            if (twin != null) {
                throw new BadInputException("%s and %s have the same name. Remove one.".formatted(twin, file));
            }
        }
        if (images.isEmpty()) {
            throw new BadInputException(folder + " holds no images. Name the folder that they are directly in.");
        }
        return images;
    }

    private static String firstOf(List<String> names) {
        return String.join(", ", names.subList(0, Math.min(names.size(), 5))) + (names.size() > 5 ? ", …" : "");
    }
}
