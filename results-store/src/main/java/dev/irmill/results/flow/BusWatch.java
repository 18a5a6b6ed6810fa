package dev.irmill.results.flow;

import dev.irmill.pipeline.bus.Topics;
import dev.irmill.pipeline.service.BusMember;
import dev.irmill.pipeline.service.Outages;
import dev.irmill.pipeline.service.Roster;
import dev.irmill.pipeline.service.RoutineBean;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionTemplate;

/**
 * Notices that Kafka has lost topics, while the store ran or while it did not, and has their work sent again.
 *
 * <p>The table {@code topic} says which topics hold what the outbox counts as sent. It is shared by the replicas of the
 * store, so one loss leads to one recall.
 */
@Component
class BusWatch extends RoutineBean implements BusMember {
    private static final Logger LOG = LoggerFactory.getLogger(BusWatch.class);
    private static final Duration ROUND = Duration.ofSeconds(5);

    private final Topics topics;
    private final Roster roster;
    private final Outbox outbox;
    private final JdbcTemplate jdbc;
    private final TransactionTemplate transaction;
    private Map<String, String> noted = Map.of();

    BusWatch(Topics topics, Roster roster, Outbox outbox, JdbcTemplate jdbc, TransactionTemplate transaction) {
        super("bus-watch");
        this.topics = topics;
        this.roster = roster;
        this.outbox = outbox;
        this.jdbc = jdbc;
        this.transaction = transaction;
    }

    @Override
    protected void step() throws InterruptedException {
        Thread.sleep(ROUND.toMillis());
        Outages.run("look at the topics", this::check);
    }

    synchronized void check() {
        topics.create("");
        roster.toolchains().forEach(topics::create);
        Map<String, String> ids = topics.survey();
        if (!ids.equals(noted)) {
            transaction.executeWithoutResult(status -> note(ids));
            noted = ids;
        }
    }

    private void note(Map<String, String> ids) {
        jdbc.execute("LOCK TABLE topic IN EXCLUSIVE MODE");
        Map<String, String> known = new HashMap<>();
        jdbc.query("SELECT name, id FROM topic", row -> {
            known.put(row.getString("name"), row.getString("id"));
        });
        boolean lost = known.isEmpty()
                || known.keySet().stream()
                        .anyMatch(
                                name -> ids.containsKey(name) && !ids.get(name).equals(known.get(name)));
        if (lost) {
            jdbc.update("DELETE FROM topic");
            int recalled = outbox.recallAll();
            if (recalled > 0) {
                LOG.info("Kafka's topics are new ones: sending {} modules again", recalled);
            }
        }
        ids.forEach((name, id) -> jdbc.update("INSERT INTO topic VALUES (?, ?) ON CONFLICT DO NOTHING", name, id));
    }
}
