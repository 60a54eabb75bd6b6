package io.bifocal.runtime.peers;

import static io.bifocal.runtime.Pass.GRADIENT;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import io.bifocal.graph.Array;
import io.bifocal.graph.Graph;
import io.bifocal.graph.Plan;
import io.bifocal.graph.Shape;
import io.bifocal.graph.Source;
import io.bifocal.graph.Source.Parameter;
import io.bifocal.models.Model;
import io.bifocal.models.Prediction;
import io.bifocal.runtime.Pass;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Both models against their PyTorch twin, at a size that is odd and not square. */
class TwinPeerTest {
    private static final int IMAGES = 3;
    private static final int HEIGHT = 97;
    private static final int WIDTH = 75;

    /** Overlapping boxes, boxes large enough for the coarse levels, and an image with none. */
    private static final float[] BOXES = {
        5, 9, 61, 90, 0, 11, 3, 73, 85, 2, -80, -70, 150, 190, 1, -200, -190, 280, 290, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0
    };

    @RegisterExtension
    static final Oracle ORACLE = new Oracle();

    /** Switches that do not interact share a row. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "name=leaf-mamba preset=nano",
                "name=leaf-mamba preset=nano scan=ss2d similarity=cosine swap=x weight=b merge=add dropPath=0.4",
                "name=leaf-mamba preset=nano scan=continuous pool=avg swap=b sem=false",
                "name=leaf-mamba preset=nano scan=window window=3 pool=max weight=x sim=false",
                "name=leaf-mamba preset=nano csop=false",
                "name=leaf-mamba preset=nano sensors=aux",
                "name=ldfe preset=nano",
                "name=ldfe preset=nano backbone=v5 swap=false l1Axis=channel l1Scale=sum",
                "name=ldfe preset=nano backbone=resnet50 globalDenoise=false localDenoise=false",
                "name=ldfe preset=nano stages=2,4 mixer=attention taps=unpooled l1Axis=width l1Scale=mean",
                "name=ldfe preset=nano stages=none taps=pooled",
                "name=ldfe preset=nano stages=1 global=identity local=avg",
                "name=ldfe preset=nano stages=3 global=avg local=l1",
                "name=ldfe preset=nano stages=3 global=l1 local=identity",
                "name=ldfe preset=nano sensors=aux taps=stock",
            })
    void everyBackboneAndSwitchMatches(String keys) {
        compare(keys);
    }

    /** ResNet-50's last fusion block is left out: it would double the memory that this test needs. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "name=leaf-mamba",
                "name=ldfe",
                "name=ldfe backbone=v5",
                "name=ldfe backbone=resnet50 stages=2,3",
                "name=ldfe preset=stock backbone=v5 sensors=rgb"
            })
    void thePapersSizesMatch(String keys) {
        compare(keys);
    }

    private static void compare(String keys) {
        Model model = Inputs.model(keys).withClasses(3);
        var graph = Graph.forTraining(List.of());
        Prediction prediction = model.forward(graph, HEIGHT, WIDTH);
        var wanted = new HashMap<>(prediction.losses());
        wanted.putAll(prediction.outputs());
        Plan plan = Plan.differentiating(Prediction.LOSS, wanted);
        Map<String, Array> given = inputs(plan);

        Map<String, Array> twin = ORACLE.ask("twins.one_pass", given, Map.of("model", model.keys()));

        assertThat(twin.keySet().stream().filter(name -> name.startsWith("weight/")))
                .hasSameSizeAs(graph.parameters());
        Map<String, Array> weights = graph.parameters().stream()
                .collect(toMap(
                        Parameter::name,
                        p -> new Array(p.shape(), twin.get("weight/" + p.name()).values())));
        var results = new TreeMap<>(Pass.run(plan, weights, Inputs.feeds(given)));
        Plan inference =
                Plan.of(model.forward(Graph.forInference(), HEIGHT, WIDTH).outputs());
        Pass.run(inference, weights, Inputs.feeds(given)).forEach((name, x) -> results.put("inference/" + name, x));
        Map<String, Array> gradients = new TreeMap<>(results.subMap(GRADIENT, GRADIENT + Character.MAX_VALUE));
        results.keySet().removeAll(gradients.keySet());
        assertThat(twin.keySet()).filteredOn(name -> name.startsWith(GRADIENT)).hasSameSizeAs(gradients.keySet());
        Agreement.require(keys + ", outputs and losses", results, twin);
        Agreement.require(keys + ", gradients", gradients, twin);
    }

    private static Map<String, Array> inputs(Plan plan) {
        var random = new SplittableRandom(1);
        Map<String, Array> given = Inputs.images(random, IMAGES, HEIGHT, WIDTH);
        for (Source.Input input : plan.sources(Source.Input.class)) {
            Shape shape = input.shape().with(0, IMAGES);
            if (input.name().startsWith(Graph.NOISE)) {
                given.put(input.name(), Array.generate(shape, _ -> random.nextFloat()));
            } else if (shape.get(1) == Shape.OBJECTS) {
                given.put(input.name(), new Array(shape.with(1, 2), BOXES));
            } else if (!input.bytes()) {
                // Broad stripes with soft edges.
                given.put(input.name(), Array.generate(shape, i -> Math.clamp(4 * Math.sin(i / 15.9), 0, 1)));
            }
        }
        return given;
    }
}
