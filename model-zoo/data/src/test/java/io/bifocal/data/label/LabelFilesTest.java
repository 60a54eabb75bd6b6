package io.bifocal.data.label;

import static io.bifocal.data.Folder.object;
import static io.bifocal.data.Folder.voc;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bifocal.data.BadInputException;
import io.bifocal.data.Folder;
import io.bifocal.data.Problem;
import io.bifocal.data.Problem.Kind;
import io.bifocal.data.report.DatasetReport;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@SuppressWarnings("NullAway.Init")
class LabelFilesTest {
    private static final String CAR = "car 20 10 60 30";

    private Folder folder;

    @BeforeEach
    void onePicture(@TempDir Path root) {
        folder = new Folder(root).picture("rgb/a.png", 80, 80).text("classes.txt", "person\ncar");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "1 0.5 0.25 0.5 0.25",
                "\uFEFF1  0.5\t0.25 0.5\u00A00.25  \r\n\r\n",
                "1,0.5,0.25,0.5,0.25\n,,,,\n",
                "1, 0.5, 0.25, 0.5, 0.25",
                "1;0,5;0,25;0,5;0,25",
                "\"1\",\"0.5\",\"0.25\",\"0.5\",\"0.25\"",
                "Export of 2024\n\nclass x y w h\n1.0 5e-1 .25 0.5 0.25",
                "# a comment\nCar 0.5 0.25 0.5 0.25"
            })
    void yoloAsPeopleSaveItGivesTheSameBox(String text) {
        assertThat(folder.text("labels/a.txt", text).boxes("all")).containsExactly(CAR);
    }

    @ParameterizedTest
    @CsvSource({
        "2 0.5 0.5 0.2 0.2, UNKNOWN_CLASS, ids 0 to 1",
        "0.5 0.5 0.2 0.2 1, UNKNOWN_CLASS, is unknown",
        "dog 0.5 0.5 0.2 0.2, UNKNOWN_CLASS, rename",
        "0 320 240 50 80, BOX_OUT_OF_RANGE, fractions",
        "0 0.95 0.5 0.2 0.2, BOX_OUT_OF_RANGE, 4 pixels outside",
        "0 0.5 0.5 0 0.2, BAD_LABEL, no area",
        "0 0.5 0.5 -0.2 0.2, BAD_LABEL, no area",
        "0 NaN 0.5 0.2 0.2, BAD_LABEL, not a number",
        "0 0.5 0.5 0.2, BAD_LABEL, 4 values",
        "0 0.5 0.5 0.2 0.2 0.9, BAD_LABEL, 6 values",
        "car 0.5, BAD_LABEL, 2 values"
    })
    void oneBadLineIsNamedAndKeepsItsSampleOut(String line, Kind kind, String cause) {
        assertRefused(folder.text("labels/a.txt", "\n" + line + "\n0 0.5 0.5 0.2 0.2"), kind, "Line 2", cause);
    }

    @Test
    void aClippedBoxIsCounted() {
        folder.text("labels/a.txt", "0 0.5 0.5 1.016 1");
        assertThat(folder.boxes("all")).containsExactly("person 0 0 80 80");
        assertThat(folder.report().notes()).contains("Boxes clipped to the image: 1, the first in rgb/a.png.");

        assertThat(folder.text("labels/a.txt", "0 1 0.5 0.5 1")
                        .yaml("clip: true")
                        .boxes("all"))
                .containsExactly("person 60 0 80 80");
    }

    @Test
    void onlyABlankFileMeansNoObjects() {
        assertThat(folder.text("labels/a.txt", " \n").boxes("all")).isEmpty();
        assertRefused(folder.text("labels/a.txt", "<annotation/>"), Kind.BAD_LABEL, "no box");
    }

    @Test
    void otherEncodingsAndHugeFilesAreRefused() {
        assertRefused(
                folder.bytes("labels/a.txt", "0 0.5 0.5 0.2 0.2".getBytes(StandardCharsets.UTF_16LE)),
                Kind.BAD_LABEL,
                "UTF-8");
        assertRefused(folder.text("labels/a.txt", " ".repeat(2 << 20)), Kind.BAD_LABEL, "1 MB");
    }

    @Test
    void choosingAndRenamingClassesCannotShiftYolosIds() {
        folder.text("labels/a.txt", "0 0.5 0.5 1 1\n1 0.5 0.25 0.5 0.25");

        assertThat(folder.yaml("{classes: [auto], rename: {car: auto}, drop: person}")
                        .boxes("all"))
                .containsExactly("auto 20 10 60 30");
        assertThat(folder.yaml("ignore: person").boxes("all")).containsExactly("car 0 0 80 80 CROWD", CAR);
        assertThat(folder.report().objects()).isOne();
    }

    @ParameterizedTest
    @CsvSource({"data.yaml", "dataset.yaml"})
    void anUltralyticsFileGivesTheClasses(String file, @TempDir Path root) {
        Folder other = new Folder(root)
                .with("images/val/a.png labels/val/a.txt")
                .text(file, "path: ../x\nval: images/val\nnames:\n  1: car\n  0: no");

        assertThat(other.open().classes()).containsExactly("no", "car");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "person\nfire engine",
                "\uFEFFperson \r\n\r\nfire engine\r\n",
                "0 person\n1 fire engine",
                "1: fire engine\n0: person",
                "Classes\nid;name\n0;\"person\"\n1;\"fire engine\"\n;\n"
            })
    void classListsAsPeopleSaveThemGiveTheSameNames(String text) {
        assertThat(folder.with("labels/a.txt").text("classes.txt", text).open().classes())
                .containsExactly("person", "fire engine");
    }

    @ParameterizedTest
    @CsvSource({
        "1 person/2 car, 0 to 1",
        "0 person/0 car, once each",
        "0 person/car, has no id",
        "car/Car, twice",
        "Name/car, may be a header",
        "Harbour classes/Boat/Buoy, a title",
        "Survey 2024/Boat/Buoy, a title",
        "Harbour//Boat/Buoy, a title",
        "Harbour survey/boat/buoy, a title",
        "Harbour/boat/buoy, a title",
        "'person,car', one name on each line",
        "/, no class"
    })
    void anAmbiguousClassListIsRefused(String lines, String cause) {
        folder.with("labels/a.txt").text("classes.txt", lines.replace('/', '\n'));

        assertThatThrownBy(folder::open)
                .isInstanceOf(BadInputException.class)
                .hasMessageContainingAll("classes.txt", cause);
    }

    @Test
    void classListsThatDisagreeAreRefused() {
        assertThatThrownBy(folder.with("labels/a.txt").text("labels/classes.txt", "boat")::open)
                .hasMessageContaining("different classes");
    }

    @Test
    void vocIsReadWhateverSurroundsTheBox() {
        String xml = """
                <?xml version="1.0"?>\r
                <annotation><path>D:\\图片\\a.png</path><size><width>0</width><height>0</height></size>
                <object><name> Car </name><part><name>wheel</name><bndbox><xmin>1</xmin></bndbox></part>
                <bndbox><ymin>10.0</ymin><xmin>20</xmin><xmax>60</xmax><ymax><![CDATA[30]]></ymax></bndbox></object>
                </annotation>""";

        assertThat(folder.text("labels/a.xml", "\uFEFF\n" + xml).boxes("all")).containsExactly(CAR);
        assertThat(folder.bytes("labels/a.xml", xml.getBytes(Charset.forName("GBK")))
                        .boxes("all"))
                .containsExactly(CAR);
    }

    @Test
    void aDifficultObjectIsIgnoredUnlessKept() {
        folder.text(
                "labels/a.xml",
                voc(80, 80, object("car", 20, 10, 60, 30).replace("</name>", "</name><difficult>1</difficult>")));

        assertThat(folder.boxes("all")).containsExactly(CAR + " DIFFICULT");
        assertThat(folder.yaml("difficult: keep").boxes("all")).containsExactly(CAR);
    }

    @Test
    void labelsForAnotherSizeAreScaledOnlyWhenAskedFor() {
        folder.text("labels/a.xml", voc(160, 160, object("car", 40, 20, 120, 60)));

        assertRefused(folder, Kind.OTHER_IMAGE_SIZE, "160 × 160", "scaleLabels");
        assertThat(folder.yaml("scaleLabels: true").boxes("all")).containsExactly(CAR);
    }

    @Test
    void xmlLoadsNoEntity() {
        folder.text("name.md", "car");
        String entity = "<!DOCTYPE annotation [<!ENTITY e SYSTEM \"%s\">]>"
                .formatted(folder.root().resolve("name.md").toUri());

        assertRefused(
                folder.text("labels/a.xml", entity + voc(80, 80, object("&e;", 1, 1, 9, 9))),
                Kind.BAD_LABEL,
                "DOCTYPE");
        assertRefused(folder.text("labels/a.xml", "<a>".repeat(100)), Kind.BAD_LABEL, "nested");
        assertRefused(folder.text("labels/a.xml", "<annotation><object>"), Kind.BAD_LABEL, "not valid XML");
    }

    @Test
    void cocoJoinsByFileNameWithIdsOfAnyKind() {
        folder.text("annotations/instances_val2017.json", "\uFEFF" + coco("\"7\"", "[20, 10, 40, \"20\"]"));

        assertThat(folder.boxes("val")).containsExactly(CAR, "person 0 0 40 40 CROWD");
    }

    @Test
    void aBadCocoBoxFailsItsImageAndALostOneTheFile() {
        assertRefused(folder.text("coco.json", coco("7", "[20, 10, 40]")), Kind.BAD_LABEL, "rgb/a.png", "four numbers");
        assertRefused(folder.text("coco.json", coco("7", "[0.2, 0.1, 0.4, 0.2]")), Kind.BAD_LABEL, "in pixels");
        assertThatThrownBy(folder.text("coco.json", coco("8", "[20, 10, 40, 20]"))::open)
                .hasMessageContainingAll("coco.json", "'8'");
        assertThatThrownBy(folder.text("coco.json", coco("7", "[").substring(0, 200))::open)
                .hasMessageContaining("not valid JSON");
    }

    @Test
    void oneSplitsCocoLabelsNeverGoToAnothersPicture(@TempDir Path root) {
        Folder other = new Folder(root)
                .picture("train/rgb/b.png", 80, 80)
                .picture("val/rgb/a.png", 80, 80)
                .text("train.json", coco("7", "[20, 10, 40, 20]"));

        assertThat(other.entries()).isEmpty();
    }

    private static String coco(String imageId, String box) {
        return """
                {"annotations": [{"image_id": %s, "category_id": 3, "bbox": %s, "segmentation": [[1, 2]]},
                                 {"image_id": 7.0, "category_id": "90", "bbox": [0, 0, 40, 40], "iscrowd": 1}],
                 "images": [{"id": 7, "file_name": "elsewhere\\\\A.jpg", "width": 80, "height": 80}],
                 "categories": [{"id": 90, "name": "person"}, {"id": 3, "name": "car"}]}""".formatted(imageId, box);
    }

    private static void assertRefused(Folder folder, Kind kind, String... words) {
        DatasetReport report = folder.report();

        assertThat(report.samples()).isZero();
        assertThat(report.problems()).extracting(Problem::kind).containsExactly(kind);
        assertThat(report.problems().getFirst().message()).contains(words);
    }
}
