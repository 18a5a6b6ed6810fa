package dev.irmill.amdgpu.select;

import static dev.irmill.amdgpu.isa.Operands.NONE;
import static dev.irmill.amdgpu.isa.Operands.word;

import dev.irmill.amdgpu.abi.Input;
import dev.irmill.amdgpu.flow.WaveFlow;
import dev.irmill.amdgpu.isa.Access;
import dev.irmill.amdgpu.isa.Op;
import dev.irmill.amdgpu.isa.Processor;
import dev.irmill.amdgpu.isa.Space;
import dev.irmill.codegen.mir.MemoryAnnotation;
import dev.irmill.codegen.mir.Operand;
import dev.irmill.ir.Block;
import dev.irmill.ir.ConstantInt;
import dev.irmill.ir.DataLayout;
import dev.irmill.ir.Function;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Ordering;
import dev.irmill.ir.PointerType;
import dev.irmill.ir.Value;
import dev.irmill.ir.cfg.Loop;
import java.util.Map;
import java.util.Objects;

/** Loads and stores. */
final class Transfers {
    private static final int WORD = 4;
    private static final int WIDEST = 16;
    private static final Map<Op, Op> SIGN_EXTENDING = Map.of(
            Op.LOAD_U8,
            Op.LOAD_I8,
            Op.LOAD_U16,
            Op.LOAD_I16,
            Op.DS_LOAD_U8,
            Op.DS_LOAD_I8,
            Op.DS_LOAD_U16,
            Op.DS_LOAD_I16);

    private final Emitter emit;
    private final KnownBits known;
    private final Integers ints;
    private final Longs longs;
    private final Values values;
    private final Addresses addresses;
    private final MemoryModel model;
    private final WaveFlow flow;

    /** The position of the first block that a write to global memory may precede, and that write if it is in there. */
    private int firstWrittenBlock = Integer.MAX_VALUE;

    private int firstWrite;

    Transfers(Units units, Values values, Addresses addresses, MemoryModel model, WaveFlow flow) {
        this.emit = units.emit();
        this.known = units.known();
        this.ints = units.ints();
        this.longs = units.longs();
        this.values = values;
        this.addresses = addresses;
        this.model = model;
        this.flow = flow;
        findFirstWrite();
    }

    private void findFirstWrite() {
        if (!emit.wave().isKernel()) {
            firstWrittenBlock = 0; // a caller may have written
            return;
        }
        for (Block block : flow.order().blocks()) {
            for (Instruction at : block) {
                if (!changesGlobalMemory(at)) {
                    continue;
                }
                Block start = block;
                for (Loop loop = flow.order().loops().loopOf(block); loop != null; loop = loop.parent()) {
                    start = loop.header();
                }
                firstWrittenBlock = flow.order().position(start);
                firstWrite = flow.order().loops().loopOf(block) == null ? at.id() : 0;
                return;
            }
        }
    }

    /** Synchronization counts, since it brings in the writes of other waves. */
    private boolean changesGlobalMemory(Instruction instruction) {
        return switch (instruction.opcode()) {
            case STORE -> !values.spaceOf(instruction.pointer().type()).isSegment();
            case LOAD -> !instruction.isSimpleAccess();
            case FENCE, ATOMIC_RMW, CMPXCHG -> true;
            case CALL -> IntrinsicCalls.mayChangeMemory(instruction);
            default -> false;
        };
    }

    private static boolean isInvariant(Instruction load) {
        boolean constant = ((PointerType) load.pointer().type()).addressSpace() == Space.CONSTANT_ADDRESS_SPACE;
        return constant || load.metadata().has("invariant.load");
    }

    /** The scalar cache does not see vector stores, so it serves only memory that the kernel cannot have changed. */
    private boolean canUseScalarCache(Instruction load) {
        int position = flow.order().position(load.block());
        boolean early = position < firstWrittenBlock || (position == firstWrittenBlock && load.id() < firstWrite);
        return load.isSimpleAccess() && !flow.divergence().isDivergent(load) && (early || isInvariant(load));
    }

    Words load(Instruction load) {
        Space space = values.spaceOf(load.pointer().type());
        Addresses.Parts address = addresses.partsOf(load.pointer());
        int bytes = sizeOf(load);
        if (space == Space.GLOBAL && canUseScalarCache(load)) {
            if (load.alignment() >= WORD) {
                return loadPiece(load, addresses.access(address, Space.SCALAR, 0), Math.max(bytes, WORD), 0);
            }
            int within = (int) (address.constant() & (WORD - 1));
            if (isArgument(load.pointer()) && within + bytes <= WORD) {
                long whole = loadPiece(load, addresses.access(address, Space.SCALAR, -within), WORD, 0)
                        .low();
                return Words.of(ints.shiftRight(whole, word(Byte.SIZE * within), false));
            }
        }
        model.before(load);
        int piece = pieceSize(load, space, bytes);
        Words result = values.number(0, load.type());
        for (int done = 0; done < bytes; done += piece) {
            Words part = loadPiece(load, addresses.access(address, space, done), piece, done);
            Words placed = longs.shiftLeft(
                    result.isWide() && !part.isWide() ? Words.unsigned(part.low()) : part, word(Byte.SIZE * done));
            result = result.zip(placed, ints::or);
        }
        model.after(load);
        return result;
    }

    /** Whether the pointer is at a constant offset in the block of arguments, which starts and ends on a word. */
    private boolean isArgument(Value pointer) {
        Value base = pointer;
        while (base instanceof Instruction gep
                && gep.is(Opcode.GEP)
                && gep.operandCount() == 2
                && gep.operand(1) instanceof ConstantInt) {
            base = gep.operand(0);
        }
        Function callee = base instanceof Instruction call ? call.calledFunction() : null;
        return callee != null && Input.readBy(callee.name()) == Input.KERNARG_PTR;
    }

    private Words loadPiece(Instruction load, Access access, int bytes, int displacement) {
        Op op = Objects.requireNonNull(Access.transfer(access.space(), true, bytes));
        long result = emit.wave().newRegister(access.space() != Space.SCALAR, Processor.divideUp(bytes, WORD));
        if (bytes < WORD) {
            boolean whole = bytes == sizeOf(load);
            if (whole
                    && load.hasOneUse()
                    && flow.divergence().users().user(load, 0).is(Opcode.SEXT)) {
                op = Objects.requireNonNull(SIGN_EXTENDING.get(op));
                known.noteSignedWidth(result, Byte.SIZE * bytes);
            } else {
                known.notePossible(result, (1 << (Byte.SIZE * bytes)) - 1);
            }
        }
        issue(op, access.withResult(result), load, displacement);
        return Words.split(result);
    }

    void store(Instruction store) {
        Space space = values.spaceOf(store.pointer().type());
        Addresses.Parts address = addresses.partsOf(store.pointer());
        Words value = values.of(store.operand(0));
        int bytes = sizeOf(store);
        int piece = pieceSize(store, space, bytes);
        model.before(store);
        for (int done = 0; done < bytes; done += piece) {
            Words part = piece > WORD
                    ? value
                    : Words.of(ints.shiftRight(value.get(done / WORD), word(Byte.SIZE * (done % WORD)), false));
            Access access = addresses.access(address, space, done).withData(emit.register(part, true), NONE);
            issue(Objects.requireNonNull(Access.transfer(space, false, piece)), access, store, done);
        }
        model.after(store);
    }

    private int sizeOf(Instruction access) {
        int bits = values.bitsOf(access.accessType());
        if (bits < Byte.SIZE || Integer.bitCount(bits) != 1) {
            throw values.unsupported("an access of " + access.accessType());
        }
        return bits / Byte.SIZE;
    }

    /** LDS wants natural alignment, and a flat address may lead there. */
    private int pieceSize(Instruction access, Space space, int bytes) {
        if (access.alignment() < bytes && access.atomicity().ordering() != Ordering.NOT_ATOMIC) {
            throw values.unsupported("a misaligned atomic access");
        }
        return space.mayAlias(Space.LDS) ? (int) Math.min(bytes, access.alignment()) : bytes;
    }

    private void issue(Op op, Access access, Instruction source, int displacement) {
        long[] operands =
                access.withCache(model.cacheBits(source, access.space())).operands();
        if (access.space() == Space.SCALAR && emit.generation().isCdna()) {
            operands[0] |= Operand.EARLY; // a part may return before another faults, and the replay needs the address
        }
        int instruction = emit.append(op, operands);
        if (source.isSimpleAccess()) {
            long alignment = DataLayout.alignmentAt(source.alignment(), displacement);
            if (access.space() == Space.LDS) {
                // The layout of LDS is known here, and may align an access better than its source says.
                alignment = Math.max(
                        alignment, Integer.lowestOneBit(known.possible(access.address()) | access.offset() | WIDEST));
            }
            boolean invariant = op.isLoad() && (access.space() == Space.SCALAR || isInvariant(source));
            emit.wave().code().setAnnotation(instruction, new MemoryAnnotation(alignment, invariant, null));
        }
    }
}
