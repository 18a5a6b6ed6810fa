package dev.irmill.pipeline.blob;

import org.springframework.dao.TransientDataAccessResourceException;

/** The bucket cannot be used. No module is to blame, so work waits for it as it does for the database. */
public final class BucketException extends TransientDataAccessResourceException {
    private static final long serialVersionUID = 1;

    BucketException(String message) {
        super(message);
    }

    BucketException(String message, Throwable cause) {
        super(message, cause);
    }
}
