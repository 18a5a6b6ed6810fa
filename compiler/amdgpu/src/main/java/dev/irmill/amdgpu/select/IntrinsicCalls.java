package dev.irmill.amdgpu.select;

import static dev.irmill.amdgpu.isa.Operands.ZERO;
import static dev.irmill.amdgpu.isa.Operands.word;

import dev.irmill.amdgpu.abi.FrameMarks;
import dev.irmill.amdgpu.abi.Input;
import dev.irmill.amdgpu.abi.KernelInterface;
import dev.irmill.amdgpu.flow.ModeSwitches;
import dev.irmill.amdgpu.isa.Op;
import dev.irmill.amdgpu.isa.Operands;
import dev.irmill.amdgpu.isa.Relation;
import dev.irmill.amdgpu.isa.Space;
import dev.irmill.codegen.mir.Operand;
import dev.irmill.ir.Function;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Intrinsic;
import dev.irmill.ir.Type;
import dev.irmill.ir.Value;
import java.util.Arrays;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Calls of intrinsics, the target's own among them. No other call is left by now. */
public final class IntrinsicCalls {
    private static final String PREFIX = "llvm.amdgcn.";
    private static final Pattern OVERLOADS = Pattern.compile("(\\.([fi](16|32|64)|i1|i8|p\\d+))+$");

    private static final int GROUP_BARRIER = -1;
    private static final Words NOTHING = Words.of(ZERO);

    /** Those that are one instruction on their operands, by their full name. */
    private static final Map<String, Op> DIRECT = Map.ofEntries(
            Map.entry("rcp.f32", Op.V_RCP_F32),
            Map.entry("rcp.f64", Op.V_RCP_F64),
            Map.entry("rsq.f32", Op.V_RSQ_F32),
            Map.entry("rsq.f64", Op.V_RSQ_F64),
            Map.entry("sqrt.f32", Op.V_SQRT_F32),
            Map.entry("exp2.f32", Op.V_EXP_F32),
            Map.entry("log.f32", Op.V_LOG_F32),
            Map.entry("sin.f32", Op.V_SIN_F32),
            Map.entry("cos.f32", Op.V_COS_F32),
            Map.entry("fract.f32", Op.V_FRACT_F32),
            Map.entry("fract.f64", Op.V_FRACT_F64),
            Map.entry("ubfe.i32", Op.V_BFE_U32),
            Map.entry("sbfe.i32", Op.V_BFE_I32),
            Map.entry("perm", Op.V_PERM_B32),
            Map.entry("mul.u24.i32", Op.V_MUL_U32_U24),
            Map.entry("mul.i24.i32", Op.V_MUL_I32_I24),
            Map.entry("mulhi.u24", Op.V_MUL_HI_U32_U24),
            Map.entry("mulhi.i24", Op.V_MUL_HI_I32_I24),
            Map.entry("sffbh.i32", Op.V_CLS_I32),
            Map.entry("rcp.f16", Op.V_RCP_F16),
            Map.entry("rsq.f16", Op.V_RSQ_F16),
            Map.entry("sqrt.f16", Op.V_SQRT_F16),
            Map.entry("fract.f16", Op.V_FRACT_F16),
            Map.entry("fmed3.f32", Op.V_MED3_F32),
            Map.entry("fmed3.f16", Op.V_MED3_F16),
            Map.entry("trig.preop.f64", Op.V_TRIG_PREOP_F64),
            Map.entry("cubeid", Op.V_CUBEID_F32),
            Map.entry("cubesc", Op.V_CUBESC_F32),
            Map.entry("cubetc", Op.V_CUBETC_F32),
            Map.entry("cubema", Op.V_CUBEMA_F32),
            Map.entry("alignbyte", Op.V_ALIGNBYTE_B32),
            Map.entry("lerp", Op.V_LERP_U8),
            Map.entry("sad.u8", Op.V_SAD_U8),
            Map.entry("sad.hi.u8", Op.V_SAD_HI_U8),
            Map.entry("sad.u16", Op.V_SAD_U16),
            Map.entry("msad.u8", Op.V_MSAD_U8),
            Map.entry("qsad.pk.u16.u8", Op.V_QSAD_PK_U16_U8),
            Map.entry("mqsad.pk.u16.u8", Op.V_MQSAD_PK_U16_U8),
            Map.entry("cvt.pk.u8.f32", Op.V_CVT_PK_U8_F32),
            Map.entry("mbcnt.lo", Op.V_MBCNT_LO_U32_B32));

    private interface Lowering {
        Words select(IntrinsicCalls calls, Instruction call);
    }

    /** The others, by their name without its types. */
    private static final Map<String, Lowering> LOWERINGS = Map.ofEntries(
            row("s.barrier", (calls, call) -> calls.barrier()),
            row("s.waitcnt", (calls, call) -> calls.effect(Op.DRAIN)),
            row("wave.barrier", (calls, call) -> calls.effect(Op.DRAIN)),
            row("s.sleep", (calls, call) -> calls.effect(Op.S_SLEEP, calls.field(call))),
            row("s.setprio", (calls, call) -> calls.effect(Op.S_SETPRIO, calls.field(call))),
            row("sched.barrier", (calls, call) -> NOTHING),
            row("sched.group.barrier", (calls, call) -> NOTHING),
            row("iglp.opt", (calls, call) -> NOTHING),
            row("wavefrontsize", (calls, call) -> Words.of(word(calls.waveSize()))),
            row("groupstaticsize", (calls, call) -> calls.staticLdsSize(call)),
            row("is.shared", (calls, call) -> calls.isIn(Space.LDS, call.operand(0))),
            row("is.private", (calls, call) -> calls.isIn(Space.SCRATCH, call.operand(0))),
            row("class", (calls, call) -> Words.of(calls.reals.classify(call))),
            row("frexp.mant", (calls, call) -> calls.frexpPart(call, 0, call.type())),
            row("frexp.exp", (calls, call) -> calls.frexpPart(call, 1, call.type())),
            row("s.sendmsg", IntrinsicCalls::sendMessage),
            row("mbcnt.hi", (calls, call) -> calls.lanes.countUpperLanes(call)),
            row("ballot", (calls, call) -> calls.lanes.ballot(call)),
            row("inverse.ballot", (calls, call) -> calls.lanes.inverseBallot(call)),
            row("icmp", (calls, call) -> calls.lanes.compare(call)),
            row("readfirstlane", (calls, call) -> calls.lanes.readFirst(call)),
            row("readlane", (calls, call) -> calls.lanes.read(call)),
            row("writelane", (calls, call) -> calls.lanes.write(call)),
            row("ds.bpermute", (calls, call) -> calls.lanes.permute(Op.DS_BPERMUTE_B32, call)),
            row("ds.permute", (calls, call) -> calls.lanes.permute(Op.DS_PERMUTE_B32, call)),
            row("ds.swizzle", (calls, call) -> calls.lanes.swizzle(call)),
            row("update.dpp", (calls, call) -> calls.lanes.shift(call)),
            row("mov.dpp", (calls, call) -> calls.lanes.shift(call)),
            row("permlane16", (calls, call) -> calls.lanes.permuteRows(Op.V_PERMLANE16_B32, call)),
            row("permlanex16", (calls, call) -> calls.lanes.permuteRows(Op.V_PERMLANEX16_B32, call)));

    private final Units units;
    private final Emitter emit;
    private final Values values;
    private final Floats floats;
    private final Conversions conversions;
    private final KernelInterface kernel;
    private final IntegerIntrinsics integers;
    private final FloatIntrinsics reals;
    private final LaneIntrinsics lanes;
    private final Resources resources;
    private final Products products;
    private final Inputs inputs;

    IntrinsicCalls(
            Units units, Values values, Floats floats, Conversions conversions, Inputs inputs, KernelInterface kernel) {
        this.inputs = inputs;
        this.units = units;
        this.emit = units.emit();
        this.values = values;
        this.floats = floats;
        this.conversions = conversions;
        this.kernel = kernel;
        this.integers = new IntegerIntrinsics(units, values);
        this.reals = new FloatIntrinsics(units, values, floats);
        this.lanes = new LaneIntrinsics(units, values);
        this.resources = new Resources(emit, values);
        this.products = new Products(emit, values);
    }

    /** Whether the selector takes this call of an intrinsic, whose types are legal. */
    public static boolean handles(Instruction call) {
        Type first = call.argumentCount() > 0 ? call.operand(0).type() : call.type();
        return switch (call.intrinsic()) {
            case OTHER -> isKnown(call);
            case TRAP, DEBUGTRAP, UBSANTRAP, PREFETCH, STACKSAVE, STACKRESTORE, READ_REGISTER -> true;
            default ->
                first.isInt()
                        ? IntegerIntrinsics.handles(call.intrinsic(), first.scalarBits())
                        : first.isFloat() && call.argumentCount() > 0 && FloatIntrinsics.handles(call);
        };
    }

    private static Map.Entry<String, Lowering> row(String name, Lowering lowering) {
        return Map.entry(name, lowering);
    }

    private static boolean isKnown(Instruction call) {
        String name = Objects.requireNonNull(call.calledFunction()).name();
        return ModeSwitches.isSwitch(call)
                || FrameMarks.isMark(name)
                || WordCall.isOne(name)
                || WordCall.takesWord(name)
                || Input.readBy(name) != null
                || DIRECT.containsKey(shortName(name))
                || loweringOf(name) != null;
    }

    private static String shortName(String fullName) {
        return fullName.startsWith(PREFIX) ? fullName.substring(PREFIX.length()) : "";
    }

    private static @Nullable Lowering loweringOf(String fullName) {
        return LOWERINGS.get(OVERLOADS.matcher(shortName(fullName)).replaceFirst(""));
    }

    /** Whether a call may write global memory, or bring in the writes of other waves. */
    static boolean mayChangeMemory(Instruction call) {
        Function callee = call.calledFunction();
        return callee == null
                || call.intrinsic() == Intrinsic.NONE
                || callee.name().equals(PREFIX + "s.barrier")
                || callee.name().contains(".store");
    }

    /** A part of the result of {@code frexp}. */
    Words frexpPart(Instruction call, int index, Type type) {
        Words part = reals.frexpPart(call.operand(0), index == 1);
        return index == 1 ? units.longs().resize(part, Integer.SIZE, type.scalarBits(), true) : part;
    }

    Words select(Instruction call) {
        Function callee = call.calledFunction();
        if (callee == null || !handles(call)) {
            throw values.unsupported("the call of " + call.callee());
        }
        return switch (call.intrinsic()) {
            case OTHER -> ModeSwitches.isSwitch(call) ? NOTHING : targetIntrinsic(call, callee.name());
            case TRAP, UBSANTRAP -> {
                Traps.abort(emit);
                yield NOTHING;
            }
            case DEBUGTRAP -> {
                Traps.pause(emit);
                yield NOTHING;
            }
            case READ_REGISTER -> lanes.readActive(call);
            case PREFETCH, STACKSAVE, STACKRESTORE, FREXP -> NOTHING;
            default -> call.operand(0).type().isInt() ? integers.select(call) : reals.select(call);
        };
    }

    private Words effect(Op op, long... operands) {
        emit.append(op, operands);
        return NOTHING;
    }

    private Words targetIntrinsic(Instruction call, String fullName) {
        Input input = Input.readBy(fullName);
        if (input != null) {
            return call.isUnused() ? NOTHING : inputs.read(input);
        }
        if (WordCall.takesWord(fullName)) {
            return Words.of(Operands.slice(values.word(call.operand(0)), values.constantOf(call, call.operand(1)), 1));
        }
        if (WordCall.isOne(fullName)) {
            long tuple = Products.knows(WordCall.nameOf(call))
                    ? products.select(new WordCall(call))
                    : resources.select(new WordCall(call));
            return Operand.isVirtual(tuple) ? Words.of(Operands.slice(tuple, 0, 1)) : NOTHING;
        }
        Op direct = DIRECT.get(shortName(fullName));
        if (direct != null) {
            long[] sources = new long[direct.sources().length()];
            Arrays.setAll(sources, i -> source(call.operand(i)));
            return Words.split(emit.op(values.available(direct, call), sources));
        }
        return Objects.requireNonNull(loweringOf(fullName)).select(this, call);
    }

    private long source(Value operand) {
        if (operand.type().isFloat()) {
            return floats.source(operand);
        }
        return values.of(operand).isWide() ? emit.wide(values.of(operand)) : values.word(operand);
    }

    /** The runtime's host calls, and so {@code printf} and {@code assert}, wake the host with this. */
    private Words sendMessage(Instruction call) {
        emit.append(Op.S_MOV_B32, Operands.written(Operands.M0), emit.scalar(values.word(call.operand(1))));
        return effect(Op.S_SENDMSG, field(call));
    }

    private Words staticLdsSize(Instruction call) {
        if (!kernel.isKernel()) {
            throw values.unsupported(call, "in a function that is not inlined");
        }
        return Words.of(word(kernel.ldsBytes()));
    }

    private int waveSize() {
        return emit.wave().processor().waveSize();
    }

    private long field(Instruction call) {
        return units.ints().extend(values.word(call.operand(0)), Short.SIZE, false);
    }

    /** RDNA4 splits a barrier into an arrival and a wait. */
    private Words barrier() {
        if (emit.has(Op.S_BARRIER)) {
            return effect(Op.S_BARRIER);
        }
        effect(Op.S_BARRIER_SIGNAL, word(GROUP_BARRIER));
        return effect(Op.S_BARRIER_WAIT, word(GROUP_BARRIER & 0xffff));
    }

    private Words isIn(Space segment, Value pointer) {
        return Words.of(units.conditions()
                .compare(
                        Relation.EQUAL,
                        false,
                        conversions.aperture(segment),
                        values.of(pointer).high()));
    }
}
