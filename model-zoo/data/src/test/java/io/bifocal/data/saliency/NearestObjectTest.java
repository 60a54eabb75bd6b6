package io.bifocal.data.saliency;

import static org.assertj.core.api.Assertions.assertThat;

import io.bifocal.data.Fixtures;
import io.bifocal.data.image.Mask;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Random;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

class NearestObjectTest {
    @Property(tries = 150, seed = "1")
    void itAgreesWithASearchOfEveryPixel(
            @ForAll long seed,
            @ForAll @IntRange(min = 1, max = 20) int width,
            @ForAll @IntRange(min = 1, max = 20) int height) {
        var random = new Random(seed);
        int rarity = random.nextInt(2, 40);
        Mask mask = Fixtures.mask(width, height, (x, y) -> random.nextInt(rarity) == 0 ? 255 : 0);
        mask.values()[random.nextInt(width * height)] = (byte) 255;
        int objectPixels =
                (int) IntStream.range(0, width * height).filter(mask::isObject).count();
        var transform = new NearestObject(new Runs(mask), objectPixels);
        int[] nearest = IntStream.range(0, width * height).toArray();
        for (int y = 0; y < height; y++) {
            int start = y * width;
            transform.row(
                    y, (from, to, column, row) -> Arrays.fill(nearest, start + from, start + to, row * width + column));
        }

        for (int pixel = 0; pixel < width * height; pixel++) {
            int x = pixel % width;
            int y = pixel / width;
            IntUnaryOperator distance = i -> (i % width - x) * (i % width - x) + (i / width - y) * (i / width - y);
            int expected = IntStream.range(0, width * height)
                    .filter(mask::isObject)
                    .boxed()
                    .min(Comparator.comparingInt(distance::applyAsInt)
                            .thenComparingInt(i -> i % width)
                            .thenComparingInt(i -> i))
                    .orElseThrow();
            assertThat(nearest[pixel]).isEqualTo(expected);
        }
    }
}
