package dev.irmill.pipeline.worker;

import dev.irmill.pipeline.blob.Blob;
import dev.irmill.pipeline.blob.BlobStore;
import dev.irmill.pipeline.blob.Hash;
import dev.irmill.pipeline.blob.Holder;
import dev.irmill.pipeline.bus.Bus;
import dev.irmill.pipeline.bus.Lane;
import dev.irmill.pipeline.bus.Parcel;
import dev.irmill.pipeline.bus.Report;
import dev.irmill.pipeline.bus.StageResult;
import dev.irmill.pipeline.bus.Task;
import dev.irmill.pipeline.service.Outages;
import dev.irmill.pipeline.stage.StageKind;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Gathers what a stage made of a parcel, and sends each module to its next stage or reports its end. */
final class Outgoing {
    private final Lane lane;
    private final Parcel parcel;
    private final BlobStore blobs;
    private final Bus bus;

    private final List<Blob> made = new ArrayList<>();
    private final Map<Long, Blob> handOvers = new HashMap<>();
    private final Map<StageKind, List<Task>> onward = new EnumMap<>(StageKind.class);
    private final List<Report.Outcome> ended = new ArrayList<>();

    Outgoing(Lane lane, Parcel parcel, BlobStore blobs, Bus bus) {
        this.lane = lane;
        this.parcel = parcel;
        this.blobs = blobs;
        this.bus = bus;
    }

    void add(Task task, Assignment.Done done) {
        made.addAll(done.blobs());
        StageResult result = done.result();
        List<StageResult> ran = new ArrayList<>(task.ran());
        if (result != null) {
            ran.add(result);
        }
        if (result == null || done.next() == null) {
            ended.add(new Report.Outcome(task.module(), ran, done.failure()));
            return;
        }
        Hash input =
                Objects.requireNonNullElse(result.ll(), Objects.requireNonNullElse(task.optimized(), task.input()));
        Blob handOver = done.handOver();
        if (handOver != null) {
            handOvers.put(task.module(), handOver);
        }
        onward.computeIfAbsent(done.next(), stage -> new ArrayList<>())
                .add(new Task(
                        task.module(), task.weight(), input, handOver == null ? null : handOver.hash(), null, ran));
    }

    /** Blobs come first, so that no message names one that does not exist. */
    void flush() {
        Outages.run("store artifacts", () -> blobs.put(new Holder.Batch(parcel.batch()), made));
        made.clear();
        Holder pending = new Holder.Pending(List.copyOf(handOvers.keySet()));
        Outages.run("store hand-overs", () -> blobs.put(pending, handOvers.values()));
        handOvers.clear();

        List<Bus.Shipment> shipments = new ArrayList<>();
        onward.forEach((stage, tasks) -> shipments.add(new Bus.Shipment(lane.at(stage), parcel.with(tasks, false))));
        Outages.run("send modules on", () -> bus.send(shipments));
        onward.clear();

        if (!ended.isEmpty()) {
            Outages.run("report modules", () -> bus.send(new Report(parcel.batch(), ended)));
            ended.clear();
        }
    }
}
