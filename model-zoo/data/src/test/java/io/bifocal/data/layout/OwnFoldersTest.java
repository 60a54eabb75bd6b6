package io.bifocal.data.layout;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.bifocal.data.BadInputException;
import io.bifocal.data.Folder;
import io.bifocal.data.Problem;
import io.bifocal.data.report.DatasetReport;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OwnFoldersTest {
    @TempDir
    Path root;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Rgb/ROAD.PNG DEPTH/road.png gt/Road.png Rgb/._ROAD.PNG gt/Thumbs.db .DS_Store __MACOSX/gt/a.png | all:ROAD
            download/set/rgb/a.png download/set/ir/a.png download/set/masks/a.png      | all:a
            images/train2017/a.jpg images_ir/train2017/a.jpg labels/train/a.txt        | train:a
            rgb/images/valid/a.jpg thermal/images/valid/a.jpg rgb/labels/valid/a.txt   | val:a
            visible/test/a.jpg infrared/test/a.jpg Annotations/a.xml                   | test:a
            rgb/a.jpg rgb/a.xml ir/a.jpg                                               | all:a
            rgb/a.jpg ir/a.jpg labels/test/a.txt                                       | test:a
            1.jpg 1_depth.png 1_GT.png                                                 | all:1
            data/image_1.jpg data/depth_1.png data/gt_1.png                            | all:1
            rgb/1_rgb.png ir/1_ir.png labels/1.txt                                     | all:1
            rgb/img_1.png depth/img_1.png gt/img_1.png                                 | all:img_1
            a/rgb.png a/depth.png a/mask.png b/rgb.png b/depth.png b/mask.png          | all:a all:b
            seq1/rgb/1.png seq1/ir/1.png seq1/gt/1.png seq2/rgb/1.png seq2/ir/1.png seq2/gt/1.png | all:seq1/1 all:seq2/1
            rgb/lab/1.png ir/lab/1.png rgb/yard/2.png ir/yard/2.png labels/1.txt labels/2.txt | all:lab/1[lab] all:yard/2[yard]
            day/rgb/1.png day/t/1.png day/gt/1.png night/rgb/1.png night/t/1.png night/gt/1.png | all:day/1[day] all:night/1[night]
            SIP/RGB/1.png SIP/depth/1.png SIP/GT/1.png DES/RGB/1.png DES/depth/1.png DES/GT/1.png | des:1 sip:1
            A_TRAIN/RGB/1.png A_TRAIN/T/1.png A_TRAIN/GT/1.png B_TRAIN/RGB/1.png B_TRAIN/T/1.png B_TRAIN/GT/1.png | a_train:1 b_train:1
            RGB/1.png depth/1.png depth_raw/1.png GT/1.png GT_edges/1.png preview.png  | all:1
            vi/street_17D.png ir/street_17D.png labels/street_17D.txt                  | all:street_17D[day]
            """)
    void usualFoldersNeedNoDescription(String files, String entries) {
        Folder folder = new Folder(root).with(files);
        if (files.contains(".txt")) {
            folder.text("classes.txt", "person");
        }
        DatasetReport report = folder.report();

        assertThat(folder.entries()).isEqualTo(entries);
        assertThat(report.sensors()).containsExactly("rgb", "aux");
        assertThat(report.problems()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "RGB/a.png T/a.png depth/a.png GT/a.png",
        "train/rgb/a.png train/ir/a.png train/gt/a.png train/labels/a.xml",
        "rgb/a.png ir/a.png labels_rgb/a.xml labels_ir/a.xml",
        "images/a.jpg images/a.bmp gt/a.png",
        "rgb/0.png ir/0.png gt/0.png first/train.txt second/test.txt"
    })
    void aFolderWithTwoReadingsPrintsAFileThatSettlesEach(String files) {
        Folder folder = new Folder(root).with(files);
        Throwable refusal = catchThrowable(folder::open);
        assertThat(refusal).isInstanceOf(BadInputException.class).hasMessageContaining("more than one way");

        String[] choices =
                String.valueOf(refusal.getMessage()).split("\n\n", 2)[1].split("\nor\n", -1);
        assertThat(choices).hasSize(2).doesNotHaveDuplicates();
        for (String choice : choices) {
            DatasetReport report = folder.yaml(choice).report();
            assertThat(report.samples()).isOne();
            assertThat(report.sensors()).hasSize(2);
        }
    }

    @ParameterizedTest
    @CsvSource({
        "photos/a.png, holds no dataset",
        "photos/a.png GT/a.png, no folder of images",
        "RGB/a.png T/a.png, neither masks nor",
        "RGB/a.png GT/a.png train/RGB/b.png train/GT/b.png, split folders",
        "vi/a.png ir/a.png labels/a.txt, no classes.txt",
        "RGB/a.png depth/a.mat GT/a.png, depth/a.mat is in a format that cannot be read"
    })
    void aFolderThatIsNoDatasetIsRefusedWithWhatItLacks(String files, String cause) {
        assertThatThrownBy(new Folder(root).with(files)::open)
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining(cause);
    }

    @Test
    void everyFileThatIsLeftOutIsNamed() {
        DatasetReport report = new Folder(root)
                .with("""
                        train/RGB/a.png train/T/a.png train/GT/a.png train/RGB/lonely.png train/GT/lonely.png train/T/orphan.png
                        train/RGB/twice.png train/RGB/twice.jpg train/T/twice.png train/GT/twice.png
                        train/RGB/b.webp train/RGB/more/c.png test/RGB/d.png val/photos/e.png train/RGB/text.png train/GT/text.png
                        """)
                .text("train/T/text.png", "not a picture")
                .report();

        assertThat(report.splits()).isEqualTo(Map.of("train", 1));
        assertThat(report.problems())
                .extracting(problem -> problem.file() + ": " + problem.kind().words())
                .containsExactlyInAnyOrder(
                        "train/RGB/lonely.png: missing partner",
                        "train/T/orphan.png: missing partner",
                        "train/RGB/twice.jpg: ambiguous",
                        "train/RGB/b.webp: not read",
                        "train/RGB/more/c.png: missing partner",
                        "train/T/text.png: unreadable",
                        "test/RGB/d.png: missing partner",
                        "val/photos: not read");
    }

    @Test
    void oneLabelIsNotGivenToTwoPicturesOfItsName() {
        Folder folder = new Folder(root).with("rgb/train/1.png rgb/test/1.png rgb/test/2.png gt/1.png gt/2.png");

        assertThat(folder.entries()).isEqualTo("test:2");
        assertThat(folder.open().problems())
                .extracting(Problem::kind)
                .containsExactly(Problem.Kind.AMBIGUOUS, Problem.Kind.AMBIGUOUS);
    }

    @Test
    void aSensorInAFolderOfUnknownNameIsNotLostInSilence() {
        Folder folder = new Folder(root).with("RGB/a.png heat/a.png GT/a.png");

        assertThat(folder.open().problems()).extracting(Problem::file).containsExactly("heat");
        assertThat(folder.yaml("aux: heat").open().sensors()).containsExactly("rgb", "aux");
        assertThat(folder.yaml("skip: heat").open().problems()).isEmpty();
    }

    @Test
    void patternsStateAnyOtherLayout() {
        Folder folder = new Folder(root)
                .with("Train/fog/cam0-7.JPG Train/fog/cam1-7.tif outlines/fog_7.png")
                .yaml("""
                        rgb: <split>/<scene>/cam0-<name>
                        aux: "{split}\\\\{scene}\\\\cam(1|2)-*.tif"
                        masks: ./outlines/<scene>_<name>.png
                        """);

        assertThat(folder.entries()).isEqualTo("train:fog/7[fog]");
        assertThat(folder.report().problems()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            rbg: photos                      | is not a key. The keys are layout, rgb
            rgb: photos                      | no file matches photos/<name>
            rgb: ../other/<name>             | inside the dataset's folder
            splits: {train: /etc/list.txt}   | inside the dataset's folder
            splits: {train: absent.txt}      | no file matches 'absent.txt'
            splits: {train: 0.8, test: 0.3}  | add up to 1
            rgb: <a><b><c><d><name>          | more than 4
            rgb: {split}/RGB/{name}          | placeholders as <name>
            near: white                      | near must be one of bright, dark
            range: [9000, 7000]              | lowest and the highest
            homography: [1, 0, 0, 0, 1, 0]   | three rows of three
            layout: kitti                    | one of M3FD
            border: -1                       | whole number
            [a, b]                           | keys with values
            """)
    void aMistakeInTheDescriptionIsNamed(String yaml, String cause) {
        Folder folder = new Folder(root).with("RGB/a.png T/a.png GT/a.png").yaml(yaml);

        assertThatThrownBy(folder::open).isInstanceOf(BadInputException.class).hasMessageContaining(cause);
    }

    @Test
    void aDescriptionMayLieOutsideOrInsideAWrapperButNotDeeper() {
        Folder folder = new Folder(root).with("zip/val/photos/a.png zip/val/gt/a.png");

        assertThat(folder.yaml("rgb: <split>/photos").entries()).isEqualTo("val:a");
        assertThat(folder.yaml("rgb: zip/<split>/photos").entries()).isEqualTo("val:a");
        assertThatThrownBy(folder.text("zip/val/dataset.yaml", "near: dark")::open)
                .hasMessageContaining("zip/val/dataset.yaml");
    }

    @Test
    void linksAreFollowedOnlyInsideTheDataset(@TempDir Path outside) throws IOException {
        new Folder(outside).with("b.png");
        Folder folder = new Folder(root).with("RGB/a.png RGB/b.png GT/a.png GT/b.png .store/a.png");
        Files.createSymbolicLink(root.resolve("T"), root.resolve(".store"));
        Files.createSymbolicLink(root.resolve(".store/b.png"), outside.resolve("b.png"));
        Files.createSymbolicLink(root.resolve("more"), outside);
        Files.createSymbolicLink(root.resolve("GT/again"), root);

        assertThat(folder.entries()).isEqualTo("all:a");
        assertThat(folder.open().problems())
                .extracting(Problem::file)
                .containsExactlyInAnyOrder("T/b.png", "more", "GT/again", "RGB/b.png");
    }
}
