package dev.irmill.pipeline.service;

import jakarta.servlet.Filter;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.springframework.core.io.ClassPathResource;
import org.springframework.core.io.Resource;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.security.authentication.AuthenticationManager;
import org.springframework.security.authentication.BadCredentialsException;
import org.springframework.security.authentication.UsernamePasswordAuthenticationToken;
import org.springframework.security.core.Authentication;
import org.springframework.security.web.DefaultSecurityFilterChain;
import org.springframework.security.web.FilterChainProxy;
import org.springframework.security.web.SecurityFilterChain;
import org.springframework.security.web.authentication.AuthenticationFilter;
import org.springframework.security.web.authentication.www.BasicAuthenticationConverter;
import org.springframework.security.web.servlet.util.matcher.PathPatternRequestMatcher;
import org.springframework.security.web.util.matcher.AnyRequestMatcher;

/**
 * The Spring Security chain that demands the token for everything but health. Programs send it as a bearer token, or
 * as the password of basic authentication. A browser is shown a page to sign in on, and then sends a {@link SignIn}'s
 * cookie. It is not challenged for a password, which would put the browser's own dialog before that page.
 */
final class TokenGuard {
    private static final String BEARER = "Bearer ";

    /** Health, and what the page to sign in on is made of. */
    private static final List<String> OPEN =
            List.of("/actuator/health/**", "/irmill.css", "/icon.svg", "/js/sign-in.js");

    /** Only the service that has pages has it. */
    private static final Resource SIGN_IN_PAGE = new ClassPathResource("sign-in.html");

    private TokenGuard() {}

    static Filter of(String token) {
        AuthenticationManager manager = offered -> check(offered, token);
        SignIn signIn = new SignIn(token);
        AuthenticationFilter filter = new AuthenticationFilter(manager, request -> credentials(request, signIn, token));
        filter.setSuccessHandler((request, response, authentication) -> {});
        filter.setFailureHandler((request, response, cause) -> challenge(request, response));
        List<SecurityFilterChain> chains = new ArrayList<>();
        OPEN.forEach(path -> chains.add(new DefaultSecurityFilterChain(PathPatternRequestMatcher.pathPattern(path))));
        chains.add(new DefaultSecurityFilterChain(AnyRequestMatcher.INSTANCE, filter));
        return new FilterChainProxy(chains);
    }

    /** Never null: that would let the request pass unchecked. */
    private static Authentication credentials(HttpServletRequest request, SignIn signIn, String token) {
        if (signIn.isShownBy(request)) {
            return UsernamePasswordAuthenticationToken.unauthenticated("", token);
        }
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

    private static void challenge(HttpServletRequest request, HttpServletResponse response) throws IOException {
        String accepted = Objects.requireNonNullElse(request.getHeader(HttpHeaders.ACCEPT), "");
        boolean wantsPage = accepted.contains(MediaType.TEXT_HTML_VALUE) && SIGN_IN_PAGE.exists();
        response.addHeader(HttpHeaders.WWW_AUTHENTICATE, "Bearer realm=\"irmill\"");
        if (wantsPage) {
            response.setStatus(HttpStatus.UNAUTHORIZED.value());
            response.setContentType("text/html;charset=UTF-8");
            response.setHeader(HttpHeaders.CACHE_CONTROL, "no-store");
            response.setHeader(
                    "Content-Security-Policy", "default-src 'self'; form-action 'none'; frame-ancestors 'none'");
            response.getOutputStream().write(SIGN_IN_PAGE.getContentAsByteArray());
            return;
        }
        if (request.getHeader(SignIn.FROM_PAGE) == null) {
            response.addHeader(HttpHeaders.WWW_AUTHENTICATE, "Basic realm=\"irmill\", charset=\"UTF-8\"");
        }
        Refusal.send(response, HttpStatus.UNAUTHORIZED, "this server needs its token: set IRMILL_TOKEN");
    }
}
