package dev.irmill.pipeline.bus;

import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A Kafka client that is made at its first use. Each starts a thread that looks for a broker, and there may be none. */
final class LateClient<T> {
    private final Supplier<T> maker;
    private @Nullable T client;

    LateClient(Supplier<T> maker) {
        this.maker = maker;
    }

    synchronized T get() {
        if (client == null) {
            client = maker.get();
        }
        return client;
    }

    synchronized void ifMade(Consumer<T> action) {
        if (client != null) {
            action.accept(client);
        }
    }
}
