package io.bifocal.data.layout;

import io.bifocal.data.Problem;
import io.bifocal.data.label.LabelRules;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The samples that a folder's files make. Finding them reads lists and shared label files, but no image.
 *
 * @param title of the published dataset that the folder was recognised as, or {@code folders}
 * @param sensors {@code rgb}, {@code aux} or both
 * @param entries in order of split and name
 * @param problems files that belong to no entry
 * @param notes what was chosen for the user
 */
public record Layout(
        String title,
        List<String> sensors,
        Reading reading,
        List<Entry> entries,
        List<Problem> problems,
        List<String> notes) {

    /** As in MSRS's 00004N. A number must come first, so that a name such as ROAD has no scene. */
    private static final Pattern TIME_OF_DAY = Pattern.compile("(?:.*[/_-])?\\d++([DN])");

    /** @param yaml a description to use in place of the folder's own dataset.yaml */
    public static Layout of(Path root, @Nullable String yaml) {
        var findings = new Findings(root);
        var start = Start.of(FileTree.of(root, findings), yaml, findings);
        FileTree tree = start.tree();
        Description own = start.description();
        Published published = Published.of(
                tree, String.valueOf(root.toAbsolutePath().normalize().getFileName()), own);
        Description description = own.over(published.present(tree, own, findings));

        var roles = new Roles(tree, description, findings);
        List<Draft> drafts = Pairing.of(roles.files(), findings);
        var mentions = new Mentions(drafts);
        List<String> declared = SharedLabels.attach(roles.shared(), drafts, mentions, findings);
        Splits.assign(tree, description.keys(), drafts, mentions, findings);
        assignScenes(tree, description.keys(), drafts, mentions, findings);
        List<Entry> entries = Entries.of(drafts, roles, findings);
        Leftovers.report(tree, roles, drafts, findings);
        Leftovers.reportCoco(tree, roles, findings);
        if (entries.isEmpty() && published.equals(Published.NONE)) {
            findings.note(
                    "No sample has all its files. If partners' names differ, give each role a pattern in dataset.yaml, as in `rgb: photos/<name>_W` and `aux: photos/<name>_T`.");
        }
        Published known = published.suits(roles) ? published : Published.NONE;
        known.sizeNote(entries.size()).ifPresent(findings::note);

        LabelRules labels =
                roles.has(Role.BOXES) ? ClassList.complete(tree, description.labelRules(), declared, entries) : null;
        return new Layout(
                known.title(),
                Stream.of(Role.RGB, Role.AUX).filter(roles::has).map(Role::key).toList(),
                new Reading(description.calibration(), roles.isDepth(), description.border(), labels),
                List.copyOf(entries),
                List.copyOf(findings.problems()),
                List.copyOf(findings.notes()));
    }

    private static void assignScenes(
            FileTree tree, Keys description, List<Draft> drafts, Mentions mentions, Findings findings) {
        Keys stated = description;
        if (!description.has("scenes")) {
            stated = tree.find("scenes.csv")
                    .map(table -> Keys.NONE.with("scenes", table.toString()))
                    .orElse(Keys.NONE);
            for (Draft draft : drafts) {
                Matcher time = TIME_OF_DAY.matcher(draft.name);
                if (time.matches()) {
                    draft.scenes.add(time.group(1).equals("D") ? "day" : "night");
                }
            }
        }
        new Groups("scene", tree, drafts, mentions, findings)
                .read(stated, "scenes")
                .forEach((draft, scenes) -> draft.scenes.addAll(scenes));
    }
}
