package io.bifocal.data.layout;

import static io.bifocal.data.files.UserFiles.count;

import io.bifocal.data.Problem;
import io.bifocal.data.files.UserFiles;
import io.bifocal.data.label.Annotation;
import io.bifocal.data.label.LabelFile;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** Hands each sample its part of the files that label many images. */
final class SharedLabels {
    private final Mentions mentions;
    private final Findings findings;
    private final Set<String> folderSplits = new HashSet<>();
    private final Map<Draft, Found> givers = new HashMap<>();

    private SharedLabels(List<Draft> drafts, Mentions mentions, Findings findings) {
        this.mentions = mentions;
        this.findings = findings;
        drafts.stream().map(draft -> draft.folderSplit).filter(Objects::nonNull).forEach(folderSplits::add);
    }

    /** Returns the classes that the files declare. */
    static List<String> attach(List<Found> files, List<Draft> drafts, Mentions mentions, Findings findings) {
        var labels = new SharedLabels(drafts, mentions, findings);
        Set<String> classes = new LinkedHashSet<>();
        long images = 0;
        long boxes = 0;
        for (Found found : files) {
            Source file = found.file();
            LabelFile content = UserFiles.in(
                    file.path(),
                    () -> file.extension().equals("json") ? LabelFile.coco(file.path()) : LabelFile.vedai(file.path()));
            classes.addAll(content.classes());
            images += content.images().size();
            boxes += content.boxes();
            labels.attach(found, content);
        }
        if (!files.isEmpty()) {
            findings.note("%s boxes on %s images are in %s."
                    .formatted(
                            count(boxes),
                            count(images),
                            UserFiles.examples(files.stream()
                                    .map(found -> found.file().toString())
                                    .toList())));
        }
        return List.copyOf(classes);
    }

    private void attach(Found file, LabelFile content) {
        List<String> absent = new ArrayList<>();
        content.images().forEach((mention, annotation) -> {
            // Numbering may start again in each split, so the labels of one never go to a folder of another.
            List<Draft> found = mentions.find(mention, file.split()).stream()
                    .filter(draft -> draft.folderSplit == null
                            || !folderSplits.contains(file.split())
                            || draft.folderSplit.equals(file.split()))
                    .toList();
            if (found.isEmpty()) {
                absent.add(mention);
            }
            for (Draft draft : found) {
                give(draft, file, annotation);
                if (found.size() > 1) {
                    draft.doubts.add("%s in %s could be any of %d samples. Give its folders there too."
                            .formatted(UserFiles.quote(mention), file.file(), found.size()));
                }
            }
        });
        if (!absent.isEmpty()) {
            findings.problem(
                    file.file().path(),
                    Problem.Kind.NOT_FOUND,
                    "%s of the %s images that it labels are not here: %s."
                            .formatted(
                                    count(absent.size()), count(content.images().size()), UserFiles.examples(absent)));
        }
    }

    private void give(Draft draft, Found file, Annotation annotation) {
        Found earlier = givers.get(draft);
        if (!draft.files.containsKey(Role.BOXES)) {
            draft.files.put(Role.BOXES, file.file());
            draft.annotation = annotation;
            givers.put(draft, file);
        } else if (earlier == null || earlier.rank() < file.rank()) {
            return;
        } else if (!annotation.equals(draft.annotation)) {
            draft.doubts.add("It has one set of labels in %s and another in %s. Choose with `labels` in %s."
                    .formatted(earlier.file(), file.file(), Description.FILE));
        }
        if (draft.folderSplit == null && file.split() != null) {
            draft.splits.add(file.split());
        }
    }
}
