package dev.irmill.results.inspect;

import jakarta.servlet.ServletException;
import java.io.IOException;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import org.apache.catalina.connector.Request;
import org.apache.catalina.connector.Response;
import org.apache.catalina.valves.ValveBase;
import org.apache.coyote.ActionCode;
import org.springframework.boot.tomcat.ConfigurableTomcatWebServerFactory;
import org.springframework.boot.web.server.WebServerFactoryCustomizer;
import org.springframework.http.HttpHeaders;
import org.springframework.stereotype.Component;
import org.springframework.web.context.request.RequestAttributes;
import org.springframework.web.context.request.RequestContextHolder;

/**
 * Tells a slow request whether its client is still there.
 *
 * <p>A servlet learns that only by writing, which would fix the answer's status before it is known. Tomcat can instead
 * be asked whether there is anything to read, and counts the end of the connection as something.
 */
@Component
class ClientWatch implements WebServerFactoryCustomizer<ConfigurableTomcatWebServerFactory> {
    private static final String ATTRIBUTE = ClientWatch.class.getName();

    @Override
    public void customize(ConfigurableTomcatWebServerFactory factory) {
        factory.addEngineValves(new ValveBase(true) {
            @Override
            public void invoke(Request request, Response response) throws IOException, ServletException {
                BooleanSupplier isThere = () -> !hasLeft(request.getCoyoteRequest());
                request.setAttribute(ATTRIBUTE, isThere);
                getNext().invoke(request, response);
            }
        });
    }

    /** Says whether the client of this thread's request is still there. Only this thread may ask it. */
    static BooleanSupplier ofThisRequest() {
        RequestAttributes request = RequestContextHolder.currentRequestAttributes();
        return (BooleanSupplier)
                Objects.requireNonNull(request.getAttribute(ATTRIBUTE, RequestAttributes.SCOPE_REQUEST));
    }

    /** A pipelined request is reported once, as it arrives, and the end each time. So would an unread body be. */
    private static boolean hasLeft(org.apache.coyote.Request request) {
        boolean hasBody =
                request.getContentLengthLong() > 0 || request.getHeader(HttpHeaders.TRANSFER_ENCODING) != null;
        return !hasBody && isReadable(request) && isReadable(request);
    }

    private static boolean isReadable(org.apache.coyote.Request request) {
        request.action(ActionCode.AVAILABLE, true);
        return request.getAvailable() > 0;
    }
}
