package dev.irmill.it.cluster;

import dev.irmill.it.support.Api;
import dev.irmill.it.support.S3Server;
import java.util.ArrayList;
import java.util.List;

/**
 * Something that goes wrong in a deployment.
 *
 * @param repair is done only after more modules have ended, so the system must get on without it
 */
record Fault(String name, Step strike, Step repair) {
    interface Step {
        void run() throws Exception;
    }

    /** A kill of each process, in an order that keeps replicas apart. */
    static List<Fault> kills(Deployment system) {
        Cluster cluster = system.cluster();
        List<Node> brokers = cluster.brokers().nodes();
        List<Fault> faults = new ArrayList<>();
        faults.add(loss(system.stores().get(0)));
        faults.add(brokers.size() > 1 ? loss(brokers.get(0)) : restart(brokers.get(0)));
        faults.add(restart(system.frontend()));
        faults.add(new Fault("kill -9 postgres", () -> restartDatabase(cluster), () -> {}));
        brokers.stream().skip(1).findFirst().map(Fault::loss).ifPresent(faults::add);
        faults.add(restart(system.x86()));
        faults.add(loss(system.stores().get(1)));
        faults.add(restart(system.amdgpu()));
        brokers.stream().skip(2).map(Fault::loss).forEach(faults::add);
        cluster.pooler().map(Fault::restart).ifPresent(faults::add);
        faults.add(loss(system.midends().get(0)));
        cluster.s3().map(Fault::restart).ifPresent(faults::add);
        return faults;
    }

    /** Strikes once the mid-end has a parcel. The other takes it over, and this one finishes it too when it thaws. */
    static Fault freeze(Node midend) {
        Step strike = () -> {
            Api.eventually().until(() -> midend.api().metric("irmill_stage_wait_seconds_count") > 0);
            midend.freeze(Cluster.LOCK.plusSeconds(10));
        };
        return new Fault("freeze " + midend, strike, () -> {});
    }

    /** For a process that has a replica to take over. */
    private static Fault loss(Node node) {
        return new Fault("kill -9 " + node + " and go on without it", node::kill, node::start);
    }

    private static Fault restart(Node node) {
        Step strike = () -> {
            node.kill();
            node.start();
        };
        return new Fault("kill -9 " + node, strike, () -> {});
    }

    private static Fault restart(S3Server server) {
        Step strike = () -> {
            server.kill();
            server.start();
        };
        return new Fault("kill -9 the S3 server", strike, () -> {});
    }

    private static void restartDatabase(Cluster cluster) throws Exception {
        cluster.killDatabase();
        Thread.sleep(Cluster.LOCK.toMillis());
        cluster.startDatabase();
    }
}
