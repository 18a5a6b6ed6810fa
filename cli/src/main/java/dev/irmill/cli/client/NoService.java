package dev.irmill.cli.client;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** The service cannot be reached, or says that it cannot answer for now. Asking again later may work. */
public final class NoService extends IOException {
    private static final long serialVersionUID = 1;

    NoService(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
