package io.bifocal.registry.dataset;

import io.bifocal.data.dataset.SampleRecord;
import io.bifocal.data.report.Depth;
import io.bifocal.data.report.Overlap;
import io.bifocal.registry.Database;
import io.bifocal.registry.experiment.DataUse;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Reads dataset versions. */
@Component
public class Datasets {
    private final Database database;

    Datasets(Database database) {
        this.database = database;
    }

    /** Every version, by name; within a name, the one added last comes first. */
    public List<DatasetVersion> list() {
        return database.list(DatasetVersion.class, "select * from dataset_version order by name, added_at desc");
    }

    /** The versions of one dataset. The one added last comes first. */
    public List<DatasetVersion> versions(String name) {
        return database.list(
                DatasetVersion.class, "select * from dataset_version where name = ? order by added_at desc", name);
    }

    public DatasetVersion get(long id) {
        return database.find(DatasetVersion.class, "select * from dataset_version where id = ?", id)
                .orElseThrow();
    }

    /** The samples of a split, in their fixed order. */
    public List<StoredSample> samples(long versionId, String split) {
        return database.list(
                StoredSample.class,
                "select * from dataset_sample where version_id = ? and split = ? order by position",
                versionId,
                split);
    }

    /** The samples of a split as model-zoo reads them, with their boxes' ids on this list. Other boxes are left out. */
    public List<SampleRecord> records(DatasetVersion version, String split, ClassList classes) {
        record Row(String record) {}
        int[] ids = classes.ids(version.classes());
        return database
                .list(
                        Row.class,
                        "select record from dataset_sample where version_id = ? and split = ? order by position",
                        version.id(),
                        split)
                .stream()
                .map(row -> SampleRecord.fromJson(row.record()).renumbered(ids))
                .toList();
    }

    /** The classes of a model that is trained on these splits. */
    public ClassList classes(List<DataUse> training) {
        return ClassList.of(training.stream().map(use -> get(use.versionId())).toList());
    }

    /** What a split's pictures are recognised by. */
    public List<Overlap.Item> pictures(long versionId, String split) {
        return database.list(Overlap.Item.class, """
                select name, image_sha256 as digest, look from dataset_sample
                where version_id = ? and split = ? order by position""", versionId, split);
    }

    /** The polarity that the version's report estimates. Empty unless its second sensor is depth. */
    public Optional<Depth> depth(DatasetVersion version) {
        record Row(@Nullable Depth depth) {}
        return database.find(
                        Row.class,
                        "select report -> 'depth' as depth from dataset_import where id = ?",
                        version.importId())
                .map(Row::depth);
    }

    /**
     * The names of the samples in one split whose picture, by its content, is also in another. It is looked for among
     * all the files, since a one-sensor copy of a dataset is known by its other picture.
     */
    public List<String> sharedImages(long versionId, String split, long otherVersionId, String otherSplit) {
        record Row(String name) {}
        return database
                .list(
                        Row.class,
                        """
                with files as (
                    select version_id = ? and split = ? as mine, version_id = ? and split = ? as theirs,
                        name, image_sha256, file ->> 'sha256' as sha256
                    from dataset_sample, jsonb_array_elements(files) file
                    where (version_id, split) in ((?, ?), (?, ?)))
                select name from files where mine and image_sha256 in (select sha256 from files where theirs)
                union
                select name from files where mine and sha256 in (select image_sha256 from files where theirs)""",
                        versionId,
                        split,
                        otherVersionId,
                        otherSplit,
                        versionId,
                        split,
                        otherVersionId,
                        otherSplit)
                .stream()
                .map(Row::name)
                .toList();
    }
}
