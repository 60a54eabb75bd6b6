package io.bifocal.runtime.torch;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDList;
import ai.djl.pytorch.engine.PtSymbolBlock;
import ai.djl.pytorch.jni.IValueUtils;
import ai.djl.pytorch.jni.JniUtils;
import io.bifocal.graph.Array;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;

/** A loaded {@link Script}. */
final class ScriptModule implements AutoCloseable {
    private final PtSymbolBlock block;
    private final boolean recordsGradients;

    /** DJL reads the method's name off an array, and cannot pass an empty list. */
    private final NDArray selector;

    private final NDArray filler;

    ScriptModule(Script script, DeviceMemory memory, List<NDArray> bound, boolean recordsGradients) {
        this.recordsGradients = recordsGradients;
        try {
            block = JniUtils.loadModule(memory.manager(), new ByteArrayInputStream(script.archive()), false, false);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        selector = memory.constant(Array.scalar(0));
        filler = memory.constant(Array.scalar(0));
        call("bind", bound).close();
    }

    /** The caller closes the results. */
    NDList call(String method, List<NDArray> arguments) {
        var list = new NDList(arguments.isEmpty() ? List.of(filler) : arguments);
        list.forEach(argument -> argument.setName("t[]"));
        selector.setName("module_method:" + method);
        list.add(selector);
        // Both switches are per thread. The optimiser would only spend the first steps profiling.
        JniUtils.setGradMode(recordsGradients);
        JniUtils.setGraphExecutorOptimize(false);
        return IValueUtils.forward(block, list, /* isTrain= */ true);
    }

    @Override
    public void close() {
        block.close();
        selector.close();
        filler.close();
    }
}
