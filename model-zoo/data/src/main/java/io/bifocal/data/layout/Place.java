package io.bifocal.data.layout;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What the folders above a pile say of its samples.
 *
 * @param split as it is written, or null; likewise {@code scene}
 * @param prefix of each sample's name: its scene and sequence folders
 * @param pattern with which a dataset.yaml would read it so
 */
record Place(Pile pile, @Nullable String split, @Nullable String scene, String prefix, String pattern) {
    private static final Set<String> SCENES = Set.of("day", "daytime", "night", "nighttime", "indoor", "outdoor");

    /**
     * @param varied names of folders that tell one group of samples from another. Any other is only a container
     * @param foldersAreSplits whether such a folder above the roles' is a split, as in a collection of test sets
     */
    static Place of(Pile pile, Set<String> varied, boolean foldersAreSplits) {
        boolean open = foldersAreSplits && pile.folders().stream().allMatch(folder -> folder.splitWord() == null);
        String split = null;
        String scene = null;
        List<String> groups = new ArrayList<>();
        var pattern = new StringBuilder();
        for (FolderName folder : pile.folders()) {
            String text = folder.text();
            String word = folder.splitWord();
            String plain = FolderName.plain(text);
            open &= !folder.saysRole();
            if (split == null && word != null) {
                split = folder.saysRole() ? word : text;
                text = text.replace(split, "<split>");
            } else if (!folder.saysRole() && (folder.isSequence() || varied.contains(plain))) {
                if (open && split == null && !folder.isSequence() && !SCENES.contains(plain)) {
                    split = text;
                    text = "<split>";
                } else {
                    boolean isScene = scene == null && !folder.isSequence();
                    scene = isScene ? text : scene;
                    groups.add(text + "/");
                    text = isScene ? "<scene>" : groups.size() == 1 ? "<sequence>" : "<sequence" + groups.size() + ">";
                }
            }
            pattern.append(text).append('/');
        }
        return new Place(pile, split, scene, String.join("", groups), pattern + pile.form());
    }

    List<Found> found() {
        return IntStream.range(0, pile.files().size())
                .mapToObj(i ->
                        new Found(pile.files().get(i), prefix + pile.names().get(i), split, scene, 0))
                .toList();
    }

    /** The line of a dataset.yaml that chooses this pile for its role. */
    String setting() {
        return (pile.role() == Role.AUX && pile.saysDepth()
                        ? "depth"
                        : pile.role().key()) + ": " + pattern;
    }
}
