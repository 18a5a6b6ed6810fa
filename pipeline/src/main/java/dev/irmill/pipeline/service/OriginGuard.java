package dev.irmill.pipeline.service;

import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.web.filter.OncePerRequestFilter;

/**
 * Keeps other sites' pages, open in the user's browser, away from the service. Such a page can send a request here,
 * which then has a foreign {@code Origin}; or point its own name at this machine, which shows in {@code Host}.
 */
final class OriginGuard extends OncePerRequestFilter {
    private static final Pattern LOOPBACK =
            Pattern.compile("localhost|127(\\.\\d{1,3}){3}|\\[(::1|0:0:0:0:0:0:0:1)]", Pattern.CASE_INSENSITIVE);

    private final boolean loopbackOnly;

    OriginGuard(boolean loopbackOnly) {
        this.loopbackOnly = loopbackOnly;
    }

    @Override
    protected void doFilterInternal(HttpServletRequest request, HttpServletResponse response, FilterChain chain)
            throws ServletException, IOException {
        if (loopbackOnly && !LOOPBACK.matcher(request.getServerName()).matches()) {
            Refusal.send(response, HttpStatus.FORBIDDEN, "without a token, the Host must be a loopback address");
        } else if (isForeign(request.getHeader(HttpHeaders.ORIGIN), request.getHeader(HttpHeaders.HOST))) {
            Refusal.send(response, HttpStatus.FORBIDDEN, "requests from another Origin are refused");
        } else {
            response.setHeader("X-Content-Type-Options", "nosniff");
            chain.doFilter(request, response);
        }
    }

    /** Either scheme will do, since a proxy may have taken TLS off. */
    private static boolean isForeign(@Nullable String origin, @Nullable String host) {
        return origin != null
                && !origin.equalsIgnoreCase("http://" + host)
                && !origin.equalsIgnoreCase("https://" + host);
    }
}
