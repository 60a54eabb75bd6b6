package io.bifocal.data.layout;

import io.bifocal.data.Problem;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** What reading a folder's layout has to tell its user. */
record Findings(Path root, List<Problem> problems, List<String> notes) {
    Findings(Path root) {
        this(root, new ArrayList<>(), new ArrayList<>());
    }

    void problem(Path file, Problem.Kind kind, String message) {
        problems.add(Problem.at(root, file, kind, message));
    }

    void note(String text) {
        notes.add(text);
    }
}
