package io.bifocal.runtime;

import static java.util.stream.Collectors.toMap;

import io.bifocal.data.Batch;
import io.bifocal.graph.Array;
import io.bifocal.graph.Graph;
import io.bifocal.graph.Plan;
import io.bifocal.graph.Shape;
import io.bifocal.graph.Source;
import io.bifocal.models.Prediction;
import io.bifocal.models.layers.Sensor;
import java.lang.foreign.MemorySegment;
import java.util.HashMap;
import java.util.Map;
import java.util.random.RandomGenerator;

/** The value of a graph's input for one run: float32 or bytes, as the input asks. */
public record Feed(Shape shape, MemorySegment memory) {
    public static Feed of(Array array) {
        return new Feed(array.shape(), MemorySegment.ofArray(array.values()));
    }

    /** A batch under the names of a model's inputs. The caller may add more. */
    public static Map<String, Feed> of(Batch batch) {
        Shape image = Shape.of(batch.size(), batch.side(), batch.side(), 3);
        var feeds = new HashMap<String, Feed>();
        feeds.put(Sensor.RGB.toString(), new Feed(image, MemorySegment.ofArray(batch.rgb())));
        feeds.put(Sensor.AUX.toString(), new Feed(image, MemorySegment.ofArray(batch.aux())));
        feeds.put(Prediction.TARGET, new Feed(Shape.of(batch.targetShape()), MemorySegment.ofArray(batch.target())));
        return feeds;
    }

    /** A value for each of a plan's {@link Graph#noise} inputs. */
    public static Map<String, Feed> noise(Plan plan, int images, RandomGenerator random) {
        return plan.sources(Source.Input.class).stream()
                .filter(input -> input.name().startsWith(Graph.NOISE))
                .collect(toMap(
                        Source.Input::name,
                        input -> of(Array.generate(input.shape().with(0, images), _ -> random.nextFloat()))));
    }

    /** The feed for an input, checked against its shape. */
    public static Feed find(Map<String, Feed> feeds, Source.Input input) {
        Feed feed = feeds.get(input.name());
        if (feed == null || !input.shape().admits(feed.shape)) {
            throw new IllegalArgumentException("The input %s must be %s, but is %s."
                    .formatted(input.name(), input.shape(), feed == null ? "missing" : feed.shape));
        }
        return feed;
    }
}
