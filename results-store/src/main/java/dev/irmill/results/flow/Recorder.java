package dev.irmill.results.flow;

import dev.irmill.ir.FailureKind;
import dev.irmill.pipeline.Failure;
import dev.irmill.pipeline.bus.Report;
import dev.irmill.pipeline.service.Outages;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.dao.DataAccessException;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionTemplate;

/** Records how modules ended, each exactly once, however often and late its report arrives. */
@Component
class Recorder {
    private static final Logger LOG = LoggerFactory.getLogger(Recorder.class);

    private final TransactionTemplate transaction;
    private final Outbox outbox;
    private final StageResults results;
    private final Ledger ledger;

    Recorder(TransactionTemplate transaction, Outbox outbox, StageResults results, Ledger ledger) {
        this.transaction = transaction;
        this.outbox = outbox;
        this.results = results;
        this.ledger = ledger;
    }

    /** Values that PostgreSQL refuses fail their own module, rather than block every report behind them. */
    void record(long batch, List<Report.Outcome> outcomes) {
        try {
            write(batch, outcomes);
        } catch (DataAccessException refused) {
            if (!Outages.isPermanent(refused)) {
                throw refused;
            }
            if (outcomes.size() > 1) {
                outcomes.forEach(outcome -> record(batch, List.of(outcome)));
                return;
            }
            long module = outcomes.get(0).module();
            LOG.error("Cannot store the result of module {}", module, refused);
            String message = "internal error in results-store: " + refused.getMostSpecificCause();
            write(
                    batch,
                    List.of(new Report.Outcome(module, List.of(), Failure.of(FailureKind.INTERNAL_ERROR, message))));
        }
    }

    private void write(long batch, List<Report.Outcome> outcomes) {
        transaction.executeWithoutResult(status -> {
            if (ledger.open(batch).isEmpty()) {
                return;
            }
            Set<Long> claimed = outbox.claim(
                    outcomes.stream().mapToLong(Report.Outcome::module).toArray());
            List<Report.Outcome> firsts = new ArrayList<>();
            for (Report.Outcome outcome : outcomes) {
                if (claimed.remove(outcome.module())) {
                    firsts.add(outcome);
                }
            }
            results.add(firsts);
            ledger.end(batch, firsts.stream().map(Progress::of).toList());
        });
    }
}
