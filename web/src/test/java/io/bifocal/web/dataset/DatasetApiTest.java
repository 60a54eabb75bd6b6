package io.bifocal.web.dataset;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.bifocal.web.ScriptedWorker;
import io.bifocal.web.Site;
import io.bifocal.web.Site.Answer;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DatasetApiTest {
    private static final String TAR = "application/x-tar";
    private static final String GZIP = "application/gzip";
    private static final Site SITE = Site.shared();

    @Test
    void aFolderBecomesAnImportAndThenAVersion() {
        Answer accepted = addFolder("yard", "{\"folder\": \"%s\"}".formatted(SITE.data.resolve("yard")));
        assertThat(accepted.status()).isEqualTo(202);
        assertThat(accepted.header("Location")).isEqualTo("/api/v1/imports/" + accepted.text("/id"));

        new ScriptedWorker(SITE).finishImport(accepted.text("/id"));

        assertThat(SITE.get("/imports/" + accepted.text("/id")).text("/status")).isEqualTo("succeeded");
        assertThat(SITE.get("/datasets/yard").text("/items/0/splits/train")).isEqualTo("8");
        assertThat(SITE.get("/datasets").json().findValuesAsString("name")).contains("yard");
        assertThat(SITE.get("/datasets/yard/versions/current").text("/report/boxSizes/large"))
                .isEqualTo("24");
        assertThat(SITE.get("/datasets/yard/versions/1").text("/version/calibration/range/0"))
                .isEqualTo("7000.0");
        SITE.get("/datasets/yard/versions/2").isProblem(404, "yard@2");
        SITE.get("/datasets/yard/versions/1/changes?since=none@1").isProblem(404, "none");
    }

    @Test
    void aBadFolderOrNameIsRefused() {
        addFolder("a", "{").isProblem(400, "must be JSON");
        addFolder("a", "").isProblem(400, "folder is required");
        addFolder("a", "{\"folder\": []}").isProblem(400, "folder is required");
        addFolder("a", "{\"folder\": \"/a\\u0000\"}").isProblem(400, "not a valid path");
        addFolder("a", "{\"folder\": \"%s/..\"}".formatted(SITE.data)).isProblem(400, "outside the data roots");
        addFolder("a", "{\"folder\": \"s3://bucket/a\"}").isProblem(400, "outside the data roots");
        addFolder("-a", "{\"folder\": \"%s\"}".formatted(SITE.data)).isProblem(400, "name");
        SITE.post("/datasets/a/versions", "text/plain", new byte[1]).isProblem(415, "text/plain");
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            rgb/1.png,               ir/1.png,                    rgb/1.png
            Yard/train/rgb/1.png,    __MACOSX/Yard/._train,       train/rgb/1.png
            Yard\\train\\rgb\\1.png, .DS_Store,                   train/rgb/1.png
            train/rgb/1.png,         train/ir/1.png,              train/rgb/1.png
            """)
    void anArchiveGivesTheFolderThatWasZipped(String entry, String other, String file) throws IOException {
        assertThat(Path.of(upload(zip(entry, other)).text("/source"), file)).hasContent("content");
    }

    @Test
    void anUploadIsKeptUntilItsImportHasEnded() throws IOException {
        Answer accepted = upload(zip("rgb/1.png", "ir/1.png"));
        Path folder = Path.of(accepted.text("/source"));

        SITE.bean(Uploads.class).sweep();
        assertThat(folder).exists();

        new ScriptedWorker(SITE).finishImport(accepted.text("/id"));
        SITE.bean(Uploads.class).sweep();
        assertThat(folder.getParent()).doesNotExist();
    }

    @Test
    void aBadArchiveIsRefusedAndLeavesNothing() throws IOException {
        Path outside = SITE.data.resolve("escaped");

        refused("not a zip".getBytes(UTF_8), "not a readable zip");
        refused(zip("../../../escaped"), "outside");
        refused(zip("..\\..\\..\\escaped"), "outside");
        refused(zip(outside.toString()), "outside");
        refused(zip("a", "a/b"), "used twice");
        refused(zip("a".repeat(300)), "no file can have");
        refused(zip("a/".repeat(40) + "b"), "nested");
        refused(withStatedSizes(zip("a"), 3), "damaged");
        refused(
                withStatedSizes(
                        zip(IntStream.range(0, 20).mapToObj(String::valueOf).toArray(String[]::new)),
                        Integer.MAX_VALUE),
                "32 GiB");

        assertThat(outside).doesNotExist();
    }

    @Test
    void aTarGivesItsFolderWhetherOrNotItIsCompressed() throws IOException {
        byte[] tar = tar(file("./Yard/train/rgb/é.png"), file("./Yard/" + "long/".repeat(25) + "name"));

        assertThat(Path.of(upload(TAR, tar).text("/source"), "train/rgb/é.png")).hasContent("content");
        assertThat(Path.of(upload(GZIP, gzip(tar)).text("/source"), "train/rgb/é.png"))
                .hasContent("content");
    }

    @Test
    void aBadTarIsRefusedAndLeavesNothing() throws IOException {
        var link = new TarArchiveEntry("rgb", TarArchiveEntry.LF_SYMLINK);
        link.setLinkName(SITE.data.toString());

        byte[] whole = tar(file("a"), file("b"));
        byte[] damaged = gzip(whole);
        damaged[damaged.length - 6] ^= 1;

        refused(TAR, "not a tar".getBytes(UTF_8), "not a readable tar");
        refused(TAR, tar(file("../../../escaped")), "outside");
        refused(TAR, tar(link, file("rgb/escaped")), "is a link");
        refused(TAR, Arrays.copyOf(whole, 1024), "cut short");
        refused(TAR, header(TarArchiveEntry.LF_NORMAL, 1L << 30), "100 times its size");
        refused(
                GZIP,
                gzip(Arrays.copyOf(header(TarArchiveEntry.LF_GNUTYPE_LONGNAME, 1L << 30), 2 << 20)),
                "header of more than 1 MiB");
        refused(GZIP, damaged, "not a readable tar");
        assertThat(SITE.data.resolve("escaped")).doesNotExist();
    }

    private static TarArchiveEntry file(String name) {
        var entry = new TarArchiveEntry(name);
        entry.setSize("content".length());
        return entry;
    }

    private static byte[] tar(TarArchiveEntry... entries) throws IOException {
        var bytes = new ByteArrayOutputStream();
        try (var tar = new TarArchiveOutputStream(bytes, UTF_8.name())) {
            tar.setLongFileMode(TarArchiveOutputStream.LONGFILE_GNU);
            for (TarArchiveEntry entry : entries) {
                tar.putArchiveEntry(entry);
                tar.write("content".getBytes(UTF_8), 0, (int) entry.getSize());
                tar.closeArchiveEntry();
            }
        }
        return bytes.toByteArray();
    }

    private static byte[] header(byte type, long size) {
        var entry = new TarArchiveEntry("huge", type);
        entry.setSize(size);
        byte[] header = new byte[512];
        entry.writeEntryHeader(header);
        return header;
    }

    private static byte[] gzip(byte[] content) throws IOException {
        var bytes = new ByteArrayOutputStream();
        try (var gzip = new GZIPOutputStream(bytes)) {
            gzip.write(content);
        }
        return bytes.toByteArray();
    }

    private static void refused(byte[] archive, String cause) {
        refused("application/zip", archive, cause);
    }

    private static void refused(String type, byte[] archive, String cause) {
        String[] before = SITE.uploads.toFile().list();
        upload(type, archive).isProblem(400, cause);
        assertThat(before).containsAll(List.of(SITE.uploads.toFile().list()));
    }

    private static Answer addFolder(String name, String body) {
        return SITE.post("/datasets/" + name + "/versions", "application/json", body.getBytes(UTF_8));
    }

    private static Answer upload(byte[] archive) {
        return upload("application/zip", archive);
    }

    private static Answer upload(String type, byte[] archive) {
        return SITE.post("/datasets/uploaded/versions", type, archive);
    }

    private static byte[] zip(String... names) throws IOException {
        var bytes = new ByteArrayOutputStream();
        try (var zip = new ZipOutputStream(bytes)) {
            for (String name : names) {
                zip.putNextEntry(new ZipEntry(name));
                zip.write("content".getBytes(UTF_8));
            }
        }
        return bytes.toByteArray();
    }

    /** The unpacked size stands 24 bytes into each record of the archive's directory. */
    private static byte[] withStatedSizes(byte[] archive, int size) {
        Pattern.compile("PK\1\2")
                .matcher(new String(archive, ISO_8859_1))
                .results()
                .forEach(entry ->
                        ByteBuffer.wrap(archive).order(ByteOrder.LITTLE_ENDIAN).putInt(entry.start() + 24, size));
        return archive;
    }
}
