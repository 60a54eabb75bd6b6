package io.bifocal.registry.artifact;

import io.bifocal.data.BadInputException;
import java.nio.file.Path;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.NoSuchBucketException;
import software.amazon.awssdk.services.s3.model.NoSuchKeyException;
import software.amazon.awssdk.services.s3.model.S3Exception;

/** The objects under one prefix, named from there. */
public final class Bucket {
    private static final int FORBIDDEN = 403;
    private static final int PRECONDITION_FAILED = 412;

    /** @param etag changes whenever the content does */
    public record Item(String name, long bytes, String etag) {}

    private final S3Client client;
    private final S3Address address;

    Bucket(S3Client client, S3Address address) {
        this.client = client;
        this.address = address;
    }

    /** The first {@code limit} objects. */
    public List<Item> list(int limit) {
        try {
            return client
                    .listObjectsV2Paginator(
                            request -> request.bucket(address.bucket()).prefix(address.prefix()))
                    .contents()
                    .stream()
                    .limit(limit)
                    .map(object ->
                            new Item(object.key().substring(address.prefix().length()), object.size(), object.eTag()))
                    .toList();
        } catch (S3Exception e) {
            throw explained(e);
        }
    }

    /**
     * Returns false if there is no such object.
     *
     * @param etag if given, an object that has another counts as absent
     * @param target a file that does not exist
     */
    public boolean download(String name, @Nullable String etag, Path target) {
        try {
            client.getObject(
                    request -> request.bucket(address.bucket()).key(key(name)).ifMatch(etag), target);
            return true;
        } catch (S3Exception e) {
            if (e instanceof NoSuchKeyException || e.statusCode() == PRECONDITION_FAILED) {
                return false;
            }
            throw explained(e);
        }
    }

    public void upload(String name, byte[] content) {
        upload(name, RequestBody.fromBytes(content));
    }

    void upload(String name, Path file) {
        upload(name, RequestBody.fromFile(file));
    }

    OptionalLong size(String name) {
        try {
            return OptionalLong.of(client.headObject(
                            request -> request.bucket(address.bucket()).key(key(name)))
                    .contentLength());
        } catch (NoSuchKeyException e) {
            return OptionalLong.empty();
        } catch (S3Exception e) {
            throw explained(e);
        }
    }

    void delete(String name) {
        client.deleteObject(request -> request.bucket(address.bucket()).key(key(name)));
    }

    private void upload(String name, RequestBody body) {
        try {
            client.putObject(request -> request.bucket(address.bucket()).key(key(name)), body);
        } catch (S3Exception e) {
            throw explained(e);
        }
    }

    private String key(String name) {
        return address.prefix() + name;
    }

    /** These two will not pass, so they are not tried again. */
    private RuntimeException explained(S3Exception failure) {
        if (failure instanceof NoSuchBucketException) {
            return new BadInputException("The S3 server has no bucket " + address.bucket() + ".", failure);
        }
        if (failure.statusCode() == FORBIDDEN) {
            return new BadInputException(
                    "The S3 server refused access to " + address
                            + ". Check the server's BIFOCAL_S3_ACCESS_KEY and BIFOCAL_S3_SECRET_KEY.",
                    failure);
        }
        return failure;
    }
}
