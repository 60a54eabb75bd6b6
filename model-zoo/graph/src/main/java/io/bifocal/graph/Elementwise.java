package io.bifocal.graph;

import java.util.List;

/** Operators that treat each element alone. */
public sealed interface Elementwise extends Op {
    enum Unary implements Elementwise {
        ABS,
        SQRT,
        ATAN,
        SIGMOID,
        SILU,
        /** The exact form, with erf. */
        GELU,
        RELU,
        SOFTPLUS,
        /** The same values, with no gradient. */
        DETACH;

        @Override
        public Shape shape(List<Shape> operands) {
            return operands.getFirst();
        }

        @Override
        public boolean differentiable() {
            return this != DETACH;
        }
    }

    /** The two operands broadcast. */
    enum Binary implements Elementwise {
        ADD,
        SUB,
        MUL,
        DIV,
        MAX,
        MIN,
        /** One where the first operand is larger, otherwise zero. */
        GREATER;

        @Override
        public Shape shape(List<Shape> operands) {
            return operands.getFirst().broadcast(operands.getLast());
        }

        @Override
        public boolean differentiable() {
            return this != GREATER;
        }
    }
}
