package io.bifocal.workers;

import io.bifocal.orchestrator.OrchestratorConfiguration;
import io.bifocal.workers.activity.WorkerProperties;
import org.springframework.boot.Banner;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.annotation.ComponentScan;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;

/** A worker. It names the few beans that it needs, and so starts without Spring Boot's auto-configuration. */
@Configuration(proxyBeanMethods = false)
@ComponentScan
@Import(OrchestratorConfiguration.class)
@EnableConfigurationProperties(WorkerProperties.class)
public class WorkerApplication {
    public static void main(String[] arguments) {
        builder().run(arguments);
    }

    static SpringApplicationBuilder builder() {
        return new SpringApplicationBuilder(WorkerApplication.class)
                .web(WebApplicationType.NONE)
                .bannerMode(Banner.Mode.OFF)
                .properties(
                        "spring.application.name=bifocal-worker",
                        "logging.pattern.correlation=%replace([%X{WorkflowId}] ){'\\[\\] ', ''}",
                        "logging.level.org.flywaydb=warn",
                        "logging.level.org.springframework.batch=warn");
    }
}
