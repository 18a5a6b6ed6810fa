package dev.irmill.results;

import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import org.springframework.http.HttpHeaders;

/** Sends a body that is made as it goes. If it cannot be finished the connection is broken, never closed in order. */
public final class StreamedAnswer {
    /** Writes the body. */
    @FunctionalInterface
    public interface Body {
        void writeTo(OutputStream out) throws IOException;
    }

    private StreamedAnswer() {}

    public static void send(HttpServletResponse response, String contentType, String disposition, Body body)
            throws IOException {
        response.setContentType(contentType);
        response.setHeader(HttpHeaders.CONTENT_DISPOSITION, disposition);
        try {
            body.writeTo(response.getOutputStream());
        } catch (UncheckedIOException e) {
            throw e.getCause();
        } catch (RuntimeException e) {
            if (!response.isCommitted()) {
                response.reset();
                throw e;
            }
            // Spring handles an exception by any of its causes, and Tomcat breaks off only for one that is unhandled.
            IllegalStateException unhandled = new IllegalStateException("breaking off a download");
            unhandled.addSuppressed(e);
            throw unhandled;
        }
    }
}
