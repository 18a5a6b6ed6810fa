package dev.irmill.x86.select;

import dev.irmill.codegen.mir.Operand;
import dev.irmill.ir.Attribute;
import dev.irmill.ir.InlineAsm;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Local;
import dev.irmill.ir.Type;
import dev.irmill.ir.Value;
import dev.irmill.x86.isa.Op;
import dev.irmill.x86.isa.Registers;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Selects inline assembly with no instructions, which programs use as a barrier, to hide a value, or to read a
 * register. An output is the input that is tied to it, or else what its named register holds.
 */
final class AssemblySelector {
    private static final int ANY = -1;
    private static final int NO_TIE = -1;

    /** One operand's constraint, of which only the first alternative counts. */
    private record Constraint(boolean isOutput, boolean isIndirect, String code) {
        static Constraint parse(String text) {
            String first = text.split("\\|", -1)[0];
            String code = first.replaceFirst("^[=&*%]+", "");
            String prefix = first.substring(0, first.length() - code.length());
            return new Constraint(prefix.contains("="), prefix.contains("*"), code);
        }

        int tie() {
            return code.matches("[0-9]{1,4}") ? Integer.parseInt(code) : NO_TIE;
        }

        boolean namesRegister() {
            return code.startsWith("{") || code.matches("[abcdSDAtu]");
        }

        /** The register that it names, or {@link #ANY} if it names none that is allocated here. */
        int register() {
            return switch (code) {
                case "a", "b", "c", "d" -> Registers.named(code + "x");
                case "S" -> Registers.RSI;
                case "D" -> Registers.RDI;
                default -> code.matches("\\{.*}") ? Registers.named(code.substring(1, code.length() - 1)) : ANY;
            };
        }
    }

    private final Selection selection;
    private final Values values;
    private final Addresses addresses;
    private final Emitter out;
    private final Instruction call;

    private final List<Constraint> outputs = new ArrayList<>();

    /** The pointers of the indirect outputs, as indices of arguments; and the inputs, by the output that each is tied to. */
    private final Map<Integer, Integer> pointers = new HashMap<>();

    private final Map<Integer, Value> tied = new HashMap<>();

    /** By physical register: the virtual one that goes in, and the one that comes out. */
    private final Map<Integer, Integer> entering = new TreeMap<>();

    private final Map<Integer, Integer> leaving = new TreeMap<>();

    AssemblySelector(Selection selection, Values values, Addresses addresses, Instruction call) {
        this.selection = selection;
        this.values = values;
        this.addresses = addresses;
        this.call = call;
        out = selection.out;
    }

    void select(InlineAsm asm) {
        Op only = Objects.requireNonNull(instructionOf(asm.text()));
        readConstraints(asm.constraints());
        int[] results = new int[outputs.size()];
        for (int i = 0; i < results.length; i++) {
            results[i] = prepare(i);
        }
        out.emit(only.code());
        entering.forEach((physical, value) -> out.with(Operand.fixed(Operand.use(value), physical)));
        leaving.forEach((physical, value) -> out.with(Operand.fixed(Operand.def(value), physical)));
        for (int i = 0; i < results.length; i++) {
            deliver(i, results[i]);
        }
    }

    /** The one instruction that stands for a text; null if it has others. */
    static @Nullable Op instructionOf(String whole) {
        String text = whole.strip();
        if (text.equals("pause") || text.equals("rep; nop")) {
            return Op.PAUSE;
        }
        if (text.equals("nop")) {
            return Op.NOP;
        }
        boolean empty = text.lines().map(String::strip).allMatch(line -> line.isEmpty() || line.startsWith("#"));
        return empty ? Op.BARRIER : null;
    }

    private void readConstraints(String list) {
        int argument = 0;
        for (String text : list.isEmpty() ? new String[0] : list.split(",", -1)) {
            if (text.startsWith("~")) {
                clobber(Constraint.parse(text.substring(1)).register());
                continue;
            }
            Constraint constraint = Constraint.parse(text);
            if (!constraint.isOutput()) {
                takeInput(constraint, call.operand(argument++));
                continue;
            }
            if (constraint.isIndirect()) {
                pointers.put(outputs.size(), argument++);
            }
            outputs.add(constraint);
        }
    }

    /** No instruction does it, but collectors and context switches count on the register's being saved. */
    private void clobber(int register) {
        if (register == Registers.RBP) {
            selection.frame.requireFramePointer();
        } else if (isAllocated(register) && (!Registers.isSse(register) || selection.subtarget.hasSse())) {
            leaving.put(register, out.newRegister(Registers.isSse(register) ? Registers.VECTOR : Registers.GENERAL));
        }
    }

    private boolean isAllocated(int register) {
        return register != ANY
                && register != Registers.RSP
                && register != Registers.RBP
                && register != Registers.SCRATCH
                && !(register == Registers.RBX && selection.frame.distrustsAlignment());
    }

    private void takeInput(Constraint constraint, Value input) {
        if (constraint.tie() != NO_TIE) {
            tied.put(constraint.tie(), input);
        } else if (constraint.namesRegister() && !constraint.isIndirect()) {
            entering.put(fixedRegister(constraint, input.type()), values.register(input));
        } else if (input instanceof Local) {
            out.emit(Op.BARRIER.code(), Rm.register(values.register(input)).first());
        }
    }

    private int fixedRegister(Constraint constraint, Type type) {
        int register = constraint.register();
        boolean suits = Registers.isSse(register) == (Emitter.classOf(type) != Registers.GENERAL);
        if (!isAllocated(register) || !suits || type.isInt(1)) {
            throw selection.unsupported("inline assembly with " + type + " in " + constraint.code());
        }
        return register;
    }

    /** Returns the register that will hold an output, or {@link Values#NONE} if it is unspecified. */
    private int prepare(int index) {
        Constraint constraint = outputs.get(index);
        Value input = tied.get(index);
        if (input == null && !constraint.namesRegister()) {
            return Values.NONE;
        }
        Type type = typeOf(index);
        if (input != null && (type.isAggregate() || Emitter.classOf(input.type()) != Emitter.classOf(type))) {
            throw selection.unsupported("inline assembly that ties " + input.type() + " to " + type);
        }
        int named = constraint.register();
        if (input != null && !isAllocated(named) && named != Registers.RSP) {
            return values.register(input);
        }
        if (input == null && (named == Registers.RSP || named == Registers.RBP)) {
            selection.frame.requireFramePointer();
            return out.unary(Op.LOAD, Op.QUAD, Rm.only(Operand.physical(named, Operand.USE)));
        }
        int physical = fixedRegister(constraint, type);
        if (input != null) {
            entering.put(physical, values.register(input));
        }
        int result = out.newRegister(Emitter.classOf(type));
        leaving.put(physical, result);
        return result;
    }

    private Type typeOf(int output) {
        Integer pointer = pointers.get(output);
        if (pointer == null) {
            return ArgumentPlaces.fieldOf(call.type(), fieldOf(output));
        }
        Attribute element = call.callSite().attributes().parameter(pointer).find("elementtype", false);
        Type type = element == null ? null : element.type();
        Value input = tied.get(output);
        if (input != null
                && (type == null || selection.layout.storeSize(type) == selection.layout.storeSize(input.type()))) {
            return input.type();
        }
        if (type == null
                || !(type.isPointer() || (type.isInt() && Integer.bitCount(type.scalarBits()) == 1))
                || type.scalarBits() > Long.SIZE) {
            throw selection.unsupported("inline assembly with an indirect output of " + type + " in a register");
        }
        return type;
    }

    /** The direct outputs are the fields of the call's result. */
    private int fieldOf(int output) {
        return (int) outputs.subList(0, output).stream()
                .filter(earlier -> !earlier.isIndirect())
                .count();
    }

    private void deliver(int index, int register) {
        Integer pointer = pointers.get(index);
        if (pointer == null) {
            int result = values.requestedPart(call, fieldOf(index));
            if (result != Values.NONE) {
                int value = register != Values.NONE
                        ? register
                        : values.register(typeOf(index).zero());
                out.deliver(out.position(), value, result);
            }
        } else if (register != Values.NONE) {
            Type type = typeOf(index);
            if (X87Selector.isExtended(type)) {
                throw selection.unsupported("inline assembly with an indirect output of " + type + " in a register");
            }
            Rm address = addresses.at(call.operand(pointer));
            out.emit(Accesses.storeOpcode(type), Operand.use(register), address);
        }
    }
}
