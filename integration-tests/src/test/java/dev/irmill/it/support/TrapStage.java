package dev.irmill.it.support;

import dev.irmill.ir.CompileException;
import dev.irmill.ir.Job;
import dev.irmill.ir.log.PassLog;
import dev.irmill.pipeline.ArtifactKind;
import dev.irmill.pipeline.CompileOptions;
import dev.irmill.pipeline.service.Outages;
import dev.irmill.pipeline.stage.Stage;
import dev.irmill.pipeline.stage.StageInput;
import dev.irmill.pipeline.stage.StageKind;
import dev.irmill.pipeline.stage.StageOutput;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * A mid-end that does to its worker what the first word of a module says, and otherwise copies the module. It stands
 * behind the real bus and store as the toolchain {@code trap}.
 */
public final class TrapStage implements Stage {
    /** The parameters that send a batch here. */
    public static final String QUERY = "toolchain=trap&emit=ll&cache=false";

    private final Set<String> failedOnce = ConcurrentHashMap.newKeySet();
    private final AtomicInteger held = new AtomicInteger();
    private volatile CountDownLatch gate = new CountDownLatch(0);

    /** Makes modules that start with {@code hold} wait, until the result is closed. */
    public AutoCloseable hold() {
        CountDownLatch closed = new CountDownLatch(1);
        gate = closed;
        return closed::countDown;
    }

    public int held() {
        return held.get();
    }

    @Override
    public StageKind kind() {
        return StageKind.MIDEND;
    }

    @Override
    public String toolchain() {
        return "trap";
    }

    @Override
    public String build() {
        return "trap-1";
    }

    @Override
    public StageOutput run(StageInput input, CompileOptions options, PassLog log, Job job) {
        byte[] source = input.bytes();
        String text = new String(source, StandardCharsets.UTF_8);
        switch (text.split(" ", 2)[0]) {
            case "hold" -> awaitGate();
            case "dawdle" -> dawdle(job);
            case "recurse" -> log.warn("reached depth " + depth(Long.MAX_VALUE));
            case "hoard" -> log.warn("took " + new long[Integer.MAX_VALUE].length + " words");
            case "throw" -> throw new IllegalStateException("a bug with a \0 in its message");
            case "flaky" -> failOnce(text);
            case "warn" -> log.warn("something was odd");
            default -> {}
        }
        return new StageOutput(null, "", Map.of(ArtifactKind.LL, source));
    }

    private void awaitGate() {
        held.incrementAndGet();
        try {
            gate.await();
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        } finally {
            held.decrementAndGet();
        }
    }

    private static void dawdle(Job job) {
        while (true) {
            job.poll();
            Outages.pause(100);
        }
    }

    private static long depth(long left) {
        return left == 0 ? 0 : 1 + depth(left - 1);
    }

    private void failOnce(String text) {
        if (failedOnce.add(text)) {
            throw CompileException.limit("not this time");
        }
    }
}
