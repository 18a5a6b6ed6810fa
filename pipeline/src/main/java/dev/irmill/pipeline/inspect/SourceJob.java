package dev.irmill.pipeline.inspect;

import dev.irmill.ir.io.IrReader;
import dev.irmill.ir.io.Limits;
import dev.irmill.ir.text.IrPrinter;
import dev.irmill.pipeline.blob.Hash;
import dev.irmill.pipeline.job.JobHandler;
import dev.irmill.pipeline.job.JobKind;
import dev.irmill.pipeline.job.JobRequest;
import dev.irmill.pipeline.stage.StageKind;

/** Prints a source, which may be bitcode or an older LLVM's text, as the optimized IR is printed. */
public final class SourceJob {
    private static final JobKind<Question, Answer> KIND = new JobKind<>("source", Question.class, Answer.class);

    public record Question() {}

    public record Answer(byte[] text) {}

    private SourceJob() {}

    public static JobRequest<Question, Answer> request(Hash source) {
        return new JobRequest<>(KIND, StageKind.MIDEND, "", source, new Question());
    }

    static JobHandler<Question, Answer> handler(Limits limits) {
        return new JobHandler<>(
                KIND,
                StageKind.MIDEND,
                "",
                (source, question, job) -> new Answer(IrPrinter.print(IrReader.read(source, limits, job))));
    }
}
