package dev.irmill.x86.emit;

import dev.irmill.codegen.mir.IntList;
import dev.irmill.codegen.mir.MachineBlock;
import dev.irmill.codegen.mir.MachineFunction;
import dev.irmill.codegen.mir.Operand;
import dev.irmill.codegen.object.FunctionCode;
import dev.irmill.codegen.object.FunctionCode.Datum;
import dev.irmill.codegen.object.Relocation;
import dev.irmill.codegen.object.StackMap;
import dev.irmill.codegen.variables.Ranges;
import dev.irmill.ir.Constant;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.IrModule;
import dev.irmill.ir.Symbol;
import dev.irmill.ir.Types;
import dev.irmill.x86.frame.FrameLayout;
import dev.irmill.x86.isa.Form;
import dev.irmill.x86.isa.Memory;
import dev.irmill.x86.isa.Op;
import dev.irmill.x86.isa.Registers;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Encodes a finished function, and tells the object writer all that depends on where each instruction came to stand.
 */
public final class FunctionEmitter {
    private static final int LONG_JUMP = 5;
    private static final int LONG_CONDITIONAL_JUMP = 6;
    private static final int SHORT_JMP = 0xeb;
    private static final int SHORT_JCC = 0x70;

    /** From the field of a general-dynamic access's {@code lea} to that of its call. */
    private static final int TLS_CALL_DISTANCE = 8;

    /** The recommended no-operations of one to eight bytes. */
    private static final List<String> NOPS = List.of(
            "90", "6690", "0f1f00", "0f1f4000", "0f1f440000", "660f1f440000", "0f1f8000000000", "0f1f840000000000");

    private final MachineFunction function;
    private final FrameLayout frame;
    private final FunctionCode out;
    private final boolean wantsText;
    private final Fields fields;
    private final InstructionEncoder encoder;
    private final InstructionPrinter printer;
    private final Placement placement;
    private final @Nullable AssembledPlacement assembled;

    /** For each piece: its instruction, or the complement of the id of the block that it starts. */
    private final IntList pieces;

    /** For each piece: how far into it the field for its reference lies. */
    private final IntList referenceFields;

    private final Map<Object, Datum> data = new HashMap<>();
    private byte[] code = {};
    private int frameRegister = Registers.dwarfNumber(Registers.RSP);

    /** The module's assembly is given only for a function that has a part in it. */
    public FunctionEmitter(
            MachineFunction function,
            FrameLayout frame,
            FunctionCode out,
            boolean wantsText,
            @Nullable ModuleAssembly assembly) {
        this.function = function;
        this.frame = frame;
        this.out = out;
        this.wantsText = wantsText;
        int count = function.size() + function.blocks().size();
        fields = new Fields(function, frame);
        encoder = new InstructionEncoder(fields, count);
        printer = new InstructionPrinter(fields, this::nameOf);
        assembled = assembly == null ? null : new AssembledPlacement(assembly, function, frame, out);
        placement = assembled != null ? assembled : new CompiledPlacement(count, function.blockCount());
        pieces = new IntList(count);
        referenceFields = new IntList(count);
    }

    /** Writes the function, and returns its bytes. */
    public byte[] emit() {
        List<MachineBlock> blocks = function.blocks();
        for (int i = 0; i < blocks.size(); i++) {
            encode(blocks.get(i), i + 1 < blocks.size() ? Operand.block(blocks.get(i + 1)) : Operand.NONE);
        }
        code = placement.settle();
        int offset = 0;
        int encoded = 0;
        for (int piece = 0; piece < pieces.size(); piece++) {
            int instruction = pieces.get(piece);
            int length = placement.length(piece);
            if (instruction < 0) {
                pad(function.block(~instruction), offset, length);
            } else if (Op.of(function.opcode(instruction)).form() == Form.BRANCH) {
                writeBranch(instruction, offset, length);
            } else if (assembled != null && function.opcode(instruction) == Op.INLINE_ASM.code()) {
                out.line(offset, length == 0 ? null : function.location(instruction));
                assembled.describeStatement(piece, instruction);
            } else {
                System.arraycopy(encoder.bytes(), encoded, code, offset, length);
                encoded += length;
                describe(instruction, offset, length, referenceFields.get(piece));
            }
            offset += length;
        }
        out.setBytes(code, code.length);
        return code;
    }

    /** Says where each instruction has come to stand, after {@link #emit}. */
    public void describeTo(Ranges ranges) {
        int offset = 0;
        for (int piece = 0; piece < pieces.size(); piece++) {
            if (pieces.get(piece) >= 0) {
                ranges.add(pieces.get(piece), offset, placement.length(piece));
            }
            offset += placement.length(piece);
        }
        ranges.finish(out, code.length);
    }

    /** Where a block starts, after {@link #emit}; -1 if it is not in the function. */
    public int offsetOf(MachineBlock block) {
        return placement.isPlaced(block.id()) ? placement.offsetOf(block.id()) : -1;
    }

    private void encode(MachineBlock block, long next) {
        addLabel(block.id(), block.alignment());
        IntList instructions = block.code();
        for (int i = 0, end = dropFallThrough(instructions, next); i < end; i++) {
            int instruction = instructions.get(i);
            Op op = Op.of(function.opcode(instruction));
            if (op == Op.LABEL) {
                addLabel(Operand.index(function.operand(instruction, 0)), 1);
                continue;
            }
            int field = InstructionEncoder.NO_FIELD;
            if (op.form() == Form.BRANCH) {
                int target = Operand.index(function.operand(instruction, 0));
                placement.addBranch(target, op == Op.JMP ? LONG_JUMP : LONG_CONDITIONAL_JUMP);
            } else if (op == Op.INLINE_ASM) {
                Objects.requireNonNull(assembled).addStatement(instruction);
            } else {
                int start = encoder.length();
                fields.read(instruction);
                field = encoder.encode();
                field = field == InstructionEncoder.NO_FIELD ? field : field - start;
                placement.addFixed(encoder.length() - start);
            }
            pieces.add(instruction);
            referenceFields.add(field);
        }
    }

    private void addLabel(int block, int alignment) {
        placement.addLabel(block, alignment);
        pieces.add(~block);
        referenceFields.add(InstructionEncoder.NO_FIELD);
    }

    /** Returns how many of a block's instructions are needed, reversing its last condition if that saves a jump. */
    private int dropFallThrough(IntList instructions, long next) {
        int count = instructions.size();
        if (count == 0 || function.opcode(instructions.last()) != Op.JMP.code()) {
            return count;
        }
        long otherwise = function.operand(instructions.last(), 0);
        if (otherwise == next) {
            return count - 1;
        }
        int branch = count > 1 ? instructions.get(count - 2) : -1;
        if (branch < 0 || Op.of(function.opcode(branch)) != Op.J) {
            return count;
        }
        long taken = function.operand(branch, 0);
        if (taken == next || frequencyOf(otherwise) > frequencyOf(taken)) {
            function.setOpcode(branch, Op.invert(function.opcode(branch)));
            function.setOperand(branch, 0, otherwise);
            function.setOperand(instructions.last(), 0, taken);
        }
        return taken == next ? count - 1 : count;
    }

    private float frequencyOf(long block) {
        return function.block(Operand.index(block)).frequency();
    }

    private void pad(MachineBlock block, int offset, int length) {
        // The assembler has filled its own padding.
        for (int done = 0; assembled == null && done < length; done += NOPS.size()) {
            byte[] nop = HexFormat.of().parseHex(NOPS.get(Math.min(length - done, NOPS.size()) - 1));
            System.arraycopy(nop, 0, code, offset + done, nop.length);
        }
        if (wantsText && length > 0) {
            out.text(offset, ".p2align\t" + Integer.numberOfTrailingZeros(block.alignment()));
        }
        if (assembled != null) {
            assembled.describeLabel(block.id());
        }
    }

    private void writeBranch(int instruction, int offset, int length) {
        int opcode = function.opcode(instruction);
        Op op = Op.of(opcode);
        int condition = op == Op.J ? Op.condition(opcode).encoding() : 0;
        int target = placement.offsetOf(Operand.index(function.operand(instruction, 0)));
        int distance = target - (offset + length);
        if (length == Placement.SHORT_BRANCH) {
            code[offset] = (byte) (op == Op.J ? SHORT_JCC + condition : SHORT_JMP);
            code[offset + 1] = (byte) distance;
        } else {
            int field = offset + length - Integer.BYTES;
            code[offset] = (byte) (op.bytes() >> Byte.SIZE);
            code[field - 1] = (byte) (op.bytes() + condition);
            for (int i = 0; i < Integer.BYTES; i++) {
                code[field + i] = (byte) (distance >> (i * Byte.SIZE));
            }
        }
        out.line(offset, function.location(instruction));
        if (wantsText) {
            out.text(
                    offset,
                    op.mnemonic() + (op == Op.J ? Op.condition(opcode).suffix() : "") + "\t" + out.label(target));
        }
    }

    private void describe(int instruction, int offset, int length, int field) {
        Op op = Op.of(function.opcode(instruction));
        if (length == 0) {
            describeFrame(op, instruction, offset);
            return;
        }
        out.line(offset, function.location(instruction));
        if (field != InstructionEncoder.NO_FIELD || wantsText) {
            fields.read(instruction);
        }
        if (field != InstructionEncoder.NO_FIELD) {
            relocate(offset + field, length - field);
        }
        if (op == Op.CALL || (op == Op.NOP && function.operandCount(instruction) > 0)) {
            describeCall(instruction, offset, offset + length);
        }
        if (wantsText) {
            out.text(offset, printer.print());
        }
    }

    private void describeCall(int instruction, int offset, int end) {
        StackMap map = StackMap.of(function, instruction);
        if (map != null) {
            out.stackMap(end, frame.fixedSize(), frame.resolve(map));
        }
        if (Operand.isBlock(function.operand(instruction, 1))) {
            int start = map != null && map.room() > 0 ? end - map.room() : offset;
            int pad = placement.offsetOf(Operand.index(function.operand(instruction, 1)));
            out.invoke(start, end, pad, (Instruction) function.referent(function.operand(instruction, 2)));
        }
    }

    private void describeFrame(Op op, int instruction, int offset) {
        switch (op) {
            case CFI_FRAME -> {
                if (dwarfRegister(instruction) == frameRegister) {
                    out.frame().defineOffset(offset, number(instruction));
                } else {
                    frameRegister = dwarfRegister(instruction);
                    out.frame().define(offset, frameRegister, number(instruction));
                }
            }
            case CFI_SAVED -> out.frame().saved(offset, dwarfRegister(instruction), number(instruction));
            case CFI_RESTORED -> out.frame().restored(offset, dwarfRegister(instruction));
            default -> {}
        }
    }

    private int dwarfRegister(int instruction) {
        return Registers.dwarfNumber((int) Operand.value(function.operand(instruction, 0)));
    }

    private int number(int instruction) {
        return (int) Operand.value(function.operand(instruction, 1));
    }

    /** The processor counts a relative field from the end of its instruction, which lies so many bytes on. */
    private void relocate(int field, int toEnd) {
        Object referent = function.referent(fields.reference);
        long displacement = fields.inMemory ? fields.displacement : 0;
        if (!(referent instanceof Constant target)) {
            out.fixup(field, datum(referent), displacement - toEnd);
        } else if (fields.op == Op.TLS_CALL) {
            IrModule module = function.source().module();
            Types types = module.types();
            Symbol resolver = module.declare("__tls_get_addr", types.function(types.ptr(), types.ptr()));
            out.fixup(field, Relocation.TLSGD, target, -Integer.BYTES);
            Relocation call = fields.resolvesThroughTable() ? Relocation.GOTPCRELX : Relocation.PLT32;
            out.fixup(field + TLS_CALL_DISTANCE, call, resolver, -Integer.BYTES);
        } else {
            out.fixup(field, relocation(), target, displacement - (fields.isRelativeToRip() ? toEnd : 0));
        }
    }

    private Relocation relocation() {
        return switch (Operand.modifier(fields.reference)) {
            case Memory.GOT -> fields.size == Op.QUAD ? Relocation.REX_GOTPCRELX : Relocation.GOTPCRELX;
            case Memory.GOT_THREAD_OFFSET -> Relocation.GOTTPOFF;
            case Memory.THREAD_OFFSET -> Relocation.TPOFF32;
            default -> fields.inMemory ? Relocation.PC32 : Relocation.PLT32;
        };
    }

    private Datum datum(Object referent) {
        return data.computeIfAbsent(referent, key -> {
            if (key instanceof Memory.JumpTable table) {
                int[] offsets = new int[table.blocks().size()];
                Arrays.setAll(
                        offsets, entry -> placement.offsetOf(table.blocks().get(entry)));
                return out.jumpTable(offsets);
            }
            if (key instanceof Memory.Cell cell) {
                return out.cell(cell.kind(), cell.target());
            }
            return out.constant(((ByteBuffer) key).array());
        });
    }

    private String nameOf(long reference) {
        Object referent = function.referent(reference);
        return referent instanceof Constant target ? out.name(target) : out.name(datum(referent));
    }
}
