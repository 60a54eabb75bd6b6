package io.bifocal.web;

import io.bifocal.orchestrator.OrchestratorConfiguration;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.annotation.Import;
import org.springframework.scheduling.annotation.EnableScheduling;

/** The web program. docs/configuration.md lists its environment variables. */
@SpringBootApplication(proxyBeanMethods = false)
@Import(OrchestratorConfiguration.class)
@EnableScheduling
public class WebApplication {
    public static void main(String[] args) {
        SpringApplication.run(WebApplication.class, args);
    }
}
