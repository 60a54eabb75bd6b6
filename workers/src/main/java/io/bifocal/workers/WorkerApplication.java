package io.bifocal.workers;

import org.springframework.boot.Banner;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.builder.SpringApplicationBuilder;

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
