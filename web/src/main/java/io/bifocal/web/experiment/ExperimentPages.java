package io.bifocal.web.experiment;

import io.bifocal.orchestrator.spec.SpecFile;
import io.bifocal.registry.RegistryProperties;
import io.bifocal.registry.experiment.Experiment;
import java.net.URI;
import java.util.HashMap;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Controller;
import org.springframework.ui.ModelMap;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.util.UriComponentsBuilder;

/** Pages read through the API, so that they can show nothing that it lacks. */
@Controller
class ExperimentPages {
    private static final int ROWS = 50;

    private final ExperimentApi api;
    private final @Nullable URI mlflow;

    ExperimentPages(ExperimentApi api, RegistryProperties properties) {
        this.api = api;
        this.mlflow = properties.mlflow().url();
    }

    @GetMapping("/")
    String home() {
        return "redirect:/experiments";
    }

    @GetMapping("/experiments")
    String list(@RequestParam @Nullable String after, ModelMap page) {
        page.addAttribute("runs", api.list(after, ROWS));
        return "experiment/list";
    }

    @GetMapping("/experiments/{id}")
    String show(@PathVariable String id, ModelMap page) {
        Experiment run = api.get(id);
        var classes = new HashMap<String, @Nullable Object>();
        api.details(id)
                .items()
                .forEach(split -> classes.put(split.data(), split.details().get("classes")));
        page.addAttribute("run", run)
                .addAttribute("classes", classes)
                .addAttribute("robustness", RobustnessTable.of(run))
                .addAttribute("configuration", SpecFile.toYaml(run.spec()))
                .addAttribute("mlflow", link(run.mlflow()));
        return "experiment/show";
    }

    private @Nullable String link(Experiment.@Nullable MlflowRun run) {
        return mlflow == null || run == null
                ? null
                : UriComponentsBuilder.fromUri(mlflow)
                        .userInfo(null)
                        .path("/")
                        .fragment("/experiments/%s/runs/%s".formatted(run.experimentId(), run.runId()))
                        .toUriString();
    }
}
