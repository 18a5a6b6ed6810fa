package dev.irmill.pipeline.worker;

import dev.irmill.ir.CompileException;
import dev.irmill.pipeline.ArtifactKind;
import dev.irmill.pipeline.CompileOptions;
import dev.irmill.pipeline.Failure;
import dev.irmill.pipeline.blob.Blob;
import dev.irmill.pipeline.blob.BlobStore;
import dev.irmill.pipeline.blob.Hash;
import dev.irmill.pipeline.bus.Bus;
import dev.irmill.pipeline.bus.Lane;
import dev.irmill.pipeline.bus.Parcel;
import dev.irmill.pipeline.bus.Report;
import dev.irmill.pipeline.bus.Topics;
import dev.irmill.pipeline.service.Outages;
import dev.irmill.pipeline.stage.Stage;
import dev.irmill.pipeline.stage.StageKind;
import dev.irmill.pipeline.worker.Admission.Sharing;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.slf4j.MDC;

/** Takes a parcel through a stage, with one round trip to fetch, one to store and one to send. */
final class ParcelRunner {
    private final TaskRunner tasks;
    private final HandOvers handOvers;
    private final BlobStore blobs;
    private final Bus bus;

    ParcelRunner(TaskRunner tasks, HandOvers handOvers, BlobStore blobs, Bus bus) {
        this.tasks = tasks;
        this.handOvers = handOvers;
        this.blobs = blobs;
        this.bus = bus;
    }

    /** Returns when all that the record asked for is stored and sent on, so that it may be acknowledged. */
    void run(Stage stage, Lane lane, ConsumerRecord<byte[], byte[]> record) throws InterruptedException {
        Parcel parcel = Outages.get("open a parcel", () -> bus.open(record, Parcel.class))
                .orElse(null);
        if (parcel == null) {
            return;
        }
        int deliveries = record.deliveryCount().orElse((short) 1);
        if (deliveries == Topics.DELIVERY_LIMIT / 2 + 1) {
            // Only Attempts may give up on a module, so the parcel starts afresh before the broker would drop it.
            // Only once: if acknowledgements are being lost, a copy at each delivery would flood the lane.
            sendAgain(lane, parcel.with(parcel.tasks(), true));
            return;
        }
        tasks.metrics().waited(stage, Duration.ofMillis(System.currentTimeMillis() - record.timestamp()));
        try (MDC.MDCCloseable unused = MDC.putCloseable("batch", Long.toString(parcel.batch()))) {
            run(stage, lane, parcel, parcel.suspect() || deliveries > 1);
        } catch (Outages.Permanent refusal) {
            blame(stage, lane, parcel, refusal);
        }
    }

    /** The store or the bus refuses something of the parcel's. Each module runs alone, to show whose it is. */
    private void blame(Stage stage, Lane lane, Parcel parcel, Outages.Permanent refusal) {
        if (parcel.tasks().size() > 1) {
            parcel.tasks().forEach(task -> sendAgain(lane, parcel.with(List.of(task), false)));
            return;
        }
        Failure failure = Failure.of(CompileException.during(stage.kind().label(), null, refusal));
        tasks.metrics().failed(stage, failure);
        Report.Outcome outcome = new Report.Outcome(parcel.tasks().get(0).module(), List.of(), failure);
        Outages.run("report a module", () -> bus.send(new Report(parcel.batch(), List.of(outcome))));
    }

    private void run(Stage stage, Lane lane, Parcel parcel, boolean suspect) throws InterruptedException {
        CompileOptions options = parcel.options().alsoEmitting(ArtifactKind.LL, ArtifactKind.LOG);
        Map<Hash, Blob> fetched = fetch(parcel, stage.kind());
        Sharing usual = lane.large() ? Sharing.LARGE : Sharing.SMALL;
        Outgoing outgoing = new Outgoing(lane, parcel, blobs, bus);
        Deque<Assignment> rest = new ArrayDeque<>();
        parcel.tasks().forEach(task -> rest.add(new Assignment(stage, task, options, fetched, blobs, handOvers)));

        // A slow module holds up no other: those before it go on, and those behind it go back to the bus.
        Runnable releaseOthers = () -> {
            outgoing.flush();
            if (!rest.isEmpty()) {
                sendAgain(lane, parcel.with(rest.stream().map(Assignment::task).toList(), suspect));
                rest.clear();
            }
        };
        while (!rest.isEmpty()) {
            Stint stint = new Stint(rest.remove(), rest, (work, done) -> {
                tasks.count(work, done);
                outgoing.add(work.task(), done);
            });
            Assignment.Done last = tasks.run(stint, suspect ? Sharing.ALONE : usual, releaseOthers);
            outgoing.add(stint.current().task(), last);
        }
        outgoing.flush();
    }

    private Map<Hash, Blob> fetch(Parcel parcel, StageKind stage) {
        List<Hash> wanted = parcel.tasks().stream()
                .filter(task -> !handOvers.has(task, stage))
                .map(task -> Objects.requireNonNullElse(task.handOver(), task.input()))
                .toList();
        return Outages.get("fetch modules", () -> blobs.get(wanted));
    }

    private void sendAgain(Lane lane, Parcel parcel) {
        Outages.run("send a parcel again", () -> bus.send(List.of(new Bus.Shipment(lane, parcel))));
    }
}
