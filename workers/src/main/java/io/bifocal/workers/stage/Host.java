package io.bifocal.workers.stage;

import io.bifocal.registry.experiment.Attempts;
import io.bifocal.runtime.Device;
import io.bifocal.runtime.torch.Libtorch;
import io.bifocal.workers.activity.CodeVersion;
import io.bifocal.workers.activity.WorkerProperties;
import io.temporal.client.WorkflowClient;
import org.springframework.stereotype.Component;

/** This worker's device and code. Making it loads libtorch, so a worker that cannot compute fails as it starts. */
@Component
class Host {
    private final Device device;
    private final Attempts.Worker identity;

    Host(WorkerProperties properties, WorkflowClient client) {
        device = new Device(properties.worker().device());
        identity = new Attempts.Worker(client.getOptions().getIdentity(), Libtorch.describe(device), CodeVersion.TEXT);
    }

    Device device() {
        return device;
    }

    Attempts.Worker identity() {
        return identity;
    }
}
