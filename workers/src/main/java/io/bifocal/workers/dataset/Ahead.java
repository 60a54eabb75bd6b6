package io.bifocal.workers.dataset;

import io.bifocal.workers.activity.Pulse;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.function.IntFunction;
import org.springframework.batch.infrastructure.item.support.AbstractItemCountingItemStreamItemReader;

/**
 * Reads the results of the positions 0, 1, 2 and so on, and has the next ones computed meanwhile, so that no core waits
 * while a chunk is written. Its base class keeps the count in the job's context and restores it on a restart.
 */
final class Ahead<T> extends AbstractItemCountingItemStreamItemReader<T> {
    private final int count;
    private final int lead;
    private final Pulse pulse;
    private final IntFunction<Future<T>> start;
    private final Queue<Future<T>> started = new ArrayDeque<>();

    Ahead(int count, int lead, Pulse pulse, IntFunction<Future<T>> start) {
        this.count = count;
        this.lead = lead;
        this.pulse = pulse;
        this.start = start;
        setName("positions");
        setMaxItemCount(count);
    }

    @Override
    protected T doRead() throws InterruptedException, ExecutionException {
        int position = getCurrentItemCount() - 1;
        pulse.reached(position, count);
        while (started.size() < Math.min(lead, count - position)) {
            started.add(start.apply(position + started.size()));
        }
        return started.remove().get();
    }

    @Override
    protected void jumpToItem(int position) {}

    @Override
    protected void doOpen() {}

    @Override
    protected void doClose() {
        started.forEach(work -> work.cancel(false));
    }
}
