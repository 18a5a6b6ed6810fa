package dev.irmill.amdgpu.select;

import dev.irmill.amdgpu.isa.Op;
import dev.irmill.amdgpu.isa.Operands;
import dev.irmill.codegen.mir.Operand;
import dev.irmill.ir.CompileException;
import dev.irmill.ir.InlineAsm;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Names;
import dev.irmill.ir.Type;
import dev.irmill.ir.Value;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Selects inline assembly. Each line names an instruction of {@link Op}, and becomes one like any other, on virtual
 * registers. It is therefore allocated, waited for and padded with the code around it.
 */
final class InlineAssembly {
    private static final Pattern OPERAND = Pattern.compile("\\$(?:(\\d{1,4})|\\{(\\d{1,4})})");
    private static final Pattern INTEGER = Pattern.compile("-?(0x\\p{XDigit}{1,8}|0|[1-9]\\d{0,9})");
    private static final Pattern REAL = Pattern.compile("-?\\d+\\.\\d+");
    private static final Set<String> HARMLESS_CLOBBERS = Set.of("~{memory}", "~{vcc}", "~{scc}");
    private static final Set<Op> WITH_FIELD = Set.of(Op.S_NOP, Op.S_SLEEP, Op.S_SETPRIO);

    private final Emitter emit;
    private final Values values;
    private final Map<Instruction, List<Words>> outputs = new HashMap<>();

    /** Of the statement that is being selected: what each operand holds now, and whether that is a VGPR. */
    private final List<Words> operands = new ArrayList<>();

    private final BitSet inVgprs = new BitSet();

    /** The output that each input is tied to, or else the input itself. */
    private final Map<Integer, Integer> aliases = new HashMap<>();

    private int outputCount;
    private long vcc = Operands.NONE;
    private boolean hasScc;

    InlineAssembly(Units units, Values values) {
        this.emit = units.emit();
        this.values = values;
    }

    Words select(Instruction call, InlineAsm assembly) {
        bind(call, assembly.constraints());
        vcc = Operands.NONE;
        hasScc = false;
        if (assembly.has(InlineAsm.Option.SIDEEFFECT) || assembly.constraints().contains("~{memory}")) {
            emit.append(Op.ORDER);
        }
        for (String line : assembly.text().split("\n", -1)) {
            String statement = line.replaceFirst("(;|//).*", "").strip();
            if (!statement.isEmpty()) {
                selectLine(statement);
            }
        }
        outputs.put(call, List.copyOf(operands.subList(0, outputCount)));
        return outputCount == 0 ? Words.of(Operands.ZERO) : operands.get(0);
    }

    /** One of several outputs. A refused statement has none. */
    Words output(Instruction call, int index) {
        List<Words> all = outputs.get(call);
        return all == null ? Words.constant(0) : all.get(index);
    }

    private CompileException refusal(String what) {
        return values.unsupported("inline assembly with " + Names.display(what));
    }

    private void bind(Instruction call, String constraints) {
        operands.clear();
        inVgprs.clear();
        outputCount = 0;
        for (String constraint : constraints.isEmpty() ? new String[0] : constraints.split(",", -1)) {
            if (constraint.matches("=&?[vs]")) {
                Type type = call.type().isAggregate() ? call.type().elementAt(outputCount) : call.type();
                inVgprs.set(outputCount++, constraint.endsWith("v"));
                long register = emit.wave().newRegister(constraint.endsWith("v"), wordsOf(type));
                emit.append(Op.DEFINE, Operands.written(register));
                operands.add(Words.split(register));
            } else if (constraint.matches("[vsin]|\\d")) {
                bindInput(constraint, call.operand(operands.size() - outputCount));
            } else if (!HARMLESS_CLOBBERS.contains(constraint)) {
                throw refusal("the constraint " + constraint);
            }
        }
    }

    private int wordsOf(Type type) {
        if (type.isInt(1) || type.isVector()) {
            throw refusal("an operand of type " + type);
        }
        return WordCall.wordsIn(values.bitsOf(type));
    }

    private void bindInput(String constraint, Value input) {
        wordsOf(input.type());
        Words value = values.of(input);
        int tied = Character.digit(constraint.charAt(0), 10);
        if (constraint.matches("[in]") && !value.isConstant()) {
            throw refusal("a variable for the constraint " + constraint);
        }
        if (!constraint.matches("[in]")) {
            value = Words.split(emit.register(value, tied >= 0 ? inVgprs.get(tied) : constraint.equals("v")));
        }
        if (tied >= 0) {
            operands.set(tied, value);
        }
        operands.add(value);
        aliases.put(operands.size() - 1, tied >= 0 ? tied : operands.size() - 1);
    }

    private void selectLine(String statement) {
        String[] words = statement.split("\\s+", 2);
        String[] texts = words.length > 1 ? words[1].split("\\s*,\\s*", -1) : new String[0];
        if (words[0].startsWith("s_wait") && words[0].contains("cnt")) {
            emit.append(Op.DRAIN); // its counts were for other code, so all must do
            return;
        }
        Op op = named(words[0].replaceFirst("_e(32|64)$", ""));
        String kinds = op.results() + op.sources();
        if (texts.length != kinds.length()) {
            throw refusal("'" + statement + "'");
        }
        long[] sources = new long[op.sources().length()];
        Arrays.setAll(
                sources,
                i -> source(texts[op.results().length() + i], op.sources().charAt(i), op));
        boolean readsLane = op == Op.V_READLANE_B32 || op == Op.V_READFIRSTLANE_B32;
        if (readsLane
                && (!emit.isVector(sources[0])
                        || (sources.length > 1
                                && (emit.isVector(sources[1]) || Operands.isLiteral(sources[1], 'i'))))) {
            throw refusal("'" + statement + "'");
        }
        if (op.results().isEmpty()) {
            emit.append(op, sources);
            return;
        }
        if (op.readsScc() && !hasScc) {
            throw refusal("a read of SCC that no scalar instruction right before it has written");
        }
        hasScc = op.writesScc() || (hasScc && !op.isVectorAlu()); // a vector instruction may bring spill code
        Words made = op.results().length() > 1 ? emit.withCarry(op, sources) : Words.of(emit.here(op, sources));
        for (int i = 0; i < op.results().length(); i++) {
            assign(texts[i], made.get(i), op.results().charAt(i));
        }
    }

    /** Arithmetic that needs nothing but its operands, and a few instructions without any. */
    private Op named(String mnemonic) {
        for (Op op : Op.values()) {
            boolean arithmetic = (op.isVectorAlu() || op.isScalarAlu())
                    && !op.hasSideEffect()
                    && !op.results().isEmpty()
                    && op.sources().matches("[ilhfdm]+")
                    && op != Op.V_WRITELANE_B32
                    && !op.mnemonic().startsWith("v_div_fmas");
            boolean allowed =
                    emit.has(op) && (arithmetic || WITH_FIELD.contains(op) || op == Op.S_BARRIER || op == Op.V_NOP);
            if (allowed
                    && (op.mnemonic().equals(mnemonic)
                            || op.on(emit.generation()).mnemonic().equals(mnemonic))) {
                return op;
            }
        }
        throw refusal("the instruction " + mnemonic + " on " + emit.wave().processor());
    }

    private static boolean isVcc(String text) {
        return text.equals("vcc") || text.equals("vcc_lo");
    }

    /** The number of the operand that the text names, or -1. */
    private int indexOf(String text) {
        Matcher operand = OPERAND.matcher(text);
        int index = operand.matches() ? Integer.parseInt(operand.group(operand.group(1) != null ? 1 : 2)) : -1;
        if (index >= operands.size()) {
            return -1;
        }
        return index < outputCount ? index : aliases.getOrDefault(index, index);
    }

    private long source(String text, char kind, Op op) {
        if (kind == 'm' && isVcc(text) && vcc != Operands.NONE) {
            return vcc;
        }
        if (INTEGER.matcher(text).matches() && "ifk".indexOf(kind) >= 0) {
            return Operands.word(Long.decode(text).intValue() & (kind == 'k' ? 0xffff : -1));
        }
        if (INTEGER.matcher(text).matches() && kind == 'l') {
            return emit.wide(Words.constant(Long.decode(text)));
        }
        if (REAL.matcher(text).matches() && (kind == 'f' || kind == 'i')) {
            return Precision.SINGLE.constant(Double.parseDouble(text));
        }
        int modifiers = (text.startsWith("-") ? Operands.NEGATED : 0) | (text.endsWith("|") ? Operands.ABSOLUTE : 0);
        int index = indexOf(text.replaceAll("^-?\\|?|\\|$", ""));
        Words value = index < 0 ? null : operands.get(index);
        boolean needsScalar = kind == 'm' || kind == 'k' || !op.isVectorAlu();
        if (value == null
                || value.count() != emit.wave().wordsOf(kind)
                || (needsScalar && emit.isVector(value))
                || (kind == 'k' && !value.isConstant())
                || (modifiers != 0 && (!Operands.isFloat(kind) || op.results().length() > 1))) {
            throw refusal("the operand " + text + " of " + op.mnemonic());
        }
        boolean direct = value.isConstant() && !value.isWide() && modifiers == 0 && kind != 'm' && kind != 'h';
        return direct ? value.low() : emit.register(value, emit.isVector(value)) | modifiers;
    }

    private void assign(String text, long register, char kind) {
        if (kind == 'c' && isVcc(text)) {
            vcc = register;
            return;
        }
        int index = indexOf(text);
        boolean fits = index >= 0
                && index < outputCount
                && operands.get(index).count() == Operand.length(register)
                && inVgprs.get(index) == emit.isVector(register);
        if (!fits) {
            throw refusal("the result " + text);
        }
        operands.set(index, Words.split(register));
    }
}
