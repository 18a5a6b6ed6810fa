package dev.irmill.pipeline.job;

import dev.irmill.ir.CompileException;
import dev.irmill.ir.Job;
import dev.irmill.pipeline.stage.StageKind;

/**
 * Does jobs of one kind on the workers of one stage.
 *
 * @param toolchain empty for irmill's own compiler
 */
public record JobHandler<Q, A>(JobKind<Q, A> kind, StageKind stage, String toolchain, Work<Q, A> work) {
    /** The work itself. It must poll its {@link Job}, which is how it is stopped. */
    public interface Work<Q, A> {
        A run(byte[] input, Q question, Job job);
    }

    public boolean handles(JobOrder order) {
        return order.kind().equals(kind.name())
                && order.stage() == stage
                && order.toolchain().equals(toolchain);
    }

    /**
     * Does the job, and returns its answer as it is stored.
     *
     * @throws CompileException if it fails
     */
    public byte[] answer(JobOrder order, byte[] input, Job job) {
        Q question = JobCodec.question(kind, order.question());
        return JobCodec.pack(work.run(input, question, job), order.maxAnswerBytes());
    }
}
