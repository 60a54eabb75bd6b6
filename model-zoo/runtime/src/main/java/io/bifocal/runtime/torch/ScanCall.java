package io.bifocal.runtime.torch;

import io.bifocal.graph.Tensor;
import io.bifocal.runtime.kernel.Buffer;
import io.bifocal.runtime.kernel.Kernel;
import io.bifocal.runtime.scan.ScanKernel;
import io.bifocal.runtime.scan.ScanOperands;
import io.bifocal.runtime.scan.ScanSize;
import java.util.List;

/** One scan of a plan, on any device. {@code size} is for one image. */
record ScanCall(ScanKernel kernel, ScanSize size, List<Tensor> operands) implements Kernel {
    @Override
    public Form form(int operand) {
        return operand < 2 ? Form.MAP : Form.WEIGHT;
    }

    @Override
    public long savedFloats() {
        return kernel.savedFloats(size);
    }

    @Override
    public void forward(List<Buffer> in, Buffer saved, Buffer y) {
        kernel.forward(sizeOf(y), memory(in), y.memory(), saved.memory());
    }

    @Override
    public void backward(List<Buffer> in, Buffer saved, Buffer dy, List<Buffer> gradients) {
        kernel.backward(sizeOf(dy), memory(in), saved.memory(), dy.memory(), memory(gradients));
    }

    private ScanSize sizeOf(Buffer map) {
        return size.withBatch(Math.toIntExact(map.lengths()[0]));
    }

    private static ScanOperands memory(List<Buffer> buffers) {
        return ScanOperands.of(buffers.stream().map(Buffer::memory).toList());
    }
}
