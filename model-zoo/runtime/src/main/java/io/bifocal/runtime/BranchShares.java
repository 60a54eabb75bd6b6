package io.bifocal.runtime;

import static java.util.Objects.requireNonNull;

import io.bifocal.data.Batch;
import io.bifocal.data.Seeds;
import io.bifocal.graph.Graph;
import io.bifocal.graph.Plan;
import io.bifocal.graph.Source;
import io.bifocal.graph.Tensor;
import io.bifocal.models.Model;
import io.bifocal.runtime.torch.DeviceMemory;
import io.bifocal.runtime.torch.TorchProgram;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Shows whether each module carries signal: a branch whose share stays near zero does nothing for its block. */
public final class BranchShares {
    private static final String BRANCH = ".branch";

    private BranchShares() {}

    /**
     * For each residual block by path, the norm of its branch over the norm of its output. Batch norms use the batch's
     * own statistics, so that untrained weights give the figures that training starts from.
     */
    public static Map<String, Double> measure(Model model, Weights weights, Batch batch, Device device) {
        var graph = Graph.forTraining(List.of());
        model.forward(graph, batch.side(), batch.side());
        var shares = new TreeMap<String, Tensor>();
        graph.probes().forEach((name, branch) -> {
            if (name.endsWith(BRANCH)) {
                String block = name.substring(0, name.length() - BRANCH.length());
                Tensor sum = requireNonNull(graph.probes().get(block + ".sum"));
                shares.put(block, branch.square().sum().div(sum.square().sum()).sqrt());
            }
        });
        Plan plan = Plan.of(shares);
        Map<String, Feed> feeds = Feed.of(batch);
        feeds.putAll(Feed.noise(plan, batch.size(), Seeds.at(0)));
        try (var memory = new DeviceMemory(device)) {
            plan.sources(Source.Parameter.class)
                    .forEach(parameter -> memory.put(parameter.name(), weights.get(parameter)));
            try (var program = new TorchProgram(plan, memory)) {
                var result = new TreeMap<String, Double>();
                program.forward(feeds).forEach((block, share) -> result.put(block, (double) share.values()[0]));
                return result;
            }
        }
    }
}
