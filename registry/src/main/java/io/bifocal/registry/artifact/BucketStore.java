package io.bifocal.registry.artifact;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.OptionalLong;

/** An artifact store in an S3 bucket. Files are read through a local cache, which programs on one machine may share. */
public final class BucketStore implements ArtifactStore {
    private final Bucket bucket;
    private final FolderStore cache;
    private final CacheLimit limit;

    public BucketStore(Bucket bucket, Path cacheFolder, long cacheBytes) {
        this.bucket = bucket;
        cache = new FolderStore(cacheFolder);
        limit = new CacheLimit(cache, cacheBytes);
    }

    @Override
    public Path path(String sha256) {
        Path file = cache.path(sha256);
        if (!CacheLimit.touch(file)) {
            fetch(sha256);
        }
        return file;
    }

    @Override
    public Artifact write(Content content) {
        return cache.withDraft(draft -> {
            content.writeTo(draft);
            Artifact artifact = Artifact.of(draft);
            bucket.upload(FolderStore.name(artifact.sha256()), draft);
            return artifact;
        });
    }

    @Override
    public Artifact put(String sha256, byte[] content) {
        var artifact = new Artifact(sha256, content.length);
        // Not the cache: a sound copy there says nothing of the bucket's.
        if (!fetch(sha256)) {
            bucket.upload(FolderStore.name(sha256), content);
        }
        return artifact;
    }

    /** An upload is durable once it has been answered. */
    @Override
    public void flush() {}

    @Override
    public boolean has(Artifact artifact) {
        return bucket.size(FolderStore.name(artifact.sha256())).equals(OptionalLong.of(artifact.bytes()));
    }

    @Override
    public boolean isSound(Artifact artifact) {
        return has(artifact)
                && ((CacheLimit.touch(cache.path(artifact.sha256())) && cache.isSound(artifact))
                        || fetch(artifact.sha256()));
    }

    @Override
    public void delete(Artifact artifact) {
        bucket.delete(FolderStore.name(artifact.sha256()));
        cache.delete(artifact);
    }

    /** Returns whether the bucket had a sound copy. No other enters the cache. */
    private boolean fetch(String sha256) {
        return cache.withDraft(draft -> {
            if (!bucket.download(FolderStore.name(sha256), null, draft)
                    || !Sha256.of(draft).equals(sha256)) {
                return false;
            }
            limit.makeRoom(Files.size(draft));
            Sync.file(draft);
            cache.place(draft, sha256);
            return true;
        });
    }
}
