package dev.irmill.it.search.write;

import dev.irmill.ir.Type;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The text of one function's body, as it is being written. */
final class Code {
    private final StringBuilder allocas = new StringBuilder();
    private final StringBuilder body = new StringBuilder();
    private int names;
    private String block = "entry";

    String name() {
        return "%t" + names++;
    }

    String label() {
        return "b" + names++;
    }

    String block() {
        return block;
    }

    void line(String instruction) {
        body.append("  ").append(instruction).append('\n');
    }

    Operand value(Type type, String instruction) {
        String name = name();
        line(name + " = " + instruction);
        return new Operand(type, name);
    }

    Operand alloca(Type held, int alignment, int addressSpace) {
        String name = name();
        allocas.append("  %s = alloca %s, align %d, addrspace(%d)\n".formatted(name, held, alignment, addressSpace));
        return new Operand(held.types().pointer(addressSpace), name);
    }

    void open(String label) {
        body.append(label).append(":\n");
        block = label;
    }

    /** Ends the block with a branch to a new one. */
    void enter(String label) {
        jump(label);
        open(label);
    }

    void jump(String label) {
        line("br label %" + label);
    }

    void branch(Operand condition, String ifTrue, String ifFalse) {
        line("br " + condition + ", label %" + ifTrue + ", label %" + ifFalse);
    }

    Operand binary(String operation, Operand left, Operand right) {
        return value(left.type(), operation + " " + left + ", " + right.name());
    }

    Operand binary(String operation, Operand left, long right) {
        return binary(operation, left, Literals.integer(left.type(), right));
    }

    Operand compare(String predicate, Operand left, Operand right) {
        Type type = left.type();
        String opcode = type.scalar().isFloat() ? "fcmp " : "icmp ";
        return value(type.withScalar(type.types().i1()), opcode + predicate + " " + left + ", " + right.name());
    }

    Operand cast(String operation, Operand operand, Type type) {
        return operand.type() == type ? operand : value(type, operation + " " + operand + " to " + type);
    }

    /** Truncates an integer, or extends it in this way. */
    Operand resize(String extension, Operand operand, Type type) {
        return cast(type.scalarBits() < operand.type().scalarBits() ? "trunc" : extension, operand, type);
    }

    Operand select(Operand condition, Operand ifTrue, Operand ifFalse) {
        return value(ifTrue.type(), "select " + condition + ", " + ifTrue + ", " + ifFalse);
    }

    Operand load(Type type, Operand pointer, int alignment) {
        return value(type, "load " + type + ", " + pointer + ", align " + alignment);
    }

    void store(Operand value, Operand pointer, int alignment) {
        line("store " + value + ", " + pointer + ", align " + alignment);
    }

    Operand element(Type element, Operand base, Operand index) {
        Type type = index.type().withScalar(base.type());
        return value(type, "getelementptr " + element + ", " + base + ", " + index);
    }

    Operand offset(Operand base, long bytes) {
        Type index = base.type().types().i64();
        return element(index.types().i8(), base, Literals.integer(index, bytes));
    }

    Operand extract(Operand vector, int lane) {
        return value(vector.type().scalar(), "extractelement " + vector + ", i32 " + lane);
    }

    Operand splat(Operand lane, Type type) {
        Operand first = value(type, "insertelement " + type + " poison, " + lane + ", i32 0");
        Type mask = type.withScalar(type.types().i32());
        return value(type, "shufflevector " + first + ", " + type + " poison, " + mask + " zeroinitializer");
    }

    /** An argument is an operand, or its text with its type. Null for {@code void}. */
    Operand call(Type result, String callee, Object... arguments) {
        String call = "call " + result + " @" + callee + "(" + listed(List.of(arguments)) + ")";
        if (result.isVoid()) {
            line(call);
            return null;
        }
        return value(result, call);
    }

    static String listed(List<?> items) {
        return items.stream().map(Object::toString).collect(Collectors.joining(", "));
    }

    /** The whole definition, of which this is what stands between {@code define} and the brace. */
    String define(String header) {
        return Stream.of("define ", header, " {\nentry:\n", allocas, body, "}\n\n")
                .collect(Collectors.joining());
    }
}
