package io.bifocal.cli.dataset;

import static java.util.stream.Collectors.joining;

import io.bifocal.data.Sample;
import io.bifocal.data.Samples;
import io.bifocal.data.Tasks;
import io.bifocal.data.image.Image;
import io.bifocal.data.image.ImageCodec;
import io.bifocal.data.scene.SceneGenerator;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Generated detection pairs of the size and format of KAIST's and FLIR's: two JPEGs of 640 × 512, and eight boxes. */
final class BenchPairs {
    private static final int WIDTH = 640;
    private static final int HEIGHT = 512;
    private static final int QUALITY = 90;
    private static final int BOXES = 8;

    /** Drawing a scene takes far longer than importing it, so each pair is a mosaic of parts of a few scenes. */
    private static final int SCENES = 8;

    private static final int TILES = 4;

    private final List<Sample> scenes;

    private BenchPairs() {
        Samples drawn = new SceneGenerator(Tasks.DETECTION, WIDTH, 1).samples("bench", SCENES);
        scenes = IntStream.range(0, SCENES).parallel().mapToObj(drawn::get).toList();
    }

    /** A folder of this many pairs under {@code parent}, written unless it is there. Two sizes share no pair. */
    static Path in(Path parent, int pairs) throws IOException {
        Path folder = parent.resolve("pairs-" + pairs);
        // Written last, so that a folder that has it is whole.
        Path classes = folder.resolve("classes.txt");
        if (!Files.exists(classes)) {
            var maker = new BenchPairs();
            IntStream.range(0, pairs)
                    .parallel()
                    .forEach(index -> maker.write(
                            folder.resolve(index % 5 == 4 ? "test" : "train"),
                            "%06d".formatted(index),
                            new SplittableRandom((long) pairs << 32 | index)));
            Files.write(classes, SceneGenerator.CLASSES);
        }
        return folder;
    }

    private void write(Path split, String name, SplittableRandom random) {
        var rgb = new Image(WIDTH, HEIGHT, new byte[WIDTH * HEIGHT * 3]);
        var aux = new Image(WIDTH, HEIGHT, new byte[WIDTH * HEIGHT * 3]);
        int wide = WIDTH / TILES;
        int high = HEIGHT / TILES;
        for (int tile = 0; tile < TILES * TILES; tile++) {
            Sample scene = scenes.get(random.nextInt(SCENES));
            int from = random.nextInt(WIDTH - high) * WIDTH + random.nextInt(WIDTH - wide);
            int to = tile / TILES * high * WIDTH + tile % TILES * wide;
            for (int row = 0; row < high * WIDTH; row += WIDTH) {
                System.arraycopy(scene.rgb().pixels(), 3 * (from + row), rgb.pixels(), 3 * (to + row), 3 * wide);
                System.arraycopy(scene.aux().pixels(), 3 * (from + row), aux.pixels(), 3 * (to + row), 3 * wide);
            }
        }
        String labels = Stream.generate(() -> String.format(
                        Locale.ROOT,
                        "%d %.6f %.6f %.6f %.6f\n",
                        random.nextInt(SceneGenerator.CLASSES.size()),
                        random.nextDouble(0.1, 0.9),
                        random.nextDouble(0.1, 0.9),
                        random.nextDouble(0.02, 0.2),
                        random.nextDouble(0.02, 0.2)))
                .limit(BOXES)
                .collect(joining());
        try {
            Files.write(
                    Files.createDirectories(split.resolve("vi")).resolve(name + ".jpg"), ImageCodec.jpeg(rgb, QUALITY));
            Files.write(
                    Files.createDirectories(split.resolve("ir")).resolve(name + ".jpg"), ImageCodec.jpeg(aux, QUALITY));
            Files.writeString(Files.createDirectories(split.resolve("labels")).resolve(name + ".txt"), labels);
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot write to " + split, e);
        }
    }
}
