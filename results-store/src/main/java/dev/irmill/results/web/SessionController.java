package dev.irmill.results.web;

import dev.irmill.pipeline.service.SignIn;
import io.swagger.v3.oas.annotations.Hidden;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestMethod;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

/** Signs a browser in and out. Only a request that has the token, or is signed in, gets this far. */
@Hidden
@RestController
@RequestMapping("/session")
class SessionController {
    private final @Nullable SignIn signIn;

    SessionController(@Value("${irmill.token:}") String token) {
        this.signIn = token.isEmpty() ? null : new SignIn(token);
    }

    /** Whether there is a session to end. */
    @GetMapping
    boolean isSignedIn(HttpServletRequest request) {
        return signIn != null && signIn.isShownBy(request);
    }

    @RequestMapping(method = {RequestMethod.POST, RequestMethod.DELETE})
    @ResponseStatus(HttpStatus.NO_CONTENT)
    void change(HttpServletRequest request, HttpServletResponse response) {
        if (signIn != null) {
            response.addHeader(
                    HttpHeaders.SET_COOKIE, signIn.cookie(request.getMethod().equals("POST"), request));
        }
    }
}
