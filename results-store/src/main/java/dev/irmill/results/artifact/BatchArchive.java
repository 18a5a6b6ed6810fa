package dev.irmill.results.artifact;

import dev.irmill.pipeline.ArtifactKind;
import dev.irmill.pipeline.api.Batch;
import dev.irmill.pipeline.blob.Blob;
import dev.irmill.pipeline.blob.BlobStore;
import dev.irmill.pipeline.blob.Hash;
import dev.irmill.results.artifact.Artifacts.Listing;
import dev.irmill.results.batch.Batches;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.springframework.stereotype.Component;

/** Streams a batch's artifacts as a tar file, holding a few modules at a time and no connection in between. */
@Component
class BatchArchive {
    private static final int MODULES_AT_ONCE = 256;
    private static final long SOURCE_BYTES_AT_ONCE = 4 << 20;
    private static final int BUFFER_BYTES = 64 << 10;

    private final Artifacts artifacts;
    private final BlobStore blobs;
    private final Batches batches;
    private final DownloadMemory memory;

    BatchArchive(Artifacts artifacts, BlobStore blobs, Batches batches, DownloadMemory memory) {
        this.artifacts = artifacts;
        this.blobs = blobs;
        this.batches = batches;
        this.memory = memory;
    }

    /**
     * The archive is closed only if all went well: its end is what tells a reader so.
     *
     * @param stamps whether each entry says what it was made from
     */
    void write(Batch batch, Set<ArtifactKind> kinds, boolean stamps, OutputStream out) throws IOException {
        TarArchiveOutputStream tar = new TarArchiveOutputStream(new BufferedOutputStream(out, BUFFER_BYTES), "UTF-8");
        tar.setLongFileMode(TarArchiveOutputStream.LONGFILE_POSIX);
        tar.setAddPaxHeadersForNonAsciiNames(true);
        FileTime time = FileTime.from(batch.createdAt().getEpochSecond(), TimeUnit.SECONDS);
        List<Listing> page = artifacts.page(batch.id(), 0, MODULES_AT_ONCE);
        while (!page.isEmpty()) {
            for (List<Listing> group : bySize(page)) {
                long size = group.stream().mapToLong(Listing::sourceSize).sum();
                try (DownloadMemory.Share unused = memory.take(size, kinds.size())) {
                    write(group, kinds, time, stamps, tar);
                }
            }
            page = artifacts.page(batch.id(), page.get(page.size() - 1).module(), MODULES_AT_ONCE);
        }
        // The pages also run out when the batch is deleted meanwhile.
        batches.get(batch.id());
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

    private void write(
            List<Listing> group, Set<ArtifactKind> kinds, FileTime time, boolean stamps, TarArchiveOutputStream tar)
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
                    TarArchiveEntry entry = new TarArchiveEntry(listing.path(kind));
                    entry.setLastModifiedTime(time);
                    if (stamps) {
                        entry.addPaxHeader("comment", stampOf(listing));
                    }
                    write(entry, Artifacts.pick(parts, fetched), tar);
                }
            }
        }
    }

    /** The hashes of the module's source and, if it has that, of its optimized IR. */
    private static String stampOf(Listing listing) {
        return Stream.of(ArtifactKind.SOURCE, ArtifactKind.LL)
                .flatMap(kind -> listing.parts().getOrDefault(kind, List.of()).stream())
                .map(Hash::hex)
                .collect(Collectors.joining(" "));
    }

    private static void write(TarArchiveEntry entry, List<Blob> parts, TarArchiveOutputStream tar) throws IOException {
        entry.setSize(parts.stream().mapToLong(Blob::size).sum());
        tar.putArchiveEntry(entry);
        for (Blob part : parts) {
            part.writeTo(tar);
        }
        tar.closeArchiveEntry();
    }
}
