package dev.irmill.cli.console;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Ends a command with a message and {@link Console#REFUSED}. */
public final class Refusal extends RuntimeException {
    private static final long serialVersionUID = 1;

    public Refusal(@Nullable String message) {
        super(message);
    }

    public Refusal(@Nullable String message, Throwable cause) {
        super(message, cause);
    }

    /** The failure in words. The message of a file's exception is often no more than its path. */
    public static String describe(IOException failure) {
        String message = Objects.requireNonNullElse(failure.getMessage(), failure.toString());
        if (failure instanceof NoSuchFileException) {
            return message + ": no such file or folder";
        }
        if (failure instanceof AccessDeniedException) {
            return message + ": permission denied";
        }
        return failure instanceof FileAlreadyExistsException ? message + ": a file is in the way" : message;
    }
}
