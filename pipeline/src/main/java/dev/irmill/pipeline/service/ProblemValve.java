package dev.irmill.pipeline.service;

import java.io.IOException;
import java.util.Objects;
import org.apache.catalina.connector.Request;
import org.apache.catalina.connector.Response;
import org.apache.catalina.valves.ErrorReportValve;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;

/**
 * Answers with problem details where Tomcat would send a page of HTML: to a request that it cannot parse, and after an
 * exception that nothing handled.
 */
final class ProblemValve extends ErrorReportValve {
    @Override
    protected void report(Request request, Response response, @Nullable Throwable cause) {
        if (!response.setErrorReported()) {
            return;
        }
        HttpStatus status = HttpStatus.valueOf(response.getStatus());
        String message = cause == null ? response.getMessage() : cause.getMessage();
        if (status == HttpStatus.INTERNAL_SERVER_ERROR) {
            // The headers, and whatever is in the buffer, are those of the answer that failed.
            response.reset();
            message = "internal error: the service's log has the cause";
        }
        try {
            Refusal.send(
                    response,
                    status,
                    Objects.requireNonNullElse(message, status.getReasonPhrase())
                            .strip());
            response.finishResponse();
        } catch (IOException e) {
            containerLog.debug("The client has gone", e);
        }
    }
}
