package dev.irmill.results.inspect;

import dev.irmill.ir.FailureKind;
import dev.irmill.pipeline.ArtifactKind;
import dev.irmill.pipeline.CompileOptions;
import dev.irmill.pipeline.Failure;
import dev.irmill.pipeline.Target;
import dev.irmill.pipeline.blob.Hash;
import dev.irmill.pipeline.stage.StageKind;
import dev.irmill.results.query.StoredModule;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.web.server.ResponseStatusException;

/**
 * Which stage's workers shrink what. A worker may have only its own stage, so a back end's finding is reduced from the
 * optimized IR.
 */
record ReductionPlan(StageKind stage, ArtifactKind kind, Hash input) {
    /** The stage that failed is the first that left no result. */
    static ReductionPlan ofFailure(StoredModule module, CompileOptions options, Reached reached) {
        Failure failure = module.item().error();
        if (failure == null) {
            throw conflict("module " + module.item().id() + " did not fail");
        }
        if (failure.kind().equals(FailureKind.TIMEOUT.label())) {
            throw conflict(
                    "each trial would take the whole time limit: use irmill reduce with a script that has a shorter one");
        }
        Target target = module.middle() == null ? null : Target.ofTriple(reached.triple());
        if (target != null) {
            return ofOptimized(module, Objects.requireNonNullElse(options.target(), target));
        }
        return ofSource(module, reached.wasRead() || options.usesToolchain() ? StageKind.MIDEND : StageKind.FRONTEND);
    }

    /** @param triple of the optimized IR; empty if there is none */
    record Reached(boolean wasRead, String triple) {}

    static ReductionPlan ofCheck(StoredModule module, CompileOptions options) {
        if (options.usesToolchain()) {
            throw conflict("check-pass checks irmill's own passes, and this batch ran a toolchain");
        }
        return ofSource(module, StageKind.MIDEND);
    }

    static ReductionPlan ofDifference(StoredModule head, boolean sameIr) {
        String target = head.item().target();
        return sameIr && target != null ? ofOptimized(head, Target.ofLabel(target)) : ofSource(head, StageKind.MIDEND);
    }

    private static ReductionPlan ofSource(StoredModule module, StageKind stage) {
        if (module.source() == null) {
            throw conflict("the module was past the size limit, so it was not kept");
        }
        return new ReductionPlan(stage, ArtifactKind.SOURCE, module.source());
    }

    private static ReductionPlan ofOptimized(StoredModule module, Target target) {
        Hash ir = Objects.requireNonNull(module.middle()).ir();
        return new ReductionPlan(StageKind.backEndOf(target), ArtifactKind.LL, Objects.requireNonNull(ir));
    }

    static ResponseStatusException conflict(@Nullable String detail) {
        return new ResponseStatusException(HttpStatus.CONFLICT, detail);
    }
}
