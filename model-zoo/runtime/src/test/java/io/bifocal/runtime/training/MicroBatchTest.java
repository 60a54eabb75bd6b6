package io.bifocal.runtime.training;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bifocal.data.BadInputException;
import io.bifocal.graph.Graph;
import io.bifocal.graph.Plan;
import io.bifocal.models.Model;
import io.bifocal.models.Prediction;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class MicroBatchTest {
    private final Model model = Model.of(Map.of("name", "ldfe"));
    private final Plan plan = Plan.differentiating(
            Prediction.LOSS,
            model.forward(Graph.forTraining(List.of()), 640, 640).losses());

    @Test
    void thePapersBatchIsSplitOnlyWhereItDoesNotFit() {
        assertThat(MicroBatch.choose(model.recipe(), plan, 80L << 30)).isEqualTo(8);
        assertThat(MicroBatch.choose(model.recipe(), plan, 24L << 30)).isEqualTo(3);
        assertThat(MicroBatch.choose(model.recipe(), plan, 8L << 30)).isEqualTo(1);
    }

    @Test
    void aDeviceTooSmallForOneImageIsRefusedBeforeTraining() {
        assertThatThrownBy(() -> MicroBatch.choose(model.recipe(), plan, 4L << 30))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining("Lower training.imageSize");
    }

    @Test
    void partsAreEven() {
        assertThat(MicroBatch.split(new int[] {1, 2, 3, 4, 5, 6, 7}, 3))
                .containsExactly(new int[] {1, 2}, new int[] {3, 4}, new int[] {5, 6, 7});
    }
}
