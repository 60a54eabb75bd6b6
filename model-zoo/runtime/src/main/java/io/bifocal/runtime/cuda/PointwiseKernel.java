package io.bifocal.runtime.cuda;

import io.bifocal.graph.Tensor;
import io.bifocal.runtime.cuda.Launcher.Grid;
import io.bifocal.runtime.kernel.Buffer;
import io.bifocal.runtime.kernel.Kernel;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** A group of elementwise operators in one pass over memory. The backward pass computes their values again. */
final class PointwiseKernel implements Kernel {
    private final Context context;
    private final List<Tensor> operands;
    private final CudaSource source;

    PointwiseKernel(Context context, Formula formula) {
        this.context = context;
        operands = formula.operands();
        source = CudaSource.of("pointwise.cu")
                .define("OPERANDS", operands.size())
                .define("VALUES", formula.values())
                .define("SLOPES", formula.slopes())
                .define("WRITE", formula.writes());
    }

    @Override
    public List<Tensor> operands() {
        return operands;
    }

    @Override
    public Form form(int operand) {
        return Form.ANY;
    }

    @Override
    public void forward(List<Buffer> in, Buffer saved, Buffer y) {
        launch("forward", in, y, in);
    }

    @Override
    public void backward(List<Buffer> in, Buffer saved, Buffer dy, List<Buffer> gradients) {
        launch("backward", in, dy, gradients);
    }

    /** One axis of the result, and each operand's stride along it. */
    private record Axis(long length, long[] strides) {
        boolean continuesInto(Axis inner) {
            return IntStream.range(0, strides.length).allMatch(i -> strides[i] == inner.strides[i] * inner.length);
        }
    }

    private void launch(String function, List<Buffer> in, Buffer result, List<Buffer> gradients) {
        List<Axis> axes = axes(in, result);
        int width = result.aligned(8) ? Columns.widest(axes.getLast().length, 8) : 1;
        long packs = Math.toIntExact(result.size() / width);
        var arguments = LongStream.builder().add(packs).add(result.address());
        axes.forEach(axis -> arguments.add(axis.length));
        var read = new StringBuilder();
        for (int i = 0; i < in.size(); i++) {
            arguments.add(in.get(i).address()).add(gradients.get(i).address());
            boolean aligned = in.get(i).aligned(width);
            for (Axis axis : axes) {
                arguments.add(axis.strides[i]);
                aligned &= axis.strides[i] % width == 0 || axis.equals(axes.getLast());
            }
            long inner = axes.getLast().strides[i];
            String layout = inner == 0 ? "REPEATED" : inner == 1 && aligned ? "PACKED" : "SCATTERED";
            read.append("read<%d, %s, %s>(); "
                    .formatted(i, CudaSource.type(in.get(i).bfloat16()), layout));
        }
        context.launch(
                source.define("T", CudaSource.type(result.bfloat16()))
                        .define("WIDTH", width)
                        .define("AXES", axes.size())
                        .define("READ", read),
                function,
                Grid.over(packs),
                arguments.build().toArray());
    }

    /** The result's axes, with neighbours joined wherever every operand allows. There is at least one. */
    private static List<Axis> axes(List<Buffer> in, Buffer result) {
        var axes = new ArrayList<Axis>();
        for (int fromEnd = result.lengths().length; fromEnd > 0; fromEnd--) {
            var axis = new Axis(result.lengths()[result.lengths().length - fromEnd], new long[in.size()]);
            for (int i = 0; i < in.size(); i++) {
                int own = in.get(i).lengths().length - fromEnd;
                axis.strides[i] =
                        own < 0 || in.get(i).lengths()[own] == 1 ? 0 : in.get(i).strides()[own];
            }
            if (axis.length > 1) {
                boolean joins = !axes.isEmpty() && axes.getLast().continuesInto(axis);
                axes.add(joins ? new Axis(axes.removeLast().length * axis.length, axis.strides) : axis);
            }
        }
        return axes.isEmpty() ? List.of(new Axis(1, new long[in.size()])) : axes;
    }
}
