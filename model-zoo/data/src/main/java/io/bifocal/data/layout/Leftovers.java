package io.bifocal.data.layout;

import static io.bifocal.data.files.UserFiles.count;
import static java.util.Objects.requireNonNull;

import io.bifocal.data.Problem;
import io.bifocal.data.files.UserFiles;
import io.bifocal.data.label.LabelFile;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Names the pictures and labels that have no role, so that none is lost in silence. */
final class Leftovers {
    private Leftovers() {}

    static void report(FileTree tree, Roles roles, List<Draft> drafts, Findings findings) {
        boolean bothSensors = roles.has(Role.RGB) && roles.has(Role.AUX);
        Set<String> stems = new HashSet<>();
        List<String> companions = new ArrayList<>();
        tree.folders().forEach((folder, files) -> {
            List<Source> unread = files.stream()
                    .filter(file -> (file.isPicture() || file.extension().equals("xml")) && !roles.accountsFor(file))
                    .toList();
            if (unread.isEmpty()) {
                return;
            }
            if (stems.isEmpty()) {
                drafts.forEach(
                        draft -> stems.add(UserFiles.lower(draft.firstFile().stem())));
            }
            boolean extra =
                    bothSensors && unread.stream().allMatch(file -> stems.contains(UserFiles.lower(file.stem())));
            boolean read = files.stream().anyMatch(file -> file.isPicture() && roles.accountsFor(file));
            if (extra || (folder.isEmpty() && !read && bothSensors)) {
                companions.add(unread.getFirst().toString());
            } else if (read) {
                unread.forEach(file -> findings.problem(
                        file.path(),
                        Problem.Kind.NOT_READ,
                        Source.FOREIGN.contains(file.extension())
                                ? "This format cannot be read. Save it as PNG, JPEG, BMP or TIFF."
                                : "Its name is not like those of the files that are read."));
            } else {
                findings.problem(
                        requireNonNull(unread.getFirst().path().getParent()),
                        Problem.Kind.NOT_READ,
                        "Its files (%s) are not read%s. Give them a role in %s, as in `aux: %s/<name>`, or list the folder under `skip`."
                                .formatted(
                                        count(unread.size()),
                                        bothSensors ? "" : ", and the dataset has one sensor",
                                        Description.FILE,
                                        folder.isEmpty() ? "." : folder));
            }
        });
        if (!companions.isEmpty()) {
            findings.note("Files like these are not read: %s.".formatted(UserFiles.examples(companions)));
        }
    }

    /** A COCO file beside label files or masks is usually a conversion of them. */
    static void reportCoco(FileTree tree, Roles roles, Findings findings) {
        if (roles.shared().isEmpty()) {
            tree.files()
                    .filter(file -> file.extension().equals("json") && !roles.accountsFor(file))
                    .limit(20)
                    .filter(file -> LabelFile.isCoco(file.path()))
                    .findFirst()
                    .ifPresent(file ->
                            findings.note("The labels in %s are not read. To use them, write `labels: %1$s` in %2$s."
                                    .formatted(file, Description.FILE)));
        }
    }
}
