package dev.irmill.results.retention;

import org.springframework.jdbc.core.JdbcTemplate;

/** Keeps a result from being deleted while a module is linked to it. The lock ends with the transaction. */
public final class ResultsLock {
    private static final long KEY = 0x69726D696C6CL;

    private ResultsLock() {}

    /** For whoever looks for results in order to link them. */
    public static void share(JdbcTemplate jdbc) {
        jdbc.query("SELECT pg_advisory_xact_lock_shared(?)", row -> {}, KEY);
    }

    /** For whoever deletes results, or gives them to another batch. */
    static void takeAlone(JdbcTemplate jdbc) {
        jdbc.query("SELECT pg_advisory_xact_lock(?)", row -> {}, KEY);
    }
}
