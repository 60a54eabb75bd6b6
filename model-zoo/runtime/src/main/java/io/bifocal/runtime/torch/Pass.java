package io.bifocal.runtime.torch;

import static io.bifocal.runtime.torch.TorchOps.call;

import io.bifocal.runtime.kernel.Kernel;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** The forward or the backward pass as steps in order. The first and the last run alone; the rest, on their lanes. */
final class Pass {
    private final List<Step> steps = new ArrayList<>();
    private final String name;

    /** The step that kept each tensor of {@code live}, in this pass or the one before. */
    private final Map<String, Step> keepers;

    private Pass(String name, Map<String, Step> keepers) {
        this.name = name;
        this.keepers = keepers;
    }

    static Pass forward() {
        return new Pass("forward", new HashMap<>());
    }

    /** The pass that follows this one, and reads what it has kept. */
    Pass backward() {
        return new Pass("backward", keepers);
    }

    List<Step> steps() {
        return steps;
    }

    Step add(int lane) {
        steps.add(new Step(steps.size(), lane));
        return steps.getLast();
    }

    /** A method, and then the kernels whose arguments it returns. */
    final class Step {
        final int number;
        final int lane;
        final Method method;
        final List<Kernel> kernels = new ArrayList<>();

        /** The numbers of the steps on other lanes that must end first. */
        final Set<Integer> awaits = new TreeSet<>();

        boolean awaited;

        private Step(int number, int lane) {
            this.number = number;
            this.lane = lane;
            method = new Method(name + number);
        }

        void keep(String key, String value) {
            method.line("live[\"%s\"] = %s".formatted(key, value));
            keepers.put(key, this);
        }

        String peek(String key) {
            return read(key, "live[\"%s\"]".formatted(key));
        }

        /** Reads a kept value for the last time, so that its memory can go. */
        String take(String key) {
            return read(key, call("pop", "live", '"' + key + '"'));
        }

        private String read(String key, String expression) {
            String value = method.local(expression);
            Step keeper = keepers.getOrDefault(key, this);
            if (keeper.lane != lane) {
                // libtorch would hand its memory out again on the other lane, perhaps while this one still reads it.
                method.line("live[\"held %s\"] = %s".formatted(key, value));
                if (steps.contains(keeper)) {
                    keeper.awaited = true;
                    awaits.add(keeper.number);
                }
            }
            return value;
        }
    }
}
