package io.bifocal.data.layout;

import static io.bifocal.data.Folder.object;
import static io.bifocal.data.Folder.voc;
import static org.assertj.core.api.Assertions.assertThat;

import io.bifocal.data.Fixtures;
import io.bifocal.data.Folder;
import io.bifocal.data.Problem;
import io.bifocal.data.Sample;
import io.bifocal.data.report.DatasetReport;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Generated copies of the layouts for which there is no real sample. */
class PublishedLayoutsTest {
    @TempDir
    Path root;

    @Test
    void m3fdsOwnDownloadHasXmlLabelsAndNoSplit() {
        Folder folder = new Folder(root)
                .with("M3FD_Detection/Vis/00001.png M3FD_Detection/Ir/00001.png")
                .text("M3FD_Detection/Annotation/00001.xml", voc(8, 6, object("Lamp", 1, 1, 3, 4)));

        assertThat(folder.open().layout()).isEqualTo("M3FD");
        assertThat(folder.open().classes()).containsExactly("People", "Car", "Bus", "Lamp", "Motorcycle", "Truck");
        assertThat(folder.boxes("all")).containsExactly("Lamp 1 1 3 4");
        assertThat(folder.yaml("drop: Lamp").open().classes())
                .startsWith("People")
                .hasSize(5);
        assertThat(folder.text("M3FD_Detection/m3fd-zxSplit/train.txt", "00001.png")
                        .entries())
                .isEqualTo("train:00001");
    }

    @Test
    void ownDataThatIsLaidOutLikeLlvipKeepsItsClasses() {
        Folder folder = new Folder(root)
                .with("visible/train/010001.jpg infrared/train/010001.jpg")
                .text("Annotations/010001.xml", voc(8, 6, object("person", 1, 1, 3, 4), object("deer", 1, 1, 3, 4)));

        assertThat(folder.open().layout()).isEqualTo("folders");
        assertThat(folder.open().classes()).containsExactly("deer", "person");
        assertThat(folder.entries()).isEqualTo("train:010001");
    }

    @Test
    void flirsOwnDownloadDropsDogsAndPassesOverThePaintedImages() {
        var folder = new Folder(root);
        for (String frame : new String[] {"FLIR_00002", "FLIR_08864"}) {
            folder.with("align/JPEGImages/@_RGB.jpg align/JPEGImages/@_PreviewData.jpeg align/AnnotatedImages/@_RGB.jpg"
                            .replace("@", frame))
                    .text(
                            "align/Annotations/" + frame + "_PreviewData.xml",
                            voc(8, 6, object("dog", 0, 0, 2, 2), object("bicycle", 1, 1, 3, 4)));
        }
        folder.text("align/align_train.txt", "FLIR_00002_PreviewData\r\n")
                .text("align/align_validation.txt", "FLIR_08864_PreviewData");

        assertThat(folder.entries()).isEqualTo("test:FLIR_08864 train:FLIR_00002");
        assertThat(folder.boxes("test")).containsExactly("bicycle 1 1 3 4");
        assertThat(folder.report().problems()).isEmpty();
        assertThat(folder.report().notes()).anyMatch(note -> note.startsWith("Boxes of the class 'dog' dropped: 2"));
    }

    @Test
    void kaistIgnoresUnreasonablePeopleOnlyWhenTesting() {
        var folder = new Folder(root);
        for (String video : new String[] {"set00/V000", "set09/V000"}) {
            folder.picture("images/" + video + "/visible/I00019.jpg", 100, 100)
                    .picture("images/" + video + "/lwir/I00019.jpg", 100, 100)
                    .text("annotations/" + video + "/I00019.txt", """
                            % bbGt version=3
                            person 5 5 20 55 1 0 0 0 0 0 0
                            person 30 10 20 54 0 0 0 0 0 0 0
                            person 30 10 20 60 2 0 0 0 0 0 0
                            person 90 10 20 60 0 0 0 0 0 0 0
                            person? 30 10 20 60 0 0 0 0 0 0 0
                            """);
        }

        assertThat(folder.entries()).isEqualTo("test:set09/V000/I00019[night] train:set00/V000/I00019[day]");
        assertThat(folder.boxes("test"))
                .containsExactly(
                        "person 5 5 25 60",
                        "person 30 10 50 64 CROWD",
                        "person 30 10 50 70 CROWD",
                        "person 90 10 100 70 CROWD",
                        "person 30 10 50 70 CROWD");
        assertThat(folder.boxes("train"))
                .filteredOn(box -> box.endsWith("CROWD"))
                .hasSize(1);
        assertThat(folder.text("imageSets/test-all-20.txt", "set09/V000/I00019\nset06/V000/I00019")
                        .entries())
                .as("a frame's number alone is no key")
                .isEqualTo("test:set09/V000/I00019[night]");
    }

    @Test
    void vedaisTwoFormatsAgreeAndAnyFoldCanBeChosen() {
        Folder folder = new Folder(root)
                .text("Annotations1024/00000001.txt", "300 500 0.1 009 1 0 256 384 384 256 512 512 1057 1000")
                .text(
                        "Annotations1024/annotation1024.txt",
                        "00000002  300 500 0.1 256 384 384 256 512 512 1057 1000.0 009 1 5")
                .text("Annotations1024/fold01.txt", "00000001")
                .text("Annotations1024/fold01test.txt", "00000002")
                .text("Annotations1024/fold02.txt", "00000002")
                .text("Annotations1024/fold02test.txt", "00000001");
        for (String file : new String[] {"1_co", "1_ir", "2_co", "2_ir"}) {
            folder.picture("Vehicules512/0000000" + file + ".png", 8, 8);
        }

        assertThat(folder.entries()).isEqualTo("test:00000002 train:00000001");
        assertThat(folder.report().problems()).isEmpty();
        assertThat(folder.boxes("train")).containsExactly("van 2 4 3 8").isEqualTo(folder.boxes("test"));
        assertThat(folder.yaml("splits: {train: Annotations1024/fold02.txt, test: Annotations1024/fold02test.txt}")
                        .entries())
                .isEqualTo("test:00000001 train:00000002");
    }

    @Test
    void droneVehicleLosesItsBorderAndItsMisspellings() {
        var folder = new Folder(root);
        String polygon = "<object><name>feright_car</name><polygon><x1>90</x1><y1>150</y1><x2>150</x2><y2>120</y2>"
                + "<x3>170</x3><y3>160</y3><x4>110</x4><y4>190</y4></polygon></object>";
        String point = "<object><name>car</name><point><x>300</x><y>300</y></point></object>";
        for (String split : new String[] {"train", "val"}) {
            folder.image(
                            "@/@img/00001.jpg".replace("@", split),
                            Fixtures.image(
                                    840, 712, (x, y) -> x < 100 || y < 100 || x > 739 || y > 611 ? 0xFFFFFF : 0x102030))
                    .image(
                            "@/@imgr/00001.jpg".replace("@", split),
                            Fixtures.image(840, 712, (x, y) -> x < 100 || y > 611 ? 0xFFFFFF : 0))
                    .text("@/@label/00001.xml".replace("@", split), voc(840, 712, object("bus", 200, 200, 300, 300)))
                    .text(
                            "@/@labelr/00001.xml".replace("@", split),
                            voc(
                                    840,
                                    712,
                                    polygon,
                                    point,
                                    object("truvk", 700, 600, 760, 640),
                                    object("*", 200, 200, 210, 210),
                                    object("car", 10, 10, 50, 50)));
        }
        Sample sample = folder.open().samples("val").get(0);

        assertThat(folder.entries()).isEqualTo("train:00001 val:00001");
        assertThat(sample.rgb().pixels())
                .isEqualTo(Fixtures.image(640, 512, (_, _) -> 0x102030).pixels());
        assertThat(sample.aux().pixels()).isEqualTo(new byte[640 * 512 * 3]);
        assertThat(folder.boxes("val")).containsExactly("freight car 0 20 70 90", "truck 600 500 640 512");
        assertThat(String.join("\n", folder.report().notes()))
                .contains("point", "in the border", "clipped", "'truvk' to 'truck'", "'*' dropped");
        assertThat(folder.yaml("labels: <split>/<split>label/<name>.xml").boxes("val"))
                .containsExactly("bus 100 100 200 200");
    }

    @Test
    void aDroneVehicleCopyWithoutItsBorderIsNotCutAgain() {
        Folder folder = new Folder(root)
                .picture("val/valimg/00001.jpg", 320, 256)
                .picture("val/valimgr/00001.jpg", 320, 256)
                .text("val/vallabelr/00001.xml", voc(320, 256));

        assertThat(folder.report().problems())
                .singleElement()
                .extracting(Problem::message)
                .asString()
                .contains("border: 0");
        assertThat(folder.yaml("border: 0").report().samples()).isOne();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            NJUD   | NJU2K  | NJU2K_TRAIN/RGB_left/1_left.jpg NJU2K_TRAIN/depth/1_left.bmp NJU2K_TRAIN/GT/1_left.png | train:1_left
            NLPR   | NLPR   | testset/RGB/10_01-00-59.jpg testset/depth/10_01-00-59.bmp testset/GT/10_01-00-59.png | test:10_01-00-59
            STERE  | STEREO | Image/1.jpg Depth/1.png Mask/1.png                                                   | all:1
            SIP    | SIP    | RGB/1.jpg depth/1.png GT/1.png                                                       | all:1
            LFSD   | LFSD   | test_images/1.jpg test_depth/1.bmp test_masks/1.png                                  | test:1
            VT821  | VT821  | RGB/1.jpg T/1.jpg GT/1.jpg                                                           | all:1
            VT1000 | VT1000 | RGB/1.jpg T/1.bmp GT/1.png                                                           | all:1
            VT5000 | VT5000 | Train/RGB/1.jpg Train/T/1.jpg Train/GT/1.png Test/RGB/2.jpg Test/T/2.jpg Test/GT/2.png | test:2 train:1
            """)
    void saliencySetsAreKnownByName(String title, String name, String files, String entries) {
        Folder folder = new Folder(root.resolve(name)).with(files);
        DatasetReport report = folder.report();

        assertThat(folder.entries()).isEqualTo(entries);
        assertThat(report.layout()).isEqualTo(title);
        assertThat(report.problems()).isEmpty();
        assertThat(report.depth() == null).isEqualTo(title.startsWith("VT"));
        assertThat(report.notes()).singleElement().asString().startsWith(title + " as published has");
    }
}
