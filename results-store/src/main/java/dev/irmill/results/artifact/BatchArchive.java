package dev.irmill.results.artifact;

import dev.irmill.pipeline.ArtifactKind;
import dev.irmill.pipeline.api.Batch;
import dev.irmill.pipeline.blob.Blob;
import dev.irmill.pipeline.blob.BlobStore;
import dev.irmill.pipeline.blob.Hash;
import dev.irmill.results.artifact.Artifacts.Listing;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.springframework.stereotype.Component;

/** Streams a batch's artifacts as a tar file, holding a few modules at a time and no connection in between. */
@Component
class BatchArchive {
    private static final int MODULES_AT_ONCE = 256;
    private static final long SOURCE_BYTES_AT_ONCE = 16 << 20;
    private static final int BUFFER_BYTES = 64 << 10;

    private final Artifacts artifacts;
    private final BlobStore blobs;

    BatchArchive(Artifacts artifacts, BlobStore blobs) {
        this.artifacts = artifacts;
        this.blobs = blobs;
    }

    /** The archive is closed only if all went well: its end is what tells a reader so. */
    void write(Batch batch, Set<ArtifactKind> kinds, OutputStream out) throws IOException {
        TarArchiveOutputStream tar = new TarArchiveOutputStream(new BufferedOutputStream(out, BUFFER_BYTES), "UTF-8");
        tar.setLongFileMode(TarArchiveOutputStream.LONGFILE_POSIX);
        tar.setAddPaxHeadersForNonAsciiNames(true);
        FileTime time = FileTime.from(batch.createdAt().getEpochSecond(), TimeUnit.SECONDS);
        List<Listing> page = artifacts.succeeded(batch.id(), 0, MODULES_AT_ONCE);
        while (!page.isEmpty()) {
            for (List<Listing> group : bySize(page)) {
                write(group, kinds, time, tar);
            }
            page = artifacts.succeeded(batch.id(), page.get(page.size() - 1).module(), MODULES_AT_ONCE);
        }
        tar.close();
    }

    private static List<List<Listing>> bySize(List<Listing> page) {
        List<List<Listing>> groups = new ArrayList<>();
        long left = -1;
        for (Listing listing : page) {
            if (listing.sourceSize() > left) {
                groups.add(new ArrayList<>());
                left = SOURCE_BYTES_AT_ONCE;
            }
            groups.get(groups.size() - 1).add(listing);
            left -= listing.sourceSize();
        }
        return groups;
    }

    private void write(List<Listing> group, Set<ArtifactKind> kinds, FileTime time, TarArchiveOutputStream tar)
            throws IOException {
        List<Hash> wanted = new ArrayList<>();
        for (Listing listing : group) {
            kinds.forEach(kind -> wanted.addAll(listing.parts().getOrDefault(kind, List.of())));
        }
        Map<Hash, Blob> fetched = blobs.get(wanted);
        for (Listing listing : group) {
            for (ArtifactKind kind : kinds) {
                List<Hash> parts = listing.parts().get(kind);
                if (parts != null) {
                    write(listing.path(kind), Artifacts.pick(parts, fetched), time, tar);
                }
            }
        }
    }

    private static void write(String path, List<Blob> parts, FileTime time, TarArchiveOutputStream tar)
            throws IOException {
        TarArchiveEntry entry = new TarArchiveEntry(path);
        entry.setSize(parts.stream().mapToLong(Blob::size).sum());
        entry.setLastModifiedTime(time);
        tar.putArchiveEntry(entry);
        for (Blob part : parts) {
            part.writeTo(tar);
        }
        tar.closeArchiveEntry();
    }
}
