package io.bifocal.models.leafmamba;

import static io.bifocal.models.Settings.requireRange;

import io.bifocal.graph.TokenOrder;
import io.bifocal.models.layers.Selection;
import io.bifocal.models.layers.Selection.Operand;
import io.bifocal.models.layers.Sensors;
import java.util.List;

/**
 * LEAF-Mamba's size, and the switches of the paper's ablations.
 *
 * @param width the channels of the first stage; each later stage doubles them
 * @param depths the blocks in each of the four stages
 * @param dropPath the probability of dropping a branch of the last encoder block; it rises to this from 0
 * @param scan the token orders of each stage's last block
 * @param window the window's side for {@link ScanOrder#WINDOW}
 * @param csop whether similarity maps gate the interaction and the fusion
 * @param sim whether the streams interact
 * @param sem whether they are enhanced before they merge
 * @param swap what the interacting streams exchange
 * @param weight what the similarity map multiplies in the enhancement
 */
public record LeafMambaConfig(
        int width,
        List<Integer> depths,
        double dropPath,
        Sensors sensors,
        ScanOrder scan,
        int window,
        boolean csop,
        boolean sim,
        boolean sem,
        Similarity similarity,
        Pool pool,
        Operand swap,
        Operand weight,
        Merge merge) {
    public enum ScanOrder {
        /** Multi-scale windows: the local emphatic state space module. */
        MSW,
        SS2D,
        CONTINUOUS,
        WINDOW
    }

    public enum Similarity {
        COVARIANCE,
        COSINE
    }

    /** How each row of the covariance matrix is summarised. */
    public enum Pool {
        CONV,
        AVG,
        MAX
    }

    public enum Merge {
        CONCAT,
        ADD
    }

    public LeafMambaConfig {
        requireRange("width", width, 4, 256);
        requireRange("depths (how many)", depths.size(), 4, 4);
        depths.forEach(depth -> requireRange("depths", depth, 1, 32));
        requireRange("dropPath", dropPath, 0, 0.9);
        requireRange("window", window, 1, 64);
    }

    /** The full model at a given size. */
    static LeafMambaConfig sized(int width, List<Integer> depths, double dropPath) {
        return new LeafMambaConfig(
                width,
                depths,
                dropPath,
                Sensors.BOTH,
                ScanOrder.MSW,
                2,
                true,
                true,
                true,
                Similarity.COVARIANCE,
                Pool.CONV,
                Operand.C,
                Operand.C,
                Merge.CONCAT);
    }

    /** Each slot keeps the direction that it has in VMamba, so that pretrained weights still fit. */
    List<TokenOrder> lastBlockOrders() {
        return switch (scan) {
            case MSW ->
                List.of(
                        TokenOrder.rows(1),
                        TokenOrder.columns(4),
                        TokenOrder.rows(2).reversed(),
                        TokenOrder.columns(8).reversed());
            case SS2D -> Selection.SS2D;
            case CONTINUOUS ->
                Selection.directions(
                        TokenOrder.rows(1).snaking(), TokenOrder.columns(1).snaking());
            case WINDOW -> Selection.directions(TokenOrder.rows(window), TokenOrder.columns(window));
        };
    }
}
