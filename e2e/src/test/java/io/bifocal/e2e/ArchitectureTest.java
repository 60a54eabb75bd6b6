package io.bifocal.e2e;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import io.bifocal.models.Model;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The boundaries between modules. */
class ArchitectureTest {
    private static final JavaClasses CLASSES = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("io.bifocal");
    private static final String[] MODEL_ZOO = packages("graph", "data", "models", "runtime");

    @Test
    void dependenciesPointOneWay() {
        var modules = layeredArchitecture()
                .consideringOnlyDependenciesInLayers()
                .ensureAllClassesAreContainedInArchitecture();
        for (String module :
                "graph data models runtime migrations registry orchestrator workers web stack cli".split(" ", -1)) {
            modules = modules.layer(module).definedBy(packages(module));
        }
        modules.whereLayer("graph")
                .mayNotAccessAnyLayer()
                .whereLayer("data")
                .mayNotAccessAnyLayer()
                .whereLayer("migrations")
                .mayNotAccessAnyLayer()
                .whereLayer("stack")
                .mayNotAccessAnyLayer()
                .whereLayer("models")
                .mayOnlyAccessLayers("graph", "data")
                .whereLayer("runtime")
                .mayOnlyAccessLayers("models", "graph", "data")
                .whereLayer("registry")
                .mayOnlyAccessLayers("migrations", "data")
                .whereLayer("orchestrator")
                .mayOnlyAccessLayers("registry", "models", "data")
                .whereLayer("web")
                .mayOnlyAccessLayers("orchestrator", "registry", "models", "data")
                .whereLayer("workers")
                .mayOnlyAccessLayers("orchestrator", "registry", "runtime", "models", "data")
                .whereLayer("cli")
                .mayOnlyAccessLayers("stack", "orchestrator", "runtime", "models", "data")
                .check(CLASSES);
    }

    @Test
    void theModelZooAndTheCommandLineNeedNoSpringTemporalOrSql() {
        noClasses()
                .that()
                .resideInAnyPackage(MODEL_ZOO)
                .or()
                .resideInAPackage("io.bifocal.cli..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("org.springframework..", "io.temporal..", "java.sql..", "javax.sql..")
                .check(CLASSES);
    }

    @Test
    void onlyTheRuntimeTouchesLibtorchOrOnnxRuntime() {
        noClasses()
                .that()
                .resideOutsideOfPackage("io.bifocal.runtime..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("ai.djl..", "ai.onnxruntime..")
                .check(CLASSES);
    }

    @Test
    void onlyTheDataModuleTouchesOpenCv() {
        noClasses()
                .that()
                .resideOutsideOfPackage("io.bifocal.data..")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("org.bytedeco..")
                .check(CLASSES);
    }

    @Test
    void nothingOutsideAModelFamilyKnowsItsClasses() {
        assertThat(Model.families()).isNotEmpty().allSatisfy(family -> {
            String own = family.getClass().getPackageName() + "..";
            noClasses()
                    .that()
                    .resideOutsideOfPackage(own)
                    .should()
                    .dependOnClassesThat()
                    .resideInAPackage(own)
                    .check(CLASSES);
        });
    }

    private static String[] packages(String... modules) {
        return Stream.of(modules).map(module -> "io.bifocal." + module + "..").toArray(String[]::new);
    }
}
