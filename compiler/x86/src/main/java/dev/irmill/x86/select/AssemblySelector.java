package dev.irmill.x86.select;

import dev.irmill.codegen.mir.Operand;
import dev.irmill.codegen.object.Address;
import dev.irmill.ir.Attr;
import dev.irmill.ir.Block;
import dev.irmill.ir.Constant;
import dev.irmill.ir.InlineAsm;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Type;
import dev.irmill.ir.Value;
import dev.irmill.x86.frame.FrameNeeds;
import dev.irmill.x86.inline.Constraint;
import dev.irmill.x86.inline.InlineStatement;
import dev.irmill.x86.inline.Place;
import dev.irmill.x86.inline.Template;
import dev.irmill.x86.isa.Condition;
import dev.irmill.x86.isa.Memory;
import dev.irmill.x86.isa.Op;
import dev.irmill.x86.isa.Registers;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.IntSupplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Makes one machine instruction of a call of inline assembly that {@link AssemblyLowering} has rewritten.
 *
 * <p>General, vector and mask registers are the allocator's. A value for any other register goes through a slot, or through
 * the x87 stack.
 */
final class AssemblySelector {
    /** The general registers that are left whatever the frame reserves. */
    private static final int SURELY_ALLOCATED = 13;

    private static final int XMM_BYTES = 16;

    private final Selection selection;
    private final Values values;
    private final Addresses addresses;
    private final Emitter out;
    private final Instruction call;
    private final InlineAsm asm;
    private final Template template;
    private final X87Operands x87;

    private final List<Constraint> constraints = new ArrayList<>();
    private final List<Place> clobbers = new ArrayList<>();

    /** By an operand's number: its argument; and the input that is tied to it. */
    private final Map<Integer, Value> arguments = new HashMap<>();

    private final Map<Integer, Value> tied = new HashMap<>();

    /** By an output's number: its field of the call's result. */
    private final Map<Integer, Integer> fields = new LinkedHashMap<>();

    /** The instruction's operands, from {@link Op#FIRST_TIE} on. */
    private final List<Long> operands = new ArrayList<>();

    private final Map<Integer, InlineStatement.Part> parts = new TreeMap<>();
    private final List<InlineStatement.Transfer> loads = new ArrayList<>();
    private final List<InlineStatement.Transfer> stores = new ArrayList<>();

    /** The code that takes the outputs from where the instruction leaves them. */
    private final List<Runnable> deliveries = new ArrayList<>();

    private long written;

    AssemblySelector(Selection selection, Values values, Addresses addresses, X87Selector x87, Instruction call) {
        this.selection = selection;
        this.values = values;
        this.addresses = addresses;
        this.call = call;
        this.x87 = new X87Operands(selection, x87);
        asm = (InlineAsm) call.callee();
        template = Template.of(asm, selection.source);
        out = selection.out;
    }

    /** The results are put where their users asked for them. */
    void select() {
        read();
        int ties = 0;
        for (int output : fields.keySet()) {
            Place place = placeOf(output);
            if (tied.containsKey(output) && place.number() == Place.ANY) {
                addTie(output);
                ties++;
            }
        }
        for (int number = 0; number < constraints.size(); number++) {
            if (!parts.containsKey(number)) {
                parts.put(number, add(number));
            }
        }
        clobbers.forEach(this::clobber);
        int pad = call.is(Opcode.INVOKE) ? addPad() : -1;
        x87.push();
        emit(ties, pad);
        if (!call.isTerminator()) {
            deliveries.forEach(Runnable::run);
            x87.pop(this::deliver);
        } else if (!x87.isEmpty() || !stores.isEmpty()) {
            throw selection.unsupported(
                    "inline assembly that branches and has x87 operands, or outputs in registers that are never allocated");
        }
    }

    /** Selects a {@code callbr} or an {@code invoke}. The successors that get its results have no other predecessor. */
    void selectBranch(Edges edges) {
        select();
        edges.jump(selection.head(call.successor(0)));
        for (int slot = 1; slot < call.successorCount(); slot++) {
            edges.connect(selection.head(call.successor(slot)), selection.frequencies.probability(call.block(), slot));
        }
    }

    private void read() {
        int argument = 0;
        for (Constraint constraint : Constraint.parseAll(asm.constraints())) {
            if (constraint.role() == Constraint.Role.CLOBBER) {
                clobbers.add(Objects.requireNonNull(Place.of(constraint.code())));
                continue;
            }
            if (constraint.hasArgument()) {
                Value value = call.operand(argument++);
                arguments.put(constraints.size(), value);
                tied.put(Constraint.numberIn(constraint.code()), value);
            } else if (constraint.role() == Constraint.Role.OUTPUT) {
                fields.put(constraints.size(), fields.size());
            }
            constraints.add(constraint);
        }
    }

    private Place placeOf(int number) {
        return Objects.requireNonNull(Place.of(constraints.get(number).code()));
    }

    private Type typeOf(int number) {
        Integer field = fields.get(number);
        return field == null ? argument(number).type() : ArgumentPlaces.fieldOf(call.type(), field);
    }

    private Value argument(int number) {
        return Objects.requireNonNull(arguments.get(number));
    }

    private int bytesOf(int number) {
        return (int) selection.layout.storeSize(typeOf(number));
    }

    /** Adds a machine operand, and returns its index. */
    private int append(long operand) {
        operands.add(operand);
        return Op.FIRST_TIE + operands.size() - 1;
    }

    private InlineStatement.InMemory append(Rm address) {
        int index = append(address.first());
        append(address.base());
        append(address.index());
        return new InlineStatement.InMemory(index);
    }

    /** The register for an output: the one that its users have asked for, if any. */
    private int resultOf(int output) {
        int requested = requested(output);
        return requested != Values.NONE ? requested : out.newRegister(Emitter.classOf(typeOf(output)));
    }

    private int requested(int output) {
        return values.requestedPart(call, Objects.requireNonNull(fields.get(output)));
    }

    private void deliver(int output, IntSupplier code) {
        int start = out.position();
        int register = code.getAsInt();
        if (requested(output) != Values.NONE) {
            out.deliver(start, register, requested(output));
        }
    }

    /** The text may write the register before it has read the other inputs, so none of them may share it. */
    private void addTie(int output) {
        int input = values.register(Objects.requireNonNull(tied.get(output)));
        int registerClass = selection.function.registerClass(input);
        if (arguments.size() > 1) {
            int copy = out.newRegister(registerClass);
            out.emit(
                    Op.forClass(Op.OPAQUE.code(), registerClass),
                    Operand.virtual(copy, Operand.DEF | Operand.TIED),
                    Operand.use(input));
            input = copy;
        }
        int index = append(Operand.virtual(resultOf(output), Operand.DEF | Operand.TIED));
        append(Operand.use(input));
        append(Operand.immediate(registerClass));
        parts.put(output, new InlineStatement.Allocated(index, bytesOf(output)));
    }

    private InlineStatement.Part add(int number) {
        Constraint constraint = constraints.get(number);
        int other = Constraint.numberIn(constraint.code());
        if (constraint.role() == Constraint.Role.LABEL) {
            return new InlineStatement.Target(append(Operand.block(selection.head(call.successor(other)))));
        }
        if (other >= 0) {
            return Objects.requireNonNull(parts.get(other));
        }
        if (constraint.indirect()) {
            // Memory that the text does not name only tells the optimizer what is accessed.
            return template.names(number)
                    ? append(addressOf(argument(number)))
                    : new InlineStatement.Immediate(null, 0);
        }
        if (constraint.code().equals("i")) {
            if (!(argument(number) instanceof Constant constant)) {
                throw selection.unsupported("inline assembly with a constant expression as an immediate");
            }
            Address address = values.addressOf(constant);
            return new InlineStatement.Immediate(address.base(), address.offset());
        }
        Value input = fields.containsKey(number) ? tied.get(number) : argument(number);
        return addRegister(number, placeOf(number), input, fields.containsKey(number));
    }

    /** Memory takes just one register where they are scarce, and none of the frame's where the text destroys those. */
    private Rm addressOf(Value pointer) {
        Rm address = addresses.at(pointer);
        long named = clobbers.stream()
                .filter(place -> place.bank() == Place.Bank.GENERAL)
                .count();
        boolean scarce = 2L * constraints.size() + named > SURELY_ALLOCATED;
        boolean frameLost = clobbers.contains(new Place(Place.Bank.GENERAL, Registers.RBP))
                || (clobbers.contains(new Place(Place.Bank.GENERAL, Registers.RBX))
                        && selection.frame.distrustsAlignment());
        if ((scarce && address.index() != Operand.NONE)
                || (frameLost && Operand.kind(address.base()) == Operand.SLOT)) {
            return new Rm(Memory.head(0, 0, Addresses.segmentOf(pointer)), values.use(pointer), Operand.NONE, null);
        }
        return address;
    }

    private InlineStatement.Part addRegister(int number, Place place, @Nullable Value input, boolean output) {
        InlineStatement.Named named = new InlineStatement.Named(place, bytesOf(number));
        int physical = place.number() == Place.ANY ? -1 : place.physical();
        if (place.bank() == Place.Bank.FLAG) {
            // Before any other code can change the flags.
            deliveries.add(0, () -> deliver(number, () -> out.materialize(Condition.ofEncoding(place.number()))));
        } else if (place.bank() == Place.Bank.X87) {
            x87.add(place.number(), input, output ? number : X87Operands.NO_OUTPUT, typeOf(number));
        } else if (physical == Registers.RSP
                || (physical == Registers.RBP && asm.text().isBlank() && isRead(number))) {
            addStackRegister(number, physical, output);
        } else if (place.number() != Place.ANY
                && (physical < 0 || physical == Registers.SCRATCH || physical == Registers.K0)) {
            addStaged(number, named, input, output);
        } else {
            return addAllocated(number, physical, input, output);
        }
        return named;
    }

    /** Whether an empty text is there to read a register, rather than to take over an output of a {@code callbr}. */
    private boolean isRead(int number) {
        Block source = call.block().singlePredecessor();
        boolean lands = call.previous() == null
                && source != null
                && source.terminator().opcode().isCall();
        return fields.containsKey(number) && !lands;
    }

    /** A variable that is declared to be the stack pointer is never set: it only says that the text needs the stack. */
    private void addStackRegister(int number, int physical, boolean output) {
        selection.frame.requireFramePointer();
        if (!asm.text().isBlank()) {
            selection.frame.noteCall(0, Long.BYTES);
        }
        if (output) {
            deliveries.add(() -> deliver(
                    number, () -> out.unary(Op.LOAD, Op.QUAD, Rm.only(Operand.physical(physical, Operand.USE)))));
        }
    }

    private InlineStatement.Part addAllocated(int number, int physical, @Nullable Value input, boolean output) {
        int index = -1;
        if (input != null) {
            index = append(
                    physical < 0 ? values.use(input) : Operand.fixed(Operand.use(values.fleeting(input)), physical));
        }
        if (output) {
            int early = constraints.get(number).early() ? Operand.EARLY : 0;
            long result = Operand.virtual(resultOf(number), Operand.DEF | early);
            index = append(physical < 0 ? result : Operand.fixed(result, physical));
            written |= physical < 0 ? 0 : 1L << physical;
        }
        return new InlineStatement.Allocated(index, bytesOf(number));
    }

    private void addStaged(int number, InlineStatement.Named named, @Nullable Value input, boolean output) {
        Type type = typeOf(number);
        Rm slot = Rm.memory(
                Operand.slot(selection.function.frame().addSlot(Math.max(named.bytes(), XMM_BYTES), XMM_BYTES)), 0);
        InlineStatement.Transfer transfer = new InlineStatement.Transfer(named, append(slot));
        clobber(named.place());
        if (input != null) {
            out.emit(Accesses.storeOpcode(type), values.use(input), slot);
            loads.add(transfer);
        }
        if (output) {
            stores.add(transfer);
            deliveries.add(
                    () -> deliver(number, () -> out.unary(Accesses.loadOpcode(type), Emitter.classOf(type), slot)));
        }
    }

    /** Even where the text is empty: collectors and context switches count on the register's being saved. */
    private void clobber(Place place) {
        int physical = place.physical();
        if (place.bank() == Place.Bank.X87) {
            x87.clobber(place.number());
        }
        boolean allocated = switch (place.bank()) {
            case GENERAL -> physical != Registers.RSP;
            case VECTOR -> physical >= 0 && selection.subtarget.hasSse();
            case MASK -> physical != Registers.K0 && selection.subtarget.maskLanes() > 0;
            default -> false;
        };
        if (allocated && (written & 1L << physical) == 0) {
            written |= 1L << physical;
            int registerClass = Registers.isMask(physical)
                    ? Registers.MASK
                    : Registers.isSse(physical) ? Registers.VECTOR : Registers.GENERAL;
            append(Operand.fixed(Operand.def(selection.function.newRegister(registerClass)), physical));
        }
    }

    /** The unwinder gives back only what a call preserves. Returns the index of the landing pad's operand. */
    private int addPad() {
        for (int register = 0; register < Integer.SIZE; register++) {
            if ((Registers.CALLER_SAVED & 1 << register) != 0) {
                clobber(Place.ofPhysical(register));
            }
        }
        IntStream.range(0, Byte.SIZE).forEach(mask -> clobber(new Place(Place.Bank.MASK, mask)));
        selection.frame.noteCall(0, Long.BYTES);
        int index = append(Operand.block(selection.head(call.successor(1))));
        append(selection.function.reference(call.successor(1).firstNonPhi(), 0));
        return index;
    }

    private void emit(int ties, int pad) {
        boolean empty = asm.text().isBlank() && !call.isTerminator() && loads.isEmpty() && stores.isEmpty();
        long statement = Operand.NONE;
        if (!empty) {
            InlineStatement whole = new InlineStatement(template, List.copyOf(parts.values()), loads, stores);
            whole.unwindsTo(pad);
            statement = selection.function.reference(whole, 0);
            selection.frame.noteAssembly();
        }
        if (asm.has(InlineAsm.Option.ALIGNSTACK) && !selection.source.has(Attr.NAKED)) {
            selection.frame.noteCall(0, FrameNeeds.STACK_ALIGNMENT);
        }
        out.emit((empty ? Op.BARRIER : Op.INLINE_ASM).code(), statement, Operand.immediate(ties));
        operands.forEach(out::with);
        selection.assembly.add(new AssemblyRegisters(
                selection.function.instructionCount() - 1, namedByOperands(), call.isTerminator()));
    }

    /** The general registers that carry an operand. */
    private int namedByOperands() {
        int named = 0;
        for (InlineStatement.Part part : parts.values()) {
            if (part instanceof InlineStatement.Allocated allocated) {
                int fixed = Operand.fixedRegister(operands.get(allocated.index() - Op.FIRST_TIE));
                named |= fixed >= 0 && fixed < Registers.XMM0 ? 1 << fixed : 0;
            }
        }
        return named;
    }
}
