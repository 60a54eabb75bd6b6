package io.bifocal.web.dataset;

import io.bifocal.data.BadInputException;
import io.bifocal.registry.dataset.DatasetImport;
import java.util.List;
import org.springframework.http.HttpStatus;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.servlet.ModelAndView;

@Controller
class DatasetPages {
    private final DatasetApi api;

    DatasetPages(DatasetApi api) {
        this.api = api;
    }

    @GetMapping("/datasets")
    ModelAndView list() {
        return new ModelAndView(
                "dataset/list", "datasets", CurrentVersions.of(api.list().items()));
    }

    @PostMapping("/datasets")
    ModelAndView add(@RequestParam String name, @RequestParam String folder) {
        try {
            return new ModelAndView("redirect:/imports/"
                    + api.add(name.strip(), folder.strip(), null).id());
        } catch (BadInputException e) {
            ModelAndView page = list().addObject("error", e.getMessage());
            page.setStatus(HttpStatus.BAD_REQUEST);
            return page;
        }
    }

    /** A version's page is that of the import that made it, which holds its report. */
    @GetMapping("/imports/{id}")
    ModelAndView show(@PathVariable String id) {
        DatasetImport job = api.getImport(id);
        return new ModelAndView("dataset/show", "job", job)
                .addObject(
                        "versions",
                        job.version() == null
                                ? List.of()
                                : api.versions(job.name()).items());
    }
}
