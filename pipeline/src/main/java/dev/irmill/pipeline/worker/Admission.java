package dev.irmill.pipeline.worker;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.TreeSet;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;

/**
 * Decides which module is compiled next, so that the process has neither idle cores nor a full heap.
 *
 * <p>Later stages go first, which finishes modules rather than piling up half-done ones. Large modules start strictly
 * in turn as their memory becomes free; one that exceeds the whole budget starts when no other large one runs. Small
 * modules need too little memory to count, and one of them may always run, even if large ones have every core.
 */
final class Admission {
    /** How a module shares the process. */
    enum Sharing {
        SMALL,
        LARGE,
        /** Nothing else runs, so that whatever happens to the process is this module's doing. */
        ALONE
    }

    private final int cores;
    private final long budget;
    private final ReentrantLock lock = new ReentrantLock();
    private final TreeSet<Ticket> waiting = new TreeSet<>(
            Comparator.comparingInt((Ticket ticket) -> -ticket.priority).thenComparingLong(ticket -> ticket.arrival));
    private final List<Ticket> running = new ArrayList<>();
    private long arrivals;
    private int helpers;

    Admission(int cores, long budget) {
        this.cores = cores;
        this.budget = budget;
    }

    /** Puts a module in the queue. Higher priorities go first. */
    Ticket ask(Sharing sharing, long memory, int priority) {
        lock.lock();
        try {
            Ticket ticket = new Ticket(sharing, sharing == Sharing.SMALL ? 0 : memory, priority, arrivals++);
            waiting.add(ticket);
            admit();
            return ticket;
        } finally {
            lock.unlock();
        }
    }

    /** Lends a core that no module wants to one that is running. It comes back through {@link #returnCore}. */
    boolean borrowCore() {
        lock.lock();
        try {
            boolean idle = running.size() + helpers < cores;
            helpers += idle ? 1 : 0;
            return idle;
        } finally {
            lock.unlock();
        }
    }

    void returnCore() {
        lock.lock();
        try {
            helpers--;
        } finally {
            lock.unlock();
        }
    }

    private void admit() {
        boolean largeIsHeldUp = false;
        for (Iterator<Ticket> queue = waiting.iterator(); queue.hasNext() && !isRunning(Sharing.ALONE); ) {
            Ticket ticket = queue.next();
            boolean fits = switch (ticket.sharing) {
                case SMALL -> running.size() < cores || !isRunning(Sharing.SMALL);
                case LARGE -> !largeIsHeldUp && running.size() < cores && hasMemoryFor(ticket);
                case ALONE -> running.isEmpty();
            };
            if (fits) {
                queue.remove();
                running.add(ticket);
                ticket.turn.signal();
            } else if (ticket.sharing == Sharing.ALONE) {
                return;
            } else if (ticket.sharing == Sharing.LARGE) {
                largeIsHeldUp = true;
            }
        }
    }

    private boolean isRunning(Sharing sharing) {
        return running.stream().anyMatch(ticket -> ticket.sharing == sharing);
    }

    private boolean hasMemoryFor(Ticket ticket) {
        long used = running.stream().mapToLong(other -> other.memory).sum();
        return used == 0 || used + ticket.memory <= budget;
    }

    /** A module's place in the queue, and then its right to run. */
    final class Ticket implements AutoCloseable {
        private final Sharing sharing;
        private final long memory;
        private final int priority;
        private final long arrival;
        private final Condition turn = lock.newCondition();

        private Ticket(Sharing sharing, long memory, int priority, long arrival) {
            this.sharing = sharing;
            this.memory = memory;
            this.priority = priority;
            this.arrival = arrival;
        }

        boolean isAdmitted() {
            lock.lock();
            try {
                return running.contains(this);
            } finally {
                lock.unlock();
            }
        }

        void await() throws InterruptedException {
            lock.lock();
            try {
                while (!isAdmitted()) {
                    turn.await();
                }
            } finally {
                lock.unlock();
            }
        }

        @Override
        public void close() {
            lock.lock();
            try {
                waiting.remove(this);
                running.remove(this);
                admit();
            } finally {
                lock.unlock();
            }
        }
    }
}
