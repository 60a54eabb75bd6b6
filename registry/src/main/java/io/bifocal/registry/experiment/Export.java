package io.bifocal.registry.experiment;

/**
 * An ONNX file and how it compared with the trained model.
 *
 * @param trainedScore the headline metric on the {@code images} compared; likewise {@code exportedScore}
 */
public record Export(
        String sha256, long bytes, double maxAbsError, double trainedScore, double exportedScore, int images) {}
