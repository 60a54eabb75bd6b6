package io.bifocal.runtime.cpu;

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
    /** The two numbers say where to work, such as on which vector and which state. */
    interface Body<O> {
        void run(O owner, int first, int second);
    }

    @SuppressWarnings("FieldCanBeFinal")
    private MethodHandle handle;

    Loop(ObjIntConsumer<O> body) {
        this((owner, first, _) -> body.accept(owner, first));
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

    void run(O owner, int first) {
        run(owner, first, 0);
    }

    void run(O owner, int first, int second) {
        try {
            handle.invokeExact((Object) owner, first, second);
        } catch (Throwable e) {
            throw new IllegalStateException(e);
        }
    }
}
