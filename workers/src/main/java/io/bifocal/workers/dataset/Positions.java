package io.bifocal.workers.dataset;

import org.springframework.batch.infrastructure.item.support.AbstractItemCountingItemStreamItemReader;

/** Reads 0, 1, 2 and so on. Its base class keeps the count in the job's context and restores it on a restart. */
final class Positions extends AbstractItemCountingItemStreamItemReader<Integer> {
    Positions(int count) {
        setName("positions");
        setMaxItemCount(count);
    }

    @Override
    protected Integer doRead() {
        return getCurrentItemCount() - 1;
    }

    @Override
    protected void jumpToItem(int position) {}

    @Override
    protected void doOpen() {}

    @Override
    protected void doClose() {}
}
