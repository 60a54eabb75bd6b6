package io.bifocal.orchestrator;

import io.bifocal.data.BadInputException;
import io.bifocal.registry.dataset.DatasetImport;
import io.bifocal.registry.dataset.DatasetImports;
import java.nio.file.Path;
import java.util.regex.Pattern;
import org.springframework.stereotype.Component;

/** Accepts experiments and datasets. Once a call returns, the work is stored and will be run exactly once. */
@Component
public class Submissions {
    private static final Pattern DATASET_NAME = Pattern.compile("[A-Za-z0-9][A-Za-z0-9._-]{0,63}");

    private final DatasetImports imports;
    private final DataRoots roots;

    Submissions(DatasetImports imports, DataRoots roots) {
        this.imports = imports;
        this.roots = roots;
    }

    /**
     * Queues the making of a dataset version. Follow it with {@link DatasetImports#find}.
     *
     * @param folder an absolute path under a data root
     * @throws BadInputException if the name or the folder cannot be used
     */
    public DatasetImport addDataset(String name, Path folder) {
        if (!DATASET_NAME.matcher(name).matches()) {
            throw new BadInputException("A dataset's name takes up to 64 letters, digits, dots, dashes and underscores,"
                    + " and starts with a letter or digit.");
        }
        return imports.create(name, roots.confine(folder));
    }
}
