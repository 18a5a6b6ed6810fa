package dev.irmill.it.cluster;

/**
 * What the services run on.
 *
 * @param pooled whether PgBouncer stands in front of the database
 * @param s3 whether blobs go to an S3 server
 */
public record Topology(int brokers, boolean pooled, boolean s3) {
    /** That of {@code docker-compose.yml}. */
    public static final Topology COMPOSE = new Topology(1, false, false);
}
