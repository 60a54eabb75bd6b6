package io.bifocal.runtime.weights;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.bifocal.data.BadInputException;
import io.bifocal.models.Model;
import io.bifocal.runtime.Safetensors;
import io.bifocal.runtime.Weights;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.nio.BufferUnderflowException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;
import tools.jackson.core.JacksonException;

/**
 * What a file of pretrained weights gives a model.
 *
 * @param weights the parameters that the file fills; a trainer initialises the rest
 * @param loaded their names
 * @param skipped the file's other tensors, each with the reason
 * @param initialised the names of the model's other parameters
 */
public record WeightImport(Weights weights, List<String> loaded, List<String> skipped, List<String> initialised) {
    private static final String ZIP = "PK\3\4";

    /** A pickled magic number, with which PyTorch's files began before version 1.6. */
    private static final String LEGACY = "\200\2\212\nl\374\234F";

    /**
     * Reads a safetensors or PyTorch file, which it tells apart by content, and executes nothing in it. Messages leave
     * out the path, since the caller knows the name that the user gave.
     */
    public static WeightImport of(Path file, Model model) {
        try {
            return read(file, model);
        } catch (IllegalArgumentException e) {
            throw new BadInputException("The weights file cannot be read: " + e.getMessage() + ".", e);
        } catch (ZipException
                | EOFException
                | JacksonException
                | IndexOutOfBoundsException
                | BufferUnderflowException
                | NoSuchElementException
                | ArithmeticException e) {
            throw new BadInputException("The weights file is damaged or incomplete. Download it again.", e);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static WeightImport read(Path file, Model model) throws IOException {
        String start = start(file);
        if (start.startsWith(ZIP)) {
            try (var zip = new ZipFile(file.toFile())) {
                return new Matching(model, TorchFile.index(zip)).load();
            }
        } else if (start.startsWith(LEGACY)) {
            throw new BadInputException("""
                    The weights file is in the format that PyTorch used before version 1.6. Use the model's \
                    safetensors file, or load this one with torch.load(..., weights_only=True) and save it again.""");
        } else if (!start.endsWith("\0{")) {
            throw new BadInputException("""
                    The weights file is neither a safetensors file nor a PyTorch checkpoint. If it is only a few \
                    kilobytes long, a web page or a Git LFS pointer was downloaded in its place.""");
        }
        try (var channel = FileChannel.open(file);
                var arena = Arena.ofConfined()) {
            var bytes = channel.map(FileChannel.MapMode.READ_ONLY, 0, channel.size(), arena);
            return new Matching(model, Safetensors.index(bytes)).load();
        }
    }

    /** In safetensors, these bytes are the header's length and its opening brace. */
    private static String start(Path file) throws IOException {
        try (InputStream in = Files.newInputStream(file)) {
            return new String(in.readNBytes(Long.BYTES + 1), ISO_8859_1);
        }
    }
}
