package dev.irmill.x86.select;

import dev.irmill.codegen.mir.Operand;
import dev.irmill.ir.Constant;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Value;
import dev.irmill.x86.isa.Encoding;
import dev.irmill.x86.isa.Encoding.Field;
import dev.irmill.x86.isa.Encoding.Slot;
import dev.irmill.x86.isa.Listed;
import dev.irmill.x86.isa.Memory;
import dev.irmill.x86.isa.Registers;
import dev.irmill.x86.isa.Shape;
import dev.irmill.x86.plan.Modifiers;
import dev.irmill.x86.plan.Modifiers.Pinned;
import dev.irmill.x86.plan.Source;
import dev.irmill.x86.plan.Source.Given;
import dev.irmill.x86.plan.Source.Immediate;
import dev.irmill.x86.plan.Source.Location;
import dev.irmill.x86.plan.Source.Repeated;
import dev.irmill.x86.plan.Source.Resized;
import dev.irmill.x86.plan.Source.Step;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Writes the instructions of a plan that are rows of the long table, and folds loads and constants into them. */
final class ListedEmitter {
    /** The instructions whose last two inputs may change places. */
    private static final Pattern COMMUTING =
            Pattern.compile("v?(?:p(?:add|mul|min|max|avg|cmpeq|maddwd|sadbw|testn?m).*"
                    + "|p(?:and|or|xor)[dq]?|(?:add|mul|and|or|xor)p[sd]|fn?m(?:add|sub)231..)");

    /** The instructions that do something else with memory than with a register. */
    private static final Pattern NEVER_FOLDING = Pattern.compile("v?(?:movs[sd]|insertps)|k.*");

    // A gather or scatter destroys its mask, and its registers must all differ. Fixed ones make sure of both.
    private static final int GATHERED = Registers.SCRATCH - 2;
    private static final int GATHER_LANES = Registers.SCRATCH - 1;
    private static final int GATHER_MASK = Registers.K0 + 1;

    private final PlanEmitter plan;
    private final Selection selection;
    private final Values values;
    private final Addresses addresses;
    private final Emitter out;

    ListedEmitter(PlanEmitter plan, Selection selection, Values values, Addresses addresses) {
        this.plan = plan;
        this.selection = selection;
        this.values = values;
        this.addresses = addresses;
        out = selection.out;
    }

    int emit(Step step) {
        Encoding row = step.row();
        Modifiers modifiers = step.modifiers();
        List<Source> operands = new ArrayList<>(step.operands());
        int count = operands.size();
        boolean commutes = count >= 2
                && operands.get(count - 1).shape() == operands.get(count - 2).shape()
                && COMMUTING.matcher(row.mnemonic()).matches();
        if (commutes && isInMemory(operands.get(count - 2)) && !isInMemory(operands.get(count - 1))) {
            Collections.swap(operands, count - 2, count - 1);
        }
        boolean gathers = row.operands().stream().anyMatch(slot -> slot.field() == Field.VECTOR_INDEX);
        List<Rm> all = new ArrayList<>();
        Source otherwise = modifiers.otherwise();
        if (otherwise != null) {
            all.add(Rm.only(Operand.use(plan.register(otherwise))));
        }
        for (int i = 0; i < count; i++) {
            Slot slot = row.operands().get(row.operands().size() - count + i);
            boolean mayFold = !(i == 0 && step.readsResult()) && modifiers.rounding() == Listed.AS_USUAL;
            all.add(operand(operands.get(i), slot, row, mayFold));
        }
        Source mask = modifiers.mask();
        if (mask != null) {
            all.add(Rm.only(Operand.use(plan.register(mask))));
        }
        if (gathers) {
            pinForGather(step, all);
        }
        addPinned(step, all);
        boolean tied = step.readsResult() || otherwise != null;
        int flags = (mask != null ? Listed.MASKED : 0) | (modifiers.zeroing() ? Listed.ZEROING : 0);
        int result = step.shape() == Shape.MEMORY ? Values.NONE : out.newRegister(classOf(step.shape()));
        out.emit(Listed.opcode(row, flags | (tied ? Listed.TIED : 0), modifiers.rounding()));
        if (result != Values.NONE) {
            int role = (tied ? Operand.TIED : 0) | (commutes && all.size() == 2 ? Operand.COMMUTES : 0);
            out.with(
                    gathers
                            ? Operand.fixed(Operand.def(result), GATHERED)
                            : Operand.virtual(result, Operand.DEF | role));
        }
        all.forEach(out::with);
        return result;
    }

    private int classOf(Shape shape) {
        boolean longMask = shape == Shape.K && selection.subtarget.maskLanes() > Short.SIZE;
        return longMask ? Registers.LONG_MASK : Registers.classOf(shape);
    }

    /** The mask is the last of the operands so far. */
    private void pinForGather(Step step, List<Rm> all) {
        boolean evex = step.modifiers().mask() != null;
        int mask = evex ? GATHER_MASK : GATHER_LANES;
        all.set(all.size() - 1, Rm.only(Operand.fixed(all.get(all.size() - 1).first(), mask)));
        if (step.readsResult()) {
            all.set(0, Rm.only(Operand.fixed(all.get(0).first(), GATHERED)));
        }
        all.add(Rm.only(Operand.fixed(Operand.def(out.newRegister(evex ? Registers.MASK : Registers.VECTOR)), mask)));
    }

    private void addPinned(Step step, List<Rm> all) {
        for (Pinned pinned : step.modifiers().pinned()) {
            Source input = pinned.input();
            if (input != null) {
                all.add(Rm.only(Operand.fixed(Operand.use(plan.register(input)), pinned.register())));
            } else {
                int left = out.newRegister(Registers.isSse(pinned.register()) ? Registers.VECTOR : Registers.GENERAL);
                plan.leave(step, pinned.register(), left);
                all.add(Rm.only(Operand.fixed(Operand.def(left), pinned.register())));
            }
        }
    }

    private Rm operand(Source source, Slot slot, Encoding row, boolean mayFold) {
        if (source instanceof Location location) {
            return addressOf(location);
        }
        if (source instanceof Immediate number) {
            return Rm.immediate(number.value() & 0xff);
        }
        if (!mayFold
                || !slot.takesMemory()
                || NEVER_FOLDING.matcher(row.mnemonic()).matches()) {
            return Rm.only(Operand.use(plan.register(source)));
        }
        int bytes = row.memoryBytes();
        Instruction load = loadOf(source);
        // Without AVX, a whole vector is read from memory only at a multiple of 16.
        boolean needsAlignment = row.bits().scheme() == Encoding.Scheme.LEGACY && bytes >= Shape.XMM.bytes();
        if (load != null && Source.bytesOf(load.type()) >= bytes && (!needsAlignment || load.alignment() >= bytes)) {
            return addresses.of(load);
        }
        Constant constant = pooledConstantOf(source);
        if (constant != null) {
            return values.data(constant, bytes);
        }
        int register = plan.register(source);
        return plan.bytesIn(register) >= bytes ? Rm.register(register) : Rm.only(Operand.use(register));
    }

    private boolean isInMemory(Source source) {
        return loadOf(source) != null || pooledConstantOf(source) != null;
    }

    /** The load that an operand is, or is the low end of, if the instruction may do it itself. */
    private @Nullable Instruction loadOf(Source source) {
        Source whole = source instanceof Resized resized ? resized.source() : source;
        if (!(whole instanceof Given given) || plan.readsOf(given.value()) != 1) {
            return null;
        }
        Instruction cast = given.value().type().isVector() ? selection.match(given.value(), Opcode.BITCAST) : null;
        return selection.matchLoad(cast == null ? given.value() : cast.operand(0));
    }

    /** In a loop, a constant had better stay in a register. */
    private @Nullable Constant pooledConstantOf(Source source) {
        Constant constant = source instanceof Repeated repeated
                ? plan.constantOf(repeated)
                : source instanceof Given given && given.value() instanceof Constant own ? own : null;
        boolean pooled = constant != null
                && source.shape().isVector()
                && !constant.isZero()
                && !constant.isUndefOrPoison()
                && selection.loops.loopOf(selection.root().block()) == null;
        return pooled ? constant : null;
    }

    private Rm addressOf(Location location) {
        Value pointer = location.pointer();
        Source index = location.index();
        if (index == null) {
            return addresses.at(Objects.requireNonNull(pointer));
        }
        int segment = pointer == null ? Memory.NO_SEGMENT : Addresses.segmentOf(pointer);
        long head = Memory.head(0, Integer.numberOfTrailingZeros(location.scale()), segment);
        return new Rm(
                head, pointer == null ? Operand.NONE : values.use(pointer), Operand.use(plan.register(index)), null);
    }
}
