package dev.irmill.it.search.write;

import dev.irmill.ir.Type;
import java.util.ArrayList;
import java.util.List;

/** A small function that is written so that one rule may fire on it. */
public final class AimedFunction {
    private static final int ALIGNMENT = 64;

    final Code code = new Code();

    /** Memory to read, and memory whose bytes are observed afterwards. Each has {@link Palette#LARGEST} bytes. */
    final Operand input;

    final Operand output;

    private final ProgramWriter program;
    private final String name;
    private final List<Operand> parameters = new ArrayList<>();
    private Type result;
    private String definition;

    AimedFunction(ProgramWriter program) {
        this.program = program;
        name = program.nextName();
        input = new Operand(program.palette.pointer, "%in");
        output = new Operand(program.palette.pointer, "%out");
    }

    Operand parameter(Type type) {
        Operand parameter = new Operand(type, "%a" + parameters.size());
        parameters.add(parameter);
        return parameter;
    }

    /** Values in memory, unlike arguments, are passed alike on all processors. */
    Operand loaded(Type type) {
        int size = program.palette.sizeOf(type);
        int offset = program.palette.dice.below(Math.max(1, Palette.LARGEST / size)) * size;
        return code.load(type, offset == 0 ? input : code.offset(input, offset), 1);
    }

    /** @param value null for none */
    AimedFunction returning(Operand value, String attributes) {
        result = value == null ? program.palette.types.voidType() : value.type();
        code.line(value == null ? "ret void" : "ret " + value);
        List<Operand> all = new ArrayList<>(List.of(input, output));
        all.addAll(parameters);
        definition = code.define(result + " @" + name + "(" + Code.listed(all) + ")" + attributes);
        return this;
    }

    /** A module of this function alone. */
    public String module() {
        return program.palette.header() + definition;
    }

    /** Adds it to its program, with an entry that calls it. */
    public void add() {
        Scope scope = program.newEntry();
        Type bytes = scope.types.array(scope.types.i8(), Palette.LARGEST);
        Operand buffer = scope.code.alloca(bytes, ALIGNMENT, 0);
        boolean writes = definition.indexOf(output.name()) != definition.lastIndexOf(output.name());
        List<Object> arguments = new ArrayList<>(List.of(scope.areas.all.get(0).start(), buffer));
        parameters.forEach(parameter -> arguments.add(scope.firm(parameter.type(), scope.dice.number(0, 0, 1))));
        scope.code.call(scope.types.voidType(), "llvm.memset", buffer, "i8 0", "i64 " + Palette.LARGEST, "i1 false");
        Operand value = scope.code.call(result, name, arguments.toArray());
        if (value != null) {
            scope.observe(value);
        }
        if (writes) {
            scope.observeBytes(buffer, ALIGNMENT);
        }
        program.addEntry(scope, "", definition);
    }
}
