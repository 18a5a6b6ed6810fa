package dev.irmill.results.flow;

import dev.irmill.pipeline.api.Batch;
import dev.irmill.pipeline.bus.Bus;
import dev.irmill.pipeline.bus.Lane;
import dev.irmill.pipeline.bus.Parcel;
import dev.irmill.pipeline.bus.Task;
import dev.irmill.pipeline.stage.StageKind;
import dev.irmill.results.flow.CachePlanner.Plan;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Packs modules into parcels. */
final class Packer {
    private record Sort(StageKind stage, boolean suspect) {}

    private Packer() {}

    /** Each parcel holds modules for one stage, and takes no more than that room unless it has only one. */
    static List<Bus.Shipment> pack(Batch batch, boolean large, List<Plan> plans, long room) {
        Map<Sort, List<Plan>> sorted = new LinkedHashMap<>();
        for (Plan plan : plans) {
            Sort sort = new Sort(
                    Objects.requireNonNull(plan.stage()), plan.waiting().sentBefore());
            sorted.computeIfAbsent(sort, unused -> new ArrayList<>()).add(plan);
        }
        List<Bus.Shipment> shipments = new ArrayList<>();
        sorted.forEach((sort, alike) -> {
            Lane lane = new Lane(sort.stage(), batch.options().toolchain(), large);
            for (List<Task> tasks : split(alike, room)) {
                shipments.add(new Bus.Shipment(lane, new Parcel(batch.id(), batch.options(), sort.suspect(), tasks)));
            }
        });
        return shipments;
    }

    private static List<List<Task>> split(List<Plan> plans, long room) {
        List<List<Task>> parcels = new ArrayList<>();
        long left = 0;
        for (Plan plan : plans) {
            if (plan.waiting().room() > left) {
                parcels.add(new ArrayList<>());
                left = room;
            }
            parcels.get(parcels.size() - 1).add(Objects.requireNonNull(plan.task()));
            left -= plan.waiting().room();
        }
        return parcels;
    }
}
