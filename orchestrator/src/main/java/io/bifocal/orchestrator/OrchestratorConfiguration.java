package io.bifocal.orchestrator;

import io.bifocal.registry.RegistryConfiguration;
import io.temporal.client.WorkflowClient;
import io.temporal.client.WorkflowClientOptions;
import io.temporal.serviceclient.RpcRetryOptions;
import io.temporal.serviceclient.WorkflowServiceStubs;
import io.temporal.serviceclient.WorkflowServiceStubsOptions;
import java.time.Duration;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.ComponentScan;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;

/** The beans of the orchestrator and the registry. A program imports this class. */
@Configuration(proxyBeanMethods = false)
@ComponentScan
@Import(RegistryConfiguration.class)
@EnableConfigurationProperties(OrchestratorProperties.class)
public class OrchestratorConfiguration {
    /** Connects on first use, so that a program starts and accepts work while Temporal is down. */
    @Bean(destroyMethod = "shutdownNow")
    WorkflowServiceStubs temporalService(OrchestratorProperties properties) {
        return WorkflowServiceStubs.newServiceStubs(WorkflowServiceStubsOptions.newBuilder()
                .setTarget(properties.temporal().address())
                // The defaults back off for a minute, which would leave work waiting long after Temporal is back.
                .setConnectionBackoffResetFrequency(Duration.ofSeconds(2))
                .setRpcRetryOptions(RpcRetryOptions.newBuilder()
                        .setMaximumInterval(Duration.ofSeconds(2))
                        .validateBuildWithDefaults())
                .build());
    }

    @Bean
    WorkflowClient workflowClient(WorkflowServiceStubs service, OrchestratorProperties properties) {
        return WorkflowClient.newInstance(
                service,
                WorkflowClientOptions.newBuilder()
                        .setNamespace(properties.temporal().namespace())
                        .build());
    }
}
