package io.bifocal.runtime.torch;

import static io.bifocal.runtime.torch.TorchOps.call;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.types.DataType;
import io.bifocal.graph.Array;
import io.bifocal.graph.Source.Parameter;
import io.bifocal.graph.Source.Parameter.Role;
import io.bifocal.models.Recipe;
import io.bifocal.models.Recipe.Optimizer.Method;
import io.bifocal.runtime.Feed;
import java.util.ArrayList;
import java.util.List;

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
    private final Script script = new Script();
    private final List<NDArray> bound = new ArrayList<>();
    private final ScriptModule module;

    /** {@code memory} holds the parameters, the {@link #moments} of those that train, and the averages. */
    public TorchOptimizer(
            Recipe.Optimizer settings, List<Parameter> trained, List<Parameter> averaged, DeviceMemory memory) {
        this.settings = settings;
        this.memory = memory;
        script.begin("update");
        script.line("number, rate, biasRate, momentum, averageDecay = torch.unbind(t[0])");
        List<Role> roles =
                trained.stream().map(Parameter::role).distinct().sorted().toList();
        for (Role role : roles) {
            List<Parameter> group = trained.stream()
                    .filter(parameter -> parameter.role() == role)
                    .toList();
            bind("p" + role, group, "");
            moments(settings).forEach(moment -> bind(moment.replace("/", "") + role, group, moment));
            script.line("g%s = [ops.prim.grad(p) for p in p%s]".formatted(role, role));
        }
        script.line("gradients = "
                + roles.stream()
                        .map(role -> "g" + role)
                        .reduce((a, b) -> call("add", a, b))
                        .orElseThrow());
        script.line("norm = " + call("linalg_vector_norm", call("stack", call("_foreach_norm", "gradients"))));
        roles.forEach(this::printUpdate);
        script.line(call("_foreach_zero_", "gradients"));
        // The compiler drops an in-place call on a list as dead code, unless something from the list is returned.
        var results = new ArrayList<>(List.of("norm", "gradients[0]"));
        roles.forEach(role -> results.add("p" + role + "[0]"));
        if (!averaged.isEmpty()) {
            bind("averages", averaged, AVERAGE);
            bind("current", averaged, "");
            script.line(call("_foreach_lerp_", "averages", "current", call("sub", 1.0, "float(averageDecay)")));
            results.add("averages[0]");
        }
        script.end(results.toString());
        module = new ScriptModule(script, memory, bound, false);
    }

    /** The prefixes of the names under which a method keeps its state for each parameter. All start at zero. */
    public static List<String> moments(Recipe.Optimizer settings) {
        return settings.method() == Method.SGD ? List.of(MOMENTUM) : List.of(MOMENTUM, VARIANCE);
    }

    /** Returns the gradient's norm before clipping. */
    public double apply(Update update) {
        Array numbers = Array.vector(
                (float) update.number, (float) update.rate, (float) update.biasRate, (float) update.momentum, (float)
                        update.averageDecay);
        try (NDArray argument = memory.onHost(Feed.of(numbers), DataType.FLOAT32);
                var results = module.call("update", List.of(argument))) {
            return memory.download(results.getFirst()).values()[0];
        }
    }

    @Override
    public void close() {
        module.close();
    }

    private void printUpdate(Role role) {
        String common = "lr=float(%s), weight_decay=%s, maximize=False, grad_scale=%s"
                .formatted(
                        role == Role.BIAS ? "biasRate" : "rate",
                        role == Role.WEIGHT ? settings.weightDecay() : 0.0,
                        settings.clipNorm() > 0
                                ? call("clamp_min", call("div", call("add", "norm", 1e-6), settings.clipNorm()), 1.0)
                                : "None");
        script.line(
                settings.method() == Method.SGD
                        ? call(
                                "_fused_sgd_",
                                "p" + role,
                                "g" + role,
                                "momentum" + role,
                                common,
                                "momentum=float(momentum), dampening=0.0, nesterov=True, is_first_step=False")
                        : call(
                                settings.method() == Method.ADAM ? "_fused_adam_" : "_fused_adamw_",
                                "p" + role,
                                "g" + role,
                                "momentum" + role,
                                "variance" + role,
                                "bound[0:0]",
                                call("mul", List.of(call("to", "number", "norm")), call("len", "p" + role)),
                                common,
                                "beta1=%s, beta2=0.999, eps=1e-8, amsgrad=False".formatted(settings.momentum())));
    }

    private void bind(String variable, List<Parameter> parameters, String prefix) {
        script.line("%s = bound[%d:%d]".formatted(variable, bound.size(), bound.size() + parameters.size()));
        parameters.forEach(parameter -> bound.add(memory.get(prefix + parameter.name())));
    }
}
