package dev.irmill.x86.emit;

import dev.irmill.codegen.assembly.FunctionBody;
import dev.irmill.codegen.mir.MachineFunction;
import dev.irmill.codegen.mir.Operand;
import dev.irmill.codegen.object.FunctionCode;
import dev.irmill.ir.Instruction;
import dev.irmill.x86.frame.FrameLayout;
import dev.irmill.x86.inline.InlineStatement;
import dev.irmill.x86.inline.OperandPrinter;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;

/** Places the code of a function that has inline assembly, whose lengths only the assembler knows. */
final class AssembledPlacement implements Placement {
    private final ModuleAssembly module;
    private final MachineFunction function;
    private final FrameLayout frame;
    private final FunctionCode out;
    private final FunctionBody body;

    /** By the id of a label: its piece. */
    private final Map<Integer, Integer> labels = new HashMap<>();

    private final BitSet namedByAssembly = new BitSet();

    /** By piece: the listing of a statement. */
    private final Map<Integer, String> listings = new HashMap<>();

    private int pieces;

    AssembledPlacement(ModuleAssembly module, MachineFunction function, FrameLayout frame, FunctionCode out) {
        this.module = module;
        this.function = function;
        this.frame = frame;
        this.out = out;
        body = module.begin(function.source(), out);
    }

    @Override
    public void addFixed(int length) {
        body.addCompiled(length);
        pieces++;
    }

    @Override
    public void addBranch(int label, int longLength) {
        body.addBranch(out.blockName(label), SHORT_BRANCH, longLength);
        pieces++;
    }

    @Override
    public void addLabel(int label, int alignment) {
        body.addLabel(out.blockName(label), alignment);
        labels.put(label, pieces++);
    }

    void addStatement(int instruction) {
        for (int i = 0; i < function.operandCount(instruction); i++) {
            long operand = function.operand(instruction, i);
            if (Operand.isBlock(operand)) {
                namedByAssembly.set(Operand.index(operand));
            }
        }
        OperandPrinter printer = new OperandPrinter(function, instruction, frame, out);
        boolean intel = InlineStatement.of(function, instruction).usesIntelSyntax();
        body.beginAssembly();
        listings.put(pieces++, module.assemble(body, printer, intel, function.source()));
    }

    @Override
    public byte[] settle() {
        byte[] bytes = body.settle();
        out.noteAssembly(body.alignment(), body.references());
        return bytes;
    }

    @Override
    public int length(int piece) {
        return body.offsetOf(piece + 1) - body.offsetOf(piece);
    }

    @Override
    public boolean isPlaced(int label) {
        return labels.containsKey(label);
    }

    @Override
    public int offsetOf(int label) {
        return body.offsetOf(Objects.requireNonNull(labels.get(label), "the block is not in the function") + 1);
    }

    /** Tells the object writer of a statement's unwind steps, landing pad and text. */
    void describeStatement(int piece, int instruction) {
        int pad = InlineStatement.of(function, instruction).pad();
        if (pad >= 0) {
            int target = offsetOf(Operand.index(function.operand(instruction, pad)));
            Instruction landingPad = (Instruction) function.referent(function.operand(instruction, pad + 1));
            out.invoke(body.offsetOf(piece), body.offsetOf(piece + 1), target, landingPad);
        }
        body.stepsOf(piece).forEach(out.frame()::add);
        out.text(body.offsetOf(piece), Objects.requireNonNull(listings.get(piece)));
    }

    /** Gives the listing a label that assembly names. */
    void describeLabel(int label) {
        if (namedByAssembly.get(label)) {
            out.text(offsetOf(label), out.blockName(label) + ":");
        }
    }
}
