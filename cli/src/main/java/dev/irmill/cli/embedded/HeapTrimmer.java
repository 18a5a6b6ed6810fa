package dev.irmill.cli.embedded;

import java.lang.management.ManagementFactory;
import java.lang.management.MemoryNotificationInfo;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryType;
import java.lang.management.MemoryUsage;
import javax.management.NotificationEmitter;

/**
 * Keeps a server's old generation to its initial size, or to twice what is alive if that is more.
 *
 * <p>A module that outlives a young collection leaves its remains there, and JDK 25's collector would rather grow
 * towards half the machine's memory than collect them.
 */
public final class HeapTrimmer {
    /** Leaves room for what one more young collection promotes. */
    private static final double SHARE_OF_INITIAL_SIZE = 0.85;

    private final MemoryPoolMXBean old;

    private HeapTrimmer(MemoryPoolMXBean old) {
        this.old = old;
    }

    /** Works for the rest of the process's life. Of the heap's pools, only the old generation takes a threshold. */
    public static void install() {
        for (MemoryPoolMXBean pool : ManagementFactory.getMemoryPoolMXBeans()) {
            if (pool.getType() == MemoryType.HEAP && pool.isUsageThresholdSupported()) {
                new HeapTrimmer(pool).watch();
            }
        }
    }

    private void watch() {
        NotificationEmitter memory = (NotificationEmitter) ManagementFactory.getMemoryMXBean();
        memory.addNotificationListener(
                (news, unused) -> trim(),
                news -> news.getType().equals(MemoryNotificationInfo.MEMORY_THRESHOLD_EXCEEDED),
                null);
        moveThreshold();
    }

    private void trim() {
        System.gc();
        moveThreshold();
    }

    /** Past the heap's limit there is nothing to save, and the collector knows best. */
    private void moveThreshold() {
        MemoryUsage usage = old.getUsage();
        long wanted = Math.max((long) (SHARE_OF_INITIAL_SIZE * usage.getInit()), 2 * usage.getUsed());
        old.setUsageThreshold(wanted < usage.getMax() ? wanted : 0);
    }
}
