package dev.irmill.pipeline.worker;

import com.sun.management.GarbageCollectionNotificationInfo;
import com.sun.management.GcInfo;
import dev.irmill.ir.CompileException;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryType;
import java.lang.management.MemoryUsage;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import javax.management.Notification;
import javax.management.NotificationEmitter;
import javax.management.openmbean.CompositeData;

/**
 * Raises an alarm when a full collection leaves the heap nearly full, so that modules can be stopped before it is.
 *
 * <p>Left to fill the heap, a module has the collector thrash for minutes. The {@link OutOfMemoryError} then strikes
 * whichever thread allocates next, and Tomcat's and Kafka's do not survive it.
 */
final class HeapWatch {
    /** A JVM has one heap. */
    static final HeapWatch INSTANCE = new HeapWatch();

    private static final double NEARLY_FULL = 0.9;
    private static final String FULL_COLLECTION = "end of major GC";

    private final Set<Alarm> alarms = ConcurrentHashMap.newKeySet();
    private final List<GarbageCollectorMXBean> collectors = ManagementFactory.getGarbageCollectorMXBeans();
    private final List<String> heapPools = ManagementFactory.getMemoryPoolMXBeans().stream()
            .filter(pool -> pool.getType() == MemoryType.HEAP)
            .map(MemoryPoolMXBean::getName)
            .toList();

    private HeapWatch() {
        for (GarbageCollectorMXBean collector : collectors) {
            ((NotificationEmitter) collector).addNotificationListener(this::collected, null, collector);
        }
    }

    /** What a step that an alarm stops fails with: the same as if it had run out of heap. */
    static CompileException failureOf(String step) {
        return CompileException.during(step, null, new OutOfMemoryError("nearly full"));
    }

    /** Until the alarm is closed, runs the action on another thread whenever the heap is nearly full. */
    Alarm set(Runnable action) {
        long[] past = collectors.stream()
                .mapToLong(GarbageCollectorMXBean::getCollectionCount)
                .toArray();
        Alarm alarm = new Alarm(action, past);
        alarms.add(alarm);
        return alarm;
    }

    private void collected(Notification notification, Object collector) {
        var news = GarbageCollectionNotificationInfo.from((CompositeData) notification.getUserData());
        if (!news.getGcAction().equals(FULL_COLLECTION) || !isNearlyFull(news.getGcInfo())) {
            return;
        }
        for (Alarm alarm : alarms) {
            // News comes late, and a collection from before an alarm was set says nothing of its module.
            if (news.getGcInfo().getId() > alarm.pastCollections[collectors.indexOf(collector)]) {
                alarm.action.run();
            }
        }
    }

    private boolean isNearlyFull(GcInfo collection) {
        long live = 0;
        for (Map.Entry<String, MemoryUsage> pool :
                collection.getMemoryUsageAfterGc().entrySet()) {
            live += heapPools.contains(pool.getKey()) ? pool.getValue().getUsed() : 0;
        }
        return live > NEARLY_FULL * Runtime.getRuntime().maxMemory();
    }

    final class Alarm implements AutoCloseable {
        private final Runnable action;
        private final long[] pastCollections;

        private Alarm(Runnable action, long[] pastCollections) {
            this.action = action;
            this.pastCollections = pastCollections;
        }

        @Override
        public void close() {
            alarms.remove(this);
        }
    }
}
