package io.bifocal.workers.stage;

import io.bifocal.data.BadInputException;
import io.bifocal.orchestrator.spec.WeightSource;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.stereotype.Component;

/** Downloads a public file from Hugging Face. It is called only for an experiment that names one. */
@Component
class HubClient {
    private static final List<String> USUAL_FILES = List.of("model.safetensors", "pytorch_model.bin");
    /** For connecting and for each read, so that a slow download goes on and a stalled one is tried again. */
    private static final int SILENCE_MILLIS = 60_000;

    private final String endpoint;

    HubClient(@Value("${hf.endpoint:https://huggingface.co}") String endpoint) {
        this.endpoint = endpoint.replaceFirst("/$", "");
    }

    /** {@code onProgress} runs between reads, and may throw to stop the download. */
    void download(WeightSource.HuggingFace source, Path target, Runnable onProgress) {
        String named = source.file();
        List<String> candidates = named == null ? USUAL_FILES : List.of(named);
        for (String file : candidates) {
            URI address =
                    URI.create(String.join("/", endpoint, source.repository(), "resolve", source.revision(), file));
            try {
                if (fetch(address, target, onProgress)) {
                    return;
                }
            } catch (IOException e) {
                throw new UncheckedIOException(
                        "Cannot download %s (%s). Set HF_ENDPOINT to a mirror, or give `weights` a file."
                                .formatted(address, e),
                        e);
            }
        }
        throw new BadInputException(
                "weights: %s has no public file %s in %s. Check the name, or download the file and give its path."
                        .formatted(endpoint, String.join(" or ", candidates), source.repository()));
    }

    /** False if there is no such public file. */
    private static boolean fetch(URI address, Path target, Runnable onProgress) throws IOException {
        var connection = (HttpURLConnection) address.toURL().openConnection();
        connection.setConnectTimeout(SILENCE_MILLIS);
        connection.setReadTimeout(SILENCE_MILLIS);
        try {
            int status = connection.getResponseCode();
            if (List.of(401, 403, 404).contains(status)) {
                return false;
            } else if (status != 200) {
                throw new IOException("status " + status);
            }
            long stated = connection.getContentLengthLong();
            long received = 0;
            try (InputStream in = connection.getInputStream();
                    OutputStream out = Files.newOutputStream(target)) {
                var buffer = new byte[1 << 16];
                for (int count = in.read(buffer); count >= 0; count = in.read(buffer)) {
                    received += count;
                    FirstWeights.requireWithinLimit(Math.max(stated, received), address);
                    out.write(buffer, 0, count);
                    onProgress.run();
                }
            }
            if (received < stated) {
                throw new IOException("it ended after %d of %d bytes".formatted(received, stated));
            }
            return true;
        } finally {
            connection.disconnect();
        }
    }
}
