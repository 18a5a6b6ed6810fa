package dev.irmill.pipeline.service;

import jakarta.servlet.http.Cookie;
import jakarta.servlet.http.HttpServletRequest;
import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.Objects;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.springframework.http.HttpHeaders;
import org.springframework.http.ResponseCookie;

/**
 * The cookie by which a browser shows that it was given the token. It is an HMAC under the token, so every replica
 * knows it, a new token voids it, and it does not give the token away.
 */
public final class SignIn {
    /** The header that the pages' scripts send. */
    static final String FROM_PAGE = "X-Requested-With";

    private static final String ALGORITHM = "HmacSHA256";
    private static final int NAME_DIGITS = 8;

    /** Cookies do not tell ports apart, so servers with different tokens need different names. */
    private final String name;

    private final String value;

    public SignIn(String token) {
        this.name = "irmill-" + sign(token, "name").substring(0, NAME_DIGITS);
        this.value = sign(token, "value");
    }

    private static String sign(String token, String purpose) {
        try {
            Mac mac = Mac.getInstance(ALGORITHM);
            mac.init(new SecretKeySpec(token.getBytes(StandardCharsets.UTF_8), ALGORITHM));
            return HexFormat.of().formatHex(mac.doFinal(purpose.getBytes(StandardCharsets.UTF_8)));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    public boolean isShownBy(HttpServletRequest request) {
        for (Cookie cookie : Objects.requireNonNullElse(request.getCookies(), new Cookie[0])) {
            byte[] shown = cookie.getValue().getBytes(StandardCharsets.UTF_8);
            if (cookie.getName().equals(name) && MessageDigest.isEqual(shown, value.getBytes(StandardCharsets.UTF_8))) {
                return true;
            }
        }
        return false;
    }

    /** The value of a {@code Set-Cookie} header that signs a browser in until it is closed, or out. */
    public String cookie(boolean signedIn, HttpServletRequest request) {
        String origin = Objects.requireNonNullElse(request.getHeader(HttpHeaders.ORIGIN), "");
        return ResponseCookie.from(name, signedIn ? value : "")
                .maxAge(signedIn ? -1 : 0)
                .httpOnly(true)
                .secure(request.isSecure() || origin.startsWith("https:"))
                .sameSite("Lax")
                .build()
                .toString();
    }
}
