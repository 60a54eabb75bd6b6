package io.bifocal.workers;

import io.temporal.worker.tuning.ActivitySlotInfo;
import io.temporal.worker.tuning.FixedSizeSlotSupplier;
import io.temporal.worker.tuning.SlotReleaseContext;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/**
 * The one slot for heavy work, which stays taken for a moment after a stage ends. Without that pause the worker would
 * take the next training in the queue just before the workflow has scheduled the next stage of the run in hand.
 */
final class DeviceSlot extends FixedSizeSlotSupplier<ActivitySlotInfo> {
    /** Several times the round trip through Temporal and the workflow. */
    private static final long PAUSE_MILLIS = 400;

    DeviceSlot() {
        super(1);
    }

    @Override
    public void releaseSlot(SlotReleaseContext<ActivitySlotInfo> context) {
        long pause = context.getSlotInfo() == null ? 0 : PAUSE_MILLIS;
        CompletableFuture.delayedExecutor(pause, TimeUnit.MILLISECONDS).execute(() -> super.releaseSlot(context));
    }
}
