package io.bifocal.web.experiment;

import io.bifocal.data.BadInputException;
import io.bifocal.orchestrator.Submissions;
import io.bifocal.registry.dataset.Datasets;
import io.bifocal.web.dataset.CurrentVersions;
import java.security.Principal;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.stereotype.Controller;
import org.springframework.util.MultiValueMap;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.servlet.ModelAndView;

/** Queues an experiment, from fields or from a file. */
@Controller
@RequestMapping("/experiments/new")
class NewExperimentPages {
    private final ExperimentApi api;
    private final Submissions submissions;
    private final Datasets datasets;

    NewExperimentPages(ExperimentApi api, Submissions submissions, Datasets datasets) {
        this.api = api;
        this.submissions = submissions;
        this.datasets = datasets;
    }

    @GetMapping
    ModelAndView showFields(@RequestParam MultiValueMap<String, String> fields) {
        return new ModelAndView("experiment/new", "form", form(fields));
    }

    @PostMapping
    ModelAndView queueFields(@RequestParam MultiValueMap<String, String> fields, Principal user) {
        ExperimentForm form = form(fields);
        try {
            return queue(form.file(), user);
        } catch (BadInputException e) {
            return refused(showFields(fields), e).addObject("wrong", form.fieldOf(String.valueOf(e.getMessage())));
        }
    }

    @PostMapping(params = "edit")
    ModelAndView editAsFile(@RequestParam MultiValueMap<String, String> fields) {
        return editor(form(fields).file());
    }

    /** @param from the experiment to clone */
    @GetMapping("/yaml")
    ModelAndView showFile(@RequestParam @Nullable String from) {
        return editor(from == null ? "" : api.get(from).source());
    }

    @PostMapping("/yaml")
    ModelAndView queueFile(@RequestParam String file, Principal user) {
        try {
            return queue(file, user);
        } catch (BadInputException e) {
            return refused(editor(file), e);
        }
    }

    private ExperimentForm form(MultiValueMap<String, String> fields) {
        return new ExperimentForm(fields, CurrentVersions.of(datasets.list()));
    }

    private ModelAndView queue(String file, Principal user) {
        return new ModelAndView("redirect:/experiments/" + submissions.submit(file, List.of(), user.getName()));
    }

    private static ModelAndView editor(String file) {
        return new ModelAndView("experiment/yaml", "file", file);
    }

    private static ModelAndView refused(ModelAndView page, BadInputException cause) {
        page.setStatus(HttpStatus.BAD_REQUEST);
        return page.addObject("error", cause.getMessage());
    }
}
