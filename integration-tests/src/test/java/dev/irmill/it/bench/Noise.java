package dev.irmill.it.bench;

import dev.irmill.it.cluster.Cluster;
import dev.irmill.it.guard.Serve;
import dev.irmill.it.support.Api;
import dev.irmill.it.support.Programs;
import dev.irmill.pipeline.api.Batch;
import java.io.IOException;
import java.net.http.HttpRequest;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Random;

/** An upload that no compression shrinks, and that is more than half of the server's heap. */
final class Noise {
    private Noise() {}

    static boolean run(Path folder, int megabytes) throws IOException {
        // Each megabyte is compressed by itself, so one will do for all.
        byte[] megabyte = new byte[1 << 20];
        new Random(1).nextBytes(megabyte);
        HttpRequest.BodyPublisher body =
                HttpRequest.BodyPublishers.ofByteArrays(Collections.nCopies(megabytes, megabyte));

        try (Serve server =
                Serve.start(List.of(), Cluster.throughputJvm("2g"), folder.resolve("data"), folder.resolve("out"))) {
            Api api = server.api();
            Cost start = Cost.now();
            long id = Api.batchOf(api.send(api.request("/api/v1/batches").POST(body)), 202)
                    .id();
            Batch noise = api.awaitEnd(id);
            double seconds = start.untilNow().wall();
            Batch next = api.compile("", Programs.programs(1, 1));
            System.out.printf(
                    "%d MiB of noise in a 2 GB heap: %d failed after %.0f s; %d compiled next%n",
                    megabytes, noise.counts().failed(), seconds, next.counts().succeeded());
            return noise.counts().failed() == 1 && next.counts().succeeded() == 1;
        }
    }
}
