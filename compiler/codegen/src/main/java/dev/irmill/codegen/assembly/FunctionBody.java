package dev.irmill.codegen.assembly;

import dev.irmill.codegen.mir.IntList;
import dev.irmill.codegen.object.Assembled;
import dev.irmill.codegen.object.FrameSteps;
import dev.irmill.ir.StableHash;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/**
 * Lays out one function's compiled code together with its inline assembly. Each call that adds something makes the next
 * piece, and pieces are numbered from 0.
 */
public final class FunctionBody {
    private final ModuleAssembler module;
    private final Output out;
    private final Subsection body;
    private final InstructionSet target;
    private final List<FrameDirectives.Step> steps;

    /** For each piece: the index of its first fragment, and of its first step. */
    private final IntList firstFragments = new IntList();

    private final IntList firstSteps = new IntList();

    FunctionBody(
            ModuleAssembler module,
            Output out,
            Subsection body,
            List<FrameDirectives.Step> steps,
            InstructionSet target) {
        this.module = module;
        this.out = out;
        this.body = body;
        this.steps = steps;
        this.target = target;
    }

    private void beginPiece() {
        firstFragments.add(body.fragments.size());
        firstSteps.add(steps.size());
    }

    public void addCompiled(int size) {
        beginPiece();
        out.add(new Fragment.Compiled(body, out.place, size, null, size));
    }

    /** A compiled branch, which is short if its label is within a signed byte of its end. */
    public void addBranch(String label, int shortSize, int longSize) {
        beginPiece();
        out.add(new Fragment.Compiled(body, out.place, shortSize, out.symbols.use(label, out.place), longSize));
    }

    /** A label that assembly may name too. The piece is the padding before it. */
    public void addLabel(String label, int alignment) {
        beginPiece();
        out.align(alignment, alignment, null);
        out.define(out.symbols.define(label, out.place));
    }

    /** A piece that takes all that is {@linkplain #assemble assembled} until the next. */
    public void beginAssembly() {
        beginPiece();
        out.add(new Fragment.Data(body, out.place));
    }

    /** @param owner for messages, such as {@code inline assembly in function @f} */
    public void assemble(String text, String owner) {
        module.read(text, owner);
        if (out.current != body) {
            throw out.place.error("the assembly does not return to its function's section, " + body.section.name());
        }
    }

    /** Fixes all offsets, and returns the function's bytes, with zeros for compiled code and for fixups. */
    public byte[] settle() {
        beginAssembly();
        out.settle();
        return body.contents(target);
    }

    /** For fingerprints, once it is settled: numbers that tell what its assembly's fields refer to. */
    public List<Long> references() {
        Evaluator evaluator = new Evaluator(out.limits, true);
        List<Long> words = new ArrayList<>();
        for (Fragment fragment : body.fragments) {
            for (Fragment.Pending pending : fragment.fixups()) {
                Evaluator.Sum sum = evaluator.attempt(pending.fixup().value(), pending.place());
                if (sum != null) {
                    // A temporary label's name depends on what other functions have made.
                    boolean named = sum.plus() != null && !sum.plus().name.startsWith(Assembled.TEMPORARY_PREFIX);
                    words.add(Objects.requireNonNullElse(body.offsetOf(sum), sum.addend()));
                    words.add(StableHash.of((sum.plus() != null && named ? sum.plus().name : "") + sum.variant()));
                }
            }
        }
        return words;
    }

    /** The multiple of which the function must start at. */
    public long alignment() {
        return body.alignment;
    }

    public int offsetOf(int piece) {
        return (int) body.fragments.get(firstFragments.get(piece)).offset;
    }

    /** What a piece's {@code .cfi_} directives say. */
    public List<FrameSteps.Step> stepsOf(int piece) {
        return steps.subList(firstSteps.get(piece), firstSteps.get(piece + 1)).stream()
                .map(step -> step.from(0))
                .toList();
    }
}
