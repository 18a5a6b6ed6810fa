package dev.irmill.pipeline.service;

import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import org.apache.catalina.connector.Response;
import org.apache.coyote.ActionCode;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import tools.jackson.databind.json.JsonMapper;

/** The problem details with which a filter or a valve answers, outside the reach of Spring MVC's exception handlers. */
record Refusal(String title, int status, String detail) {
    /** Refuses without reading the request's body, for which its client could keep this thread waiting. */
    static void sendAndHangUp(Response response, HttpStatus status, String detail) throws IOException {
        response.getCoyoteResponse().action(ActionCode.DISABLE_SWALLOW_INPUT, null);
        response.setHeader(HttpHeaders.CONNECTION, "close");
        send(response, status, detail);
    }

    static void send(HttpServletResponse response, HttpStatus status, String detail) throws IOException {
        response.setStatus(status.value());
        response.setContentType(MediaType.APPLICATION_PROBLEM_JSON_VALUE);
        Refusal refusal = new Refusal(status.getReasonPhrase(), status.value(), detail);
        response.getOutputStream().write(JsonMapper.shared().writeValueAsBytes(refusal));
    }
}
