package dev.irmill.it.cluster;

import dev.irmill.it.support.Api;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** All five services on a cluster, with two replicas of the store and two of the mid-end. */
public final class Deployment implements AutoCloseable {
    private final Cluster cluster;
    private final List<Node> services = new ArrayList<>();
    private final List<Node> stores;
    private final Node frontend;
    private final List<Node> midends;
    private final Node x86;
    private final Node amdgpu;

    /**
     * Starts all at once, so the stores race to make the schema, and waits until they are healthy.
     *
     * @param midendSettings for the first mid-end
     */
    public Deployment(Path folder, Topology topology, Map<String, String> midendSettings) throws IOException {
        cluster = new Cluster(folder, topology, Map.of());
        stores = List.of(start(Cluster.STORE, Map.of()), start(Cluster.STORE, Map.of()));
        frontend = start("frontend-svc", Map.of());
        midends = List.of(start(Cluster.MIDEND, midendSettings), start(Cluster.MIDEND, Map.of()));
        x86 = start("backend-x86-svc", Map.of());
        amdgpu = start("backend-amdgpu-svc", Map.of());
        awaitHealth();
    }

    private Node start(String service, Map<String, String> settings) throws IOException {
        Map<String, String> all = new HashMap<>(settings);
        all.put("IRMILL_WORKER_THREADS", "1");
        Node node = cluster.start(service, List.of(), Cluster.QUICK_JVM, all);
        services.add(node);
        return node;
    }

    public void awaitHealth() {
        services.forEach(Node::awaitHealth);
    }

    /** A store that is healthy, as a load balancer would choose it. */
    public Api api() {
        return Api.eventually()
                .until(() -> stores.stream().filter(Node::isHealthy).findFirst().orElseThrow(), store -> true)
                .api();
    }

    public Cluster cluster() {
        return cluster;
    }

    public List<Node> stores() {
        return stores;
    }

    public Node frontend() {
        return frontend;
    }

    public List<Node> midends() {
        return midends;
    }

    public Node x86() {
        return x86;
    }

    public Node amdgpu() {
        return amdgpu;
    }

    @Override
    public void close() {
        cluster.close();
    }
}
