package io.bifocal.graph;

import static io.bifocal.graph.Shape.BATCH;
import static io.bifocal.graph.Shape.OBJECTS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bifocal.graph.Source.Parameter;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class GraphTest {
    private final Graph graph = Graph.forTraining(List.of("stem"));

    @Test
    void symbolsBroadcastOnlyAgainstThemselvesOrOne() {
        Tensor objects = graph.input("objects", Shape.of(BATCH, OBJECTS, 1));

        assertThat(objects.add(graph.input("anchors", Shape.of(1, 9))).shape()).hasToString("[batch, objects, 9]");
        assertThatThrownBy(() -> objects.add(graph.input("other", Shape.of(4, 1))))
                .hasMessageContaining("do not broadcast");
    }

    @Test
    void aShapeErrorNamesTheLayer() {
        Tensor x = graph.input("x", Shape.of(BATCH, 8));

        assertThatThrownBy(() -> x.apply(new Product.Linear(), weight("neck.3", 4, 6)))
                .hasMessageContainingAll("neck.3", "the weight is [4, 6] but must be [4, 8]");
    }

    @Test
    void onlyWhatTrainsAndReachesTheLossGetsAGradient() {
        Tensor loss = weight("stem.0", 2)
                .mul(weight("stem2", 2))
                .add(weight("head", 2).detach())
                .sum();
        Tensor aside = weight("aside", 2);
        weight("unused", 2);

        Plan plan = Plan.differentiating("loss", Map.of("loss", loss, "aside", aside));

        assertThat(plan.trained()).extracting(Parameter::name).containsExactly("stem2.w");
        assertThat(plan.sources(Parameter.class))
                .extracting(Parameter::name)
                .containsExactly("stem.0.w", "stem2.w", "head.w", "aside.w");
    }

    @Test
    void aParameterStartsFromItsNameAndTheSeed() {
        var first = (Parameter) weight("a", 50).op();
        var second = (Parameter) weight("b", 50).op();

        assertThat(first.initialValue(1))
                .isEqualTo(first.initialValue(1))
                .isNotIn(first.initialValue(2), second.initialValue(1));
    }

    @Test
    void filtersAreTheirMatrices() {
        assertThat(matrix(Filter.BILINEAR, 2, 4)).containsExactly(1, 0, 0.75f, 0.25f, 0.25f, 0.75f, 0, 1);
        assertThat(matrix(Filter.AVERAGE, 3, 2)).containsExactly(0.5f, 0.5f, 0, 0, 0.5f, 0.5f);
        assertThat(matrix(Filter.HALVE, 3, 2)).containsExactly(0.5f, 0.5f, 0, 0, 0, 1);
        assertThat(matrix(Filter.repeat(2), 2, 3)).containsExactly(1, 0, 1, 0, 0, 1);
        assertThat(matrix(Filter.box(5), 2, 2)).containsExactly(0.2f, 0.2f, 0.2f, 0.2f);
    }

    private float[] matrix(Filter filter, int from, int to) {
        Tensor filtered = filter.apply(graph.input("map", Shape.of(BATCH, from, from, 1)), to, to);
        return ((Source.Constant) filtered.operands().getLast().op()).array().values();
    }

    private Tensor weight(String layer, int... shape) {
        return graph.root().at(layer).parameter("w", Parameter.Role.WEIGHT, Init.normal(1), shape);
    }
}
