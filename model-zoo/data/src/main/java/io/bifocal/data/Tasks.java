package io.bifocal.data;

import io.bifocal.data.detection.DetectionTask;
import io.bifocal.data.saliency.SaliencyTask;
import java.util.List;

/** The tasks that Bifocal knows. */
public final class Tasks {
    public static final Task SALIENCY = new SaliencyTask();
    public static final Task DETECTION = new DetectionTask();

    private static final List<Task> ALL = List.of(SALIENCY, DETECTION);

    private Tasks() {}

    public static Task named(String name) {
        return ALL.stream()
                .filter(task -> task.name().equals(name))
                .findFirst()
                .orElseThrow(() -> new BadInputException("There is no task '%s'. Use one of %s."
                        .formatted(name, ALL.stream().map(Task::name).toList())));
    }
}
