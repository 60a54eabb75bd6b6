package io.bifocal.runtime.scan;

import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.util.function.ObjIntConsumer;

/**
 * A vector loop that the JIT compiles by itself. Inlined into one caller, several such loops use up its inlining
 * budget, and the vectors left over are boxed, at ten times the cost. It cannot inline through a handle that might
 * change.
 *
 * @param <O> the class whose method the loop is
 */
final class Loop<O> {
    /** {@code row} is a state, a token, or a row of the step's projection. */
    interface Body<O> {
        void run(O owner, int vector, int row);
    }

    @SuppressWarnings("FieldCanBeFinal")
    private MethodHandle handle;

    Loop(ObjIntConsumer<O> body) {
        this((owner, vector, _) -> body.accept(owner, vector));
    }

    Loop(Body<O> body) {
        try {
            handle = MethodHandles.lookup()
                    .findVirtual(Body.class, "run", methodType(void.class, Object.class, int.class, int.class))
                    .bindTo(body);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }

    void run(O owner, int vector) {
        run(owner, vector, 0);
    }

    void run(O owner, int vector, int row) {
        try {
            handle.invokeExact((Object) owner, vector, row);
        } catch (Throwable e) {
            throw new IllegalStateException(e);
        }
    }
}
