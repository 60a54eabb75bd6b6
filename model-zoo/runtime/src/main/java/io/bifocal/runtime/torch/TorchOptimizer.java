package io.bifocal.runtime.torch;

import static io.bifocal.models.Recipe.Optimizer.Method.ADAM;
import static io.bifocal.models.Recipe.Optimizer.Method.MUON;
import static io.bifocal.models.Recipe.Optimizer.Method.SGD;
import static io.bifocal.runtime.torch.TorchOps.call;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.types.DataType;
import io.bifocal.graph.Array;
import io.bifocal.graph.Plan;
import io.bifocal.graph.Source.Parameter;
import io.bifocal.graph.Source.Parameter.Role;
import io.bifocal.models.Recipe;
import io.bifocal.runtime.Feed;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.TreeMap;
import java.util.function.Function;

/** Clips the gradients, updates the parameters and their moving average, and clears the gradients, in fused calls. */
public final class TorchOptimizer implements AutoCloseable {
    /** Before a parameter's name, names its moving average. */
    public static final String AVERAGE = "average/";

    private static final String MOMENTUM = "momentum/";
    private static final String VARIANCE = "variance/";

    /** What changes from one update to the next. {@code number} counts from 1. */
    public record Update(long number, double rate, double biasRate, double momentum, double averageDecay) {}

    private final Recipe.Optimizer settings;
    private final DeviceMemory memory;
    private final Method script = new Method("update");
    private final List<NDArray> bound = new ArrayList<>();
    private final ScriptModule module;

    /** {@code memory} holds the parameters, the {@link #moments} of those that train, and the averages. */
    public TorchOptimizer(Recipe.Optimizer settings, Plan plan, List<Parameter> averaged, DeviceMemory memory) {
        this.settings = settings;
        this.memory = memory;
        script.line("number, rate, biasRate, momentum, averageDecay = torch.unbind(t[0])");
        bind("gradients", plan.trained(), memory::gradient);
        script.line("norm = " + call("linalg_vector_norm", call("stack", call("_foreach_norm", "gradients"))));
        script.result("norm");
        // What clipping divides the gradients by.
        script.line("excess = "
                + (settings.clipNorm() > 0
                        ? call("clamp_min", call("div", call("add", "norm", 1e-6), settings.clipNorm()), 1.0)
                        : call("ones_like", "norm")));
        var others = new LinkedHashSet<>(plan.trained());
        for (List<Parameter> alike : settings.method() == MUON ? Muon.matrices(plan) : List.<List<Parameter>>of()) {
            bindGroup(alike);
            Muon.printUpdate(script, settings, alike.getFirst().shape(), "p", "g", "momentum_");
            alike.forEach(others::remove);
        }
        others.stream()
                .collect(groupingBy(Parameter::role, TreeMap::new, toList()))
                .forEach((role, group) -> {
                    bindGroup(group);
                    printUpdate(role);
                });
        script.inPlace("_foreach_zero_", "gradients");
        if (!averaged.isEmpty()) {
            bind("averages", averaged, name -> memory.get(AVERAGE + name));
            bind("current", averaged, memory::get);
            script.inPlace("_foreach_lerp_", "averages", "current", call("sub", 1.0, "float(averageDecay)"));
        }
        module = new ScriptModule(new Script(List.of(script)), memory, bound, false);
    }

    /** The prefixes of the names under which a method keeps its state for each parameter. All start at zero. */
    public static List<String> moments(Recipe.Optimizer settings) {
        return settings.method() == SGD ? List.of(MOMENTUM) : List.of(MOMENTUM, VARIANCE);
    }

    /** Returns the gradient's norm before clipping. */
    public double apply(Update update) {
        Array numbers = Array.vector(
                (float) update.number, (float) update.rate, (float) update.biasRate, (float) update.momentum, (float)
                        update.averageDecay);
        try (NDArray argument = memory.onHost(Feed.of(numbers), DataType.FLOAT32);
                var results = memory.onDevice(() -> module.call(script.name(), List.of(argument)))) {
            return memory.download(results.getFirst()).values()[0];
        }
    }

    @Override
    public void close() {
        module.close();
    }

    private void printUpdate(Role role) {
        String common = "lr=float(%s), weight_decay=%s, maximize=False, grad_scale=excess"
                .formatted(role == Role.BIAS ? "biasRate" : "rate", role == Role.WEIGHT ? settings.weightDecay() : 0.0);
        if (settings.method() == SGD) {
            script.inPlace(
                    "_fused_sgd_",
                    "p",
                    "g",
                    "momentum_",
                    common,
                    "momentum=float(momentum), dampening=0.0, nesterov=True, is_first_step=False");
        } else {
            script.inPlace(
                    settings.method() == ADAM ? "_fused_adam_" : "_fused_adamw_",
                    "p",
                    "g",
                    "momentum_",
                    "variance_",
                    "bound[0:0]",
                    call("mul", List.of(call("full_like", "norm", "float(number)")), call("len", "p")),
                    common,
                    "beta1=%s, beta2=0.999, eps=1e-8, amsgrad=False".formatted(settings.momentum()));
        }
    }

    /** Names the lists that an update works on: p, g, and one for each moment. */
    private void bindGroup(List<Parameter> group) {
        bind("p", group, memory::get);
        bind("g", group, memory::gradient);
        moments(settings).forEach(moment -> bind(moment.replace('/', '_'), group, name -> memory.get(moment + name)));
    }

    private void bind(String variable, List<Parameter> parameters, Function<String, NDArray> tensor) {
        script.line("%s = bound[%d:%d]".formatted(variable, bound.size(), bound.size() + parameters.size()));
        parameters.forEach(parameter -> bound.add(tensor.apply(parameter.name())));
    }
}
