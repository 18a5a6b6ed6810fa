package dev.irmill.opt.analysis;

import dev.irmill.ir.Argument;
import dev.irmill.ir.Block;
import dev.irmill.ir.Constant;
import dev.irmill.ir.ConstantAggregate;
import dev.irmill.ir.ConstantInt;
import dev.irmill.ir.Flags;
import dev.irmill.ir.Function;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.IntType;
import dev.irmill.ir.Intrinsic;
import dev.irmill.ir.Local;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Poison;
import dev.irmill.ir.Predicate;
import dev.irmill.ir.Type;
import dev.irmill.ir.Value;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Answers questions about the integers and pointers of one function.
 *
 * <p>A pass that walks the function in order keeps each instruction's facts in a table, so that working out the next
 * one's takes a single step. Without a table, or ahead of the walk, a query looks a few operands deep. Integers wider
 * than 64 bits have no facts.
 */
public final class ValueFacts {
    private static final int MAX_DEPTH = 5;
    private static final int MAX_DEPTH_WITHOUT_TABLE = 3;
    private static final int MAX_PHI_INPUTS = 8;
    private static final IntFacts UNTRACKED = IntFacts.unknown(Long.SIZE);

    private final Function function;
    private final @Nullable Conditions conditions;
    private final int maxDepth;
    private @Nullable IntFacts[] table;
    private @Nullable Block site;
    private int depth;

    /** Facts that remember nothing, so that the function may change in any way between queries. */
    public ValueFacts(Function function) {
        this.function = function;
        this.conditions = null;
        this.maxDepth = MAX_DEPTH_WITHOUT_TABLE;
        this.table = new IntFacts[0];
    }

    /** Facts for a walk, which must {@link #forget} each instruction whose value it changes. */
    public ValueFacts(Function function, Conditions conditions) {
        this.function = function;
        this.conditions = conditions;
        this.maxDepth = MAX_DEPTH;
        this.table = new IntFacts[function.valueCount() + function.valueCount() / 4];
    }

    /** Whether values of this type have facts. */
    public static boolean tracks(Type type) {
        return type.scalar() instanceof IntType integer && integer.width() <= Long.SIZE;
    }

    public Function function() {
        return function;
    }

    /** Makes queries use the conditions that hold at the walk's position in this block; none, for null. */
    public void setSite(@Nullable Block site) {
        this.site = site;
    }

    public void forget(Instruction instruction) {
        if (instruction.id() >= 0 && instruction.id() < table.length) {
            table[instruction.id()] = null;
        }
    }

    /** Works out anew the facts of the instruction at the walk's position, or of one that is in no block. */
    public IntFacts refresh(Instruction instruction) {
        remember(instruction, IntFacts.unknown(instruction.type().scalarBits()));
        return remember(instruction, compute(instruction));
    }

    private IntFacts remember(Local value, IntFacts facts) {
        if (conditions != null && value.id() >= 0) {
            if (value.id() >= table.length) {
                table = Arrays.copyOf(table, 2 * function.valueCount());
            }
            table[value.id()] = facts;
        }
        return facts;
    }

    /** The facts of an integer at the site. For a type that is not {@link #tracks tracked} they prove nothing. */
    public IntFacts of(Value value) {
        if (value instanceof ConstantInt number && number.width() <= Long.SIZE) {
            return IntFacts.constant(number.width(), number.signed());
        }
        if (!(value instanceof Local local)) {
            return value instanceof Constant constant && tracks(value.type()) ? ofLanes(constant) : UNTRACKED;
        }
        IntFacts facts = local.id() >= 0 && local.id() < table.length ? table[local.id()] : null;
        if (facts == null) {
            if (!tracks(value.type())) {
                return UNTRACKED;
            }
            facts = anywhere(local);
        }
        return underConditions(local, facts);
    }

    private static IntFacts ofLanes(Constant constant) {
        int width = constant.type().scalarBits();
        if (constant.splatValue() instanceof ConstantInt lane) {
            return IntFacts.constant(width, lane.signed());
        }
        IntFacts facts = null;
        if (constant instanceof ConstantAggregate) {
            for (Constant lane : constant.operands()) {
                if (lane instanceof ConstantInt number) {
                    IntFacts next = IntFacts.constant(width, number.signed());
                    facts = facts == null ? next : facts.or(next);
                } else if (!(lane instanceof Poison)) {
                    return IntFacts.unknown(width);
                }
            }
        }
        return facts == null ? IntFacts.unknown(width) : facts;
    }

    private IntFacts anywhere(Local value) {
        int width = value.type().scalarBits();
        if (value instanceof Argument argument) {
            return remember(argument, DeclaredRanges.of(argument.attributes(), width));
        }
        if (depth >= maxDepth || !(value instanceof Instruction instruction)) {
            return IntFacts.unknown(width);
        }
        Block asking = site;
        site = null;
        depth++;
        IntFacts facts = refresh(instruction);
        depth--;
        site = asking;
        return facts;
    }

    private IntFacts underConditions(Local value, IntFacts general) {
        Block at = site;
        if (conditions == null || at == null) {
            return general;
        }
        IntFacts facts = general;
        Conditions.Entry entry = conditions.about(value);
        for (int i = 0; entry != null && i < Conditions.MAX_CONSULTED; i++) {
            Truth truth = conditions.valueIn(entry, at);
            if (truth.isKnown()) {
                facts = given(value, facts, entry.condition(), truth == Truth.TRUE);
            }
            entry = entry.earlier();
        }
        return facts;
    }

    /** A value's facts, sharpened by a condition's having this value. */
    public IntFacts given(Value value, IntFacts facts, Value condition, boolean truth) {
        if (condition == value) {
            return IntFacts.constant(1, truth ? 1 : 0);
        }
        Instruction compare = Forms.as(condition, Opcode.ICMP);
        Value other = compare == null ? null : Forms.otherOperand(compare, value);
        if (compare != null && other != null) {
            Predicate predicate =
                    truth ? compare.predicate() : compare.predicate().inverse();
            Block asking = site;
            site = null;
            IntFacts bound = of(other);
            site = asking;
            return facts.given(compare.operand(0) == value ? predicate : predicate.swapped(), bound);
        }
        RangeCheck range = RangeCheck.of(condition);
        if (range != null && range.subject() == value) {
            return facts.and(range.when(truth).toFacts());
        }
        MaskCheck test = MaskCheck.of(condition);
        if (test == null || test.subject() != value) {
            return facts;
        }
        MaskCheck held = test.when(truth);
        if (held.equal()) {
            return facts.and(IntFacts.ofBits(facts.width(), held.mask() & ~held.bits(), held.bits()));
        }
        return held.bits() == 0 ? facts.given(Predicate.NE, IntFacts.constant(facts.width(), 0)) : facts;
    }

    /** The answer of an integer or pointer compare, as the conditions at the site give it. */
    public Truth decidedByConditions(Instruction compare) {
        Block at = site;
        if (conditions == null || at == null) {
            return Truth.UNKNOWN;
        }
        Conditions.Entry entry = conditions.about(compare.operand(0));
        for (int i = 0; entry != null && i < Conditions.MAX_CONSULTED; i++) {
            Truth truth = conditions.valueIn(entry, at);
            if (truth.isKnown()) {
                Truth implied = Implication.of(entry.condition(), truth == Truth.TRUE, compare, this);
                if (implied.isKnown()) {
                    return implied;
                }
            }
            entry = entry.earlier();
        }
        return Truth.UNKNOWN;
    }

    private IntFacts compute(Instruction instruction) {
        int width = instruction.type().scalarBits();
        Opcode opcode = instruction.opcode();
        if (opcode.isIntBinary()) {
            return ofBinary(instruction);
        }
        return switch (opcode) {
            case TRUNC, ZEXT, SEXT -> {
                Value source = instruction.operand(0);
                yield tracks(source.type())
                        ? IntTransfer.cast(opcode, instruction.flags(), of(source), width)
                        : IntFacts.unknown(width);
            }
            case SELECT -> ofArm(instruction, 1).or(ofArm(instruction, 2));
            case PHI -> ofPhi(instruction);
            case LOAD -> DeclaredRanges.of(instruction.metadata(), width);
            case CALL, INVOKE -> ofCall(instruction).and(DeclaredRanges.ofResult(instruction, width));
            case EXTRACT_ELEMENT -> of(instruction.operand(0));
            case INSERT_ELEMENT, SHUFFLE_VECTOR -> ofEither(instruction.operand(0), instruction.operand(1));
            case PTRTOINT -> IntFacts.ofBits(width, Pointers.alignment(instruction.operand(0), function) - 1, 0);
            default -> IntFacts.unknown(width);
        };
    }

    private IntFacts ofEither(Value first, Value second) {
        if (first instanceof Poison || second instanceof Poison) {
            return of(first instanceof Poison ? second : first);
        }
        return of(first).or(of(second));
    }

    private IntFacts ofBinary(Instruction binary) {
        Value left = binary.operand(0);
        Value right = binary.operand(1);
        IntFacts facts = IntTransfer.binary(binary.opcode(), binary.flags(), of(left), of(right));
        if (left == right && binary.opcode() == Opcode.MUL && binary.has(Flags.NSW) && Definedness.isNeverUndef(left)) {
            return facts.and(IntFacts.ofBits(facts.width(), Bits.signBit(facts.width()), 0));
        }
        return facts;
    }

    private IntFacts ofArm(Instruction select, int index) {
        Value arm = select.operand(index);
        IntFacts facts = of(arm);
        if (arm instanceof Constant || facts.width() == 1) {
            return facts;
        }
        IntFacts sharper = given(arm, facts, select.operand(0), index == 1);
        // An undef arm can pass the test as one value and be selected as another.
        return sharper.equals(facts) || Definedness.isNeverUndef(arm) ? sharper : facts;
    }

    private IntFacts ofPhi(Instruction phi) {
        IntFacts unknown = IntFacts.unknown(phi.type().scalarBits());
        if (phi.operandCount() > MAX_PHI_INPUTS || depth > 1) {
            return unknown;
        }
        Block asking = site;
        IntFacts facts = null;
        Instruction step = null;
        for (int i = 0; i < phi.operandCount() && (facts == null || !facts.isUnknown()); i++) {
            Value input = phi.operand(i);
            if (input instanceof Instruction next
                    && (step == null || step == next)
                    && next.opcode().isIntBinary()
                    && next.operand(0) == phi) {
                step = next;
            } else if (input != phi && !(input instanceof Poison)) {
                site = asking == null ? null : phi.incomingBlock(i);
                facts = facts == null ? of(input) : facts.or(of(input));
            }
        }
        site = null;
        if (facts != null && step != null && !facts.isUnknown()) {
            facts = Recurrences.facts(facts, step.opcode(), step.flags(), of(step.operand(1)));
        }
        site = asking;
        return facts == null ? unknown : facts;
    }

    private IntFacts ofCall(Instruction call) {
        int width = call.type().scalarBits();
        if (!Forms.isIntegerIntrinsic(call)) {
            return IntFacts.unknown(width);
        }
        Intrinsic intrinsic = call.intrinsic();
        if (intrinsic == Intrinsic.SCMP || intrinsic == Intrinsic.UCMP) {
            return IntFacts.ofSigned(width, -1, 1);
        }
        IntFacts first = of(call.operand(0));
        IntFacts second = call.argumentCount() > 1 ? of(call.operand(1)) : first;
        if (intrinsic == Intrinsic.FSHL) {
            ConstantInt amount = Forms.number(call.operand(2));
            boolean inRange = amount != null && amount.signed() > 0 && amount.signed() < width;
            if (amount != null && inRange) {
                return IntTransfer.funnelLeft(first, second, (int) amount.signed());
            }
        }
        return IntTransfer.intrinsic(intrinsic, first, second);
    }

    /** A condition whose value at the site is known. */
    public record Known(Value condition, boolean truth) {}

    /** The latest conditions that test a value and are decided at the site. */
    public List<Known> conditionsAbout(Value value) {
        Block at = site;
        Conditions.Entry entry = conditions == null ? null : conditions.about(value);
        if (conditions == null || at == null || entry == null) {
            return List.of();
        }
        List<Known> known = new ArrayList<>();
        for (int i = 0; entry != null && i < Conditions.MAX_CONSULTED; i++) {
            Truth truth = conditions.valueIn(entry, at);
            if (truth.isKnown()) {
                known.add(new Known(entry.condition(), truth == Truth.TRUE));
            }
            entry = entry.earlier();
        }
        return known;
    }

    /** Whether an integer is not 0, or a pointer not null. */
    public boolean isNonZero(Value value) {
        if (value.type().scalar().isPointer()) {
            return Pointers.isNonNull(value, function);
        }
        ConstantInt number = Forms.integer(value);
        if (number != null) {
            return !number.isZero();
        }
        return of(value).isNonZero() || (value instanceof Instruction && isPowerOfTwo(value, false));
    }

    /** Whether exactly one bit is set, or at most one. */
    public boolean isPowerOfTwo(Value value, boolean orZero) {
        return BitPatterns.isPowerOfTwo(value, orZero, this, 0);
    }

    /** Whether no bit is set in both integers. */
    public boolean areDisjoint(Value left, Value right) {
        return (of(left).possibleOnes() & of(right).possibleOnes()) == 0 || BitPatterns.areComplementary(left, right);
    }
}
