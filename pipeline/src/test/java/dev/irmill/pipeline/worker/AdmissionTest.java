package dev.irmill.pipeline.worker;

import static org.assertj.core.api.Assertions.assertThat;

import dev.irmill.pipeline.worker.Admission.Sharing;
import dev.irmill.pipeline.worker.Admission.Ticket;
import java.util.List;
import org.junit.jupiter.api.Test;

class AdmissionTest {
    private static final long BUDGET = 100;

    private final Admission admission = new Admission(2, BUDGET);

    private Ticket ask(Sharing sharing, long memory) {
        return admission.ask(sharing, memory, 0);
    }

    @Test
    void largeModulesWaitForMemoryInTurn() {
        Ticket first = ask(Sharing.LARGE, 60);
        Ticket second = ask(Sharing.LARGE, 60);
        Ticket third = ask(Sharing.LARGE, 10);
        assertThat(List.of(first, second, third)).map(Ticket::isAdmitted).containsExactly(true, false, false);

        first.close();

        assertThat(List.of(second, third)).allMatch(Ticket::isAdmitted);
    }

    @Test
    void aModuleBeyondTheBudgetRunsWithSmallOnesOnly() {
        assertThat(ask(Sharing.LARGE, 10 * BUDGET).isAdmitted()).isTrue();
        assertThat(ask(Sharing.LARGE, 1).isAdmitted()).isFalse();
        assertThat(ask(Sharing.SMALL, 1).isAdmitted()).isTrue();
    }

    @Test
    void oneSmallModuleRunsEvenIfLargeOnesHaveEveryCore() {
        ask(Sharing.LARGE, 1);
        ask(Sharing.LARGE, 1);

        assertThat(ask(Sharing.SMALL, 1).isAdmitted()).isTrue();
        assertThat(ask(Sharing.SMALL, 1).isAdmitted()).isFalse();
        assertThat(admission.borrowCore()).isFalse();
    }

    @Test
    void aLaterStageGoesFirst() {
        Ticket running = ask(Sharing.SMALL, 1);
        ask(Sharing.SMALL, 1);
        Ticket early = admission.ask(Sharing.SMALL, 1, 0);
        Ticket late = admission.ask(Sharing.SMALL, 1, 2);

        running.close();

        assertThat(List.of(early, late)).map(Ticket::isAdmitted).containsExactly(false, true);
    }

    @Test
    void aSuspectRunsWithNothingBesideIt() {
        Ticket before = ask(Sharing.SMALL, 1);
        Ticket suspect = ask(Sharing.ALONE, 1);
        Ticket after = ask(Sharing.SMALL, 1);
        assertThat(List.of(suspect, after)).noneMatch(Ticket::isAdmitted);

        before.close();
        assertThat(List.of(suspect, after)).map(Ticket::isAdmitted).containsExactly(true, false);

        suspect.close();
        assertThat(after.isAdmitted()).isTrue();
    }
}
