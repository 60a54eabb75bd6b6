package io.bifocal.web;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static io.bifocal.web.Chromium.look;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Download;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.options.AriaRole;
import io.bifocal.orchestrator.Submissions;
import io.bifocal.registry.Database;
import io.bifocal.registry.dataset.DatasetImport.Problem;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class ConsoleTest {
    private static final String MARKUP = "<img src=x onerror=alert(1)> [[${1+1}]] __${1+1}__";

    private static final Site SITE = new Site();
    private static final ScriptedWorker WORKER = new ScriptedWorker(SITE);
    private static Chromium chromium;

    private final List<String> faults = new ArrayList<>();
    private final Page page = chromium.open(SITE.url, faults);

    @BeforeAll
    static void start() {
        SITE.start();
        chromium = new Chromium();
    }

    @AfterAll
    static void stop() {
        chromium.close();
        SITE.close();
    }

    @AfterEach
    void noFaults() {
        page.close();
        assertThat(faults).isEmpty();
    }

    @Test
    @Order(1) // It needs the installation empty.
    void leadsFromAnEmptyInstallationToADownloadedModel() {
        page.navigate("/");
        look(page, "sign-in");
        signIn();
        shows("Nothing has run yet");
        look(page, "experiments-empty");

        press(AriaRole.LINK, "Add a dataset");
        page.getByLabel("Name").fill("street");
        look(page, "datasets-empty");
        page.getByLabel("Folder on the server").fill(SITE.data.resolve("street").toString());
        press(AriaRole.BUTTON, "Check and add");
        shows("Waiting for a worker");
        look(page, "dataset-waiting");
        WORKER.finishImport(
                idInAddress(), new Problem("train/vi/00537D.png", "It has no partner in train/ir.", "missing partner"));
        shows("It has no partner");
        shows("7000.0 to 9000.0");
        shows("By split");
        look(page, "dataset");

        press(AriaRole.LINK, "New experiment");
        page.getByLabel("Family").selectOption("leaf-mamba");
        shows("There is no saliency dataset yet");
        page.getByLabel("Family").selectOption("ldfe");
        shows("street/train");
        page.getByLabel("Preset").selectOption("nano");
        shows("ldfe nano");
        look(page, "new");
        page.getByLabel("Epochs").fill("20");
        page.keyboard().press("Enter");
        shows("Waiting for a worker");
        look(page, "run-queued");

        String id = idInAddress();
        WORKER.train(id, 0, 50);
        shows("50 of 200 steps");
        shows("at step 50");
        WORKER.train(id, 50, 120);
        shows("The train stage was interrupted");
        shows("at step 120");
        look(page, "run-running");

        WORKER.finish(WORKER.train(id, 120, 200));
        shows("detector@1");
        shows("at step 200");
        assertThat(page.locator(".headline")).hasText(Pattern.compile("mAP50\\s+0.800\\s+95%: 0.700 to 0.900"));
        assertThat(page.locator("section:has-text('Scores on')").first()).containsText("paper: 0.456");
        assertThat(page.locator("tr:has-text('person')").first()).containsText("0.800");
        assertThat(page.locator("tr:has-text('night')")).containsText("87%");
        page.getByText("Resolved configuration").click();
        shows("epochs: 20");
        look(page, "run-finished");
        Download model = page.waitForDownload(() -> press(AriaRole.LINK, "Download the model"));
        assertThat(model.path()).hasContent(ScriptedWorker.ONNX);

        press(AriaRole.BUTTON, "Sign out");
        page.navigate("/experiments");
        assertThat(page).hasURL("/sign-in");
    }

    @Test
    void aMistakeIsShownBesideItsFieldAndTheInputIsKept() {
        WORKER.addDataset("yard");
        page.navigate("/experiments/new?dataset=yard");
        signIn();
        page.getByLabel("Experiment name").fill(MARKUP);
        page.getByLabel("yard/val 2 pairs").check();
        page.getByLabel("Epochs").fill("many");
        press(AriaRole.BUTTON, "Queue experiment");

        assertThat(page.getByLabel("Epochs")).hasAccessibleDescription(Pattern.compile("must be a whole number"));
        assertThat(page.getByLabel("Epochs")).isFocused();
        assertThat(page.getByLabel("Experiment name")).hasValue(MARKUP);
        assertThat(page.getByLabel("yard/val 2 pairs")).isChecked();
        look(page, "new-refused");

        press(AriaRole.BUTTON, "Edit as YAML");
        shows("Experiment file");
        press(AriaRole.BUTTON, "Queue experiment");
        shows("must be a whole number");
        assertThat(page.getByLabel("Experiment file"))
                .hasValue(Pattern.compile("yard/val.*epochs: many", Pattern.DOTALL));
        look(page, "yaml-refused");
        assertThat(faults).hasSize(2).allMatch(fault -> fault.contains("status of 400"));
        faults.clear();
    }

    @Test
    void aWarmStartShowsItsValidationCurveItsWeightsAndTheirParent() {
        String parent = queue();
        WORKER.finish(WORKER.train(parent, 0, 200));
        page.navigate("/experiments/new?dataset=road");
        signIn();
        page.getByLabel("First weights").fill("model:detector");
        page.getByLabel("Choose the best epoch on").selectOption("road/val");
        press(AriaRole.BUTTON, "Queue experiment");
        shows("Waiting for a worker");
        WORKER.finish(WORKER.train(idInAddress(), 0, 200));

        assertThat(page.locator("figure:has-text('validation mAP50')")).containsText("0.8 at step 200");
        shows("20 chosen on the validation data");
        assertThat(page.locator("#results .badge").first()).hasText("validation data");
        page.getByText("2 tensors").click();
        assertThat(page.getByText("stem.bias")).isVisible();
        look(page, "run-warm");
        page.locator("#weights a").click();
        assertThat(page).hasURL("/experiments/" + parent);
    }

    @Test
    void aFailureSaysWhatHappenedAndUsersTextStaysText() {
        String id = queue("name=\"" + MARKUP + "\"", "data.test=[]");
        WORKER.fail(WORKER.train(id, 0, 30), "The loss is not finite at step 31. " + MARKUP);
        page.navigate("/experiments/" + id);
        signIn();

        assertThat(page.locator("h1")).hasText(MARKUP);
        shows("The train stage failed");
        shows("This run has no scores");
        shows("at step 31. " + MARKUP);
        shows("at step 30");
        look(page, "run-failed");

        press(AriaRole.LINK, "Clone");
        press(AriaRole.BUTTON, "Queue experiment");
        assertThat(page.locator("h1")).hasText(MARKUP);
        assertThat(idInAddress()).isNotEqualTo(id);
    }

    @Test
    void theListFollowsRunsAndLabelsScoresOnTrainingData() {
        page.navigate("/experiments");
        signIn();
        WORKER.train(queue("name=still-training"), 0, 80);
        String id = queue("name=overlapping", "data.test=[road/train]", "data.allowOverlap=true");
        WORKER.finish(WORKER.train(id, 0, 200));

        assertThat(page.locator("tr:has-text('overlapping')")).containsText("on training data");
        look(page, "experiments");
        press(AriaRole.LINK, "overlapping");
        assertThat(page.locator("section:has-text('Scores on road/train')")).containsText("on training data");
        press(AriaRole.LINK, "Datasets");
        shows("road");
        look(page, "datasets");
    }

    @Test
    @Order(Integer.MAX_VALUE) // It changes the password.
    void aLiveViewOutlastsARestartAndIsReturnedToAfterASignIn() {
        String id = queue();
        page.navigate("/experiments/" + id);
        signIn();
        shows("Waiting for a worker");

        SITE.close();
        assertThat(page.getByText("The server is not answering")).isVisible();
        SITE.start();
        WORKER.train(id, 0, 10);
        shows("at step 10");
        assertThat(page.getByText("The server is not answering")).isHidden();

        SITE.bean(Database.class).update("delete from spring_session");
        signIn();
        assertThat(page).hasURL("/experiments/" + id);

        SITE.close();
        SITE.with("BIFOCAL_ADMIN_PASSWORD", "a-changed-password").start();
        assertThat(page).hasURL("/sign-in");
        faults.removeIf(fault -> fault.matches("(?s).*(net::ERR_|htmx:|401).*"));
    }

    private static String queue(String... overrides) {
        WORKER.addDataset("road");
        return SITE.bean(Submissions.class)
                .submit("{model: {name: ldfe, preset: nano}, data: {train: road}}", List.of(overrides), "tester");
    }

    private void signIn() {
        page.getByLabel("Password").fill(Site.PASSWORD);
        page.keyboard().press("Enter");
        shows("Sign out");
    }

    private void press(AriaRole role, String name) {
        page.getByRole(role, new Page.GetByRoleOptions().setName(name).setExact(true))
                .click();
    }

    private void shows(String text) {
        assertThat(page.locator("body")).containsText(text);
    }

    private String idInAddress() {
        return page.url().substring(page.url().lastIndexOf('/') + 1);
    }
}
