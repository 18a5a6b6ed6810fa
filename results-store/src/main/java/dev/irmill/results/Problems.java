package dev.irmill.results;

import dev.irmill.ir.CompileException;
import dev.irmill.ir.FailureKind;
import dev.irmill.pipeline.blob.BucketException;
import dev.irmill.pipeline.job.JobClient;
import jakarta.servlet.http.HttpServletResponse;
import java.sql.SQLException;
import org.apache.tomcat.util.http.InvalidParameterException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.dao.DataAccessResourceFailureException;
import org.springframework.dao.TransientDataAccessException;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.http.ProblemDetail;
import org.springframework.transaction.TransactionException;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.RestControllerAdvice;
import org.springframework.web.server.ResponseStatusException;

/** Turns failures into problem details. Spring does the same for a {@link ResponseStatusException}. */
@RestControllerAdvice
public class Problems {
    private static final Logger LOG = LoggerFactory.getLogger(Problems.class);

    /** PostgreSQL's code for it. */
    private static final String DISK_FULL = "53100";

    public static ResponseStatusException notFound(String what) {
        return new ResponseStatusException(HttpStatus.NOT_FOUND, "there is no " + what);
    }

    public static ResponseStatusException badRequest(@Nullable String detail) {
        return new ResponseStatusException(HttpStatus.BAD_REQUEST, detail);
    }

    public static ResponseStatusException diskFull(String detail) {
        return new ResponseStatusException(HttpStatus.INSUFFICIENT_STORAGE, detail);
    }

    @ExceptionHandler
    ProblemDetail refusedUpload(CompileException refusal) {
        HttpStatus status = refusal.kind() == FailureKind.LIMIT ? HttpStatus.CONTENT_TOO_LARGE : HttpStatus.BAD_REQUEST;
        return ProblemDetail.forStatusAndDetail(status, refusal.getMessage());
    }

    @ExceptionHandler
    ProblemDetail unreadableQuery(InvalidParameterException refusal) {
        return ProblemDetail.forStatusAndDetail(HttpStatus.BAD_REQUEST, "the query is not percent-encoded UTF-8");
    }

    @ExceptionHandler
    ProblemDetail noWorker(JobClient.UnavailableException cause, HttpServletResponse response) {
        response.setHeader(HttpHeaders.RETRY_AFTER, "2");
        return ProblemDetail.forStatusAndDetail(HttpStatus.SERVICE_UNAVAILABLE, cause.getMessage() + ": try again");
    }

    @ExceptionHandler({
        DataAccessResourceFailureException.class,
        TransientDataAccessException.class,
        TransactionException.class
    })
    ProblemDetail outage(RuntimeException cause, HttpServletResponse response) {
        LOG.info("The database refuses a request: {}", cause.getMessage());
        if (NestedExceptionUtils.getMostSpecificCause(cause) instanceof SQLException sql
                && DISK_FULL.equals(sql.getSQLState())) {
            return diskFull("the database's disk is full").getBody();
        }
        response.setHeader(HttpHeaders.RETRY_AFTER, "2");
        String what = cause instanceof BucketException ? "bucket" : "database";
        return ProblemDetail.forStatusAndDetail(HttpStatus.SERVICE_UNAVAILABLE, "the " + what + " is away: try again");
    }
}
