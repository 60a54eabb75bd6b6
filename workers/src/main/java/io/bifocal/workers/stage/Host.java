package io.bifocal.workers.stage;

import io.bifocal.registry.experiment.Attempts;
import io.bifocal.runtime.Device;
import io.bifocal.runtime.torch.Libtorch;
import io.bifocal.workers.activity.WorkerProperties;
import io.temporal.client.WorkflowClient;
import java.io.IOException;
import java.util.Properties;
import org.springframework.core.io.ClassPathResource;
import org.springframework.core.io.support.PropertiesLoaderUtils;
import org.springframework.stereotype.Component;

/** This worker's device and code. Making it loads libtorch, so a worker that cannot compute fails as it starts. */
@Component
class Host {
    private final Device device;
    private final Attempts.Worker identity;

    Host(WorkerProperties properties, WorkflowClient client) throws IOException {
        device = new Device(properties.worker().device());
        identity = new Attempts.Worker(client.getOptions().getIdentity(), Libtorch.describe(device), codeVersion());
    }

    Device device() {
        return device;
    }

    Attempts.Worker identity() {
        return identity;
    }

    /** Such as {@code 0.1.0+3fa9c2d1e0ab}, with {@code .dirty} if the checkout had changes. */
    private static String codeVersion() throws IOException {
        var file = new ClassPathResource("git.properties", Host.class);
        if (!file.exists()) {
            return "unknown (built outside a git checkout)";
        }
        Properties git = PropertiesLoaderUtils.loadProperties(file);
        return git.getProperty("git.build.version") + "+" + git.getProperty("git.commit.id.abbrev")
                + (Boolean.parseBoolean(git.getProperty("git.dirty")) ? ".dirty" : "");
    }
}
