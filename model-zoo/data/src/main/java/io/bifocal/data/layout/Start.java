package io.bifocal.data.layout;

import io.bifocal.data.BadInputException;
import io.bifocal.data.Problem;
import io.bifocal.data.files.UserFiles;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The user's description, and the folder that its paths start from: the one named, or the one that it only wraps. */
record Start(FileTree tree, Description description) {
    /** @param yaml to use in place of the folder's own dataset.yaml */
    static Start of(FileTree whole, @Nullable String yaml, Findings findings) {
        FileTree inner = whole.unwrapped();
        String text = yaml != null ? yaml : ownText(whole, inner, findings);
        Description description = Description.read(text);
        if (inner.top().equals(whole.top())) {
            return new Start(whole, description);
        }
        boolean fitsInner = !text.contains(whole.top().relativize(inner.top()).getName(0) + "/")
                && description.patterns().entrySet().stream()
                        .allMatch(role -> role.getValue().isEmpty()
                                || role.getValue().stream()
                                        .anyMatch(pattern -> !pattern.find(
                                                        inner, role.getKey().extensions())
                                                .isEmpty()));
        boolean liesInside =
                yaml == null && inner.find(Description.FILE, "dataset.yml").isPresent();
        return new Start(fitsInner || liesInside ? inner : whole, description);
    }

    /** A description that is passed over would change results without a sign, so each is read or refused. */
    private static String ownText(FileTree whole, FileTree inner, Findings findings) {
        for (Problem problem : findings.problems()) {
            if (problem.file().endsWith(Description.FILE)) {
                throw new BadInputException(whole.top().resolve(problem.file()) + ": " + problem.message());
            }
        }
        List<Source> files = whole.files().filter(Source::isDescription).toList();
        if (files.isEmpty()) {
            return "";
        }
        Source file = files.getLast();
        boolean atTop = List.of(whole.top(), inner.top()).contains(whole.top().resolve(file.folder()));
        if (files.size() > 1 || !atTop) {
            throw new BadInputException(
                    "%s has %s. A dataset has one, at its top. Move it there, or name each dataset's own folder."
                            .formatted(
                                    whole.top(),
                                    UserFiles.examples(
                                            files.stream().map(Source::toString).toList())));
        }
        return UserFiles.in(file.path(), () -> UserFiles.text(file.path(), UserFiles.MAX_TEXT_MEGABYTES));
    }
}
