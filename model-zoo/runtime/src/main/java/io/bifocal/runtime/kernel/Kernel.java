package io.bifocal.runtime.kernel;

import io.bifocal.graph.Tensor;
import java.util.List;

/** Computes one value of a graph outside libtorch. It overwrites all of its results, and repeats to the bit. */
public interface Kernel {
    /** How an operand must lie in memory. */
    enum Form {
        /** Contiguous, in the result's type. So is its gradient. */
        MAP,
        /** Contiguous float32. So is its gradient. */
        WEIGHT,
        /** As it is, to be broadcast. Its gradient, if it has one, is in the result's shape and type. */
        ANY
    }

    /** Unless they broadcast or the kernel resamples, the first has the result's shape. */
    List<Tensor> operands();

    default Form form(int operand) {
        return operand == 0 ? Form.MAP : Form.WEIGHT;
    }

    /** How many floats the forward pass saves for the backward pass, per image. */
    default long savedFloats() {
        return 0;
    }

    void forward(List<Buffer> operands, Buffer saved, Buffer y);

    void backward(List<Buffer> operands, Buffer saved, Buffer dy, List<Buffer> gradients);
}
