package dev.irmill.results.web;

import java.beans.PropertyEditorSupport;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.Order;
import org.springframework.http.HttpStatus;
import org.springframework.http.ProblemDetail;
import org.springframework.web.bind.MethodArgumentNotValidException;
import org.springframework.web.bind.WebDataBinder;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.InitBinder;
import org.springframework.web.bind.annotation.RestControllerAdvice;

/** Reads the numbers in requests as decimal. Spring would take {@code #10}, which is how a batch is shown, for 16. */
@RestControllerAdvice
@Order(Ordered.HIGHEST_PRECEDENCE)
class Numbers {
    @InitBinder
    void readAsDecimal(WebDataBinder binder) {
        binder.registerCustomEditor(Long.class, new Decimal(Long::valueOf));
        binder.registerCustomEditor(long.class, new Decimal(Long::valueOf));
        binder.registerCustomEditor(Integer.class, new Decimal(Integer::valueOf));
    }

    /** Spring would not say which part of a filter is wrong. */
    @ExceptionHandler
    ProblemDetail unreadablePart(MethodArgumentNotValidException refusal) {
        String detail = refusal.getFieldErrors().stream()
                .map(error -> error.getField() + " cannot be '" + error.getRejectedValue() + "'")
                .collect(Collectors.joining("; "));
        return ProblemDetail.forStatusAndDetail(HttpStatus.BAD_REQUEST, detail);
    }

    private static final class Decimal extends PropertyEditorSupport {
        private final Function<String, Number> parser;

        Decimal(Function<String, Number> parser) {
            this.parser = parser;
        }

        @Override
        public void setAsText(String text) {
            String number = text.strip();
            setValue(number.isEmpty() ? null : parser.apply(number.startsWith("#") ? number.substring(1) : number));
        }
    }
}
