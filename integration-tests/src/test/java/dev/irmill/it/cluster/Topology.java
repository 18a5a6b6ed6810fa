package dev.irmill.it.cluster;

/**
 * What the services run on.
 *
 * @param pooled whether PgBouncer stands in front of the database
 */
public record Topology(int brokers, boolean pooled) {
    /** That of {@code docker-compose.yml}. */
    public static final Topology COMPOSE = new Topology(1, false);
}
