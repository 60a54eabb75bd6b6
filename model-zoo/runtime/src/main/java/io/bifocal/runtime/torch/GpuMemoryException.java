package io.bifocal.runtime.torch;

import io.bifocal.runtime.Device;

/** A GPU has run out of memory. The program that met this can only be closed; a smaller batch may then fit. */
public final class GpuMemoryException extends RuntimeException {
    GpuMemoryException(Device device, Throwable cause) {
        super(device + " has run out of memory. Lower training.batchSize or training.imageSize.", cause);
    }
}
