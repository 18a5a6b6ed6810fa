package dev.irmill.x86.inline;

import dev.irmill.ir.Block;
import dev.irmill.ir.CallSite;
import dev.irmill.ir.FunctionType;
import dev.irmill.ir.InlineAsm;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Instructions;
import dev.irmill.ir.IrBuilder;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.StructType;
import dev.irmill.ir.Type;
import dev.irmill.ir.Types;
import dev.irmill.ir.Value;
import dev.irmill.x86.isa.Registers;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Replaces one call of inline assembly by one that follows a plan. The operands keep their numbers; the upper halves of
 * pairs come after them all.
 */
final class CallRewriter {
    private static final String UPPER_HALF = new Place(Place.Bank.GENERAL, Registers.RDX).code();

    private final Instruction call;
    private final InlineAsm asm;
    private final @Nullable Instruction resultSlot;
    private final OperandPlan plan;
    private final Types types;
    private final IrBuilder builder;
    private final Conversions conversions;

    private final List<String> constraints = new ArrayList<>();
    private final List<Value> arguments = new ArrayList<>();
    private final List<Type> results = new ArrayList<>();

    /** For each output that the new call does not give as its result: where it is. */
    private final Map<AssemblyOperand, Value> addresses = new HashMap<>();

    private @Nullable Value upperInput;

    /** A terminator has been through {@link BranchExits}, and has the slot that its users read, if it has any. */
    CallRewriter(Instruction call, InlineAsm asm, Codes codes, @Nullable Instruction resultSlot) {
        this.resultSlot = resultSlot;
        this.call = call;
        this.asm = asm;
        plan = new OperandPlan(call, asm, codes);
        types = call.function().types();
        builder = IrBuilder.folding(call.function().module());
        conversions = new Conversions(call.function(), builder, codes);
    }

    void run() {
        builder.before(call);
        plan.operands.forEach(this::add);
        if (upperInput != null) {
            add(UPPER_HALF, upperInput);
        }
        if (plan.operands.stream().anyMatch(operand -> operand.isOutput() && isPaired(operand))) {
            constraints.add("=" + UPPER_HALF);
            results.add(types.i64());
        }
        List<String> outputs = constraints.stream()
                .filter(text -> text.startsWith("=") && !text.startsWith("=*"))
                .toList();
        plan.clobbers.forEach(place -> constraints.add("~" + place.code()));
        Set<InlineAsm.Option> options = EnumSet.allOf(InlineAsm.Option.class);
        options.removeIf(option -> !asm.has(option));
        InlineAsm lowered = new InlineAsm(types.ptr(), asm.text(), String.join(",", constraints), options);
        if (call.isTerminator()) {
            branch(lowered, outputs);
        } else {
            Value result = deliver(insert(Opcode.CALL, lowered, arguments));
            if (result == null) {
                call.erase();
            } else {
                call.replaceWith(result);
            }
        }
    }

    private static boolean isPaired(AssemblyOperand operand) {
        return operand.option instanceof Option.InRegister chosen && chosen.paired();
    }

    private void add(String constraint, Value argument) {
        constraints.add(constraint);
        arguments.add(argument);
    }

    private void add(AssemblyOperand operand) {
        Option option = operand.option;
        if (operand.successor >= 0) {
            constraints.add("!" + operand.successor);
        } else if (operand.isOutput()) {
            addOutput(operand);
        } else if (option instanceof Option.Immediate immediate) {
            add("i", immediate.value());
        } else if (option instanceof Option.Tied tied) {
            addTied(operand, tied.output());
        } else if (option instanceof Option.InRegister chosen) {
            add(operand.place().code(), held(operand, chosen));
        } else {
            add("*m", addressOf(operand));
        }
    }

    private Value addressOf(AssemblyOperand input) {
        Value argument = Objects.requireNonNull(input.argument);
        if (!input.constraint.indirect() && input.option instanceof Option.InMemory) {
            return conversions.inSlot(argument);
        }
        return argument.type().isPointer() ? argument : conversions.convert(argument, types.ptr());
    }

    private void addOutput(AssemblyOperand output) {
        if (output.option instanceof Option.InRegister chosen) {
            constraints.add(
                    (output.constraint.early() ? "=&" : "=") + output.place().code());
            results.add(chosen.held());
            return;
        }
        Value address =
                output.argument != null ? output.argument : conversions.slotFor(Objects.requireNonNull(output.type));
        addresses.put(output, address);
        add("=*m", address);
    }

    private void addTied(AssemblyOperand input, int number) {
        AssemblyOperand output = plan.operands.get(number);
        if (output.option instanceof Option.InRegister chosen) {
            add(Integer.toString(number), held(input, chosen));
            return;
        }
        Value address = Objects.requireNonNull(addresses.get(output));
        if (input.argument != address || !input.constraint.indirect()) {
            Value value = valueOf(input);
            builder.store(output.type == null ? value : conversions.convert(value, output.type), address, 1);
        }
        add("*m", address);
    }

    private Value valueOf(AssemblyOperand input) {
        Value argument = Objects.requireNonNull(input.argument);
        return input.constraint.indirect() ? builder.load(Objects.requireNonNull(input.type), argument, 1) : argument;
    }

    /** An input as its register holds it. */
    private Value held(AssemblyOperand input, Option.InRegister chosen) {
        Value value = valueOf(input);
        if (chosen.bank() == Place.Bank.X87) {
            if (!value.type().isFloat()) {
                throw Template.error(call.function(), "an x87 register cannot hold " + value.type());
            }
            return value;
        }
        if (chosen.paired()) {
            value = conversions.convert(value, types.integer(2 * Long.SIZE));
            upperInput = conversions.convert(builder.binary(Opcode.LSHR, value, Long.SIZE), types.i64());
        }
        return conversions.convert(value, chosen.held());
    }

    private Instruction insert(Opcode opcode, InlineAsm callee, List<Value> passed, Block... successors) {
        Type result = results.isEmpty()
                ? types.voidType()
                : results.size() == 1 ? results.get(0) : types.struct(results, false);
        FunctionType type =
                types.function(result, passed.stream().map(Value::type).toList(), false);
        Instruction made = builder.insert(Instructions.call(opcode, CallSite.of(type), callee, passed, successors));
        made.setLocation(call.location());
        return made;
    }

    /** Takes the outputs from a lowered call to where they belong, and returns what the old call gave. */
    private @Nullable Value deliver(Instruction lowered) {
        List<Value> given = new ArrayList<>();
        int next = 0;
        for (AssemblyOperand output : plan.operands) {
            if (output.isOutput() && output.option instanceof Option.InRegister) {
                Value value = conversions.convert(whole(output, lowered, next++), Objects.requireNonNull(output.type));
                if (output.argument != null) {
                    builder.store(value, output.argument, 1);
                } else {
                    given.add(value);
                }
            } else if (output.isOutput() && output.argument == null) {
                given.add(builder.load(
                        Objects.requireNonNull(output.type), Objects.requireNonNull(addresses.get(output)), 1));
            }
        }
        if (!(call.type() instanceof StructType)) {
            return given.isEmpty() ? null : given.get(0);
        }
        Value all = call.type().poison();
        for (int i = 0; i < given.size(); i++) {
            all = builder.insertValue(all, given.get(i), i);
        }
        return all;
    }

    private Value whole(AssemblyOperand output, Instruction lowered, int index) {
        Value lower = results.size() == 1 ? lowered : builder.extractValue(lowered, index);
        if (!isPaired(output)) {
            return lower;
        }
        Type pair = types.integer(2 * Long.SIZE);
        Value upper = builder.resize(builder.extractValue(lowered, results.size() - 1), pair, false);
        return builder.binary(
                Opcode.OR, builder.resize(lower, pair, false), builder.binary(Opcode.SHL, upper, Long.SIZE));
    }

    /** Each exit takes the outputs from their registers, with assembly that has no text, and puts them into the slot. */
    private void branch(InlineAsm lowered, List<String> outputs) {
        InlineAsm landing =
                new InlineAsm(types.ptr(), "", String.join(",", outputs), Set.of(InlineAsm.Option.SIDEEFFECT));
        Block[] exits = new Block[call.successorCount()];
        Arrays.setAll(exits, call::successor);
        for (int i = 0; i < BranchExits.countOf(call); i++) {
            builder.before(exits[i].firstNonPhi());
            Value result = deliver(insert(Opcode.CALL, landing, List.of()));
            if (resultSlot != null && result != null) {
                builder.store(result, resultSlot, resultSlot.alignment());
            }
        }
        builder.before(call);
        insert(call.opcode(), lowered, arguments, exits);
        call.erase();
    }
}
