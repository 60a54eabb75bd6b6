package io.bifocal.workers.stage;

import io.bifocal.data.Sample;
import io.bifocal.data.Samples;
import io.bifocal.data.dataset.SampleRecord;
import io.bifocal.registry.artifact.ArtifactStore;
import io.bifocal.registry.dataset.Datasets;
import io.bifocal.runtime.Device;
import io.bifocal.runtime.torch.GpuMemoryException;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.springframework.beans.BeanUtils;
import org.springframework.context.annotation.Primary;
import org.springframework.stereotype.Component;

/** Stands in for a full GPU, by throwing its exception from within a training step: when a sample is read. */
@Component
@Primary
public final class ScarceMemory extends Inputs {
    /** The split whose samples fail, for as long as {@link #FAILURES} lasts. */
    public static final String SPLIT = "scarce";

    public static final AtomicInteger FAILURES = new AtomicInteger();

    ScarceMemory(Datasets datasets, ArtifactStore store) {
        super(datasets, store);
    }

    @Override
    Samples samples(List<SampleRecord> records) {
        Samples real = super.samples(records);
        return new Samples() {
            @Override
            public int size() {
                return real.size();
            }

            @Override
            public Sample get(int index) {
                if (records.get(index).split().equals(SPLIT) && FAILURES.getAndDecrement() > 0) {
                    throw (GpuMemoryException) BeanUtils.instantiateClass(
                            GpuMemoryException.class.getDeclaredConstructors()[0], Device.CPU, new Exception("full"));
                }
                return real.get(index);
            }
        };
    }
}
