package dev.irmill.pipeline.service;

import jakarta.servlet.Filter;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.util.List;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.security.authentication.AuthenticationManager;
import org.springframework.security.authentication.BadCredentialsException;
import org.springframework.security.authentication.UsernamePasswordAuthenticationToken;
import org.springframework.security.core.Authentication;
import org.springframework.security.web.DefaultSecurityFilterChain;
import org.springframework.security.web.FilterChainProxy;
import org.springframework.security.web.authentication.AuthenticationFilter;
import org.springframework.security.web.authentication.www.BasicAuthenticationConverter;
import org.springframework.security.web.servlet.util.matcher.PathPatternRequestMatcher;
import org.springframework.security.web.util.matcher.AnyRequestMatcher;

/**
 * The Spring Security chain that demands the token for everything but health. Programs send it as a bearer token.
 * Browsers cannot, so they are asked for it as the password of basic authentication, with any user name.
 */
final class TokenGuard {
    private static final String BEARER = "Bearer ";

    private TokenGuard() {}

    static Filter of(String token) {
        AuthenticationManager manager = offered -> check(offered, token);
        AuthenticationFilter filter = new AuthenticationFilter(manager, TokenGuard::credentials);
        filter.setSuccessHandler((request, response, authentication) -> {});
        filter.setFailureHandler((request, response, cause) -> challenge(response));
        return new FilterChainProxy(List.of(
                new DefaultSecurityFilterChain(PathPatternRequestMatcher.pathPattern("/actuator/health/**")),
                new DefaultSecurityFilterChain(AnyRequestMatcher.INSTANCE, filter)));
    }

    /** Never null: that would let the request pass unchecked. */
    private static Authentication credentials(HttpServletRequest request) {
        String header = request.getHeader(HttpHeaders.AUTHORIZATION);
        if (header != null && header.regionMatches(true, 0, BEARER, 0, BEARER.length())) {
            return UsernamePasswordAuthenticationToken.unauthenticated(
                    "", header.substring(BEARER.length()).strip());
        }
        Authentication basic = new BasicAuthenticationConverter().convert(request);
        if (basic == null) {
            throw new BadCredentialsException("no token");
        }
        return basic;
    }

    private static Authentication check(Authentication offered, String token) {
        byte[] given = String.valueOf(offered.getCredentials()).getBytes(StandardCharsets.UTF_8);
        if (!MessageDigest.isEqual(given, token.getBytes(StandardCharsets.UTF_8))) {
            throw new BadCredentialsException("wrong token");
        }
        return UsernamePasswordAuthenticationToken.authenticated("token", null, List.of());
    }

    private static void challenge(HttpServletResponse response) throws IOException {
        response.addHeader(HttpHeaders.WWW_AUTHENTICATE, "Bearer realm=\"irmill\"");
        response.addHeader(HttpHeaders.WWW_AUTHENTICATE, "Basic realm=\"irmill\", charset=\"UTF-8\"");
        Refusal.send(response, HttpStatus.UNAUTHORIZED, "this server needs its token: set IRMILL_TOKEN");
    }
}
