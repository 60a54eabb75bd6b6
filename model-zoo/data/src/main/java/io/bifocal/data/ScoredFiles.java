package io.bifocal.data;

import java.util.List;

/**
 * What anyone's saved predictions score.
 *
 * @param notes what a reader of the scores should know about the files
 */
public record ScoredFiles(int images, Assessment assessment, List<String> notes) {}
