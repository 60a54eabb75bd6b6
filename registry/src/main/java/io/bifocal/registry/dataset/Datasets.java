package io.bifocal.registry.dataset;

import io.bifocal.registry.Database;
import java.util.List;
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

    /** The names of the samples in one split whose picture, by its content, is also in another. */
    public List<String> sharedImages(long versionId, String split, long otherVersionId, String otherSplit) {
        record Row(String name) {}
        return database.list(Row.class, """
                select name from dataset_sample
                where version_id = ? and split = ?
                    and image_sha256 in (select image_sha256 from dataset_sample where version_id = ? and split = ?)""", versionId, split, otherVersionId, otherSplit).stream()
                .map(Row::name)
                .toList();
    }
}
