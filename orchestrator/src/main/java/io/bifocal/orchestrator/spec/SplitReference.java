package io.bifocal.orchestrator.spec;

import io.bifocal.data.BadInputException;
import io.bifocal.registry.dataset.DatasetVersion;
import io.bifocal.registry.dataset.Datasets;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A split of a dataset version. */
record SplitReference(DatasetVersion version, String split) {
    private static final Pattern FORM = Pattern.compile("([^@/]+)(?:@([0-9]{1,9}))?(?:/(.+))?");

    /**
     * @param usualSplits what a reference with no split means, best first, unless the dataset has just one
     * @param key where the reference stands in the experiment file
     */
    static SplitReference resolve(String text, List<String> usualSplits, String key, Datasets datasets) {
        Matcher parts = FORM.matcher(text.strip());
        if (!parts.matches() || !Names.isValid(parts.group(1))) {
            throw new BadInputException(
                    ("%s must name a dataset as NAME, NAME/SPLIT or NAME@VERSION/SPLIT, but is `%s`."
                                    + " A folder becomes a dataset with `dataset add NAME DIR`.")
                            .formatted(key, text));
        }
        DatasetVersion version = version(parts.group(1), parts.group(2), key, datasets);
        Set<String> splits = version.splits().keySet();
        List<String> wanted = parts.group(3) != null
                ? List.of(parts.group(3))
                : splits.size() == 1 ? List.copyOf(splits) : usualSplits;
        String split = wanted.stream()
                .filter(splits::contains)
                .findFirst()
                .orElseThrow(() -> new BadInputException("%s names %s, which has no split %s. Its splits are %s."
                        .formatted(key, version.reference(), String.join(" or ", wanted), String.join(", ", splits))));
        return new SplitReference(version, split);
    }

    private static DatasetVersion version(String name, @Nullable String number, String key, Datasets datasets) {
        List<DatasetVersion> versions = datasets.versions(name);
        if (versions.isEmpty()) {
            List<String> known = datasets.list().stream()
                    .map(DatasetVersion::name)
                    .distinct()
                    .limit(20)
                    .toList();
            throw new BadInputException(
                    "%s names the dataset %s, which does not exist. Add it with `dataset add %2$s DIR`%s."
                            .formatted(
                                    key, name, known.isEmpty() ? "" : ", or use one of " + String.join(", ", known)));
        }
        return versions.stream()
                .filter(version -> number == null || version.version() == Integer.parseInt(number))
                .findFirst()
                .orElseThrow(() -> new BadInputException("%s names version %s of %s, whose newest is %d."
                        .formatted(
                                key,
                                number,
                                name,
                                versions.stream()
                                        .mapToInt(DatasetVersion::version)
                                        .max()
                                        .orElseThrow())));
    }

    @Override
    public String toString() {
        return version.reference() + "/" + split;
    }
}
