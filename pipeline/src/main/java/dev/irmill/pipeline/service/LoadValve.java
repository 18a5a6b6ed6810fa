package dev.irmill.pipeline.service;

import jakarta.servlet.ServletException;
import java.io.IOException;
import java.util.regex.Pattern;
import org.apache.catalina.connector.Request;
import org.apache.catalina.connector.Response;
import org.apache.catalina.valves.ValveBase;
import org.apache.tomcat.util.threads.ThreadPoolExecutor;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;

/**
 * Keeps threads in reserve. A request holds one for as long as its client stalls, so uploads are turned away when half
 * are taken, and all but health when few are left.
 */
final class LoadValve extends ValveBase {
    private static final Pattern HEALTH = Pattern.compile("/actuator/health(/\\w+)*");

    private static final double SHARE_FOR_UPLOADS = 0.5;
    private static final double SHARE_FOR_QUERIES = 0.9;

    /** Several times the buffers of a request that waits for its client. */
    private static final long HEAP_PER_THREAD = 2 << 20;

    private static final int MIN_THREADS = 512;
    private static final int MAX_THREADS = 4_096;

    LoadValve() {
        super(/* asyncSupported= */ true);
    }

    /** How many requests this heap can afford at once. Tomcat starts their threads as they come. */
    static int affordableThreads() {
        return (int)
                Math.max(MIN_THREADS, Math.min(MAX_THREADS, Runtime.getRuntime().maxMemory() / HEAP_PER_THREAD));
    }

    static boolean asksForHealth(Request request) {
        String path = request.getRequestURI();
        return path != null && HEALTH.matcher(path).matches() && !hasBody(request);
    }

    private static boolean hasBody(Request request) {
        return request.getContentLengthLong() > 0 || request.getHeader(HttpHeaders.TRANSFER_ENCODING) != null;
    }

    @Override
    public void invoke(Request request, Response response) throws IOException, ServletException {
        if (asksForHealth(request) || hasRoomFor(request)) {
            getNext().invoke(request, response);
        } else {
            response.setHeader(HttpHeaders.RETRY_AFTER, "10");
            Refusal.sendAndHangUp(response, HttpStatus.SERVICE_UNAVAILABLE, "too many requests are open: try again");
        }
    }

    private static boolean hasRoomFor(Request request) {
        if (!(request.getConnector().getProtocolHandler().getExecutor() instanceof ThreadPoolExecutor threads)) {
            return true;
        }
        int others = threads.getSubmittedCount() - 1;
        return others < threads.getMaximumPoolSize() * (hasBody(request) ? SHARE_FOR_UPLOADS : SHARE_FOR_QUERIES);
    }
}
