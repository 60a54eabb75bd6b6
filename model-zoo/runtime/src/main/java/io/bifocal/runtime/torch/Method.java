package io.bifocal.runtime.torch;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** One method of a {@link Script}, as it is being written. Its argument is the list {@code t}. */
final class Method {
    private final String name;
    private final List<String> lines = new ArrayList<>(List.of("bound = self.bound", "live = self.live"));
    private final List<String> results = new ArrayList<>();

    /** The local variables, by the expression that each holds. */
    private final Map<String, String> locals = new HashMap<>();

    Method(String name) {
        this.name = name;
    }

    /** A literal that has the right type even when it is empty. */
    static String list(Collection<String> tensors) {
        return "annotate(List[Tensor], %s)".formatted(tensors);
    }

    String name() {
        return name;
    }

    void line(String statement) {
        lines.add(statement);
    }

    /** Names an expression, so that every use of it is one computation. */
    String local(String expression) {
        return locals.computeIfAbsent(expression, _ -> {
            String variable = "x" + lines.size();
            line(variable + " = " + expression);
            return variable;
        });
    }

    void result(String tensor) {
        results.add(tensor);
    }

    /** The compiler drops an in-place call on a list as dead code, unless something from the list is returned. */
    void inPlace(String function, String list, String... others) {
        line(TorchOps.call(
                function, Stream.concat(Stream.of(list), Stream.of(others)).toArray()));
        String first = "x" + lines.size();
        line("%s = %s[0]".formatted(first, list));
        result(first);
    }

    String text() {
        return "  def %s(self: __torch__.M, t: List[Tensor]) -> List[Tensor]:\n    %s\n    return %s\n"
                .formatted(name, String.join("\n    ", lines), list(results));
    }
}
